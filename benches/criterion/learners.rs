//! The default topic learner, as the topics and the documents grow.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use lda::{Learner, Planted, Settings, Shape};

const TERMS: usize = 20_000;
const TOKENS: f64 = 1e6;

fn pass(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("a pass of the default learner, in tokens");
    group.throughput(Throughput::Elements(TOKENS as u64)).sample_size(10);
    for (topics, mean_length) in
        [(20, 100.0), (100, 100.0), (1000, 100.0), (100, 10.0), (100, 20_000.0)]
    {
        let planted = Planted::new(Shape { topics, terms: TERMS, mean_length }, 0);
        let documents = planted.documents(0..(TOKENS / mean_length) as u64);
        let mut learner = Learner::new(Settings::new(topics), TERMS).unwrap();
        group.bench_function(format!("{topics} topics, {mean_length} words"), |bencher| {
            bencher.iter(|| learner.learn(&documents))
        });
    }
}

criterion_group!(benches, pass);
criterion_main!(benches);
