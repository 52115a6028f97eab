//! Rows kept for many passes, in order or shuffled by seed, on disk once they are many.
//!
//! Rows that fit the memory budget are shuffled uniformly. Beyond it they lie in small pages of
//! an unnamed file in the system's temporary folder. A shuffled pass then deals the pages into
//! windows, so that each window holds an even cross-section of the file, and shuffles the rows
//! within each window. A file sorted by date or label thus yields mixed batches, at the cost of
//! one read a pass. The order depends only on the rows, the budget and the seed.
//!
//! ```
//! use formats::spill::{Batch, Order, Spill};
//! use numerics::sparse::SparseRow;
//!
//! let mut spill = Spill::new();
//! for label in 0..5 {
//!     spill.push(SparseRow { indices: &[7], values: &[1.0] }, &[label])?;
//! }
//! let store = spill.finish()?;
//! let (mut pass, mut batch) = (store.pass(Order::Shuffled { seed: 1 }), Batch::default());
//! assert!(pass.next_batch(3, &mut batch)? && batch.len() == 3);
//! assert!(pass.next_batch(3, &mut batch)? && batch.len() == 2);
//! assert!(!pass.next_batch(3, &mut batch)?);
//! # Ok::<(), formats::Error>(())
//! ```

mod batch;
mod pages;

use std::sync::Arc;

pub use batch::Batch;
use numerics::random::Stream;
use numerics::sparse::{SparseRow, SparseRows};
use pages::{PageWriter, Pages};

use crate::{Result, read_ahead};

/// How many bytes of rows stay in memory by default.
pub const MEMORY_BUDGET: usize = 96 << 20;

/// Rows that pass this size get room for the whole budget. Room costs nothing until it is used,
/// while growing by steps would copy the rows and touch twice the memory.
const SMALL_BYTES: usize = 1 << 20;

/// 8 MiB of rows, from 256 places in the file.
const PAGES_PER_WINDOW: usize = 256;

/// Collects rows, each with a payload of bytes that may be empty.
#[derive(Debug)]
pub struct Spill {
    budget: usize,
    held: Batch,
    disk: Option<PageWriter>,
    rows: u64,
}

impl Default for Spill {
    fn default() -> Self {
        Self::with_budget(MEMORY_BUDGET)
    }
}

impl Spill {
    /// Keeps up to [`MEMORY_BUDGET`] bytes in memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps up to `budget` bytes in memory.
    pub fn with_budget(budget: usize) -> Self {
        Self { budget, held: Batch::default(), disk: None, rows: 0 }
    }

    /// Adds a row.
    ///
    /// # Errors
    /// If the temporary file cannot be written.
    #[inline]
    pub fn push(&mut self, row: SparseRow<'_>, payload: &[u8]) -> Result<()> {
        self.rows += 1;
        if let Some(disk) = &mut self.disk {
            return disk.push(row, payload);
        }
        let was_small = self.held.bytes() < SMALL_BYTES;
        self.held.push(row, payload);
        if was_small && self.held.bytes() >= SMALL_BYTES {
            self.held.reserve_times(self.budget / self.held.bytes());
        }
        if self.held.bytes() > self.budget { self.move_to_disk() } else { Ok(()) }
    }

    #[cold]
    fn move_to_disk(&mut self) -> Result<()> {
        let disk = self.disk.insert(PageWriter::new()?);
        std::mem::take(&mut self.held).iter().try_for_each(|(row, payload)| disk.push(row, payload))
    }

    /// Ends the collection.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn finish(self) -> Result<Store> {
        let place = match self.disk {
            Some(disk) => Place::Disk(Arc::new(disk.finish()?)),
            None => Place::Memory(Arc::new(self.held)),
        };
        Ok(Store { place, rows: self.rows })
    }
}

/// Collected rows. Clones share them.
#[derive(Clone, Debug)]
pub struct Store {
    place: Place,
    rows: u64,
}

#[derive(Clone, Debug)]
enum Place {
    Memory(Arc<Batch>),
    Disk(Arc<Pages>),
}

/// The order of a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// As the rows were pushed.
    Original,
    /// At random. Give each pass its own seed.
    Shuffled {
        /// Fixes the order.
        seed: u64,
    },
}

impl Store {
    /// The number of rows.
    pub fn len(&self) -> u64 {
        self.rows
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// Starts a pass over every row. From disk, a shuffled pass is read ahead on another thread.
    pub fn pass(&self, order: Order) -> Pass {
        let mut draws = match order {
            Order::Original => None,
            Order::Shuffled { seed } => Some(Stream::new(seed)),
        };
        let windows: Windows = match self.place.clone() {
            Place::Memory(all) => Box::new(std::iter::once(Ok(all))),
            Place::Disk(pages) => match &mut draws {
                None => {
                    Box::new((0..pages.len()).map(move |page| pages.read(&[page]).map(Arc::new)))
                }
                Some(draws) => {
                    let hands = deal(pages.len(), draws).into_iter();
                    read_ahead(hands.map(move |hand| pages.read(&hand).map(Arc::new)), 0)
                }
            },
        };
        Pass { windows, window: Arc::default(), queue: Vec::new(), draws }
    }
}

/// Gives each window one page, at random, from every run of as many pages as there are windows.
fn deal(pages: usize, draws: &mut Stream) -> Vec<Vec<usize>> {
    let mut hands = vec![Vec::new(); pages.div_ceil(PAGES_PER_WINDOW)];
    for page in 0..pages {
        let seat = page % hands.len();
        if seat == 0 {
            draws.shuffle(&mut hands);
        }
        hands[seat].push(page);
    }
    hands
}

type Windows = Box<dyn Iterator<Item = Result<Arc<Batch>>> + Send>;

/// One pass over a [`Store`].
pub struct Pass {
    windows: Windows,
    window: Arc<Batch>,
    /// The window's rows still to come, the next one last.
    queue: Vec<usize>,
    draws: Option<Stream>,
}

impl Pass {
    /// The next row and its payload, if any.
    ///
    /// # Errors
    /// If the temporary file cannot be read.
    #[inline]
    pub fn next_row(&mut self) -> Result<Option<(SparseRow<'_>, &[u8])>> {
        if self.queue.is_empty() {
            self.next_window()?;
        }
        self.window.prefetch(&self.queue);
        Ok(self.queue.pop().map(|row| (self.window.rows().row(row), self.window.payload(row))))
    }

    /// Overwrites `batch` with the next `size` rows, or all that remain. False if none do.
    ///
    /// # Errors
    /// As for [`next_row`](Self::next_row).
    pub fn next_batch(&mut self, size: usize, batch: &mut Batch) -> Result<bool> {
        batch.clear();
        while batch.len() < size
            && let Some((row, payload)) = self.next_row()?
        {
            batch.push(row, payload);
        }
        Ok(!batch.is_empty())
    }

    /// Like [`next_batch`](Self::next_batch), without the payloads.
    ///
    /// # Errors
    /// As for [`next_row`](Self::next_row).
    pub fn next_rows(&mut self, size: usize, rows: &mut SparseRows) -> Result<bool> {
        rows.clear();
        while rows.len() < size
            && let Some((row, _)) = self.next_row()?
        {
            rows.push(row);
        }
        Ok(!rows.is_empty())
    }

    fn next_window(&mut self) -> Result<()> {
        // Frees the old window before the new one is read.
        self.window = Arc::default();
        self.window = self.windows.next().transpose()?.unwrap_or_default();
        self.queue.extend((0..self.window.len()).rev());
        if let Some(draws) = &mut self.draws {
            draws.shuffle(&mut self.queue);
        }
        Ok(())
    }
}
