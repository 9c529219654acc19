//! Values in numbered slots that are reused. It is `slab::Slab`, which takes no allocator, over `Pages`.

use super::platform::pages::{self, LargeVec};
use super::{Result, memory};

oxc_index::define_index_type! {
    /// The place of a value in a pool. It is given to another value once this one is removed.
    pub struct Slot = u32;
}

#[derive(Clone, Debug)]
pub struct Pool<T> {
    slots: LargeVec<Option<T>>,
    vacant: Vec<Slot>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { slots: LargeVec::new_in(Default::default()), vacant: Vec::new() }
    }
}

impl<T> Pool<T> {
    #[inline(always)]
    pub fn insert(&mut self, value: T) -> Slot {
        if let Some(slot) = self.vacant.pop() {
            self.slots[slot.index()] = Some(value);
            return slot;
        }
        let slot = Slot::new(self.slots.len());
        memory::grow(&mut self.slots, 1);
        self.slots.push(Some(value));
        slot
    }

    #[inline]
    pub fn prefetch(&self, slot: Slot) {
        pages::prefetch(self.slots.as_ptr().wrapping_add(slot.index()));
    }

    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.slots, more.saturating_sub(self.vacant.len()))
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) -> T {
        let value = self.slots[slot.index()].take().expect("the slot should be in use");
        self.vacant.push(slot);
        // Starting afresh puts the next values in order, and so side by side.
        if self.vacant.len() == self.slots.len() {
            self.vacant.clear();
            self.slots.clear();
        }
        value
    }

    pub fn get(&self, slot: Slot) -> Option<&T> {
        self.slots.get(slot.index())?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        self.slots.iter().enumerate().filter_map(|(slot, value)| Some((Slot::new(slot), value.as_ref()?)))
    }
}

impl<T> std::ops::Index<Slot> for Pool<T> {
    type Output = T;

    #[inline]
    fn index(&self, slot: Slot) -> &T {
        self.slots[slot.index()].as_ref().expect("the slot should be in use")
    }
}

impl<T> std::ops::IndexMut<Slot> for Pool<T> {
    #[inline]
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.slots[slot.index()].as_mut().expect("the slot should be in use")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vacant_slot_is_reused_and_the_others_keep_their_values() {
        let mut pool = Pool::default();
        let [a, b, c] = ['a', 'b', 'c'].map(|value| pool.insert(value));
        assert_eq!(pool.remove(b), 'b');
        assert_eq!(pool.iter().collect::<Vec<_>>(), [(a, &'a'), (c, &'c')]);
        assert_eq!(pool.insert('d'), b);
        assert_eq!([pool[a], pool[b], pool[c]], ['a', 'd', 'c']);
    }

    #[test]
    fn an_emptied_pool_hands_out_slots_in_order() {
        let mut pool = Pool::default();
        let slots = [0, 1, 2].map(|value| pool.insert(value));
        for at in [1, 0, 2] {
            pool.remove(slots[at]);
        }
        assert_eq!([3, 4, 5].map(|value| pool.insert(value)), slots);
    }

    #[test]
    fn too_much_cannot_be_reserved() {
        assert!(Pool::<u64>::default().reserve(usize::MAX / 2).unwrap_err().message.starts_with("out of memory"));
    }

    #[test]
    #[should_panic(expected = "in use")]
    fn a_slot_is_not_removed_twice() {
        let mut pool = Pool::default();
        let [slot, _] = [0, 1].map(|value| pool.insert(value));
        pool.remove(slot);
        pool.remove(slot);
    }
}
