//! Parsimon's side of `benches/peers/topics.py`. Each command prints its figures as JSON.

use std::path::{Path, PathBuf};

use clap::Parser;
use cpu_time::ProcessTime;
use eval::topics::Coherence;
use parsimon::topics::{Corpus, Detail, Model, ReadOptions, Source, unobserved};
use serde_json::json;

const REPEATS: usize = 5;

#[derive(Parser)]
enum Command {
    /// Turn raw text into a vocabulary and counts, as training does
    Count {
        corpus: PathBuf,
        /// Do not look for phrases, as the peer does not
        #[arg(long)]
        no_phrases: bool,
    },
    /// Time the mixtures of documents that are already counted and in memory
    Infer { model: PathBuf, corpus: PathBuf },
    /// Time the NPMI of a model's top ten words among such documents
    Npmi { model: PathBuf, corpus: PathBuf },
}

fn main() -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let open = |path: &Path| Source::open(path, &ReadOptions::default());
    let figures = match Command::parse() {
        Command::Count { corpus, no_phrases } => {
            let settings = text::Settings { phrases: Some(!no_phrases), ..Default::default() };
            let corpus =
                Corpus::read(&mut open(&corpus)?, &settings, Detail::Counts, &mut unobserved)?;
            json!({ "terms": corpus.vocabulary().terms().len(), "words": corpus.size().words })
        }
        Command::Infer { model, corpus } => {
            let model = Model::load(model)?;
            let rows = model.count(&mut open(&corpus)?)?.rows;
            let (seconds, mixtures) =
                fastest(|| model.transform(&mut Source::from_counts(rows.clone(), 0)));
            json!({ "seconds": seconds, "documents": mixtures?.words.len() })
        }
        Command::Npmi { model, corpus } => {
            let model = Model::load(model)?;
            let (rows, top_terms) =
                (model.count(&mut open(&corpus)?)?.rows, model.matrix().top_terms(10));
            let (seconds, npmi) = fastest(|| {
                let mut coherence = Coherence::new(&top_terms);
                coherence.add(&rows);
                coherence.npmi()
            });
            json!({ "seconds": seconds, "npmi": npmi, "top_terms": top_terms })
        }
    };
    println!("{figures}");
    Ok(())
}

/// The least CPU seconds that `job` takes, and its result.
fn fastest<T>(job: impl Fn() -> T) -> (f64, T) {
    let timed = |_| {
        let start = ProcessTime::now();
        let result = job();
        (start.elapsed().as_secs_f64(), result)
    };
    (0..REPEATS).map(timed).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a run")
}
