//! Keeping an insertion in place when the sibling or element that it follows is lost or moved.
//!
//! The insertion remembers the inherited items around its anchor. Those that are still in that order have stayed.

use hashbrown::HashSet;
use uuid::Uuid;

use super::longest_rising;
use crate::schema::Value;

/// How many items are remembered on each side of the anchor.
pub const NEIGHBOURS: usize = 3;

/// Where an insertion belongs, by the position of an inherited item.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Beside {
    After(usize),
    Before(usize),
}

/// `among` has the anchor and its neighbours as they were, and `position_of` says where each is now.
/// `None` if the anchor has stayed, or if nothing has.
pub fn drift(anchor: Uuid, among: &[Uuid], position_of: &dyn Fn(Uuid) -> Option<usize>) -> Option<Beside> {
    let (before, rest) = among.split_at(among.iter().position(|it| *it == anchor)?);
    let positions = |items: &[Uuid]| Vec::from_iter(items.iter().filter_map(|it| position_of(*it)));
    if positions(among).is_sorted() && position_of(anchor).is_some() {
        return None;
    }
    let (before, after) = (positions(before), positions(&rest[1..]));
    let staying: HashSet<usize> = longest_rising(&[&before[..], &after].concat());
    // Two items that have swapped do not tell which one moved. It is then taken to be the anchor.
    if longest_rising(&positions(among)).len() > staying.len() {
        return None;
    }
    let previous = before.into_iter().rfind(|it| staying.contains(it)).map(Beside::After);
    previous.or_else(|| after.into_iter().find(|it| staying.contains(it)).map(Beside::Before))
}

/// The value of a list's `After` entry: null, the anchor, or the anchor with its neighbours.
pub fn anchor_value(anchor: Option<Uuid>, among: &[Uuid]) -> Value {
    let text = |uuid: &Uuid| Value::text(uuid.to_string());
    match anchor {
        None => Value::Null,
        Some(anchor) if among.len() < 2 => text(&anchor),
        Some(anchor) => {
            Value::map([("after", text(&anchor)), ("among", Value::Array(among.iter().map(text).collect()))])
        }
    }
}

pub fn anchor_in(value: &Value) -> Option<Uuid> {
    value.get("after").unwrap_or(value).as_uuid()
}

pub fn neighbours_in(value: &Value) -> Vec<Uuid> {
    value.get("among").and_then(Value::elements).into_iter().flatten().filter_map(Value::as_uuid).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An insertion followed A in `then`. Gives `now` with an x where it belongs.
    fn placed(then: &str, now: &str) -> String {
        let uuid = |letter: u8| Uuid::from_u128(letter.into());
        let position_of = |id: Uuid| now.bytes().position(|letter| uuid(letter) == id);
        let at = match drift(uuid(b'A'), &Vec::from_iter(then.bytes().map(uuid)), &position_of) {
            Some(Beside::After(at)) => at + 1,
            Some(Beside::Before(at)) => at,
            None => now.find('A').map_or(now.len(), |at| at + 1),
        };
        format!("{}x{}", &now[..at], &now[at..])
    }

    #[test]
    fn an_insertion_stays_with_the_neighbours_that_stay() {
        for (then, expected) in [
            ("ZABC", "ZAxNBC"),
            ("ZABC", "ZxBC"),
            ("ZABC", "ZxBCA"),
            ("ZABC", "AZxBC"),
            ("ZABC", "ZAxCB"),
            ("ZABC", "AxBCZ"),
            ("ZABC", "NxC"),
            ("AB", "xB"),
            ("AB", "Nx"),
        ] {
            assert_eq!(placed(then, &expected.replace('x', "")), expected);
        }
    }
}
