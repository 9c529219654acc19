// Queries join the types of own objects and members, and keep world matrices up to date.
#include "frames.h"
#include "retype.h"

// Adds each velocity to its translation, and returns how many objects moved.
static size_t step(Range range, uint32_t flags) {
    const pf_term terms[] = {term(range.translation, 12, PF_TERM_WRITE), term(range.velocity, sizeof(Velocity), 0)};
    pf_query *query = query_of(range, terms, COUNT(terms), flags);
    const pf_query_run *runs;
    size_t count, moved = 0;
    OK(pf_query_open(query, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; moved += run->count, run++) {
        CHECK(run->count >= 1 && run->count <= 4096);
        for (size_t i = 0; i < run->count; i++)
            PF_AT(float, run->columns[0], i) += PF_AT(Velocity, run->columns[1], i).x;
    }
    pf_query_free(query);
    return moved;
}

// Where a query says that an object is in the world.
static float world_x(Range range, pf_object object) {
    const pf_term terms[] = {term(range.matrix, sizeof(pf_matrix), 0)};
    pf_query *query = query_of(range, terms, 1, PF_QUERY_DISABLED);
    const pf_query_run *runs;
    size_t count, found = 0;
    float x = 0;
    OK(pf_query_open(query, &runs, &count));
    for (const pf_query_run *run = runs; run < runs + count; run++) {
        for (size_t i = 0; i < run->count; i++) {
            if (PF_AT(pf_object, run->objects, i) == object) found++, x = PF_AT(pf_matrix, run->columns[0], i).m[12];
        }
    }
    pf_query_free(query);
    CHECK(found == 1);
    return x;
}

static pf_prefab *make_tank(Range range) {
    pf_object tank = create(range.scene, 0, "Tank"), turret = mover(range.scene, tank, "Turret", 10);
    create(range.scene, turret, "Sight");
    mover(range.scene, turret, "Barrel", 100);
    mover(range.scene, tank, "Track", 1000);
    pf_prefab *prefab = make_prefab(range.scene, tank, "Vehicle:Tank");
    OK(pf_object_destroy(range.scene, tank));
    return prefab;
}

static void members_and_own_objects_match_alike(void) {
    Range range = open_range();
    pf_prefab *tank = make_tank(range);
    static pf_object bullets[5000], tanks[600];
    OK(pf_prefab_instantiate(range.bullet, range.scene, 0, NULL, COUNT(bullets), bullets));
    OK(pf_prefab_instantiate(tank, range.scene, 0, NULL, COUNT(tanks), tanks));
    pf_object own = mover(range.scene, 0, "Own", 7), still = create(range.scene, 0, "Still");
    const Velocity added = {5, 0, 0};
    OK(pf_component_add(range.scene, tanks[1], "Velocity", &added, sizeof added, NULL));
    OK(pf_object_destroy(range.scene, at(range.scene, tanks[2], "Turret")));

    CHECK(step(range, 0) == COUNT(bullets) + 3 * COUNT(tanks) + 1 + 1 - 2);
    for (size_t i = 0; i < COUNT(bullets); i++) CHECK(x_of(range, bullets[i]) == 1);
    for (size_t i = 0; i < COUNT(tanks); i++) {
        CHECK(x_of(range, tanks[i]) == (i == 1 ? 5 : 0) && x_of(range, at(range.scene, tanks[i], "Track")) == 1000);
        if (i % 50 == 0) CHECK(world_x(range, at(range.scene, tanks[i], "Turret/Barrel")) == 110);
    }
    CHECK(x_of(range, own) == 7 && x_of(range, still) == 0);
    pf_prefab_free(tank);
    close_range(range);
}

static void optional_and_excluded_terms_and_the_first_of_two(void) {
    Range range = open_range();
    pf_object plain = spawn(range.bullet, range.scene, 0), armed = spawn(range.bullet, range.scene, 0);
    pf_object heavy = spawn(range.bullet, range.scene, 0);
    add(range.scene, armed, "Stats");
    add(range.scene, heavy, "Body");
    const Velocity second = {9, 0, 0};
    OK(pf_component_add(range.scene, plain, "Velocity", &second, sizeof second, NULL));

    const pf_term terms[] = {term(data_id(range.world, "Stats", "hp"), 4, PF_TERM_OPTIONAL),
                             term(range.body, 0, PF_TERM_WITHOUT), term(range.velocity, sizeof(Velocity), 0)};
    pf_query *query = query_of(range, terms, COUNT(terms), 0);
    const pf_query_run *runs;
    size_t count;
    OK(pf_query_open(query, &runs, &count));
    CHECK(count == 2);
    for (const pf_query_run *run = runs; run < runs + count; run++) {
        pf_object object = PF_AT(pf_object, run->objects, 0);
        CHECK(run->count == 1 && !run->columns[1].data && PF_AT(Velocity, run->columns[2], 0).x == 1);
        CHECK(object == armed ? PF_AT(int32_t, run->columns[0], 0) == 100 : object == plain && !run->columns[0].data);
    }
    pf_query_free(query);

    OK(pf_component_destroy(range.scene, first(range.scene, plain, "Velocity")));
    CHECK(step(range, 0) == 3 && x_of(range, plain) == 9);
    close_range(range);
}

static void world_matrices_follow_every_way_of_moving(void) {
    Range range = open_range();
    pf_prefab *tank = make_tank(range);
    pf_object root = spawn(tank, range.scene, 0), sight = at(range.scene, root, "Turret/Sight");
    pf_object rider = create(range.scene, sight, "Rider"), hat = spawn(range.bullet, range.scene, rider);
    CHECK(world_x(range, hat) == 0);
    step(range, 0);
    CHECK(world_x(range, hat) == 11);
    write_x(range, root, 200);
    CHECK(world_x(range, hat) == 211);
    OK(pf_object_set_translation(range.scene, rider, (float[]){3, 0, 0}));
    CHECK(world_x(range, hat) == 214);
    OK(pf_object_move(range.scene, sight, at(range.scene, root, "Track"), 0));
    CHECK(world_x(range, hat) == 1204);
    OK(pf_object_set_translation(inside(tank), at(inside(tank), root_of(tank), "Turret/Sight"), (float[]){20, 0, 0}));
    CHECK(world_x(range, hat) == 1224);

    pf_view *view;
    pf_run runs[8];
    size_t count;
    OK(pf_view_open(range.scene, "pf.Transform", sizeof(pf_transform), PF_VIEW_WRITE, &view));
    OK(pf_view_runs(view, runs, COUNT(runs), &count));
    for (pf_run *run = runs; run < runs + count; run++)
        for (size_t i = 0; i < run->count; i++) ((pf_transform *)run->data)[i].translation[0] = 1;
    pf_view_free(view);
    CHECK(world_x(range, hat) == 5);
    pf_matrix read;
    OK(pf_object_read(range.scene, hat, range.matrix, &read, sizeof read));
    CHECK(read.m[12] == 5);

    const pf_term terms[] = {term(range.translation, 12, PF_TERM_WRITE)};
    pf_query *writer = query_of(range, terms, 1, 0);
    const pf_query_run *open;
    OK(pf_query_open(writer, &open, &count));
    for (int substep = 2; substep < 5; substep++) {
        for (const pf_query_run *run = open; run < open + count; run++)
            for (size_t i = 0; i < run->count; i++) PF_AT(float, run->columns[0], i) += 1;
        CHECK(world_x(range, hat) == 5 * substep);
    }
    pf_query_free(writer);
    pf_prefab_free(tank);
    close_range(range);
}

static void a_subtree_that_is_off_is_skipped_and_stays_off_in_its_file(void) {
    Range range = open_range();
    pf_prefab *tank = make_tank(range);
    pf_object root = spawn(tank, range.scene, 0), turret = at(range.scene, root, "Turret");
    pf_object passenger = spawn(range.bullet, range.scene, at(range.scene, turret, "Sight"));
    uint32_t enabled;
    OK(pf_object_set_enabled(range.scene, turret, 0));
    OK(pf_object_is_enabled(range.scene, passenger, &enabled));
    CHECK(!enabled && step(range, 0) == 1 && step(range, PF_QUERY_DISABLED) == 4 && x_of(range, passenger) == 1);

    OK(pf_override_apply_all(range.scene, root, NULL, NULL));
    spawn(tank, range.scene, 0);
    CHECK(step(range, 0) == 2);
    OK(pf_object_set_enabled(range.scene, turret, 1));
    CHECK(step(range, 0) == 5);

    pf_buffer *file;
    Range copy = range;
    pf_collection *loaded;
    OK(pf_collection_save_memory(range.scene, PF_SAVE_COPY, &file, NULL));
    OK(pf_collection_load_memory(range.world.cache, pf_buffer_data(file), pf_buffer_size(file), &loaded, NULL));
    copy.scene = loaded;
    CHECK(step(copy, 0) == 5);
    pf_collection_free(loaded);
    pf_buffer_free(file);
    pf_prefab_free(tank);
    close_range(range);
}

static void an_open_query_holds_its_rows(void) {
    Range range = open_range();
    pf_object bullet = spawn(range.bullet, range.scene, 0);
    const pf_term terms[] = {term(range.velocity, sizeof(Velocity), 0)};
    pf_query *query = query_of(range, terms, 1, 0), *all = query_of(range, NULL, 0, 0);
    const pf_query_run *runs;
    size_t count;
    OK(pf_query_open(query, &runs, &count));
    FAILS(pf_query_open(query, &runs, &count), PF_ERROR_BUSY, "open already");
    FAILS(pf_object_destroy(range.scene, bullet), PF_ERROR_BUSY, "a query of \"Velocity\" is open");
    FAILS(pf_prefab_instantiate(range.bullet, range.scene, 0, NULL, 1, NULL), PF_ERROR_BUSY, "query");
    FAILS(pf_object_create(inside(range.bullet), root_of(range.bullet), "Trail", NULL), PF_ERROR_BUSY, "query");
    OK(pf_object_set_name(range.scene, bullet, "Tracer"));
    const Velocity faster = {2, 0, 0};
    OK(pf_object_write(range.scene, bullet, range.velocity, &faster, sizeof faster));
    CHECK(PF_AT(Velocity, runs[0].columns[0], 0).x == 2 && match_count(all) == 1);
    OK(pf_query_close(query));
    OK(pf_query_close(query));

    OK(pf_query_open(all, &runs, &count));
    FAILS(pf_object_destroy(range.scene, bullet), PF_ERROR_BUSY, "a query is open");
    pf_query_free(all);

    pf_data_id x = data_id(range.world, "Velocity", "x");
    const pf_field_def fields[] = {FIELD("z", "f32", NULL), FIELD("y", "f32", NULL), FIELD("x", "f32", NULL)};
    float read[3];
    redefine(range.world.types, TYPE("Velocity", fields));
    FAILS(pf_query_open(query, &runs, &count), PF_ERROR_WRONG_TYPE, "has changed");
    FAILS(pf_object_read(range.scene, bullet, x, read, 4), PF_ERROR_WRONG_TYPE, "look it up again");
    OK(pf_object_read(range.scene, bullet, range.velocity, read, sizeof read));
    CHECK(read[2] == 2);
    // The query keeps the scene alive.
    close_range(range);
    pf_query_free(query);
}

static void bad_terms_are_named(void) {
    Range range = open_range(), other = open_range();
    const struct {
        pf_term term;
        pf_status status;
        const char *text;
    } cases[] = {
        {term(0, 4, 0), PF_ERROR_INVALID_ARGUMENT, "term 0: 0x0 is not the ID"},
        {term(other.velocity, 12, 0), PF_ERROR_INVALID_ARGUMENT, "in this registry"},
        {term(range.velocity, 8, 0), PF_ERROR_WRONG_TYPE, "takes 12 bytes, not 8"},
        {term(range.matrix, 64, PF_TERM_WRITE), PF_ERROR_REFUSED, "cannot be written"},
        {term(range.translation, 12, PF_TERM_WITHOUT), PF_ERROR_INVALID_ARGUMENT, "excluded"},
        {term(range.velocity, 12, PF_TERM_WITHOUT | PF_TERM_OPTIONAL), PF_ERROR_INVALID_ARGUMENT, "both"},
        {term(range.velocity, 12, 64), PF_ERROR_INVALID_ARGUMENT, "unknown bits"},
    };
    pf_query *query;
    pf_view *view;
    pf_data_id id;
    for (size_t i = 0; i < COUNT(cases); i++)
        FAILS(pf_query_create(range.scene, &cases[i].term, 1, 0, &query), cases[i].status, cases[i].text);
    FAILS(pf_types_data_id(range.world.types, "Velocity", "w", &id), PF_ERROR_NOT_FOUND, "no field \"w\"");
    FAILS(pf_view_open(range.scene, "pf.World", sizeof(pf_matrix), 0, &view), PF_ERROR_WRONG_TYPE, "no view");
    close_range(other);
    close_range(range);
}

int main(void) {
    members_and_own_objects_match_alike();
    optional_and_excluded_terms_and_the_first_of_two();
    world_matrices_follow_every_way_of_moving();
    a_subtree_that_is_off_is_skipped_and_stays_off_in_its_file();
    an_open_query_holds_its_rows();
    bad_terms_are_named();
    return 0;
}
