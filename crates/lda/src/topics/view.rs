//! What inference sees of a model: one row for each term of a batch.

use fearless_simd::{Level, dispatch, prelude::*};
use fearless_simd_macros::simd;
use numerics::simd::{Block, BlockMatrix, digamma, exp, flat_mut};
use rayon::prelude::*;

use super::Topics;
use crate::kernels::{largest, padded, prefetch_row};

/// The least weight in a row whose largest is 1. The product of two is still a normal number.
pub(crate) const FLOOR: f32 = 1e-17;
const TASK_TERMS: usize = 256;
const AHEAD: usize = 4;

/// How weights `λ` are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    /// `λₖⱼ / Σⱼ λₖⱼ`.
    Mean,
    /// `exp(ψ(λₖⱼ) − ψ(Σⱼ λₖⱼ))`.
    ExpectedLog,
}

/// A row for each slot. Each is scaled to a largest weight of 1, which no inference notices.
#[derive(Debug, Default)]
pub(crate) struct View {
    pub(crate) rows: BlockMatrix,
}

/// For each topic, and zero in the padding unless said.
struct Factors {
    gains: Vec<Block>,
    offsets: Vec<Block>,
    /// Subtracted from a logarithm; huge in the padding.
    log_totals: Option<Vec<Block>>,
    floors: Vec<Block>,
}

impl View {
    pub(crate) fn read(&mut self, level: Level, topics: &Topics, terms: &[u32], reading: Reading) {
        let floors = padded(topics.columns.iter().map(|_| f64::from(FLOOR)));
        let factors = match reading {
            Reading::Mean => {
                let (gains, offsets) = topics.to_probability();
                Factors { gains, offsets, log_totals: None, floors }
            }
            Reading::ExpectedLog => {
                let mut log_totals = padded(
                    topics
                        .totals()
                        .into_iter()
                        .map(|total| numerics::math::digamma(total.max(1e-10))),
                );
                flat_mut(&mut log_totals)[topics.topics()..].fill(1e30);
                let gains = padded(topics.columns.iter().map(|column| column.scale));
                let offsets = padded(topics.columns.iter().map(|column| column.offset));
                Factors { gains, offsets, log_totals: Some(log_totals), floors }
            }
        };
        self.rows.recycle(terms.len(), topics.topics());
        let tasks = self.rows.blocks_mut().par_chunks_mut(TASK_TERMS * topics.stored.width());
        tasks.zip(terms.par_chunks(TASK_TERMS)).for_each(|(rows, terms)| {
            dispatch!(level, simd => read_rows(simd, &topics.stored, terms, &factors, rows));
        });
    }
}

#[simd]
fn read_rows<S: Simd>(
    simd: S,
    stored: &BlockMatrix,
    terms: &[u32],
    factors: &Factors,
    rows: &mut [Block],
) {
    for (slot, row) in rows.chunks_exact_mut(stored.width()).enumerate() {
        prefetch_row(stored.row(terms[(slot + AHEAD).min(terms.len() - 1)] as usize));
        let source =
            stored.row(terms[slot] as usize).iter().zip(&factors.gains).zip(&factors.offsets);
        for (block, ((stored, gain), offset)) in row.iter_mut().zip(source) {
            block.store(stored.load(simd) * gain.load(simd) + offset.load(simd));
        }
        if let Some(log_totals) = &factors.log_totals {
            for (block, log_total) in row.iter_mut().zip(log_totals) {
                block.store(digamma(block.load(simd).max(1e-10)) - log_total.load(simd));
            }
            let top = largest(simd, row);
            for (block, floor) in row.iter_mut().zip(&factors.floors) {
                block.store(exp(block.load(simd) - top).max(floor.load(simd)));
            }
        } else {
            let inverse = 1.0 / largest(simd, row);
            for (block, floor) in row.iter_mut().zip(&factors.floors) {
                block.store((block.load(simd) * inverse).max(floor.load(simd)));
            }
        }
    }
}
