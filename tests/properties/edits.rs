//! The edits that a history draws from. Each checks its own direct effect when it succeeds.

mod exchanges;
mod exposing;
mod regrouping;

pub use exchanges::instances;

use prefabric::base::{Attribute, Result, Transform};
use prefabric::cache::CollectionRef;
use prefabric::collection::Aspect;
use prefabric::edit::{Editor, overrides, read_field};
use prefabric::schema::{Kind, Update};
use uuid::Uuid;

use crate::dice::Dice;
use crate::kinds::{own_types, random_value};
use crate::snapshot::{Thing, assert_same, snapshot, subtree};
use crate::world::{SCENES, World};

pub struct Turn<'a> {
    pub world: &'a mut World,
    pub dice: &'a mut Dice,
    pub at: CollectionRef,
    pub before: &'a [Thing],
    pub object: Thing,
}

pub struct Edit {
    pub name: &'static str,
    pub weight: usize,
    /// Whether the subtree of the turn's object must look the same afterwards.
    pub keeps_look: bool,
    /// Whether it changes one collection only, so that a test can take it back.
    pub is_local: bool,
    pub run: fn(&mut Turn) -> Result<()>,
}

const fn local(name: &'static str, weight: usize, run: fn(&mut Turn) -> Result<()>) -> Edit {
    Edit { name, weight, keeps_look: false, is_local: true, run }
}

const fn restructuring(name: &'static str, weight: usize, run: fn(&mut Turn) -> Result<()>) -> Edit {
    Edit { name, weight, keeps_look: true, is_local: false, run }
}

pub const ALL: [Edit; 33] = [
    local("expose", 5, exposing::expose),
    local("set parameter", 5, exposing::set_parameter),
    local("set part", 5, exposing::set_part),
    local("swap", 4, regrouping::swap),
    local("leave", 4, regrouping::leave),
    local("make with a UUID", 2, regrouping::make_with_id),
    Edit { is_local: false, ..local("transfer", 3, regrouping::transfer) },
    Edit { is_local: false, ..local("duplicate several", 2, regrouping::duplicate_several) },
    Edit { is_local: false, ..local("create variant", 1, regrouping::create_variant) },
    Edit { is_local: false, ..local("set base", 3, regrouping::set_base) },
    local("fill", 2, fill),
    local("switch", 2, switch),
    local("create", 4, create),
    local("add component", 3, add_component),
    local("destroy", 3, destroy),
    local("move", 7, place),
    local("set attribute", 3, set_attribute),
    local("set field", 9, set_field),
    local("edit elements", 6, edit_elements),
    local("instantiate", 3, instantiate),
    local("revert", 2, revert),
    local("do not save", 2, do_not_save),
    Edit { is_local: false, ..local("duplicate", 2, duplicate) },
    restructuring("create prefab", 3, create_prefab),
    restructuring("unpack", 2, unpack),
    restructuring("apply all", 4, |turn| turn.at.apply_all(turn.object.handle, None).map(drop)),
    Edit { is_local: false, ..local("apply deeper", 3, apply_deeper) },
    Edit { is_local: false, ..local("apply one", 4, apply_one) },
    Edit { is_local: false, ..local("copy and paste", 2, copy_and_paste) },
    Edit { is_local: false, ..local("copy prefab", 1, exchanges::copy_prefab) },
    Edit { is_local: false, ..local("replace", 6, exchanges::replace) },
    local("prune", 2, exchanges::prune),
    local("re-attach", 3, exchanges::reattach),
];

pub fn named(name: &str) -> &'static Edit {
    ALL.iter().find(|edit| edit.name == name).unwrap()
}

impl Turn<'_> {
    fn after(&self) -> Vec<Thing> {
        snapshot(&self.at, false)
    }

    fn any(&mut self, is_component: bool) -> Option<Thing> {
        self.dice
            .pick(&self.before.iter().filter(|thing| thing.is_component == is_component).cloned().collect::<Vec<_>>())
    }

    fn prefab(&mut self) -> Option<CollectionRef> {
        self.dice.pick(&self.world.collections[SCENES..]).filter(|prefab| !prefab.open().is_patch())
    }

    fn on_object(&self, edit: impl FnOnce(&mut Editor, prefabric::collection::Loc) -> Result<()>) -> Result<()> {
        self.at.edit(|editor| edit(editor, editor.collection.object(self.object.handle)?))
    }

    fn an_override(&mut self) -> (Uuid, Attribute, String) {
        let entries = self.at.read(|schema, collection| {
            overrides(schema, collection, None)
                .iter()
                .filter_map(|item| item.entry(collection, None))
                .collect::<Vec<_>>()
        });
        let fallback = (self.object.uuid, Attribute::Name, String::new());
        self.dice.pick(&entries).map_or(fallback, |entry| (entry.id, entry.attribute.unwrap(), entry.path))
    }
}

fn children(things: &[Thing], parent: Option<Uuid>) -> Vec<u64> {
    things.iter().filter(|thing| thing.parent == parent && !thing.is_component).map(|thing| thing.handle).collect()
}

fn create(turn: &mut Turn) -> Result<()> {
    let name = format!("o{}", turn.dice.below(1000));
    let made =
        turn.at.edit(|editor| editor.create_object(Some(editor.collection.object(turn.object.handle)?), &name))?;
    assert_eq!(children(&turn.after(), Some(turn.object.uuid)).last(), Some(&made));
    Ok(())
}

fn add_component(turn: &mut Turn) -> Result<()> {
    let name = own_types(&turn.world.cache.types().schema())[2 + turn.dice.below(5) / 2].name.clone();
    turn.on_object(|editor, object| editor.add_component(object, editor.schema.get(&name)?).map(drop))
}

fn switch(turn: &mut Turn) -> Result<()> {
    let is_enabled = turn.dice.one_in(3);
    turn.on_object(|editor, object| editor.set_enabled(object, is_enabled))?;
    let is_switch = |it: &Thing| it.parent == Some(turn.object.uuid) && it.content.starts_with("pf.Disabled ");
    assert_eq!(turn.after().iter().any(is_switch), !is_enabled);
    Ok(())
}

fn destroy(turn: &mut Turn) -> Result<()> {
    let is_component = turn.dice.one_in(3);
    let victim = turn.any(is_component).unwrap_or(turn.object.clone());
    turn.at.edit(|editor| editor.destroy(editor.collection.thing(victim.handle)?))?;
    let gone: Vec<Uuid> = subtree(turn.before, victim.uuid).iter().map(|thing| thing.uuid).collect();
    let mut left: Vec<Uuid> = turn.before.iter().map(|thing| thing.uuid).filter(|uuid| !gone.contains(uuid)).collect();
    let mut after: Vec<Uuid> = turn.after().iter().map(|thing| thing.uuid).collect();
    left.sort();
    after.sort();
    assert_eq!(after, left, "destroy takes the subtree and nothing else");
    Ok(())
}

fn place(turn: &mut Turn) -> Result<()> {
    let near = turn
        .before
        .iter()
        .find(|thing| Some(thing.uuid) == turn.object.parent)
        .map_or(Vec::new(), |parent| subtree(turn.before, parent.uuid));
    let near = turn.dice.pick(&near).filter(|thing| !thing.is_component && !turn.dice.one_in(4));
    let parent = near.or_else(|| turn.any(false)).filter(|_| !turn.dice.one_in(12));
    let (parent_id, moved) = (parent.as_ref().map(|parent| parent.uuid), turn.object.handle);
    let mut siblings = children(turn.before, parent_id);
    siblings.retain(|sibling| *sibling != moved);
    let at = turn.dice.below(siblings.len() + 1);
    let (parent, next) = (parent.map_or(0, |parent| parent.handle), siblings.get(at).copied().unwrap_or(0));
    turn.on_object(|editor, object| {
        editor.place(object, editor.collection.optional_object(parent)?, editor.collection.optional_object(next)?)
    })?;
    // A move can also revive an orphaned one, which brings or takes another sibling.
    siblings.insert(at, moved);
    let mut after = children(&turn.after(), parent_id);
    assert!(after.contains(&moved), "the object is under its new parent");
    after.retain(|sibling| siblings.contains(sibling));
    siblings.retain(|sibling| after.contains(sibling));
    assert_eq!(after, siblings, "the object stands where it was put");
    Ok(())
}

fn set_attribute(turn: &mut Turn) -> Result<()> {
    let number = turn.dice.below(30);
    turn.on_object(|editor, object| match number % 3 {
        0 => editor.set_name(object, &format!("name{number}")),
        1 => editor.set_object_aspect(object, Aspect::Visible, &[(number % 2) as u8]),
        _ => editor
            .set_transform(object, &Transform { translation: [number as f32 / 7.0, 0.0, 1.0], ..Transform::IDENTITY }),
    })
}

fn set_field(turn: &mut Turn) -> Result<()> {
    let Some(component) = turn.any(true) else { return set_attribute(turn) };
    let mut targets: Vec<Uuid> = turn.before.iter().map(|thing| thing.uuid).collect();
    let own = targets.iter().position(|uuid| *uuid == component.uuid).unwrap();
    if !turn.dice.one_in(3) {
        targets = targets[own.saturating_sub(3)..targets.len().min(own + 3)].to_vec();
    }
    turn.at.edit(|editor| {
        let loc = editor.collection.component(component.handle)?;
        let leaves = &editor.collection.known_type(editor.schema, loc)?.leaves.raw;
        let Some(leaf) = turn.dice.pick(leaves).filter(|leaf| !leaf.transient) else { return Ok(()) };
        let (mut path, mut kind) = (leaf.path.to_string(), leaf.kind);
        let length = editor.schema.length(&read_field(editor.schema, editor.collection, loc, &path)?).unwrap_or(0);
        if let Kind::List(element) | Kind::Array(element) = kind.clone()
            && length > 0
            && !turn.dice.one_in(4)
        {
            (path, kind) = (format!("{path}[{}]", turn.dice.below(length)), Kind::clone(&element));
        }
        let value = editor.admit(&random_value(editor.schema, &kind, &targets, turn.dice));
        editor.update(loc, &path, &Update::Set(None, value.clone()))?;
        let part = read_field(editor.schema, editor.collection, loc, &path)?;
        let read = editor
            .decode(|decoder| prefabric::schema::Decoder { sparse: false, ..*decoder }.read(&kind, &part.bytes))?;
        assert_eq!(read, value, "{path} reads back as it was set");
        Ok(())
    })
}

/// Edits of one list or bag in a row are made in place, and must leave what resolving the whole leaf gives.
fn fill(turn: &mut Turn) -> Result<()> {
    let Some(component) = turn.any(true) else { return set_attribute(turn) };
    let targets: Vec<Uuid> = turn.before.iter().map(|thing| thing.uuid).collect();
    turn.at.edit(|editor| {
        let (loc, dice, schema) = (editor.collection.component(component.handle)?, &mut *turn.dice, editor.schema);
        let ty = editor.collection.known_type(schema, loc)?;
        let leaves = ty.stored_leaves().filter(|(_, leaf)| matches!(leaf.kind, Kind::List(_) | Kind::Bag));
        let Some((index, leaf)) = dice.pick(&leaves.collect::<Vec<_>>()) else { return Ok(()) };
        for _ in 0..6 {
            let before = editor.collection.resolver(schema).value(loc, index);
            let length = before.elements().map_or(0, |elements| elements.len());
            let (path, update) = match &leaf.kind {
                Kind::List(element) if length > 0 && dice.one_in(2) => {
                    let at = if dice.one_in(2) { length - 1 } else { dice.below(length) };
                    let value = editor.admit(&random_value(schema, element, &targets, dice));
                    (format!("{}[{at}]", leaf.path), Update::Set(None, value))
                }
                Kind::List(_) => (leaf.path.to_string(), Update::Insert(length, editor.prefabs.uuids().next())),
                _ => {
                    let kind = dice.pick(&[Kind::F32, Kind::String, Kind::Ref]).unwrap();
                    let value = editor.admit(&random_value(schema, &kind, &targets, dice));
                    (format!("{}.k{}", leaf.path, dice.below(4)), Update::Set(Some(kind), value))
                }
            };
            let expected = schema.updated(&leaf.kind, &before, &schema.target(ty, &path)?.rest, &update)?;
            editor.update(loc, &path, &update)?;
            assert_eq!(editor.collection.resolver(schema).value(loc, index), expected, "{path}");
            let written = editor.collection.written_leaves(schema, &mut std::iter::once(loc.slot));
            assert!(!written.contains(&(loc, ty.index, index)), "{path} is not the heap value that its layers give");
        }
        Ok(())
    })
}

fn edit_elements(turn: &mut Turn) -> Result<()> {
    let Some(component) = turn.any(true) else { return set_attribute(turn) };
    turn.at.edit(|editor| {
        let (loc, dice) = (editor.collection.component(component.handle)?, &mut *turn.dice);
        let mut leaves = editor.collection.known_type(editor.schema, loc)?.leaves.raw.clone();
        leaves.retain(|leaf| matches!(leaf.kind, Kind::List(_)));
        let Some(leaf) = dice.pick(&leaves) else { return Ok(()) };
        let elements = |editor: &Editor| {
            let list = editor
                .collection
                .resolver(editor.schema)
                .value(loc, editor.collection.known_type(editor.schema, loc).unwrap().leaf(&leaf.path).unwrap());
            let prefabric::schema::Value::List(items) = list else { panic!("a list resolves to one") };
            items.iter().map(|(id, _)| *id).collect::<Vec<Uuid>>()
        };
        let mut expected = elements(editor);
        let (from, to) = (dice.below(expected.len().max(1)), dice.below(expected.len().max(1)));
        match dice.below(4) {
            0 if !expected.is_empty() => {
                editor.update(loc, &format!("{}[{from}]", leaf.path), &Update::Remove)?;
                expected.remove(from);
            }
            1 if !expected.is_empty() => {
                editor.update(loc, &leaf.path, &Update::Move { from, to })?;
                let moved = expected.remove(from);
                expected.insert(to, moved);
            }
            _ => {
                let (at, id) = (dice.below(expected.len() + 1), editor.prefabs.uuids().next());
                editor.update(loc, &leaf.path, &Update::Insert(at, id))?;
                expected.insert(at, id);
            }
        }
        assert_eq!(elements(editor), expected);
        Ok(())
    })
}

fn instantiate(turn: &mut Turn) -> Result<()> {
    let Some(prefab) = turn.prefab() else { return create(turn) };
    let root = turn.at.instantiate(&prefab, turn.object.handle, 1, &[])?[0];
    let after = turn.after();
    let made = subtree(&after, after.iter().find(|thing| thing.handle == root).unwrap().uuid);
    if prefab.patches().is_empty() {
        assert_copy(&made, &snapshot(&prefab, true), None);
    }
    Ok(())
}

/// `copy` is `original` with other UUIDs, and references that follow them. Those that leave stay if they are in `kept`.
pub fn assert_copy(copy: &[Thing], original: &[Thing], kept: Option<&[Thing]>) {
    assert_eq!(copy.len(), original.len(), "the copy has as many things");
    let pairs: Vec<(Uuid, Uuid)> = original.iter().zip(copy).map(|(old, new)| (old.uuid, new.uuid)).collect();
    let mapped = |uuid: Uuid| pairs.iter().find(|(old, _)| *old == uuid).map(|(_, new)| *new);
    let target = |uuid: Uuid| {
        mapped(uuid).or(kept.and_then(|kept| kept.iter().map(|thing| thing.uuid).find(|known| *known == uuid)))
    };
    for (index, (new, old)) in copy.iter().zip(original).enumerate() {
        let mut pieces = old.content.split("{\"$ref\": \"");
        let start = pieces.next().unwrap().to_owned();
        let expected = pieces.fold(start, |text, piece| {
            let reference =
                target(piece[..36].parse().unwrap()).map_or("null".into(), |uuid| format!("{{\"$ref\": \"{uuid}\"}}"));
            text + &reference + &piece[38..]
        });
        // A reference whose target is absent from the original's collection binds again where that target is.
        let rebound = kept.into_iter().flatten().filter(|thing| !expected.contains(&thing.uuid.to_string()));
        let unbind = |text: String, thing: &Thing| text.replace(&format!("{{\"$ref\": \"{}\"}}", thing.uuid), "null");
        assert_eq!(rebound.fold(new.content.clone(), unbind), expected);
        assert!(new.uuid != old.uuid && (index == 0 || new.parent == old.parent.and_then(mapped)));
    }
}

fn duplicate(turn: &mut Turn) -> Result<()> {
    let target = turn.dice.pick(&turn.world.collections).filter(|_| turn.dice.one_in(2)).unwrap_or(turn.at.clone());
    let there = snapshot(&target, false);
    let parent = turn.dice.pick(&there).filter(|thing| !thing.is_component).map_or(0, |thing| thing.handle);
    let copy = turn.at.duplicate(turn.object.handle, &target, parent)?;
    let after = snapshot(&target, false);
    let made = subtree(&after, after.iter().find(|thing| thing.handle == copy).unwrap().uuid);
    if !is_one_of_several_patches(turn) {
        assert_copy(&made, &subtree(turn.before, turn.object.uuid), Some(&there));
    }
    Ok(())
}

/// A patch sees its prefab alone, but an instance that is copied from it has every patch.
fn is_one_of_several_patches(turn: &Turn) -> bool {
    let is_patch = |collection: &CollectionRef| collection.head().is_some_and(|head| head.patches.is_some());
    is_patch(&turn.at) && turn.world.prefabs().iter().filter(|prefab| is_patch(prefab)).count() > 1
}

fn copy_and_paste(turn: &mut Turn) -> Result<()> {
    let target = turn.dice.pick(&turn.world.collections).unwrap();
    let there = snapshot(&target, false);
    let parent = turn.dice.pick(&there).filter(|thing| !thing.is_component).map_or(0, |thing| thing.handle);
    let (copy, _) = target.paste_text(&turn.at.copy_text(&[turn.object.handle])?, parent, false)?;
    let after = snapshot(&target, false);
    let made = subtree(&after, after.iter().find(|thing| thing.handle == copy[0]).unwrap().uuid);
    if is_one_of_several_patches(turn) {
        return Ok(());
    }
    let mut original = subtree(turn.before, turn.object.uuid);
    let is_unsaved = |thing: &&Thing| {
        turn.at.read(|_, at| at.record(at.find(thing.handle).unwrap()).is_some_and(|record| record.do_not_save))
    };
    let left_out: Vec<Thing> =
        original[1..].iter().filter(is_unsaved).flat_map(|top| subtree(turn.before, top.uuid)).collect();
    original.retain(|thing| !left_out.contains(thing));
    assert_copy(&made, &original, Some(&after));
    Ok(())
}

fn revert(turn: &mut Turn) -> Result<()> {
    if turn.dice.one_in(3) {
        return turn.on_object(|editor, top| editor.revert(&editor.all_but_placement(top)));
    }
    let (id, attribute, path) = turn.an_override();
    turn.at.edit(|editor| editor.select(id, attribute, &path).and_then(|(_, items)| editor.revert(&items)))
}

fn do_not_save(turn: &mut Turn) -> Result<()> {
    let flag = !turn.dice.one_in(3);
    turn.on_object(
        |editor, object| if object.is_root() || flag { editor.set_do_not_save(object, flag) } else { Ok(()) },
    )
}

fn create_prefab(turn: &mut Turn) -> Result<()> {
    let key = format!("Made:{}", turn.dice.below(1 << 30)).parse()?;
    turn.world.collections.push(turn.at.create_prefab(turn.object.handle, key)?.0);
    Ok(())
}

fn unpack(turn: &mut Turn) -> Result<()> {
    // A member that lies under a missing or removed one comes back into sight if the instance had moved it out.
    let moves_a_dormant_member = turn.at.read(|_, at| {
        at.layer().iter().any(|(id, record)| !record.own && record.parent.is_some() && at.locate(id).is_none())
    });
    if moves_a_dormant_member {
        return Ok(());
    }
    let completely = turn.dice.one_in(3);
    turn.on_object(|editor, object| editor.unpack(object, completely))
}

/// Other instances of a nested prefab change too, so the look is checked only when there are none in the subtree.
fn apply_deeper(turn: &mut Turn) -> Result<()> {
    let link =
        turn.object.link.and_then(|link| turn.world.cache.read(|cache| prefabric::edit::Prefabs::follow(cache, link)));
    let target = link.and_then(|link| turn.world.cache.find(link.prefab, None).unwrap()).map(|(prefab, _)| prefab);
    turn.at.apply_all(turn.object.handle, target.as_ref())?;
    let after = turn.after();
    let is_kept = |thing: &Thing| {
        after.iter().any(|now| (now.uuid, now.handle, now.parent) == (thing.uuid, thing.handle, thing.parent))
    };
    let applied = subtree(turn.before, turn.object.uuid);
    assert!(
        applied.iter().filter(|thing| thing.parent == Some(turn.object.uuid)).all(is_kept),
        "applying kept the children"
    );
    Ok(())
}

fn apply_one(turn: &mut Turn) -> Result<()> {
    let (id, attribute, path) = turn.an_override();
    turn.at.apply_one(id, attribute, &path, None)?;
    let look =
        |things: &[Thing]| crate::snapshot::without_links(subtree(things, id)).into_iter().take(1).collect::<Vec<_>>();
    assert_same(&look(&turn.after()), &look(turn.before), "applying one override");
    Ok(())
}
