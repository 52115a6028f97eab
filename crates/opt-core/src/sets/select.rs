//! Finding the best coordinates, with ties going to the lowest index.

use numerics::dense;

/// The index with the highest `score`, or 0 if all are NaN.
#[inline]
pub(super) fn highest(values: &[f64], score: impl Fn(f64) -> f64) -> usize {
    let top = dense::max(values.len(), values, &score);
    values.iter().position(|&value| score(value) == top).unwrap_or(0)
}

/// Scratch space for finding several.
#[derive(Clone, Debug, Default)]
pub(super) struct Leaders(Vec<(f64, usize)>);

impl Leaders {
    /// The `count` indices with the highest `score`, the lowest of them last, in linear time.
    pub fn find(
        &mut self,
        values: &[f64],
        count: usize,
        score: impl Fn(f64) -> f64,
    ) -> impl Iterator<Item = usize> {
        let (leaders, count) = (&mut self.0, count.min(values.len()));
        let cull = |leaders: &mut Vec<(f64, usize)>| {
            let order =
                |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
            leaders.select_nth_unstable_by(count - 1, order);
            leaders.truncate(count);
            leaders[count - 1].0
        };
        leaders.clear();
        // Culling as we go raises a bar that turns most indices away with one comparison.
        let mut bar = f64::NAN;
        for (index, &value) in values.iter().enumerate() {
            // Adding zero makes −0 tie with +0.
            let score = score(value) + 0.0;
            if score <= bar {
                continue;
            }
            leaders.push((score, index));
            if leaders.len() > 2 * count {
                bar = cull(leaders);
            }
        }
        cull(leaders);
        leaders.iter().map(|&(_, index)| index)
    }
}

/// `size`, with the sign that makes its product with `slope` least.
#[inline(always)]
pub(super) fn against(slope: f64, size: f64) -> f64 {
    if slope > 0.0 { -size } else { size }
}
