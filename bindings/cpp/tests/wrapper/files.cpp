#include "../check.hpp"

TEST(a_project_is_saved_loaded_and_reloaded) {
    Project p({"."});
    p.scene.save("level.scene");
    CHECK(!p.scene.is_unsaved() && p.cache.list_unsaved().size() == 1 && p.cache.save_all().size() == 1);

    pf::Cache cache(p.types, {"."});
    CHECK(cache.list().at(0).other == p.guard.id() && !cache.find("Actor:Nobody"));
    CHECK(cache.find_id(p.guard.id()).key() == p.guard.key());
    CHECK(cache.unload_unused() == 1);
    pf::Scene scene = pf::Scene::load(cache, "level.scene");
    pf::Object first = scene.object(scene.find_id(p.first.id()));

    p.guard.root().set(Stats{7});
    p.guard.save();
    CHECK(count_of(cache.reload(), PF_ENTRY_FILE_RELOADED) == 1 && first.get<Stats>().hp == 7);
    p.first.set_name("Bob");
    scene.reload_memory(p.scene.save_memory(PF_SAVE_BINARY));
    CHECK(first.name() == "Bob");
    scene.reload(PF_RELOAD_DISCARD_CHANGES);
    CHECK(first.name() == "Guard");

    pf::Cache bare(p.types);
    pf::Report warnings;
    pf::Scene waiting = pf::Scene::load_memory(bare, p.scene.save_memory(), &warnings);
    CHECK(!warnings.empty() && waiting.objects().size() == 1);
    CHECK(bare.load(p.guard.collection().path()).id() == p.guard.id() && waiting.objects().size() == 2);
    CHECK(pf::Cache(p.types).load_memory(p.guard.collection().save_memory()).id() == p.guard.id());
    CHECK_FAILS(PF_ERROR_DAMAGED, pf::Scene::load_memory(bare, "{"));
}

TEST(a_file_that_changed_on_disk_is_overwritten_only_on_request) {
    Project p({"."});
    p.scene.save("level.scene");
    p.cache.save_all();
    pf::Scene theirs = pf::Scene::load(pf::Cache(p.types, {"."}), "level.scene");
    theirs.create("Theirs");
    theirs.save();
    p.scene.create("Mine");
    CHECK_FAILS(PF_ERROR_CONFLICT, p.cache.save_all());
    p.cache.save_all(PF_SAVE_OVERWRITE);
    theirs.reload();
    CHECK(names(theirs.roots()) == "Guard Mine");
}

TEST(a_reader_supplies_prefabs_and_may_fail) {
    struct Archive : pf::Reader {
        pf::Buffer guard;
        pf_status read(pf::Uuid id, std::string_view key, pf::Sink sink) override {
            if (key == "Actor:Broken") pf::Uuid::parse("fails inside the callback");
            if (id || key != "Actor:Guard") return PF_ERROR_NOT_FOUND;
            sink.write(guard);
            return PF_OK;
        }
    } archive;
    Project p;
    archive.guard = p.guard.collection().save_memory();
    pf::CacheOptions options;
    options.reader = &archive;
    pf::Cache cache(p.types, options);
    CHECK(!cache.find("Actor:Nobody") && cache.find("Actor:Guard").id() == p.guard.id());
    CHECK_FAILS(PF_ERROR_IO, cache.find("Actor:Broken"));
}

TEST(packs_carry_types_and_prefabs) {
    Project p;
    p.cache.save_pack("game.pack");
    pf::Cache from_file{pf::Types()}, from_memory{pf::Types()};
    from_file.load_pack("game.pack");
    from_memory.load_pack_memory(p.cache.save_pack_memory());
    for (const pf::Cache *cache : {&from_file, &from_memory})
        CHECK(pf::Scene(*cache).instantiate(cache->find("Actor:Guard")).get<Stats>().hp == 100);
}

TEST(a_save_game_keeps_changes_and_uids) {
    Project p;
    CHECK(p.scene.start_game().size() == 1); // The level has unsaved changes.
    const pf::Buffer at_start = p.scene.save_game_memory();
    p.first.set(Stats{1});
    const uint32_t uid = p.scene.uids().assign(p.first.raw());
    p.scene.save_game("slot.save");
    p.scene.load_game_memory(at_start);
    CHECK(p.first.get<Stats>().hp == 100 && p.scene.uids().list().empty());
    p.scene.load_game("slot.save");
    CHECK(p.first.get<Stats>().hp == 1 && p.scene.uids().find_entity(uid) == p.first.raw());

    pf::Uids uids;
    uids.set_max_uid(10);
    uids.add(500, 3);
    CHECK(uids.assign(501) == 11 && uids.find_uid(500) == 3);
    uids.remove(3);
    CHECK(uids.list() == std::vector<uint32_t>{11});
    uids.clear();
    CHECK(uids.list().empty() && uids.max_uid() == 11);
}

TEST(an_asset_browser_lists_moves_and_deletes) {
    Project p;
    p.guard.save("guard.prefab");
    p.guard.move_file("heroes/sir.prefab");
    const std::vector<pf_prefab_info> listed = p.cache.prefabs();
    CHECK(listed.size() == 1 && std::filesystem::equivalent(listed[0].path, "heroes/sir.prefab"));
    const pf::Scene clone = p.scene.clone();
    CHECK(clone.find("Guard") && clone.find("Guard").id() != p.first.id());
    CHECK(p.guard.remove().size() == 2 && p.cache.prefabs().empty() && !std::filesystem::exists("heroes/sir.prefab"));
}
