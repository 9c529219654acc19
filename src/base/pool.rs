//! Values in numbered slots that are reused. It is `slab::Slab`, which takes no allocator, over `Pages`.

use super::platform::pages::LargeVec;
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
    pub fn insert(&mut self, value: T) -> Slot {
        if let Some(slot) = self.vacant.pop() {
            self.slots[slot.index()] = Some(value);
            return slot;
        }
        let slot = Slot::new(self.slots.len());
        self.slots.push(Some(value));
        slot
    }

    pub fn reserve(&mut self, more: usize) -> Result<()> {
        memory::reserve(&mut self.slots, more.saturating_sub(self.vacant.len()))
    }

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

    pub fn iter(&self) -> impl Iterator<Item = (Slot, &T)> {
        self.slots.iter().enumerate().filter_map(|(slot, value)| Some((Slot::new(slot), value.as_ref()?)))
    }
}

impl<T> std::ops::Index<Slot> for Pool<T> {
    type Output = T;

    fn index(&self, slot: Slot) -> &T {
        self.slots[slot.index()].as_ref().expect("the slot should be in use")
    }
}

impl<T> std::ops::IndexMut<Slot> for Pool<T> {
    fn index_mut(&mut self, slot: Slot) -> &mut T {
        self.slots[slot.index()].as_mut().expect("the slot should be in use")
    }
}
