//! Estimating a sparse system from noisy outputs.

use eval::prediction::{support_errors, system_mismatch_db, zero_share};
use numerics::dense::dot;
use numerics::random::Stream;
use prox::online::{Cost, Learner, Method, Proportionate, Sample, Settings, SparseRow};

use super::protocol::{self, Entrant, Lead, REGIMES, Run, TUNING_RULE, Validation};
use crate::{Claim, Context, Experiment, Findings, Measure, Verdict, Work};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "identification",
    title: "Sparse system estimation",
    work: Work::Pda,
    methods: || entrants(3, 1.0).iter().map(|one| one.name.into()).collect(),
    run,
};

const ORDER: usize = 1000;
const SAMPLES_PER_TAP: usize = 50;
const ZERO_PERCENT: usize = 80;
const NOISE_DEVIATION: f64 = 0.1;

/// The table's name, the system's, and the least size of a tap that is not zero.
const SYSTEMS: [(&str, &str, f64); 2] = [
    ("identification", "generated taps from U[−4, 4]", 0.0),
    ("identification-large-taps", "generated taps of size 2 to 4", 2.0),
];

const MEASURES: [&str; 4] = ["mismatch (dB)", "zeros (%)", "false non-zeros", "false zeros"];

/// `shrink` is how many times shorter than [`ORDER`] the system is, which allows longer plain steps.
fn entrants(budget: usize, shrink: f64) -> Vec<Entrant<Settings>> {
    let entrant = |name, method: Method, published, steps, penalties| {
        let settings = |(step, l1): (f64, f64)| match method {
            Method::Rda | Method::ConstantRda => {
                Settings { step_size: step * shrink, l1, ..Settings::new(method, Cost::Squared) }
            }
            Method::AdaGradRda => {
                Settings { step_size: step, l1, ..Settings::new(method, Cost::Squared) }
            }
            _ => Settings {
                step_size: step,
                l1,
                euclidean_share: 0.8,
                ..Settings::new(method, Cost::Hyperplane)
            },
        };
        let grid = protocol::grid(steps, penalties, budget).into_iter().map(settings).collect();
        Entrant { name, published: settings(published), grid }
    };
    vec![
        entrant("PDA", Method::Pda, (0.5, 4.0), (0.1, 0.5), Some((0.04, 4.0))),
        entrant("PAPA", Method::Pda, (0.5, 0.0), (0.05, 0.8), None),
        entrant("APFBS", Method::Apfbs, (0.5, 1e-5), (0.1, 0.5), Some((1e-7, 1e-5))),
        entrant("RDA", Method::Rda, (0.008, 2e-4), (0.008, 0.03), Some((2e-5, 2e-3))),
        entrant(
            "RDA, constant step",
            Method::ConstantRda,
            (4e-4, 2e-3),
            (1e-4, 5e-4),
            Some((3e-4, 3e-3)),
        ),
        entrant("AdaGrad-RDA", Method::AdaGradRda, (1.0, 1e-3), (0.25, 1.2), Some((3e-4, 3e-3))),
    ]
}

enum Filter {
    Dense(Box<Proportionate>),
    Euclidean(Box<Learner>),
}

/// A filter learning one random system.
struct Trial {
    filter: Filter,
    truth: Vec<f64>,
    draws: Stream,
    done: usize,
}

impl Trial {
    fn new(settings: Settings, order: usize, least_tap: f64, seed: u64) -> anyhow::Result<Self> {
        let mut draws = Stream::new(seed);
        let mut truth = vec![0.0; order];
        for tap in &mut truth[order * ZERO_PERCENT / 100..] {
            *tap = draws.between(least_tap, 4.0) * if draws.bernoulli(0.5) { 1.0 } else { -1.0 };
        }
        draws.shuffle(&mut truth);
        let filter = match settings.cost {
            Cost::Hyperplane => Filter::Dense(Proportionate::new(settings, order)?.into()),
            _ => Filter::Euclidean(Learner::new(settings, order, 1)?.into()),
        };
        Ok(Self { filter, truth, draws, done: 0 })
    }

    /// Returns the mean squared error of the samples learnt, each taken before its step.
    fn learn_until(&mut self, samples: usize) -> f64 {
        let (order, count) =
            (self.truth.len(), samples - std::mem::replace(&mut self.done, samples));
        let indices: Vec<u32> = (0..order as u32).collect();
        let (mut values, mut input, mut squares) = (vec![0.0_f32; order], vec![0.0; order], 0.0);
        for _ in 0..count {
            // Four inputs from U[−2, 2] out of each draw, since drawing would otherwise take longest.
            for four in values.as_chunks_mut::<4>().0 {
                let bits = self.draws.bits();
                *four = [0, 16, 32, 48]
                    .map(|shift| (f32::from((bits >> shift) as i16) + 0.5) / 16384.0);
            }
            input.iter_mut().zip(&values).for_each(|(wide, &value)| *wide = value.into());
            let target = [dot(&self.truth, &input) + NOISE_DEVIATION * self.draws.normal()];
            let score = match &mut self.filter {
                Filter::Dense(filter) => filter.step(|_| &input, &target),
                Filter::Euclidean(filter) => filter
                    .learn(Sample::new(SparseRow { indices: &indices, values: &values }, &target))
                    [0],
            };
            squares += (score - target[0]) * (score - target[0]);
        }
        squares / count as f64
    }

    fn measure(&self) -> Vec<f64> {
        let weights = match &self.filter {
            Filter::Dense(filter) => filter.weights().into(),
            Filter::Euclidean(filter) => filter.weights(0),
        };
        let errors = support_errors(&weights, &self.truth);
        let mismatch = system_mismatch_db(&weights, &self.truth);
        vec![
            mismatch,
            100.0 * zero_share(&weights),
            errors.false_non_zeros as f64,
            errors.false_zeros as f64,
        ]
    }
}

fn run(context: &Context) -> anyhow::Result<Findings> {
    let (order, budget) = if context.is_small() { (40, 3) } else { (ORDER, 12) };
    let samples = order * SAMPLES_PER_TAP;
    let (checkpoints, mut findings) = (protocol::checkpoints(samples), Findings::default());
    for (name, data, least_tap) in SYSTEMS {
        let validate = |&settings: &Settings| {
            let mut trial = Trial::new(settings, order, least_tap, u64::MAX)?;
            trial.learn_until(samples - samples / 5);
            Ok(Validation { loss: trial.learn_until(samples), size: -trial.measure()[1] })
        };
        let trial = |&settings: &Settings, seed| {
            let mut trial = Trial::new(settings, order, least_tap, seed)?;
            let reach = |&samples: &usize| {
                trial.learn_until(samples);
                trial.measure()
            };
            Ok(checkpoints.iter().map(reach).collect())
        };
        let entrants = entrants(budget, (ORDER / order) as f64);
        let runs =
            protocol::compare(context, &format!("{order} {data}"), entrants, validate, trial)?;
        let note = format!(
            "A new system of {order} taps for each trial, {ZERO_PERCENT}% of them zero, with inputs from \
             U[−2, 2] and noise of variance 0.01. PDA, PAPA and APFBS have α = 0.8. The published penalties \
             of the two plain RDA forms are divided by 1000, which the published curves need. Each method \
             may try {budget} settings on a further system, judged by its error on the last fifth of the \
             samples. {TUNING_RULE}."
        );
        let table =
            protocol::curves_table(name, EXPERIMENT.title, data, &MEASURES[..2], &[]).note(note);
        let mut table = MEASURES.iter().fold(table, |table, name| table.measure(name, 1));
        protocol::push_curves(&mut table, &runs, &checkpoints, |s| {
            format!("η {}, λ {}", s.step_size, s.l1)
        });
        let (text, show) = ("PDA has the lowest system mismatch", |value| format!("{value:.1} dB"));
        findings.claims.extend(
            Lead { text, measure: 0, higher_is_better: false, not_rivals: &[], show }
                .judge(data, &runs),
        );
        findings.claims.extend(
            REGIMES.into_iter().filter_map(|regime| support_claim(data, regime, order, &runs)),
        );
        findings.tables.push(table);
    }
    Ok(findings)
}

fn support_claim(data: &str, regime: &str, order: usize, runs: &[Run<Settings>]) -> Option<Claim> {
    let run = runs.iter().find(|run| (run.regime, run.method) == (regime, "PDA"))?;
    let wrong = Measure::of(
        run.trials.iter().filter_map(|curve| curve.last()).map(|last| last[2] + last[3]),
    );
    Some(Claim {
        text: "PDA finds the system's zeros".into(),
        data: format!("{data}, {regime} settings"),
        rule: "Under 1% of the taps end wrongly zero or wrongly non-zero, by a t-test at 95%"
            .into(),
        evidence: format!("{:.1} ± {:.1} of {order} taps", wrong.mean, wrong.deviation),
        verdict: Verdict::exceeds(Measure::exactly(order as f64 / 100.0), wrong),
    })
}
