//! CSV and TSV as people save them, and CSV in which users' text stays text.
//!
//! The reader finds the separator (comma, semicolon, tab or bar, or Excel's `sep=` line) and the
//! header, passing over a title above it. It trims cells, and skips empty rows and repeats of the
//! header. A row of another width and a quote that never closes are errors.
//!
//! ```
//! use formats::{Input, table::Table};
//! let input = Input::from_bytes("a.csv", "Prices\r\n\r\nItem;Price\r\n\"tea; green\";3\r\n");
//! let mut table = Table::new(input, Default::default())?;
//! let item = table.column("item")?;
//! assert_eq!(table.next().unwrap()?.row(0).cell(item), "tea; green");
//! # Ok::<(), formats::Error>(())
//! ```

mod columns;
mod layout;
mod records;
mod split;
mod writer;

use std::path::Path;
use std::sync::Arc;

pub use columns::{find_column, list_columns, same_name};
use layout::Layout;
pub use records::{Record, Records};
use split::Splitter;
pub use writer::Csv;

use crate::memory::check_room;
use crate::{Blocks, Error, Input, MAX_LINE_BYTES, Result};

/// The most columns that a table may have.
pub const MAX_COLUMNS: usize = 1 << 20;

fn too_wide() -> String {
    format!("a row may have at most {MAX_COLUMNS} cells")
}

/// Whether a table's first row names its columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    /// It does, unless it looks like the rows below it.
    #[default]
    Detect,
    /// It does.
    Present,
    /// It does not, and the columns are called `1`, `2`, and so on.
    Absent,
}

/// What is known about a table before it is read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Names that the header is likely to hold. They help to tell it from a title.
    pub expected: &'a [&'a str],
    /// Whether there is a header.
    pub header: Header,
}

/// An iterator over a table's data rows, a block at a time. It ends after an error.
pub struct Table {
    blocks: Blocks,
    layout: Layout,
    /// Text that has not been split yet, and the number of its first line.
    pending: String,
    next_line: u64,
    finished: bool,
}

impl Table {
    /// Reads the start of `input`, which should be [`text`](Input::text), to find its layout.
    ///
    /// # Errors
    /// If reading fails or there are no rows.
    pub fn new(mut input: Input, options: Options<'_>) -> Result<Self> {
        let layout = Layout::find(&mut input, options)?;
        let (blocks, pending) = (Blocks::new(input), String::new());
        Ok(Self { blocks, layout, pending, next_line: 1, finished: false })
    }

    /// The columns' names. An unnamed column's is empty.
    pub fn columns(&self) -> &[String] {
        &self.layout.names
    }

    /// Whether the file names its columns.
    pub fn has_header(&self) -> bool {
        self.layout.has_header
    }

    /// The byte between cells; a line feed if there is only one column.
    pub fn separator(&self) -> u8 {
        self.layout.separator
    }

    /// What errors call the table.
    pub fn name(&self) -> &Arc<Path> {
        self.blocks.name()
    }

    /// The position of the column called `name`, as [`find_column`] matches it.
    ///
    /// # Errors
    /// If no column or several have that name.
    pub fn column(&self, name: &str) -> Result<usize> {
        find_column(self.columns(), name).map_err(|message| Error::invalid(self.name(), message))
    }

    fn read_records(&mut self) -> Result<Records> {
        // Doubling keeps the cost linear when one row spans many blocks.
        let wanted = (2 * self.pending.len()).clamp(1, MAX_LINE_BYTES);
        while self.pending.len() < wanted && !self.finished {
            match self.blocks.next().transpose()? {
                Some(block) => self.pending.push_str(block.text()?),
                None => self.finished = true,
            }
        }
        let text = std::mem::take(&mut self.pending);
        check_room(text.len())
            .map_err(|message| Error::invalid(self.name(), message).at_line(self.next_line))?;
        let Layout { separator, ref names, first_line, .. } = self.layout;
        let is_all = self.finished || text.len() >= MAX_LINE_BYTES && wanted == MAX_LINE_BYTES;
        let mut splitter = Splitter::new(&text, separator, self.next_line, is_all);
        splitter.skip_to_line(first_line);
        let (mut cells, mut lines) = (Vec::new(), Vec::new());
        while let Some(line) = splitter.next_row(&mut cells) {
            let start = lines.len() * names.len();
            let fault = |message| Error::invalid(self.name(), message).at_line(line);
            if splitter.has_stray_quote() {
                return Err(fault(
                    "a quoted cell in this row is not closed properly; a quote \
                                  inside such a cell is written twice"
                        .into(),
                ));
            }
            if cells.len() - start > MAX_COLUMNS {
                return Err(fault(too_wide()));
            }
            let row = cells[start..].iter().map(|&span| splitter.cell(span));
            if self.layout.is_data(row).map_err(fault)? {
                lines.push(line);
            }
            cells.resize(lines.len() * names.len(), split::Span::default());
        }
        let (used, next_line, unescaped) = splitter.finish();
        (self.pending, self.next_line) = (text[used..].into(), next_line);
        Ok(Records::new(self.name().clone(), text + &unescaped, cells, lines, names.len()))
    }
}

impl Iterator for Table {
    type Item = Result<Records>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.finished {
            match self.read_records() {
                Ok(records) if records.is_empty() => {}
                records => {
                    self.finished |= records.is_err();
                    return Some(records);
                }
            }
        }
        None
    }
}
