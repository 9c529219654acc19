// The limit on bytes refuses whatever would pass it, with nothing changed, and what stays under it loads.
#include "bundles.h"

enum { LIMIT = 100000 };

static char long_text[LIMIT + 1];

static World limited_to(uint64_t bytes) {
    pf_limits limits = PF_INIT(pf_limits);
    pf_cache_options options = PF_INIT(pf_cache_options);
    limits.bytes = bytes;
    options.limits = &limits;
    options.folder = ".";
    return world_with(options);
}

#define PAST_THE_LIMIT(scene, call)                                \
    do {                                                           \
        uint64_t before_ = file_hash(scene);                       \
        FAILS(call, PF_ERROR_LIMIT, "bytes, and the limit is 1");  \
        CHECK(file_hash(scene) == before_);                        \
    } while (0)

static void spawning_and_setting(void) {
    World world = limited_to(LIMIT);
    const pf_collection *scene = world.scene;
    pf_prefab *guard = find_prefab(world.cache, "Actor:Guard");
    pf_object root = spawn(guard, scene, 0);
    pf_component stats = first(scene, root, "Stats");
    PAST_THE_LIMIT(scene, pf_prefab_instantiate(guard, scene, 0, NULL, 1000, NULL));
    PAST_THE_LIMIT(scene, pf_field_set_text(scene, stats, "title", long_text));
    PAST_THE_LIMIT(scene, pf_object_set_name(scene, root, long_text));
    PAST_THE_LIMIT(scene, pf_object_create(scene, 0, long_text, NULL));

    while (pf_prefab_instantiate(guard, scene, 0, NULL, 1, NULL) == PF_OK) continue;
    PAST_THE_LIMIT(scene, pf_object_duplicate(scene, root, scene, 0, NULL));
    PAST_THE_LIMIT(scene, pf_object_unpack(scene, root, 0));
    // The prefab has room for it, but the scene has none for one in each instance.
    PAST_THE_LIMIT(inside(guard), pf_object_create(inside(guard), root_of(guard), "Boots", NULL));
    OK(pf_collection_save(scene, "full.scene", 0, NULL));
    OK(pf_object_destroy(scene, root));
    spawn(guard, scene, 0);
    pf_prefab_free(guard);
    close_world(world);
}

// The gun's own instances take the value before the guards' are found to have no room for it.
static void a_refused_apply_is_taken_back_at_every_depth(void) {
    Guards cast;
    pf_collection *workshop;
    cast.world = limited_to(LIMIT), cast.scene = cast.world.scene;
    cast.gun = find_prefab(cast.world.cache, "Item:Gun"), cast.guard = find_prefab(cast.world.cache, "Actor:Guard");
    add_bundle(cast);
    pf_component far = spawn_bundle(cast);
    while (pf_prefab_instantiate(cast.guard, cast.scene, 0, NULL, 1, NULL) == PF_OK) continue;
    OK(pf_object_destroy(cast.scene, at(cast.scene, 0, "Guard")));

    OK(pf_collection_create(cast.world.cache, &workshop));
    pf_object gun = spawn(cast.gun, workshop, 0);
    pf_component bundle = first(workshop, gun, "Bundle");
    OK(pf_field_set(workshop, bundle, "props.owner", "ref", &gun, sizeof gun));
    pf_uuid id = id_of(workshop, bundle);
    PAST_THE_LIMIT(workshop, pf_override_apply(workshop, id, PF_ATTRIBUTE_FIELD, "props", NULL, NULL));
    SAME_TEXT(json_of(cast.scene, far, "props"), "{}");
    set_speed(inside(cast.guard), root_of(cast.guard), 3);
    pf_collection_free(workshop), pf_prefab_free(cast.gun), pf_prefab_free(cast.guard);
    close_world(cast.world);
}

static void loading(void) {
    World same = limited_to(LIMIT), lower = limited_to(LIMIT / 10);
    pf_collection *scene;
    FAILS(pf_collection_load(lower.cache, "full.scene", &scene, NULL), PF_ERROR_LIMIT, "the limit is 10000");
    OK(pf_collection_load(same.cache, "full.scene", &scene, NULL));
    pf_collection_free(scene);
    close_world(lower);
    close_world(same);
}

// The file would be past the limit that the scene was made under.
static void a_save_that_would_not_load_keeps_the_old_file(void) {
    pf_limits limits = PF_INIT(pf_limits);
    pf_cache_options options = PF_INIT(pf_cache_options);
    pf_collection *loaded;
    limits.file_bytes = LIMIT;
    options.limits = &limits;
    World world = world_with(options);
    pf_object sign = create(world.scene, 0, "Sign");
    OK(pf_collection_save(world.scene, "sign.scene", 0, NULL));
    OK(pf_object_set_name(world.scene, sign, long_text));
    FAILS(pf_collection_save(world.scene, NULL, 0, NULL), PF_ERROR_LIMIT, "sign.scene");
    CHECK(is_unsaved(world.scene));
    OK(pf_collection_load(world.cache, "sign.scene", &loaded, NULL));
    SAME_TEXT(tree(loaded, 0), "Sign");
    pf_collection_free(loaded);
    close_world(world);
}

static void a_transaction_is_not_saved_past_the_limit(void) {
    World world = limited_to(20000);
    pf_prefab *crate = make_prefab(world.scene, create(world.scene, 0, "Crate"), "Prop:Crate");
    for (int i = 0; i < 20; i++) spawn(crate, world.scene, 0);
    OK(pf_transaction_begin(world.cache, "Fill"));
    for (int i = 0; i < 20; i++) create(inside(crate), root_of(crate), "Apple");
    FAILS(pf_cache_save_all(world.cache, 0, NULL), PF_ERROR_LIMIT, "the limit is 20000");
    OK(pf_transaction_roll_back(world.cache));
    OK(pf_cache_save_all(world.cache, 0, NULL));
    pf_prefab_free(crate);
    close_world(world);
}

int main(void) {
    a_transaction_is_not_saved_past_the_limit();
    Guards cast = open_guards();
    memset(long_text, 'x', LIMIT);
    OK(pf_cache_save_all(cast.world.cache, 0, NULL));
    spawning_and_setting();
    a_refused_apply_is_taken_back_at_every_depth();
    loading();
    a_save_that_would_not_load_keeps_the_old_file();
    close_guards(cast);
    return 0;
}
