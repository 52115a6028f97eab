//! Nonlinear regression on a dictionary of kernels: error and dictionary size.

use eval::prediction::mean_squared_error;
use numerics::math::exp;
use numerics::random::Stream;
use prox::online::{KernelSettings, Method, Multikernel};

use super::protocol::{self, Curve, Entrant, Lead, TUNING_RULE, Validation};
use crate::{Context, Experiment, Findings, Work};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "multikernel",
    title: "Nonlinear regression",
    work: Work::Pda,
    methods: || ROSTER.iter().map(|row| row.0.into()).collect(),
    run,
};

/// Each method with the thresholds that tuning searches: from the published one to 100 times it.
const ROSTER: [(&str, Method, (f64, f64)); 2] =
    [("PDA", Method::Pda, (1e-6, 1e-4)), ("APFBS", Method::Apfbs, (1e-8, 1e-6))];

const NOISE_DEVIATION: f64 = 0.01;
const TEST_POINTS: usize = 500;
const MEASURES: [&str; 2] = ["mean squared error", "centres"];

/// A point and the noisy value there of the slides' function.
fn draw(draws: &mut Stream) -> (f64, f64) {
    let x = draws.uniform();
    let bump = |centre: f64| exp(-20.0 * (x - centre) * (x - centre));
    (x, bump(0.1) - 2.0 * bump(0.8) + NOISE_DEVIATION * draws.normal())
}

fn trial(settings: &KernelSettings, seed: u64, checkpoints: &[usize]) -> anyhow::Result<Curve> {
    let (mut model, mut draws, mut done) =
        (Multikernel::new(settings.clone(), 1)?, Stream::new(seed), 0);
    let (points, truth): (Vec<_>, Vec<_>) = (0..TEST_POINTS).map(|_| draw(&mut draws)).unzip();
    let reach = |&samples: &usize| {
        for _ in std::mem::replace(&mut done, samples)..samples {
            let (x, y) = draw(&mut draws);
            model.learn(&[x], y);
        }
        let predicted: Vec<_> = points.iter().map(|&x| model.predict(&[x])).collect();
        vec![mean_squared_error(&predicted, &truth), model.centres().len() as f64]
    };
    Ok(checkpoints.iter().map(reach).collect())
}

fn run(context: &Context) -> anyhow::Result<Findings> {
    let (samples, budget) = if context.is_small() { (200, 3) } else { (10_000, 12) };
    let checkpoints = protocol::checkpoints(samples);
    let entrant = |&(name, method, thresholds): &(_, Method, _)| {
        let published = KernelSettings::published(method);
        let settings =
            |(step_size, threshold)| KernelSettings { step_size, threshold, ..published.clone() };
        let grid = protocol::grid((0.1, 0.8), Some(thresholds), budget)
            .into_iter()
            .map(settings)
            .collect();
        Entrant { name, published, grid }
    };
    let validate = |settings: &KernelSettings| {
        let last = trial(settings, u64::MAX, &[samples])?.remove(0);
        Ok(Validation { loss: last[0], size: last[1] })
    };
    let (data, entrants) = ("a generated sum of two bumps", ROSTER.iter().map(entrant).collect());
    let label = format!("{samples} samples of {data}");
    let runs = protocol::compare(context, &label, entrants, validate, |settings, seed| {
        trial(settings, seed, &checkpoints)
    })?;
    let note = format!(
        "54 Gaussian kernels on each centre, scored on {TEST_POINTS} new points, whose noise alone gives \
         an error of 1e-4. The values are the step and the group threshold. Each method may try {budget} \
         settings on a further stream. {TUNING_RULE}."
    );
    let table =
        protocol::curves_table(EXPERIMENT.name, EXPERIMENT.title, data, &MEASURES, &MEASURES);
    let mut table = table.scientific(MEASURES[0], 3).measure(MEASURES[1], 0).note(note);
    protocol::push_curves(&mut table, &runs, &checkpoints, |s| {
        format!("η {}, θ {:e}", s.step_size, s.threshold)
    });
    let lead = |text, measure, show| {
        Lead { text, measure, higher_is_better: false, not_rivals: &[], show }.judge(data, &runs)
    };
    let claims = [
        lead("PDA has a lower error than APFBS", 0, |value| format!("{value:.2e}")),
        lead("PDA has a smaller dictionary than APFBS", 1, |value| format!("{value:.0}")),
    ];
    Ok(Findings { tables: vec![table], claims: claims.concat() })
}
