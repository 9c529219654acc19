"""An independent check: the same random edits in prefabric and in OpenUSD compose to the same trees.

A prefab or scene is a layer, an instance a reference, an object an Xform, a component a Scope under it, an override an
`over`, a removal a deactivation, and a `ref` a relationship. USD cannot move a referenced prim, so nothing is moved.
"""

import itertools
import os
import random

import numpy as np
import pytest
from pxr import Gf, Sdf, Usd, UsdGeom

import prefabric as pf

PREFABS, EDITS, LARGEST = 4, 80, 60
FIRST_SEED, END_SEED = map(int, os.environ.get("PREFABRIC_SEEDS", "0..8").split(".."))
FIELDS = {"hp": (Sdf.ValueTypeNames.Int, 100), "title": (Sdf.ValueTypeNames.String, "")}
TURNS = [(0.0, 0.0, 0.0, 1.0), (0.6, 0.0, 0.0, 0.8), (0.0, 0.8, 0.0, 0.6), (0.5, 0.5, 0.5, 0.5)]


def is_component(prim):
    return prim.GetTypeName() == "Scope"


def pair_up(root, stage):
    """Each object and component with the prim in the same place. It fails unless the two trees have one shape."""
    pairs, pending = [], [(root, stage.GetDefaultPrim())]
    while pending:
        object, prim = pending.pop()
        pairs.append((object, prim))
        below = prim.GetChildren()
        pairs += zip(object.components, [child for child in below if is_component(child)], strict=True)
        pending += zip(object.children, [child for child in below if not is_component(child)], strict=True)
    return pairs


def compare(root, stage):
    pairs = pair_up(root, stage)
    at_path = {prim.GetPath(): thing for thing, prim in pairs}
    world, transforms = root.collection.world(), UsdGeom.XformCache()
    rows = {object: row for row, object in enumerate(world.objects)}
    assert len({thing.id for thing, _ in pairs}) == len(pairs)
    for thing, prim in pairs:
        where = prim.GetPath()
        if is_component(prim):
            for field, (_, default) in FIELDS.items():
                value = prim.GetAttribute(field).Get()
                assert thing[field] == (default if value is None else value), (where, field)
            targets = prim.GetRelationship("target").GetTargets()
            assert thing["target"] == (at_path.get(targets[0]) if targets else None), where
        else:
            assert thing.name == prim.GetAttribute("label").Get(), where
            assert world.shown[rows[thing]] == (UsdGeom.Imageable(prim).ComputeVisibility() != "invisible"), where
            expected = np.array(transforms.GetLocalToWorldTransform(prim)).flatten()
            assert np.allclose(np.asarray(world.matrices)[rows[thing]], expected, atol=1e-2, rtol=1e-4), where
    return pairs


class Twin:
    """One prefab or scene on both sides. `pairs` is what the last comparison matched."""

    def __init__(self, root, prefab, serials):
        self.root, self.prefab, self.collection, self.serials = root, prefab, root.collection, serials
        self.stage = Usd.Stage.CreateInMemory()
        self.layer = self.stage.GetRootLayer()
        self.stage.SetDefaultPrim(self.stage.DefinePrim("/Root", "Xform"))
        self.pairs = []
        self.removed = {}

    def pick(self, dice, sort):
        choices = [pair for pair in self.pairs if isinstance(pair[0], sort)]
        return dice.choice(choices) if choices else (None, None)

    def new_prim(self, parent, type_name):
        return self.stage.DefinePrim(parent.GetPath().AppendChild(f"p{next(self.serials)}"), type_name)

    def owns(self, prim):
        spec = self.layer.GetPrimAtPath(prim.GetPath())
        return bool(spec) and spec.specifier == Sdf.SpecifierDef


def start_object(prim, name):
    prim.CreateAttribute("label", Sdf.ValueTypeNames.String).Set(name)
    xform = UsdGeom.Xform(prim)
    xform.AddTranslateOp().Set(Gf.Vec3d(0))
    xform.AddOrientOp().Set(Gf.Quatf(1))
    xform.AddScaleOp().Set(Gf.Vec3f(1))


class Editor:
    """Each edit is made on both sides, and returns whether it found something to work on."""

    def __init__(self, dice, twin, inner):
        self.dice, self.twin, self.inner = dice, twin, inner
        self.object, self.prim = twin.pick(dice, pf.Object)
        self.component, self.scope = twin.pick(dice, pf.Component)

    def add_child(self):
        name = self.dice.choice(["Arm", "Leg", "Hat"])
        self.twin.collection.create(name, parent=self.object)
        start_object(self.twin.new_prim(self.prim, "Xform"), name)
        return True

    def add_component(self):
        self.object.add("Stats")
        scope = self.twin.new_prim(self.prim, "Scope")
        scope.CreateRelationship("target")
        for field, (type_name, _) in FIELDS.items():
            scope.CreateAttribute(field, type_name)
        return True

    def add_instance(self):
        fitting = [inner for inner in self.inner if len(inner.pairs) + len(self.twin.pairs) <= LARGEST]
        if not fitting:
            return False
        inner = self.dice.choice(fitting)
        self.twin.collection.instantiate(inner.prefab, parent=self.object)
        self.twin.new_prim(self.prim, "Xform").GetReferences().AddReference(inner.layer.identifier)
        return True

    def rename(self):
        self.object.name = name = f"Name {self.dice.randrange(9)}"
        return self.prim.GetAttribute("label").Set(name)

    def show_or_hide(self):
        self.object.visible = visible = self.dice.random() < 0.5
        return self.prim.GetAttribute("visibility").Set("inherited" if visible else "invisible")

    def transform(self):
        part, xyz = self.dice.randrange(3), [self.dice.choice([-1, 0.5, 1, 2]) for _ in range(3)]
        if part == 0:
            self.object.translation = xyz
            return self.prim.GetAttribute("xformOp:translate").Set(Gf.Vec3d(*xyz))
        if part == 1:
            self.object.scale = xyz
            return self.prim.GetAttribute("xformOp:scale").Set(Gf.Vec3f(*xyz))
        self.object.rotation = x, y, z, w = self.dice.choice(TURNS)
        return self.prim.GetAttribute("xformOp:orient").Set(Gf.Quatf(w, x, y, z))

    def set_field(self):
        if self.component is None:
            return False
        # Few values, so that an override often equals what it covers.
        field, value = self.dice.choice([("hp", 100), ("hp", 1), ("hp", 2), ("title", ""), ("title", "Sir")])
        self.component[field] = value
        return self.scope.GetAttribute(field).Set(value)

    def set_reference(self):
        if self.component is None:
            return False
        target, prim = self.twin.pick(self.dice, pf.Handle) if self.dice.random() < 0.85 else (None, None)
        self.component["target"] = target
        return self.scope.GetRelationship("target").SetTargets([prim.GetPath()] if target else [])

    def overridden_fields(self):
        found = []
        for component, scope in self.twin.pairs:
            for field in FIELDS if is_component(scope) else ():
                spec = self.twin.layer.GetAttributeAtPath(scope.GetPath().AppendProperty(field))
                if spec and spec.HasDefaultValue():
                    found.append((component, scope, field))
        return found

    def revert_field(self):
        if not (fields := self.overridden_fields()):
            return False
        component, scope, field = self.dice.choice(fields)
        component.revert(field)
        return scope.GetAttribute(field).Clear()

    def apply_field(self):
        if not (fields := [found for found in self.overridden_fields() if not self.twin.owns(found[1])]):
            return False
        component, scope, field = self.dice.choice(fields)
        component.apply(field)
        node = scope.GetPrimIndex().rootNode
        arc = next(child for child in node.children if child.hasSpecs or child.children)
        inner = next(twin for twin in self.inner if twin.layer == arc.layerStack.identifier.rootLayer)
        inner.stage.GetPrimAtPath(arc.path).GetAttribute(field).Set(scope.GetAttribute(field).Get())
        return scope.GetAttribute(field).Clear()

    def destroy(self):
        thing, prim = self.twin.pick(self.dice, pf.Handle)
        if thing == self.twin.root:
            return False
        id, path, is_own = thing.id, prim.GetPath(), self.twin.owns(prim)
        thing.destroy()
        for own in reversed([below.GetPath() for below in Usd.PrimRange(prim) if self.twin.owns(below)]):
            self.twin.stage.RemovePrim(own)
        if not is_own:
            prim.SetActive(False)
            self.twin.removed[id] = path
        return True

    def revert_removal(self):
        entries = [entry for entry in self.twin.collection.overrides() if entry.attribute == pf.Attribute.REMOVED]
        if not entries:
            return False
        entry = self.dice.choice(entries)
        self.twin.collection.revert(entry)
        self.twin.layer.GetPrimAtPath(self.twin.removed.pop(entry.id)).ClearActive()
        return True


WEIGHTS = {
    Editor.add_child: 3,
    Editor.add_component: 3,
    Editor.add_instance: 3,
    Editor.rename: 1,
    Editor.show_or_hide: 1,
    Editor.transform: 2,
    Editor.set_field: 4,
    Editor.set_reference: 4,
    Editor.revert_field: 1,
    Editor.apply_field: 1,
    Editor.destroy: 3,
    Editor.revert_removal: 1,
}


def start_twins(dice, cache):
    """Prefabs, some of them variants, and a scene. Each may use those before it."""
    twins, serials, workshop = [], itertools.count(), pf.Collection(cache)
    for index in range(PREFABS):
        base = dice.choice(twins) if twins and dice.random() < 0.3 else None
        prefab = cache.create(workshop.instantiate(base.prefab) if base else workshop.create("Top"), f"P:{index}")
        twins.append(Twin(prefab.root, prefab, serials))
        if base:
            twins[-1].stage.GetDefaultPrim().GetReferences().AddReference(base.layer.identifier)
        else:
            start_object(twins[-1].stage.GetDefaultPrim(), "Top")
    twins.append(Twin(pf.Collection(cache).create("Level"), None, serials))
    start_object(twins[-1].stage.GetDefaultPrim(), "Level")
    for twin in twins:
        twin.pairs = compare(twin.root, twin.stage)
    return twins


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_random_edits_compose_as_in_usd(types, seed):
    dice, cache = random.Random(seed), pf.PrefabCache(types, ".", uuid_seed=seed + 1)
    twins, made = start_twins(dice, cache), 0
    while made < EDITS:
        index = dice.randrange(len(twins))
        [edit] = dice.choices(list(WEIGHTS), list(WEIGHTS.values()))
        editor = Editor(dice, twins[index], twins[:index])
        if edit(editor):
            made += 1
            print(made, edit.__name__, "in", index)
            # An apply changes an inner prefab too.
            for twin in twins if edit is Editor.apply_field else twins[index:]:
                twin.pairs = compare(twin.root, twin.stage)

    level = twins[-1]
    level.collection.save("level.scene", binary=seed % 2 == 1)
    cache.save_all()
    loaded = pf.Collection.load(pf.PrefabCache(types, "."), "level.scene")
    assert [thing.id for thing, _ in compare(loaded.roots[0], level.stage)] == [thing.id for thing, _ in level.pairs]
    for object in loaded.objects:
        if object.is_instance_root:
            object.unpack(completely=True)
    compare(loaded.roots[0], level.stage)


def test_the_usd_comparison_notices_a_difference(cache):
    twin = start_twins(random.Random(0), cache)[0]
    twin.root.translation = (1, 0, 0)
    with pytest.raises(AssertionError):
        compare(twin.root, twin.stage)
    twin.root.translation = (0, 0, 0)
    twin.root.add("Stats")
    with pytest.raises(ValueError, match="zip"):
        compare(twin.root, twin.stage)
