//! Frank-Wolfe, GS-OPT and proximal gradient.

use parsimon::opt_core::{
    FrankWolfe, Method, Objective, Outcome, Progress, Schedule, Solver, StepRule, Stop, StopReason,
    Stream, Sum, Variant,
};
use parsimon::prox::batch::{Acceleration, ProximalGradient, Settings, Status, StepSize};
use pyo3::prelude::*;

use crate::arrays::{Array, Reals, shaped};
use crate::callables::{Function, Iterate, observe};
use crate::error::{Result, choose, invalid};
use crate::watch::Watch;
use crate::{operators, sets};

/// The point, its value, its gap or residual, the steps taken, and why the run ended.
type Answer<'py> = (Array<'py, f64>, f64, f64, usize, &'static str);

/// What every solver is told: the start, the tolerance, the most steps, and a callback.
type Run<'py> = (Reals<'py>, f64, usize, Option<Py<PyAny>>);

fn iterate(Progress { point, value, gap, iterations }: Progress<'_>) -> Iterate<'_> {
    (point, value, gap, iterations)
}

fn answer<'py>(py: Python<'py>, outcome: Outcome, shape: &[usize]) -> Result<Answer<'py>> {
    let Outcome { point, value, gap, iterations, reason } = outcome;
    let reason = match reason {
        StopReason::GapReached => "converged",
        StopReason::IterationLimit => "iteration limit",
        StopReason::Interrupted => "interrupted",
        StopReason::Stalled => "stalled",
        _ => "not finite",
    };
    Ok((shaped(py, point, shape)?, value, gap, iterations, reason))
}

#[pyfunction]
pub fn frank_wolfe<'py>(
    objective: &Bound<'py, PyAny>,
    domain: &Bound<'py, PyAny>,
    run: Run<'py>,
    variant: &str,
    step: &str,
    lipschitz: Option<f64>,
) -> Result<Answer<'py>> {
    let variants = [
        ("corrective", Variant::Corrective),
        ("blended-pairwise", Variant::BlendedPairwise),
        ("away-step", Variant::AwayStep),
        ("plain", Variant::Plain),
    ];
    let short = StepRule::Short { lipschitz: lipschitz.unwrap_or_default() };
    let rules =
        [("adaptive", StepRule::Adaptive), ("open-loop", StepRule::OpenLoop), ("short", short)];
    let step_rule = choose("step", step, &rules)?;
    if matches!(step_rule, StepRule::Short { .. }) != lipschitz.is_some() {
        return Err(invalid("lipschitz and step=\"short\" go together"));
    }
    let method = Method { variant: choose("variant", variant, &variants)?, step_rule };
    let (py, watch, (start, gap, steps, callback)) = (domain.py(), Watch::new(), run);
    let (set, point) = (sets::build(domain, &watch)?, &*start);
    let objective = Function::new(objective, start.shape(), &watch)?;
    let outcome = watch.run(py, || -> Result<_> {
        let observer = |at: Progress<'_>| observe(callback.as_ref(), &watch, || iterate(at));
        let stop = Stop::new(gap, steps)?;
        Ok(FrankWolfe::new(objective, set, point, method)?.run_observed(stop, observer))
    })?;
    answer(py, outcome?, start.shape())
}

#[pyfunction]
pub fn gs_opt<'py>(
    objectives: [Bound<'py, PyAny>; 2],
    domain: &Bound<'py, PyAny>,
    run: Run<'py>,
    method: &str,
    mixing: (f64, f64),
    seed: u64,
) -> Result<Answer<'py>> {
    let schedules = [
        ("gs-opt", Schedule::GsOpt(mixing.try_into()?)),
        ("unscaled", Schedule::Unscaled(mixing.try_into()?)),
        ("ope", Schedule::Ope),
        ("noise-free", Schedule::NoiseFree),
        ("frank-wolfe", Schedule::FrankWolfe),
    ];
    let schedule = choose("method", method, &schedules)?;
    let (py, watch, (start, gap, steps, callback)) = (domain.py(), Watch::new(), run);
    let (set, point) = (sets::build(domain, &watch)?, &*start);
    let [first, second] = objectives.map(|part| Function::new(&part, start.shape(), &watch));
    let outcome = watch.run(py, || -> Result<_> {
        let observer = |at: Progress<'_>| observe(callback.as_ref(), &watch, || iterate(at));
        let (stop, problem) = (Stop::new(gap, steps)?, Sum::new(first?, second?, set, point)?);
        Ok(Solver::new(problem, schedule, Stream::new(seed)).run_observed(stop, observer))
    })?;
    answer(py, outcome?, start.shape())
}

#[pyfunction]
pub fn proximal_gradient<'py>(
    objective: &Bound<'py, PyAny>,
    operator: &Bound<'py, PyAny>,
    run: Run<'py>,
    acceleration: &str,
    step: Option<f64>,
    metric: Option<Reals<'py>>,
) -> Result<Answer<'py>> {
    let accelerations = [
        ("restarted", Acceleration::Restarted),
        ("momentum", Acceleration::Momentum),
        ("plain", Acceleration::Plain),
    ];
    let (py, watch) = (operator.py(), Watch::new());
    let (start, tolerance, max_iterations, callback) = run;
    let settings = Settings {
        acceleration: choose("acceleration", acceleration, &accelerations)?,
        step_size: step.map_or(StepSize::Backtracking, StepSize::Fixed),
        metric: metric.as_deref(),
        tolerance,
        max_iterations,
    };
    let (operator, point) = (operators::build(operator)?, &*start);
    let mut objective = Function::new(objective, start.shape(), &watch)?;
    let end = watch.run(py, || {
        let smooth = |x: &[f64], gradient: &mut [f64]| objective.evaluate(x, gradient);
        ProximalGradient::new(smooth, operator, point, settings)?.run_observed(|at| {
            let iterate = || (at.point(), at.value(), at.residual(), at.iterations());
            observe(callback.as_ref(), &watch, iterate)
        })
    })??;
    let reason = match end.status {
        Status::Converged => "converged",
        Status::IterationLimit => "iteration limit",
        Status::Interrupted => "interrupted",
    };
    Ok((shaped(py, end.point, start.shape())?, end.value, end.residual, end.iterations, reason))
}
