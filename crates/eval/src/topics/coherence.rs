//! Whether a topic's top words belong together, and whether topics differ.

use fearless_simd::{Simd, dispatch};
use fearless_simd_macros::simd;
use numerics::math::ln;
use numerics::sparse::SparseRows;

/// Each top word's presence in a run of documents is a row of this many 64-bit words.
const WORDS: usize = 16;

/// Normalised pointwise mutual information (NPMI) of topics' top words, in one pass over a corpus.
///
/// With `p` the share of documents that hold a word or a pair, a pair scores
/// `ln(pᵢⱼ / pᵢpⱼ) / −ln pᵢⱼ`: from −1 (never together, or a word that never occurs) to 1 (always
/// together). Memory follows the number of top words, not of documents.
#[derive(Clone, Debug)]
pub struct Coherence {
    /// Each term's place among the distinct top words, from 1; other terms share place 0.
    places: Vec<u32>,
    topics: Vec<Vec<u32>>,
    documents: u64,
    alone: Vec<u64>,
    together: Vec<u64>,
}

fn pairs(words: &[u32]) -> impl Iterator<Item = (usize, usize)> {
    (0..words.len())
        .flat_map(move |i| words[..i].iter().map(move |&other| (words[i] as usize, other as usize)))
}

impl Coherence {
    /// Prepares to score each topic's list of top terms. Ten a topic is usual.
    pub fn new(top_terms: &[Vec<u32>]) -> Self {
        let largest = top_terms.iter().flatten().max().map_or(0, |&term| term as usize);
        let (mut places, mut distinct) = (vec![0; largest + 2], 0);
        let mut place_of = |&term: &u32| {
            if places[term as usize] == 0 {
                distinct += 1;
                places[term as usize] = distinct;
            }
            places[term as usize]
        };
        let topics: Vec<Vec<u32>> =
            top_terms.iter().map(|terms| terms.iter().map(&mut place_of).collect()).collect();
        let together = vec![0; topics.iter().map(|words| pairs(words).count()).sum()];
        Self { places, topics, documents: 0, alone: vec![0; distinct as usize + 1], together }
    }

    /// Counts a batch of the reference corpus.
    pub fn add(&mut self, documents: &SparseRows) {
        let mut presence = vec![[0; WORDS]; self.alone.len()];
        let other = self.places.len() - 1;
        for first in (0..documents.len()).step_by(64 * WORDS) {
            presence.fill([0; WORDS]);
            for (bit, row) in (first..documents.len()).take(64 * WORDS).enumerate() {
                for (term, count) in documents.row(row).iter() {
                    let place = self.places[other.min(term as usize)];
                    presence[place as usize][bit / 64] |= u64::from(count > 0.0) << (bit % 64);
                }
            }
            dispatch!(numerics::simd::level(), simd => count_presence(simd, self, &presence));
        }
        self.documents += documents.len() as u64;
    }

    /// Each topic's mean over its pairs, or 0 for a topic with one word. It is never NaN.
    pub fn per_topic(&self) -> Vec<f64> {
        let sums = self.sums(0).into_iter().zip(&self.topics);
        sums.map(|(sum, words)| sum / pairs(words).count().max(1) as f64).collect()
    }

    /// The mean of [`per_topic`](Self::per_topic).
    pub fn npmi(&self) -> f64 {
        self.per_topic().iter().sum::<f64>() / self.topics.len().max(1) as f64
    }

    /// NPMI as GS-OPT's authors compute it: each joint count is raised by 1, and a topic scores
    /// the sum over its pairs rather than the mean.
    pub fn authors_npmi(&self) -> f64 {
        self.sums(1).iter().sum::<f64>() / self.topics.len().max(1) as f64
    }

    /// How many distinct top words occur in no document.
    pub fn missing_terms(&self) -> usize {
        self.alone[1..].iter().filter(|&&count| count == 0).count()
    }

    fn sums(&self, added_to_joint: u64) -> Vec<f64> {
        let ln_share = |count: u64| ln(count as f64 / self.documents as f64);
        let score = |((i, j), together): ((usize, usize), &u64)| match together + added_to_joint {
            joint if joint == 0 || self.alone[i] == 0 || self.alone[j] == 0 => -1.0,
            joint if joint >= self.documents => 1.0,
            joint => (ln_share(self.alone[i]) + ln_share(self.alone[j])) / ln_share(joint) - 1.0,
        };
        let mut together = self.together.iter();
        self.topics.iter().map(|words| pairs(words).zip(&mut together).map(score).sum()).collect()
    }
}

/// Dispatched only so that the processor's own bit count is used.
#[simd]
fn count_presence<S: Simd>(_simd: S, counts: &mut Coherence, presence: &[[u64; WORDS]]) {
    let shared = |i: usize, j: usize| -> u64 {
        (0..WORDS).map(|word| u64::from((presence[i][word] & presence[j][word]).count_ones())).sum()
    };
    for (place, alone) in counts.alone.iter_mut().enumerate() {
        *alone += shared(place, place);
    }
    for ((i, j), together) in
        counts.topics.iter().flat_map(|words| pairs(words)).zip(&mut counts.together)
    {
        *together += shared(i, j);
    }
}

/// The share of distinct words among all topics' top words: 1 if no two topics share one.
pub fn diversity(top_terms: &[Vec<u32>]) -> f64 {
    let mut terms = top_terms.concat();
    let listed = terms.len();
    terms.sort_unstable();
    terms.dedup();
    terms.len() as f64 / listed.max(1) as f64
}
