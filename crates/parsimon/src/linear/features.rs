//! How a model numbers its features, so that its memory follows the features seen.

use formats::labelled::{Format, Names};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::table::Schema;

/// Indices below this are looked up in an array, of at most 16 MiB.
const DIRECT: u32 = 1 << 22;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Features {
    /// LIBSVM, IDX or arrays.
    Indexed(Slots),
    /// Vowpal Wabbit's text.
    Named(Names),
    Table(Schema, Names),
}

impl Features {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Self::Indexed(slots) => slots.indices.len(),
            Self::Named(names) | Self::Table(_, names) => names.len(),
        }
    }

    /// The number of the feature that rows call `index`. Named features go by their numbers.
    #[inline]
    pub fn find(&self, index: u32) -> Option<u32> {
        match self {
            Self::Indexed(slots) => slots.find(index),
            _ => Some(index).filter(|&index| (index as usize) < self.len()),
        }
    }

    /// What rows call the feature with this number.
    pub fn index(&self, number: usize) -> usize {
        match self {
            Self::Indexed(slots) => slots.indices[number] as usize,
            _ => number,
        }
    }

    /// One more than the largest index.
    pub fn width(&self) -> usize {
        (0..self.len()).map(|number| self.index(number) + 1).max().unwrap_or(0)
    }

    pub fn name(&self, number: usize) -> String {
        match self {
            Self::Indexed(slots) => slots.indices[number].to_string(),
            Self::Named(names) => String::from_utf8_lossy(names.name(number)).into(),
            Self::Table(schema, names) => schema.feature_name(names.name(number)),
        }
    }

    pub fn reads(&self, format: Format) -> bool {
        match self {
            Self::Indexed(_) => matches!(format, Format::Libsvm | Format::Idx),
            Self::Named(_) => format == Format::Vw,
            Self::Table(..) => format == Format::Table,
        }
    }

    pub fn source(&self) -> &'static str {
        match self {
            Self::Indexed(_) => "numbered features (LIBSVM, IDX or arrays)",
            Self::Named(_) => "Vowpal Wabbit text",
            Self::Table(..) => "a table",
        }
    }
}

/// Indices, numbered in the order in which they were first met.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u32>", into = "Vec<u32>")]
pub(super) struct Slots {
    indices: Vec<u32>,
    low: Vec<u32>,
    high: HashMap<u32, u32>,
}

impl Slots {
    #[inline(always)]
    pub fn find(&self, index: u32) -> Option<u32> {
        match self.low.get(index as usize) {
            Some(&number) => (number != ABSENT).then_some(number),
            None => self.high.get(&index).copied(),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, index: u32) -> u32 {
        self.find(index).unwrap_or_else(|| self.push(index))
    }

    /// Overwrites `numbers` with those of `indices`, adding the ones that are new.
    #[inline]
    pub fn add_all(&mut self, indices: &[u32], numbers: &mut Vec<u32>) {
        let (low, mut largest) = (&self.low[..], 0);
        numbers.resize(indices.len(), 0);
        for (number, &index) in numbers.iter_mut().zip(indices) {
            *number = low.get(index as usize).map_or(ABSENT, |&number| number);
            largest = largest.max(*number);
        }
        if largest == ABSENT {
            numbers.iter_mut().zip(indices).for_each(|(number, &index)| *number = self.add(index));
        }
    }

    #[cold]
    fn push(&mut self, index: u32) -> u32 {
        let number = self.indices.len() as u32;
        self.indices.push(index);
        if index < DIRECT {
            self.low.resize(self.low.len().max(index as usize + 1), ABSENT);
            self.low[index as usize] = number;
        } else {
            self.high.insert(index, number);
        }
        number
    }
}

impl From<Vec<u32>> for Slots {
    fn from(indices: Vec<u32>) -> Self {
        let mut slots = Self::default();
        indices.into_iter().for_each(|index| _ = slots.push(index));
        slots
    }
}

impl From<Slots> for Vec<u32> {
    fn from(slots: Slots) -> Self {
        slots.indices
    }
}
