//! From the inside of a prefab to its template. Runtime writes in the prefab stay out of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use hashbrown::HashMap;

use super::former_uuids::{borrowed_members, former_uuids};
use crate::collection::{
    Aspect, Collection, Interface, Loc, MemberIndex, Numbering, ROOT, Resolver, TRANSFORMS, Template, TemplateBuilder,
    VISIBILITIES, unshared_bytes,
};
use crate::identity::Id;
use crate::schema::{LeafIndex, Schema, Value};

pub fn compile(schema: &Schema, inside: &Collection, numbering: &mut Numbering) -> Template {
    let resolver = inside.resolver(schema);
    let mut builder = TemplateBuilder::new(schema, inside.inside.map(|inside| inside.prefab));
    let mut indices: HashMap<Loc, MemberIndex> = HashMap::new();
    inside.walk(None, true, ROOT, |loc, parent| {
        let (member, record) = (inside.member(loc), inside.record(loc));
        if record.is_some_and(|record| record.do_not_save) {
            return None;
        }
        let scope = indices.get(&loc.at(member.scope)).copied().unwrap_or(ROOT);
        if let Some(tag) = &member.tag {
            let inherited = &inside.template(loc).values[loc.index];
            let values = match record.is_some_and(|record| !record.fields.is_empty())
                || inherited.iter().any(Value::has_references)
                || (0..inherited.len()).any(|leaf| resolver.driven(loc, LeafIndex::new(leaf)).is_some())
            {
                true => (0..inherited.len())
                    .map(|leaf| value_in_template(inside, resolver, loc, LeafIndex::new(leaf)))
                    .collect(),
                false => inherited.clone(),
            };
            let own_tag = record.filter(|record| record.own).and_then(|record| record.ty.as_ref());
            return Some(builder.add_component(inside.uuid(loc), parent, scope, own_tag.unwrap_or(tag), values));
        }
        if inside.is_incomplete(loc) {
            builder.mark_incomplete();
        }
        let index = builder.add_object(
            inside.uuid(loc),
            parent,
            scope,
            inside.name(loc).clone(),
            &resolver.transform(loc),
            resolver.visible(loc),
        );
        indices.insert(loc, index);
        Some(index)
    });
    builder.set_former_uuids(former_uuids(inside), borrowed_members(inside));
    let index_of = |loc: Loc| builder.index_of(inside.uuid(loc)).filter(|_| inside.is_present(loc));
    let interface = interface(schema, inside, &|loc| indices.get(&loc).copied().or_else(|| index_of(loc)));
    builder.set_interface(interface);
    builder.finish(numbering)
}

/// What the nested prefabs offer, and what this one declares at its root.
fn interface(schema: &Schema, inside: &Collection, index_of: &dyn Fn(Loc) -> Option<MemberIndex>) -> Interface {
    let (mut interface, mut parameters) = (Interface::default(), Vec::new());
    for owner in inside.owners() {
        let Some(instance) = inside.instance(owner) else { continue };
        let nested = &inside.template(owner).shape.interface;
        let outer = |index: MemberIndex| index_of(owner.at(index));
        let below_root = |index: MemberIndex| outer(index).filter(|it| *it != ROOT);
        for (root, prefab) in nested.nested.iter().chain([(&ROOT, &instance.prefab)]) {
            interface.nested.extend(below_root(*root).map(|root| (root, prefab.clone())));
        }
        parameters.extend(nested.parameters().iter().filter_map(|it| it.mapped(&outer)).filter(|it| it.owner != ROOT));
        for ((root, name), member) in &nested.public_names {
            interface.public_names.extend(below_root(*root).map(|root| (root, name.clone())).zip(outer(*member)));
        }
    }
    if let Some(root) = inside.inside.and_then(|it| inside.locate(Id::own(it.root))) {
        parameters.extend(inside.parameters(schema, root).iter().filter_map(|it| it.mapped(index_of)));
        for (name, member) in inside.public_names(root) {
            interface.public_names.extend(index_of(member).map(|member| ((ROOT, name), member)));
        }
    }
    interface.set_parameters(parameters);
    interface
}

fn value_in_template(inside: &Collection, resolver: Resolver, loc: Loc, leaf: LeafIndex) -> Value {
    resolver.value(loc, leaf).map_references(&mut |target| Some(Id::own(inside.uuid_of(target.id)).into()))
}

/// By how many bytes `patch` would make each instance grow.
pub fn patch_growth(schema: &Schema, inside: &Collection, template: &Template, values: &BTreeSet<(Id, Aspect)>) -> u64 {
    let resolver = inside.resolver(schema);
    let growth = |&(id, aspect): &(Id, Aspect)| {
        let (loc, Aspect::Leaf(leaf)) = (inside.locate(id)?, aspect) else { return None };
        let kind = &resolver.type_of(loc)?.leaves.get(leaf).filter(|leaf| leaf.holds_heap_values())?.kind;
        let value = Some(resolver.value(loc, leaf)).filter(Value::has_references)?;
        let before = template.unshared_leaves.get(&(template.shape.index_of(inside.uuid(loc))?, leaf));
        unshared_bytes(schema, kind, &value).checked_sub(before.copied().unwrap_or(0))
    };
    values.iter().filter_map(growth).sum()
}

/// Brings some values of a template up to date, and returns where they are in it.
pub fn patch(
    schema: &Schema,
    inside: &Collection,
    template: &mut Arc<Template>,
    values: &BTreeSet<(Id, Aspect)>,
) -> Vec<(MemberIndex, Aspect)> {
    let (resolver, template) = (inside.resolver(schema), Arc::make_mut(template));
    let patch_one = |&(id, aspect): &(Id, Aspect)| {
        let loc = inside.locate(id)?;
        let index = template.shape.index_of(inside.uuid(loc))?;
        match aspect {
            Aspect::Name => template.names[index] = inside.name(loc).clone(),
            Aspect::Visible => template.row_mut(VISIBILITIES, index)[0] = resolver.visible(loc).into(),
            Aspect::Transform(_) => {
                template.row_mut(TRANSFORMS, index).copy_from_slice(bytemuck::bytes_of(&resolver.transform(loc)))
            }
            Aspect::Leaf(leaf) => {
                template.set_value(schema, index, leaf, value_in_template(inside, resolver, loc, leaf))
            }
        }
        Some((index, aspect))
    };
    values.iter().filter_map(patch_one).collect()
}
