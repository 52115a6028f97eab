//! What a user may choose for an [`Estimator`](super::Estimator), and the grid that is left to race.

use numerics::check::Check;
use serde::{Deserialize, Serialize};

use super::{Cost, Method, Settings, Task, Tuning};
use crate::Error;

/// Whether an estimator scales its input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Scaling {
    /// Columns, targets and sample weights are brought to a common scale as they arrive.
    #[default]
    Automatic,
    /// A named method sees the numbers as they are, as in its paper.
    Off,
}

/// Every choice is optional. A step size or penalty that is left open is found by the race.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// A published method, in place of the default learner.
    pub method: Option<Method>,
    /// A named method's cost. By default it is a projection, or else logistic or squared.
    pub cost: Option<Cost>,
    /// See [`Settings::step_size`].
    pub step_size: Option<f64>,
    /// See [`Settings::l1`].
    pub l1: Option<f64>,
    /// See [`Settings::l2`].
    pub l2: Option<f64>,
    /// See [`Settings::euclidean_share`].
    pub euclidean_share: Option<f64>,
    /// See [`Settings::window`].
    pub window: Option<usize>,
    /// See [`Settings::intercept`].
    pub intercept: Option<f64>,
    /// For data that drifts: the number of rows over which the default learner's caution, and the
    /// standings of its race, lose half their memory.
    pub half_life: Option<f64>,
    /// Whether the input is scaled.
    pub scaling: Scaling,
}

/// The default learner's steps and penalties. The first four and the first eight are grids too,
/// for when classes share a vector.
#[rustfmt::skip]
const CLASSIFICATION_GRID: [(f64, f64); 16] = [
    (0.7, 1.5), (1.4, 1.5), (0.3, 1.5), (3.0, 1.5),
    (0.7, 4.0), (1.4, 4.0), (3.0, 4.0), (6.0, 0.5),
    (0.15, 1.5), (0.3, 4.0), (6.0, 4.0), (0.15, 4.0),
    (0.3, 10.0), (1.0, 10.0), (3.0, 10.0), (2.0, 0.5),
];
#[rustfmt::skip]
const REGRESSION_GRID: [(f64, f64); 16] = [
    (0.5, 0.1), (0.15, 0.1), (1.5, 0.1), (0.05, 0.1),
    (0.5, 1.0), (0.15, 1.0), (1.5, 1.0), (4.0, 0.1),
    (0.5, 3.0), (0.15, 3.0), (1.5, 3.0), (0.05, 3.0),
    (0.5, 10.0), (0.15, 10.0), (1.5, 10.0), (4.0, 1.0),
];

/// The intercept of a named method, beside scaled rows of length about 1.
const INTERCEPT: f64 = 0.3;

impl Options {
    /// Checks the ranges, and that everything given has an effect in `task`.
    ///
    /// # Errors
    /// Naming the option and what is legal.
    pub fn check(&self, task: Task) -> Result<(), Error> {
        if let Some(rows) = self.half_life {
            Error::check("the half-life", rows, rows >= 1.0 && rows.is_finite(), "at least 1 row")?;
        }
        let Some(method) = self.method else {
            let Self { step_size, l1, half_life, .. } = *self;
            if *self != (Self { step_size, l1, half_life, ..Self::default() }) {
                return Err(Error::Unsupported(
                    "the default learner takes only a step size, l1 and a half-life; name a method",
                ));
            }
            // Its arithmetic is in single precision.
            let (step, l1) = (step_size.unwrap_or(1.0), l1.unwrap_or(0.0));
            Error::check("the step size", step, step > 0.0 && step <= 1e6, "in (0, 10⁶]")?;
            return Error::check("l1", l1, (0.0..=1e12).contains(&l1), "in [0, 10¹²]").map(drop);
        };
        if self.half_life.is_some() {
            return Err(Error::Unsupported("a half-life is for the default learner only"));
        }
        let settings = self.settings(method, task, self.grid(task, 1)[0]);
        if task == Task::Regression && settings.cost.classifies() {
            return Err(Error::Unsupported("this cost is for classes, not for a regression"));
        }
        settings.check()
    }

    pub(super) fn settings(&self, method: Method, task: Task, tuning: Tuning) -> Settings {
        let usual_cost = match (method.projects(), task) {
            (true, Task::Regression) => Cost::Hyperplane,
            (true, _) => Cost::HalfSpace,
            (false, Task::Regression) => Cost::Squared,
            (false, _) => Cost::Logistic,
        };
        let base = Settings::new(method, self.cost.unwrap_or(usual_cost));
        Settings {
            step_size: tuning.step_size,
            l1: tuning.l1,
            l2: self.l2.unwrap_or(base.l2),
            euclidean_share: self.euclidean_share.unwrap_or(base.euclidean_share),
            window: self.window.unwrap_or(base.window),
            intercept: self.intercept.unwrap_or(INTERCEPT),
            ..base
        }
    }

    /// The settings to race: a power of two of them. With more outputs it is the start of the same list.
    pub(super) fn grid(&self, task: Task, outputs: usize) -> Vec<Tuning> {
        let all: Vec<(f64, f64)> = match self.method {
            Some(method) => usual_steps(method).map(|step| (step, usual_l1(method))).into(),
            None if task == Task::Regression => REGRESSION_GRID.into(),
            None => CLASSIFICATION_GRID.into(),
        };
        let mut grid = Vec::new();
        for (step_size, l1) in all {
            let tuning = Tuning {
                step_size: self.step_size.unwrap_or(step_size),
                l1: self.l1.unwrap_or(l1),
            };
            if !grid.contains(&tuning) {
                grid.push(tuning);
            }
        }
        let room = match outputs {
            1 => 16,
            2..=16 => 8,
            _ => 4,
        };
        grid.resize(grid.len().next_power_of_two().min(room), grid[0]);
        grid
    }

    /// The rate of forgetting, per row.
    pub(super) fn forgetting(&self) -> f64 {
        self.half_life.map_or(0.0, |rows| std::f64::consts::LN_2 / rows)
    }
}

/// Four steps that span what suits the method on rows of length 1.
fn usual_steps(method: Method) -> [f64; 4] {
    use Method::*;
    match method {
        Pda | FlatPda | Apfbs => [0.1, 0.3, 0.02, 0.7],
        AveragedPda => [0.3, 0.1, 0.7, 0.02],
        PassiveAggressive | PassiveAggressive2 => [0.1, 0.02, 0.5, 0.004],
        ConstantSgd | ConstantRda => [0.1, 0.5, 0.02, 0.004],
        Sgd | Fobos | Rda | DualAveraging => [2.0, 0.5, 8.0, 32.0],
        AdaGrad | AdaGradFbs | AdaGradRda | Ftrl => [0.5, 0.12, 2.0, 8.0],
        Adam => [0.01, 0.002, 0.05, 0.0004],
        AdaDelta => [4.0, 1.0, 16.0, 64.0],
    }
}

/// A penalty that costs little accuracy. Some methods pay it once, and some at every sample.
fn usual_l1(method: Method) -> f64 {
    match method {
        Method::Pda | Method::FlatPda | Method::AveragedPda | Method::Ftrl => 0.1,
        _ if method.has_l1() => 1e-6,
        _ => 0.0,
    }
}
