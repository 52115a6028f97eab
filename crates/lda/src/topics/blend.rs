//! Every way in which the weights change.

use std::ops::Range;

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, BlockMatrix, flat, flat_mut};
use rayon::prelude::*;

use super::Topics;
use crate::batch::{pieces, runs};
use crate::kernels::{padded, prefetch_row, splat, sum};

/// Below this, a topic's scale is folded into its stored weights.
const LEAST_SCALE: f64 = 1e-9;
/// Smaller weights become zero before they can turn subnormal, which is slow.
const LEAST_WEIGHT: f32 = 1e-25;
/// Terms in one task. It is fixed, since the totals are summed task by task.
const TASK_TERMS: usize = 256;
/// How many terms ahead a row is prefetched.
const AHEAD: usize = 4;

/// A term's new row is `kept·row + gained·sums + restored·settled`.
#[derive(Clone, Copy)]
pub(crate) struct Blend {
    pub(crate) kept: f32,
    pub(crate) gained: f32,
    pub(crate) restored: f32,
}

/// How a batch's sums enter the rows of its terms.
pub(crate) struct Rule<'a, F> {
    /// The blend for a term, given its id, the sum of its row, and the total of its sums.
    pub(crate) per_term: F,
    /// A further factor on the sums, for each topic.
    pub(crate) gains: &'a [f64],
    /// Rows to restore from.
    pub(crate) settled: Option<&'a BlockMatrix>,
}

impl Topics {
    /// Multiplies each topic's weights by its `kept`, and adds `added` to every weight.
    pub(crate) fn shrink(&mut self, kept: &[f64], added: f64) {
        for (column, kept) in self.columns.iter_mut().zip(kept) {
            column.scale *= kept;
            column.offset = column.offset * kept + added;
        }
        if self
            .columns
            .iter()
            .any(|column| !(LEAST_SCALE..1.0 / LEAST_SCALE).contains(&column.scale))
        {
            let scales: Vec<f64> = self
                .columns
                .iter_mut()
                .map(|column| std::mem::replace(&mut column.scale, 1.0))
                .collect();
            self.rewrite(0..self.terms(), |_, row| {
                for (weight, scale) in row.iter_mut().zip(&scales) {
                    let folded = (f64::from(*weight) * scale) as f32;
                    *weight = if folded < LEAST_WEIGHT { 0.0 } else { folded };
                }
            });
        }
    }

    /// Adds zero rows up to `terms`, and returns the new ones.
    pub(crate) fn extend(&mut self, terms: usize) -> Range<usize> {
        let added = self.terms()..terms.max(self.terms());
        self.stored.reshape(added.end, self.topics());
        added
    }

    /// Lets `edit` change the stored row of each of `terms`.
    pub(crate) fn rewrite(&mut self, terms: Range<usize>, edit: impl Fn(usize, &mut [f32]) + Sync) {
        let (topics, width) = (self.topics(), self.stored.width());
        let rows =
            self.stored.blocks_mut()[terms.start * width..terms.end * width].par_chunks_mut(width);
        rows.zip(terms)
            .with_min_len(TASK_TERMS)
            .for_each(|(row, term)| edit(term, &mut flat_mut(row)[..topics]));
        self.recount();
    }

    /// Sums the columns afresh, which clears the rounding that updates leave in their totals.
    pub(crate) fn recount(&mut self) {
        let parts: Vec<Vec<f64>> = runs(0..self.terms(), 16 * TASK_TERMS)
            .into_par_iter()
            .map(|terms| column_sums(&self.stored, terms))
            .collect();
        for (topic, column) in self.columns.iter_mut().enumerate() {
            column.stored_total = parts.iter().map(|part| part[topic]).sum();
        }
    }

    /// Blends sums into the rows of the ascending `terms`. `add_sums` adds those of the term in a
    /// slot to a row of zeros.
    pub(crate) fn blend<F: Fn(usize, f32, f32) -> Blend + Sync>(
        &mut self,
        level: Level,
        terms: &[u32],
        add_sums: impl Fn(usize, &mut [Block]) + Sync,
        rule: &Rule<'_, F>,
    ) {
        let gains =
            padded(self.columns.iter().zip(rule.gains).map(|(column, gain)| gain / column.scale));
        let (width, tasks) = (self.stored.width(), runs(0..terms.len(), TASK_TERMS));
        let end = |slots: usize| slots.checked_sub(1).map_or(0, |last| terms[last] as usize + 1);
        let lengths = tasks.iter().map(|slots| (end(slots.end) - end(slots.start)) * width);
        let regions = pieces(self.stored.blocks_mut(), lengths);
        let changes: Vec<Vec<Block>> = (tasks.par_iter().zip(regions))
            .map(|(slots, rows)| {
                let task = Task {
                    first_term: end(slots.start),
                    slots: slots.clone(),
                    terms,
                    gains: &gains,
                };
                dispatch!(level, simd => blend_rows(simd, &task, rows, &add_sums, rule))
            })
            .collect();
        for (topic, column) in self.columns.iter_mut().enumerate() {
            let change: f64 = changes.iter().map(|change| f64::from(flat(change)[topic])).sum();
            column.stored_total = (column.stored_total + change).max(0.0);
        }
    }
}

/// The sum of each column over `rows`.
pub(crate) fn column_sums(matrix: &BlockMatrix, rows: Range<usize>) -> Vec<f64> {
    let mut sums = vec![0.0; matrix.columns()];
    for row in rows {
        sums.iter_mut().zip(matrix.values(row)).for_each(|(sum, &value)| *sum += f64::from(value));
    }
    sums
}

struct Task<'a> {
    first_term: usize,
    slots: Range<usize>,
    terms: &'a [u32],
    gains: &'a [Block],
}

/// Returns the change in each column's total.
#[simd]
fn blend_rows<S: Simd, A: Fn(usize, &mut [Block]), F: Fn(usize, f32, f32) -> Blend>(
    simd: S,
    task: &Task<'_>,
    rows: &mut [Block],
    add_sums: &A,
    rule: &Rule<'_, F>,
) -> Vec<Block> {
    let width = task.gains.len();
    let (mut change, zeros) = (vec![Block::ZERO; width], vec![Block::ZERO; width]);
    // Sums are made a term early, so that their scalar stores land before vectors load them.
    let (mut sums, mut next_sums) = (zeros.clone(), zeros.clone());
    add_sums(task.slots.start, &mut next_sums);
    for slot in task.slots.clone() {
        std::mem::swap(&mut sums, &mut next_sums);
        let start_of = |slot: usize| (task.terms[slot] as usize - task.first_term) * width;
        prefetch_row(&rows[start_of((slot + AHEAD).min(task.slots.end - 1))..][..width]);
        if slot + 1 < task.slots.end {
            add_sums(slot + 1, &mut next_sums);
        }
        let (term, row) = (task.terms[slot] as usize, &mut rows[start_of(slot)..][..width]);
        let blend = (rule.per_term)(term, sum(simd, row), sum(simd, &sums));
        let settled = rule
            .settled
            .filter(|settled| term < settled.rows())
            .map_or(&zeros[..], |settled| settled.row(term));
        let (settled, sums, change) = (&settled[..width], &mut sums[..width], &mut change[..width]);
        for block in 0..width {
            let old = row[block].load(simd);
            let gained = sums[block].load(simd) * task.gains[block].load(simd) * blend.gained;
            let new = old * blend.kept + gained + settled[block].load(simd) * blend.restored;
            let new = new.simd_lt(LEAST_WEIGHT).select(splat(simd, 0.0), new);
            row[block].store(new);
            change[block].store(change[block].load(simd) + (new - old));
            sums[block] = Block::ZERO;
        }
    }
    change
}
