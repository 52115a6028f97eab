//! Whether a point lies in a set.

use std::ops::ControlFlow;

use numerics::check::Check;
use numerics::dense;

use super::{FeasibleSet, Oracle};
use crate::{Error, FrankWolfe, Method, Progress, Stop};

/// The relative error forgiven in a sum or a norm. It is well above the rounding of a long run.
const SLACK: f64 = 1e-9;
const SEPARATION_STEPS: usize = 98;

pub(super) fn is_at_most(size: f64, limit: f64) -> bool {
    size <= limit * (1.0 + SLACK)
}

pub(crate) fn check_start(set: &mut impl FeasibleSet, start: &[f64]) -> Result<(), Error> {
    Error::check_count("the start's length", start.len())?;
    Error::check_length("the start", set.dimension(), start.len())?;
    Error::check_all_finite("the start", start)?;
    if set.contains(start) { Ok(()) } else { Err(Error::Infeasible) }
}

/// Whether minimising the distance to `point` proves that it stays above zero.
pub(super) fn is_separated(oracle: &mut dyn FnMut(&[f64], &mut [f64]), point: &[f64]) -> bool {
    let distance = |x: &[f64], gradient: &mut [f64]| {
        dense::update(gradient, (x, point), |_, (x, point)| x - point);
        0.5 * dense::dot(gradient, gradient)
    };
    let mut start = vec![0.0; point.len()];
    oracle(&point.iter().map(|x| -x).collect::<Vec<_>>(), &mut start);
    let slack = SLACK * dense::norm(point).max(dense::norm(&start));
    let is_proof = |value: f64, gap: f64| value - gap > slack * slack;
    let is_decided = |Progress { value, gap, .. }: Progress<'_>| {
        if value <= slack * slack || is_proof(value, gap) {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    let outcome = FrankWolfe::unchecked(distance, Oracle(oracle), &start, Method::default())
        .run_observed(Stop::after(SEPARATION_STEPS), is_decided);
    is_proof(outcome.value, outcome.gap)
}
