//! A model's predictions and weights, as CSV.

use formats::labelled::{Examples, Format, Novelty};
use formats::table::Csv;
use formats::{Output, map_in_order, until_error};
use prox::online::Task;

use super::features::Features;
use super::table::Purpose;
use super::{Data, Error, Model, Result};

/// What [`predict`] writes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Columns {
    /// The value, the class, or the labels with commas between them.
    #[default]
    Prediction,
    /// That, and the probability of each class or label.
    Probabilities,
}

/// Writes a header and one row for each row of `data`. Vowpal Wabbit's tags come last.
///
/// # Errors
/// If `data` is unreadable, malformed or not of the model's kind, if a regression is asked for
/// probabilities, or if writing fails.
pub fn predict(model: &Model, data: &Data, columns: Columns, output: &mut Output) -> Result<()> {
    let (task, names, order) = (model.task(), model.classes(), model.classes.sorted());
    if columns == Columns::Probabilities && task == Task::Regression {
        return Err(Error::invalid("this model is a regression, which has no probabilities"));
    }
    let mut reader = data.open()?.for_model(&model.features, Purpose::Prediction)?;
    let (mut features, predictor) = (model.features.clone(), model.predictor());
    let shown = if columns == Columns::Probabilities { &order[..] } else { &[] };
    let has_tags = reader.format == Format::Vw;
    let mut csv = Csv::new();
    csv.text("prediction");
    shown.iter().for_each(|&class| _ = csv.text(&format!("p({})", names[class])));
    if has_tags {
        csv.text("tag");
    }
    csv.end_row();
    let write = |examples: Examples| {
        let (mut scores, mut probabilities) = (vec![0.0; model.outputs()], Vec::new());
        let mut csv = Csv::new();
        for example in examples.iter() {
            predictor.scores(example.row.iter(), &mut scores);
            match task {
                Task::Regression => csv.number(scores[0]),
                Task::Classification => {
                    csv.text(&names[Task::best_class(&scores).min(names.len() - 1)])
                }
                Task::MultiLabel => {
                    let chosen = order.iter().filter(|&&label| scores[label] > 0.0);
                    csv.text(&chosen.map(|&label| &*names[label]).collect::<Vec<_>>().join(","))
                }
            };
            if !shown.is_empty() {
                task.probabilities(&scores, &mut probabilities);
                shown.iter().for_each(|&class| _ = csv.single(probabilities[class]));
            }
            if has_tags {
                csv.text(&String::from_utf8_lossy(example.tag));
            }
            csv.end_row();
        }
        csv
    };
    let batches = std::iter::from_fn(|| reader.next(&mut features, Novelty::Skip).transpose());
    // The header waits for the first rows, so that a file that is wrong from the start gives no output.
    let mut header = Some(csv);
    for rows in map_in_order(until_error(batches), |examples| examples.map(write)) {
        let rows = rows?;
        header.take().iter().chain([&rows]).try_for_each(|csv| output.put(csv))?;
    }
    Ok(header.iter().try_for_each(|csv| output.put(csv))?)
}

/// Writes each output's intercept and its non-zero weights by name, at most `top` of them.
///
/// A weight is in the units of the input. Its `effect` is the change in the score from one standard
/// deviation of the feature, or from a usual value if it is mostly zero, and orders the rows. With
/// two classes, a positive weight speaks for the class named.
///
/// # Errors
/// If writing fails.
pub fn show(model: &Model, top: Option<usize>, output: &mut Output) -> Result<()> {
    let (names, order) = (model.classes(), model.classes.sorted());
    let parts: Vec<(usize, Option<&str>, f64)> = match (model.task(), &order[..]) {
        (Task::Regression, _) => vec![(0, None, 1.0)],
        (Task::Classification, &[last] | &[_, last]) => {
            vec![(0, Some(&names[last]), if last == 1 { 1.0 } else { -1.0 })]
        }
        _ => order.iter().map(|&class| (class, Some(&*names[class]), 1.0)).collect(),
    };
    let mut csv = Csv::new();
    csv.row(["feature", "weight", "effect"].into_iter().chain(parts[0].1.map(|_| "class")));
    for (at, class, sign) in parts {
        let effect = |number| (number, sign * model.estimator.importance(number, at));
        let all =
            (0..model.estimator.columns()).filter(|&number| model.coefficient(number, at) != 0.0);
        let mut effects: Vec<_> = all.map(effect).collect();
        effects.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let shift = |&(number, _): &(usize, f64)| match &model.features {
            Features::Table(schema, keys) => {
                schema.offset(keys.name(number)) * model.coefficient(number, at)
            }
            _ => 0.0,
        };
        let intercept = model.estimator.intercept(at) - effects.iter().map(shift).sum::<f64>();
        csv.text("(intercept)").number(sign * intercept).text("");
        class.map(|class| csv.text(class));
        for &(number, effect) in effects.iter().take(top.unwrap_or(usize::MAX)) {
            csv.end_row().text(&model.features.name(number));
            csv.number(sign * model.coefficient(number, at)).single(effect);
            class.map(|class| csv.text(class));
        }
        output.put(csv.end_row().as_str())?;
        csv.clear();
    }
    Ok(())
}
