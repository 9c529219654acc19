"""An independent check: the same random edits in prefabric and in OpenUSD compose to the same trees.

A prefab or scene is a layer, an instance a reference, an object an Xform, a component a Scope under it, an override an
`over`, a removal a deactivation, and a `ref` a relationship. A patch is a stronger sublayer, and a move a relocation.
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


def stack_of(*layers):
    stack = Sdf.Layer.CreateAnonymous()
    stack.subLayerPaths, stack.defaultPrim = [layer.identifier for layer in layers], "Root"
    return stack


class Twin:
    """One prefab or scene on both sides. `pairs` is what the last comparison matched."""

    def __init__(self, root, prefab, serials, patched=None):
        self.root, self.prefab, self.collection, self.serials = root, prefab, root.collection, serials
        self.patched, self.layer = patched, Sdf.Layer.CreateAnonymous()
        if patched:
            self.stage = Usd.Stage.Open(stack_of(self.layer, patched.layer))
            self.stage.SetEditTarget(self.layer)
            patched.stack.subLayerPaths.insert(0, self.layer.identifier)
        else:
            self.stage = Usd.Stage.Open(self.layer)
            self.stage.SetDefaultPrim(self.stage.DefinePrim("/Root", "Xform"))
        # What its instances refer to: its own layer, under its patches.
        self.stack = stack_of(self.layer)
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
        self.twin.new_prim(self.prim, "Xform").GetReferences().AddReference(inner.stack.identifier)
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
        inner = next(twin for twin in self.inner if twin.stack == arc.layerStack.identifier.rootLayer)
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

    def move(self):
        """To the end of any other parent, which may be outside the object's instance."""
        parent, holder = self.twin.pick(self.dice, pf.Object)
        if holder.GetPath().HasPrefix(self.prim.GetPath()) or parent == self.object.parent:
            return False
        # USD's editor loses a move of something that an earlier relocation came out of.
        if any(source.HasPrefix(self.prim.GetPath()) for source, _ in self.twin.layer.relocates):
            return False
        name, order = f"p{next(self.twin.serials)}", holder.GetChildrenNames()
        namespace = Usd.NamespaceEditor(self.twin.stage)
        if not (namespace.ReparentPrim(self.prim, holder, name) and namespace.CanApplyEdits()):
            return False
        path = holder.GetPath()
        self.object.move(parent, leave_instance=True)
        assert namespace.ApplyEdits()
        self.twin.stage.GetPrimAtPath(path).SetChildrenReorder([*order, name])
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
            twins[-1].stage.GetDefaultPrim().GetReferences().AddReference(base.stack.identifier)
        else:
            start_object(twins[-1].stage.GetDefaultPrim(), "Top")
    twins.append(Twin(pf.Collection(cache).create("Level"), None, serials))
    start_object(twins[-1].stage.GetDefaultPrim(), "Level")
    for twin in twins:
        twin.pairs = compare(twin.root, twin.stage)
    return twins


def edit_at_random(dice, twins, weights, count, first=0):
    """Edits the twins from `first` on. A patch may use what its prefab may."""
    made = 0
    while made < count:
        index = dice.randrange(first, len(twins))
        [edit] = dice.choices(list(weights), list(weights.values()))
        earlier = twins[: twins.index(twins[index].patched or twins[index])]
        if edit(Editor(dice, twins[index], [twin for twin in earlier if not twin.patched])):
            made += 1
            print(made, edit.__name__, "in", index)
            # An apply changes an inner prefab too.
            for twin in twins if edit is Editor.apply_field else twins[index:]:
                twin.pairs = compare(twin.root, twin.stage)


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_patches_compose_as_sublayers(types, seed):
    dice, cache = random.Random(seed), pf.PrefabCache(types, uuid_seed=seed + 1)
    twins = start_twins(dice, cache)
    edit_at_random(dice, twins, WEIGHTS, EDITS // 2)
    for number, patched in enumerate(sorted(dice.choices(twins[:PREFABS], k=3), key=twins.index)):
        patch = cache.create_patch(patched.prefab, f"Mod:{number}")
        twin = Twin(patch.root, patch, patched.serials, patched)
        twin.pairs = compare(twin.root, twin.stage)
        twins.insert(twins.index(patched) + 1, twin)
    edit_at_random(dice, twins, {**WEIGHTS, Editor.apply_field: 0}, EDITS)


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_moves_compose_as_relocations(types, seed):
    dice, cache = random.Random(seed), pf.PrefabCache(types, uuid_seed=seed + 1)
    twins = start_twins(dice, cache)
    edit_at_random(dice, twins, {**WEIGHTS, Editor.destroy: 0}, EDITS)
    edit_at_random(dice, twins, {Editor.add_instance: 1, Editor.add_child: 1}, 4, PREFABS)
    edit_at_random(dice, twins, {Editor.move: 1}, 5, PREFABS)
    values = [Editor.rename, Editor.show_or_hide, Editor.transform, Editor.set_field]
    edit_at_random(dice, twins, dict.fromkeys(values, 1), EDITS // 4)


@pytest.mark.parametrize("seed", range(FIRST_SEED, END_SEED))
def test_random_edits_compose_as_in_usd(types, seed):
    dice, cache = random.Random(seed), pf.PrefabCache(types, ".", uuid_seed=seed + 1)
    twins = start_twins(dice, cache)
    edit_at_random(dice, twins, WEIGHTS, EDITS)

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
