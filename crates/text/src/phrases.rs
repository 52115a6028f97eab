//! Finding the pairs of words that mostly go together.

use numerics::math::ln;

use crate::Replay;
use crate::count::{Role, UNSEEN};
use crate::lexicon::{is_joined, word_of};

/// Fewer occurrences could be chance, or one author's habit.
const MIN_COUNT: u8 = 10;

/// Normalised pointwise mutual information: 0 for independent words, 1 for inseparable ones.
/// "hard drive" scores about 0.6 in computer talk, and "new york" 0.8.
const MIN_ASSOCIATION: f64 = 0.6;

/// A larger corpus is sampled evenly down to this, which bounds the memory.
const SAMPLE_TOKENS: u64 = 16_000_000;

/// The pairs of terms that are phrases, with their counts in the whole corpus, in order.
///
/// `roles` are by word and `counts` by term; `tokens` is the length of the corpus.
pub(crate) fn find<R: Replay>(
    corpus: &R,
    roles: &[Role],
    counts: &[u64],
    tokens: u64,
) -> Result<Vec<([u32; 2], u64)>, R::Error> {
    // Only a word that is frequent itself can be part of a frequent pair.
    let is_frequent = |term: u32| counts.get(term as usize).is_some_and(|&n| n >= MIN_COUNT.into());
    let parts: Vec<_> =
        roles.iter().map(|role| if is_frequent(role.term) { role.term } else { UNSEEN }).collect();
    let stride = tokens.div_ceil(SAMPLE_TOKENS).max(1);
    let (mut pairs, mut length, mut document, mut sampled) = (Vec::new(), 0, 0, 0);
    // About one token in three ends a pair.
    pairs.reserve((tokens / stride / 2) as usize);
    corpus.replay(|sequence| {
        document += 1;
        if document % stride != 0 {
            return;
        }
        sampled += sequence.len() as u64;
        pairs.resize(pairs.len().max(length + sequence.len()), 0);
        let mut first = UNSEEN;
        for &token in sequence {
            let second = parts[word_of(token)];
            pairs[length] = u64::from(first) << 32 | u64::from(second);
            let are_parts = (first != UNSEEN) & (second != UNSEEN) & (first != second);
            length += usize::from(are_parts & is_joined(token));
            first = second;
        }
    })?;
    pairs.truncate(length);
    drop_rare(&mut pairs);
    pairs.sort_unstable();

    let scale = if stride == 1 { 1.0 } else { (tokens as f64 / sampled as f64).max(1.0) };
    let phrases =
        pairs.chunk_by(u64::eq).filter(|run| run.len() >= MIN_COUNT.into()).filter_map(|run| {
            let (pair, count) = ([(run[0] >> 32) as u32, run[0] as u32], run.len() as f64 * scale);
            let [first, second] = pair.map(|term| counts[term as usize] as f64 / tokens as f64);
            let joint = count / tokens as f64;
            (ln(joint / (first * second)) >= -MIN_ASSOCIATION * ln(joint))
                .then_some((pair, count as u64))
        });
    Ok(phrases.collect())
}

/// Removes most of the pairs that are too rare, and no others, far faster than sorting could.
fn drop_rare(pairs: &mut Vec<u64>) {
    let bits = (pairs.len() / 2).max(2).ilog2();
    let slot = |pair: u64| (pair.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - bits)) as usize;
    let mut tallies = vec![0_u8; 1 << bits];
    for &pair in pairs.iter() {
        tallies[slot(pair)] = tallies[slot(pair)].saturating_add(1);
    }
    pairs.retain(|&pair| tallies[slot(pair)] >= MIN_COUNT);
}
