//! Inference for one document, with the topics fixed.
//!
//! Run any of these with [`Topics::infer_with`](crate::Topics::infer_with), or learn with it
//! through [`Learner::step_with`](crate::Learner::step_with). Below, a document has `J` distinct
//! terms with counts `dⱼ`, `Wₖⱼ` is the weight of term `j` in topic `k` of `K`, and `α` is the
//! prior on the mixture `θ`.
//!
//! ```
//! use lda::inference::VertexPicking;
//! use lda::{Schedule, SparseRows, TopicMatrix, Topics};
//!
//! let matrix = TopicMatrix::from_topic_major(&[0.9, 0.1, 0.1, 0.9], 2);
//! let topics = Topics::from_matrix(&matrix, &[1.0, 1.0])?;
//! let mut documents = SparseRows::new();
//! documents.push_row([(0, 70.0), (1, 30.0)]);
//!
//! let gs_opt = VertexPicking::new(Schedule::gs_opt(0.5, 0.3)?, 1000);
//! let mixture = topics.infer_with(&gs_opt, &documents, 0)?;
//! assert!((mixture[0] - 0.75).abs() < 0.01);
//! # Ok::<(), lda::Error>(())
//! ```

mod collapsed;
mod gibbs;
mod picking;
mod scvb0;
mod variational;

pub use collapsed::Collapsed;
pub use gibbs::Gibbs;
pub use picking::{Oracle, VertexPicking};
pub use scvb0::Scvb0;
pub use variational::{SmoothedEm, Variational};

use fearless_simd::Level;
use numerics::random::Stream;
use numerics::simd::{Block, BlockMatrix, flat};

/// A way to find a document's mixture of topics.
pub trait Inference: Sync {
    /// Overwrites `mixture` with a share for each topic. The shares must not be negative, and
    /// must sum to 1. The document has at least one term.
    fn infer(&self, document: &Document<'_>, scratch: &mut Scratch, mixture: &mut [f32]);

    /// Whether [`infer`](Self::infer) also fills [`Scratch::shares`]. If not, a learner shares each
    /// term among the topics in proportion to `θₖWₖⱼ`.
    fn shares_terms(&self) -> bool {
        false
    }

    /// Whether `W` should be `exp E[ln β]` under the learner's posterior, rather than the mean.
    fn reads_expected_logs(&self) -> bool {
        false
    }
}

/// A document's terms, with their weights in each topic.
pub struct Document<'a> {
    /// Padded to whole tiles with rows that count for nothing.
    pub(crate) rows: &'a [&'a [Block]],
    /// The next document's rows, to prefetch.
    pub(crate) upcoming: &'a [&'a [Block]],
    pub(crate) counts: &'a [Block],
    pub(crate) len: usize,
    pub(crate) prior: &'a [Block],
    pub(crate) topics: usize,
    pub(crate) stream: Stream,
    pub(crate) level: Level,
}

impl Document<'_> {
    /// Each distinct term's count, and its weight in each topic. A term's weights are positive,
    /// and are scaled so that the largest is 1.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (f32, &[f32])> + Clone {
        self.counts().iter().zip(self.rows).map(|(&count, row)| (count, &flat(row)[..self.topics]))
    }

    /// The prior `α` of each topic.
    pub fn prior(&self) -> &[f32] {
        &flat(self.prior)[..self.topics]
    }

    /// This document's own random stream, from its start.
    pub fn stream(&self) -> Stream {
        self.stream.clone()
    }

    #[inline(always)]
    fn counts(&self) -> &[f32] {
        &flat(self.counts)[..self.len]
    }

    /// Blocks in a row.
    #[inline(always)]
    fn width(&self) -> usize {
        self.prior.len()
    }
}

/// A thread's working memory, which one document leaves to the next.
#[derive(Debug, Default)]
pub struct Scratch {
    pub(crate) shares: BlockMatrix,
    vectors: [Vec<Block>; 4],
    picking: picking::Memory,
    gibbs: gibbs::Memory,
}

impl Scratch {
    /// Where an inference leaves `φ`: for each term of `document`, a row of shares that sum to 1.
    /// The rows start as zeros.
    pub fn shares(&mut self, document: &Document<'_>) -> impl Iterator<Item = &mut [f32]> {
        let topics = document.topics;
        self.shares.reshape(document.len, topics);
        self.shares.blocks_mut().fill(Block::ZERO);
        self.shares
            .blocks_mut()
            .chunks_exact_mut(document.width())
            .map(move |row| &mut numerics::simd::flat_mut(row)[..topics])
    }
}

/// A sweep that moves the counts by less than this, for each topic on average, is the last.
/// It is the threshold of Hoffman, Blei and Bach (2010).
const TOLERANCE: f32 = 1e-3;

/// Sets `mixture ∝ prior + counts`.
#[inline(always)]
fn smoothed(prior: &[Block], counts: &[Block], mixture: &mut [f32]) {
    for (share, (prior, count)) in mixture.iter_mut().zip(flat(prior).iter().zip(flat(counts))) {
        *share = prior + count.max(0.0);
    }
    normalize(mixture);
}

#[inline(always)]
pub(crate) fn normalize(shares: &mut [f32]) {
    let inverse = (1.0 / numerics::sparse::total(shares)) as f32;
    shares.iter_mut().for_each(|share| *share *= inverse);
}

/// Overwrites `values` with uniform draws from `(0, 1)`, two from each random word.
#[inline(always)]
pub(crate) fn fill_uniform(stream: &mut Stream, values: &mut [f32]) {
    let uniform = |bits: u32| ((bits >> 9) as f32 + 0.5) / (1 << 23) as f32;
    for pair in values.chunks_mut(2) {
        let bits = stream.bits();
        pair.iter_mut()
            .zip([bits as u32, (bits >> 32) as u32])
            .for_each(|(value, bits)| *value = uniform(bits));
    }
}

/// Overwrites `values` with draws from Gamma(shape 100, scale 0.01), which lie near 1.
pub(crate) fn fill_gamma(stream: &mut Stream, values: &mut [f32]) {
    values.fill_with(|| (stream.gamma(100.0) / 100.0) as f32);
}

/// The sum of `|a − b|`.
#[inline(always)]
fn distance<S: fearless_simd::Simd>(simd: S, a: &[Block], b: &[Block]) -> f32 {
    use fearless_simd::prelude::*;
    let mut total = crate::kernels::splat(simd, 0.0);
    for (a, b) in a.iter().zip(b) {
        total += (a.load(simd) - b.load(simd)).abs();
    }
    total.reduce_sum()
}
