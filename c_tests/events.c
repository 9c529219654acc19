// Change events.
#include "guards.h"
#include "models.h"
#include "retype.h"

static pf_event events[64];
static size_t event_count;

static size_t take(const pf_collection *in) {
    OK(pf_events_poll(in, events, sizeof *events, COUNT(events), &event_count));
    CHECK(event_count <= COUNT(events));
    return event_count;
}

// What the last poll said of one thing.
static uint32_t heard(pf_handle handle) {
    for (size_t i = 0; i < event_count; i++)
        if (events[i].handle == handle) return events[i].what;
    return 0;
}

static void start(const pf_collection *in) {
    OK(pf_events_enable(in, 1));
    take(in);
}

static void the_first_poll_reports_everything(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    FAILS(pf_events_poll(scene, NULL, 0, 0, NULL), PF_ERROR_REFUSED, "events are off");
    start(scene);
    CHECK(event_count == 8 && events[0].handle == root && heard(0) == PF_EVENT_CHILDREN);
    CHECK(heard(first(scene, root, "Stats")) == PF_EVENT_CREATED && take(scene) == 0);
}

static void events_are_coalesced(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0), hat = at(scene, root, "Hat");
    start(scene);
    for (int i = 1; i < 50; i++) set_x(scene, hat, (float)i);
    OK(pf_object_set_name(scene, hat, "Cap"));
    OK(pf_object_destroy(scene, spawn(cast.guard, scene, 0)));
    OK(pf_object_set_visible(scene, root, 0));
    OK(pf_object_set_visible(scene, root, 1));
    CHECK(take(scene) == 1 && heard(hat) == (PF_EVENT_NAME | PF_EVENT_TRANSFORM));
}

static void propagation_and_undo_send_events(Guards cast, const pf_collection *scene) {
    pf_object plain = spawn(cast.guard, scene, 0), tuned = spawn(cast.guard, scene, 0);
    pf_object gun = at(scene, plain, "Arm/Gun"), scope = at(scene, gun, "Scope");
    set_hp(scene, at(scene, tuned, "Arm/Gun"), 1);
    start(scene);
    OK(pf_history_set_limit(cast.world.cache, 1 << 20));
    set_hp(inside(cast.gun), root_of(cast.gun), 9);
    CHECK(take(scene) == 1 && heard(first(scene, gun, "Stats")) == PF_EVENT_VALUE);
    OK(pf_object_destroy(inside(cast.gun), part(cast.gun, "Scope")));
    CHECK(take(scene) == 4 && heard(scope) == PF_EVENT_DESTROYED && heard(gun) == PF_EVENT_CHILDREN);
    OK(pf_history_step(cast.world.cache, PF_HISTORY_UNDO));
    CHECK(take(scene) == 4 && heard(scope) == PF_EVENT_CREATED);
}

static void a_reference_changes_when_its_target_goes(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0), door = create(scene, 0, "Door");
    set_target(scene, root, door);
    start(scene);
    OK(pf_object_destroy(scene, door));
    CHECK(take(scene) == 3 && heard(first(scene, root, "Stats")) == PF_EVENT_VALUE && events[2].handle == door);
}

static void runtime_writes_are_silent_until_captured(Guards cast, const pf_collection *scene) {
    pf_object root = spawn(cast.guard, scene, 0);
    const pf_transform moved = {{4, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    start(scene);
    OK(pf_object_set_transform_runtime(scene, root, &moved));
    CHECK(take(scene) == 0);
    OK(pf_collection_capture(scene, 0));
    CHECK(take(scene) == 1 && heard(root) == PF_EVENT_TRANSFORM);

    // The layer says the same as before, but a host that followed the runtime write must hear of this.
    const pf_transform elsewhere = {{9, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    OK(pf_object_set_transform_runtime(scene, root, &elsewhere));
    OK(pf_object_set_translation(scene, root, moved.translation));
    CHECK(x_of(scene, root) == 4 && take(scene) == 1 && heard(root) == PF_EVENT_TRANSFORM);
}

static void a_type_change_reaches_its_components(Guards cast, const pf_collection *scene) {
    const pf_field_def fields[] = {FIELD("hp", "i64", "5")};
    pf_object root = spawn(cast.guard, scene, 0);
    pf_type_info before = PF_INIT(pf_type_info), after = PF_INIT(pf_type_info);
    pf_types *types;
    start(scene);
    OK(pf_collection_types(scene, &types));
    OK(pf_types_find(types, "Stats", &before));
    redefine(cast.world.types, TYPE("Stats", fields));
    OK(pf_types_find(types, "Stats", &after));
    pf_types_free(types);
    CHECK(after.layout != before.layout && after.size == 8);
    CHECK(take(scene) == 2 && heard(first(scene, root, "Stats")) == PF_EVENT_VALUE);
}

static void a_reimport_reports_only_what_changed(Guards cast, const pf_collection *scene) {
    pf_prefab *house = import(cast.world, model("'nodes':[{'name':'Wall'},{'name':'Roof'}]"), "Model:House");
    pf_object roof = at(scene, spawn(house, scene, 0), "Roof");
    start(scene);
    reimport(house, model("'nodes':[{'name':'Wall'},{'name':'Roof'}]"));
    CHECK(take(scene) == 0);
    reimport(house, model("'nodes':[{'name':'Wall'},{'name':'Roof','translation':[0,3,0]}]"));
    CHECK(take(scene) == 1 && heard(roof) == PF_EVENT_TRANSFORM);
    pf_prefab_free(house);
}

static void events_that_do_not_fit_wait(Guards cast, const pf_collection *scene) {
    struct {
        pf_event event;
        uint64_t added_later;
    } grown[2];
    size_t count;
    pf_object root = spawn(cast.guard, scene, 0);
    memset(grown, 0xff, sizeof grown);
    OK(pf_events_enable(scene, 1));
    FAILS(pf_events_poll(scene, events, 8, 2, &count), PF_ERROR_INVALID_ARGUMENT, "sizeof");
    OK(pf_events_poll(scene, &grown[0].event, sizeof *grown, 2, &count));
    CHECK(count == 8 && grown[0].event.handle == root && grown[1].event.what == PF_EVENT_CREATED);
    CHECK(grown[0].added_later == 0 && take(scene) == 6);
}

int main(void) {
    const GuardTest tests[] = {
        the_first_poll_reports_everything,
        events_are_coalesced,
        propagation_and_undo_send_events,
        a_reference_changes_when_its_target_goes,
        runtime_writes_are_silent_until_captured,
        a_type_change_reaches_its_components,
        a_reimport_reports_only_what_changed,
        events_that_do_not_fit_wait,
    };
    return run_each(tests, COUNT(tests));
}
