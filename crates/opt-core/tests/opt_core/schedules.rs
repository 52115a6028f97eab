use opt_core::sets::Simplex;
use opt_core::{Error, Objective, Outcome, Schedule, Solver, Stop, StopReason, Stream, Sum};

const A: [f64; 3] = [0.7, 0.2, 0.1];
const B: [f64; 3] = [0.1, 0.2, 0.7];

fn distance_to(centre: [f64; 3]) -> impl Objective {
    move |x: &[f64], gradient: &mut [f64]| {
        (0..3).for_each(|i| gradient[i] = x[i] - centre[i]);
        gradient.iter().map(|g| 0.5 * g * g).sum::<f64>()
    }
}

fn solve(schedule: Schedule, seed: u64, stop: Stop) -> Outcome {
    let problem =
        Sum::new(distance_to(A), distance_to(B), Simplex::UNIT, &[0.3, 0.6, 0.1]).unwrap();
    Solver::new(problem, schedule, Stream::new(seed)).run(stop)
}

fn assert_blend(outcome: &Outcome, share_of_b: f64) {
    for (i, x) in outcome.point.iter().enumerate() {
        let expected = A[i] + share_of_b * (B[i] - A[i]);
        assert!((x - expected).abs() < 0.01, "{outcome:?} is not {share_of_b} of the way");
    }
}

#[test]
fn gs_opt_with_a_fair_coin_and_no_mixing_is_ope() {
    for seed in 0..20 {
        let gs_opt = solve(Schedule::gs_opt(0.5, 0.0).unwrap(), seed, Stop::after(200));
        assert_eq!(gs_opt, solve(Schedule::Ope, seed, Stop::after(200)));
        assert_ne!(gs_opt, solve(Schedule::gs_opt(0.5, 0.5).unwrap(), seed, Stop::after(200)));
    }
}

#[test]
fn the_printed_form_minimises_the_sum_whatever_the_probability() {
    for p in [0.1, 0.5, 0.9] {
        assert_blend(&solve(Schedule::gs_opt(p, 0.3).unwrap(), 1, Stop::after(50_000)), 0.5);
    }
    for schedule in [Schedule::Ope, Schedule::NoiseFree, Schedule::FrankWolfe] {
        assert_blend(&solve(schedule, 1, Stop::after(50_000)), 0.5);
    }
}

#[test]
fn the_unscaled_form_minimises_a_reweighted_sum() {
    for p in [0.1, 0.5, 0.9] {
        assert_blend(&solve(Schedule::unscaled(p, 0.3).unwrap(), 1, Stop::after(50_000)), p);
    }
}

#[test]
fn a_run_says_why_it_stopped_and_its_gap_bounds_the_excess() {
    let optimum = 0.18;
    let short = solve(Schedule::FrankWolfe, 0, Stop::after(5));
    assert_eq!((short.reason, short.iterations), (StopReason::IterationLimit, 5));
    let long = solve(Schedule::FrankWolfe, 0, Stop::new(1e-3, 1_000_000).unwrap());
    assert_eq!(long.reason, StopReason::GapReached);
    for outcome in [short, long] {
        assert!((0.0..=outcome.gap).contains(&(outcome.value - optimum)), "{outcome:?}");
    }
    let broken = Sum::new(distance_to(A), distance_to([f64::NAN; 3]), Simplex::UNIT, &A).unwrap();
    let outcome = Solver::new(broken, Schedule::Ope, Stream::new(0)).run(Stop::after(9));
    assert_eq!(outcome.reason, StopReason::NotFinite);
}

#[test]
fn settings_outside_their_ranges_are_refused() {
    assert_eq!(Schedule::gs_opt(1.0, 0.5), Err(Error::Probability(1.0)));
    assert_eq!(Schedule::unscaled(0.5, -0.1), Err(Error::MixingWeight(-0.1)));
    assert!(Schedule::gs_opt(f64::NAN, 0.5).is_err());
}
