//! Giving a row the numbers of a model's features.

use numerics::sparse::SparseRow;

use super::features::Features;
use super::{Error, Result};

/// The memory for a row whose indices are the numbers of a model's features.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbered {
    indices: Vec<u32>,
    values: Vec<f32>,
    numbers: Vec<u32>,
}

impl Numbered {
    /// Numbers a row from a reader, which has checked it.
    #[inline]
    pub fn of_read<'a>(&'a mut self, features: &mut Features, row: SparseRow<'a>) -> SparseRow<'a> {
        let Features::Indexed(slots) = features else { return row };
        slots.add_all(row.indices, &mut self.numbers);
        SparseRow { indices: &self.numbers, values: row.values }
    }

    /// Checks and numbers a caller's row. If it is refused, `features` are as they were.
    #[inline]
    pub fn of_given(
        &mut self,
        features: &mut Features,
        entries: impl IntoIterator<Item = (u32, f32)>,
    ) -> Result<SparseRow<'_>> {
        let len = self.gather(entries.into_iter());
        let (indices, values) = (&mut self.indices[..len], &mut self.values[..len]);
        let all = |test: fn(f32) -> bool| values.iter().fold(true, |so_far, &x| so_far & test(x));
        if !all(f32::is_finite) {
            return Err(Error::invalid("a feature is NaN, infinite or beyond 3.4e38"));
        }
        let len = if all(|value| value != 0.0) { len } else { drop_zeros(indices, values) };
        let row = SparseRow { indices: &indices[..len], values: &values[..len] };
        match features {
            Features::Indexed(slots) => {
                slots.add_all(row.indices, &mut self.numbers);
                Ok(SparseRow { indices: &self.numbers, ..row })
            }
            _ if row.indices.iter().all(|&index| features.find(index).is_some()) => Ok(row),
            _ => Err(Error::invalid("a row has more features than this model has names")),
        }
    }

    /// Copies `entries`, and returns their number.
    #[inline]
    fn gather(&mut self, entries: impl Iterator<Item = (u32, f32)>) -> usize {
        let Self { indices, values, .. } = self;
        let (least, most) = entries.size_hint();
        if most == Some(least) {
            // With the length known, the copy can use vectors.
            indices.resize(least, 0);
            values.resize(least, 0.0);
            for ((index, value), entry) in indices.iter_mut().zip(values).zip(entries) {
                (*index, *value) = entry;
            }
            return least;
        }
        indices.clear();
        values.clear();
        for (index, value) in entries {
            indices.push(index);
            values.push(value);
        }
        indices.len()
    }
}

/// Moves the entries that are not zero to the front, and returns their number.
fn drop_zeros(indices: &mut [u32], values: &mut [f32]) -> usize {
    (0..indices.len()).fold(0, |len, at| {
        (indices[len], values[len]) = (indices[at], values[at]);
        len + usize::from(values[len] != 0.0)
    })
}
