//! Numbering features by their names.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use numerics::sparse::{SparseRow, SparseRows};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The most names: 2²⁶.
pub const MAX_NAMES: usize = 1 << 26;

/// What becomes of a name that is not known yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Novelty {
    /// It gets the next number.
    Add,
    /// It is passed over.
    Skip,
}

/// Names, numbered from 0 in the order in which they were first met.
#[derive(Clone, Debug, Default)]
pub struct Names {
    text: Vec<u8>,
    ends: Vec<usize>,
    numbers: HashTable<u32>,
    hasher: RandomState,
}

#[inline]
fn name_at<'a>(text: &'a [u8], ends: &[usize], number: usize) -> &'a [u8] {
    &text[number.checked_sub(1).map_or(0, |previous| ends[previous])..ends[number]]
}

impl Names {
    /// The number of names.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Whether there are no names.
    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    /// The name with this number.
    #[inline]
    pub fn name(&self, number: usize) -> &[u8] {
        name_at(&self.text, &self.ends, number)
    }

    /// The names in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        (0..self.len()).map(|number| self.name(number))
    }

    /// The number of `name`, if it has one.
    #[inline]
    pub fn find(&self, name: &[u8]) -> Option<u32> {
        let is_it = |&number: &u32| match (self.name(number as usize), name) {
            // The commonest labels are not worth a call of `memcmp`.
            (&[a], &[b]) => a == b,
            (&[a, b], &[c, d]) => [a, b] == [c, d],
            (known, _) => known == name,
        };
        self.numbers.find(self.hasher.hash_one(name), is_it).copied()
    }

    /// The number of `name`, which gets the next one if it is new.
    #[inline]
    pub fn add(&mut self, name: &[u8]) -> u32 {
        self.find(name).unwrap_or_else(|| self.push(name))
    }

    /// [`add`](Self::add) or [`find`](Self::find).
    ///
    /// # Errors
    /// A message, if there are [`MAX_NAMES`] already.
    #[inline]
    pub fn number(&mut self, name: &[u8], novelty: Novelty) -> Result<Option<u32>, String> {
        match (self.find(name), novelty) {
            (None, Novelty::Add) if self.len() >= MAX_NAMES => {
                Err(format!("there may be at most {MAX_NAMES} features"))
            }
            (None, Novelty::Add) => Ok(Some(self.push(name))),
            (found, _) => Ok(found),
        }
    }

    /// Gives `name` the next number, without looking for it first.
    pub fn push(&mut self, name: &[u8]) -> u32 {
        let Self { text, ends, numbers, hasher } = self;
        let number = ends.len() as u32;
        text.extend_from_slice(name);
        ends.push(text.len());
        let hash = |&number: &u32| hasher.hash_one(name_at(text, ends, number as usize));
        numbers.insert_unique(hash(&number), number, hash);
        number
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut names = Self::default();
        Vec::<Vec<u8>>::deserialize(deserializer)?.iter().for_each(|name| _ = names.push(name));
        Ok(names)
    }
}

/// A row being built from numbered features, in which repeats add up. It needs no sorting.
#[derive(Clone, Debug, Default)]
pub struct NamedRow {
    indices: Vec<u32>,
    values: Vec<f32>,
    /// Where each feature was last put, counting the entries of all rows from 1.
    places: Vec<u64>,
    /// The entries of the earlier rows.
    earlier: u64,
}

impl NamedRow {
    /// Adds `value` to a feature.
    #[inline(always)]
    pub fn add(&mut self, number: u32, value: f32) {
        if self.places.len() <= number as usize {
            self.places.resize(number as usize + 1, 0);
        }
        let place = &mut self.places[number as usize];
        if *place > self.earlier {
            self.values[(*place - self.earlier - 1) as usize] += value;
        } else {
            self.indices.push(number);
            self.values.push(value);
            *place = self.earlier + self.values.len() as u64;
        }
    }

    /// Moves the row, without its zeros, to the end of `rows`.
    ///
    /// # Errors
    /// A message, if a value is not finite.
    pub fn finish(&mut self, rows: &mut SparseRows) -> Result<(), String> {
        let row = SparseRow { indices: &self.indices, values: &self.values };
        let all =
            |test: fn(f32) -> bool| row.values.iter().fold(true, |so_far, &x| so_far & test(x));
        if !all(f32::is_finite) {
            return Err("a feature's value is beyond 3.4e38".into());
        }
        if all(|value| value != 0.0) {
            rows.push(row);
        } else {
            rows.push_row(row.iter().filter(|&(_, value)| value != 0.0));
        }
        self.earlier += self.values.len() as u64;
        self.indices.clear();
        self.values.clear();
        Ok(())
    }
}
