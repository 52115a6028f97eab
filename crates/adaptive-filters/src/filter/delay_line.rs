//! The latest values of a signal, as one slice.

use serde::{Deserialize, Serialize};

/// A ring that is stored twice over, so that its content never wraps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct DelayLine<T> {
    values: Vec<T>,
    newest: usize,
}

impl<T: Copy + Default> DelayLine<T> {
    pub fn new(length: usize) -> Self {
        Self { values: vec![T::default(); 2 * length], newest: 0 }
    }

    #[inline(always)]
    pub fn push(&mut self, value: T) {
        let length = self.values.len() / 2;
        self.newest = self.newest.checked_sub(1).unwrap_or(length - 1);
        (self.values[self.newest], self.values[self.newest + length]) = (value, value);
    }

    /// Newest first.
    #[inline(always)]
    pub fn latest(&self) -> &[T] {
        &self.values[self.newest..][..self.values.len() / 2]
    }
}
