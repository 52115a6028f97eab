//! Running every method twice: at its published setting, and after the same amount of tuning.

use std::fmt::Debug;

use numerics::math::pow;
use serde::{Deserialize, Serialize};

use crate::{Cell, Chart, Claim, Context, Measure, Table, Verdict};

/// Tuning takes the sparsest setting whose validation loss is within this factor of the best.
const TOLERANCE: f64 = 1.02;

pub(super) const TUNING_RULE: &str =
    "Tuning takes the sparsest setting within 2% of the best validation loss";

/// The published setting of a method, and those that tuning may try.
pub(super) struct Entrant<S> {
    pub name: &'static str,
    pub published: S,
    pub grid: Vec<S>,
}

/// How a setting did on validation data. Lower is better in both.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Validation {
    pub loss: f64,
    pub size: f64,
}

/// One trial: for each checkpoint, a value of each measure.
pub(super) type Curve = Vec<Vec<f64>>;

/// The trials of one method at one setting.
pub(super) struct Run<S> {
    pub regime: &'static str,
    pub method: &'static str,
    pub setting: S,
    pub trials: Vec<Curve>,
}

pub(super) const REGIMES: [&str; 2] = ["published", "tuned"];

/// `count` values from `low` to `high` at an even ratio, to two significant digits.
pub(super) fn ladder(low: f64, high: f64, count: usize) -> Vec<f64> {
    let rung = |at: usize| low * pow(high / low, at as f64 / (count - 1).max(1) as f64);
    (0..count).map(|at| format!("{:.1e}", rung(at)).parse().expect("a number reads back")).collect()
}

/// Every pair of a step and a penalty, `budget` in all. A method with no penalty gets more steps.
pub(super) fn grid(
    steps: (f64, f64),
    penalties: Option<(f64, f64)>,
    budget: usize,
) -> Vec<(f64, f64)> {
    let penalties = penalties.map_or(vec![0.0], |(low, high)| ladder(low, high, 3));
    let steps = ladder(steps.0, steps.1, budget / penalties.len());
    steps.iter().flat_map(|&step| penalties.iter().map(move |&penalty| (step, penalty))).collect()
}

/// Tunes each wanted entrant, and runs its trials under both regimes.
pub(super) fn compare<S: Clone + Debug + Sync>(
    context: &Context,
    label: &str,
    entrants: Vec<Entrant<S>>,
    validate: impl Fn(&S) -> anyhow::Result<Validation> + Sync,
    trial: impl Fn(&S, u64) -> anyhow::Result<Curve> + Sync,
) -> anyhow::Result<Vec<Run<S>>> {
    let entrants: Vec<_> = entrants.into_iter().filter(|one| context.wants(one.name)).collect();
    let candidates: Vec<&S> = entrants.iter().flat_map(|one| &one.grid).collect();
    // A run that diverges must still be a number, to be cached and compared.
    let bounded = |value: f64| if value.abs() < 1e100 { value } else { 1e100 };
    let validate = |setting: &&S| {
        validate(setting).map(|found| Validation { loss: bounded(found.loss), ..found })
    };
    let mut results =
        context.run_all(&format!("{label}, tuning"), &candidates, validate)?.into_iter();
    let mut tuned = Vec::new();
    for entrant in &entrants {
        let tried: Vec<_> = entrant.grid.iter().zip(results.by_ref()).collect();
        let best = tried.iter().map(|(_, found)| found.loss).fold(f64::INFINITY, f64::min);
        let close = tried.iter().filter(|(_, found)| found.loss <= TOLERANCE * best);
        let chosen =
            close.min_by(|a, b| a.1.size.total_cmp(&b.1.size).then(a.1.loss.total_cmp(&b.1.loss)));
        tuned.push((REGIMES[1], entrant.name, chosen.expect("the best is close to itself").0));
    }
    let published = entrants.iter().map(|one| (REGIMES[0], one.name, &one.published));
    let plans: Vec<_> = published.chain(tuned).collect();
    let jobs: Vec<_> =
        plans.iter().flat_map(|plan| context.seeds().map(|seed| (plan.2, seed))).collect();
    let mut curves =
        context.run_all(label, &jobs, |&(setting, seed)| trial(setting, seed))?.into_iter();
    let run = |(regime, method, setting): (_, _, &S)| Run {
        regime,
        method,
        setting: setting.clone(),
        trials: curves.by_ref().take(context.seeds().count()).collect(),
    };
    Ok(plans.into_iter().map(run).collect())
}

impl<S> Run<S> {
    pub fn measure(&self, checkpoint: usize, measure: usize) -> Measure {
        Measure::of(self.trials.iter().map(|curve| curve[checkpoint][measure]))
    }

    pub fn last(&self, measure: usize) -> Measure {
        self.measure(self.trials[0].len() - 1, measure)
    }
}

/// Ten sample counts that end at `samples`, closer together at the start.
pub(super) fn checkpoints(samples: usize) -> Vec<usize> {
    [2, 5, 10, 15, 20, 30, 40, 60, 80, 100].map(|percent| samples * percent / 100).into()
}

/// A table of learning curves, with a row of panels for each regime.
pub(super) fn curves_table(
    name: &str,
    title: &str,
    data: &str,
    plotted: &[&str],
    logarithmic: &[&str],
) -> Table {
    let chart =
        Chart::curves("samples", "method", plotted).per(&["settings"]).logarithmic(logarithmic);
    Table::new(name, title, data).keys(&["settings", "method", "values", "samples"]).chart(chart)
}

pub(super) fn push_curves<S>(
    table: &mut Table,
    runs: &[Run<S>],
    checkpoints: &[usize],
    values: impl Fn(&S) -> String,
) {
    for run in runs {
        for (at, &samples) in checkpoints.iter().enumerate() {
            let keys: [Cell; 4] =
                [run.regime.into(), run.method.into(), values(&run.setting).into(), samples.into()];
            let measures =
                (0..run.trials[0][at].len()).map(|measure| run.measure(at, measure).into());
            table.push(keys.into_iter().chain(measures));
        }
    }
}

/// A claim that PDA ends ahead of every rival in one measure.
pub(super) struct Lead<'a> {
    pub text: &'a str,
    pub measure: usize,
    pub higher_is_better: bool,
    /// Methods that the slides do not have.
    pub not_rivals: &'a [&'a str],
    pub show: fn(f64) -> String,
}

impl Lead<'_> {
    /// The claim under each regime.
    pub fn judge<S>(&self, data: &str, runs: &[Run<S>]) -> Vec<Claim> {
        let judge = |regime: &str| {
            let of_regime = || runs.iter().filter(|run| run.regime == regime);
            let own = of_regime().find(|run| run.method == "PDA")?.last(self.measure);
            let rivals = of_regime()
                .filter(|run| run.method != "PDA" && !self.not_rivals.contains(&run.method));
            let rivals: Vec<_> = rivals.map(|run| (run.method, run.last(self.measure))).collect();
            let sign = if self.higher_is_better { 1.0 } else { -1.0 };
            let (name, best) =
                rivals.iter().max_by(|a, b| (sign * a.1.mean).total_cmp(&(sign * b.1.mean)))?;
            let beats = |&(_, rival): &(_, Measure)| {
                if self.higher_is_better {
                    Verdict::exceeds(own, rival)
                } else {
                    Verdict::exceeds(rival, own)
                }
            };
            Some(Claim {
                text: self.text.into(),
                data: format!("{data}, {regime} settings"),
                rule: "PDA ends ahead of each rival, by Welch's test at 95%".into(),
                evidence: format!(
                    "PDA {}; best rival {name}, {}",
                    (self.show)(own.mean),
                    (self.show)(best.mean)
                ),
                verdict: Verdict::all(rivals.iter().map(beats)),
            })
        };
        REGIMES.into_iter().filter_map(judge).collect()
    }
}
