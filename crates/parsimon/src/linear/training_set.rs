//! Rows kept for shuffling and for several passes.

use std::ops::ControlFlow;

use numerics::sparse::SparseRow;
use prox::online::Target;

use super::census::Code;
use super::deck::{Dealer, Deck, OpenDeck};
use super::packed::pack;
use super::passes::{FOLDS, Passes};
use super::{Error, Model, Progress, Result, Schedule};

/// Collects numbered rows, packed.
#[derive(Default)]
pub(super) struct Collector {
    deck: OpenDeck,
    folds: Dealer<{ FOLDS as usize }>,
    entries: u64,
    packed: Vec<u8>,
}

/// What a [`Code::Spelling`] stands for.
#[derive(Clone, Debug)]
pub(super) enum Meaning {
    Value(f64),
    Class(usize),
    Labels(Vec<usize>),
    Unlabelled,
}

impl From<Target<'_>> for Meaning {
    fn from(target: Target<'_>) -> Self {
        match target {
            Target::Value(value) => Self::Value(value),
            Target::Class(class) => Self::Class(class),
            Target::Labels(labels) => Self::Labels(labels.into()),
        }
    }
}

/// Collected rows, and what their codes mean.
pub(super) struct Collected {
    pub deck: Deck,
    pub entries: u64,
    meanings: Vec<Meaning>,
}

impl Collector {
    pub fn rows(&self) -> u64 {
        self.deck.len()
    }

    #[inline]
    pub fn push(&mut self, row: SparseRow<'_>, code: Code, weight: f32) -> Result<()> {
        pack(&mut self.packed, self.folds.next_seat() as u8, row, code, weight);
        self.entries += row.len() as u64;
        self.deck.push(&self.packed)
    }

    pub fn finish(self, meanings: Vec<Meaning>) -> Result<Collected> {
        Ok(Collected { deck: self.deck.finish()?, entries: self.entries, meanings })
    }
}

impl Collected {
    /// The target of a row, unless it is unlabelled.
    #[inline]
    pub fn target(&self, code: Code) -> Option<Target<'_>> {
        match code {
            Code::Value(value) => Some(Target::Value(value)),
            Code::Spelling(spelling) => match &self.meanings[spelling as usize] {
                Meaning::Value(value) => Some(Target::Value(*value)),
                Meaning::Class(class) => Some(Target::Class(*class)),
                Meaning::Labels(labels) => Some(Target::Labels(labels)),
                Meaning::Unlabelled => None,
            },
        }
    }
}

/// Rows in memory, to be learnt as a file is: shuffled, and in several passes if they are few.
/// Many rows wait in a temporary file.
pub struct TrainingSet<'a> {
    model: &'a mut Model,
    collector: Collector,
    meanings: Vec<Meaning>,
}

impl<'a> TrainingSet<'a> {
    /// No rows yet, for `model`.
    pub fn new(model: &'a mut Model) -> Self {
        let meanings = (0..model.classes().len()).map(Meaning::Class).collect();
        Self { model, collector: Collector::default(), meanings }
    }

    /// Adds a row.
    ///
    /// # Errors
    /// As for [`Model::learn`], or if the temporary file cannot be written.
    #[inline]
    pub fn push(
        &mut self,
        entries: impl IntoIterator<Item = (u32, f32)>,
        target: Target<'_>,
        weight: f64,
    ) -> Result<()> {
        self.model.check(target, weight)?;
        if weight == 0.0 {
            return Ok(());
        }
        let row = self.model.row.of_given(&mut self.model.features, entries)?;
        let code = match target {
            Target::Value(value) => Code::Value(value),
            Target::Class(class) => Code::Spelling(class as u32),
            Target::Labels(_) => {
                self.meanings.push(target.into());
                Code::Spelling(self.meanings.len() as u32 - 1)
            }
        };
        self.collector.push(row, code, weight as f32)
    }

    /// Learns the rows, and returns the number of passes; `None` if `observer` stopped it.
    ///
    /// # Errors
    /// If no row has any weight, the model would be too large, or the temporary file fails.
    pub fn fit(
        self,
        schedule: Schedule,
        mut observer: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Option<u32>> {
        if self.collector.rows() == 0 {
            return Err(Error::invalid("there is no row to learn from, or every weight is zero"));
        }
        Passes::new(&self.collector.finish(self.meanings)?, schedule, &mut observer).fit(self.model)
    }
}
