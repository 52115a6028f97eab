//! Rows with their payloads, in memory.

use bytemuck::cast_slice;
use numerics::simd::prefetch;
use numerics::sparse::{SparseRow, SparseRows, reserve_times};

/// Sparse rows, each with a payload of bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Batch {
    rows: SparseRows,
    payload_ends: Vec<usize>,
    payloads: Vec<u8>,
}

impl Batch {
    /// The number of rows.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The rows.
    #[inline]
    pub fn rows(&self) -> &SparseRows {
        &self.rows
    }

    /// The payload of the row numbered `row`, from 0.
    #[inline]
    pub fn payload(&self, row: usize) -> &[u8] {
        let start = row.checked_sub(1).map_or(0, |previous| self.payload_ends[previous]);
        &self.payloads[start..self.payload_ends[row]]
    }

    /// Each row with its payload.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (SparseRow<'_>, &[u8])> {
        (0..self.len()).map(|row| (self.rows.row(row), self.payload(row)))
    }

    /// Adds a copy of a row.
    #[inline]
    pub fn push(&mut self, row: SparseRow<'_>, payload: &[u8]) {
        self.rows.push(row);
        self.payloads.extend_from_slice(payload);
        self.payload_ends.push(self.payloads.len());
    }

    /// Removes every row, and keeps the memory.
    pub fn clear(&mut self) {
        self.rows.clear();
        self.payload_ends.clear();
        self.payloads.clear();
    }

    pub(super) fn reserve_times(&mut self, factor: usize) {
        self.rows.reserve_times(factor);
        reserve_times(&mut self.payload_ends, factor);
        reserve_times(&mut self.payloads, factor);
    }

    /// Asks for the rows near the end of `queue`, since a shuffled row is never in the cache: first
    /// for where a row lies, and some rows later for its content.
    #[inline]
    pub(super) fn prefetch(&self, queue: &[usize]) {
        /// The cache lines asked for. The processor follows a longer row by itself.
        const LINES: usize = 12;
        let &[.., far, _, _, _, _, _, near, _, _, _] = queue else { return };
        prefetch(&self.payload_ends[far]);
        self.rows.prefetch_bounds(far);
        let (row, payload) = (self.rows.row(near), self.payload(near));
        for bytes in [cast_slice(row.indices), cast_slice(row.values), payload] {
            bytes.iter().step_by(64).take(LINES).chain(bytes.last()).for_each(prefetch);
        }
    }

    /// The memory in use, counted alike on every platform because it decides a shuffle.
    #[inline]
    pub(super) fn bytes(&self) -> usize {
        16 * self.len() + 8 * self.rows.entries().len() + self.payloads.len()
    }
}
