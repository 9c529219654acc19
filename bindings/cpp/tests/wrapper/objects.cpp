#include "../check.hpp"

TEST(the_tree_is_read_and_edited) {
    Project p;
    pf::Object a = p.scene.create("A"), b = p.scene.create("B", a), c = p.scene.create("C");
    c.move(a, b);
    CHECK(names(a.subtree()) == "A C B" && c.parent() == a && !a.parent());
    CHECK(p.scene.find_name("B") == b && !p.first.find_name("B") && p.scene.find_id(b.id()) == b);
    CHECK(names(p.guard.collection().duplicate(a, p.guard.root()).children()) == "C B" && p.first.find("A/B"));
    CHECK(p.scene.paste(a.copy(), p.first).parent() == p.first);

    a.set_translation({1, 2, 3});
    a.set_scale({2, 2, 2});
    b.set_transform(pf::Transform({1, 0, 0}));
    c.set_rotation({1, 0, 0, 0});
    CHECK(b.world().m[12] == 3 && c.transform().rotation[0] == 1 && a.placed().at(2).world.m[13] == 2);
    a.set_visible(false);
    a.set_do_not_save(true);
    CHECK(b.visible() && !b.shown() && a.flags() == PF_OBJECT_DO_NOT_SAVE && !p.scene.placed().back().shown);

    pf::Component one = b.add<Stats>(), two = b.add(Stats{2});
    CHECK(b.components<Stats>() == std::vector{one, two} && two.object() == b && two.is<Stats>());
    one.destroy();
    CHECK(!one.alive() && b.get<Stats>().hp == 2 && b.components().size() == 1);
}

TEST(overrides_are_listed_applied_and_reverted) {
    Project p;
    pf::Object other = p.scene.instantiate(p.guard);
    pf::Component stats = other.component<Stats>();
    stats.field("hp").set(5);
    stats.field("speed").set(9.0);
    CHECK(stats.provenance(PF_ATTRIBUTE_FIELD, "hp").layer == PF_LAYER_COLLECTION);
    CHECK(stats.inherited_json(PF_ATTRIBUTE_FIELD, "hp") == "100");
    CHECK(stats.prefabs().at(0).path == "Actor:Guard" && p.guard.id() == stats.link().resource_id);
    CHECK(pf::Uuid::derive(other.id(), stats.link().object_id) == stats.id());

    p.scene.apply({stats.id(), PF_ATTRIBUTE_FIELD, "hp"});
    p.scene.revert(p.scene.overrides().at(0));
    CHECK(p.first.get<Stats>().hp == 5 && other.get<Stats>().speed == 1.5);
    other.find("Gun").set_name("Rifle");
    p.scene.apply(other.overrides().at(0), p.guard);
    p.scene.create("Hat", other);
    other.apply();
    other.find("Hat").destroy();
    other.revert();
    CHECK(names(p.first.children()) == "Rifle Hat" && names(other.children()) == "Rifle Hat");

    pf::Prefab copy = p.guard.duplicate("Actor:Copy");
    copy.set_key(pf::Key("Actor", "Twin"));
    CHECK(copy.key().name() == "Twin" && copy.former_keys().at(0).path == "Actor:Copy");
    CHECK(count_of(other.replace_prefab(copy), PF_ENTRY_ID_MAPPED) > 0 && copy.dependents().at(0).count == 1);
    other.unpack();
    CHECK(!(other.flags() & PF_OBJECT_MEMBER));
}

TEST(orphans_are_reattached_or_pruned) {
    Project p;
    for (const char *name : {"Scope", "Strap", "Sight"}) p.scene.create(name, p.first.find("Gun"));
    p.guard.root().find("Gun").destroy();
    const pf::Report orphans = p.scene.orphans();
    CHECK(orphans.size() == 3);
    p.scene.reattach(orphans[0], p.first);
    p.scene.prune(orphans[1]);
    CHECK(p.first.children().at(0).id() == orphans[0].id && p.scene.prune_all().at(0).id == orphans[2].id);
}

TEST(views_are_ranges_and_write_at_runtime) {
    Project p;
    CHECK(p.scene.instantiate(p.guard, {pf::Transform({4, 0, 0})}).at(0).world().m[12] == 4);
    p.scene.instantiate(p.guard, 8).at(3).destroy();
    p.scene.create("Own").add<Stats>();
    {
        pf::View<Stats> view = p.scene.view<Stats>();
        CHECK(view.size() == 10 && std::distance(view.begin(), view.end()) == 10 && !view.runs().empty());
        int32_t next = 0;
        for (Stats &stats : view) stats.hp = next++;
        view.each([](pf::Object object, Stats &stats) { CHECK(object.get<Stats>().hp == stats.hp); });
        CHECK(view.components().at(7).get<Stats>().hp == 7 && view.objects().at(6).get<Stats>().hp == 6);
        CHECK_FAILS(PF_ERROR_BUSY, p.first.destroy());
    }
    CHECK(p.scene.overrides().empty());
    p.scene.capture();
    CHECK(p.scene.overrides().size() == 9);
    CHECK(p.scene.view<const pf::Transform>().size() == 19 && p.scene.view<const pf::Visible>().begin()->visible);
    for (const pf_light_component &light : p.scene.view<const pf_light_component>()) CHECK(light.range < 0);

    p.first.revert();
    p.first.component<Stats>().set_runtime(Stats{3, 1.5, {}, p.first.find("Gun")});
    p.first.set_transform_runtime(pf::Transform({0, 5, 0}));
    CHECK(p.first.overrides().empty() && p.first.world().m[13] == 5);
    p.first.capture();
    CHECK(p.first.overrides().at(0).path == "hp");
}

TEST(a_transaction_rolls_back_unless_it_is_committed) {
    Project p;
    p.cache.set_history_limit(1 << 20);
    p.scene.enable_events();
    CHECK(p.scene.poll_events().size() >= 3 && p.scene.poll_events().empty());
    CHECK(pf::attempt([&] {
        pf::Transaction failing(p.cache);
        p.scene.create("Half done");
        p.first.add_default("Nonsense");
        failing.commit();
    }));
    pf::Transaction dropped(p.cache);
    p.scene.create("Dropped");
    dropped.roll_back();

    pf::Transaction rename(p.cache, "Rename");
    p.first.set_name("Bob");
    rename.commit();
    CHECK_FAILS(PF_ERROR_NOT_FOUND, rename.commit());
    const auto events = p.scene.poll_events();
    CHECK(events.size() == 1 && events[0].handle == p.first && events[0].what == PF_EVENT_NAME);
    p.cache.undo();
    CHECK(names(p.scene.roots()) == "Guard" && p.cache.history(PF_HISTORY_REDO) == std::vector<std::string>{"Rename"});
    p.cache.redo();
    CHECK(p.first.name() == "Bob");
}

TEST(a_drag_shows_in_instances_and_play_makes_no_steps) {
    Project p;
    pf::Transaction drag(p.cache);
    p.guard.root().children().at(0).set_name("Bow");
    CHECK(names(p.first.children()) == "Gun");
    drag.propagate();
    CHECK(names(p.first.children()) == "Bow");
    drag.roll_back();
    CHECK_FAILS(PF_ERROR_NOT_FOUND, drag.propagate());

    p.cache.set_history_limit(1 << 20);
    CHECK(p.scene.is_undoable());
    p.scene.set_undoable(false);
    p.scene.create("Bullet");
    CHECK(!p.scene.is_undoable() && p.cache.history(PF_HISTORY_UNDO).empty());
}

TEST(templates_and_the_remapper_serve_a_hosts_own_storage) {
    Project p;
    pf::Template flat = p.guard.flatten();
    CHECK(flat.members().size() == 3 && flat.columns().size() == 3 && flat.json(1, "hp") == "100");
    CHECK(flat.column<Stats>()[0].target.handle == 3 && flat.column<pf_light_component>().empty());
    const auto rows = p.cache.remap(p.guard.id(), {{0, p.first.id(), {}, p.first.link()}});
    CHECK(p.guard.root().id() == rows.at(0).id);
}
