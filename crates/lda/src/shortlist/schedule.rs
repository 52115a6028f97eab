//! What the default learner chooses for itself, and how fast each term learns.

use numerics::math::pow;

use super::Effort;
use crate::topics::Blend;
use crate::{Census, Settings};

/// `η`. Unlike the paper's `1/K`, it does not smooth few topics more than many.
pub(crate) const TERM_PRIOR: f64 = 0.01;
const ROUNDS: usize = 4;
/// With more topics than this, each covers less of a document, which then needs a longer list.
const MANY_TOPICS: usize = 256;
/// A pass has at least this many batches, of at least this many documents.
const LEAST_BATCHES: f64 = 16.0;
const LEAST_BATCH: f64 = 16.0;
/// A stream starts with no counts to steady it, so its first batches must be larger.
const LEAST_STREAM_BATCH: f64 = 256.0;

/// The blocks of 16 topics in the list of a document with this many distinct terms.
#[inline]
pub(super) fn list_blocks(entries: usize) -> usize {
    (entries / 256).isqrt() + 1
}

pub(crate) fn effort(settings: &Settings) -> Effort {
    Effort {
        spare_blocks: usize::from(settings.topics > MANY_TOPICS),
        rounds: settings.iterations.unwrap_or(ROUNDS),
    }
}

/// The documents that fill a batch. Each distinct term of a batch costs a whole row of topics, so
/// more topics call for more entries.
fn full_batch(documents: u64, entries: u64, topics: usize) -> f64 {
    let batch_entries = 80_000.0 * (topics as f64 / 200.0).clamp(1.0, 8.0);
    batch_entries * documents as f64 / entries.max(1) as f64
}

pub(crate) fn batch_size(census: &Census, topics: usize) -> usize {
    let full = full_batch(census.documents(), census.entries(), topics);
    full.min(census.documents() as f64 / LEAST_BATCHES).max(LEAST_BATCH) as usize
}

/// The size of a stream's next batch, after `seen` documents, given some that have arrived.
pub(crate) fn stream_batch_size(seen: u64, documents: u64, entries: u64, topics: usize) -> usize {
    let growing = (seen as f64 / 8.0).max(LEAST_STREAM_BATCH);
    full_batch(documents, entries, topics).min(growing).max(LEAST_BATCH) as usize
}

/// A larger corpus needs fewer passes, since its later documents do the work of another pass.
pub(crate) fn passes(census: &Census) -> usize {
    (16.0 * pow(census.documents() as f64 / 20_000.0, -0.4)).clamp(3.0, 100.0).round() as usize
}

/// A term's row is the mean of its latest shares. This says how many tokens that mean covers.
///
/// A short window lets the topics move, and its noise shakes them out of poor optima; a long one
/// settles them. So the window grows through training.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Window {
    /// At most this share of the term's tokens in the corpus.
    share: f32,
    /// At most this many tokens.
    tokens: f32,
}

impl Window {
    /// The window when `progress` of the training, from 0 to 1, is done.
    pub(crate) fn at(progress: f64) -> Self {
        let between = |first: f64, last: f64| (first * pow(last / first, progress)) as f32;
        Self { share: between(0.05, 0.4), tokens: between(20.0, 600.0) }
    }

    /// For a term with `total` tokens in the corpus, of which the batch has `seen`.
    #[inline(always)]
    pub(crate) fn blend(self, total: f32, seen: f32) -> Blend {
        let (total, by_share) = (total.max(seen), self.share * total);
        let window = by_share * self.tokens / (by_share + self.tokens);
        let inverse = 1.0 / (seen + window);
        Blend { kept: window * inverse, gained: total * inverse, restored: seen * inverse }
    }
}

/// On a stream, a term's row grows from its `mass` by the `seen` tokens. Its window is half the
/// mass for a rare term, and twice the mass's root for a common one.
#[inline(always)]
pub(crate) fn stream_blend(mass: f32, seen: f32) -> Blend {
    let window_share = 1.0 / (2.0 + mass.sqrt() / 2.0);
    let growth = (mass + seen) / (window_share * mass + seen);
    Blend { kept: window_share * growth, gained: growth, restored: 0.0 }
}
