"""Parameters, swaps, finer overrides, leaving, patches, several scenes, restructuring and attributes."""

import uuid

import pytest

import prefabric as pf


class Cast:
    """A Knight that holds a Sword, and a scene with one of them."""

    def __init__(self):
        self.types = pf.TypeRegistry()
        fields = [
            pf.Field("hp", "i32", 1),
            pf.Field("at", "vec3"),
            pf.Field("foe", "ref"),
            pf.Field("bag", "list<i32>"),
        ]
        self.types.define("Stats", fields)
        self.cache = pf.PrefabCache(self.types, fine_overrides=True)
        self.scene = pf.Collection(self.cache)
        self.placed = self.scene.create("Knight")
        self.held = self.scene.create("Sword", self.placed)
        self.placed.add("Stats", bag=[1, 2])
        self.held.add("Stats")
        self.sword = self.cache.create(self.held, "Item:Sword")
        self.knight = self.cache.create(self.placed, "Actor:Knight")


@pytest.fixture
def cast():
    return Cast()


def test_parameters_are_a_mapping(cast):
    cast.sword.expose("damage", cast.sword.root.get("Stats"), "hp")
    cast.knight.expose("power level", cast.knight.root.find("Sword"), "damage")
    cast.knight.expose("home", cast.knight.root.get("Stats"), "at")
    cast.knight.expose("weapon", cast.knight.root.find("Sword"))
    other = cast.scene.instantiate(cast.knight, parameters={"power level": 7, "home": (1, 2, 3)})
    assert dict(other.parameters) == {"home": (1, 2, 3), "power level": 7}
    assert other.find_public("weapon").get("Stats")["hp"] == 7
    assert other.exposed()[0] == pf.Exposed("home", other.get("Stats"), "at")

    cast.knight.rename_parameter("power level", "power")
    assert other.parameters["power"] == 7
    del other.parameters["power"]
    assert other.parameters["power"] == 1
    cast.knight.unexpose("home")
    assert "home" not in other.parameters and len(cast.scene.orphans()) == 1
    with pytest.raises(pf.NotFoundError, match="pwoer"):
        other.parameters["pwoer"] = 2


def test_a_swap_is_an_override(cast):
    fire = cast.cache.create_variant(cast.sword, "Item:FireSword")
    fire.root.get("Stats")["hp"] = 9
    assert cast.held.is_nested_root
    cast.held.replace_prefab(fire)
    assert cast.held.get("Stats")["hp"] == 9
    cast.held.fields.revert("prefab")
    assert cast.held.get("Stats")["hp"] == 1


def test_finer_overrides(cast):
    cast.held.fields["translation.y"] = 5
    cast.placed.get("Stats")["bag"] = [2]
    cast.knight.root.find("Sword").translation = (1, 2, 3)
    cast.knight.root.get("Stats").append("bag", 3)
    assert (cast.held.translation, cast.placed.get("Stats")["bag"]) == ((1, 5, 3), [2])


def test_a_member_leaves_where_it_stands(cast):
    cast.placed.translation = (4, 0, 0)
    cast.held.move(None, keep_world=True, leave_instance=True)
    assert cast.held.has_left_instance and cast.held.translation == (4, 0, 0)
    cast.placed.world = (*cast.placed.world[:12], 7, 8, 9, 1)
    assert cast.placed.translation == (7, 8, 9)


def test_patches_stack(cast):
    patches = [cast.cache.create_patch(cast.sword, f"Mod:{hp}") for hp in (2, 3)]
    for hp, patch in enumerate(patches, 2):
        patch.root.get("Stats")["hp"] = hp
    assert cast.held.get("Stats")["hp"] == 3
    assert cast.sword.patches()[-1].kind == pf.EntryKind.PATCH_CONFLICT
    assert [info.patch for info in cast.cache.browse()] == [False, False, True, True]
    patches[1].remove_patch()
    assert cast.held.get("Stats")["hp"] == 2


def test_several_scenes(cast):
    cave = pf.Collection(cast.cache)
    dragon, stats_id = cave.create("Dragon"), cast.placed.get("Stats").id
    cast.placed.get("Stats")["foe"] = dragon.id
    assert cast.placed.get("Stats")["foe"] is None and cast.placed.get("Stats").reference("foe") == dragon.id
    assert cast.cache.find_id(dragon.id).collection == cave and cast.cache.find_id(uuid.uuid4()) is None
    moved = cast.placed.transfer(cave)
    assert (moved.get("Stats").id, moved.get("Stats")["foe"], cast.scene.roots) == (stats_id, dragon, [])


def test_restructuring(cast):
    chosen = uuid.uuid4()
    foe = cast.scene.create("Foe", id=chosen)
    cast.placed.get("Stats")["foe"] = foe
    for knight, copied in (
        cast.scene.duplicate([cast.placed, foe]),
        cast.scene.paste_many(cast.scene.copy([cast.placed, foe])),
    ):
        assert knight.get("Stats")["foe"] == copied != foe
    assert foe.id == chosen

    ghost = cast.cache.create(cast.scene.create("Ghost"), "Actor:Ghost")
    ghost.set_base(cast.knight)
    assert cast.scene.find("Ghost/Sword") is not None


def test_attributes_are_kept_in_the_types_file():
    types, loaded = pf.TypeRegistry(), pf.TypeRegistry()
    reach = pf.Field("reach", "f32", attributes={"range": [0, 5], "mine": {"a": 1}})
    types.define(pf.StructType("Lamp", [reach], attributes={"tooltip": "It shines"}))
    loaded.load_bytes(types.to_bytes())
    assert (loaded["Lamp"].attributes, loaded["Lamp"].fields[0].attributes) == (
        {"tooltip": "It shines"},
        reach.attributes,
    )


def test_a_model_prefab_gives_its_document(tmp_path):
    (tmp_path / "crate.gltf").write_text("""{"asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "materials": [{"doubleSided": true}],
        "accessors": [{"componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 2, 3]}]}""")
    cast = Cast()
    crate = cast.cache.import_document(pf.Document.load(tmp_path / "crate.gltf"), "Model:Crate")
    revision, wood = cast.scene.revision, crate.assets(pf.Part.MATERIAL)[0]
    assert cast.placed.add("pf.Material", asset=wood)["asset"] == wood
    assert cast.scene.revision > revision
    assert crate.document().material(0).double_sided
    assert crate.document().mesh(0).bounds == ((0, 0, 0), (1, 2, 3))


def axe_with(cast, name):
    made = cast.scene.create("Axe")
    made.add("Stats")
    axe = cast.cache.create(made, "Item:Axe")
    axe.expose(name, axe.root.get("Stats"), "hp")
    return axe


@pytest.mark.parametrize("nested", [False, True])
def test_a_new_prefab_takes_parameters_by_todays_names(nested):
    cast = Cast()
    cast.sword.expose("dmg", cast.sword.root.get("Stats"), "hp")
    cast.sword.rename_parameter("dmg", "damage")
    cast.knight.expose("power", cast.knight.root.find("Sword"), "damage")
    held = cast.held if nested else cast.scene.instantiate(cast.sword)
    held.parameters["damage"] = 5
    held.replace_prefab(axe_with(cast, "damage"))
    assert (held.get("Stats")["hp"], cast.scene.orphans(), list(cast.placed.parameters)) == (5, [], ["power"])
    if nested:
        cast.scene.revert(next(entry for entry in held.overrides() if entry.path == "prefab"))
        assert (held.get("Stats")["hp"], cast.scene.orphans()) == (5, [])


def test_a_value_never_goes_to_a_parameter_that_only_once_had_its_name():
    cast = Cast()
    cast.sword.expose("dmg", cast.sword.root.get("Stats"), "hp")
    axe = axe_with(cast, "dmg")
    axe.rename_parameter("dmg", "weight")
    held = cast.scene.instantiate(cast.sword, parameters={"dmg": 77})
    held.replace_prefab(axe)
    assert (dict(held.parameters), len(cast.scene.orphans())) == ({"weight": 1}, 1)
    axe.expose("dmg", axe.root.add("Stats"), "hp")
    assert dict(held.parameters) == {"weight": 1, "dmg": 77}


def test_a_base_with_another_parameter_of_one_name_is_refused():
    cast = Cast()
    cast.sword.expose("dmg", cast.sword.root.get("Stats"), "at")
    axe = axe_with(cast, "dmg")
    with pytest.raises(pf.RefusedError, match="confused"):
        axe.set_base(cast.sword)
    cast.sword.unexpose("dmg")
    cast.sword.expose("dmg", cast.sword.root.get("Stats"), "hp")
    axe.set_base(cast.sword)


def test_patches_conflict_through_parameters_and_removals():
    cast = Cast()
    cast.knight.expose("health", cast.knight.root.get("Stats"), "hp")
    one, other = (cast.cache.create_patch(cast.knight, key) for key in ("Mod:One", "Mod:Other"))
    one.root.parameters["health"] = 5
    other.root.get("Stats")["hp"] = 6
    one.root.find("Sword").destroy()
    other.collection.create("Gem", other.root.find("Sword"))
    assert [str(entry) for entry in cast.knight.patches()[2:]] == [
        'Knight Stats.hp = 6 in patch "Mod:Other" wins over patch "Mod:One"',
        'Knight/Sword: removed in patch "Mod:One" wins over patch "Mod:Other"',
    ]


def test_applying_a_swap_that_the_prefab_has_made_since_moves_no_uuid():
    cast = Cast()
    made = cast.scene.create("Axe")
    axe = cast.cache.create(made, "Item:Axe")
    cast.held.replace_prefab(axe)
    axe.root.add("Stats")
    cast.knight.root.find("Sword").replace_prefab(axe)
    other = cast.scene.instantiate(cast.knight).children[0]
    before = other.get("Stats").id
    with pytest.raises(pf.RefusedError, match="with other UUIDs"):
        cast.placed.apply()
    assert other.get("Stats").id == before


def test_a_saved_vector_outranks_an_axis_that_an_unpack_brings_up():
    cast = Cast()
    cast.knight.root.find("Sword").get("Stats")["at.y"] = 7
    level = cast.scene.to_bytes()
    game = pf.Game(cast.scene)
    cast.held.get("Stats")["at"] = (1, 2, 3)
    updated = pf.Collection.from_bytes(cast.cache, level)
    updated.roots[0].unpack()
    pf.Game(updated).load_bytes(game.to_bytes())
    assert updated.find("Knight/Sword").get("Stats")["at"] == (1, 2, 3)
