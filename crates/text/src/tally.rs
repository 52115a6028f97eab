//! A document's terms as counts in ascending order, without sorting.

use numerics::sparse::SparseRows;

/// Counts by term, under two levels of bits that say where they are not zero.
pub(crate) struct Tally {
    counts: Vec<u32>,
    terms: Vec<u64>,
    groups: Vec<u64>,
    used_groups: Vec<usize>,
}

impl Tally {
    pub(crate) fn new(terms: usize) -> Self {
        let bits = |per_word| vec![0; terms.div_ceil(per_word)];
        Self {
            counts: vec![0; terms],
            terms: bits(64),
            groups: bits(64 * 64),
            used_groups: Vec::new(),
        }
    }

    /// Adds a row with the counts of `terms` to `rows`.
    pub(crate) fn push_row(&mut self, terms: &[u32], rows: &mut SparseRows) {
        for term in terms.iter().map(|&term| term as usize) {
            self.counts[term] += 1;
            self.terms[term / 64] |= 1 << (term % 64);
            self.groups[term / 4096] |= 1 << (term / 64 % 64);
        }
        self.used_groups.clear();
        for (word, bits) in self.groups.iter_mut().enumerate() {
            while *bits != 0 {
                self.used_groups.push(64 * word + bits.trailing_zeros() as usize);
                *bits &= *bits - 1;
            }
        }
        // One flat loop, as the end of a loop for each group could not be predicted.
        let mut at = 0;
        while let Some(&group) = self.used_groups.get(at) {
            let bits = &mut self.terms[group];
            let term = 64 * group + bits.trailing_zeros() as usize;
            *bits &= *bits - 1;
            at += usize::from(*bits == 0);
            rows.push_entry(term as u32, std::mem::take(&mut self.counts[term]) as f32);
        }
        rows.end_row();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn it_agrees_with_sorting(terms in proptest::collection::vec(0..95_u32, 0..200)) {
            let (mut tally, mut rows, mut sorted) = (Tally::new(9000), SparseRows::new(), SparseRows::new());
            for document in terms.chunks(60) {
                let document: Vec<_> = document.iter().map(|term| term * term).collect();
                tally.push_row(&document, &mut rows);
                document.iter().for_each(|&term| sorted.push_entry(term, 1.0));
                sorted.end_row_sorted();
            }
            assert_eq!(rows, sorted);
        }
    }
}
