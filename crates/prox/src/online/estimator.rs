//! A linear model that scales its input, finds its own settings and gives probabilities.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use numerics::check::Check;
use numerics::simd::{Block, flat};
use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::field::Field;
use super::lanes::{Lanes, Regrouping};
use super::scaler::{Scaled, Scaler};
use super::targets::Targets;
use super::{Judge, Options, Scaling, Target, Task, Tuning};
use crate::Error;

/// The most classes or labels.
pub const MAX_CLASSES: usize = 10_000;

/// The most weights: features times outputs. The default learner keeps 8 GiB of state for them.
pub const MAX_WEIGHTS: usize = 1 << 28;

/// A race is decided once it has lasted this many rows, and its leader has lost this much in all.
const RACE_ROWS: u64 = 1 << 14;
const RACE_EVIDENCE: f64 = 2000.0;

/// How a row stands to what has been learnt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Visit {
    /// It is new and will not come again. The settings are judged on it, and then learn it. Once the
    /// race is decided the winner goes on alone, unless there is a half-life.
    Only,
    /// It is new and will come again, so the race stays open.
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
///     model.learn(row, Target::Value(50.0 * f64::from(year)), 1.0, Visit::Only);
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
    targets: Targets,
    grid: Vec<Tuning>,
    steps: u64,
    field: Field,
    judge: Judge,
    #[serde(skip)]
    scratch: Scratch,
}
numerics::checked_serde!(Estimator);

#[derive(Clone, Debug, Default)]
struct Scratch {
    scaled: Scaled,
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
            targets: Targets::new(lanes),
            steps: 0,
            field: Field::new(&options, task, lanes, &grid, columns)?,
            judge: Judge::new(lanes, &grid, calibrates),
            grid,
            scratch: Scratch::default(),
        })
    }

    /// Allows at least this many columns, and this many classes or labels.
    ///
    /// # Errors
    /// If a count is past its limit, a variable metric has fixed it, or memory runs out.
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
            let first_output =
                usize::from(self.task == Task::Classification && self.lanes.outputs == 1);
            let settings = self.options.grid(self.task, outputs).len().min(self.lanes.settings);
            self.regroup(Lanes { outputs, settings }, first_output, 0)?;
        }
        self.classes = classes;
        Ok(())
    }

    #[cold]
    fn regroup(
        &mut self,
        new: Lanes,
        first_output: usize,
        first_setting: usize,
    ) -> Result<(), Error> {
        let change = Regrouping { old: self.lanes, new, first_output, first_setting };
        self.field.regroup(change, self.grid[first_setting], self.row_gain())?;
        self.judge.regroup(change);
        self.targets.regroup(self.task, new, first_output);
        self.grid = self.grid[first_setting..][..new.settings].into();
        (self.lanes, self.scratch) = (new, Scratch::default());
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
        if self.lanes.settings > 1 && visit == Visit::Only && self.is_decided() {
            // Without the memory to move the winner, the race goes on.
            let _ = self.regroup(Lanes { settings: 1, ..self.lanes }, 0, self.judge.leader());
        }
        if self.scratch.used.is_empty() {
            let [truths, scores, slopes, used] = [0.0, 0.0, 0.0, 1.0].map(|x| self.lanes.filled(x));
            self.scratch = Scratch { scaled: Scaled::default(), truths, scores, slopes, used };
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
        let (task, lanes, moments) = (self.task, self.lanes, self.targets.moments);
        let (is_new, learns) =
            (matches!(visit, Visit::Only | Visit::First), visit != Visit::HeldOut);
        let Scratch { scaled, truths, scores, slopes, used } = &mut self.scratch;
        if is_new {
            self.targets.count(task, lanes, self.options.scaling, target, weight);
        }
        self.targets.spell_out(lanes, target, truths);
        let (mut row, mut weight) = (row, weight);
        if self.options.scaling == Scaling::Automatic {
            self.scaler.scale(row, is_new, scaled);
            if self.options.method.is_some() {
                scaled.multiply(self.scaler.row_gain());
            }
            (row, weight) = (scaled.row(), self.targets.relative(weight));
        }
        let gain = self.scaler.row_gain();
        match &mut self.field {
            Field::Race(race) => race.score(simd, row, gain, scores),
            Field::Solo(solo) => scores[0].store(f32x16::splat(simd, solo.score(row))),
            Field::Named(named) => {
                named.learn(task, row, truths, if learns { weight } else { 0.0 }, scores)
            }
        }
        self.judge.calibrate(simd, scores, &self.targets.priors, slopes);
        let leader = self.judge.leader();
        let (lead_score, is_wrong) =
            (flat(slopes)[leader], is_wrong(target, lanes, leader, slopes, truths));
        let mut losses = Block::ZERO;
        losses.store(task.slopes(simd, lanes, slopes, truths, used));
        if visit != Visit::Repeat && !(visit == Visit::Only && self.judge.is_idle()) {
            let fading = self.judge.fading().min(1.0 - self.options.forgetting());
            self.judge.refit(simd, scores, slopes, weight as f32, fading as f32);
            self.judge.tally(&losses, weight, if is_new { fading } else { 1.0 });
        }
        self.steps += u64::from(learns);
        match &mut self.field {
            Field::Race(race) if learns => {
                race.descend(simd, row, gain, slopes, weight as f32, self.steps)
            }
            Field::Solo(solo) if learns => {
                solo.descend(simd, row, gain, slopes[0].0[0] * weight as f32)
            }
            _ => {}
        }
        match target {
            Target::Value(value) => {
                let error = moments.mean + moments.deviation * f64::from(lead_score) - value;
                Outcome { loss: error * error, is_wrong }
            }
            _ => Outcome { loss: losses.0[leader].into(), is_wrong },
        }
    }

    #[inline]
    fn is_decided(&self) -> bool {
        self.rows() >= RACE_ROWS
            && self.judge.evidence() >= RACE_EVIDENCE
            && self.options.half_life.is_none()
    }

    #[inline]
    fn row_gain(&self) -> f32 {
        if self.options.scaling == Scaling::Off { 1.0 } else { self.scaler.row_gain() }
    }

    /// What a scaled score is multiplied by and added to, in the leading setting.
    #[inline]
    fn line(&self, output: usize) -> (f64, f64) {
        let lane = self.lanes.at(output, self.judge.leader());
        match self.task {
            Task::Regression => (self.targets.moments.deviation, self.targets.moments.mean),
            _ => self.judge.line(lane, &self.targets.priors),
        }
    }

    #[inline]
    fn inner_weight(&self, column: Option<usize>, output: usize) -> f64 {
        self.field.weight(self.lanes, column, output, self.judge.leader(), self.row_gain())
    }

    /// The weight of one column in one output, in the units of the input.
    #[inline]
    pub fn coefficient(&self, column: usize, output: usize) -> f64 {
        self.importance(column, output) * self.gain(column)
    }

    /// Overwrites `weights` with the column's [`coefficient`](Self::coefficient) in each output.
    pub fn coefficients(&self, column: usize, weights: &mut [f64]) {
        for (output, weight) in weights.iter_mut().enumerate() {
            *weight = self.coefficient(column, output);
        }
    }

    /// The change in one output's score that a usual value of the column makes.
    #[inline]
    pub fn importance(&self, column: usize, output: usize) -> f64 {
        self.inner_weight(Some(column), output) * self.line(output).0
    }

    #[inline]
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
        self.grid[self.judge.leader()]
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
        self.targets.rows
    }

    /// About how many vector operations one entry of a row costs.
    pub fn cost_per_entry(&self) -> usize {
        match self.field {
            Field::Race(_) | Field::Solo(_) => self.lanes.blocks(),
            Field::Named(_) => self.lanes.settings * self.lanes.outputs.div_ceil(8),
        }
    }

    fn is_sound(&self) -> bool {
        check_size(self.task, self.columns, self.classes).is_ok()
            && self.options.check(self.task).is_ok()
            && self.lanes.outputs == self.task.outputs(self.classes)
            && self.lanes.settings == self.grid.len()
            && self.lanes.is_sound()
            && self.targets.is_sound(self.lanes)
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

#[inline(always)]
fn is_wrong(
    target: Target<'_>,
    lanes: Lanes,
    leader: usize,
    scores: &[Block],
    truths: &[Block],
) -> bool {
    let of = |blocks, output| flat(blocks)[lanes.at(output, leader)];
    let differs = |output| (of(scores, output) > 0.0) != (of(truths, output) > 0.0);
    match target {
        Target::Value(_) => false,
        _ if lanes.outputs == 1 => differs(0),
        Target::Class(class) => {
            (0..lanes.outputs).filter(|&at| of(scores, at) >= of(scores, class)).count() > 1
        }
        Target::Labels(_) => (0..lanes.outputs).any(differs),
    }
}
