//! The methods compared, and one run of one of them.

use adaptive_filters::{Algorithm, Filter, FilterSettings};
use eval::prediction::{system_mismatch_db, zero_share};
use prox::online::{Cost, Learner, Method, Settings};
use serde::{Deserialize, Serialize};

use super::scenes::Trial;

/// The published window, the published `δ`, and the amplitude below which nothing is learnt.
const ORDER: usize = 2;
const DELTA: Option<f64> = Some(1e-5);
const SILENCE: f32 = 1e-4;
const CHECKPOINTS: usize = 16;
/// A run that diverged is recorded at this mismatch.
const DIVERGED_DB: f64 = 40.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Kind {
    Nlms,
    Apa,
    Papa,
    Apfbs,
    Pda,
    /// Dual averaging of the squared error's gradient.
    Gradient(Method),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Contender {
    pub name: &'static str,
    pub kind: Kind,
    /// The step, the penalty, the regulariser and the Euclidean share, where the method has them.
    pub constants: [Option<f64>; 4],
}

const fn projection(
    name: &'static str,
    kind: Kind,
    step: f64,
    l1: Option<f64>,
    share: Option<f64>,
) -> Contender {
    Contender { name, kind, constants: [Some(step), l1, DELTA, share] }
}

const fn gradient(name: &'static str, method: Method, step: f64, l1: f64) -> Contender {
    Contender { name, kind: Kind::Gradient(method), constants: [Some(step), Some(l1), None, None] }
}

/// At the published settings.
pub(super) const METHODS: [Contender; 8] = [
    projection("PDA", Kind::Pda, 0.2, Some(0.05), Some(0.2)),
    projection("PAPA", Kind::Papa, 0.1, None, Some(0.2)),
    projection("APFBS", Kind::Apfbs, 0.2, Some(1e-5), Some(0.01)),
    projection("APA", Kind::Apa, 0.1, None, None),
    projection("NLMS", Kind::Nlms, 0.1, None, None),
    gradient("RDA", Method::Rda, 1.0, 1e-4),
    gradient("RDA, constant step", Method::ConstantRda, 0.02, 1e-2),
    gradient("AdaGrad-RDA", Method::AdaGradRda, 0.02, 1e-5),
];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub samples: usize,
    pub mismatch_db: f64,
    pub zero_percent: f64,
}

impl Contender {
    pub fn run(&self, trial: &Trial) -> anyhow::Result<Vec<Checkpoint>> {
        let [step_size, l1, regulariser, euclidean_share] =
            self.constants.map(Option::unwrap_or_default);
        let (order, taps) = (ORDER, trial.path.len());
        let algorithm = match self.kind {
            Kind::Nlms => Algorithm::Nlms,
            Kind::Apa => Algorithm::Apa { order },
            Kind::Papa => Algorithm::Papa { order, euclidean_share },
            Kind::Apfbs => Algorithm::Apfbs { order, euclidean_share, l1 },
            Kind::Pda => Algorithm::Pda { order, euclidean_share, l1 },
            Kind::Gradient(method) => {
                let settings = Settings { step_size, l1, ..Settings::new(method, Cost::Squared) };
                let reversed: Vec<f32> =
                    trial.far.iter().rev().copied().chain(vec![0.0; taps]).collect();
                let step = |learner: &mut Learner, now: usize| {
                    if trial.far[now].abs() >= SILENCE {
                        let row = &reversed[trial.far.len() - 1 - now..][..taps];
                        learner.learn_dense(row, &[trial.microphone[now].into()]);
                    }
                };
                return Ok(follow(trial, Learner::new(settings, taps, 1)?, step, |learner| {
                    learner.weights(0)
                }));
            }
        };
        let filter = Filter::new(&FilterSettings { algorithm, taps, step_size, regulariser })?;
        let step = |filter: &mut Filter, now: usize| {
            let step =
                if trial.far[now].abs() >= SILENCE { Filter::step } else { Filter::step_frozen };
            step(filter, trial.far[now], trial.microphone[now]);
        };
        Ok(follow(trial, filter, step, Filter::weights))
    }
}

fn follow<L>(
    trial: &Trial,
    mut learner: L,
    step: impl Fn(&mut L, usize),
    weights: impl Fn(&L) -> Vec<f64>,
) -> Vec<Checkpoint> {
    let stride = trial.far.len() / CHECKPOINTS;
    let checkpoint = |index| {
        let samples = (index + 1) * stride;
        (index * stride..samples).for_each(|now| step(&mut learner, now));
        let weights = weights(&learner);
        let mismatch_db = system_mismatch_db(&weights, &trial.path).min(DIVERGED_DB);
        Checkpoint { samples, mismatch_db, zero_percent: 100.0 * zero_share(&weights) }
    };
    (0..CHECKPOINTS).map(checkpoint).collect()
}
