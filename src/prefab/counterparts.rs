//! Which member of one prefab stands for which member of another.

use std::hash::Hash;

use hashbrown::HashMap;
use uuid::Uuid;

use super::Prefabs;
use crate::base::Str;
use crate::collection::Template;
use crate::identity::Link;

/// A member that records name but nobody can list, since its prefab is missing.
pub struct Unlisted {
    pub uuid: Uuid,
    /// Its name or, for a component, that of its object.
    pub label: Option<Str>,
    pub ty: Option<Str>,
}

struct Candidate {
    parent: usize,
    name: Str,
    /// For a component, the name of its type.
    ty: Option<Str>,
    /// The same number for the same path of names, in either prefab.
    path: usize,
    /// Its UUID in the prefab that owns it, then in each prefab around that.
    origins: Vec<Uuid>,
    partner: Option<usize>,
}

type Paths = HashMap<(usize, Str, bool), usize>;

fn candidates(prefabs: &dyn Prefabs, template: &Template, paths: &mut Paths) -> Vec<Candidate> {
    let mut found: Vec<Candidate> = Vec::new();
    for (member, name) in template.shape.members.iter().zip(&template.names) {
        let first = template.shape.prefab.map(|prefab| Link { object: member.uuid, prefab });
        let next =
            |link: &Link| prefabs.follow(*link).filter(|next| next.prefab != link.prefab && !next.object.is_nil());
        let mut origins: Vec<Uuid> = std::iter::successors(first, next).map(|link| link.object).collect();
        origins.reverse();
        let (parent, unused) = (member.parent as usize, paths.len() + 1);
        let step = |above: &Candidate| (above.path, name.clone(), member.tag.is_some());
        let path = found.get(parent).map_or(0, |above| *paths.entry(step(above)).or_insert(unused));
        let (ty, partner) = (member.tag.as_ref().map(|tag| tag.name.clone()), found.is_empty().then_some(0));
        found.push(Candidate { parent, name: name.clone(), ty, path, origins, partner });
    }
    found
}

/// The members that have no partner yet, by key and type. Each group has its first member last.
fn groups<K: Hash + Eq>(
    side: &[Candidate],
    key: impl Fn(&Candidate) -> Option<K>,
) -> HashMap<(K, Option<Str>), Vec<usize>> {
    let mut groups: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, member) in side.iter().enumerate().rev().filter(|(_, member)| member.partner.is_none()) {
        if let Some(key) = key(member) {
            groups.entry((key, member.ty.clone())).or_default().push(index);
        }
    }
    groups
}

struct Pairing {
    old: Vec<Candidate>,
    new: Vec<Candidate>,
}

impl Pairing {
    fn join(&mut self, old: usize, new: usize) {
        (self.old[old].partner, self.new[new].partner) = (Some(new), Some(old));
    }

    /// Pairs members with equal keys, in order. With `unique`, only where there is one on each side.
    fn by<K: Hash + Eq>(&mut self, unique: bool, key: impl Fn(&Candidate) -> Option<K>) {
        let news = groups(&self.new, &key);
        for (key, olds) in groups(&self.old, &key) {
            let Some(news) = news.get(&key).filter(|news| !unique || (news.len(), olds.len()) == (1, 1)) else {
                continue;
            };
            olds.iter().rev().zip(news.iter().rev()).for_each(|(old, new)| self.join(*old, *new));
        }
    }

    /// Goes from the top down, so a whole path of names can follow from one pair.
    fn by_name_under_partners(&mut self) {
        let mut news = groups(&self.new, |member| Some((member.parent, member.name.clone())));
        for index in 0..self.old.len() {
            let member = &self.old[index];
            let Some(parent) = self.old[member.parent].partner.filter(|_| member.partner.is_none()) else { continue };
            if let Some(new) = news.get_mut(&((parent, member.name.clone()), member.ty.clone())).and_then(Vec::pop) {
                self.join(index, new);
            }
        }
    }

    /// Gives each the one member of the new prefab that comes from it, or else has its name and type.
    fn by_labels(&self, unlisted: &[&Unlisted]) -> Vec<(Uuid, usize)> {
        let mut by_origin: HashMap<Uuid, Vec<usize>> = HashMap::new();
        for (index, member) in self.new.iter().enumerate() {
            member.origins.iter().for_each(|origin| by_origin.entry(*origin).or_default().push(index));
        }
        let object_name = |member: &Candidate| {
            Some(if member.ty.is_some() { self.new[member.parent].name.clone() } else { member.name.clone() })
        };
        let by_label = groups(&self.new, object_name);
        let mut claims: HashMap<usize, Vec<Uuid>> = HashMap::new();
        for member in unlisted {
            let labelled = || by_label.get(&(member.label.clone()?, member.ty.clone()));
            if let Some([only]) = by_origin.get(&member.uuid).or_else(labelled).map(Vec::as_slice) {
                claims.entry(*only).or_default().push(member.uuid);
            }
        }
        claims.retain(|new, olds| olds.len() == 1 && self.new[*new].partner.is_none());
        claims.into_iter().map(|(new, olds)| (olds[0], new)).collect()
    }
}

/// Pairs of UUIDs, in the old prefab and in the new. The roots always stand for each other, and are left out.
/// A UUID that both prefabs have pairs with itself.
pub fn counterparts(prefabs: &dyn Prefabs, old: &Template, new: &Template, unlisted: &[Unlisted]) -> Vec<(Uuid, Uuid)> {
    let mut paths = Paths::new();
    let mut pairing = Pairing { old: candidates(prefabs, old, &mut paths), new: candidates(prefabs, new, &mut paths) };
    let in_new = |uuid: Uuid| new.shape.index_of(uuid).filter(|index| *index != 0).map(|index| index as usize);
    for (index, member) in old.shape.members.iter().enumerate().skip(1) {
        in_new(member.uuid).into_iter().for_each(|same| pairing.join(index, same));
    }
    for same in unlisted.iter().filter_map(|member| in_new(member.uuid)) {
        pairing.new[same].partner = Some(0);
    }

    // The nearest common origin first: four wheels are one thing in Wheel, but four in Vehicle.
    let levels = pairing.old.iter().map(|member| member.origins.len()).max().unwrap_or(0);
    for level in (0..levels).rev() {
        pairing.by(true, |member| member.origins.get(level).copied());
        pairing.by(false, |member| Some((*member.origins.get(level)?, member.path)));
        pairing.by(false, |member| member.origins.get(level).copied());
    }
    pairing.by_name_under_partners();
    pairing.by(false, |member| Some(member.path));

    let listed = pairing.old.iter().zip(&old.shape.members).skip(1);
    let mut pairs: Vec<(Uuid, usize)> =
        listed.filter_map(|(found, member)| Some((member.uuid, found.partner?))).collect();
    pairs
        .extend(pairing.by_labels(&unlisted.iter().filter(|member| in_new(member.uuid).is_none()).collect::<Vec<_>>()));
    pairs.sort_unstable_by_key(|(_, index)| *index);
    pairs.into_iter().map(|(uuid, index)| (uuid, new.shape.members[index].uuid)).collect()
}
