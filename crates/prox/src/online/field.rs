//! The competitors in an estimator's race: the default learner's lanes, or copies of a named method.

use numerics::simd::{Block, flat, flat_mut};
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::lanes::{Lanes, Regrouping};
use super::race::Race;
use super::solo::Solo;
use super::{Learner, Method, Options, Sample, Task, Tuning};
use crate::Error;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Field {
    Race(Box<Race>),
    Solo(Solo),
    Named(Named),
}

/// One learner for each setting.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Named {
    learners: Vec<Learner>,
    #[serde(skip)]
    targets: Vec<f64>,
    #[serde(skip)]
    averaged: Vec<f64>,
}

impl Named {
    /// Overwrites every lane's score, and then learns the row.
    #[inline]
    pub fn learn(
        &mut self,
        task: Task,
        row: SparseRow<'_>,
        truths: &[Block],
        weight: f64,
        scores: &mut [Block],
    ) {
        /// A setting that diverges loses the race, and must not overflow its loss.
        const LARGEST_SCORE: f64 = 1e15;
        let (scores, settings) = (flat_mut(scores), self.learners.len());
        let signed = |&truth: &f32| {
            f64::from(if task == Task::Regression { truth } else { 2.0 * truth - 1.0 })
        };
        self.targets.clear();
        self.targets.extend(
            flat(truths).iter().step_by(settings).take(self.learners[0].outputs()).map(signed),
        );
        for (setting, learner) in self.learners.iter_mut().enumerate() {
            // The weights that predict are not the ones that this method learns at.
            let averages = learner.settings().method == Method::AveragedPda;
            if averages {
                self.averaged.resize(self.targets.len(), 0.0);
                learner.predict(row, &mut self.averaged);
            }
            let found = learner.learn(Sample { row, targets: &self.targets, weight });
            let found = if averages { &self.averaged } else { found };
            for (output, score) in found.iter().enumerate() {
                let bounded = if score.abs() < LARGEST_SCORE { *score } else { LARGEST_SCORE };
                scores[output * settings + setting] = bounded as f32;
            }
        }
    }
}

impl Field {
    pub fn new(
        options: &Options,
        task: Task,
        lanes: Lanes,
        grid: &[Tuning],
        columns: usize,
    ) -> Result<Self, Error> {
        let Some(method) = options.method else {
            let mut race = Race::new(lanes, grid, options.forgetting());
            race.widen(columns)?;
            return Ok(Self::Race(Box::new(race)));
        };
        let learner =
            |&tuning| Learner::new(options.settings(method, task, tuning), columns, lanes.outputs);
        let learners = grid.iter().map(learner).collect::<Result<_, _>>()?;
        Ok(Self::Named(Named { learners, targets: Vec::new(), averaged: Vec::new() }))
    }

    pub fn widen(&mut self, columns: usize) -> Result<(), Error> {
        match self {
            Self::Race(race) => race.widen(columns)?,
            Self::Solo(solo) => solo.widen(columns),
            Self::Named(named) => {
                named.learners.iter_mut().try_for_each(|one| one.widen(columns))?
            }
        }
        Ok(())
    }

    /// `tuning` is that of the first setting that stays.
    pub fn regroup(
        &mut self,
        change: Regrouping,
        tuning: Tuning,
        row_gain: f32,
    ) -> Result<(), Error> {
        let Regrouping { old, new, first_output, first_setting } = change;
        match self {
            Self::Race(race) if new.outputs == 1 => {
                *self = Self::Solo(Solo::new(race, first_setting, tuning, row_gain))
            }
            Self::Race(race) => race.regroup(change)?,
            Self::Solo(solo) => {
                let mut race = solo.to_race();
                race.regroup(change)?;
                *self = Self::Race(Box::new(race));
            }
            Self::Named(Named { learners, .. }) => {
                if new.outputs > old.outputs {
                    learners
                        .iter_mut()
                        .try_for_each(|one| one.regroup(new.outputs, first_output))?;
                }
                learners.rotate_left(first_setting);
                learners.truncate(new.settings);
            }
        }
        Ok(())
    }

    /// The weight of a standardised column, or with `None` the intercept.
    #[inline(always)]
    pub fn weight(
        &self,
        lanes: Lanes,
        column: Option<usize>,
        output: usize,
        setting: usize,
        row_gain: f32,
    ) -> f64 {
        match (self, column) {
            (Self::Race(race), _) => {
                race.weight(column, lanes.at(output, setting), row_gain).into()
            }
            (Self::Solo(solo), _) => solo.weight(column).into(),
            (Self::Named(named), None) => named.learners[setting].intercept(output),
            (Self::Named(named), Some(column)) => {
                named.learners[setting].weight(column, output) * f64::from(row_gain)
            }
        }
    }

    pub fn is_sound(&self, lanes: Lanes, columns: usize) -> bool {
        match self {
            Self::Race(race) => race.is_sound(lanes, columns),
            Self::Solo(solo) => solo.is_sound(lanes, columns),
            Self::Named(Named { learners, .. }) => {
                let fits =
                    |one: &Learner| (one.columns(), one.outputs()) == (columns, lanes.outputs);
                learners.len() == lanes.settings && learners.iter().all(fits)
            }
        }
    }
}
