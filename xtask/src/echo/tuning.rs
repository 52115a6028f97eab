//! One search for every method's settings, so that none is favoured.

use adaptive_filters::{Algorithm, FilterSettings};
use numerics::math::mean_and_deviation;
use prox::online::Method;

use super::methods::{Contender, Kind};
use super::scenes::Scenes;

/// The most settings that a method may try.
pub(super) const BUDGET: usize = 24;
/// The first factor by which each constant moves. Each round takes its square root.
const FACTORS: [f64; 4] = [4.0, 16.0, 10.0, 4.0];
/// The penalty first, since too much of it hides the effect of all else.
const ORDER: [usize; 4] = [1, 2, 0, 3];
/// A smaller gain in dB does not count as progress.
const LEAST_GAIN: f64 = 0.02;
/// Numbered beyond any trial that is reported.
const STABILITY_TRIALS: std::ops::Range<u64> = 2000..2008;
const UNSTABLE_DB: f64 = 3.0;

/// A search along each constant in turn, on a logarithmic scale, from the published settings.
pub(super) fn tune(mut best: Contender, scenes: &Scenes) -> anyhow::Result<Contender> {
    // At the published regulariser, the pauses of speech make the scores too erratic to follow.
    let usual = FilterSettings::new(Algorithm::Nlms, scenes.taps).regulariser;
    best.constants[2] = best.constants[2].and(Some(usual));
    let trials: Vec<_> = (0..scenes.tuning_trials).map(|trial| scenes.trial(trial)).collect();
    let score = |method: &Contender| -> anyhow::Result<f64> {
        let mut ends = Vec::new();
        for trial in &trials {
            let run = method.run(trial)?;
            ends.extend(run[run.len() * 3 / 4..].iter().map(|point| point.mismatch_db));
        }
        Ok(mean_and_deviation(&ends).0)
    };
    // Zero weights score 0 dB, so a penalty that allows no others shows no way forward.
    let is_stuck = |mismatch: f64| mismatch == 0.0;
    let (mut lowest, mut tried, mut factors) = (score(&best)?, vec![best.constants], FACTORS);
    for index in ORDER.into_iter().cycle().take(4 * ORDER.len()) {
        let start = best.constants;
        for factor in [1.0 / factors[index], factors[index]] {
            while let Some(value) = best.constants[index].filter(|_| tried.len() < BUDGET) {
                let mut candidate = best;
                candidate.constants[index] = Some(value * factor);
                if tried.contains(&candidate.constants) {
                    break;
                }
                // A method refuses a step or a share that is out of its range.
                let Ok(mismatch) = score(&candidate) else { break };
                tried.push(candidate.constants);
                if mismatch > lowest - LEAST_GAIN && !is_stuck(lowest) {
                    break;
                }
                (best, lowest) = (candidate, mismatch);
            }
            if best.constants != start {
                break;
            }
        }
        factors[index] = factors[index].sqrt();
    }
    back_off(best, scenes)
}

/// The search drives a step that is not normalised to the brink, where a louder syllable would
/// make it diverge. This halves it until twice the step is stable in further trials.
fn back_off(mut method: Contender, scenes: &Scenes) -> anyhow::Result<Contender> {
    if let Kind::Gradient(Method::Rda | Method::ConstantRda) = method.kind {
        let scaled = |mut method: Contender, factor: f64| {
            method.constants[0] = method.constants[0].map(|step| factor * step);
            method
        };
        for trial in STABILITY_TRIALS.map(|number| scenes.trial(number)) {
            while scaled(method, 2.0)
                .run(&trial)?
                .iter()
                .any(|point| point.mismatch_db > UNSTABLE_DB)
            {
                method = scaled(method, 0.5);
            }
        }
    }
    Ok(method)
}
