//! Telling which elements of a list a whole new value stands for.

use std::cmp::Reverse;

use hashbrown::HashMap;
use uuid::Uuid;

use super::list::identified;
use crate::base::OrderBy;
use crate::base::pairing::{NEW, OLD, Pairing, Ties, pairs_by_key};
use crate::schema::Value;

/// Gives the items of a whole new value identities: that of an equal element, else of one that it resembles, else of
/// the one at the same index, else a new one. If `is_fine`, an equal element at the same index comes first.
pub fn identify(current: &Value, items: &[&Value], is_fine: bool, mut fresh: impl FnMut() -> Uuid) -> Value {
    let current = identified(current);
    let mut pairing = Pairing::new([current.len(), items.len()]);
    let value = |side, at: usize| if side == OLD { &current[at].1 } else { items[at] };
    let text = |side, at| text_of(value(side, at));
    if is_fine && current.len() == items.len() {
        pairing.join_by(Ties::InOrder, |side, at| Some((at, text(side, at))));
    }
    pairing.join_by(Ties::InOrder, |side, at| Some(text(side, at)));
    join_resembling(&mut pairing, &value);
    for at in 0..current.len().min(items.len()) {
        pairing.join(at, at);
    }
    let identified = items
        .iter()
        .enumerate()
        .map(|(at, item)| (pairing.partner(NEW, at).map_or_else(&mut fresh, |old| current[old].0), Value::clone(item)));
    Value::List(identified.collect())
}

fn text_of(value: &Value) -> String {
    value.map_references(&mut |reference| Some(reference.id.into())).to_string()
}

/// Pairs structs by the values of fields that no other unpaired element has. Names and references count first. Other
/// values count only if the length has changed, since an edit in place often gives one element another's number.
fn join_resembling<'a>(pairing: &mut Pairing, value: &dyn Fn(usize, usize) -> &'a Value) {
    let is_name = |value: &Value| matches!(value, Value::Text(_) | Value::Ref(_));
    let is_resized = pairing.len(OLD) != pairing.len(NEW);
    let fields = [OLD, NEW].map(|side| {
        let mut fields = Vec::new();
        for at in (0..pairing.len(side)).filter(|at| pairing.partner(side, *at).is_none()) {
            let entries = value(side, at).entries().into_iter().flatten();
            fields.extend(entries.filter(|(_, it)| is_resized || is_name(it)).map(|(name, it)| (at, name, it)));
        }
        fields
    });
    let all = fields.each_ref().map(|fields| Vec::from_iter(0..fields.len()));
    let key = |side: usize, at: usize| Some((fields[side][at].1, text_of(fields[side][at].2)));
    let mut shared = HashMap::<(usize, usize), [usize; 2]>::new();
    for (old, new) in pairs_by_key([&all[OLD], &all[NEW]], Ties::Leave, &key) {
        let ((old, _, field), (new, ..)) = (fields[OLD][old], fields[NEW][new]);
        shared.entry((old, new)).or_default()[usize::from(!is_name(field))] += 1;
    }
    let mut ranked = Vec::from_iter(shared);
    ranked.order_by_key(|&((old, new), counts)| (Reverse(counts), old.abs_diff(new), old, new));
    for ((old, new), _) in ranked {
        pairing.join(old, new);
    }
}
