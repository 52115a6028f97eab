//! GS-OPT beyond LDA: does its randomness find better optima of other non-convex problems?

mod problems;

use numerics::math::log10;
use numerics::random::Stream;
use opt_core::{Schedule, Solver, Stop, Sum};
use serde::{Deserialize, Serialize};

use crate::{Chart, Claim, Context, Experiment, Findings, Measure, Table, Verdict, Work};
use problems::PROBLEMS;

pub(crate) const EXPERIMENT: Experiment = Experiment {
    name: "nonconvex",
    title: "GS-OPT on other non-convex problems",
    work: Work::GsOpt,
    methods: || methods().map(|(name, _)| name.to_owned()).to_vec(),
    run,
};

/// The last two are a decade apart, which gives the gap's rate.
const CHECKPOINTS: [usize; 4] = [5, 15, 50, 500];
const LAST: usize = CHECKPOINTS.len() - 1;
const STARTS: usize = 4;
const MEASURES: [&str; 3] = ["objective above optimum", "gap", "optimum found (%)"];
/// A gap of order 1/t has the exponent −1; this leaves room for terms of lower order.
const SLOWEST_EXPONENT: f64 = -0.9;

fn methods() -> [(&'static str, Schedule); 6] {
    let gs_opt = |p| Schedule::gs_opt(p, 0.3).expect("the settings are in range");
    [
        ("GS-OPT", gs_opt(0.5)),
        ("GS-OPT p=0.1", gs_opt(0.1)),
        ("GS-OPT p=0.9", gs_opt(0.9)),
        ("OPE", Schedule::Ope),
        ("Noise-free", Schedule::NoiseFree),
        ("Frank-Wolfe", Schedule::FrankWolfe),
    ]
}

/// Every method on one seed's instances of one problem.
#[derive(Debug)]
struct Job<'a> {
    problem: usize,
    seed: u64,
    instances: usize,
    is_small: bool,
    methods: &'a [(&'static str, Schedule)],
}

/// One method's means over a trial's runs.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Score {
    excess: f64,
    gap: f64,
    found: f64,
}

type Curve = [Score; CHECKPOINTS.len()];

fn trial(job: &Job<'_>) -> anyhow::Result<Vec<Curve>> {
    let mut stream = Stream::keyed(job.seed, &[job.problem as u64]);
    let mut curves = vec![Curve::default(); job.methods.len()];
    let share = 1.0 / (job.instances * STARTS) as f64;
    for _ in 0..job.instances {
        let instance = PROBLEMS[job.problem].1(&mut stream, job.is_small);
        for _ in 0..STARTS {
            let (start, draws) = (instance.start(&mut stream), stream.bits());
            for (&(_, schedule), curve) in job.methods.iter().zip(&mut curves) {
                let first = |x: &[f64], gradient: &mut [f64]| instance.first(x, gradient);
                let second = |x: &[f64], gradient: &mut [f64]| instance.second(x, gradient);
                let problem = Sum::new(first, second, instance.set()?, &start)?;
                let mut solver = Solver::new(problem, schedule, Stream::new(draws));
                for (steps, score) in CHECKPOINTS.into_iter().zip(curve) {
                    (solver.iterations()..steps).for_each(|_| solver.step());
                    let outcome = solver.run(Stop::after(steps));
                    score.excess += share * (outcome.value - instance.optimum());
                    score.gap += share * outcome.gap;
                    score.found += share * 100.0 * f64::from(instance.is_solved_by(&outcome.point));
                }
            }
        }
    }
    Ok(curves)
}

fn run(context: &Context) -> anyhow::Result<Findings> {
    let methods: Vec<_> = methods().into_iter().filter(|(name, _)| context.wants(name)).collect();
    let is_small = context.is_small();
    let instances = if is_small { 2 } else { 25 };
    let chart = Chart::curves("steps", "method", &MEASURES).per(&["problem"]);
    let note = format!(
        "A trial is the mean over {instances} instances and {STARTS} random starts of each, \
         the same for every method. GS-OPT has ν = 0.3, and p = 0.5 unless named. Noise-free \
         takes its steps of 1/t with the true gradient. A run has found the optimum if its \
         point rounds to one."
    );
    let data = "generated problems with known optima";
    let mut table = Table::new("nonconvex", EXPERIMENT.title, data)
        .keys(&["problem", "method", "steps"])
        .measure(MEASURES[0], 4)
        .scientific(MEASURES[1], 2)
        .measure(MEASURES[2], 1)
        .chart(chart.logarithmic(&["steps", "gap"]))
        .note(note);
    let mut claims = Vec::new();
    for (problem, (name, _)) in PROBLEMS.into_iter().enumerate() {
        let job = |seed| Job { problem, seed, instances, is_small, methods: &methods };
        let trials = context.run_all(name, &context.seeds().map(job).collect::<Vec<_>>(), trial)?;
        for (method, (method_name, _)) in methods.iter().enumerate() {
            for (checkpoint, steps) in CHECKPOINTS.into_iter().enumerate() {
                let measure = |part: fn(Score) -> f64| {
                    Measure::of(trials.iter().map(|curves| part(curves[method][checkpoint]))).into()
                };
                let scores = [measure(|s| s.excess), measure(|s| s.gap), measure(|s| s.found)];
                let keys = [name.into(), (*method_name).into(), steps.into()];
                table.push(keys.into_iter().chain(scores));
            }
        }
        claims.extend(judge(name, &methods, &trials));
    }
    Ok(Findings { tables: vec![table], claims })
}

fn judge(problem: &str, methods: &[(&str, Schedule)], trials: &[Vec<Curve>]) -> Vec<Claim> {
    let position = |wanted| methods.iter().position(|&(name, _)| name == wanted);
    let Some(gs_opt) = position("GS-OPT") else { return Vec::new() };
    let mut claims = Vec::new();
    for (rival, other) in ["OPE", "Frank-Wolfe"].map(|rival| (rival, position(rival))) {
        let Some(other) = other else { continue };
        let leads =
            trials.iter().map(|curves| curves[other][LAST].excess - curves[gs_opt][LAST].excess);
        let lead = Measure::of(leads);
        claims.push(Claim {
            text: format!("GS-OPT carries over to other non-convex problems: it beats {rival}"),
            data: problem.to_owned(),
            rule: "Its final objective is lower, by a paired t-test at 95%".to_owned(),
            evidence: format!("{rival} less GS-OPT: {:.4} ± {:.4}", lead.mean, lead.deviation),
            verdict: Verdict::exceeds(lead, Measure::exactly(0.0)),
        });
    }
    let decade = |curve: &Curve| log10(curve[LAST].gap / curve[LAST - 1].gap);
    let exponent = Measure::of(trials.iter().map(|curves| decade(&curves[gs_opt])));
    claims.push(Claim {
        text: "GS-OPT nears a stationary point at the rate 1/t (Theorem 1)".to_owned(),
        data: problem.to_owned(),
        rule: format!(
            "From step {} to {}, the mean gap's exponent is below {SLOWEST_EXPONENT}, by a t-test at 95%",
            CHECKPOINTS[LAST - 1], CHECKPOINTS[LAST]
        ),
        evidence: format!("exponent {:.2} ± {:.2}", exponent.mean, exponent.deviation),
        verdict: Verdict::exceeds(Measure::exactly(SLOWEST_EXPONENT), exponent),
    });
    claims
}
