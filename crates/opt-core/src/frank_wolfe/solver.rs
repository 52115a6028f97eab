//! One iteration for all the variants.

use std::ops::ControlFlow;

use numerics::dense;

use super::active_set::{ActiveSet, Move};
use super::line_search::{Line, LineSearch};
use super::{Method, Variant};
use crate::segment::between;
use crate::sets::check_start;
use crate::stop::Iterative;
use crate::{Error, FeasibleSet, Objective, Outcome, Progress, Stop, frank_wolfe_gap};

/// Corrections end once the mixture's own gap is this share of the gap before the step…
const CORRECTED: f64 = 0.125;
/// …or after this many moves for each vertex in the mixture.
const CORRECTIONS_PER_ATOM: usize = 8;

/// Minimises a smooth function over a set: plain, away-step or blended pairwise Frank-Wolfe.
///
/// Each step calls the set's oracle once. For a non-convex function the result is a stationary
/// point.
///
/// ```
/// use opt_core::sets::Ball;
/// use opt_core::{FrankWolfe, LeastSquares, Method, Stop, Variant};
///
/// // The lasso in its constrained form.
/// let objective = LeastSquares::dense(&[2.0, 1.0, /**/ 0.0, 1.0], &[4.0, 0.0])?;
/// let method = Method { variant: Variant::AwayStep, ..Method::default() };
/// let mut solver = FrankWolfe::new(objective, Ball::l1(1.0)?, &[0.0; 2], method)?;
/// assert_eq!(solver.run(Stop::new(1e-9, 100)?).point, [1.0, 0.0]);
/// # Ok::<(), opt_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FrankWolfe<F, S> {
    set: S,
    variant: Variant,
    search: LineSearch,
    at: Evaluation<F>,
    atoms: ActiveSet,
    /// The direction of a move among the atoms, or the origin of a plain step.
    scratch: Vec<f64>,
    vertex: Vec<f64>,
    gap: f64,
    iterations: usize,
}

/// The objective at a point.
#[derive(Clone, Debug)]
struct Evaluation<F> {
    objective: F,
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
    /// Whether the gradient is right only on the support.
    is_partial: bool,
}

impl<F: Objective> Evaluation<F> {
    fn refresh(&mut self, support: Option<&[usize]>) {
        let Self { objective, point, gradient, .. } = self;
        let partial = support.and_then(|within| objective.evaluate_within(point, within, gradient));
        self.value = partial.unwrap_or_else(|| objective.evaluate(point, gradient));
        self.is_partial = partial.is_some();
    }
}

impl<F: Objective, S: FeasibleSet> FrankWolfe<F, S> {
    /// A solver at `start`. [`FeasibleSet::some_point`] gives one if you have none.
    ///
    /// # Errors
    /// If `start` has the wrong length or lies outside `set`, or `method` is not legal.
    pub fn new(objective: F, mut set: S, start: &[f64], method: Method) -> Result<Self, Error> {
        method.check()?;
        Error::check_length("the start", objective.dimension(), start.len())?;
        check_start(&mut set, start)?;
        Ok(Self::unchecked(objective, set, start, method))
    }

    pub(crate) fn unchecked(objective: F, set: S, start: &[f64], method: Method) -> Self {
        let zeros = || vec![0.0; start.len()];
        let (point, gradient) = (start.to_vec(), zeros());
        let mut at = Evaluation { objective, point, value: 0.0, gradient, is_partial: false };
        at.refresh(None);
        let mut solver = Self {
            set,
            variant: method.variant,
            search: LineSearch::new(method.step_rule, at.value),
            at,
            atoms: ActiveSet::new(if method.variant == Variant::Plain { &[] } else { start }),
            scratch: zeros(),
            vertex: zeros(),
            gap: 0.0,
            iterations: 0,
        };
        solver.consult_oracle();
        solver
    }

    /// Takes one step. Returns `false`, and stays put, if none lowers the objective.
    pub fn step(&mut self) -> bool {
        let has_moved =
            if self.variant == Variant::Plain { self.plain_step() } else { self.mixture_step() };
        if has_moved && self.variant == Variant::Corrective {
            self.correct();
        }
        self.iterations += usize::from(has_moved);
        self.consult_oracle();
        has_moved
    }

    /// Steps until `stop` is met. Call it again with a later `stop` to go on.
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

    /// The current iterate, with its value and gap.
    pub fn progress(&self) -> Progress<'_> {
        let Self { at, gap, iterations, .. } = self;
        Progress { point: &at.point, value: at.value, gap: *gap, iterations: *iterations }
    }

    fn consult_oracle(&mut self) {
        if self.at.is_partial {
            self.at.refresh(None);
        }
        let Evaluation { point, gradient, .. } = &self.at;
        self.gap = frank_wolfe_gap(&mut self.set, point, gradient, &mut self.vertex);
    }

    fn plain_step(&mut self) -> bool {
        let Self { at, scratch: origin, vertex, search, .. } = self;
        std::mem::swap(origin, &mut at.point);
        let (len, ends) = (vertex.len(), (origin.as_slice(), vertex.as_slice()));
        let squared_length = dense::sum(len, ends, |(x, v)| (v - x) * (v - x));
        let line = Line { value: at.value, slope: -self.gap, squared_length, longest: 1.0 };
        search.search(line, |step| {
            dense::update(&mut at.point, ends, |_, (x, v)| between(x, v, step));
            at.refresh(None);
            (at.value, dense::sum(len, (&*at.gradient, ends), |(g, (x, v))| g * (v - x)))
        })
    }

    fn mixture_step(&mut self) -> bool {
        let ranking = self.atoms.rank(&self.at.gradient);
        let change = match self.variant {
            Variant::AwayStep if ranking.away_gap > self.gap => Move::AwayFrom(ranking.worst),
            Variant::BlendedPairwise | Variant::Corrective if ranking.pairwise_gap >= self.gap => {
                Move::Between { from: ranking.worst, to: ranking.best }
            }
            _ => Move::Towards(self.atoms.find_or_add(&self.vertex)),
        };
        self.shift_weight(change)
    }

    fn correct(&mut self) {
        for _ in 0..CORRECTIONS_PER_ATOM * self.atoms.len() {
            let ranking = self.atoms.rank(&self.at.gradient);
            if !(ranking.pairwise_gap > CORRECTED * self.gap && self.shift_weight(Move::Downhill)) {
                break;
            }
        }
    }

    fn shift_weight(&mut self, change: Move) -> bool {
        let Self { at, atoms, scratch: direction, search, .. } = self;
        let longest = atoms.aim(change, direction);
        let along = |support: &[usize], vector: &[f64]| {
            support.iter().map(|&index| direction[index] * vector[index]).sum()
        };
        let [slope, squared_length] = [&at.gradient, direction].map(|v| along(atoms.support(), v));
        let line = Line { value: at.value, slope, squared_length, longest };
        let has_moved = search.search(line, |step| {
            atoms.try_step(step, &mut at.point);
            at.refresh(Some(atoms.support()));
            (at.value, along(atoms.support(), &at.gradient))
        });
        atoms.settle(&at.point);
        has_moved
    }
}

impl<F: Objective, S: FeasibleSet> Iterative for FrankWolfe<F, S> {
    fn certify(&mut self) -> Progress<'_> {
        self.progress()
    }

    fn advance(&mut self) -> bool {
        self.step()
    }
}
