//! Axes: their range, ticks and labels.

use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use crate::style::printable;

/// Ticks are thinned until there are no more than this.
const MAX_TICKS: usize = 6;
/// The share of the data's range left blank at each end.
const MARGIN: f64 = 0.04;

/// An axis, whose range follows the data.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    pub(crate) label: String,
    logarithmic: bool,
    names: Vec<String>,
    reaches: Vec<f64>,
}

impl Axis {
    /// An evenly spaced axis.
    pub fn linear(label: impl AsRef<str>) -> Self {
        Self { label: printable(label.as_ref()), ..Self::default() }
    }

    /// A logarithmic axis.
    pub fn log(label: impl AsRef<str>) -> Self {
        Self { logarithmic: true, ..Self::linear(label) }
    }

    /// An axis on which positions 0, 1, 2, … bear `names`, such as months.
    pub fn named(label: impl AsRef<str>, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let names = names.into_iter().map(|name| printable(name.as_ref())).collect();
        Self { names, ..Self::linear(label) }
    }

    /// Stretches the axis to include `value`.
    #[must_use]
    pub fn reaching(mut self, value: f64) -> Self {
        self.reaches.push(value);
        self
    }

    pub(crate) fn shows(&self, value: f64) -> bool {
        // Far enough from overflow that a range's width is finite too.
        value.abs() < 1e300 && (value > 0.0 || !self.logarithmic)
    }

    fn position(&self, value: f64) -> f64 {
        if self.logarithmic { value.log10() } else { value }
    }

    /// The axis around `values`.
    pub(crate) fn fit(&self, values: impl IntoIterator<Item = f64>) -> Scale<'_> {
        let shown =
            values.into_iter().chain(self.reaches.iter().copied()).filter(|&v| self.shows(v));
        let widen = |(low, high): (f64, f64), at: f64| (low.min(at), high.max(at));
        let (low, high) = shown.map(|v| self.position(v)).fold((f64::MAX, f64::MIN), widen);
        let (low, high) = if low > high { (0.0, 1.0) } else { (low, high) };
        let is_flat = high - low <= 1e-9 * high.abs();
        let margin = if is_flat { (0.1 * high.abs()).max(0.5) } else { MARGIN * (high - low) };
        Scale { axis: self, low: low - margin, high: high + margin }
    }
}

/// An axis with its range fixed. `low` and `high` are logarithms on a logarithmic axis.
#[derive(Clone, Copy)]
pub(crate) struct Scale<'a> {
    axis: &'a Axis,
    low: f64,
    high: f64,
}

/// The multiples of a round step, at least `least_step`, between `low` and `high`.
fn round_ticks(low: f64, high: f64, least_step: f64) -> Vec<f64> {
    let rough = ((high - low) / MAX_TICKS as f64).max(least_step);
    let decade = 10f64.powf(rough.log10().floor());
    let step = decade * [1.0, 2.0, 5.0].into_iter().find(|m| m * decade >= rough).unwrap_or(10.0);
    ((low / step).ceil() as i64..=(high / step).floor() as i64).map(|n| n as f64 * step).collect()
}

impl Ranged for Scale<'_> {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        let at = if self.axis.shows(*value) { self.axis.position(*value) } else { self.low };
        let share = ((at - self.low) / (self.high - self.low)).clamp(0.0, 1.0);
        start + (share * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        let range = self.range();
        if !self.axis.logarithmic {
            return round_ticks(
                self.low,
                self.high,
                if self.axis.names.is_empty() { 0.0 } else { 1.0 },
            );
        }
        match self.high - self.low {
            ..1.0 => round_ticks(range.start, range.end, 0.0),
            ..2.5 => (self.low.floor() as i32..=self.high as i32)
                .flat_map(|power| [1.0, 2.0, 5.0].map(|m| m * 10f64.powi(power)))
                .filter(|tick| range.contains(tick))
                .collect(),
            _ => round_ticks(self.low, self.high, 1.0).into_iter().map(|p| 10f64.powf(p)).collect(),
        }
    }

    fn range(&self) -> Range<f64> {
        if self.axis.logarithmic {
            10f64.powf(self.low)..10f64.powf(self.high)
        } else {
            self.low..self.high
        }
    }
}

impl ValueFormatter<f64> for Scale<'_> {
    fn format_ext(&self, value: &f64) -> String {
        // Beside 10k, 8000 is 8k.
        if self.axis.names.is_empty()
            && (1e3..1e4).contains(&value.abs())
            && self.range().end >= 1e4
        {
            return format!("{}k", (value / 1e3) as f32);
        }
        if self.axis.names.is_empty() {
            return short_number(*value);
        }
        self.axis.names.get(*value as usize).cloned().unwrap_or_default()
    }
}

/// A round number in few characters: `0.3`, `25k`, `1e-6`.
pub(crate) fn short_number(value: f64) -> String {
    // Going through f32 drops the rounding that a multiple of 0.1 picks up.
    match value.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e4 => format!("{}", value as f32),
        1e4..1e6 => format!("{}k", (value / 1e3) as f32),
        1e6..1e9 => format!("{}M", (value / 1e6) as f32),
        _ => format!("{value:.2e}").replace(".00e", "e"),
    }
}
