//! Passes over collected rows, and the validation that chooses how many.
//!
//! From the second pass on, a row's loss flatters the settings that have memorised it. So twins of
//! the model learn part of the rows and are judged on the rest.

use std::num::NonZeroU32;
use std::ops::ControlFlow;

use numerics::random::derive_seed;
use prox::online::{Estimator, Judge, Visit};

use super::packed::{self, Unpacker};
use super::training_set::Collected;
use super::{Error, Losses, Model, Progress, Result};

/// Each row belongs to one of this many folds.
pub(super) const FOLDS: u8 = 5;

/// Up to this many rows, every fold is held out in turn. Beyond it one fold tells enough.
const FEW_ROWS: u64 = 10_000;

/// The vector operations that passes not asked for may take: about half a second's worth.
const BUDGET: u64 = 100_000_000;

/// What a row costs besides its entries, in the same unit.
const ROW_COST: u64 = 20;

const MOST_PASSES: u32 = 64;

/// Doubling the passes lets more weights past the penalty, so it must leave no more than this
/// share of the loss.
const WORTHWHILE: f64 = 0.985;

/// Up to this many rows, two doublings in a row must fail before the search ends.
const NOISY_ROWS: u64 = 2000;

const ROWS_PER_REPORT: u64 = 4096;

/// The order and number of passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Schedule {
    /// The seed of the shuffle, or `None` to keep the rows' order.
    pub shuffle: Option<u64>,
    /// By default a new model makes as many shuffled passes over a small set as help on held-out
    /// rows, and otherwise there is one.
    pub passes: Option<NonZeroU32>,
}

impl Default for Schedule {
    fn default() -> Self {
        Self { shuffle: Some(0), passes: None }
    }
}

/// Why passes ended early.
enum Stop {
    Asked,
    Failed(Error),
}

impl From<formats::Error> for Stop {
    fn from(error: formats::Error) -> Self {
        Self::Failed(error.into())
    }
}

pub(super) struct Passes<'a> {
    rows: &'a Collected,
    schedule: Schedule,
    observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    learnt: u64,
}

impl<'a> Passes<'a> {
    pub fn new(
        rows: &'a Collected,
        schedule: Schedule,
        observer: &'a mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Self {
        Self { rows, schedule, observer, learnt: 0 }
    }

    /// Returns the number of passes, unless the observer stopped them.
    pub fn fit(mut self, model: &mut Model) -> Result<Option<u32>> {
        model.estimator.grow(model.features.len(), model.classes().len())?;
        match self.run(&mut model.estimator, &mut model.losses) {
            Ok(passes) => Ok(Some(passes)),
            Err(Stop::Asked) => Ok(None),
            Err(Stop::Failed(error)) => Err(error),
        }
    }

    fn run(&mut self, estimator: &mut Estimator, losses: &mut Losses) -> Result<u32, Stop> {
        let rows = self.rows.deck.len();
        let twins = if rows <= FEW_ROWS { FOLDS } else { 1 };
        let work = self.rows.entries * estimator.cost_per_entry() as u64 + ROW_COST * rows;
        let affordable = (BUDGET / (work * u64::from(twins + 1))).min(MOST_PASSES.into()) as u32;
        let chooses = self.schedule.shuffle.is_some() && estimator.rows() == 0 && affordable > 1;
        let candidates: Vec<u32> = match self.schedule.passes.map(NonZeroU32::get) {
            _ if rows < 2 * u64::from(FOLDS) => Vec::new(),
            None if chooses => (0..=affordable.ilog2()).map(|power| 1 << power).collect(),
            Some(passes @ 2..) if rows <= FEW_ROWS || passes <= affordable => vec![passes],
            Some(passes @ 2..) => return self.run_many(estimator, losses, passes),
            _ => Vec::new(),
        };
        let chosen = self.validate(estimator, twins, &candidates)?;
        let unvalidated = self.schedule.passes.map_or(if chooses { 8 } else { 1 }, NonZeroU32::get);
        let passes = chosen.as_ref().map_or(unvalidated, |&(passes, _)| passes);
        for pass in 1..=passes {
            let visit = if passes == 1 && chosen.is_none() { Visit::Only } else { learning(pass) };
            self.pass(estimator, pass, Some(losses), |_| Some(visit))?;
        }
        if let Some((_, judge)) = chosen {
            *estimator.judge_mut() = judge;
        }
        Ok(passes)
    }

    /// Too many rows for a twin: one fold waits for the last pass, where it is new to every setting.
    fn run_many(
        &mut self,
        estimator: &mut Estimator,
        losses: &mut Losses,
        passes: u32,
    ) -> Result<u32, Stop> {
        for pass in 1..passes {
            self.pass(estimator, pass, Some(losses), |fold| (fold > 0).then_some(learning(pass)))?;
        }
        estimator.judge_mut().restart();
        let visit = |fold| Some(if fold == 0 { Visit::First } else { Visit::Repeat });
        self.pass(estimator, passes, Some(losses), visit).map(|()| passes)
    }

    /// The best of the `candidates` for the number of passes, and the standings after that many.
    fn validate(
        &mut self,
        estimator: &mut Estimator,
        twins: u8,
        candidates: &[u32],
    ) -> Result<Option<(u32, Judge)>, Stop> {
        let mut all = vec![None; twins.into()];
        let (mut best, mut done) = (None::<(u32, Judge)>, 0);
        // A calibration has to settle before its losses mean anything.
        let hearings = if estimator.options().method.is_some() { 2 } else { 1 };
        for &passes in candidates {
            let mut judge = estimator.judge_mut().clone();
            for hearing in 0..hearings {
                judge.restart();
                for (held, twin) in (0..).zip(&mut all) {
                    let twin: &mut Estimator = twin.get_or_insert_with(|| estimator.clone());
                    for pass in (done + 1..=passes).filter(|_| hearing == 0) {
                        self.pass(twin, pass, None, |fold| {
                            (fold != held).then_some(learning(pass))
                        })?;
                    }
                    std::mem::swap(twin.judge_mut(), &mut judge);
                    self.pass(twin, 1, None, |fold| (fold == held).then_some(Visit::HeldOut))?;
                    std::mem::swap(twin.judge_mut(), &mut judge);
                }
            }
            done = passes;
            match &best {
                Some((fewer, best)) if judge.best_loss() >= WORTHWHILE * best.best_loss() => {
                    // On few rows, one doubling may fail by chance.
                    if self.rows.deck.len() > NOISY_ROWS || passes > 2 * fewer {
                        break;
                    }
                }
                _ => best = Some((passes, judge)),
            }
        }
        Ok(best)
    }

    /// One pass over the folds that get a `visit`. Only the model itself has `losses`.
    fn pass(
        &mut self,
        estimator: &mut Estimator,
        pass: u32,
        mut losses: Option<&mut Losses>,
        visit: impl Fn(u8) -> Option<Visit>,
    ) -> Result<(), Stop> {
        let seed = self.schedule.shuffle.map(|seed| derive_seed(seed, [pass.into()]));
        let (mut count, mut unpacker, rows) = (0_u64, Unpacker::default(), self.rows);
        rows.deck.each(seed, |packed| {
            if count.is_multiple_of(ROWS_PER_REPORT) {
                let learning = |losses: &&mut Losses| Progress::Learning {
                    pass,
                    rows: self.learnt,
                    losses: **losses,
                };
                if (self.observer)(losses.as_ref().map_or(Progress::Validating, learning))
                    .is_break()
                {
                    return Err(Stop::Asked);
                }
            }
            count += 1;
            let Some(visit) = visit(packed::fold(packed)) else { return Ok(()) };
            let (row, code, weight) = unpacker.unpack(packed);
            let Some(target) = self.rows.target(code) else { return Ok(()) };
            let outcome = estimator.learn(row, target, weight, visit);
            if let Some(losses) = &mut losses {
                self.learnt += 1;
                if visit != Visit::Repeat && weight > 0.0 {
                    losses.add(outcome, weight);
                }
            }
            Ok(())
        })
    }
}

fn learning(pass: u32) -> Visit {
    if pass == 1 { Visit::First } else { Visit::Repeat }
}
