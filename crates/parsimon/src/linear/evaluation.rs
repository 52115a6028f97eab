//! Scoring a model on labelled rows.

use std::fmt;

use eval::prediction::{Ranking, surprise};
use formats::labelled::Novelty;
use formats::table::list_columns;
use prox::online::{Target, Task};
use serde::Serialize;

use super::classes::{Classes, number};
use super::table::Purpose;
use super::{Data, Model, Result};

/// A model's measures on a file. Rows count by their weights, and a baseline is the best constant
/// prediction for that file. A measure that does not apply is absent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Evaluation {
    /// The labelled rows.
    pub rows: u64,
    /// The share of rows with a wrong class, or with any wrong label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f64>,
    /// The baseline's error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_error: Option<f64>,
    /// The mean log loss, summed over labels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_loss: Option<f64>,
    /// The baseline's log loss.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_log_loss: Option<f64>,
    /// Of two classes, the one that average precision looks for: the larger number, or else the rarer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub positive: Option<String>,
    /// The area under the ROC curve.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub auc: Option<f64>,
    /// The average precision.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub average_precision: Option<f64>,
    /// The mean squared error.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mse: Option<f64>,
    /// The baseline's mean squared error: the variance of the targets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_mse: Option<f64>,
    /// The weights that are not zero, without intercepts.
    pub non_zero_weights: usize,
    /// The share of zeros among the weights of the features seen in training.
    pub zero_share: f64,
}

/// Weighted sums over the rows so far.
#[derive(Default)]
struct Sums {
    rows: u64,
    mass: f64,
    wrong: f64,
    loss: f64,
    /// The targets' mean and their sum of squares around it.
    mean: f64,
    spread: f64,
    /// The weight of each class or label.
    classes: Vec<f64>,
    /// For two classes: each row's score, whether it is of class 1, and its weight.
    ranked: Vec<(f64, bool, f64)>,
    probabilities: Vec<f64>,
}

impl Sums {
    /// Classes from `known` on are ones that the model has never seen.
    fn add(&mut self, task: Task, scores: &[f64], target: Target<'_>, weight: f64, known: usize) {
        self.rows += 1;
        self.mass += weight;
        task.probabilities(scores, &mut self.probabilities);
        let (is_wrong, loss) = match target {
            Target::Value(value) => {
                let gap = value - self.mean;
                self.mean += gap * weight / self.mass;
                self.spread += weight * gap * (value - self.mean);
                (false, (scores[0] - value) * (scores[0] - value))
            }
            Target::Class(class) => {
                self.classes[class] += weight;
                if known == 2 && class < known {
                    self.ranked.push((scores[0], class == 1, weight));
                }
                let probability = if class < known { self.probabilities[class] } else { 0.0 };
                (
                    class >= known || Task::best_class(scores).min(known - 1) != class,
                    surprise(probability),
                )
            }
            Target::Labels(labels) => {
                let (mut is_wrong, mut loss) = (false, 0.0);
                for (label, mass) in self.classes.iter_mut().enumerate() {
                    let (applies, chance) = (
                        labels.contains(&label),
                        self.probabilities.get(label).map_or(0.0, |&p| p),
                    );
                    *mass += if applies { weight } else { 0.0 };
                    is_wrong |= applies != (chance > 0.5);
                    loss += surprise(if applies { chance } else { 1.0 - chance });
                }
                (is_wrong, loss)
            }
        };
        self.wrong += if is_wrong { weight } else { 0.0 };
        self.loss += weight * loss;
    }

    fn finish(self, model: &Model) -> Evaluation {
        let non_zero_weights = model.weights().count();
        let zero_share =
            1.0 - non_zero_weights as f64 / (model.features.len() * model.outputs()).max(1) as f64;
        let mut all =
            Evaluation { rows: self.rows, non_zero_weights, zero_share, ..Evaluation::default() };
        let (loss, shares) =
            (self.loss / self.mass, self.classes.iter().map(|mass| mass / self.mass));
        let entropy = |share: f64| share * surprise(share);
        match model.task() {
            Task::Regression => {
                (all.mse, all.baseline_mse) = (Some(loss), Some(self.spread / self.mass))
            }
            Task::MultiLabel => {
                all.baseline_log_loss =
                    Some(shares.map(|share| entropy(share) + entropy(1.0 - share)).sum());
            }
            Task::Classification => {
                all.baseline_error = Some(1.0 - shares.clone().fold(0.0, f64::max));
                all.baseline_log_loss = Some(shares.map(entropy).sum());
            }
        }
        if all.mse.is_none() {
            (all.error, all.log_loss) = (Some(self.wrong / self.mass), Some(loss));
        }
        if !self.ranked.is_empty() {
            let positive = positive_class(&model.classes, &self.classes);
            let facing = |(score, is_one, weight): (f64, bool, f64)| {
                if positive == 1 { (score, is_one, weight) } else { (-score, !is_one, weight) }
            };
            let ranking = Ranking::weighted(self.ranked.into_iter().map(facing));
            [all.auc, all.average_precision] = [ranking.auc(), ranking.average_precision()]
                .map(|value| Some(value).filter(|value| !value.is_nan()));
            all.positive = Some(model.classes()[positive].clone());
        }
        all
    }
}

fn positive_class(classes: &Classes, masses: &[f64]) -> usize {
    let is_number = |name: &String| matches!(number(name.as_bytes()), Ok(Some(_)));
    let is_yes = |name: &String| ["yes", "true"].iter().any(|yes| name.eq_ignore_ascii_case(yes));
    if classes.chosen().is_some() || classes.names().iter().all(is_number) {
        return classes.sorted()[1];
    }
    classes.names().iter().position(is_yes).unwrap_or(usize::from(masses[1] <= masses[0]))
}

/// Scores `model` on the labelled rows of `data`. With two classes it holds 24 bytes a row.
///
/// # Errors
/// If `data` is unreadable, malformed or not of the model's kind, or has none of its classes.
pub fn evaluate(model: &Model, data: &Data) -> Result<Evaluation> {
    let mut reader = data.open()?.for_model(&model.features, Purpose::Labelled)?;
    let (task, known, predictor) = (model.task(), model.classes().len(), model.predictor());
    let (mut features, mut classes) = (model.features.clone(), model.classes.clone());
    let takes_empty = reader.has_empty_sets() && classes.takes_sets(task);
    let (mut sums, mut scores) = (Sums::default(), vec![0.0; model.outputs()]);
    while let Some(examples) = reader.next(&mut features, Novelty::Skip)? {
        for example in
            examples.iter().filter(|row| row.weight > 0.0 && (takes_empty || !row.label.is_empty()))
        {
            if task == Task::Classification {
                classes.match_loosely(example.label, known);
            }
            let (target, count) =
                classes.target(task, example.label).map_err(|why| examples.error(example, why))?;
            sums.classes.resize(count, 0.0);
            predictor.scores(example.row.iter(), &mut scores);
            sums.add(task, &scores, target, example.weight.into(), known);
        }
    }
    if sums.rows == 0 {
        return Err(reader.error("there is no labelled row to score").into());
    }
    if task != Task::Regression && sums.classes[..known].iter().all(|&mass| mass == 0.0) {
        let classes = list_columns(model.classes());
        return Err(reader
            .error(format_args!("no row has any of the model's labels, {classes}"))
            .into());
    }
    Ok(sums.finish(model))
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent: fn(f64) -> String = |share| format!("{:.2}%", 100.0 * share);
        let plain: fn(f64) -> String = |value| match value {
            0.0 | 1e-3..1e7 => format!("{value:.4}"),
            _ => format!("{value:.3e}"),
        };
        writeln!(f, "{:<20}{}", "rows", self.rows)?;
        for (name, value, baseline, shown) in [
            ("error", self.error, self.baseline_error, percent),
            ("log loss", self.log_loss, self.baseline_log_loss, plain),
            ("mean squared error", self.mse, self.baseline_mse, plain),
            ("AUC", self.auc, None, plain),
        ] {
            let Some(value) = value else { continue };
            let baseline = baseline.map(|value| format!("  (a constant gets {})", shown(value)));
            writeln!(f, "{name:<20}{}{}", shown(value), baseline.unwrap_or_default())?;
        }
        if let (Some(value), Some(class)) = (self.average_precision, &self.positive) {
            writeln!(f, "{:<20}{value:.4}  (for {class:?})", "average precision")?;
        }
        let zeros = percent(self.zero_share);
        writeln!(f, "{:<20}{}  ({zeros} are zero)", "non-zero weights", self.non_zero_weights)
    }
}
