//! Rows with their targets and weights.

use numerics::sparse::{SparseRow, SparseRows};
use parsimon::linear::{self, Model, Target, Task};

use crate::arrays::Reals;
use crate::error::{Result, check_length, invalid};
use crate::matrix::{Matrix, Rows};
use crate::watch::Watch;

/// The rows between two looks for Ctrl-C.
pub const PIECE: usize = 256;

pub struct Samples<'a> {
    rows: Rows<'a>,
    task: Task,
    /// For each row: a value, the number of a class, or a 0 or 1 for each label.
    targets: &'a [f64],
    per_row: usize,
    weights: Option<&'a [f64]>,
}

impl<'a> Samples<'a> {
    pub fn new(
        model: &Model,
        rows: &'a Matrix<'_>,
        targets: &'a Reals<'_>,
        weights: Option<&'a Reals<'_>>,
    ) -> Result<Self> {
        let (task, weights) =
            (model.task(), weights.map(|all| all.vector("sample_weight")).transpose()?);
        let per_row = if task == Task::MultiLabel { model.classes().len() } else { 1 };
        check_length("y", Some(rows.height * per_row), targets.len())?;
        check_length(
            "sample_weight",
            weights.map(|_| rows.height),
            weights.map_or(0, <[f64]>::len),
        )?;
        if !targets.iter().all(|target| target.is_finite()) {
            return Err(invalid("y contains NaN or infinity"));
        }
        if !weights.unwrap_or_default().iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) {
            return Err(invalid("sample_weight must be finite, and not negative"));
        }
        Ok(Self { rows: rows.rows(), task, targets, per_row, weights })
    }

    /// Shows `visit` each sample in order, until `watch` ends the job.
    pub fn for_each(
        &self,
        watch: &Watch,
        mut visit: impl FnMut(SparseRow<'_>, Target<'_>, f64) -> linear::Result<()>,
    ) -> Result<()> {
        let (mut labels, mut scratch) = (Vec::new(), SparseRows::new());
        let mut rows = (0..self.rows.height)
            .take_while(|row| row % PIECE < PIECE - 1 || watch.poll().is_continue());
        rows.try_for_each(|number| {
            let row = self.rows.read(number, &mut scratch)?;
            let given = &self.targets[number * self.per_row..][..self.per_row];
            let target = match self.task {
                Task::Regression => Target::Value(given[0]),
                Task::Classification => Target::Class(given[0] as usize),
                Task::MultiLabel => {
                    labels.clear();
                    labels.extend((0..given.len()).filter(|&label| given[label] != 0.0));
                    Target::Labels(&labels)
                }
            };
            Ok(visit(row, target, self.weights.map_or(1.0, |weights| weights[number]))?)
        })
    }
}
