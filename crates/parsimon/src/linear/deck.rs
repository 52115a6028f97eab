//! Packed rows dealt into piles, so that a shuffled pass jumps about in only one pile at a time.
//!
//! Jumping about in all the rows misses every cache, which costs more than learning a short row.

use formats::spill::{MEMORY_BUDGET, Order, Pass, Spill, Store};
use numerics::random::{Stream, derive_seed};
use numerics::sparse::SparseRow;

use super::Result;

const PILES: usize = 16;

/// Gives each run of `SEATS` rows every seat once, from a start that defeats any period in a file.
#[derive(Default)]
pub(super) struct Dealer<const SEATS: usize> {
    dealt: u64,
    start: u64,
}

impl<const SEATS: usize> Dealer<SEATS> {
    #[inline]
    pub fn next_seat(&mut self) -> usize {
        let seats = SEATS as u64;
        if self.dealt.is_multiple_of(seats) {
            self.start = derive_seed(self.dealt, [seats]) % seats;
        }
        self.dealt += 1;
        ((self.start + self.dealt) % seats) as usize
    }
}

pub(super) struct OpenDeck {
    piles: [Spill; PILES],
    dealer: Dealer<PILES>,
}

impl Default for OpenDeck {
    fn default() -> Self {
        let piles = std::array::from_fn(|_| Spill::with_budget(MEMORY_BUDGET / PILES));
        Self { piles, dealer: Dealer::default() }
    }
}

impl OpenDeck {
    pub fn len(&self) -> u64 {
        self.dealer.dealt
    }

    #[inline]
    pub fn push(&mut self, packed: &[u8]) -> Result<()> {
        Ok(self.piles[self.dealer.next_seat()].push(SparseRow::default(), packed)?)
    }

    pub fn finish(self) -> Result<Deck> {
        Ok(Deck(self.piles.into_iter().map(Spill::finish).collect::<Result<_, _>>()?))
    }
}

pub(super) struct Deck(Vec<Store>);

impl Deck {
    pub fn len(&self) -> u64 {
        self.0.iter().map(Store::len).sum()
    }

    /// Shows `take` every row, shuffled if there is a `seed` and otherwise as they were pushed.
    pub fn each<E: From<formats::Error>>(
        &self,
        seed: Option<u64>,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(mut draws) = seed.map(Stream::new) else {
            let mut passes: Vec<Pass> =
                self.0.iter().map(|pile| pile.pass(Order::Original)).collect();
            let mut dealer = Dealer::<PILES>::default();
            while let Some((_, packed)) = passes[dealer.next_seat()].next_row()? {
                take(packed)?;
            }
            return Ok(());
        };
        let mut piles: Vec<_> = self.0.iter().collect();
        draws.shuffle(&mut piles);
        for pile in piles {
            let mut pass = pile.pass(Order::Shuffled { seed: draws.bits() });
            while let Some((_, packed)) = pass.next_row()? {
                take(packed)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_has_every_row_once_and_in_order_unless_shuffled() {
        let mut open = OpenDeck::default();
        (0..=200).for_each(|row| open.push(&[row]).unwrap());
        let deck = open.finish().unwrap();
        let [original, mut shuffled] = [None, Some(1)].map(|seed| {
            let mut rows = Vec::new();
            let keep = |row: &[u8]| {
                rows.push(row[0]);
                Ok::<_, formats::Error>(())
            };
            deck.each(seed, keep).unwrap();
            rows
        });
        assert!(original.iter().copied().eq(0..=200) && !shuffled.is_sorted());
        shuffled.sort_unstable();
        assert_eq!(shuffled, original);
    }
}
