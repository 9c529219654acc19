// The tables of links, as real prefabs report them and as the remapper gives them back.
// OB12 is object 2 of prefab PFB1, and OBI2 is object 2 of an instance in a scene.
#include "guards.h"

static const pf_uuid NONE = {{0}};

static int links(pf_link link, pf_uuid object, pf_uuid resource) {
    return same_id(link.object_id, object) && same_id(link.resource_id, resource);
}

static int row_is(pf_remap_row row, pf_uuid id, pf_uuid object, pf_uuid resource) {
    return same_id(row.id, id) && links(row.link, object, resource);
}

// The object with this UUID exists and has this link.
static int has(const pf_collection *in, pf_uuid id, pf_uuid object, pf_uuid resource) {
    return links(link_of(in, by_id(in, id)), object, resource);
}

// What a host with its own scene graph would pass: objects depth first, each followed by its Stats.
static size_t rows_of(const pf_collection *in, pf_object top, pf_remap_row *rows) {
    pf_object objects[8], parent;
    size_t count, used = 0;
    OK(pf_collection_objects(in, top, objects, COUNT(objects), &count));
    for (size_t i = 0; i < count; i++) {
        pf_uuid id = id_of(in, objects[i]);
        OK(pf_object_parent(in, objects[i], &parent));
        rows[used++] = (pf_remap_row){sizeof *rows, id, parent ? id_of(in, parent) : NONE, link_of(in, objects[i])};
        pf_component stats = first(in, objects[i], "Stats");
        if (stats) rows[used++] = (pf_remap_row){sizeof *rows, id_of(in, stats), id, link_of(in, stats)};
    }
    return used;
}

// Remapping an untouched instance gives the inside of its prefab, row for row.
static int remaps_to_inside(World world, pf_object instance, const pf_prefab *prefab) {
    pf_remap_row rows[16], wanted[16];
    size_t count = rows_of(world.scene, instance, rows);
    OK(pf_cache_remap(world.cache, resource_of(prefab), rows, count, rows));
    return rows_of(inside(prefab), root_of(prefab), wanted) == count && !memcmp(rows, wanted, count * sizeof *rows);
}

static pf_uuid mapped(const pf_report *report, pf_uuid id) {
    for (size_t i = 0; i < pf_report_count(report); i++) {
        pf_entry entry = entry_at(report, i);
        if (entry.kind == PF_ENTRY_ID_MAPPED && same_id(entry.id, id)) return entry.other;
    }
    return NONE;
}

static void tables(void) {
    World world = open_world(".");
    const pf_collection *scene = world.scene;
    pf_object root = create(scene, 0, "Root"), mine = create(scene, root, "My object");
    pf_uuid OBI1 = id_of(scene, root), OBI2 = id_of(scene, mine);
    CHECK(has(scene, OBI1, NONE, NONE));

    // One prefab and its instance.
    pf_prefab *one;
    pf_report *report;
    OK(pf_prefab_create(scene, root, "Table:1", &one, &report));
    pf_uuid PFB1 = resource_of(one), OB11 = id_of(inside(one), root_of(one));
    pf_uuid OB12 = id_of(inside(one), part(one, "My object"));
    CHECK(has(inside(one), OB11, OB11, PFB1) && has(inside(one), OB12, OB12, PFB1));
    CHECK(has(scene, OBI1, OB11, PFB1) && has(scene, OBI2, OB12, PFB1));
    CHECK(!same_id(OBI1, OB11) && !same_id(OBI2, OB12));
    CHECK(pf_report_count(report) == 2 && same_id(mapped(report, OBI1), OB11) && same_id(mapped(report, OBI2), OB12));
    pf_report_free(report);
    CHECK(remaps_to_inside(world, root, one));

    // A nested prefab shows inside its parent, and not in the parent's instance.
    pf_prefab *two = make_prefab(scene, create(scene, 0, "Two"), "Table:2");
    pf_uuid PFB2 = resource_of(two), OB21 = id_of(inside(two), root_of(two));
    pf_object nested = spawn(two, inside(one), part(one, "My object"));
    pf_uuid OB13 = id_of(inside(one), nested), OBI3 = id_of(scene, at(scene, mine, "Two"));
    CHECK(has(inside(two), OB21, OB21, PFB2) && has(inside(one), OB13, OB21, PFB2) && has(scene, OBI3, OB13, PFB1));
    CHECK(remaps_to_inside(world, root, one));

    // A prefab added under the nested one links straight to its own prefab.
    pf_prefab *three = make_prefab(scene, create(scene, 0, "Three"), "Table:3");
    pf_uuid PFB3 = resource_of(three), OB31 = id_of(inside(three), root_of(three));
    pf_uuid OB14 = id_of(inside(one), spawn(three, inside(one), nested));
    pf_uuid OBI4 = id_of(scene, at(scene, mine, "Two/Three"));
    CHECK(has(inside(three), OB31, OB31, PFB3) && has(inside(one), OB14, OB31, PFB3) && has(scene, OBI4, OB14, PFB1));
    SAME_TEXT(tree(inside(two), 0), "Two");
    CHECK(remaps_to_inside(world, root, one));

    // The remapper foretells the apply, from inside the outer prefab and from the scene.
    for (int from_scene = 0; from_scene < 2; from_scene++) {
        pf_remap_row rows[2], out[2];
        CHECK((from_scene ? rows_of(scene, by_id(scene, OBI3), rows) : rows_of(inside(one), nested, rows)) == 2);
        OK(pf_cache_remap(world.cache, PFB2, rows, 2, out));
        CHECK(row_is(out[0], OB21, OB21, PFB2) && links(out[1].link, OB31, PFB3) && same_id(out[1].parent, OB21));
        CHECK(!same_id(out[1].id, OB14) && !same_id(out[1].id, OB31) && !same_id(out[1].id, OBI4));
    }

    // Once applied, it is part of the nested prefab, and the outer one links only to that.
    OK(pf_override_apply_all(inside(one), nested, NULL, &report));
    pf_uuid OB22 = id_of(inside(two), part(two, "Three"));
    CHECK(same_id(mapped(report, OB14), OB22) && !same_id(OB22, OB14));
    pf_report_free(report);
    CHECK(has(inside(three), OB31, OB31, PFB3));
    CHECK(has(inside(two), OB21, OB21, PFB2) && has(inside(two), OB22, OB31, PFB3));
    CHECK(has(inside(one), OB11, OB11, PFB1) && has(inside(one), OB12, OB12, PFB1));
    CHECK(has(inside(one), OB13, OB21, PFB2) && has(inside(one), OB14, OB22, PFB2) && has(scene, OBI4, OB14, PFB1));
    CHECK(remaps_to_inside(world, root, one));
    pf_remap_row rows[2];
    OK(pf_cache_remap(world.cache, PFB2, rows, rows_of(scene, by_id(scene, OBI3), rows), rows));
    CHECK(row_is(rows[0], OB21, OB21, PFB2) && row_is(rows[1], OB22, OB31, PFB3));

    // A prefab's own thing links to itself, also under a nested instance.
    pf_uuid own = id_of(inside(one), create(inside(one), nested, "Own"));
    CHECK(has(inside(one), own, own, PFB1));
    CHECK(equals_fresh_load(world));
    pf_prefab_free(one);
    pf_prefab_free(two);
    pf_prefab_free(three);
    close_world(world);
}

static void rules(void) {
    Guards cast = open_guards();
    const pf_collection *scene = cast.scene;
    const pf_cache *cache = cast.world.cache;
    pf_uuid gun_prefab = resource_of(cast.gun), guard_prefab = resource_of(cast.guard);
    create(inside(cast.guard), part(cast.guard, "Arm/Gun"), "Strap");
    pf_object guard = spawn(cast.guard, scene, 0), gun = at(scene, guard, "Arm/Gun");
    CHECK(remaps_to_inside(cast.world, guard, cast.guard));

    // Rows: Gun, its Stats, Scope, Strap (the enclosing prefab's own) and Laser (unlinked).
    create(scene, gun, "Laser");
    pf_remap_row rows[16], out[16];
    CHECK(rows_of(scene, gun, rows) == 5);
    uint64_t before = state_of(cast);
    OK(pf_cache_remap(cache, gun_prefab, rows, 5, out));
    CHECK(state_of(cast) == before);
    pf_uuid root = id_of(inside(cast.gun), root_of(cast.gun)), stats = stats_id(inside(cast.gun), root_of(cast.gun));
    CHECK(row_is(out[0], root, root, gun_prefab) && row_is(out[1], stats, stats, gun_prefab));
    for (size_t i = 3; i < 5; i++) {
        CHECK(links(out[i].link, out[i].id, gun_prefab) && same_id(out[i].parent, root));
        CHECK(!same_id(out[i].id, rows[i].id) && !same_id(out[i].id, rows[i].link.object_id));
    }

    // Of two rows that claim one original, the first keeps it.
    pf_remap_row twins[3] = {rows[0], rows[2], rows[2]};
    twins[2].id.bytes[0] ^= 1;
    OK(pf_cache_remap(cache, gun_prefab, twins, 3, out));
    CHECK(same_id(out[1].id, id_of(inside(cast.gun), part(cast.gun, "Scope"))));
    CHECK(!same_id(out[2].id, out[1].id) && links(out[2].link, out[2].id, gun_prefab));

    // In a target that does not exist yet every UUID is new, and members keep their links.
    pf_uuid future;
    OK(pf_uuid_parse("12345678-1234-4234-8234-123456789abc", &future));
    OK(pf_cache_remap(cache, future, rows, 5, out));
    for (size_t i = 0; i < 4; i++)
        CHECK(!same_id(out[i].id, rows[i].id) && links(out[i].link, rows[i].link.object_id, guard_prefab));
    CHECK(links(out[4].link, out[4].id, future));

    // Children may come before their parents.
    pf_remap_row backwards[2] = {rows[2], rows[0]};
    OK(pf_cache_remap(cache, gun_prefab, backwards, 2, out));
    CHECK(same_id(out[1].id, root) && same_id(out[0].parent, root));

    // A cache that has loaded nothing follows the links through its files.
    OK(pf_cache_save_all(cache, 0, NULL));
    World later = open_world(".");
    OK(pf_cache_remap(later.cache, gun_prefab, rows, 5, out));
    CHECK(row_is(out[1], stats, stats, gun_prefab));
    close_world(later);

    OK(pf_cache_remap(cache, gun_prefab, NULL, 0, NULL));
    twins[2] = twins[1];
    FAILS(pf_cache_remap(cache, gun_prefab, twins, 3, out), PF_ERROR_CONFLICT, "UUID");
    twins[0].parent = twins[1].id;
    FAILS(pf_cache_remap(cache, gun_prefab, twins, 2, out), PF_ERROR_CYCLE, "");
    FAILS(pf_cache_remap(cache, NONE, rows, 5, out), PF_ERROR_INVALID_ARGUMENT, "target");
    CHECK(row_is(out[1], stats, stats, gun_prefab));
    close_guards(cast);
}

int main(void) {
    tables();
    rules();
    return 0;
}
