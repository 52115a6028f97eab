//! The one loop behind GS-OPT, OPE and plain Frank-Wolfe.

use std::ops::ControlFlow;

use crate::schedule::Draws;
use crate::stop::Iterative;
use crate::{Outcome, Progress, Schedule, Stop, Stream, Weights};

/// `f = g + h` over a set, with a current point `x`.
///
/// [`Sum`](crate::Sum) serves any pair of functions. Implement this where the structure of a
/// problem gives a faster way to its best vertex.
pub trait Problem {
    /// Names a vertex: an index on a simplex, or `()` if the problem keeps it.
    type Vertex;

    /// The vertex that minimises the weighted gradients at `x`.
    fn best_vertex(&mut self, weights: Weights) -> Self::Vertex;

    /// Sets `x ← x + step·(vertex − x)`.
    fn move_towards(&mut self, vertex: Self::Vertex, step: f64);
}

/// A problem that can say how good its current point is.
pub trait Certified: Problem {
    /// The current point.
    fn point(&self) -> &[f64];

    /// `f` at the current point.
    fn value(&self) -> f64;

    /// The Frank-Wolfe gap of `f` at the current point.
    fn gap(&mut self) -> f64;
}

/// Runs a [`Schedule`] on a [`Problem`]. A step costs one call of its oracle.
///
/// ```
/// use opt_core::{LeastSquares, Schedule, Solver, Stop, Stream, Sum, sets::Simplex};
///
/// // ½‖x − a‖² + ½‖x − b‖² is least at the midpoint of a and b.
/// let identity = [1.0, 0.0, 0.0, 1.0];
/// let g = LeastSquares::dense(&identity, &[0.2, 0.8])?;
/// let h = LeastSquares::dense(&identity, &[0.4, 0.6])?;
/// let problem = Sum::new(g, h, Simplex::UNIT, &[0.5, 0.5])?;
/// let mut solver = Solver::new(problem, Schedule::gs_opt(0.5, 0.3)?, Stream::new(1));
/// assert!((solver.run(Stop::new(1e-4, 100_000)?).point[0] - 0.3).abs() < 0.01);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Solver<P> {
    problem: P,
    draws: Draws,
}

// The hot methods are always inlined, so that a problem's vector code keeps its instruction set.
impl<P: Problem> Solver<P> {
    /// A solver at the problem's current point, which draws from `stream`.
    #[inline(always)]
    pub fn new(problem: P, schedule: Schedule, stream: Stream) -> Self {
        Self { problem, draws: Draws::new(schedule, stream) }
    }

    /// Takes one step.
    #[inline(always)]
    pub fn step(&mut self) {
        let (weights, step) = self.draws.next();
        let vertex = self.problem.best_vertex(weights);
        self.problem.move_towards(vertex, step);
    }

    /// The steps taken so far.
    #[inline(always)]
    pub fn iterations(&self) -> usize {
        self.draws.steps()
    }

    /// The problem, at the current point.
    #[inline(always)]
    pub fn problem(&self) -> &P {
        &self.problem
    }
}

impl<P: Certified> Solver<P> {
    /// Steps until `stop` is met. Call it again with a later `stop` to go on.
    ///
    /// The gap costs a second call of the oracle at each step, which [`step`](Self::step) saves.
    pub fn run(&mut self, stop: Stop) -> Outcome {
        self.drive(stop, |_| ControlFlow::Continue(()))
    }

    /// Like [`run`](Self::run), showing each iterate to `observer`, which may end the run.
    pub fn run_observed(
        &mut self,
        stop: Stop,
        observer: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Outcome {
        self.drive(stop, observer)
    }
}

impl<P: Certified> Iterative for Solver<P> {
    fn certify(&mut self) -> Progress<'_> {
        let (gap, iterations) = (self.problem.gap(), self.iterations());
        Progress { point: self.problem.point(), value: self.problem.value(), gap, iterations }
    }

    fn advance(&mut self) -> bool {
        self.step();
        true
    }
}
