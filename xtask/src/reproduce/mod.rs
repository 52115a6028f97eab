//! `cargo xtask reproduce-figures`.

mod pages;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context as _, ensure};

use crate::cache::Cache;
use crate::{Context, Experiment, Source, experiments, snapshots, workspace};

/// What to reproduce, and on what.
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// A folder of real data sets; without it, generated stand-ins are used
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run only these works or figures
    #[arg(long, value_name = "NAME", value_delimiter = ',', ignore_case = true, value_parser = selectors())]
    only: Vec<String>,
    /// Run only these methods, by their names in the tables
    #[arg(long, value_name = "NAME", value_delimiter = ',', num_args = 1..)]
    methods: Vec<String>,
    /// The number of trials behind each mean
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u64).range(1..=1000))]
    seeds: u64,
    /// The folder for the tables, plots and index.html [default: target/reproduction]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Rerun without the cache, and fail if a table differs from its snapshot
    #[arg(long, conflicts_with_all = ["methods", "seeds"])]
    check: bool,
}

fn selectors() -> Vec<&'static str> {
    let mut works: Vec<_> = experiments().iter().map(|experiment| experiment.work.name()).collect();
    works.dedup();
    works.into_iter().chain(experiments().iter().map(|experiment| experiment.name)).collect()
}

/// The experiments that `--only` names, and that have a method among `--methods`.
fn select(arguments: &Arguments, context: &Context) -> anyhow::Result<Vec<Experiment>> {
    let mut chosen = experiments();
    let is_named = |name: &str| arguments.only.iter().any(|only| only.eq_ignore_ascii_case(name));
    chosen.retain(|e| arguments.only.is_empty() || is_named(e.name) || is_named(e.work.name()));
    let mut known: Vec<String> =
        chosen.iter().flat_map(|experiment| (experiment.methods)()).collect();
    known.sort();
    known.dedup();
    for method in &arguments.methods {
        let is_known = known.iter().any(|name| name.eq_ignore_ascii_case(method));
        ensure!(
            is_known,
            "there is no method {method:?}; these experiments have: {}",
            known.join(", ")
        );
    }
    chosen.retain(|experiment| (experiment.methods)().iter().any(|name| context.wants(name)));
    Ok(chosen)
}

/// Runs the chosen experiments, and writes their tables, plots and pages.
///
/// # Errors
/// If the data cannot be read, the output cannot be written, or `--check` finds a difference.
pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let data = arguments.data.as_deref();
    if let Some(folder) = data {
        ensure!(folder.is_dir(), "--data: {} is not a folder", folder.display());
    }
    let source = data.map_or(Source::StandIn, |folder| Source::Real(folder.to_owned()));
    let mut context = Context::new(source.clone(), arguments.seeds);
    context.methods.clone_from(&arguments.methods);
    context.shows_progress = true;
    let chosen = select(arguments, &context)?;
    // A check still shares runs between its experiments, through a cache that starts empty.
    let scratch = tempfile::tempdir()?;
    let cache = if arguments.check {
        scratch.path().to_owned()
    } else {
        workspace::target_folder().join("reproduction-cache")
    };
    context.cache = Some(Cache::open(&cache, data).context("cannot open the cache of runs")?);
    let out =
        arguments.out.clone().unwrap_or_else(|| workspace::target_folder().join("reproduction"));
    std::fs::create_dir_all(&out).with_context(|| format!("cannot make {}", out.display()))?;

    let (mut sections, mut differences) = (Vec::new(), Vec::new());
    for (number, experiment) in chosen.iter().enumerate() {
        eprintln!("[{}/{}] {}", number + 1, chosen.len(), experiment.title);
        let start = Instant::now();
        let findings =
            (experiment.run)(&context).with_context(|| format!("{} failed", experiment.name))?;
        let data = findings.tables.first().map_or("no data", |table| &table.data);
        eprintln!("      {:.1} s on {data}", start.elapsed().as_secs_f64());
        pages::write_experiment(&out, experiment, &findings)?;
        if arguments.check {
            differences.extend(
                snapshots::check(experiment, &findings, &source).err().map(|e| e.to_string()),
            );
        }
        sections.push((experiment, findings));
    }
    println!("{}", pages::write_index(&out, &sections, arguments.seeds)?.display());
    ensure!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}
