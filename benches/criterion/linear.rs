//! Criterion benchmarks: the online learners and the readers that feed them.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use formats::labelled::{Names, Novelty, VwParser, libsvm};
use formats::{Blocks, Input};
use numerics::random::Stream;
use prox::online::{
    Cost, Estimator, KernelSettings, Learner, Method, Multikernel, Options, Proportionate, Sample,
    Settings, SparseRows, Target, Task, Visit,
};

const ROWS: usize = 2000;
const COLUMNS: usize = 20_000;

/// Rows of about 60 entries, in which low columns are the common ones.
fn rows() -> SparseRows {
    let (mut rows, mut draws) = (SparseRows::new(), Stream::new(0));
    for _ in 0..ROWS {
        for _ in 0..64 {
            let column = draws.below(COLUMNS) * draws.below(COLUMNS) / COLUMNS;
            rows.push_entry(column as u32, draws.between(0.05, 0.2) as f32);
        }
        rows.end_row_sorted();
    }
    rows
}

fn learners(criterion: &mut Criterion) {
    let (rows, mut group) = (rows(), criterion.benchmark_group("learn"));
    group.throughput(Throughput::Elements(ROWS as u64));
    for method in [Method::Pda, Method::Fobos, Method::AdaGradRda, Method::Ftrl] {
        let cost = if method.projects() { Cost::HalfSpace } else { Cost::Logistic };
        group.bench_function(method.name(), |bencher| {
            bencher.iter(|| {
                let mut learner = Learner::new(Settings::new(method, cost), COLUMNS, 1).unwrap();
                for (row, target) in rows.iter().zip([1.0, -1.0].iter().cycle()) {
                    black_box(learner.learn(Sample::new(row, &[*target])));
                }
            });
        });
    }
    for classes in [2, 10] {
        group.bench_function(format!("default, {classes} classes"), |bencher| {
            bencher.iter(|| {
                let mut model =
                    Estimator::new(Options::default(), Task::Classification, COLUMNS, classes)
                        .unwrap();
                for (at, row) in rows.iter().enumerate() {
                    black_box(model.learn(row, Target::Class(at % classes), 1.0, Visit::Only));
                }
            });
        });
    }
}

fn dense_steps(criterion: &mut Criterion) {
    let mut draws = Stream::new(0);
    let signal: Vec<f64> = (0..4096).map(|_| draws.normal()).collect();
    let base = Settings::new(Method::Pda, Cost::Hyperplane);
    let mut pda =
        Proportionate::new(Settings { l1: 0.01, euclidean_share: 0.5, window: 2, ..base }, 1024)
            .unwrap();
    criterion.bench_function("variable metric, 1024 weights, window 2", |bencher| {
        bencher.iter(|| {
            let at = draws.below(3000);
            pda.step(|age| &signal[at + age..][..1024], &signal[at + 9..][..2])
        });
    });
    let mut kernels =
        Multikernel::new(KernelSettings { max_centres: 200, ..KernelSettings::new(4) }, 4).unwrap();
    criterion.bench_function("multikernel, 200 centres", |bencher| {
        bencher.iter(|| {
            let input = &signal[draws.below(3000)..][..4];
            kernels.learn(input, input[0] * input[1])
        });
    });
}

fn readers(criterion: &mut Criterion) {
    let block = |head: &str| {
        let line = |row: numerics::sparse::SparseRow<'_>| {
            head.to_owned()
                + &row.iter().map(|(at, value)| format!(" {at}:{value:.6}")).collect::<String>()
                + "\n"
        };
        Blocks::new(Input::from_bytes("rows", rows().iter().map(line).collect::<String>()))
            .next()
            .unwrap()
            .unwrap()
    };
    let (svm, vw, mut group) = (block("1"), block("1 |f"), criterion.benchmark_group("parse"));
    group.throughput(Throughput::Bytes(svm.bytes().len() as u64));
    group.bench_function("libsvm", |bencher| bencher.iter(|| libsvm::parse(&svm).unwrap()));
    let (mut parser, mut names) = (VwParser::default(), Names::default());
    group.bench_function("vw", |bencher| {
        bencher.iter(|| parser.parse(&vw, &mut names, Novelty::Add).unwrap())
    });
}

criterion_group!(benches, learners, dense_steps, readers);
criterion_main!(benches);
