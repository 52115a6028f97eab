//! Some labelled rows.

use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use numerics::sparse::{SparseRow, SparseRows};

use crate::Error;

/// One row of a labelled file.
#[derive(Clone, Copy, Debug)]
pub struct Example<'a> {
    /// The features: finite, not zero, and none twice.
    pub row: SparseRow<'a>,
    /// The label as it was written; empty if there is none.
    pub label: &'a [u8],
    /// The row's name, if it has one.
    pub tag: &'a [u8],
    /// How much it counts: finite and not negative.
    pub weight: f32,
    /// Its line, or its number in a binary file, from 1.
    pub line: u64,
}

#[derive(Clone, Debug)]
struct Head {
    label: Range<u32>,
    tag_end: u32,
    weight: f32,
    line: u64,
}

/// Consecutive rows of one file.
#[derive(Clone, Debug)]
pub struct Examples {
    /// The features. Finish one row here for each call of [`describe`](Self::describe).
    pub rows: SparseRows,
    heads: Vec<Head>,
    text: Vec<u8>,
    file: Arc<Path>,
}

impl Examples {
    /// No rows of `file`.
    pub fn new(file: Arc<Path>) -> Self {
        Self { rows: SparseRows::new(), heads: Vec::new(), text: Vec::new(), file }
    }

    /// Gives the next row all but its features.
    #[inline]
    pub fn describe(&mut self, label: &[u8], tag: &[u8], weight: f32, line: u64) {
        let start = self.text.len() as u32;
        label.iter().for_each(|&byte| self.text.push(byte));
        self.text.extend(tag.iter().copied());
        let (label, tag_end) = (start..start + label.len() as u32, self.text.len() as u32);
        self.heads.push(Head { label, tag_end, weight, line });
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.heads.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.heads.is_empty()
    }

    /// The row numbered `at`, from 0.
    #[inline]
    pub fn get(&self, at: usize) -> Example<'_> {
        let Head { ref label, tag_end, weight, line } = self.heads[at];
        let text = |start: u32, end: u32| &self.text[start as usize..end as usize];
        let (label, tag) = (text(label.start, label.end), text(label.end, tag_end));
        Example { row: self.rows.row(at), label, tag, weight, line }
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Example<'_>> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// An error that names the line of `example`.
    pub fn error(&self, example: Example<'_>, message: impl Display) -> Error {
        Error::invalid(&self.file, message).at_line(example.line)
    }
}
