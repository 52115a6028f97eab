//! Criterion benchmarks: proximity operators, linear oracles and whole solves.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BatchSize, BenchmarkId, Criterion};
use numerics::random::Stream;
use opt_core::sets::{Ball, Bounds, CappedSimplex, FeasibleSet, KSparse, NuclearBall, Simplex};
use opt_core::{FrankWolfe, LeastSquares, Method, Objective, Stop, Variant};
use prox::batch::{ProximalGradient, Settings};
use prox::{L1Ball, Metric};

const SIZES: [usize; 2] = [100, 1_000_000];

fn normals(seed: u64, len: usize) -> Vec<f64> {
    let mut stream = Stream::new(seed);
    (0..len).map(|_| stream.normal()).collect()
}

fn operators(criterion: &mut Criterion) -> anyhow::Result<()> {
    for len in SIZES {
        let (x, mut result) = (normals(0, len), vec![0.0; len]);
        let weights: Vec<f64> = normals(1, len).iter().map(|x| x.exp()).collect();
        for (group, metric) in
            [("even", Metric::EUCLIDEAN), ("uneven", Metric::diagonal(&weights)?)]
        {
            let mut group = criterion.benchmark_group(format!("operator, {group} metric"));
            for (name, mut operator) in parsimon_benches::optimisation::operators(&normals(2, len))?
            {
                group.bench_function(BenchmarkId::new(name, len), |bencher| {
                    bencher.iter(|| {
                        result.copy_from_slice(&x);
                        operator.prox(black_box(&mut result), metric);
                    });
                });
            }
        }
    }
    Ok(())
}

fn oracles(criterion: &mut Criterion) -> anyhow::Result<()> {
    let mut group = criterion.benchmark_group("oracle");
    for len in SIZES {
        let (direction, mut vertex) = (normals(0, len), vec![0.0; len]);
        let sets: [(&str, Box<dyn FeasibleSet>); 8] = [
            ("simplex", Box::new(Simplex::UNIT)),
            ("capped simplex", Box::new(CappedSimplex::new(len, 1.0, 0.03)?)),
            ("box", Box::new(Bounds::new(&vec![0.0; len], &vec![1.0; len])?)),
            ("l1 ball", Box::new(Ball::l1(1.0)?)),
            ("l2 ball", Box::new(Ball::l2(1.0)?)),
            ("lp ball", Box::new(Ball::lp(1.7, 1.0)?)),
            ("k-sparse", Box::new(KSparse::new(len / 10, 1.0)?)),
            ("nuclear ball", Box::new(NuclearBall::new(len.isqrt(), len.isqrt(), 1.0)?)),
        ];
        for (name, mut set) in sets {
            group.bench_function(BenchmarkId::new(name, len), |bencher| {
                bencher.iter(|| set.minimize_linear(&direction, black_box(&mut vertex)));
            });
        }
    }
    Ok(())
}

fn solvers(criterion: &mut Criterion) -> anyhow::Result<()> {
    let (rows, columns) = (300, 1000);
    let mut objective = LeastSquares::dense(&normals(0, rows * columns), &normals(1, rows))?;
    let (start, ball, stop) = (vec![0.0; columns], Ball::l1(1.0)?, Stop::new(1e-6, 100_000)?);
    let mut group = criterion.benchmark_group("least squares on an l1 ball");
    for variant in [Variant::AwayStep, Variant::BlendedPairwise, Variant::Corrective] {
        let method = Method { variant, ..Method::default() };
        let solver = FrankWolfe::new(objective.clone(), ball, &start, method)?;
        group.bench_function(format!("{variant:?}"), |bencher| {
            bencher.iter_batched_ref(|| solver.clone(), |own| own.run(stop), BatchSize::LargeInput);
        });
    }
    let ball = L1Ball::new(1.0)?;
    group.bench_function("proximal gradient", |bencher| {
        bencher.iter(|| {
            let smooth = |x: &[f64], gradient: &mut [f64]| objective.evaluate(x, gradient);
            ProximalGradient::new(smooth, ball.clone(), &start, Settings::default())?.run()
        });
    });
    Ok(())
}

fn main() -> anyhow::Result<()> {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(400))
        .configure_from_args();
    operators(&mut criterion)?;
    oracles(&mut criterion)?;
    solvers(&mut criterion)?;
    criterion.final_summary();
    Ok(())
}
