//! Which member of one prefab stands for which member of another.

use hashbrown::{HashMap, HashSet};
use uuid::Uuid;

use super::Prefabs;
use crate::base::pairing::{NEW, OLD, Pairing, Ties};
use crate::base::{OrderBy, Str};
use crate::collection::{MemberIndex, ROOT, Template};
use crate::identity::Link;

/// A member that records name but nobody can list, since its prefab is missing.
pub struct Unlisted {
    pub uuid: Uuid,
    /// Its name or, for a component, that of its object.
    pub label: Option<Str>,
    pub ty: Option<Str>,
}

/// A member, with everything that it can be recognised by.
struct Candidate {
    uuid: Uuid,
    parent: usize,
    name: Str,
    /// For a component, the name of its type.
    ty: Option<Str>,
    /// The same number for the same path of names, in either prefab.
    path: usize,
    /// Its UUID in the prefab that owns it, then in each prefab around that.
    lineage: Vec<Uuid>,
}

type Paths = HashMap<(usize, Str, bool), usize>;

/// A template, and the root of the part of it that counts: its own, or that of a nested instance.
pub type Subtree<'a> = (&'a Template, MemberIndex);

/// With no `prefabs`, lineages are left empty.
fn candidates(prefabs: Option<&dyn Prefabs>, (template, top): Subtree, paths: &mut Paths) -> Vec<Candidate> {
    let (mut found, mut places) = (Vec::<Candidate>::new(), HashMap::new());
    for (index, member) in template.shape.members.iter_enumerated() {
        if !template.shape.belongs_to(index, top) {
            continue;
        }
        let name = &template.names[index];
        places.insert(index, found.len());
        let first =
            template.shape.prefab.filter(|_| prefabs.is_some()).map(|prefab| Link { object: member.uuid, prefab });
        let next =
            |link: &Link| prefabs?.follow(*link).filter(|next| next.prefab != link.prefab && !next.object.is_nil());
        let mut lineage: Vec<Uuid> = std::iter::successors(first, next).map(|link| link.object).collect();
        lineage.reverse();
        let (parent, unused) = (places.get(&member.parent).copied().unwrap_or(0), paths.len() + 1);
        let step = |above: &Candidate| (above.path, name.clone(), member.tag.is_some());
        let path = found.get(parent).map_or(0, |above| *paths.entry(step(above)).or_insert(unused));
        let ty = member.tag.as_ref().map(|tag| tag.name.clone());
        found.push(Candidate { uuid: member.uuid, parent, name: name.clone(), ty, path, lineage });
    }
    found
}

struct Matcher {
    sides: [Vec<Candidate>; 2],
    pairing: Pairing,
    /// The new members that have the UUID of an unlisted one, and so stand for that.
    reserved: HashSet<usize>,
}

impl Matcher {
    fn is_free(&self, new: usize) -> bool {
        self.pairing.partner(NEW, new).is_none() && !self.reserved.contains(&new)
    }

    /// Pairs members of one type that have equal keys.
    fn by<K: Ord>(&mut self, ties: Ties, key: impl Fn(&Candidate) -> Option<K>) {
        self.pairing.join_by(ties, |side, item| {
            let member = &self.sides[side][item];
            let is_reserved = side == NEW && self.reserved.contains(&item);
            if is_reserved { None } else { Some((key(member)?, &member.ty)) }
        });
    }

    /// Goes from the top down, so a whole path of names can follow from one pair.
    fn by_name_under_partners(&mut self) {
        let mut namesakes: HashMap<_, Vec<usize>> = HashMap::new();
        for (new, member) in self.sides[NEW].iter().enumerate().rev().filter(|(new, _)| self.is_free(*new)) {
            namesakes.entry((member.parent, &member.name, &member.ty)).or_default().push(new);
        }
        for (old, member) in self.sides[OLD].iter().enumerate() {
            if self.pairing.partner(OLD, old).is_none()
                && let Some(parent) = self.pairing.partner(OLD, member.parent)
                && let Some(new) = namesakes.get_mut(&(parent, &member.name, &member.ty)).and_then(Vec::pop)
            {
                self.pairing.join(old, new);
            }
        }
    }

    /// Gives each unlisted member the one member of the new prefab that comes from it, or else has its name and type.
    fn by_labels<'a>(&self, unlisted: impl Iterator<Item = &'a Unlisted>) -> Vec<(Uuid, usize)> {
        let members = &self.sides[NEW];
        let (mut by_lineage, mut by_label) = (HashMap::<_, Vec<usize>>::new(), HashMap::<_, Vec<usize>>::new());
        for (new, member) in members.iter().enumerate() {
            for uuid in &member.lineage {
                by_lineage.entry(*uuid).or_default().push(new);
            }
            if self.is_free(new) {
                let object = if member.ty.is_some() { &members[member.parent] } else { member };
                by_label.entry((object.name.clone(), member.ty.clone())).or_default().push(new);
            }
        }
        let mut claims: HashMap<usize, Vec<Uuid>> = HashMap::new();
        for member in unlisted {
            let labelled = || by_label.get(&(member.label.clone()?, member.ty.clone()));
            if let Some([only]) = by_lineage.get(&member.uuid).or_else(labelled).map(Vec::as_slice) {
                claims.entry(*only).or_default().push(member.uuid);
            }
        }
        claims.retain(|new, olds| olds.len() == 1 && self.is_free(*new));
        claims.into_iter().map(|(new, olds)| (olds[0], new)).collect()
    }
}

/// As `counterparts`, for the members that have the same path of names and so the same parents.
pub fn namesakes(old: &Template, new: &Template) -> Vec<(Uuid, Uuid)> {
    let sides = [old, new].map(|template| candidates(None, (template, ROOT), &mut Paths::new()));
    let mut matcher =
        Matcher { pairing: Pairing::new(sides.each_ref().map(Vec::len)), sides, reserved: HashSet::new() };
    matcher.pairing.join(0, 0);
    matcher.by_name_under_partners();
    let pair =
        |old: usize| Some((matcher.sides[OLD][old].uuid, matcher.sides[NEW][matcher.pairing.partner(OLD, old)?].uuid));
    (1..matcher.sides[OLD].len()).filter_map(pair).collect()
}

/// Pairs of UUIDs, in the old prefab and in the new. The roots always stand for each other, and are left out.
/// A UUID that both prefabs have pairs with itself.
pub fn counterparts(prefabs: &dyn Prefabs, old: Subtree, new: &Template, unlisted: &[Unlisted]) -> Vec<(Uuid, Uuid)> {
    let mut paths = Paths::new();
    let sides = [old, (new, ROOT)].map(|subtree| candidates(Some(prefabs), subtree, &mut paths));
    let in_new = |uuid: Uuid| new.shape.index_of(uuid).filter(|index| *index != 0).map(usize::from);
    let reserved = unlisted.iter().filter_map(|member| in_new(member.uuid)).collect();
    let mut matcher = Matcher { pairing: Pairing::new(sides.each_ref().map(Vec::len)), sides, reserved };
    matcher.pairing.join(0, 0);
    matcher.by(Ties::Leave, |member| Some(member.uuid));
    // The nearest common origin first: four wheels are one thing in Wheel, but four in Vehicle.
    let levels = matcher.sides[OLD].iter().map(|member| member.lineage.len()).max().unwrap_or(0);
    for level in (0..levels).rev() {
        matcher.by(Ties::Leave, |member| member.lineage.get(level).copied());
        matcher.by(Ties::InOrder, |member| Some((*member.lineage.get(level)?, member.path)));
        matcher.by(Ties::InOrder, |member| member.lineage.get(level).copied());
    }
    matcher.by_name_under_partners();
    matcher.by(Ties::InOrder, |member| Some(member.path));

    let listed = matcher.sides[OLD].iter().enumerate().skip(1);
    let mut pairs: Vec<(Uuid, usize)> =
        listed.filter_map(|(old, member)| Some((member.uuid, matcher.pairing.partner(OLD, old)?))).collect();
    pairs.extend(matcher.by_labels(unlisted.iter().filter(|member| in_new(member.uuid).is_none())));
    pairs.order_by_key(|(_, new)| *new);
    pairs.into_iter().map(|(uuid, new)| (uuid, matcher.sides[NEW][new].uuid)).collect()
}
