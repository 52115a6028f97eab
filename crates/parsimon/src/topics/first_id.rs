//! Notices an LDA-C file that counts its terms from 1, which would shift every name by one.

use numerics::sparse::SparseRows;

use super::error::unsuitable;
use super::source::Stream;

/// Fewer entries than this say too little of their words' lengths.
const LEAST_ENTRIES: u64 = 2000;
/// Common words are short, and their neighbours in a sorted vocabulary less so. Names that shrink
/// to this share of their length under a shift were probably meant to be shifted.
const SHRINKAGE: f64 = 0.9;
/// The first terms whose rank is looked at. By chance, one file in a thousand has them all among
/// its commonest tenth.
const LEADERS: usize = 3;

/// Passes `chunks` on, and ends with an error if they never use id 0 and fit `names` better from 1.
pub(super) fn doubting_zero(
    mut chunks: Stream<SparseRows>,
    names: &[String],
    file: String,
) -> Stream<SparseRows> {
    let lengths: Vec<u64> = names.iter().map(|name| name.len() as u64).collect();
    // The documents that use each id, for as long as there is doubt.
    let mut uses = Some(vec![0; names.len()]);
    Box::new(std::iter::from_fn(move || {
        let chunk = chunks.next();
        match (&chunk, uses.take()) {
            (Some(Ok(rows)), Some(mut so_far)) => {
                rows.entries().indices.iter().for_each(|&id| so_far[id as usize] += 1);
                uses = (so_far.first() == Some(&0)).then_some(so_far);
            }
            (None, Some(uses))
                if shortens_words(&uses, &lengths) || starts_with_commonest(&uses) =>
            {
                return Some(unsuitable(format!(
                    "{file} seems to count its terms from 1: it never uses 0, and fits its vocabulary better that way. \
                     Say which with --first-id 1 or --first-id 0"
                )));
            }
            _ => {}
        }
        chunk
    }))
}

/// The sign in a vocabulary that is sorted by name, or not at all.
fn shortens_words(uses: &[u64], lengths: &[u64]) -> bool {
    let letters =
        |shift| uses.iter().skip(shift).zip(lengths).map(|(n, length)| n * length).sum::<u64>();
    uses.iter().sum::<u64>() >= LEAST_ENTRIES && (letters(1) as f64) < SHRINKAGE * letters(0) as f64
}

/// The sign in a vocabulary that is sorted by frequency, whose first term would hardly be missing.
fn starts_with_commonest(uses: &[u64]) -> bool {
    let least = uses.get(1..=LEADERS).and_then(|leaders| leaders.iter().min()).map_or(0, |&n| n);
    let reaching = |bar: u64| uses.iter().filter(|&&n| n >= bar).count();
    10 * reaching(least) <= reaching(1)
}
