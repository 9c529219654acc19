//! Values in numbered slots that are reused. It is `slab::Slab`, which takes no allocator, over `Pages`.

use super::pages::LargeVec;

#[derive(Clone, Debug)]
pub struct Pool<T> {
    slots: LargeVec<Option<T>>,
    vacant: Vec<u32>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { slots: LargeVec::new_in(Default::default()), vacant: Vec::new() }
    }
}

impl<T> Pool<T> {
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(slot) = self.vacant.pop() {
            self.slots[slot as usize] = Some(value);
            return slot;
        }
        let slot = u32::try_from(self.slots.len()).expect("memory should run out before four billion slots do");
        self.slots.push(Some(value));
        slot
    }

    pub fn remove(&mut self, slot: u32) -> T {
        let value = self.slots[slot as usize].take().expect("the slot should be in use");
        self.vacant.push(slot);
        // Starting afresh puts the next values in order, and so side by side.
        if self.vacant.len() == self.slots.len() {
            self.vacant.clear();
            self.slots.clear();
        }
        value
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(self.slots.iter()).filter_map(|(slot, value)| Some((slot, value.as_ref()?)))
    }
}

impl<T> std::ops::Index<u32> for Pool<T> {
    type Output = T;

    fn index(&self, slot: u32) -> &T {
        self.slots[slot as usize].as_ref().expect("the slot should be in use")
    }
}

impl<T> std::ops::IndexMut<u32> for Pool<T> {
    fn index_mut(&mut self, slot: u32) -> &mut T {
        self.slots[slot as usize].as_mut().expect("the slot should be in use")
    }
}
