//! Parsimon's side of `peers/gsopt.py` and `peers/learners.py`. Results are printed as JSON.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::Parser;
use formats::corpus::{Corpus, write_ldac};
use lda::inference::{Oracle, VertexPicking};
use lda::{
    Coherence, FoldIn, Learner, Planted, Predictor, Schedule, Settings, Shape, SparseRows,
    TopicMatrix, Topics,
};
use plot::{Axis, Figure, Panel, Series};
use serde_json::{Value, json};

const TOPICS: usize = 100;
const REPEATS: usize = 5;
const NYTIMES: Shape = Shape { topics: TOPICS, terms: 102_660, mean_length: 333.4 };

#[derive(Parser)]
enum Job {
    /// Times both oracles, and a pass of Online-GSOPT on one and two threads
    GsOpt { corpus: PathBuf },
    /// Writes a generated corpus of the shape of NYTimes, as LDA-C
    Generate { documents: u64, output: PathBuf },
    /// Scores topics, given as topics × terms numbers of four bytes
    Score { corpus: PathBuf, topics: usize, weights: PathBuf },
    /// Draws a JSON list of [corpus, tool, seconds, LPP, NPMI]
    Plot { points: PathBuf, output: PathBuf },
}

fn read(corpus: &Path, part: &str) -> anyhow::Result<SparseRows> {
    Ok(Corpus::open(corpus.join(format!("{part}.ldac.gz")))?.read_all()?)
}

/// The CPU seconds and the wall seconds of `job` on this many threads.
fn seconds<T: Send>(
    threads: usize,
    job: impl FnOnce() -> Result<T, lda::Error> + Send,
) -> anyhow::Result<[f64; 2]> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let (cpu, wall) = (cpu_time::ProcessTime::now(), Instant::now());
    pool.install(job)?;
    Ok([cpu.elapsed(), wall.elapsed()].map(|time| time.as_secs_f64()))
}

fn gs_opt(corpus: &Path) -> anyhow::Result<Value> {
    let documents = read(corpus, "train")?;
    let settings = Settings { method: "online-gsopt".parse()?, ..Settings::new(TOPICS) };
    let pass = || {
        let mut learner = Learner::new(settings.clone(), documents.columns())?;
        learner.fit(&documents).map(|()| learner)
    };
    let (learner, batch) = (pass()?, documents.iter().take(5000).collect::<SparseRows>());
    let picking = VertexPicking::new(Schedule::gs_opt(0.5, 0.3)?, 50);
    let infer = |oracle| {
        seconds(1, || learner.topics().infer_with(&picking.with_oracle(oracle), &batch, 0))
    };
    let mut least = [f64::INFINITY; 5];
    for _ in 0..REPEATS {
        let ([cpu, one], [_, two]) = (seconds(1, pass)?, seconds(2, pass)?);
        let times = [infer(Oracle::Lazy)?[0], infer(Oracle::Dense)?[0], cpu, one, two];
        least = std::array::from_fn(|index| least[index].min(times[index]));
    }
    let ([lazy, dense, pass, one, two], size) = (least, batch.len() as f64);
    Ok(json!({"lazy": size / lazy, "dense": size / dense, "pass": pass, "two_threads": one / two}))
}

fn generate(documents: u64, output: &Path) -> anyhow::Result<Value> {
    let (planted, mut file) = (Planted::new(NYTIMES, 0), BufWriter::new(fs::File::create(output)?));
    let mut tokens = 0.0;
    for first in (0..documents).step_by(1000) {
        let batch = planted.documents(first..documents.min(first + 1000));
        tokens += batch.entries().total();
        write_ldac(&mut file, &batch)?;
    }
    file.flush()?;
    Ok(json!({"tokens": tokens}))
}

fn score(corpus: &Path, topics: usize, weights: &Path) -> anyhow::Result<Value> {
    let weights: Vec<f32> =
        fs::read(weights)?.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect();
    let model =
        Topics::from_matrix(&TopicMatrix::from_topic_major(&weights, topics), &vec![1.0; topics])?;
    let mut predictor = Predictor::new(&model, FoldIn::SmoothedEm);
    predictor.add(&read(corpus, "observed")?, &read(corpus, "heldout")?)?;
    let top_terms = predictor.matrix().top_terms(10);
    let mut coherence = Coherence::new(&top_terms);
    coherence.add(&read(corpus, "train")?);
    Ok(json!([
        predictor.score().per_token(),
        coherence.npmi(),
        eval::topics::diversity(&top_terms)
    ]))
}

fn plot(points: &Path, output: &Path) -> anyhow::Result<Value> {
    let points: Vec<(String, String, f64, f64, f64)> = serde_json::from_slice(&fs::read(points)?)?;
    let corpora: Vec<_> = points.chunk_by(|a, b| a.0 == b.0).collect();
    let mut panels = Vec::new();
    for (measure, name) in ["held-out LPP", "NPMI"].into_iter().enumerate() {
        for points in &corpora {
            let tools = points.chunk_by(|a, b| a.1 == b.1);
            let lines = tools.map(|tool| {
                Series::line(
                    &tool[0].1,
                    tool.iter().map(|&(_, _, seconds, lpp, npmi)| (seconds, [lpp, npmi][measure])),
                )
            });
            panels.push(Panel::lines(
                &points[0].0,
                Axis::log("CPU seconds"),
                Axis::linear(name),
                lines.collect(),
            ));
        }
    }
    let figure = Figure::new("Topic quality against time", panels)
        .with_caption("100 topics on one thread. Higher is better.");
    fs::write(output, figure.with_columns(corpora.len()).to_svg())?;
    Ok(json!(output))
}

fn main() -> anyhow::Result<()> {
    let result = match Job::parse() {
        Job::GsOpt { corpus } => gs_opt(&corpus),
        Job::Generate { documents, output } => generate(documents, &output),
        Job::Score { corpus, topics, weights } => score(&corpus, topics, &weights),
        Job::Plot { points, output } => plot(&points, &output),
    };
    println!("{}", result?);
    Ok(())
}
