//! Each stage from raw text to a report, on one thread and a generated corpus.

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use formats::Input;
use formats::corpus::{self, write_ldac};
use lda::{Planted, Settings, Shape, SparseRow};
use parsimon::topics::{Corpus, Detail, Model, Source, unobserved};
use text::Vocabulary;

const DOCUMENTS: u64 = 4000;

/// A text with these counts, in which each term is its number spelled in letters.
fn spelled(row: SparseRow<'_>) -> String {
    let word = |term: u32| {
        term.to_string().bytes().map(|digit| char::from(digit - b'0' + b'p')).collect::<String>()
    };
    row.iter()
        .map(|(term, count)| format!("the Word{}, ", word(term)).repeat(count as usize))
        .collect()
}

fn stages(criterion: &mut Criterion) {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let rows = Planted::new(Shape { topics: 100, terms: 20_000, mean_length: 120.0 }, 0)
        .documents(0..DOCUMENTS);
    let texts: Vec<_> = rows.iter().map(spelled).collect();
    let mut ldac = Vec::new();
    write_ldac(&mut ldac, &rows).unwrap();
    let counts = || Source::from_counts(rows.clone(), 0);
    let corpus =
        Corpus::read(&mut counts(), &Default::default(), Detail::Counts, &mut unobserved).unwrap();
    let model = Model::train(&corpus, Settings::new(100), &mut unobserved).unwrap();
    let saved = model.to_bytes();

    let mut group = criterion.benchmark_group("topics");
    group.sample_size(10).throughput(Throughput::Elements(DOCUMENTS));
    group.bench_function("read LDA-C", |bencher| {
        bencher.iter(|| {
            corpus::Corpus::new(Input::from_bytes("", &*ldac), Default::default())?.read_all()
        });
    });
    group.bench_function("text to counts", |bencher| {
        bencher.iter(|| Vocabulary::fit(&Default::default(), &texts))
    });
    group.bench_function("infer", |bencher| bencher.iter(|| model.transform(&mut counts())));
    group
        .bench_function("coherence", |bencher| bencher.iter(|| model.coherence(&mut counts(), 10)));
    group.bench_function("evaluate", |bencher| bencher.iter(|| model.evaluate(&mut counts())));
    group
        .bench_function("report", |bencher| bencher.iter(|| model.report_on_corpus(&corpus, None)));
    group.throughput(Throughput::Bytes(saved.len() as u64));
    group.bench_function("load", |bencher| bencher.iter(|| Model::from_bytes(&saved)));
    group.finish();
}

criterion_group!(benches, stages);
criterion_main!(benches);
