// Reloading prefab and scene files. A colleague, who has a cache of their own on the same folder, changes them.
#include "reloads.h"

#define GUN "Item/Gun.prefab"
#define GUARD "Actor/Guard.prefab"

// Gives the gun 11 hit points, places a guard and saves everything. Returns the guard's gun.
static pf_object set_up(Guards cast) {
    set_hp(inside(cast.gun), root_of(cast.gun), 11);
    pf_object guard = spawn(cast.guard, cast.scene, 0);
    OK(pf_collection_save(cast.scene, "level.scene", 0, NULL));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    RELOADS(cast.world.cache, "");
    return at(cast.scene, guard, "Arm/Gun");
}

static Guards open_colleague(void) {
    Guards other;
    other.world = open_world(".");
    pf_collection_free(other.world.scene);
    OK(pf_collection_load(other.world.cache, "level.scene", &other.world.scene, NULL));
    other.scene = other.world.scene;
    other.gun = find_prefab(other.world.cache, "Item:Gun");
    other.guard = find_prefab(other.world.cache, "Actor:Guard");
    return other;
}

// Saves the colleague's work, and returns how their scene looked.
static uint64_t push(Guards other) {
    OK(pf_cache_save_all(other.world.cache, 0, NULL));
    uint64_t look = looks(other.scene, 0);
    pf_prefab_free(other.gun);
    pf_prefab_free(other.guard);
    close_world(other.world);
    return look;
}

static void one_changed_value_is_one_event(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast), player = create(scene, 0, "Player");
    set_target(scene, gun, player);
    Stats running = stats_of(scene, gun);
    running.speed = 9;
    OK(pf_component_set_runtime(scene, first(scene, gun, "Stats"), "Stats", &running, sizeof running));
    OK(pf_events_enable(scene, 1));
    take_events(scene, NULL);
    // Each has the same size as the last, and follows it at once.
    for (int hp = 12; hp < 40; hp++) {
        char from[32], to[32];
        snprintf(from, sizeof from, "\"hp\": %d", hp - 1);
        snprintf(to, sizeof to, "\"hp\": %d", hp);
        rewrite(GUN, from, to);
        RELOADS(cast.world.cache, "reloaded Gun.prefab");
        CHECK(pf_report_count(reload(cast.world.cache, 0)) == 0);
        pf_event event;
        CHECK(take_events(scene, &event) == 1);
        CHECK(event.handle == first(scene, gun, "Stats") && event.what == PF_EVENT_VALUE);
        Stats now = stats_of(scene, gun);
        CHECK(now.hp == hp && now.speed == 9 && now.target == player && !is_unsaved(inside(cast.gun)));
    }
}

static void our_own_saves_are_no_news(Guards cast, const pf_collection *scene) {
    set_hp(scene, set_up(cast), 5);
    OK(pf_collection_save(scene, NULL, PF_SAVE_COPY, NULL));
    set_hp(inside(cast.gun), root_of(cast.gun), 6);
    OK(pf_collection_save(inside(cast.gun), NULL, PF_SAVE_BINARY, NULL));
    set_hp(inside(cast.gun), root_of(cast.gun), 7);
    pf_buffer_free(saved(inside(cast.gun)));
    RELOADS(cast.world.cache, "");
}

static void a_broken_file_waits_until_it_is_mended(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast);
    char whole[4096];
    CHECK(snprintf(whole, sizeof whole, "%.4000s", text_of(GUN)) < 4000);
    write_file(GUN, whole, strlen(whole) / 2);
    rewrite(GUARD, "\"Hat\"", "\"Cap\"");
    RELOADS(cast.world.cache, "failed Gun.prefab,reloaded Guard.prefab");
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)),Cap)");
    pf_entry entry = entry_at(reload(cast.world.cache, 0), 0);
    CHECK(entry.kind == PF_ENTRY_FILE_FAILED && same_id(entry.other, resource_of(cast.gun)));
    CHECK(strstr(entry.message, "line") && stats_of(scene, gun).hp == 11);
    write_text(GUN, "");
    RELOADS(cast.world.cache, "failed Gun.prefab");
    write_text(GUN, whole);
    RELOADS(cast.world.cache, "");
    rewrite(GUN, "\"hp\": 11", "\"hp\": 3");
    RELOADS(cast.world.cache, "reloaded Gun.prefab");
    CHECK(stats_of(scene, gun).hp == 3);
}

static void unsaved_changes_stay_unless_told(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast);
    OK(pf_history_set_limit(cast.world.cache, 1 << 20));
    set_speed(inside(cast.gun), root_of(cast.gun), 4);
    SAME_TEXT(news(reload(cast.world.cache, PF_RELOAD_DISCARD_CHANGES)), "");
    rewrite(GUN, "\"hp\": 11", "\"hp\": 12");
    rewrite(GUARD, "\"Hat\"", "\"Cap\"");
    uint64_t before = looks(scene, gun);
    RELOADS(cast.world.cache, "held Gun.prefab,reloaded Guard.prefab");
    REFUSES(cast, pf_collection_reload(inside(cast.gun), 0, NULL), PF_ERROR_REFUSED, "unsaved changes");
    CHECK(looks(scene, gun) == before);
    SAME_TEXT(news(reload(cast.world.cache, PF_RELOAD_DISCARD_CHANGES)), "reloaded Gun.prefab");
    CHECK(stats_of(scene, gun).hp == 12 && stats_of(scene, gun).speed == 1.5f && !is_unsaved(inside(cast.gun)));

    // Undo brings back what was discarded, and the next reload leaves that alone.
    char name[16];
    OK(pf_history_name(cast.world.cache, PF_HISTORY_UNDO, 0, name, sizeof name, NULL));
    SAME_TEXT(name, "Reload");
    OK(pf_history_step(cast.world.cache, PF_HISTORY_UNDO));
    RELOADS(cast.world.cache, "");
    CHECK(looks(scene, gun) == before && is_unsaved(inside(cast.gun)));
    OK(pf_collection_reload(inside(cast.gun), PF_RELOAD_DISCARD_CHANGES, NULL));
    CHECK(stats_of(scene, gun).hp == 12 && !is_unsaved(inside(cast.gun)));
}

static void a_pull_of_many_files_is_one_step(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast), lamp = create(scene, gun, "Lamp"), gizmo = create(scene, gun, "Gizmo");
    OK(pf_object_set_do_not_save(scene, gizmo, 1));
    OK(pf_collection_save(scene, NULL, 0, NULL));
    OK(pf_history_set_limit(cast.world.cache, 1 << 20));
    uint64_t before = looks(scene, 0);

    Guards other = open_colleague();
    OK(pf_override_apply_all(other.scene, at(other.scene, 0, "Guard"), NULL, NULL));
    pf_prefab_free(make_prefab(inside(other.guard), part(other.guard, "Hat"), "Wear:Hat"));
    create(other.scene, 0, "Tree");
    uint64_t theirs = push(other);
    RELOADS(cast.world.cache, "added Hat.prefab,reloaded level.scene,reloaded Guard.prefab");
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope,Lamp,Gizmo)),Hat),Tree");
    CHECK(at(scene, gun, "Lamp") == lamp && !is_unsaved(scene) && !is_unsaved(inside(cast.guard)));

    OK(pf_history_step(cast.world.cache, PF_HISTORY_UNDO));
    CHECK(looks(scene, 0) == before && at(scene, gun, "Lamp") == lamp);
    OK(pf_history_step(cast.world.cache, PF_HISTORY_REDO));
    OK(pf_object_destroy(scene, gizmo));
    CHECK(looks(scene, 0) == theirs && remove("Wear/Hat.prefab") == 0);
}

static void a_reverted_apply_keeps_handles(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast), lamp = create(scene, gun, "Lamp");
    OK(pf_collection_save(scene, NULL, 0, NULL));
    pf_buffer *level = saved(scene), *guard = saved(inside(cast.guard));
    OK(pf_override_apply_all(scene, at(scene, 0, "Guard"), NULL, NULL));
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    write_file("level.scene", pf_buffer_data(level), pf_buffer_size(level));
    write_file(GUARD, pf_buffer_data(guard), pf_buffer_size(guard));
    RELOADS(cast.world.cache, "reloaded level.scene,reloaded Guard.prefab");
    SAME_TEXT(tree(scene, gun), "Gun(Scope,Lamp)");
    CHECK(at(scene, gun, "Lamp") == lamp && override_count(scene, 0) == 1);
    pf_buffer_free(level);
    pf_buffer_free(guard);
}

static void prefabs_can_swap_keys_and_nesting(Guards cast, const pf_collection *scene) {
    set_up(cast);
    Guards other = open_colleague();
    OK(pf_object_destroy(inside(other.guard), part(other.guard, "Arm")));
    spawn(other.guard, inside(other.gun), root_of(other.gun));
    OK(pf_prefab_set_key(other.gun, "Spare:Key"));
    OK(pf_prefab_set_key(other.guard, "Item:Gun"));
    OK(pf_prefab_set_key(other.gun, "Actor:Guard"));
    uint64_t theirs = push(other);
    RELOADS(cast.world.cache, "reloaded Gun.prefab,reloaded Guard.prefab");
    pf_prefab *found = find_prefab(cast.world.cache, "Item:Gun");
    CHECK(looks(scene, 0) == theirs && same_id(resource_of(found), resource_of(cast.guard)));
    CHECK(file_hash(inside(cast.gun)) == mix(1, text_of(GUN), strlen(text_of(GUN))));
    pf_prefab_free(found);
}

static void a_cycle_is_refused(Guards cast, const pf_collection *scene) {
    set_up(cast);
    Guards other = open_colleague();
    OK(pf_object_destroy(inside(other.guard), part(other.guard, "Arm")));
    spawn(other.guard, inside(other.gun), root_of(other.gun));
    OK(pf_collection_save(inside(other.gun), NULL, 0, NULL));
    uint64_t before = state_of(cast);
    const pf_report *report = reload(cast.world.cache, 0);
    SAME_TEXT(news(report), "failed Gun.prefab");
    CHECK(strstr(entry_at(report, 0).message, "inside itself") && state_of(cast) == before);
    uint64_t theirs = push(other);
    RELOADS(cast.world.cache, "reloaded Gun.prefab,reloaded Guard.prefab");
    CHECK(looks(scene, 0) == theirs);
}

static void a_key_that_would_close_a_cycle_is_refused(Guards cast, const pf_collection *scene) {
    (void)scene;
    set_up(cast);
    Guards other = open_colleague();
    pf_object ghost = create(inside(other.gun), root_of(other.gun), "Ghost");
    pf_prefab_free(make_prefab(inside(other.gun), ghost, "Actor:Ghost"));
    push(other);
    CHECK(remove("Actor/Ghost.prefab") == 0);
    CHECK(count_entries(reload(cast.world.cache, 0), PF_ENTRY_WARNING) == 1);
    uint64_t before = state_of(cast);
    rewrite(GUARD, "Actor:Guard", "Actor:Ghost");
    const pf_report *report = reload(cast.world.cache, 0);
    SAME_TEXT(news(report), "failed Guard.prefab");
    CHECK(strstr(entry_at(report, 0).message, "inside itself") && state_of(cast) == before);
}

static void files_come_move_and_go(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast);
    CHECK(rename(GUN, "gun.away") == 0);
    RELOADS(cast.world.cache, "missing Gun.prefab");
    RELOADS(cast.world.cache, "missing Gun.prefab");
    CHECK(stats_of(scene, gun).hp == 11);
    World late = open_world(".");
    pf_collection *level;
    OK(pf_collection_load(late.cache, "level.scene", &level, NULL));
    SAME_TEXT(tree(level, 0), "Guard(Arm(Gun),Hat)");

    CHECK(rename("gun.away", "Rifle.prefab") == 0);
    RELOADS(late.cache, "added Rifle.prefab");
    CHECK(looks(level, 0) == looks(scene, 0) && !is_unsaved(level));
    rewrite("Rifle.prefab", "\"hp\": 11", "\"hp\": 12");
    RELOADS(cast.world.cache, "moved Rifle.prefab,reloaded Rifle.prefab");
    char path[4096];
    OK(pf_collection_path(inside(cast.gun), path, sizeof path, NULL));
    CHECK(strstr(path, "Rifle.prefab") && stats_of(scene, gun).hp == 12);

    // A copy of a file claims its UUID, and the original keeps it.
    write_text("Copy.prefab", text_of("Rifle.prefab"));
    RELOADS(cast.world.cache, "failed Copy.prefab");
    CHECK(strstr(entry_at(reload(cast.world.cache, 0), 0).message, "both claim") && remove("Copy.prefab") == 0);

    pf_collection_free(level);
    OK(pf_cache_unload_unused(late.cache, 0, NULL));
    CHECK(remove("Rifle.prefab") == 0);
    RELOADS(late.cache, "missing Rifle.prefab");
    RELOADS(late.cache, "");
    pf_prefab *none;
    FAILS(pf_prefab_find(late.cache, NULL, "Item:Gun", &none, NULL), PF_ERROR_NOT_FOUND, "Item:Gun");
    close_world(late);
}

static void a_game_keeps_its_level_and_takes_prefabs(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast);
    OK(pf_game_start(scene, NULL));
    Guards other = open_colleague();
    create(other.scene, 0, "Tree");
    set_hp(inside(other.gun), root_of(other.gun), 12);
    push(other);
    SAME_TEXT(news(reload(cast.world.cache, PF_RELOAD_DISCARD_CHANGES)), "held level.scene,reloaded Gun.prefab");
    SAME_TEXT(tree(scene, 0), "Guard(Arm(Gun(Scope)),Hat)");
    CHECK(stats_of(scene, gun).hp == 12);
    REFUSES(cast, pf_collection_reload(scene, PF_RELOAD_DISCARD_CHANGES, NULL), PF_ERROR_REFUSED, "game");
}

static void misuse(Guards cast, const pf_collection *scene) {
    FAILS(pf_collection_reload(scene, PF_RELOAD_DISCARD_CHANGES, NULL), PF_ERROR_NOT_FOUND, "no file");
    pf_object gun = set_up(cast);
    FAILS(pf_cache_reload(NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "cache");
    FAILS(pf_cache_reload(cast.world.cache, 2, NULL), PF_ERROR_INVALID_ARGUMENT, "flags");
    FAILS(pf_collection_reload(NULL, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "collection");
    FAILS(pf_collection_reload_memory(scene, NULL, 9, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "bytes");
    REFUSES(cast, pf_collection_reload_memory(scene, "{", 1, 0, NULL), PF_ERROR_DAMAGED, "line");
    const char *text = text_of(GUARD);
    REFUSES(cast, pf_collection_reload_memory(scene, text, strlen(text), 0, NULL), PF_ERROR_WRONG_TYPE, "kind");
    REFUSES(cast, pf_collection_reload_memory(inside(cast.gun), text, strlen(text), 0, NULL), PF_ERROR_CONFLICT, "UUID");

    rewrite(GUN, "\"hp\": 11", "\"hp\": 12");
    OK(pf_transaction_begin(cast.world.cache, "Drag"));
    REFUSES(cast, pf_cache_reload(cast.world.cache, 0, NULL), PF_ERROR_BUSY, "Drag");
    REFUSES(cast, pf_collection_reload(inside(cast.gun), 0, NULL), PF_ERROR_BUSY, "Drag");
    OK(pf_transaction_commit(cast.world.cache));
    pf_view *view;
    OK(pf_view_open(scene, "Stats", sizeof(Stats), 0, &view));
    RELOADS(cast.world.cache, "failed Gun.prefab");
    CHECK(stats_of(scene, gun).hp == 11 && !is_unsaved(inside(cast.gun)));
    pf_view_free(view);
    RELOADS(cast.world.cache, "reloaded Gun.prefab");
}

static pf_status read_gun(void *user, const pf_uuid *id, const char *key, pf_sink *sink) {
    (void)user, (void)id, (void)key;
    const char *text = text_of(GUN);
    return pf_sink_write(sink, text, strlen(text));
}

static void the_reader_and_memory(Guards cast, const pf_collection *scene) {
    pf_object gun = set_up(cast);
    pf_cache_options options = PF_INIT(pf_cache_options);
    options.reader = read_gun;
    pf_cache *cache;
    OK(pf_cache_create(cast.world.types, &options, &cache, NULL));
    pf_prefab *read = find_prefab(cache, "Item:Gun");
    rewrite(GUN, "\"hp\": 11", "\"hp\": 12");
    RELOADS(cache, "");
    OK(pf_collection_reload(inside(read), 0, NULL));
    CHECK(stats_of(inside(read), root_of(read)).hp == 12 && !is_unsaved(inside(read)));

    rewrite(GUN, "\"hp\": 12", "\"hp\": 13");
    const char *text = text_of(GUN);
    OK(pf_collection_reload_memory(inside(read), text, strlen(text), 0, NULL));
    CHECK(stats_of(inside(read), root_of(read)).hp == 13 && !is_unsaved(inside(read)));
    OK(pf_collection_reload_memory(inside(cast.gun), text, strlen(text), 0, NULL));
    CHECK(stats_of(scene, gun).hp == 13 && is_unsaved(inside(cast.gun)));
    pf_prefab_free(read);
    pf_cache_free(cache);
}

int main(void) {
    const GuardTest tests[] = {one_changed_value_is_one_event,
                               our_own_saves_are_no_news,
                               a_broken_file_waits_until_it_is_mended,
                               unsaved_changes_stay_unless_told,
                               a_pull_of_many_files_is_one_step,
                               a_reverted_apply_keeps_handles,
                               prefabs_can_swap_keys_and_nesting,
                               a_cycle_is_refused,
                               a_key_that_would_close_a_cycle_is_refused,
                               files_come_move_and_go,
                               a_game_keeps_its_level_and_takes_prefabs,
                               misuse,
                               the_reader_and_memory};
    return run_each(tests, COUNT(tests));
}
