//! Inference for a document, and one pass of the paper's learners, on a generated corpus.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lda::inference::{Oracle, VertexPicking};
use lda::{Learner, Planted, Schedule, Settings, Shape};

const SHAPE: Shape = Shape { topics: 100, terms: 20_000, mean_length: 150.0 };
const DOCUMENTS: u64 = 1000;

fn inference(criterion: &mut Criterion) {
    let planted = Planted::new(SHAPE, 0);
    let topics = lda::Topics::from_matrix(&planted.topics(), &[0.01; SHAPE.topics]).unwrap();
    let documents = planted.documents(0..DOCUMENTS);
    let mut group = criterion.benchmark_group("GS-OPT");
    group.throughput(Throughput::Elements(DOCUMENTS));
    for oracle in [Oracle::Lazy, Oracle::Dense] {
        let gs_opt =
            VertexPicking::new(Schedule::gs_opt(0.5, 0.3).unwrap(), 50).with_oracle(oracle);
        group.bench_function(format!("{oracle:?}"), |bencher| {
            bencher.iter(|| topics.infer_with(&gs_opt, &documents, 0))
        });
    }
}

fn steps(criterion: &mut Criterion) {
    let documents = Planted::new(SHAPE, 0).documents(0..DOCUMENTS);
    let mut group = criterion.benchmark_group("step");
    group.throughput(Throughput::Elements(DOCUMENTS)).sample_size(10);
    for name in [
        "online-gsopt",
        "ml-gsopt",
        "online-vb",
        "online-cvb",
        "online-cvb0",
        "online-cgs",
        "scvb0",
    ] {
        let settings = Settings { method: name.parse().unwrap(), ..Settings::new(SHAPE.topics) };
        let mut learner = Learner::new(settings, SHAPE.terms).unwrap();
        group.bench_function(name, |bencher| bencher.iter(|| learner.step(&documents)));
    }
}

criterion_group!(benches, inference, steps);
criterion_main!(benches);
