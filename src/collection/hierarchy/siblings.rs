//! A sorted list of the things that share a parent and an anchor. Most are added at the end, which is one push here.

use smallvec::SmallVec;

use crate::base::pool::Slot;
use crate::base::{Result, ensure};
use crate::identity::Id;

/// Longer chunks are split, so that no insertion moves much.
const CHUNK: usize = 128;

#[derive(Clone, Copy)]
pub struct Sibling {
    pub rank: f64,
    pub id: Id,
    pub slot: Slot,
}

impl Sibling {
    fn is_before(&self, rank: f64, id: Id) -> bool {
        self.rank.total_cmp(&rank).then_with(|| self.id.cmp(&id)).is_lt()
    }
}

/// Ordered by rank and then by ID. No chunk is empty.
#[derive(Clone, Default)]
pub struct Siblings(SmallVec<[Vec<Sibling>; 1]>);

impl Siblings {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn last(&self) -> Option<&Sibling> {
        self.0.last()?.last()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sibling> {
        self.0.iter().flatten()
    }

    /// The chunk, and the place in it, of the first sibling that is not before this rank and ID.
    fn search(&self, rank: f64, id: Id) -> Option<(usize, usize)> {
        self.last().filter(|last| !last.is_before(rank, id))?;
        let chunk = self.0.partition_point(|chunk| chunk[chunk.len() - 1].is_before(rank, id));
        Some((chunk, self.0[chunk].partition_point(|sibling| sibling.is_before(rank, id))))
    }

    pub fn insert(&mut self, sibling: Sibling) {
        let Some((index, at)) = self.search(sibling.rank, sibling.id) else { return self.push(sibling) };
        let chunk = &mut self.0[index];
        chunk.insert(at, sibling);
        if chunk.len() > CHUNK {
            let second_half = chunk.split_off(CHUNK / 2);
            self.0.insert(index + 1, second_half);
        }
    }

    fn push(&mut self, sibling: Sibling) {
        match self.0.last_mut() {
            Some(chunk) if chunk.len() < CHUNK => chunk.push(sibling),
            _ => self.0.push(vec![sibling]),
        }
    }

    pub fn remove(&mut self, rank: f64, id: Id) {
        let Some((index, at)) = self.search(rank, id).filter(|(index, at)| self.0[*index][*at].id == id) else {
            return;
        };
        let chunk = &mut self.0[index];
        chunk.remove(at);
        if chunk.is_empty() {
            self.0.remove(index);
        } else if chunk.len() < chunk.capacity() / 4 {
            chunk.shrink_to_fit();
        }
    }

    /// The sibling just before this rank and ID, and all those from there on.
    pub fn split(&self, rank: f64, id: Id) -> (Option<&Sibling>, impl Iterator<Item = &Sibling>) {
        let (index, at) = self.search(rank, id).unwrap_or((self.0.len(), 0));
        let previous = match at {
            0 => self.0[..index].last().and_then(|chunk| chunk.last()),
            _ => self.0[index].get(at - 1),
        };
        (previous, self.0[index..].iter().flatten().skip(at))
    }

    pub fn validate(&self) -> Result<()> {
        ensure!(self.0.iter().all(|chunk| (1..=CHUNK).contains(&chunk.len())), "no chunk is empty or too long");
        ensure!(self.iter().is_sorted_by(|a, b| a.is_before(b.rank, b.id)), "siblings are in order");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;

    const COUNT: usize = 5 * CHUNK;

    /// Each two share a rank, so that their IDs decide.
    fn nth(place: usize) -> Sibling {
        Sibling { rank: (place / 2) as f64, id: Id::own(Uuid::from_u128(place as u128)), slot: Slot::new(place) }
    }

    fn scattered() -> impl Iterator<Item = Sibling> {
        (0..COUNT).map(|step| nth(step * 77 % COUNT))
    }

    fn filled() -> Siblings {
        let mut siblings = Siblings::default();
        for sibling in scattered() {
            siblings.insert(sibling);
        }
        siblings
    }

    #[test]
    fn they_stay_in_order_as_they_come_and_go() {
        let (mut siblings, mut expected) = (filled(), Vec::from_iter(0..COUNT));
        for Sibling { rank, id, slot } in scattered() {
            siblings.validate().unwrap();
            assert!(siblings.iter().map(|sibling| sibling.slot.index()).eq(expected.iter().copied()));
            expected.retain(|place| *place != slot);
            // The second finds nothing to remove.
            siblings.remove(rank, id);
            siblings.remove(rank, id);
        }
        assert!(siblings.is_empty());
    }

    #[test]
    fn a_split_gives_the_neighbours_across_chunks() {
        let siblings = filled();
        for place in 0..=COUNT {
            let (previous, rest) = siblings.split(nth(place).rank, nth(place).id);
            assert_eq!(previous.map(|sibling| sibling.slot.index()), place.checked_sub(1));
            assert!(rest.map(|sibling| sibling.slot.index()).eq(place..COUNT));
        }
    }
}
