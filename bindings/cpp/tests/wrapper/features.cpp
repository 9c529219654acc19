// Parameters, patches, several scenes, restructuring and attributes.
#include "../check.hpp"

struct Lantern {
    float reach = 1;
};

PF_REFLECT(Lantern, type) {
    type.field("reach", &Lantern::reach);
    type.attributes("reach", R"({"range": [0, 5]})");
    type.attributes(R"({"tooltip": "It shines"})");
}

TEST(a_parameter_drives_a_field) {
    Project project;
    const pf::Object root = project.guard.root();
    project.guard.expose("hp", root.component<Stats>(), "hp");
    project.guard.expose("weapon", root.find("Gun"));
    project.guard.rename_parameter("hp", "\"life\"");
    pf::MakeOptions options;
    options.prefab = &project.guard, options.id.bytes[0] = 1, options.parameters_json = R"({"\"life\"": 7})";
    const pf::Object made = project.scene.make(options);
    CHECK(made.id() == options.id && made.get<Stats>().hp == 7 && made.parameter("\"life\"").get<int32_t>() == 7);
    CHECK(made.exposed().size() == 2 && made.find_public("weapon") == made.find("Gun"));
    project.guard.unexpose("\"life\"");
    CHECK(made.get<Stats>().hp == 100 && made.field("parameters").size() == 0);
}

TEST(variants_bases_and_patches_follow) {
    Project project;
    const pf::Object ghost = project.scene.create("Ghost");
    const pf::Prefab king = project.guard.create_variant("Actor:King"), patch = project.guard.create_patch("Mod:Tough");
    ghost.create_prefab("Actor:Ghost").set_base(king);
    patch.root().component<Stats>().field("hp").set(200);
    CHECK(ghost.get<Stats>().hp == 200 && project.guard.patches().at(0).other == patch.id());
    patch.remove_patch();
    CHECK(ghost.get<Stats>().hp == 100);
}

TEST(a_member_leaves_for_another_scene) {
    Project project;
    const pf::Scene cave(project.cache);
    const pf::Object gun = project.first.find("Gun");
    const pf::Uuid id = gun.id();
    pf_matrix world = project.first.world();
    world.m[12] = 4;
    project.first.set_world(world);
    gun.field("translation.y").set(2.0f);
    gun.move({}, {}, PF_MOVE_KEEP_WORLD | PF_MOVE_LEAVE_INSTANCE);
    const pf::Transform place = gun.transfer(cave).transform();
    CHECK(place.translation[0] == 4 && place.translation[1] == 2);
    CHECK(project.first.component<Stats>().field("target").reference() == id);
    CHECK(pf::Scene::holding(project.cache, id).id() == cave.id());
}

TEST(references_among_copies_follow) {
    Project project;
    const std::vector<pf::Object> both = {project.first, project.scene.create("Foe")};
    project.first.component<Stats>().field("target").set_reference(both[1].id());
    for (const auto &copies :
         {project.scene.duplicate_many(both), project.scene.paste_many(project.scene.copy_many(both))})
        CHECK(copies.at(0).get<Stats>().target == copies.at(1) && copies[1] != both[1]);
}

TEST(attributes_are_registered) {
    const pf::Types types;
    types.define<Lantern>();
    CHECK(types.attributes("Lantern", "reach").most == 5);
    CHECK(std::string(types.attributes("Lantern").tooltip) == "It shines");
}

TEST(a_model_prefab_gives_its_document) {
    Project project;
    const uint64_t revision = project.scene.revision();
    const std::string model = R"({"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "materials": [{"doubleSided": true}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3]}]})";
    std::FILE *file = std::fopen("crate.gltf", "w");
    CHECK(file && std::fputs(model.c_str(), file) >= 0 && std::fclose(file) == 0);
    const pf::Prefab crate = project.cache.import_document(pf::Document::load("crate.gltf"), "Model:Crate");
    const pf::Object placed = project.scene.instantiate(crate).children().at(0);
    placed.add(pf_material_component{crate.assets(PF_PART_MATERIAL).at(0), {}});
    CHECK(project.scene.revision() > revision);
    CHECK(crate.document().materials().at(0).flags == PF_MATERIAL_DOUBLE_SIDED);
    CHECK(crate.document().mesh(0).bounds().most[2] == 3);
}
