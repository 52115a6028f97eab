//! Handwritten digits and news stories: error and sparsity in one pass.

use eval::prediction::{error_rate, seen_zero_share, zero_share};
use numerics::random::Stream;
use plot::{Figure, Panel};
use prox::online::{Cost, Learner, Method, Sample, Settings, Task};

use super::datasets::{self, Dataset, Rows};
use super::protocol::{self, Entrant, Lead, REGIMES, Run, TUNING_RULE, Validation};
use super::stand_ins::SIDE;
use crate::{Chart, Context, Experiment, Findings, Table, Work};

pub(super) const MNIST: Experiment = Experiment {
    name: "mnist",
    title: "Handwritten digits",
    work: Work::Pda,
    methods: || ROSTER.iter().map(|row| row.0.into()).collect(),
    run: |context| run(context, MNIST.name, MNIST.title, &datasets::digits(context)?),
};

pub(super) const RCV1: Experiment = Experiment {
    name: "rcv1",
    title: "News stories with four labels",
    run: |context| run(context, RCV1.name, RCV1.title, &datasets::stories(context)?),
    ..MNIST
};

/// A published step and penalty, and the ranges that tuning searches for each.
type Values = ((f64, f64), (f64, f64), Option<(f64, f64)>);

/// Each method with its values for digits and for stories.
#[rustfmt::skip]
const ROSTER: [(&str, Method, Values, Values); 7] = [
    ("PDA", Method::Pda, ((0.15, 1e-4), (0.05, 0.7), Some((0.003, 0.3))), ((0.3, 0.05), (0.1, 1.0), Some((0.05, 0.8)))),
    ("Adam", Method::Adam, ((5e-5, 0.0), (5e-5, 0.02), None), ((0.1, 0.0), (0.001, 0.2), None)),
    ("AdaGrad-FBS", Method::AdaGradFbs, ((0.1, 5e-3), (0.03, 0.8), Some((1e-5, 1e-3))), ((0.1, 4e-6), (0.15, 2.5), Some((1e-6, 3e-5)))),
    ("AdaGrad-RDA", Method::AdaGradRda, ((3.4, 1e-4), (0.03, 0.8), Some((3e-6, 3e-4))), ((0.1, 1e-7), (0.15, 2.5), Some((1e-6, 3e-5)))),
    ("AdaDelta", Method::AdaDelta, ((1.0, 0.0), (0.05, 10.0), None), ((1.0, 0.0), (1.0, 200.0), None)),
    ("RDA", Method::Rda, ((1.5, 5e-4), (0.5, 12.0), Some((3e-6, 3e-4))), ((1.4, 1e-8), (20.0, 500.0), Some((1e-6, 3e-5)))),
    (AVERAGED, Method::AveragedPda, ((0.15, 1e-4), (0.1, 1.2), Some((0.003, 0.3))), ((0.3, 0.05), (0.15, 1.5), Some((0.05, 0.8)))),
];
const AVERAGED: &str = "Averaged PDA";

const MEASURES: [&str; 3] = ["error (%)", "zeros (%)", "zeros of seen (%)"];

/// The share of the training rows that tuning holds out.
const VALIDATION_PERCENT: usize = 15;

fn entrants(data: &Dataset, budget: usize) -> Vec<Entrant<Settings>> {
    let entrant = |&(name, method, digits, stories): &(_, Method, Values, Values)| {
        let (published, steps, penalties) = if data.is_exclusive { digits } else { stories };
        let cost = if method.projects() { Cost::HalfSpace } else { Cost::Logistic };
        let settings = |(step_size, l1), intercept| Settings {
            step_size,
            l1,
            intercept,
            ..Settings::new(method, cost)
        };
        let pairs = protocol::grid(steps, penalties, budget / 2).into_iter();
        let grid =
            pairs.flat_map(|pair| [1.0, 0.1].map(|intercept| settings(pair, intercept))).collect();
        Entrant { name, published: settings(published, 1.0), grid }
    };
    ROSTER.iter().map(entrant).collect()
}

/// A learner on its way through a shuffled training set.
struct Trainee<'a> {
    data: &'a Dataset,
    learner: Learner,
    order: Vec<usize>,
    seen: Vec<bool>,
    done: usize,
}

impl<'a> Trainee<'a> {
    fn new(data: &'a Dataset, settings: Settings, seed: u64) -> anyhow::Result<Self> {
        let widest = data.train.features.columns().max(data.test.features.columns());
        let columns = if data.is_exclusive { widest.max(SIDE * SIDE) } else { widest };
        let mut order: Vec<usize> = (0..data.train.labels.len()).collect();
        Stream::new(seed).shuffle(&mut order);
        Ok(Self {
            data,
            learner: Learner::new(settings, columns, data.outputs)?,
            order,
            seen: vec![false; columns],
            done: 0,
        })
    }

    fn learn_until(&mut self, samples: usize) {
        let mut targets = vec![0.0; self.data.outputs];
        for &at in &self.order[std::mem::replace(&mut self.done, samples)..samples] {
            let (row, labels) = self.data.train.get(at);
            (0..)
                .zip(&mut targets)
                .for_each(|(bit, target)| *target = f64::from(labels >> bit & 1) * 2.0 - 1.0);
            row.indices.iter().for_each(|&index| self.seen[index as usize] = true);
            self.learner.learn(Sample::new(row, &targets));
        }
    }

    /// The [`MEASURES`] on some rows.
    fn measure(&self, rows: &Rows, which: impl Iterator<Item = usize>) -> Vec<f64> {
        let outputs = self.data.outputs;
        let weights: Vec<_> = (0..outputs).map(|output| self.learner.weights(output)).collect();
        let predict = |at: usize| {
            let (row, labels) = rows.get(at);
            let score = |(output, weights): (usize, &Vec<f64>)| {
                let terms =
                    row.iter().map(|(index, value)| weights[index as usize] * f64::from(value));
                self.learner.intercept(output) + terms.sum::<f64>()
            };
            let scores: Vec<f64> = weights.iter().enumerate().map(score).collect();
            let set =
                || (0..).zip(&scores).map(|(bit, &score)| u16::from(score > 0.0) << bit).sum();
            (if self.data.is_exclusive { 1 << Task::best_class(&scores) } else { set() }, labels)
        };
        let (predicted, truth): (Vec<u16>, Vec<u16>) = which.map(predict).unzip();
        let all = weights.concat();
        [
            error_rate(&predicted, &truth),
            zero_share(&all),
            seen_zero_share(&all, &self.seen.repeat(outputs)),
        ]
        .map(|share| 100.0 * share)
        .into()
    }
}

fn run(context: &Context, name: &str, title: &str, data: &Dataset) -> anyhow::Result<Findings> {
    let (samples, budget) = (data.train.labels.len(), if context.is_small() { 6 } else { 24 });
    let checkpoints = protocol::checkpoints(samples);
    let validate = |&settings: &Settings| {
        let mut trainee = Trainee::new(data, settings, u64::MAX)?;
        trainee.learn_until(samples - samples * VALIDATION_PERCENT / 100);
        let found = trainee.measure(&data.train, trainee.order[trainee.done..].iter().copied());
        Ok(Validation { loss: found[0], size: -found[1] })
    };
    let trial = |&settings: &Settings, seed| {
        let mut trainee = Trainee::new(data, settings, seed)?;
        let reach = |&samples: &usize| {
            trainee.learn_until(samples);
            trainee.measure(&data.test, 0..data.test.labels.len())
        };
        Ok(checkpoints.iter().map(reach).collect())
    };
    let runs = protocol::compare(context, data.name, entrants(data, budget), validate, trial)?;
    let note = format!(
        "One pass, in a new order for each trial, scored on {} test rows{}. The values are the step, \
         the penalty and the constant feature. PDA uses the half-space cost with the Euclidean metric, \
         and its rivals the logistic loss. Averaged PDA is not in the slides. Each method may try \
         {budget} settings on {VALIDATION_PERCENT}% of the training rows. {TUNING_RULE}.",
        data.test.labels.len(),
        if data.is_exclusive { "" } else { ", of which one with any wrong label is wrong" },
    );
    let table =
        protocol::curves_table(name, title, data.name, &MEASURES[..2], &MEASURES[..1]).note(note);
    let mut table = table.measure(MEASURES[0], 2).measure(MEASURES[1], 1).measure(MEASURES[2], 1);
    let values = |s: &Settings| format!("η {}, λ {}, constant {}", s.step_size, s.l1, s.intercept);
    protocol::push_curves(&mut table, &runs, &checkpoints, values);
    let lead = |text, measure| {
        let show = |value| format!("{value:.2}%");
        Lead { text, measure, higher_is_better: measure > 0, not_rivals: &[AVERAGED], show }
            .judge(data.name, &runs)
    };
    let claims =
        [lead("PDA has the lowest error", 0), lead("PDA has the most zero weights", 1)].concat();
    let images = data.is_exclusive.then(|| coefficient_images(data, &runs)).transpose()?.flatten();
    Ok(Findings { tables: [table].into_iter().chain(images).collect(), claims })
}

/// Each digit's weights under Adam and PDA, as pictures.
fn coefficient_images(data: &Dataset, runs: &[Run<Settings>]) -> anyhow::Result<Option<Table>> {
    let title = "The weights of each digit";
    let keys = Table::new("mnist-weights", title, data.name).keys(&["settings", "method"]);
    let mut table = keys.measure("zeros (%)", 1).measure("largest weight", 3);
    let mut panels = Vec::new();
    for run in runs.iter().filter(|run| ["Adam", "PDA"].contains(&run.method)) {
        let mut trainee = Trainee::new(data, run.setting, 0)?;
        trainee.learn_until(trainee.order.len());
        let images: Vec<_> =
            (0..data.outputs).map(|digit| trainee.learner.weights(digit)).collect();
        let (all, mark) = (images.concat(), if run.regime == REGIMES[0] { "" } else { "*" });
        let largest = all.iter().fold(0.0, |largest, weight| weight.abs().max(largest));
        table.push([
            run.regime.into(),
            run.method.into(),
            (100.0 * zero_share(&all)).into(),
            largest.into(),
        ]);
        let panel =
            |(digit, image)| Panel::image(format!("{}{mark} {digit}", run.method), SIDE, image);
        panels.extend(images.into_iter().enumerate().map(panel));
    }
    let note = "The first trial. Red is positive, blue is negative, and only zero is white. A star marks tuned settings.";
    let figure = (!panels.is_empty())
        .then(|| Figure::new(title, panels).with_columns(data.outputs).with_panel_width(100));
    Ok(figure.map(|figure| table.note(note).chart(Chart::drawn(figure))))
}
