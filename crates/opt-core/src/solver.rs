//! The one loop behind GS-OPT, OPE and plain Frank-Wolfe.

use crate::schedule::Draws;
use crate::{Outcome, Schedule, Stop, Stream, Weights};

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
    pub fn run(&mut self, stop: Stop) -> Outcome {
        loop {
            let (gap, iterations) = (self.problem.gap(), self.iterations());
            if let Some(reason) = stop.reason(gap, iterations) {
                let (point, value) = (self.problem.point().to_vec(), self.problem.value());
                return Outcome { point, value, gap, iterations, reason };
            }
            self.step();
        }
    }
}
