//! A linear model that scales its input, finds its own settings and gives probabilities.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use numerics::math::ln;
use numerics::simd::{Block, flat, flat_mut};
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::lanes::Lanes;
use super::scaler::{Moments, Scaled, Scaler};
use super::{Judge, Options, Scaling, Target, Task, Tuning};
use crate::Error;

/// The most classes or labels.
pub const MAX_CLASSES: usize = 10_000;

/// The most weights: features times outputs. The default learner keeps 8 GiB of state for them.
pub const MAX_WEIGHTS: usize = 1 << 28;

/// How a row stands to what has been learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// It is new: the settings are judged on it, and then learn it.
    First,
    /// It has been learnt before, so it says nothing of which setting is best.
    Repeat,
    /// It is only judged on.
    HeldOut,
}

/// How the leading setting did on a row, before learning it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The squared error, or the log loss summed over labels.
    pub loss: f64,
    /// Whether the class, or any label, was wrong.
    pub is_wrong: bool,
}

/// A classifier or regressor that needs no tuning and no scaled input.
///
/// It standardises columns as they arrive, and runs a small grid of step sizes and penalties side
/// by side. Each row is predicted before it is learnt, and the setting with the lowest such loss
/// answers for the model. By default the learner is FTRL-Proximal on the logistic, softmax or
/// squared loss, with a setting in each vector lane; [`Options::method`] names another, whose
/// scores are then calibrated as it learns. A row costs its non-zeros, and nothing depends on how
/// rows are divided among calls or saves.
///
/// ```
/// use prox::online::{Estimator, Options, SparseRow, Target, Task, Visit};
///
/// let mut model = Estimator::new(Options::default(), Task::Regression, 1, 0)?;
/// for year in (0..3000).map(|row| 1990.0 + (row * 7 % 30) as f32) {
///     let row = SparseRow { indices: &[0], values: &[year] };
///     model.learn(row, Target::Value(50.0 * f64::from(year)), 1.0, Visit::First);
/// }
/// assert!((model.coefficient(0, 0) - 50.0).abs() < 0.5);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(remote = "Self")]
pub struct Estimator {
    options: Options,
    task: Task,
    columns: usize,
    classes: usize,
    lanes: Lanes,
    scaler: Scaler,
    moments: Moments,
    /// The rows seen for the first time, and their total weight.
    rows: u64,
    mass: f64,
    /// The weight of the rows in which each output was true.
    positives: Vec<f64>,
    /// The log-odds of each output before any feature is seen.
    priors: Vec<Block>,
    steps: u64,
    field: Field,
    judge: Judge,
    #[serde(skip)]
    scratch: Scratch,
}
checked_serde!(Estimator);

#[derive(Clone, Debug, Default)]
struct Scratch {
    scaled: Scaled,
    /// One per output: 0 or 1, or the standardised value.
    targets: Vec<f64>,
    truths: Vec<Block>,
    scores: Vec<Block>,
    slopes: Vec<Block>,
    used: Vec<Block>,
}

impl Estimator {
    /// Starts with no knowledge. Both counts can [`grow`](Self::grow) later.
    ///
    /// # Errors
    /// If the options fail [`Options::check`], or a count is past its limit.
    pub fn new(
        options: Options,
        task: Task,
        columns: usize,
        classes: usize,
    ) -> Result<Self, Error> {
        options.check(task)?;
        check_size(task, columns, classes)?;
        let outputs = task.outputs(classes);
        let grid = options.grid(task, outputs);
        let lanes = Lanes { outputs, settings: grid.len() };
        let mut scaler = Scaler::default();
        scaler.widen(columns);
        let calibrates = options.method.is_some() && task != Task::Regression;
        Ok(Self {
            options,
            task,
            columns,
            classes,
            lanes,
            scaler,
            moments: Moments::UNIT,
            rows: 0,
            mass: 0.0,
            positives: vec![0.0; outputs],
            priors: lanes.filled(0.0),
            steps: 0,
            field: Field::new(&options, task, lanes, &grid, columns)?,
            judge: Judge::new(lanes, handicaps(&grid), calibrates),
            scratch: Scratch::default(),
        })
    }

    /// Allows at least this many columns, and this many classes or labels.
    ///
    /// # Errors
    /// If a count is past its limit, or a variable metric has fixed it.
    #[inline]
    pub fn grow(&mut self, columns: usize, classes: usize) -> Result<(), Error> {
        if columns <= self.columns && classes <= self.classes {
            return Ok(());
        }
        let (columns, classes) = (columns.max(self.columns), classes.max(self.classes));
        check_size(self.task, columns, classes)?;
        self.field.widen(columns)?;
        self.scaler.widen(columns);
        self.columns = columns;
        let outputs = self.task.outputs(classes);
        if outputs > self.lanes.outputs {
            // The one score of two classes becomes that of class 1.
            let first = usize::from(self.task == Task::Classification && self.lanes.outputs == 1);
            let lanes = Lanes { outputs, settings: self.options.grid(self.task, outputs).len() };
            self.field.regroup(lanes, first)?;
            self.judge.regroup(lanes, first);
            self.positives.splice(..0, vec![self.mass - self.positives[0]; first]);
            self.positives.resize(outputs, 0.0);
            (self.lanes, self.priors, self.scratch) =
                (lanes, lanes.filled(0.0), Scratch::default());
            self.refresh_priors();
        }
        self.classes = classes;
        Ok(())
    }

    /// Takes one row, whose values are finite and not zero, with no column twice. A `weight` of 0
    /// changes nothing.
    ///
    /// # Panics
    /// If a column or class is out of range.
    #[inline]
    pub fn learn(
        &mut self,
        row: SparseRow<'_>,
        target: Target<'_>,
        weight: f64,
        visit: Visit,
    ) -> Outcome {
        self.learn_at(Level::new(), row, target, weight, visit)
    }

    /// [`learn`](Self::learn) on the given instruction set. Every one gives the same bits.
    pub fn learn_at(
        &mut self,
        level: Level,
        row: SparseRow<'_>,
        target: Target<'_>,
        weight: f64,
        visit: Visit,
    ) -> Outcome {
        if weight <= 0.0 {
            return Outcome::default();
        }
        dispatch!(level, simd => self.step(simd, row, target, weight, visit))
    }

    #[inline(always)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        row: SparseRow<'_>,
        target: Target<'_>,
        weight: f64,
        visit: Visit,
    ) -> Outcome {
        let moments_before = self.moments;
        let weight = self.prepare(target, weight, visit);
        let (lanes, Scratch { scaled, targets, truths, scores, slopes, used }) =
            (self.lanes, &mut self.scratch);
        let (mut row, mut gain) = (row, 1.0);
        if self.options.scaling == Scaling::Automatic {
            self.scaler.scale(row, visit == Visit::First, scaled);
            gain = self.scaler.row_gain() as f32;
            if self.options.method.is_some() {
                scaled.multiply(gain);
            }
            row = scaled.row();
        }
        let learnt_weight = if visit == Visit::HeldOut { 0.0 } else { weight };
        match &mut self.field {
            Field::Race(race) => {
                scores.copy_from_slice(&self.priors);
                race.score(simd, row, gain, scores);
            }
            Field::Named(named) => named.learn(self.task, row, targets, learnt_weight, scores),
        }
        self.judge.calibrate(simd, scores, slopes);
        let leader = self.judge.leader();
        let lead_score = f64::from(flat(slopes)[leader]);
        let is_wrong =
            visit != Visit::Repeat && is_wrong(target, lanes, leader, flat(slopes), targets);
        let mut losses = Block::ZERO;
        losses.store(self.task.slopes(simd, lanes, slopes, truths, used));
        if visit != Visit::Repeat {
            let fading = self.judge.fading().min(1.0 - self.options.forgetting());
            self.judge.refit(simd, scores, slopes, weight as f32, fading as f32);
            self.judge.tally(&losses, weight, if visit == Visit::First { fading } else { 1.0 });
        }
        if let (Field::Race(race), true) = (&mut self.field, visit != Visit::HeldOut) {
            if weight != 1.0 {
                let weight = f32x16::splat(simd, weight as f32);
                slopes.iter_mut().for_each(|slope| slope.store(slope.load(simd) * weight));
            }
            self.steps += 1;
            race.descend(simd, row, gain, slopes, self.steps);
        }
        match target {
            Target::Value(value) => {
                let error = moments_before.mean + moments_before.deviation * lead_score - value;
                Outcome { loss: error * error, is_wrong }
            }
            _ => Outcome { loss: losses.0[leader].into(), is_wrong },
        }
    }

    /// Spells out the target for every lane, counts it if it is new, and returns the weight to use.
    #[inline(always)]
    fn prepare(&mut self, target: Target<'_>, weight: f64, visit: Visit) -> f64 {
        /// How many rows pass between two refreshes of the priors, once there have been that many.
        const PERIOD: u64 = 64;
        let (lanes, is_scaled) = (self.lanes, self.options.scaling == Scaling::Automatic);
        if self.scratch.used.is_empty() {
            let ([truths, scores, slopes, used], scaled) =
                ([0.0, 0.0, 0.0, 1.0].map(|x| lanes.filled(x)), Scaled::default());
            self.scratch =
                Scratch { scaled, targets: vec![0.0; lanes.outputs], truths, scores, slopes, used };
        }
        if visit == Visit::First && (self.rows < PERIOD || self.rows.is_multiple_of(PERIOD)) {
            self.refresh_priors();
        }
        let Scratch { targets, truths, .. } = &mut self.scratch;
        match target {
            Target::Value(value) => {
                if visit == Visit::First && is_scaled {
                    self.moments.observe(value, weight);
                }
                targets[0] = self.moments.standardise(value);
            }
            Target::Class(class) if lanes.outputs == 1 => targets[0] = [0.0, 1.0][class],
            Target::Class(class) => {
                targets.fill(0.0);
                targets[class] = 1.0;
            }
            Target::Labels(labels) => {
                targets.fill(0.0);
                labels.iter().for_each(|&label| targets[label] = 1.0);
            }
        }
        targets
            .iter()
            .enumerate()
            .for_each(|(output, &target)| lanes.set(truths, output, target as f32));
        if visit == Visit::First {
            self.rows += 1;
            self.mass += weight;
            self.positives
                .iter_mut()
                .zip(&*targets)
                .for_each(|(sum, target)| *sum += weight * target);
        }
        if is_scaled && self.rows > 0 { weight * (self.rows as f64 / self.mass) } else { weight }
    }

    fn refresh_priors(&mut self) {
        if self.task == Task::Regression || self.options.method.is_some() || self.rows == 0 {
            return;
        }
        let one_row = self.mass / self.rows as f64;
        let is_softmax = self.task == Task::Classification && self.lanes.outputs > 1;
        for (output, positive) in self.positives.iter().enumerate() {
            let others = if is_softmax { self.mass } else { (self.mass - positive).max(0.0) };
            let prior = ln((positive + one_row) / (others + one_row));
            flat_mut(&mut self.priors)[self.lanes.at(output, 0)..][..self.lanes.settings]
                .fill(prior as f32);
        }
    }

    /// What a scaled score is multiplied by and added to, in the leading setting.
    fn line(&self, output: usize) -> (f64, f64) {
        let lane = self.lanes.at(output, self.judge.leader());
        match (self.task, self.judge.line(lane)) {
            (Task::Regression, _) => (self.moments.deviation, self.moments.mean),
            (_, (slope, offset)) => (slope, offset + f64::from(flat(&self.priors)[lane])),
        }
    }

    fn inner_weight(&self, column: Option<usize>, output: usize) -> f64 {
        let gain = if self.options.scaling == Scaling::Off { 1.0 } else { self.scaler.row_gain() };
        self.field.weight(self.lanes, column, output, self.judge.leader(), gain as f32)
    }

    /// The weight of one column in one output, in the units of the input.
    pub fn coefficient(&self, column: usize, output: usize) -> f64 {
        self.importance(column, output) * self.gain(column)
    }

    /// The change in one output's score that a usual value of the column makes.
    pub fn importance(&self, column: usize, output: usize) -> f64 {
        self.inner_weight(Some(column), output) * self.line(output).0
    }

    fn gain(&self, column: usize) -> f64 {
        if self.options.scaling == Scaling::Off {
            1.0
        } else {
            self.scaler.centre_and_gain(column).1
        }
    }

    /// One output's score for a row of zeros.
    pub fn intercept(&self, output: usize) -> f64 {
        let (slope, offset) = self.line(output);
        let shift =
            |column| self.scaler.centre_and_gain(column).0 * self.coefficient(column, output);
        slope * self.inner_weight(None, output) + offset
            - self.scaler.centred().map(shift).sum::<f64>()
    }

    /// The step size and penalty that lead the race.
    pub fn tuning(&self) -> Tuning {
        self.options.grid(self.task, self.lanes.outputs)[self.judge.leader()]
    }

    /// The standings of the race. Swapping in those of a twin that was judged on held-out rows
    /// makes this estimator use the twin's best setting.
    pub fn judge_mut(&mut self) -> &mut Judge {
        &mut self.judge
    }

    /// The options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The task.
    pub fn task(&self) -> Task {
        self.task
    }

    /// The number of columns that a row may use.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of scores of a row.
    pub fn outputs(&self) -> usize {
        self.lanes.outputs
    }

    /// The number of rows learnt, without repeats.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// About how many vector operations one entry of a row costs.
    pub fn cost_per_entry(&self) -> usize {
        match self.field {
            Field::Race(_) => self.lanes.blocks(),
            Field::Named(_) => self.lanes.settings * self.lanes.outputs.div_ceil(8),
        }
    }

    fn is_sound(&self) -> bool {
        check_size(self.task, self.columns, self.classes).is_ok()
            && self.options.check(self.task).is_ok()
            && self.lanes.outputs == self.task.outputs(self.classes)
            && self.lanes.settings == self.options.grid(self.task, self.lanes.outputs).len()
            && self.lanes.is_sound()
            && (self.positives.len(), self.priors.len())
                == (self.lanes.outputs, self.lanes.blocks())
            && self.scaler.is_sound(self.columns)
            && self.field.is_sound(self.lanes, self.columns)
            && self.judge.is_sound(self.lanes)
    }
}

fn check_size(task: Task, columns: usize, classes: usize) -> Result<(), Error> {
    Error::check(
        "the number of classes",
        classes as f64,
        classes <= MAX_CLASSES,
        "at most 10,000",
    )?;
    let weights = columns as f64 * task.outputs(classes).next_multiple_of(4) as f64;
    let range = "at most 268,435,456 (classes count in fours)";
    Error::check("features times classes", weights, weights <= MAX_WEIGHTS as f64, range).map(drop)
}

/// Lets a stronger penalty win when it loses next to nothing.
fn handicaps(grid: &[Tuning]) -> [f64; 16] {
    /// The share of the loss that a penalty `e` times as strong is worth.
    const PREFERENCE: f64 = 0.003;
    std::array::from_fn(|at| 1.0 - PREFERENCE * ln(grid[at % grid.len()].l1.clamp(1e-3, 1e3)))
}

#[inline(always)]
fn is_wrong(
    target: Target<'_>,
    lanes: Lanes,
    leader: usize,
    scores: &[f32],
    targets: &[f64],
) -> bool {
    let score = |output| scores[lanes.at(output, leader)];
    let outputs = 0..lanes.outputs;
    match target {
        Target::Value(_) => false,
        Target::Class(class) if lanes.outputs > 1 => {
            outputs.fold(false, |so_far, at| so_far | (at != class) & (score(at) >= score(class)))
        }
        _ => outputs.fold(false, |so_far, at| so_far | ((score(at) > 0.0) != (targets[at] > 0.0))),
    }
}
