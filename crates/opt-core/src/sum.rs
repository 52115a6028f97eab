//! The general problem: any two functions over any set.

use numerics::dense;

use crate::segment::between;
use crate::sets::check_start;
use crate::{Certified, Error, FeasibleSet, Objective, Problem, Weights, frank_wolfe_gap};

/// Minimise `g + h` over a set. Each function is evaluated once a step.
#[derive(Clone, Debug)]
pub struct Sum<G, H, S> {
    first: G,
    second: H,
    set: S,
    point: Vec<f64>,
    value: f64,
    gradients: [Vec<f64>; 2],
    direction: Vec<f64>,
    vertex: Vec<f64>,
}

impl<G: Objective, H: Objective, S: FeasibleSet> Sum<G, H, S> {
    /// The problem at `start`.
    ///
    /// # Errors
    /// If `start` has the wrong length or lies outside `set`.
    pub fn new(first: G, second: H, mut set: S, start: &[f64]) -> Result<Self, Error> {
        Error::check_length("the start", first.dimension(), start.len())?;
        Error::check_length("the start", second.dimension(), start.len())?;
        check_start(&mut set, start)?;
        let zeros = || vec![0.0; start.len()];
        let (gradients, direction, vertex) = ([zeros(), zeros()], zeros(), zeros());
        let point = start.to_vec();
        let mut sum = Self { first, second, set, point, value: 0.0, gradients, direction, vertex };
        sum.evaluate();
        Ok(sum)
    }

    fn evaluate(&mut self) {
        let [first, second] = &mut self.gradients;
        self.value =
            self.first.evaluate(&self.point, first) + self.second.evaluate(&self.point, second);
    }

    fn combine(&mut self, weights: Weights) {
        let [first, second] = &self.gradients;
        dense::update(&mut self.direction, (&**first, &**second), |_, (first, second)| {
            weights.first * first + weights.second * second
        });
    }
}

impl<G: Objective, H: Objective, S: FeasibleSet> Problem for Sum<G, H, S> {
    type Vertex = ();

    fn best_vertex(&mut self, weights: Weights) {
        self.combine(weights);
        self.set.minimize_linear(&self.direction, &mut self.vertex);
    }

    fn move_towards(&mut self, (): (), step: f64) {
        dense::update(&mut self.point, &*self.vertex, |x, vertex| between(x, vertex, step));
        self.evaluate();
    }
}

impl<G: Objective, H: Objective, S: FeasibleSet> Certified for Sum<G, H, S> {
    fn point(&self) -> &[f64] {
        &self.point
    }

    fn value(&self) -> f64 {
        self.value
    }

    fn gap(&mut self) -> f64 {
        self.combine(Weights::EQUAL);
        frank_wolfe_gap(&mut self.set, &self.point, &self.direction, &mut self.vertex)
    }
}
