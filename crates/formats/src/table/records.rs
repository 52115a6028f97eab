//! The rows that a table yields.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use super::split::Span;
use crate::Error;

/// Some data rows, all as wide as the header. They can be sent to another thread.
#[derive(Clone, Debug)]
pub struct Records {
    file: Arc<Path>,
    text: String,
    cells: Vec<Span>,
    lines: Vec<u64>,
    width: usize,
}

/// One data row.
#[derive(Clone, Copy, Debug)]
pub struct Record<'a> {
    file: &'a Path,
    text: &'a str,
    cells: &'a [Span],
    line: u64,
}

impl Records {
    pub(super) fn new(
        file: Arc<Path>,
        text: String,
        cells: Vec<Span>,
        lines: Vec<u64>,
        width: usize,
    ) -> Self {
        Self { file, text, cells, lines, width }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// The row numbered `row`, from 0.
    #[inline]
    pub fn row(&self, row: usize) -> Record<'_> {
        let cells = &self.cells[row * self.width..][..self.width];
        Record { file: &self.file, text: &self.text, cells, line: self.lines[row] }
    }

    /// The rows in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Record<'_>> + Clone {
        (0..self.len()).map(|row| self.row(row))
    }
}

impl<'a> Record<'a> {
    /// The cell in the column numbered `column`, from 0, without white space around it.
    #[inline]
    pub fn cell(&self, column: usize) -> &'a str {
        let (start, end) = self.cells[column];
        let cell = &self.text[start as usize..end as usize];
        match cell.as_bytes() {
            [b'!'..=b'~'] | [b'!'..=b'~', .., b'!'..=b'~'] => cell,
            _ => cell.trim(),
        }
    }

    /// The cells in order.
    pub fn cells(self) -> impl ExactSizeIterator<Item = &'a str> + Clone {
        (0..self.cells.len()).map(move |column| self.cell(column))
    }

    /// The line on which the row starts, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// An error that names this row's line.
    pub fn error(&self, message: impl Display) -> Error {
        Error::invalid(self.file, message).at_line(self.line)
    }
}
