//! Penalties that switch whole groups of coordinates off.

use super::{Groups, L1};
use crate::dense;
use crate::metric::Steps;
use crate::operator::{at_most, check_lengths, checked_len};
use crate::secular::secular_root;
use crate::{Error, Metric, Operator, PerCoordinate, group_shrinkage};

/// The group lasso `Σ_g λ_g ‖x_g‖₂`; with [`Groups::whole`], the Euclidean norm.
///
/// Where the metric is uneven within a group there is no closed form, and a few Newton steps
/// find the group's new norm.
///
/// ```
/// use prox::{GroupL2, Groups, Metric, Operator};
///
/// let mut x = [3.0, 4.0, 1.0, -1.0];
/// GroupL2::new(2.5, Groups::equal(2, 2)?)?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.5, 2.0, 0.0, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct GroupL2 {
    strength: PerCoordinate,
    groups: Groups,
    arranged: Vec<f64>,
    arranged_weights: Vec<f64>,
}

impl GroupL2 {
    /// Takes `λ`, for all groups or for each group.
    ///
    /// # Errors
    /// If a strength is negative or not finite, or there is not one for each group.
    pub fn new(strength: impl Into<PerCoordinate>, groups: Groups) -> Result<Self, Error> {
        let strength = strength.into().non_negative("the group strength")?;
        Error::check_length("the group strength", Some(groups.count()), strength.dimension())?;
        Ok(Self { strength, groups, arranged: Vec::new(), arranged_weights: Vec::new() })
    }

    /// Sums `term(norm, strength)` over the groups.
    fn sum_over_groups(&self, x: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
        let norms =
            self.groups.ranges(checked_len(self, x)).map(|range| match &self.groups.order {
                None => dense::norm(&x[range]),
                Some(order) => order[range].iter().map(|&i| x[i] * x[i]).sum::<f64>().sqrt(),
            });
        norms.enumerate().map(|(group, norm)| term(norm, self.strength.at(group))).sum()
    }
}

impl Operator for GroupL2 {
    fn value(&self, x: &[f64]) -> f64 {
        self.sum_over_groups(x, |norm, strength| norm * strength)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        check_lengths(self, x, metric);
        let shrink_all = |x: &mut [f64], metric: Metric<'_>| {
            for (group, range) in self.groups.ranges(x.len()).enumerate() {
                shrink(&mut x[range.clone()], self.strength.at(group), metric.part(range));
            }
        };
        let Some(order) = &self.groups.order else { return shrink_all(x, metric) };
        let weights = metric.weights.map(|q| &*gather(q, order, &mut self.arranged_weights));
        shrink_all(gather(x, order, &mut self.arranged), Metric { weights, ..metric });
        for (&index, &value) in order.iter().zip(&self.arranged) {
            x[index] = value;
        }
    }

    fn dimension(&self) -> Option<usize> {
        self.groups.dimension()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        Some(self.sum_over_groups(y, at_most))
    }
}

fn gather<'a>(values: &[f64], order: &[usize], into: &'a mut Vec<f64>) -> &'a mut [f64] {
    into.clear();
    into.extend(order.iter().map(|&index| values[index]));
    into
}

/// The operator of `strength · ‖x‖₂`.
#[inline]
fn shrink(x: &mut [f64], strength: f64, metric: Metric<'_>) {
    let threshold = strength * metric.step;
    if threshold == 0.0 {
        return;
    }
    // Adding zero turns −0 into +0.
    let Some(weights) = metric.weights else {
        let factor = group_shrinkage(dense::norm_of(x.len(), &*x, |x| x), threshold);
        return dense::update(x, factor, |x, factor| x * factor + 0.0);
    };
    let thresholds = Steps(threshold, weights);
    let norm = secular_root(x.len(), (&*x, thresholds), |terms| terms);
    dense::update(x, thresholds, |x, threshold| x * (norm / (norm + threshold)) + 0.0);
}

/// The sparse group lasso `Σ λᵢ|xᵢ| + Σ_g μ_g ‖x_g‖₂`: few groups, and few entries in each.
///
/// For this pair, thresholding and then shrinking the groups is exact under any diagonal metric.
///
/// ```
/// use prox::{Groups, Metric, Operator, SparseGroupLasso};
///
/// let mut x = [4.0, 5.0, 0.5];
/// SparseGroupLasso::new(1.0, 2.5, Groups::whole())?.prox(&mut x, Metric::EUCLIDEAN);
/// assert_eq!(x, [1.5, 2.0, 0.0]);
/// # Ok::<(), prox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SparseGroupLasso {
    l1: L1,
    group_l2: GroupL2,
}

impl SparseGroupLasso {
    /// Takes `λ` for all coordinates or for each, and `μ` for all groups or for each.
    ///
    /// # Errors
    /// If a strength is negative or not finite, or its length does not fit the groups.
    pub fn new(
        l1: impl Into<PerCoordinate>,
        group_l2: impl Into<PerCoordinate>,
        groups: Groups,
    ) -> Result<Self, Error> {
        let (l1, group_l2) = (L1::new(l1)?, GroupL2::new(group_l2, groups)?);
        Error::check_length("the l1 strength", group_l2.dimension(), l1.dimension())?;
        Ok(Self { l1, group_l2 })
    }
}

impl Operator for SparseGroupLasso {
    fn value(&self, x: &[f64]) -> f64 {
        self.l1.value(x) + self.group_l2.value(x)
    }

    fn prox(&mut self, x: &mut [f64], metric: Metric<'_>) {
        self.l1.prox(x, metric);
        self.group_l2.prox(x, metric);
    }

    fn dimension(&self) -> Option<usize> {
        self.l1.dimension().or(self.group_l2.dimension())
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn conjugate_value(&self, y: &[f64]) -> Option<f64> {
        // The l1 part absorbs what it can of `y`, and a little more to forgive rounding.
        let mut rest = y.to_vec();
        let step = 1.0 + crate::operator::FEASIBILITY;
        self.l1.clone().prox(&mut rest, Metric { step, weights: None });
        self.group_l2.conjugate_value(&rest)
    }
}
