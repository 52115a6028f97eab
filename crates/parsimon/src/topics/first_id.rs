//! Notices an LDA-C file that counts its terms from 1, which would shift every name by one.

use numerics::sparse::SparseRows;

use super::error::unsuitable;
use super::source::Stream;

/// Fewer entries than this say too little.
const LEAST_ENTRIES: u64 = 2000;
/// Common words are short, and their neighbours in a sorted vocabulary less so. Names that shrink
/// to this share of their length under a shift were probably meant to be shifted.
const SHRINKAGE: f64 = 0.9;

/// Passes `chunks` on, and ends with an error if they never use id 0 and fit `names` better from 1.
pub(super) fn doubting_zero(
    mut chunks: Stream<SparseRows>,
    names: &[String],
    file: String,
) -> Stream<SparseRows> {
    let lengths: Vec<u64> = names.iter().map(|name| name.len() as u64).collect();
    let (mut in_doubt, mut entries, mut as_read, mut shifted) = (true, 0, 0, 0);
    Box::new(std::iter::from_fn(move || {
        let chunk = chunks.next();
        match &chunk {
            Some(Ok(rows)) if in_doubt => {
                let terms = rows.entries().indices;
                in_doubt = !terms.contains(&0);
                entries += terms.len() as u64;
                for pair in terms.iter().filter_map(|&term| {
                    lengths.get((term as usize).checked_sub(1)?..=term as usize)
                }) {
                    (shifted, as_read) = (shifted + pair[0], as_read + pair[1]);
                }
            }
            None if in_doubt
                && entries >= LEAST_ENTRIES
                && (shifted as f64) < SHRINKAGE * as_read as f64 =>
            {
                in_doubt = false;
                return Some(unsuitable(format!(
                    "{file} seems to count its terms from 1: it never uses 0, and fits its vocabulary better that way. \
                     Say which with --first-id 1 or --first-id 0"
                )));
            }
            Some(Err(_)) => in_doubt = false,
            _ => {}
        }
        chunk
    }))
}
