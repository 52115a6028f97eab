//! The state of every weight, with a feature's outputs side by side, and the two loops over it.

use std::array::from_fn;

use numerics::sparse::SparseRow;
use serde::{Deserialize, Serialize};

use super::rules::Rule;
use crate::Error;

/// Numbers in the order feature, group of outputs, part of the state, output. Feature 0 is the
/// intercept's, so column `i` of a row is feature `i + 1`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Table {
    numbers: Vec<f64>,
    outputs: usize,
    parts: usize,
}

/// The state of `W` outputs of one feature.
type Cell<const N: usize, const W: usize> = [[f64; W]; N];

/// One group of `W` outputs, through all the features.
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub index: usize,
    pub of: usize,
}

impl Table {
    /// The outputs in a group, unless there is only one: a cache line of each part.
    pub const WIDE: usize = 8;

    pub fn new(outputs: usize, parts: usize) -> Self {
        let mut table = Self { numbers: Vec::new(), outputs, parts };
        table.numbers.resize(table.stride(), 0.0);
        table
    }

    #[inline(always)]
    pub fn outputs(&self) -> usize {
        self.outputs
    }

    #[inline(always)]
    pub fn width(&self) -> usize {
        if self.outputs == 1 { 1 } else { Self::WIDE }
    }

    #[inline(always)]
    fn stride(&self) -> usize {
        self.parts * self.outputs.next_multiple_of(self.width())
    }

    /// The number of features, the intercept's included.
    pub fn features(&self) -> usize {
        self.numbers.len() / self.stride()
    }

    /// Makes room for this many columns.
    pub fn widen(&mut self, columns: usize) -> Result<(), Error> {
        let needed = (columns + 1) * self.stride();
        if needed > self.numbers.len() {
            Error::check_room(&mut self.numbers, needed)?;
            self.numbers.resize(needed, 0.0);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn feature_mut(&mut self, feature: usize) -> &mut [f64] {
        let stride = self.stride();
        &mut self.numbers[feature * stride..][..stride]
    }

    fn position(&self, feature: usize, output: usize, part: usize) -> usize {
        let width = self.width();
        feature * self.stride() + (output / width * self.parts + part) * width + output % width
    }

    pub fn state<const N: usize>(&self, feature: usize, output: usize) -> [f64; N] {
        from_fn(|part| self.numbers[self.position(feature, output, part)])
    }

    /// A table of `outputs` outputs, in which the present ones start at `first`.
    pub fn regrouped(&self, outputs: usize, first: usize) -> Result<Self, Error> {
        let mut new = Self::new(outputs, self.parts);
        new.widen(self.features() - 1)?;
        for feature in 0..self.features() {
            for (output, part) in
                (0..self.outputs * self.parts).map(|at| (at / self.parts, at % self.parts))
            {
                let to = new.position(feature, first + output, part);
                new.numbers[to] = self.numbers[self.position(feature, output, part)];
            }
        }
        Ok(new)
    }

    /// The group's scores under `weight`, and the row's squared norm.
    #[inline(always)]
    pub fn score<const N: usize, const W: usize>(
        &self,
        group: Group,
        row: SparseRow<'_>,
        intercept: f64,
        weight: impl Fn([f64; N]) -> f64,
    ) -> ([f64; W], f64) {
        let cells: &[Cell<N, W>] = self.numbers.as_chunks::<W>().0.as_chunks().0;
        let (constant, cells) = (&cells[group.index], &cells[group.of..]);
        let cell = |index: u32| &cells[index as usize * group.of + group.index];
        // Even and odd entries have their own sums, so that one output fills a vector too.
        let (mut scores, mut squares) = ([[0.0; W]; 2], [intercept * intercept, 0.0]);
        add(&mut scores[0], constant, intercept, &weight);
        let (indices, last_index) = row.indices.as_chunks::<2>();
        let (values, last_value) = row.values.as_chunks::<2>();
        for (indices, values) in indices.iter().zip(values) {
            let (cells, values) = (indices.map(cell), values.map(f64::from));
            for side in 0..2 {
                add(&mut scores[side], cells[side], values[side], &weight);
                squares[side] += values[side] * values[side];
            }
        }
        // Storing the sums shows the compiler which of them belong in one vector.
        let (mut scores, mut squares) = std::hint::black_box((scores, squares));
        if let (&[index], &[value]) = (last_index, last_value) {
            add(&mut scores[0], cell(index), value.into(), &weight);
            squares[0] += f64::from(value) * f64::from(value);
        }
        (from_fn(|lane| scores[0][lane] + scores[1][lane]), squares[0] + squares[1])
    }

    /// Gives each output of the group the gradient `multipliers[output] · row`.
    #[inline(always)]
    pub fn descend<const N: usize, const W: usize>(
        &mut self,
        group: Group,
        row: SparseRow<'_>,
        intercept: f64,
        rule: impl Rule<N>,
        multipliers: [f64; W],
    ) {
        let cells: &mut [Cell<N, W>] = self.numbers.as_chunks_mut::<W>().0.as_chunks_mut().0;
        apply(&mut cells[group.index], intercept, rule, multipliers);
        let cells = &mut cells[group.of..];
        for (index, value) in row.iter() {
            apply(
                &mut cells[index as usize * group.of + group.index],
                value.into(),
                rule,
                multipliers,
            );
        }
    }

    pub fn is_sound(&self, parts: usize) -> bool {
        self.parts == parts
            && (1..=self.numbers.len()).contains(&self.outputs)
            && self.numbers.len().is_multiple_of(self.stride())
    }
}

/// Adds one feature to the scores.
#[inline(always)]
fn add<const N: usize, const W: usize>(
    scores: &mut [f64; W],
    cell: &Cell<N, W>,
    value: f64,
    weight: &impl Fn([f64; N]) -> f64,
) {
    for (lane, score) in scores.iter_mut().enumerate() {
        *score += value * weight(from_fn(|part| cell[part][lane]));
    }
}

#[inline(always)]
fn apply<const N: usize, const W: usize>(
    cell: &mut Cell<N, W>,
    value: f64,
    rule: impl Rule<N>,
    multipliers: [f64; W],
) {
    for (lane, multiplier) in multipliers.into_iter().enumerate() {
        let state = rule.moved(from_fn(|part| cell[part][lane]), multiplier * value);
        (0..N).for_each(|part| cell[part][lane] = state[part]);
    }
}
