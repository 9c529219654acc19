//! Sorting that keeps the library small.
//!
//! The standard sorts compile to about 8 KB for each type and closure, and each `collect` into a `BTreeMap` or
//! `BTreeSet` has a sort of its own. These share one. Only slots and UUIDs, which many lists hold, use `sort_unstable`.
//! A tree of a new type costs about as much, so one that would be filled once and then walked is a sorted list instead.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Each is stable.
pub trait OrderBy<T> {
    fn order_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn order_by_key<Key: Ord>(&mut self, mut key: impl FnMut(&T) -> Key) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }

    /// For a key that is costly to make.
    fn order_by_cached_key<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> OrderBy<T> for [T] {
    fn order_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        if self.len() > 1 {
            let sources = sorted_places(self.len(), &mut |a, b| compare(&self[a], &self[b]));
            permute(sources, &mut |a, b| self.swap(a, b));
        }
    }

    fn order_by_cached_key<Key: Ord>(&mut self, key: impl FnMut(&T) -> Key) {
        let keys = Vec::from_iter(self.iter().map(key));
        permute(sorted_places(keys.len(), &mut |a, b| keys[a].cmp(&keys[b])), &mut |a, b| self.swap(a, b));
    }
}

/// In order, and each once.
pub fn distinct<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.order();
    items.dedup();
    items
}

/// Each key once and in order, with its values in the order that they came in.
pub fn grouped<Key: Ord, T>(mut pairs: Vec<(Key, T)>) -> Vec<(Key, Vec<T>)> {
    pairs.order_by(|a, b| a.0.cmp(&b.0));
    let mut groups = Vec::<(Key, Vec<T>)>::new();
    for (key, value) in pairs {
        match groups.last_mut() {
            Some((last, values)) if *last == key => values.push(value),
            _ => groups.push((key, vec![value])),
        }
    }
    groups
}

#[inline(never)]
fn sorted_places(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut places = Vec::from_iter(0..count);
    places.sort_by(|a, b| compare(*a, *b));
    places
}

/// Brings each item from its place in `sources`, one cycle at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

pub trait CollectTree: Iterator + Sized {
    /// Collects into a `BTreeMap` or `BTreeSet` by inserting each item.
    fn collect_tree<Tree: Default + Extend<Self::Item>>(self) -> Tree {
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }

    /// For a map of a whole scene. It fills each node, with one sort for all maps of its type.
    fn collect_large_tree<K: Ord, V>(self) -> BTreeMap<K, V>
    where
        Self: Iterator<Item = (K, V)>,
    {
        BTreeMap::from_iter(Vec::from_iter(self))
    }
}

impl<I: Iterator> CollectTree for I {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_order_of_a_stable_sort() {
        for count in 0..200 {
            let mut ours = Vec::from_iter((0..count).map(|nth| (nth * 37 % 23, nth)));
            let (mut expected, mut cached) = (ours.clone(), ours.clone());
            cached.order_by_cached_key(|(key, _)| *key);
            ours.order_by_key(|(key, _)| *key);
            expected.sort_by_key(|(key, _)| *key);
            assert_eq!((&ours, &cached), (&expected, &expected));
        }
    }

    #[test]
    fn equal_keys_come_together() {
        assert_eq!(distinct(vec![3, 1, 3, 2, 1]), [1, 2, 3]);
        let groups = grouped(vec![(2, 'z'), (1, 'b'), (2, 'a'), (1, 'c')]);
        assert_eq!(groups, [(1, vec!['b', 'c']), (2, vec!['z', 'a'])]);
    }
}
