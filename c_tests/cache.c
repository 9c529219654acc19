// The prefab cache: its folder, loading on demand, a reader, unloading, saving, limits, seeds and lifetimes.
#define _POSIX_C_SOURCE 200809L
#include "guards.h"

#ifdef HAS_PROCESSES
#include <sys/wait.h>
#include <unistd.h>
#endif

static size_t unload(const pf_cache *cache, uint32_t flags) {
    size_t count;
    OK(pf_cache_unload_unused(cache, flags, &count));
    return count;
}

static void save_all_writes_what_changed_innermost_first(Guards cast, const pf_collection *scene) {
    pf_object guard = spawn(cast.guard, scene, 0);
    pf_report *report;
    OK(pf_collection_save(scene, "level.scene", 0, &report));
    CHECK(count_entries(report, PF_ENTRY_WARNING) > 0);
    pf_report_free(report);
    set_hp(scene, guard, 1);
    OK(pf_cache_save_all(cast.world.cache, 0, &report));
    const char *order[] = {"Gun.prefab", "Guard.prefab", "level.scene"};
    CHECK(pf_report_count(report) == COUNT(order));
    for (size_t i = 0; i < COUNT(order); i++) CHECK(strstr(entry_at(report, i).path, order[i]));
    pf_report_free(report);

    set_hp(inside(cast.gun), root_of(cast.gun), 2);
    CHECK(is_unsaved(inside(cast.gun)) && !is_unsaved(inside(cast.guard)) && !is_unsaved(scene));
    OK(pf_cache_save_all(cast.world.cache, 0, &report));
    CHECK(pf_report_count(report) == 1 && !is_unsaved(inside(cast.gun)));
    pf_report_free(report);

    // One file can be open twice, and the two are independent.
    pf_collection *again;
    OK(pf_collection_load(cast.world.cache, "level.scene", &again, NULL));
    CHECK(looks(again, 0) == looks(scene, 0));
    set_hp(again, at(again, 0, "Guard"), 9);
    CHECK(stats_of(scene, guard).hp == 1);
    pf_collection_free(again);
}

static void prefabs_load_on_demand_and_unload_when_unused(Guards cast, const pf_collection *scene) {
    (void)scene;
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    World world = open_world(".");
    pf_report *report;
    OK(pf_cache_list(world.cache, &report));
    CHECK(pf_report_count(report) == 2 && unload(world.cache, 0) == 0);
    SAME_TEXT(entry_at(report, 0).path, "Actor:Guard");
    pf_uuid id = entry_at(report, 0).other;
    pf_report_free(report);

    pf_prefab *guard, *same;
    OK(pf_prefab_find(world.cache, &id, "Item:Gun", &guard, NULL));
    OK(pf_prefab_load(world.cache, "Item/../Actor/Guard.prefab", &same, NULL));
    CHECK(root_of(same) == root_of(guard) && unload(world.cache, 0) == 0);
    pf_object root = spawn(guard, world.scene, 0);
    pf_prefab_free(guard);
    pf_prefab_free(same);
    CHECK(unload(world.cache, 0) == 0);
    OK(pf_object_destroy(world.scene, root));
    CHECK(unload(world.cache, 0) == 2);

    // Changes are dropped only on request.
    pf_prefab *gun = find_prefab(world.cache, "Item:Gun");
    set_hp(inside(gun), root_of(gun), 1);
    pf_prefab_free(gun);
    CHECK(unload(world.cache, 0) == 0 && unload(world.cache, PF_UNLOAD_DISCARD_CHANGES) == 1);
    gun = find_prefab(world.cache, "Item:Gun");
    CHECK(stats_of(inside(gun), root_of(gun)).hp == 100);

    // A former key still finds it, also before it is loaded.
    FAILS(pf_prefab_set_key(gun, "Actor:Guard"), PF_ERROR_CONFLICT, "Actor:Guard");
    OK(pf_prefab_set_key(gun, "Item:Rifle"));
    OK(pf_cache_save_all(world.cache, 0, NULL));
    pf_prefab_free(gun);
    close_world(world);
    world = open_world(".");
    gun = find_prefab(world.cache, "Item:Gun");
    char key[16];
    OK(pf_prefab_key(gun, key, sizeof key, NULL));
    SAME_TEXT(key, "Item:Rifle");
    FAILS(pf_prefab_find(world.cache, NULL, "Item:Bow", &same, NULL), PF_ERROR_NOT_FOUND, "Item:Bow");
    pf_prefab_free(gun);
    close_world(world);
}

typedef struct Archive {
    pf_buffer *gun, *guard;
    const pf_cache *cache;
    pf_status answer;
    int reads;
} Archive;

static pf_status read_archive(void *user, const pf_uuid *id, const char *key, pf_sink *sink) {
    Archive *archive = user;
    (void)id;
    archive->reads++;
    pf_report *report;
    OK(pf_cache_list(archive->cache, &report));
    pf_report_free(report);
    int is_gun = strcmp(key, "Item:Gun") == 0;
    if (is_gun && archive->answer != PF_OK) return archive->answer;
    const pf_buffer *file = is_gun ? archive->gun : archive->guard;
    OK(pf_sink_write(sink, pf_buffer_data(file), 10));
    return pf_sink_write(sink, (const char *)pf_buffer_data(file) + 10, pf_buffer_size(file) - 10);
}

static void a_reader_supplies_each_prefab_once(Guards cast, const pf_collection *scene) {
    spawn(cast.guard, scene, spawn(cast.guard, scene, spawn(cast.gun, scene, 0)));
    pf_buffer *file = saved(scene);
    Archive archive = {saved(inside(cast.gun)), saved(inside(cast.guard)), NULL, PF_ERROR_IO, 0};
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.reader = read_archive;
    options.reader_user = &archive;
    World world = world_with(options);
    archive.cache = world.cache;
    pf_prefab *guard;
    FAILS(pf_prefab_find(world.cache, NULL, "Actor:Guard", &guard, NULL), PF_ERROR_IO, "Item:Gun");
    CHECK(unload(world.cache, PF_UNLOAD_DISCARD_CHANGES) == 0);

    archive.answer = PF_ERROR_NOT_FOUND;
    guard = find_prefab(world.cache, "Actor:Guard");
    SAME_TEXT(tree(inside(guard), 0), "Guard(Arm(Gun),Hat)");
    pf_prefab_free(guard);
    CHECK(unload(world.cache, 0) == 1);

    archive.answer = PF_OK;
    archive.reads = 0;
    pf_collection *loaded = load_scene(world.cache, file);
    CHECK(archive.reads == 2 && looks(loaded, 0) == looks(scene, 0));
    pf_collection_free(loaded);
    close_world(world);
    pf_buffer_free(file);
    pf_buffer_free(archive.gun);
    pf_buffer_free(archive.guard);
}

// Writes Level<n>.prefab, which holds `fan` instances of the next level.
static void write_level(int level, int fan) {
    char path[32];
    snprintf(path, sizeof path, "Level%d.prefab", level);
    FILE *file = fopen(path, "w");
    CHECK(file);
    const char *id = "\"00000000-0000-4000-8000-", *root = "\"00000000-0000-4000-8000-200000000000\"";
    fprintf(file, "{\"prefabric\": \"prefab\", \"format\": 1, \"id\": %s1%011d\",", id, level);
    fprintf(file, "\"key\": \"Level:%d\", \"root\": %s, \"objects\": [{\"id\": %s}", level, root, root);
    for (int i = 0; i < fan; i++) {
        fprintf(file, ",{\"id\": %s3%011d\", \"parent\": %s,", id, i, root);
        fprintf(file, "\"prefab\": {\"id\": %s1%011d\", \"key\": \"Level:%d\"}}", id, level + 1, level + 1);
    }
    fprintf(file, "]}");
    fclose(file);
}

static void limits_refuse_before_expanding(void) {
    for (int level = 0; level <= 10; level++) write_level(level, level < 10 ? 10 : 0);
    World world = open_world(".");
    pf_prefab *prefab;
    FAILS(pf_prefab_find(world.cache, NULL, "Level:0", &prefab, NULL), PF_ERROR_LIMIT, "objects");
    CHECK(unload(world.cache, 0) == 0);
    prefab = find_prefab(world.cache, "Level:8");
    FAILS(pf_prefab_instantiate(prefab, world.scene, 0, NULL, 40000, NULL), PF_ERROR_LIMIT, "objects");
    FAILS(pf_prefab_instantiate(prefab, world.scene, 0, NULL, SIZE_MAX, NULL), PF_ERROR_LIMIT, "objects");
    pf_prefab_free(prefab);
    close_world(world);

    pf_limits limits = PF_INIT(pf_limits);
    limits.objects = 25;
    limits.prefab_nesting = 2;
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.folder = ".";
    options.limits = &limits;
    world = world_with(options);
    prefab = find_prefab(world.cache, "Level:9");
    pf_prefab *leaf = find_prefab(world.cache, "Level:10"), *third;
    pf_object root = spawn(prefab, world.scene, 0);
    FAILS(pf_prefab_create(world.scene, root, "Level:Deep", &third, NULL), PF_ERROR_LIMIT, "");
    spawn(prefab, world.scene, 0);

    // One more object in the leaf would be twenty in the scene.
    uint64_t before = looks(world.scene, 0);
    FAILS(pf_object_create(inside(leaf), root_of(leaf), "Straw", NULL), PF_ERROR_LIMIT, "25");
    CHECK(looks(world.scene, 0) == before && !is_unsaved(inside(leaf)));
    pf_prefab_free(leaf);
    pf_prefab_free(prefab);
    close_world(world);
}

static uint64_t build_with_seed(uint64_t seed) {
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.uuid_seed = seed;
    World world = world_with(options);
    pf_object root = create(world.scene, 0, "Root");
    for (int i = 0; i < 8; i++) add(world.scene, create(world.scene, root, "Child"), "Stats");
    pf_prefab *prefab = make_prefab(world.scene, root, "Seeded:Root");
    pf_object instance = spawn(prefab, world.scene, 0);
    for (int i = 0; i < 8; i++)
        OK(pf_object_duplicate(world.scene, at(world.scene, instance, "Child"), world.scene, instance, NULL));
    OK(pf_override_apply_all(world.scene, instance, NULL, NULL));
    uint64_t hash = file_hash(world.scene) ^ file_hash(inside(prefab));
    pf_prefab_free(prefab);
    close_world(world);
    return hash;
}

static void any_order_of_freeing_is_safe(void) {
    // Five pointers have 120 orders; the digits of `order` pick from those that are left.
    for (int order = 0; order < 120; order++) {
        World world = open_world(NULL);
        pf_object root = create(world.scene, 0, "Root");
        add(world.scene, root, "Stats");
        pf_prefab *prefab = make_prefab(world.scene, root, "Free:Root");
        pf_view *view;
        pf_run run;
        OK(pf_view_open(world.scene, "Stats", sizeof(Stats), 0, &view));
        OK(pf_view_runs(view, &run, 1, NULL));
        int left[] = {0, 1, 2, 3, 4};
        for (int count = 5, digits = order; count > 0; digits /= count--) {
            switch (left[digits % count]) {
            case 0: pf_types_free(world.types); break;
            case 1: pf_cache_free(world.cache); break;
            case 2: pf_collection_free(world.scene), world.scene = NULL; break;
            case 3: pf_prefab_free(prefab), prefab = NULL; break;
            default: pf_view_free(view), view = NULL;
            }
            left[digits % count] = left[count - 1];
            CHECK(!world.scene || stats_of(world.scene, root).hp == 100);
            CHECK(!prefab || stats_of(inside(prefab), root_of(prefab)).hp == 100);
            CHECK(!view || ((const Stats *)run.data)->hp == 100);
        }
    }
}

#ifdef HAS_PROCESSES
static void uuids_differ_after_fork(void) {
    World world = open_world(NULL);
    create(world.scene, 0, "Before");
    int ends[2], status;
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    CHECK(child >= 0);
    pf_uuid mine = id_of(world.scene, create(world.scene, 0, "After")), theirs;
    if (child == 0) _exit(write(ends[1], &mine, sizeof mine) != sizeof mine);
    close(ends[1]);
    CHECK(read(ends[0], &theirs, sizeof theirs) == sizeof theirs && !same_id(mine, theirs));
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    close(ends[0]);
    close_world(world);
}
#endif

static void key_rules_reach_files_that_are_not_loaded(Guards cast, const pf_collection *scene) {
    pf_key_rules *rules;
    pf_cache *cache;
    pf_prefab *old;
    pf_cache_options options = PF_INIT(pf_cache_options);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    OK(pf_key_rules_create(2, 0, &rules));
    OK(pf_key_rules_rename_type(rules, 2, "Item", "Weapon"));
    FAILS(pf_key_rules_rename_type(rules, 2, "Item", "Prop"), PF_ERROR_CONFLICT, "differently");
    options.folder = ".", options.key_rules = rules;
    OK(pf_cache_create(cast.world.types, &options, &cache, NULL));
    FAILS(pf_prefab_find(cache, NULL, "Item:Gun", &old, NULL), PF_ERROR_NOT_FOUND, "Item:Gun");
    pf_prefab *gun = find_prefab(cache, "Weapon:Gun");
    CHECK(same_id(resource_of(gun), resource_of(cast.gun)));
    (void)scene;
    pf_prefab_free(gun), pf_cache_free(cache), pf_key_rules_free(rules);
}

static void saving_destroys_no_one_elses_work(Guards cast, const pf_collection *scene) {
    pf_collection *twin;
    pf_report *report;
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    OK(pf_collection_save(scene, "shared.scene", PF_SAVE_BINARY, NULL));
    OK(pf_collection_load(cast.world.cache, "shared.scene", &twin, NULL));
    create(twin, 0, "Theirs");
    OK(pf_collection_save(twin, NULL, 0, NULL));
    create(scene, 0, "Ours");
    set_hp(inside(cast.gun), root_of(cast.gun), 1);
    REFUSES(cast, pf_collection_save(scene, NULL, 0, NULL), PF_ERROR_CONFLICT, "changed on disk");
    REFUSES(cast, pf_cache_save_all(cast.world.cache, 0, NULL), PF_ERROR_CONFLICT, "shared.scene");
    OK(pf_cache_save_all(cast.world.cache, PF_SAVE_OVERWRITE, NULL));
    CHECK(!is_unsaved(scene));

    FAILS(pf_types_save(cast.world.types, "Item/Gun.prefab"), PF_ERROR_CONFLICT, "is a prefab");
    FAILS(pf_collection_save(inside(cast.gun), "shared.scene", 0, NULL), PF_ERROR_CONFLICT, "is a scene");
    OK(pf_collection_save(scene, "closed.scene", PF_SAVE_COPY, NULL));
    create(twin, 0, "Stranded");
    OK(pf_game_start(twin, &report));
    CHECK(strstr(entry_at(report, 0).message, "unsaved changes"));
    FAILS(pf_game_save(twin, "closed.scene", 0, NULL), PF_ERROR_CONFLICT, "is a scene");
    pf_collection_free((pf_collection *)inside(cast.gun));
    SAME_TEXT(tree(inside(cast.gun), 0), "Gun(Scope)");
    pf_report_free(report), pf_collection_free(twin);
}

int main(void) {
    const GuardTest tests[] = {save_all_writes_what_changed_innermost_first,
                               prefabs_load_on_demand_and_unload_when_unused, a_reader_supplies_each_prefab_once,
                               key_rules_reach_files_that_are_not_loaded, saving_destroys_no_one_elses_work};
    run_each(tests, COUNT(tests));
    limits_refuse_before_expanding();
    CHECK(build_with_seed(7) == build_with_seed(7) && build_with_seed(7) != build_with_seed(8));
    CHECK(build_with_seed(0) != build_with_seed(0));
    any_order_of_freeing_is_safe();
#ifdef HAS_PROCESSES
    uuids_differ_after_fork();
#endif
    return 0;
}
