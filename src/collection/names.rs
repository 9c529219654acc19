//! The names and paths of things, and finding a thing by them.

use std::cell::RefCell;

use hashbrown::HashMap;

use super::{Collection, Loc};
use crate::base::{Str, namesakes};
use crate::schema::Reference;

/// For each group of siblings that a message has named since the last change, what tells its namesakes apart.
pub(super) type Namesakes = RefCell<HashMap<(Option<Loc>, bool), HashMap<Loc, String>>>;

impl Collection {
    /// For a component, the name of its type.
    pub fn name(&self, loc: Loc) -> &Str {
        let record = self.record(loc);
        let of_placeholder = || record?.label.as_ref().filter(|_| self.is_placeholder(loc));
        record
            .and_then(|record| record.name.as_ref())
            .or_else(of_placeholder)
            .unwrap_or(&self.template(loc).names[loc.index])
    }

    /// How a record refers to it. A member is defined in another file, so its name goes along.
    pub fn reference(&self, loc: Loc) -> Reference {
        Reference { id: self.id(loc), label: (!loc.is_root()).then(|| self.name(loc).clone()) }
    }

    /// Its name, followed by the start of its UUID if a sibling has the same: `Crate#1a2b3c4d`.
    pub fn distinct_name(&self, loc: Loc) -> String {
        let (parent, is_component) = (self.parent(loc), self.is_component(loc));
        let mut known = self.namesakes.borrow_mut();
        let suffixes = known.entry((parent, is_component)).or_insert_with(|| {
            let mut siblings = Vec::new();
            self.push_below(parent, is_component, &mut siblings);
            namesakes::suffixes(siblings, |loc| self.name(loc), |loc| self.uuid(loc))
        });
        format!("{}{}", self.name(loc), suffixes.get(&loc).map_or("", String::as_str))
    }

    /// Its path for people, such as `Guard/Gun Stats`. A very deep one is cut at the front.
    pub fn path_text(&self, loc: Loc) -> String {
        self.path_within(loc, None)
    }

    /// As `path_text`, in an answer about `top`. The host has chosen that, so it needs no telling apart.
    pub fn path_within(&self, loc: Loc, top: Option<Loc>) -> String {
        let mut above: Vec<Loc> = self.lineage(loc).take(17).collect();
        let mut text = String::from(if above.len() > 16 { "..." } else { "" });
        above.truncate(16);
        let chosen = above.iter().rev().position(|step| Some(*step) == top).map_or(0, |depth| depth + 1);
        for (depth, step) in above.into_iter().rev().enumerate() {
            text += if self.is_component(step) {
                " "
            } else if depth > 0 {
                "/"
            } else {
                ""
            };
            text += &if depth < chosen { self.name(step).to_string() } else { self.distinct_name(step) };
        }
        text
    }

    /// Its path, quoted for a message.
    pub fn describe(&self, loc: Loc) -> String {
        format!("{:?}", self.path_text(loc))
    }

    /// The first object below `from`, depth first, with this name.
    pub fn find_name(&self, from: Option<Loc>, name: &str) -> Option<Loc> {
        let mut found = None;
        self.walk(from, false, (), |loc, ()| {
            found = found.or((Some(loc) != from && **self.name(loc) == *name).then_some(loc));
            found.is_none().then_some(())
        });
        found
    }

    /// The first object at a path of names below `from`. Names may hold slashes and need not be unique, so every way
    /// of reading the path is tried.
    pub fn find_path(&self, from: Option<Loc>, path: &str) -> Option<Loc> {
        let mut found = None;
        self.walk(from, false, path, |loc, rest| match rest.strip_prefix(&**self.name(loc)) {
            _ if Some(loc) == from => Some(rest),
            Some("") => {
                found = found.or(Some(loc));
                None
            }
            after => after?.strip_prefix('/').filter(|_| found.is_none()),
        });
        found
    }
}
