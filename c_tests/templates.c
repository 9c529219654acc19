// Spawning from a prefab's flat template into plain arrays, which must then equal a real instance.
#include "guards.h"

typedef struct Squad {
    pf_value friends, props;
} Squad;

// A host's own storage for one instance, by member. Its references are the handles of the real instance.
typedef struct Spawned {
    pf_handle handles[16];
    pf_object parents[16];
    pf_transform transforms[16];
    uint8_t visible[16];
    Stats stats[16];
    pf_handle friends[4];
    size_t friend_count;
} Spawned;

typedef struct Flat {
    pf_template *flat;
    pf_template_member members[16];
    pf_template_column columns[8];
    size_t member_count, column_count;
} Flat;

static Flat flatten(const pf_prefab *prefab, size_t warnings) {
    Flat it;
    pf_report *report;
    OK(pf_template_create(prefab, &it.flat, &report));
    CHECK(pf_report_count(report) == warnings);
    pf_report_free(report);
    OK(pf_template_members(it.flat, it.members, sizeof it.members[0], COUNT(it.members), &it.member_count));
    OK(pf_template_columns(it.flat, it.columns, sizeof it.columns[0], COUNT(it.columns), &it.column_count));
    CHECK(it.member_count <= COUNT(it.members) && it.column_count <= COUNT(it.columns));
    return it;
}

static void spawn_column(const pf_types *types, const pf_template_column *column, Spawned *own) {
    uint64_t rows[64];
    CHECK(column->size * column->count <= sizeof rows);
    memcpy(rows, column->data, column->size * column->count);
    for (size_t i = 0; i < column->reference_count; i++) {
        uint64_t *reference = &rows[column->references[i] / 8];
        *reference = own->handles[*reference - 1];
    }
    for (size_t row = 0; row < column->count; row++) {
        const char *bytes = (const char *)rows + row * column->size;
        uint32_t owner = column->owners[row];
        if (!strcmp(column->type_name, "pf.Transform")) memcpy(&own->transforms[owner], bytes, column->size);
        if (!strcmp(column->type_name, "pf.Visible")) memcpy(&own->visible[owner], bytes, column->size);
        if (!strcmp(column->type_name, "Stats")) memcpy(&own->stats[owner], bytes, column->size);
    }
    if (strcmp(column->type_name, "Squad")) return;
    CHECK(column->indirect_reference_count == 2 && column->indirect_references[0] == offsetof(Squad, friends));
    OK(pf_value_array(types, rows[0], "ref", own->friends, sizeof(pf_handle), COUNT(own->friends), &own->friend_count));
    for (size_t i = 0; i < own->friend_count; i++) {
        if (own->friends[i]) own->friends[i] = own->handles[own->friends[i] - 1];
    }
}

static pf_component add_squad(Guards cast) {
    const pf_field_def fields[] = {PF_FIELD(Squad, friends, "array<ref>"), PF_FIELD(Squad, props, "bag")};
    const pf_type_def def = PF_STRUCT(Squad, fields, NULL);
    OK(pf_types_define(cast.world.types, &def, 1));
    const pf_collection *in = inside(cast.guard);
    pf_component squad = add(in, part(cast.guard, "Arm"), "Squad");
    const pf_handle friends[] = {part(cast.guard, "Hat"), 0, first(in, part(cast.guard, "Arm/Gun"), "Stats")};
    pf_value array;
    OK(pf_value_from_array(cast.world.types, "ref", friends, sizeof friends[0], COUNT(friends), &array));
    OK(pf_field_set(in, squad, "friends", "array<ref>", &array, sizeof array));
    OK(pf_value_release(array));
    OK(pf_field_set(in, squad, "props.best", "ref", &friends[0], sizeof friends[0]));
    return squad;
}

static void plain_arrays_equal_a_real_instance(Guards cast, const pf_collection *scene) {
    add_squad(cast);
    set_target(inside(cast.gun), root_of(cast.gun), part(cast.gun, "Scope"));
    set_hp(inside(cast.guard), part(cast.guard, "Arm/Gun"), 7);
    set_x(inside(cast.gun), part(cast.gun, "Scope"), 3);
    OK(pf_object_set_visible(inside(cast.guard), part(cast.guard, "Hat"), 0));
    OK(pf_field_set_text(inside(cast.guard), first(inside(cast.guard), root_of(cast.guard), "Stats"), "title", "Sir"));
    pf_object root = spawn(cast.guard, scene, 0);
    Flat it = flatten(cast.guard, 0);
    CHECK(it.member_count == 8 && it.column_count == 4 && it.members[0].parent == PF_NO_INDEX);

    Spawned own;
    memset(&own, 0, sizeof own);
    for (size_t i = 0; i < it.member_count; i++) {
        pf_uuid id = id_of(scene, root);
        if (i) OK(pf_uuid_derive(id, it.members[i].id, &id));
        CHECK((own.handles[i] = by_id(scene, id)) != 0);
        own.parents[i] = i ? own.handles[it.members[i].parent] : 0;
    }
    for (size_t i = 0; i < it.column_count; i++) spawn_column(cast.world.types, &it.columns[i], &own);

    for (size_t i = 0; i < it.member_count; i++) {
        pf_handle real = own.handles[i], parent;
        if (it.members[i].column != 0) {
            const pf_template_column *column = &it.columns[it.members[i].column];
            CHECK(first(scene, own.parents[i], column->type_name) == real);
            CHECK(column->owners[it.members[i].row] == it.members[i].parent);
            continue;
        }
        char name[32];
        OK(pf_object_name(scene, real, name, sizeof name, NULL));
        SAME_TEXT(it.members[i].name, name);
        OK(pf_object_parent(scene, real, &parent));
        pf_transform transform = transform_of(scene, real);
        CHECK(parent == own.parents[i] && memcmp(&transform, &own.transforms[i], sizeof transform) == 0);
        CHECK(own.visible[i] == ((flags_of(scene, real) & PF_OBJECT_VISIBLE) != 0));
        if (!first(scene, real, "Stats")) continue;
        Stats stats = stats_of(scene, real);
        CHECK(stats.target && memcmp(&stats, &own.stats[i], sizeof stats) == 0);
    }
    pf_handle friends[3];
    pf_component squad = first(scene, at(scene, root, "Arm"), "Squad");
    OK(pf_field_get_array(scene, squad, "friends", "ref", friends, sizeof friends[0], COUNT(friends), NULL));
    CHECK(own.friend_count == 3 && memcmp(friends, own.friends, sizeof friends) == 0);
    pf_template_free(it.flat);
}

static void it_outlasts_edits_and_its_prefab(void) {
    Guards cast = open_guards();
    pf_component squad = add_squad(cast);
    char best[128], text[128];
    snprintf(best, sizeof best, "%.100s", json_of(inside(cast.guard), squad, "props.best"));
    OK(pf_field_set_text(inside(cast.guard), first(inside(cast.guard), root_of(cast.guard), "Stats"), "title", "Sir"));
    Flat it = flatten(cast.guard, 0);
    set_hp(inside(cast.guard), root_of(cast.guard), 1);
    close_guards(cast);

    const Stats *stats = it.columns[2].data;
    OK(pf_value_text(stats->title, text, sizeof text, NULL));
    CHECK(stats->hp == 100 && strcmp(text, "Sir") == 0);
    OK(pf_template_get_json(it.flat, 3, "props.best", text, sizeof text, NULL));
    SAME_TEXT(text, best);
    FAILS(pf_template_get_json(it.flat, 8, "", NULL, 0, NULL), PF_ERROR_NOT_FOUND, "8 members");
    FAILS(pf_template_get_json(it.flat, 3, "props.worst", NULL, 0, NULL), PF_ERROR_NOT_FOUND, "worst");
    FAILS(pf_template_members(it.flat, it.members, 4, 1, NULL), PF_ERROR_INVALID_ARGUMENT, "sizeof");
    FAILS(pf_template_columns(NULL, NULL, 0, 0, NULL), PF_ERROR_INVALID_ARGUMENT, "flat");
    FAILS(pf_template_create(NULL, &it.flat, NULL), PF_ERROR_INVALID_ARGUMENT, "prefab");
    FAILS(pf_uuid_derive(it.members[0].id, it.members[1].id, NULL), PF_ERROR_INVALID_ARGUMENT, "id");
    pf_template_free(it.flat);
    pf_template_free(NULL);
}

static void it_warns_of_what_it_lacks(Guards cast, const pf_collection *scene) {
    (void)scene;
    add_squad(cast);
    World bare = open_world(NULL);
    pf_buffer *file = saved(inside(cast.guard));
    pf_prefab *guard = load_prefab(bare.cache, file);
    Flat it = flatten(guard, 2);
    CHECK(it.members[3].column == PF_NO_INDEX && it.column_count == 3);
    FAILS(pf_template_get_json(it.flat, 3, "", NULL, 0, NULL), PF_ERROR_NOT_FOUND, "Squad");
    pf_template_free(it.flat);
    pf_buffer_free(file);
    pf_prefab_free(guard);
    close_world(bare);
}

int main(void) {
    const GuardTest tests[] = {plain_arrays_equal_a_real_instance, it_warns_of_what_it_lacks};
    it_outlasts_edits_and_its_prefab();
    return run_each(tests, COUNT(tests));
}
