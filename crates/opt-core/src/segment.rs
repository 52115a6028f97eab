//! Points between two points.

/// The number `step` of the way from `from` to `to`. Rounding never takes it past either, so
/// any bound that both ends keep is kept exactly.
#[inline(always)]
pub(crate) fn between(from: f64, to: f64, step: f64) -> f64 {
    let moved = from + step * (to - from);
    let has_arrived = step >= 1.0 || (moved > to) != (from > to);
    if has_arrived { to } else { moved }
}
