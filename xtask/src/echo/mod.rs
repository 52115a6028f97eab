//! The PDA slides' echo cancellation: how well each method identifies an echo path from speech.

mod methods;
mod scenes;
mod tuning;

use self::methods::{Checkpoint, Contender, METHODS};
use self::scenes::{Scenes, TUNING_TRIALS};
use crate::{Cell, Chart, Claim, Context, Experiment, Findings, Measure, Table, Verdict, Work};

pub(crate) const EXPERIMENT: Experiment = Experiment {
    name: "echo",
    title: "Echo cancellation",
    work: Work::Pda,
    methods: || METHODS.iter().map(|method| method.name.to_owned()).collect(),
    run,
};

const MISMATCH: &str = "system mismatch, dB";
const ZEROS: &str = "zero weights, %";

/// A method at some settings, and its checkpoints in each trial.
type Outcome = (Contender, Vec<Vec<Checkpoint>>);

fn run(context: &Context) -> anyhow::Result<Findings> {
    let published: Vec<_> =
        METHODS.into_iter().filter(|method| context.wants(method.name)).collect();
    let mut findings = Findings::default();
    for scenes in [Scenes::hybrids(context)?, Scenes::room(context)?] {
        let label = format!("echo, {}", scenes.data);
        let tuned = context.run_all(&format!("tuning for {label}"), &published, |&method| {
            Ok(tuning::tune(method, &scenes)?.constants)
        })?;
        let tuned = published
            .iter()
            .zip(tuned)
            .map(|(&method, constants)| Contender { constants, ..method });
        let trials = TUNING_TRIALS..TUNING_TRIALS + context.seeds().end.max(scenes.paths() as u64);

        let (mut curves, mut settings) = tables(&scenes, trials.clone().count());
        for (choice, methods) in [("published", published.clone()), ("tuned", tuned.collect())] {
            let jobs: Vec<_> = methods
                .iter()
                .flat_map(|&method| trials.clone().map(move |trial| (method, trial)))
                .collect();
            let runs = context
                .run_all(&label, &jobs, |(method, trial)| method.run(&scenes.trial(*trial)))?;
            let runs = runs.chunks(trials.clone().count()).map(<[_]>::to_vec);
            let outcomes: Vec<Outcome> = methods.into_iter().zip(runs).collect();
            for (method, runs) in &outcomes {
                let names = || [Cell::from(choice), method.name.into()].into_iter();
                let constants = method.constants.map(|value| value.map_or("".into(), Cell::from));
                settings.push(names().chain(constants));
                for (index, first) in runs[0].iter().enumerate() {
                    let mismatch = Measure::of(runs.iter().map(|run| run[index].mismatch_db));
                    let zeros = Measure::of(runs.iter().map(|run| run[index].zero_percent));
                    curves.push(names().chain([
                        first.samples.into(),
                        mismatch.into(),
                        zeros.into(),
                    ]));
                }
            }
            findings
                .claims
                .extend(claims(&format!("{}; {choice} settings", scenes.data), &outcomes));
        }
        findings.tables.extend([curves, settings]);
    }
    Ok(findings)
}

/// Empty tables for the learning curves and for the settings.
fn tables(scenes: &Scenes, trials: usize) -> (Table, Table) {
    let Scenes { name, title, data, taps, .. } = scenes;
    let curves = Table::new(format!("echo-{name}"), format!("Echo cancellation: {title}"), data)
        .keys(&["settings", "method", "samples"])
        .measure(MISMATCH, 1)
        .measure(ZEROS, 1)
        .note(format!(
            "{taps} taps at 8 kHz, white noise 20 dB below the echo, projections on 2 samples (NLMS: 1), and \
             no learning from a sample smaller than 0.0001. Speech is at about -26 dB of full scale and each \
             path has unit energy. Mean and standard deviation of {trials} trials."
        ))
        .chart(Chart::curves("samples", "method", &[MISMATCH, ZEROS]).per(&["settings"]));
    let settings = Table::new(format!("echo-{name}-settings"), format!("Settings: {title}"), data)
        .keys(&["settings", "method"])
        .scientific("step", 2)
        .scientific("l1", 2)
        .scientific("regulariser", 2)
        .measure("Euclidean share", 3)
        .note(format!(
            "The published settings are those of the 2019 paper, and for RDA of the thesis. APA and NLMS have \
             none and take PAPA's step. Each method was tuned by the same search of at most {} settings, for the \
             lowest mismatch in the last quarter of trials that are not among those reported. The steps of RDA \
             are then halved until twice the step is stable in eight more.",
            tuning::BUDGET
        ));
    (curves, settings)
}

fn claims(data: &str, outcomes: &[Outcome]) -> Vec<Claim> {
    let [(Contender { name: "PDA", .. }, own), rivals @ ..] = outcomes else { return Vec::new() };
    // Weights that never leave zero are sparse, but no rival.
    let has_learnt = |(_, runs): &&Outcome| {
        Measure::of(runs.iter().filter_map(|run| Some(run.last()?.mismatch_db))).mean < -1.0
    };
    let rivals: Vec<_> = rivals.iter().filter(has_learnt).collect();
    let judge = |text: &str, unit: &str, sign: f64, value: fn(&Checkpoint) -> f64| {
        let ends = |runs: &[Vec<Checkpoint>]| -> Vec<f64> {
            runs.iter().filter_map(|run| run.last().map(value)).collect()
        };
        let mean = |runs| Measure::of(ends(runs)).mean;
        let (best, runs) =
            rivals.iter().max_by(|a, b| (sign * mean(&a.1)).total_cmp(&(sign * mean(&b.1))))?;
        let verdicts = rivals.iter().map(|(_, runs)| {
            let leads =
                ends(own).into_iter().zip(ends(runs)).map(|(own, rival)| sign * (own - rival));
            Verdict::exceeds(Measure::of(leads), Measure::exactly(0.0))
        });
        Some(Claim {
            text: text.into(),
            data: data.into(),
            rule: "PDA ends ahead of every other method that gets below -1 dB, by a paired t-test at 95%".into(),
            evidence: format!(
                "PDA {:.1}{unit}; best of the others, {}, {:.1}{unit}",
                mean(own),
                best.name,
                mean(runs)
            ),
            verdict: Verdict::all(verdicts),
        })
    };
    let lowest = judge("PDA cancels echo with the lowest system mismatch", " dB", -1.0, |end| {
        end.mismatch_db
    });
    let sparsest = judge("PDA's echo path is the sparsest", "%", 1.0, |end| end.zero_percent);
    lowest.into_iter().chain(sparsest).collect()
}
