from dataclasses import replace

import pytest

import prefabric as pf
from support import kinds


def test_definitions_read_back_and_define_the_same_types(types):
    padded = pf.StructType("Padded", [pf.Field("x", "i16", 3, offset=6)], size=16, align=8)
    types.define(padded, pf.EnumType("Big", {"all": 2**64 - 1}, "u64"))
    types.redefine(
        pf.EnumType("Huge", {"every": 2**64 - 1}, "u64", renames=[pf.Rename("Big"), pf.Rename("all", "every")])
    )
    huge = types["Huge"]
    assert (huge.members, huge.renames) == ({"every": 2**64 - 1}, [("Big", None, 2), ("all", "every", 2)])
    assert types["Padded"].fields == padded.fields and "Padded" in types and "Big" not in types

    copy, loaded, from_bytes = pf.TypeRegistry(), pf.TypeRegistry(), pf.TypeRegistry()
    copy.define(*(types[name] for name in types if not name.startswith("pf.")))
    types.save("project.types")
    loaded.load("project.types")
    from_bytes.load_bytes(bytearray(types.to_bytes()))
    assert loaded.to_bytes() == from_bytes.to_bytes() == types.to_bytes()
    assert {name: copy[name] for name in copy} == {name: types[name] for name in types}
    with pytest.raises(pf.LimitError):
        loaded.load("project.types", limits=pf.Limits(file_bytes=10))


def test_spelling_out_the_registered_layout_repeats_the_definition(types):
    before = types.to_bytes()
    types.define(types["Stats"])
    assert types["Stats"].size == 32 and types.to_bytes() == before
    with pytest.raises(pf.ConflictError):
        types.define(replace(types["Stats"], size=40))


def test_bad_definitions_are_refused(types):
    with pytest.raises(pf.ConflictError):
        types.define("Stats", [])
    with pytest.raises(pf.WrongTypeError):
        types.define("Small", [pf.Field("x", "u8", 300)])
    with pytest.raises(pf.WrongTypeError):
        types.define("Plain", [("x", "u8")])
    with pytest.raises(pf.NotFoundError):
        types["Small"]


def test_the_reinstancer_takes_host_values_along(types, scene):
    gun = scene.create("Gun")
    stats = gun.add("Stats", hp=5)
    with pf.Reinstancer(types) as change:
        change.add_type("Stats")
        assert change.is_changing("Stats") and change.collect() == 1 and change.stage == pf.Stage.SAVING
        plain = change.add_values("Stats", [{}, {}, {"target": gun}], always_modified=[False, True, False])
        derived = change.add_values("Stats", [{}, {"hp": 2}], archetype={"hp": 1})
        fields = [pf.Field("health", "i64", 120, was="hp"), pf.Field("target", "ref")]
        change.define(pf.StructType("Body", fields, renames=[pf.Rename("Stats")]))
        assert pf.EntryKind.TYPE_RENAMED in kinds(change.run(dry_run=True)) and stats.type == "Stats"
        change.run()
        assert [tuple(value.values()) for value in change.values(plain)] == [(120, None), (100, None), (120, gun)]
        assert [value["health"] for value in change.values(derived)] == [1, 2]
    assert stats.type == "Body" and stats["health"] == 5


def test_keys_and_their_rules():
    key = pf.PrefabKey.parse("Actor:Guard:2")
    assert (key.type, key.name, str(key)) == ("Actor", "Guard:2", "Actor:Guard:2")
    assert {key: 1}[pf.PrefabKey("Actor", "Guard:2")] == 1 and key != pf.PrefabKey("Item", "Guard:2")
    assert pf.PrefabKey("Any", "a").stable_hash == 0xAF63DC4C8601EC8C
    for bad in ("Guard", ":Guard", "Actor:", None):
        with pytest.raises(pf.InvalidArgumentError):
            pf.PrefabKey.parse(bad)

    rules = pf.KeyRules(5, split_version=2)
    rules.rename_type("Actor", "Npc", below=4)
    rules.rename_key("Item:Axe", "Item:Hatchet", below=5)
    assert rules.read(key.to_bytes() + b"more", saved=3) == (pf.PrefabKey("Npc", "Guard:2"), 20)
    assert str(rules.migrate("Item:Axe", saved=4)) == "Item:Hatchet"
    with pytest.raises(pf.TooNewError):
        rules.migrate(key, saved=6)


@pytest.mark.parametrize("was", [["hp"], 3, "", "h\0p"])
def test_a_bad_former_name_is_called_was(types, was):
    with pytest.raises(pf.Error, match="`was`"):
        types.redefine("Stats", [pf.Field("health", "i32", was=was)])


def test_a_collection_gives_its_registry(types, scene):
    with scene.types as same:
        same.define("Tag", [])
    assert "Tag" in types
