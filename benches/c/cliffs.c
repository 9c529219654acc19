// Shapes and uses that could hide a cost which grows faster than the work. Each row is the cost of one operation, so it
// should stay level when the scale grows.
#define _POSIX_C_SOURCE 200809L

#include "crowd.h"

enum { MANY = 100000, PREFABS = 1000, FRAMES = 2000, UNDO_BYTES = 16 << 20 };

static void report_each(const char *row, double start, size_t count) { report(row, (now_ns() - start) / (double)count); }

static Crowd empty_scene(void) {
    Crowd crowd = open_project(0, 1);
    OK(pf_collection_create(crowd.cache, &crowd.scene));
    return crowd;
}

static pf_object create(const pf_collection *in, pf_object parent) {
    pf_object object;
    OK(pf_object_create(in, parent, "Object", &object));
    return object;
}

// The caller frees the list.
static pf_object *children_of(const pf_collection *in, pf_object parent, size_t expected) {
    size_t count;
    pf_object *children = touched(expected + 1, sizeof *children);
    OK(pf_object_children(in, parent, children, expected, &count));
    CHECK(count == expected);
    return children;
}

static void check_children(const pf_collection *in, pf_object parent, const pf_object *expected, size_t count) {
    pf_object *children = children_of(in, parent, count);
    CHECK(memcmp(children, expected, count * sizeof *children) == 0);
    free(children);
}

static size_t count_overrides(const pf_collection *in) {
    pf_report *list;
    OK(pf_override_list(in, 0, &list));
    size_t count = pf_report_count(list);
    pf_report_free(list);
    return count;
}

static int32_t hp_of(const pf_collection *in, pf_object object) {
    int32_t hp;
    OK(pf_field_get(in, component_of(in, object), "hp", "i32", &hp, sizeof hp));
    return hp;
}

static void set_hp(const pf_collection *in, pf_component stats, int32_t hp) {
    OK(pf_field_set(in, stats, "hp", "i32", &hp, sizeof hp));
}

static void run_siblings(size_t scale) {
    Crowd crowd = empty_scene();
    size_t count = MANY * scale;
    pf_object parent = create(crowd.scene, 0), *made = touched(count, sizeof *made);
    pf_object *order = touched(count, sizeof *order);

    double start = now_ns();
    for (size_t i = 0; i < count; i++) made[i] = create(crowd.scene, parent);
    report_each("siblings_create", start, count);

    start = now_ns();
    OK(pf_object_children(crowd.scene, parent, order, count, NULL));
    report_each("siblings_list", start, count);
    CHECK(memcmp(made, order, count * sizeof *made) == 0);

    start = now_ns();
    for (size_t i = 1; i < count; i++) OK(pf_object_move(crowd.scene, made[i], parent, made[i - 1]));
    report_each("siblings_to_front", start, count);
    for (size_t i = 0; i < count; i++) order[i] = made[count - 1 - i];
    check_children(crowd.scene, parent, order, count);

    // Each goes into the same gap, which is the worst case for numbering places. That reverses this stretch.
    size_t middle = count / 2, stretch = count / 10;
    start = now_ns();
    for (size_t i = middle + 1; i < middle + stretch; i++)
        OK(pf_object_move(crowd.scene, order[i], parent, order[i - 1]));
    report_each("siblings_to_gap", start, stretch);
    memcpy(order + middle, made + count - middle - stretch, stretch * sizeof *made);
    check_children(crowd.scene, parent, order, count);

    start = now_ns();
    for (size_t i = 0; i < count; i++) OK(pf_object_destroy(crowd.scene, order[i]));
    report_each("siblings_destroy", start, count);
    CHECK(count_objects(&crowd) == 1);
}

static void run_chain(size_t scale) {
    Crowd crowd = empty_scene();
    size_t depth = MANY * scale;
    pf_placed *placed = touched(depth, sizeof *placed);
    const pf_transform step = {{1, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    pf_object tip = 0;

    double start = now_ns();
    for (size_t i = 0; i < depth; i++) {
        pf_object object = create(crowd.scene, 0);
        OK(pf_object_set_transform(crowd.scene, object, &step));
        OK(pf_object_move(crowd.scene, object, tip, 0));
        tip = object;
    }
    report_each("chain_build", start, depth);

    start = now_ns();
    OK(pf_collection_world(crowd.scene, 0, placed, sizeof *placed, depth, NULL));
    report_each("chain_world", start, depth);
    CHECK(placed[depth - 1].object == tip && placed[depth - 1].world.m[12] == (float)depth);

    start = now_ns();
    OK(pf_object_destroy(crowd.scene, placed[0].object));
    report_each("chain_destroy", start, depth);
    CHECK(count_objects(&crowd) == 0);
}

static void overridden(const Crowd *crowd, pf_component component, size_t instance, size_t index, Stats expected) {
    expected.hp = -(int32_t)(instance * OBJECTS + index);
    check_same(crowd, component, expected);
}

static void run_overrides(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    size_t total = crowd.instances * OBJECTS;
    pf_handle *handles = touched(total, sizeof *handles);
    for (size_t i = 0; i < crowd.instances; i++) list_objects(&crowd, crowd.scene, crowd.roots[i], handles + i * OBJECTS);
    for (size_t i = 0; i < total; i++) handles[i] = component_of(crowd.scene, handles[i]);

    double start = now_ns();
    for (size_t i = 0; i < total; i++) set_hp(crowd.scene, handles[i], -(int32_t)i);
    report_each("overrides_set", start, total);

    start = now_ns();
    size_t listed = count_overrides(crowd.scene);
    report_each("overrides_list", start, total);
    CHECK(listed == total);

    pf_object root;
    OK(pf_prefab_root(crowd.prefab, &root));
    start = now_ns();
    create(pf_prefab_collection(crowd.prefab), root);
    report_each("overrides_rebuild", start, total);
    CHECK(count_objects(&crowd) == total + crowd.instances);
    OK(pf_object_destroy(pf_prefab_collection(crowd.prefab),
                         children_of(pf_prefab_collection(crowd.prefab), root, BRANCHING + 1)[BRANCHING]));
    check_crowd(&crowd, overridden);
}

// A prefab that is one object with Stats, and its instance in the scene.
static pf_prefab *make_prefab(const Crowd *crowd, size_t number, pf_object *instance, pf_object *root) {
    char key[32];
    snprintf(key, sizeof key, "Prop:Number%zu", number);
    pf_prefab *prefab;
    *instance = create(crowd->scene, 0);
    OK(pf_component_add(crowd->scene, *instance, "Stats", NULL, 0, NULL));
    OK(pf_prefab_create(crowd->scene, *instance, key, &prefab, NULL));
    OK(pf_prefab_root(prefab, root));
    return prefab;
}

static pf_component add_child_with_stats(const pf_collection *in, pf_object parent) {
    pf_component stats;
    OK(pf_component_add(in, create(in, parent), "Stats", NULL, 0, &stats));
    return stats;
}

// One instance of a prefab whose root has a tenth of MANY children.
static void run_big_prefab(size_t scale) {
    Crowd crowd = empty_scene();
    size_t count = MANY / 10 * scale;
    pf_object instance, root;
    const pf_collection *inside = pf_prefab_collection(make_prefab(&crowd, 0, &instance, &root));
    pf_component *stats = touched(count, sizeof *stats);

    double start = now_ns();
    OK(pf_transaction_begin(crowd.cache, "Build"));
    for (size_t i = 0; i < count; i++) stats[i] = add_child_with_stats(inside, root);
    OK(pf_transaction_commit(crowd.cache));
    report_each("big_prefab_build", start, count);

    start = now_ns();
    pf_object extra = create(inside, root);
    report_each("big_prefab_add", start, count);
    free(children_of(crowd.scene, instance, count + 1));
    OK(pf_object_destroy(inside, extra));

    start = now_ns();
    for (size_t i = 0; i < count; i++) set_hp(inside, stats[i], (int32_t)i);
    report_each("big_prefab_edit", start, count);
    pf_object *members = children_of(crowd.scene, instance, count), *order = touched(count, sizeof *order);
    for (size_t i = 0; i < count; i++) CHECK(hp_of(crowd.scene, members[i]) == (int32_t)i);

    for (size_t i = 0; i < count; i++) stats[i] = component_of(crowd.scene, members[i]);
    start = now_ns();
    for (size_t i = 0; i < count; i++) set_hp(crowd.scene, stats[i], -(int32_t)i);
    report_each("big_instance_set", start, count);
    for (size_t i = 0; i < count; i++) CHECK(hp_of(crowd.scene, members[i]) == -(int32_t)i);

    start = now_ns();
    for (size_t i = 0; i < count; i += 2) OK(pf_object_move(crowd.scene, members[i + 1], instance, members[i]));
    report_each("big_instance_reorder", start, count / 2);
    for (size_t i = 0; i < count; i++) order[i] = members[i ^ 1];
    check_children(crowd.scene, instance, order, count);

    start = now_ns();
    for (size_t i = 0; i < count; i++) OK(pf_object_destroy(crowd.scene, members[i]));
    report_each("big_instance_remove", start, count);
    CHECK(count_objects(&crowd) == 1);
}

// Each has one instance, all in one scene.
static void run_prefabs(size_t scale) {
    Crowd crowd = empty_scene();
    size_t count = PREFABS * scale;
    pf_prefab **prefabs = touched(count, sizeof *prefabs);
    pf_object *instances = touched(count, sizeof *instances), *roots = touched(count, sizeof *roots);

    double start = now_ns();
    for (size_t i = 0; i < count; i++) prefabs[i] = make_prefab(&crowd, i, &instances[i], &roots[i]);
    report_each("prefabs_create", start, count);

    start = now_ns();
    for (size_t i = 0; i < count; i++) {
        const pf_collection *inside = pf_prefab_collection(prefabs[i]);
        set_hp(inside, component_of(inside, roots[i]), (int32_t)i);
    }
    report_each("prefabs_edit", start, count);
    for (size_t i = 0; i < count; i++) CHECK(hp_of(crowd.scene, instances[i]) == (int32_t)i);
}

typedef void (*EndFrame)(const Crowd *crowd, pf_object spawned);

// Each frame replaces one instance of the crowd, in a scattered order.
static void play(const Crowd *crowd, size_t frames, EndFrame end_frame) {
    for (size_t frame = 0; frame < frames; frame++) {
        pf_object *root = &crowd->roots[frame * 7919 % crowd->instances];
        OK(pf_object_destroy(crowd->scene, *root));
        OK(pf_prefab_instantiate(crowd->prefab, crowd->scene, 0, NULL, 1, root));
        if (end_frame) end_frame(crowd, *root);
    }
}

static void time_frames(const char *row, const Crowd *crowd, size_t frames, EndFrame end_frame) {
    double start = now_ns();
    play(crowd, frames, end_frame);
    report_each(row, start, frames * OBJECTS);
}

static void look_up_member(const Crowd *crowd, pf_object spawned) {
    pf_handle member = component_of(crowd->scene, spawned), found;
    pf_uuid id;
    OK(pf_handle_id(crowd->scene, member, &id));
    OK(pf_collection_find_id(crowd->scene, id, &found));
    CHECK(found == member);
}

static void poll_events(const Crowd *crowd, pf_object spawned) {
    // Every object and component of two instances, and the list of roots.
    static pf_event events[4 * OBJECTS + 1];
    size_t count;
    OK(pf_events_poll(crowd->scene, events, sizeof *events, 4 * OBJECTS + 1, &count));
    CHECK(count == 4 * OBJECTS + 1 && events[0].handle == spawned);
}

static void run_churn(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    size_t frames = 20 * crowd.instances;
    play(&crowd, frames, NULL);
    double before = resident_bytes();
    time_frames("churn", &crowd, frames, NULL);
    report("churn_memory", 100 * resident_bytes() / before);

    look_up_member(&crowd, crowd.roots[0]);
    time_frames("churn_lookup", &crowd, FRAMES * scale, look_up_member);

    OK(pf_history_set_limit(crowd.cache, UNDO_BYTES));
    time_frames("churn_undo", &crowd, frames, NULL);
    OK(pf_history_step(crowd.cache, PF_HISTORY_UNDO));
    CHECK(count_objects(&crowd) == (crowd.instances - 1) * OBJECTS);
    OK(pf_history_step(crowd.cache, PF_HISTORY_REDO));
    check_crowd(&crowd, untouched);
}

static void run_events(size_t scale) {
    Crowd crowd = prepare_crowd(OBJECTS, INSTANCES * scale);
    spawn(&crowd);
    size_t expected = 2 * OBJECTS * crowd.instances + 1, count;
    pf_event *events = touched(expected, sizeof *events);
    OK(pf_events_enable(crowd.scene, 1));
    OK(pf_events_poll(crowd.scene, events, sizeof *events, expected, &count));
    CHECK(count == expected);
    time_frames("churn_events", &crowd, FRAMES / 4, poll_events);
    check_crowd(&crowd, untouched);
}

int main(int argc, char **argv) {
    const Workload workloads[] = {
        {"siblings", run_siblings}, {"chain", run_chain}, {"overrides", run_overrides}, {"big_prefab", run_big_prefab},
        {"prefabs", run_prefabs},   {"churn", run_churn}, {"events", run_events},
    };
    return run_named(workloads, sizeof workloads / sizeof workloads[0], argc, argv);
}
