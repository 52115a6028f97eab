//! The forward-backward iteration.

use std::ops::ControlFlow;

use numerics::check::Check;
use numerics::descent::Trial;

use super::{Acceleration, Settings, Solution, Status, StepSize};
use crate::metric::with_steps;
use crate::{Error, Metric, Operator, dense};

/// Each step tries this much more than the last, so that the step follows the local curvature.
const GROWTH: f64 = 1.1;
/// Halvings that span any sensible error in the step size: a factor of 10⁶⁰.
const MAX_TRIALS: usize = 200;

/// A point, with the smooth function's value and gradient there.
#[derive(Clone, Debug)]
struct Sample {
    point: Vec<f64>,
    gradient: Vec<f64>,
    value: f64,
}

impl Sample {
    /// Returns whether the value and gradient are finite.
    fn evaluate(&mut self, smooth: &mut impl FnMut(&[f64], &mut [f64]) -> f64) -> bool {
        self.value = smooth(&self.point, &mut self.gradient);
        self.value.is_finite() && dense::norm(&self.gradient).is_finite()
    }
}

/// Minimises `f(x) + g(x)` for a smooth `f` and an operator `g`, by `x ← prox_g(y − t Q⁻¹∇f(y))`.
///
/// `y` is the last iterate plus momentum. The closure overwrites its second argument with `∇f`
/// and returns `f`; outside its domain it may return `∞` or NaN, and backtracking steps back.
/// A plain step calls it once and an accelerated step twice.
///
/// ```
/// use prox::Bounds;
/// use prox::batch::{ProximalGradient, Settings, Status};
///
/// let bowl = |x: &[f64], gradient: &mut [f64]| {
///     gradient.copy_from_slice(&[2.0 * (x[0] - 3.0), 20.0 * (x[1] + 1.0)]);
///     (x[0] - 3.0).powi(2) + 10.0 * (x[1] + 1.0).powi(2)
/// };
/// let solver = ProximalGradient::new(bowl, Bounds::non_negative(), &[1.0; 2], Settings::default());
/// let solution = solver?.run()?;
/// assert_eq!(solution.status, Status::Converged);
/// assert!((solution.point[0] - 3.0).abs() < 1e-6 && solution.point[1] == 0.0);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ProximalGradient<'a, F, G> {
    smooth: F,
    operator: G,
    settings: Settings<'a>,
    metric: Metric<'a>,
    current: Sample,
    /// The iterate before the current one.
    previous: Vec<f64>,
    /// The point with momentum.
    ahead: Sample,
    next: Sample,
    /// FISTA's sequence: 0 before the first step, and 1 when there is no momentum to carry.
    inertia: f64,
    growth: f64,
    first_value: f64,
    residual: f64,
    residual_scale: f64,
    iterations: usize,
}

impl<'a, F: FnMut(&[f64], &mut [f64]) -> f64, G: Operator> ProximalGradient<'a, F, G> {
    /// Prepares a run from `start`, which need not satisfy the operator's constraints.
    ///
    /// # Errors
    /// If a setting is out of range, the lengths disagree, or `smooth` is not finite at `start`.
    pub fn new(
        mut smooth: F,
        operator: G,
        start: &[f64],
        settings: Settings<'a>,
    ) -> Result<Self, Error> {
        let mut metric = settings.checked_metric(start.len())?;
        Error::check_length("the start", operator.dimension(), Some(start.len()))?;
        Error::check_all_finite("the start", start)?;
        let mut current = Sample { point: start.to_vec(), gradient: start.to_vec(), value: 0.0 };
        if !current.evaluate(&mut smooth) {
            return Err(Error::NotFinite { iteration: 0 });
        }
        if settings.step_size == StepSize::Backtracking {
            // A first move as long as the start does not depend on the objective's units.
            let direction = with_steps!(steps = metric => {
                dense::norm_of(start.len(), (&*current.gradient, steps), |(g, step)| g * step)
            });
            metric = metric.with_step(dense::norm(start).max(1.0) / direction).unwrap_or(metric);
        }
        Ok(Self {
            smooth,
            operator,
            settings,
            metric,
            previous: start.to_vec(),
            ahead: current.clone(),
            next: current.clone(),
            inertia: 0.0,
            growth: 2.0,
            first_value: current.value,
            residual: f64::INFINITY,
            residual_scale: dense::norm(&current.gradient),
            iterations: 0,
            current,
        })
    }

    /// Takes one step.
    ///
    /// # Errors
    /// If the smooth function is not finite after a fixed step, or after any step however short.
    pub fn step(&mut self) -> Result<(), Error> {
        let backtracks = self.settings.step_size == StepSize::Backtracking;
        let mut ratio = if backtracks { self.growth } else { 1.0 };
        for _ in 0..MAX_TRIALS {
            let metric = Metric { step: self.metric.step * ratio, ..self.metric };
            // The ratio keeps the accelerated rate as steps vary (Scheinberg and others, 2014).
            let inertia = 0.5 + (0.25 + self.inertia * self.inertia / ratio).sqrt();
            let has_momentum = self.inertia > 1.0;
            if has_momentum && !self.look_ahead((self.inertia - 1.0) / inertia) {
                self.inertia = 1.0;
                continue;
            }
            let is_finite = self.forward_backward(has_momentum, metric);
            if backtracks && !(is_finite && self.is_under_model(has_momentum, metric)) {
                (ratio, self.growth) = (0.5 * ratio, GROWTH);
            } else if has_momentum && (!is_finite || self.is_setback()) {
                self.inertia = 1.0;
            } else if is_finite {
                self.accept(has_momentum, metric, inertia);
                return Ok(());
            } else {
                break;
            }
        }
        Err(Error::NotFinite { iteration: self.iterations })
    }

    /// Steps until the residual meets the tolerance or the steps run out.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run(self) -> Result<Solution, Error> {
        self.run_observed(|_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), showing the solver to `observer` after each step.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn run_observed(
        mut self,
        mut observer: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<Solution, Error> {
        let status = loop {
            if self.residual <= self.settings.tolerance * self.residual_scale {
                break Status::Converged;
            }
            if self.iterations >= self.settings.max_iterations {
                break Status::IterationLimit;
            }
            self.step()?;
            if observer(&self).is_break() {
                break Status::Interrupted;
            }
        };
        let (value, residual, iterations) = (self.value(), self.residual, self.iterations);
        Ok(Solution { point: self.current.point, value, residual, iterations, status })
    }

    /// The current iterate.
    pub fn point(&self) -> &[f64] {
        &self.current.point
    }

    /// The whole objective at the current iterate.
    pub fn value(&self) -> f64 {
        self.current.value + self.operator.value(&self.current.point)
    }

    /// The norm of a subgradient of the whole objective here; `∞` before the first step.
    pub fn residual(&self) -> f64 {
        self.residual
    }

    /// The number of steps taken.
    pub fn iterations(&self) -> usize {
        self.iterations
    }

    fn origin(&self, has_momentum: bool) -> &Sample {
        if has_momentum { &self.ahead } else { &self.current }
    }

    fn look_ahead(&mut self, momentum: f64) -> bool {
        let iterates = (&*self.current.point, &*self.previous);
        dense::update(&mut self.ahead.point, iterates, |_, (x, old)| x + momentum * (x - old));
        self.ahead.evaluate(&mut self.smooth)
    }

    fn forward_backward(&mut self, has_momentum: bool, metric: Metric<'_>) -> bool {
        let from = if has_momentum { &self.ahead } else { &self.current };
        with_steps!(steps = metric => {
            let columns = ((&*from.point, &*from.gradient), steps);
            dense::update(&mut self.next.point, columns, |_, ((y, g), step)| y - step * g);
        });
        self.operator.prox(&mut self.next.point, metric);
        self.next.evaluate(&mut self.smooth)
    }

    /// The inner product of the trial step with `other − base`, in the metric and over the step.
    fn along_step(&self, from: &Sample, metric: Metric<'_>, other: &[f64], base: &[f64]) -> f64 {
        with_steps!(steps = metric => {
            let columns = (((&*self.next.point, &*from.point), (other, base)), steps);
            dense::sum(base.len(), columns, |(((z, y), (a, b)), step)| (z - y) * (a - b) * (1.0 / step))
        })
    }

    fn is_under_model(&self, has_momentum: bool, metric: Metric<'_>) -> bool {
        let (from, to) = (self.origin(has_momentum), &self.next);
        let slopes = [from, to].map(|at| {
            let columns = ((&*to.point, &*from.point), &*at.gradient);
            dense::sum(to.point.len(), columns, |((z, y), g)| (z - y) * g)
        });
        let rise = Trial { values: [from.value, to.value], slopes }.rise(self.first_value);
        rise <= 0.5 * self.along_step(from, metric, &to.point, &from.point)
    }

    fn is_setback(&self) -> bool {
        self.settings.acceleration == Acceleration::Restarted
            && !self.operator.is_convex()
            && self.next.value + self.operator.value(&self.next.point) > self.value()
    }

    fn accept(&mut self, has_momentum: bool, metric: Metric<'a>, inertia: f64) {
        let (from, to) = (self.origin(has_momentum), &self.next);
        let is_uphill = || self.along_step(from, metric, &to.point, &self.current.point) < 0.0;
        let inertia = match self.settings.acceleration {
            Acceleration::Plain => 1.0,
            Acceleration::Restarted if has_momentum && is_uphill() => 1.0,
            Acceleration::Momentum | Acceleration::Restarted => inertia,
        };
        // The operator's optimality condition gives one of its subgradients at the new point.
        self.residual = with_steps!(steps = metric => {
            let columns = (((&*to.point, &*from.point), (&*to.gradient, &*from.gradient)), steps);
            dense::norm_of(to.point.len(), columns, |(((z, y), (new, old)), step)| {
                new - old - (z - y) * (1.0 / step)
            })
        });
        if self.iterations == 0 {
            self.residual_scale = self.residual_scale.max(self.residual);
        }
        std::mem::swap(&mut self.current, &mut self.next);
        std::mem::swap(&mut self.previous, &mut self.next.point);
        (self.metric, self.inertia) = (metric, inertia);
        self.iterations += 1;
    }
}
