//! Parsimon's side of `peers/optimisation.py`, which passes arrays as raw little-endian files.

use std::hint::black_box;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use opt_core::sets::{Ball, FeasibleSet, Simplex};
use opt_core::{FrankWolfe, LeastSquares, Method, Objective, Stop, StopReason, frank_wolfe_gap};
use parsimon_benches::exchange::{read, seconds_per_call, write};
use prox::batch::{ProximalGradient, Settings, Status};
use prox::{Metric, Operator};

/// Writes its answer to the file `result`, and prints CPU seconds.
#[derive(Parser)]
enum Job {
    /// Time an operator on a copy of `x`, plain and under the metric `weights`; then the copy alone
    Operator { folder: PathBuf, name: String },
    /// Time least squares to a gap: by Frank-Wolfe, by that on a closure, and by proximal gradient
    Solve { folder: PathBuf, set: Set, gap: f64 },
}

#[derive(Clone, Copy, ValueEnum)]
enum Set {
    Simplex,
    L1Ball,
}

fn time_operator(folder: &Path, name: &str) -> Result<[f64; 3]> {
    let (x, weights) = (read(folder, "x")?, read(folder, "weights")?);
    let all = parsimon_benches::optimisation::operators(&read(folder, "normal")?)?;
    let (_, mut operator) =
        all.into_iter().find(|(own, _)| *own == name).context("no such name")?;
    let mut result = x.clone();
    let [uneven, even] = [Metric::diagonal(&weights)?, Metric::EUCLIDEAN].map(|metric| {
        seconds_per_call(|| {
            result.copy_from_slice(&x);
            operator.prox(black_box(&mut result), metric);
        })
    });
    write(folder, &result)?;
    Ok([even, uneven, seconds_per_call(|| black_box(&mut result).copy_from_slice(&x))])
}

fn time_solvers(
    folder: &Path,
    mut set: impl FeasibleSet + Copy,
    projection: impl Operator + Clone,
    gap: f64,
) -> Result<[f64; 3]> {
    let (values, targets) = (read(folder, "values")?, read(folder, "targets")?);
    let mut objective = if folder.join("rows").exists() {
        let starts: Vec<usize> = read(folder, "starts")?.iter().map(|&x| x as usize).collect();
        let rows: Vec<u32> = read(folder, "rows")?.iter().map(|&x| x as u32).collect();
        LeastSquares::sparse(&starts, &rows, &values, &targets)?
    } else {
        LeastSquares::dense(&values, &targets)?
    };
    let (start, stop) = (read(folder, "start")?, Stop::new(gap, usize::MAX)?);
    let (mut by_closure, mut direct) = (None, None);
    let closure_seconds = seconds_per_call(|| {
        let closure = |x: &[f64], gradient: &mut [f64]| objective.evaluate(x, gradient);
        let solver = FrankWolfe::new(closure, set, &start, Method::default());
        by_closure = Some(solver.map(|mut solver| solver.run(stop)));
    });
    let direct_seconds = seconds_per_call(|| {
        let solver = FrankWolfe::new(objective.clone(), set, &start, Method::default());
        direct = Some(solver.map(|mut solver| solver.run(stop)));
    });
    for outcome in by_closure.into_iter().chain(direct) {
        let outcome = outcome?;
        ensure!(outcome.reason == StopReason::GapReached, "stopped by {:?}", outcome.reason);
        write(folder, &outcome.point)?;
    }
    // As for copt, the gap is checked outside the timing: a first run counts the steps to take.
    let (mut checker, mut gradient, mut vertex) = (objective.clone(), start.clone(), start.clone());
    let mut smooth = |x: &[f64], gradient: &mut [f64]| objective.evaluate(x, gradient);
    let settings = Settings { tolerance: 0.0, ..Settings::default() };
    let counted = ProximalGradient::new(&mut smooth, projection.clone(), &start, settings)?
        .run_observed(|solver| {
            checker.evaluate(solver.point(), &mut gradient);
            let is_close = frank_wolfe_gap(&mut set, solver.point(), &gradient, &mut vertex) <= gap;
            if is_close { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    ensure!(counted.status == Status::Interrupted, "stopped by {:?}", counted.status);
    let settings = Settings { max_iterations: counted.iterations, ..settings };
    let proximal_seconds = seconds_per_call(|| {
        let solver = ProximalGradient::new(&mut smooth, projection.clone(), &start, settings);
        black_box(solver.and_then(ProximalGradient::run)).expect("it ran before");
    });
    Ok([direct_seconds, closure_seconds, proximal_seconds])
}

fn main() -> Result<()> {
    let [first, second, third] = match Job::parse() {
        Job::Operator { folder, name } => time_operator(&folder, &name),
        Job::Solve { folder, set: Set::Simplex, gap } => {
            time_solvers(&folder, Simplex::UNIT, prox::Simplex::new(1.0)?, gap)
        }
        Job::Solve { folder, set: Set::L1Ball, gap } => {
            time_solvers(&folder, Ball::l1(1.0)?, prox::L1Ball::new(1.0)?, gap)
        }
    }?;
    println!("{first} {second} {third}");
    Ok(())
}
