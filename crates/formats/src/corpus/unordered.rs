//! Sorting entries by document, in bounded memory: sorted runs on disk, then a merge.

use numerics::sparse::SparseRows;

use super::triplets::Triplet;
use crate::Result;
use crate::spill::{Batch, MEMORY_BUDGET, Order, Pass, Spill};

/// 48 MiB of entries.
const RUN_ENTRIES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Runs {
    waiting: Vec<Triplet>,
    sorted: Vec<Run>,
}

/// Parts of documents in ascending order, each with its document's number as the payload.
struct Run {
    pass: Pass,
    head: Batch,
}

impl Runs {
    /// Takes every entry out of `triplets`.
    pub(super) fn add(&mut self, triplets: &mut Vec<Triplet>) -> Result<()> {
        self.waiting.append(triplets);
        if self.waiting.len() >= RUN_ENTRIES { self.end_run(0) } else { Ok(()) }
    }

    fn end_run(&mut self, memory_budget: usize) -> Result<()> {
        self.waiting.sort_unstable_by_key(|&(document, term, _)| (document, term));
        let (mut spill, mut part) = (Spill::with_budget(memory_budget), SparseRows::new());
        for entries in self.waiting.chunk_by(|a, b| a.0 == b.0) {
            part.clear();
            part.push_row(entries.iter().map(|&(_, term, count)| (term, count)));
            spill.push(part.row(0), &entries[0].0.to_le_bytes())?;
        }
        self.waiting.clear();
        let mut run = Run { pass: spill.finish()?.pass(Order::Original), head: Batch::default() };
        run.pass.next_batch(1, &mut run.head)?;
        self.sorted.push(run);
        Ok(())
    }

    pub(super) fn merge(mut self) -> Result<Merge> {
        self.end_run(MEMORY_BUDGET)?;
        Ok(Merge(self.sorted))
    }
}

pub(super) struct Merge(Vec<Run>);

impl Merge {
    /// Adds the entries of `document` to the row being built. Documents must be taken in order.
    pub(super) fn take(&mut self, document: u32, rows: &mut SparseRows) -> Result<()> {
        for Run { pass, head } in &mut self.0 {
            if !head.is_empty() && head.payload(0) == document.to_le_bytes() {
                head.rows().row(0).iter().for_each(|(term, count)| rows.push_entry(term, count));
                pass.next_batch(1, head)?;
            }
        }
        Ok(())
    }
}
