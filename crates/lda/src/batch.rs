//! A batch of documents, checked and indexed by term.

use std::ops::Range;

use numerics::sparse::SparseRow;

use crate::error::ensure;
use crate::statistics::Tally;
use crate::{Error, MAX_COUNT};

/// Smaller counts are taken as zero, which keeps every product far from underflow.
pub(crate) const MIN_COUNT: f32 = 1e-9;

/// Documents in which each term is renumbered to its slot: its rank among the batch's terms.
///
/// Terms that the model lacks, and zero counts, are left out.
#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    /// The model's id of the term in each slot, ascending.
    pub(crate) terms: Vec<u32>,
    /// Each document's entries start here, and the last one's end.
    starts: Vec<u32>,
    slots: Vec<u32>,
    counts: Vec<f32>,
}

impl Batch {
    pub(crate) fn new<'a>(
        rows: impl Iterator<Item = SparseRow<'a>> + Clone,
        vocabulary: usize,
    ) -> Result<Self, Error> {
        let entries: usize = rows.clone().map(|row| row.len()).sum();
        ensure(
            u32::try_from(entries).is_ok(),
            "a batch holds over 2^32 entries; use smaller ones",
        )?;
        let (mut slots, mut counts) = (Vec::with_capacity(entries), Vec::with_capacity(entries));
        let mut starts = vec![0];
        let is_kept = |&(term, count): &(u32, f32)| {
            (MIN_COUNT..=MAX_COUNT).contains(&count) & ((term as usize) < vocabulary)
        };
        for (document, row) in rows.enumerate() {
            if row.iter().fold(true, |all, entry| all & is_kept(&entry)) {
                slots.extend_from_slice(row.indices);
                counts.extend_from_slice(row.values);
            } else {
                check_counts(row, document)?;
                for (term, count) in row.iter().filter(is_kept) {
                    slots.push(term);
                    counts.push(count);
                }
            }
            starts.push(slots.len() as u32);
        }
        let terms = renumber(&mut slots, vocabulary);
        Ok(Self { terms, starts, slots, counts })
    }

    /// The number of documents, empty ones included.
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The entries before `document`, which may be `len()`.
    #[inline(always)]
    pub(crate) fn start(&self, document: usize) -> usize {
        self.starts[document] as usize
    }

    #[inline(always)]
    pub(crate) fn document(&self, document: usize) -> SparseRow<'_> {
        let span = self.start(document)..self.start(document + 1);
        SparseRow { indices: &self.slots[span.clone()], values: &self.counts[span] }
    }

    /// A hash of a document's content, whatever batch it is in.
    pub(crate) fn fingerprint(&self, document: usize) -> u64 {
        let entries = self.document(document).iter();
        numerics::sparse::fingerprint(
            entries.map(|(slot, count)| (self.terms[slot as usize], count)),
        )
    }

    pub(crate) fn tally(&self) -> Tally {
        Tally { documents: self.len() as u64, tokens: numerics::sparse::total(&self.counts) }
    }

    /// The uses of each slot by `documents`, in their order. `describe` is given a document, and
    /// the place and count of one of its entries.
    pub(crate) fn uses<T: Copy + Default>(
        &self,
        documents: Range<usize>,
        describe: impl Fn(usize, usize, f32) -> T,
    ) -> Uses<T> {
        let slots = &self.slots[self.start(documents.start)..self.start(documents.end)];
        let mut starts = vec![0u32; self.terms.len() + 2];
        for &slot in slots {
            starts[slot as usize + 2] += 1;
        }
        for slot in 1..starts.len() {
            starts[slot] += starts[slot - 1];
        }
        let mut uses = vec![T::default(); slots.len()];
        for document in documents {
            for (place, (slot, count)) in self.document(document).iter().enumerate() {
                let next = &mut starts[slot as usize + 1];
                uses[*next as usize] = describe(document, place, count);
                *next += 1;
            }
        }
        Uses { starts, all: uses }
    }
}

/// A batch turned term by term. Each term's sum then has one owner and one order, whatever the
/// number of threads.
pub(crate) struct Uses<T> {
    starts: Vec<u32>,
    pub(crate) all: Vec<T>,
}

impl<T> Uses<T> {
    #[inline(always)]
    pub(crate) fn span(&self, slot: usize) -> Range<usize> {
        self.starts[slot] as usize..self.starts[slot + 1] as usize
    }

    #[inline(always)]
    pub(crate) fn of(&self, slot: usize) -> &[T] {
        &self.all[self.span(slot)]
    }
}

/// `all` in runs of `size`, the last of which may be shorter.
pub(crate) fn runs(all: Range<usize>, size: usize) -> Vec<Range<usize>> {
    all.clone().step_by(size).map(|first| first..all.end.min(first + size)).collect()
}

/// The front of `items`, cut into pieces of the given lengths.
pub(crate) fn pieces<T>(
    mut items: &mut [T],
    lengths: impl Iterator<Item = usize>,
) -> Vec<&mut [T]> {
    lengths.map(|length| items.split_off_mut(..length).expect("enough items")).collect()
}

pub(crate) fn check_counts(row: SparseRow<'_>, document: usize) -> Result<(), Error> {
    // A fold without an early exit can use vectors.
    if row.values.iter().fold(true, |all, count| all & (0.0..=MAX_COUNT).contains(count)) {
        return Ok(());
    }
    let wrong = row.values.iter().find(|count| !(0.0..=MAX_COUNT).contains(*count));
    wrong.map_or(Ok(()), |&count| Err(Error::Count { document, count }))
}

/// Replaces each id with its rank among the distinct ids, and returns those.
fn renumber(ids: &mut [u32], vocabulary: usize) -> Vec<u32> {
    /// With this many times more terms than entries, sorting beats a table of all terms.
    const SPARSE: usize = 32;
    if ids.len() < vocabulary / SPARSE {
        let mut distinct = ids.to_vec();
        distinct.sort_unstable();
        distinct.dedup();
        ids.iter_mut().for_each(|id| *id = distinct.partition_point(|other| other < id) as u32);
        return distinct;
    }
    let mut ranks = vec![0u32; vocabulary];
    ids.iter().for_each(|&id| ranks[id as usize] = 1);
    let (mut distinct, mut found) = (vec![0; vocabulary.min(ids.len()) + 1], 0);
    for (id, rank) in (0..).zip(&mut ranks) {
        distinct[found as usize] = id;
        found += std::mem::replace(rank, found);
    }
    distinct.truncate(found as usize);
    ids.iter_mut().for_each(|id| *id = ranks[*id as usize]);
    distinct
}
