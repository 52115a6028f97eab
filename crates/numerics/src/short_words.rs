//! A table of the words of up to 16 bytes, which are nearly all of them.
//!
//! A corpus's words, or a file's features, outgrow the processor's nearer caches. Unlike a general map, this one can be
//! asked for a word's place ahead of the look-up, so that the waits for many words overlap.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;

/// A word, padded with zeros. A key of nothing but zeros is never found.
pub type Key = [u8; 16];

const FREE: Key = [0; 16];

/// Its number yields the place to any word.
const VACANT: (Key, u32) = (FREE, u32::MAX);

/// Numbers by word, with linear probing.
#[derive(Clone, Debug)]
pub struct ShortWords {
    /// A power of two of them, at most two thirds taken.
    slots: Vec<(Key, u32)>,
    taken: usize,
    hasher: RandomState,
}

impl Default for ShortWords {
    fn default() -> Self {
        Self { slots: vec![VACANT; 128], taken: 0, hasher: RandomState::default() }
    }
}

impl ShortWords {
    /// Where the search for `key` starts. That memory is fetched meanwhile.
    #[inline]
    pub fn home(&self, key: Key) -> usize {
        let home = self.hasher.hash_one(u128::from_le_bytes(key)) as usize & (self.slots.len() - 1);
        crate::simd::prefetch(&self.slots[home]);
        home
    }

    /// The number of `key`, given its [`home`](Self::home). With a home from before an insertion,
    /// it may not be found.
    #[inline]
    pub fn get(&self, key: Key, home: usize) -> Option<u32> {
        let mut at = home;
        loop {
            match self.slots[at] {
                (found, _) if found == FREE => return None,
                (found, number) if found == key => return Some(number),
                _ => at = (at + 1) & (self.slots.len() - 1),
            }
        }
    }

    /// The number of `key`, which becomes `number` if it had none.
    pub fn get_or_insert(&mut self, key: Key, number: u32) -> u32 {
        if let Some(known) = self.get(key, self.home(key)) {
            return known;
        }
        self.taken += 1;
        if 3 * self.taken > 2 * self.slots.len() {
            let larger = vec![VACANT; 2 * self.slots.len()];
            let entries = std::mem::replace(&mut self.slots, larger).into_iter();
            entries.filter(|entry| entry.0 != FREE).for_each(|entry| self.place(entry));
        }
        self.place((key, number));
        number
    }

    /// Words that were met earlier tend to be commoner, so they take the places nearer home.
    fn place(&mut self, mut entry: (Key, u32)) {
        let mut at = self.home(entry.0);
        while entry.0 != FREE {
            let slot = &mut self.slots[at];
            if slot.1 > entry.1 {
                std::mem::swap(slot, &mut entry);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_agrees_with_a_general_map(words in proptest::collection::vec(1..700_u128, 0..900)) {
            let (mut table, mut map) = (ShortWords::default(), std::collections::HashMap::new());
            for (key, number) in words.into_iter().map(u128::to_le_bytes).zip(0..) {
                assert_eq!(table.get(key, table.home(key)), map.get(&key).copied());
                assert_eq!(table.get_or_insert(key, number), *map.entry(key).or_insert(number));
            }
        }
    }
}
