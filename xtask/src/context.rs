//! What an experiment is given: its data, seeds, methods, and a way to run its jobs.

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::cache::Cache;

/// The data that experiments run on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// Generated data so small that the ordinary tests can run every experiment.
    Small,
    /// Generated stand-ins for the real sets.
    StandIn,
    /// The real sets found in this folder, and stand-ins for those that are missing.
    Real(PathBuf),
}

/// The settings of one reproduction.
#[derive(Debug)]
pub struct Context {
    source: Source,
    seeds: u64,
    pub(crate) methods: Vec<String>,
    pub(crate) cache: Option<Cache>,
    pub(crate) shows_progress: bool,
}

impl Context {
    /// Every method on `seeds` seeds, with no cache and no progress bar.
    pub fn new(source: Source, seeds: u64) -> Self {
        Self { source, seeds, methods: Vec::new(), cache: None, shows_progress: false }
    }

    /// Whether generated data should be as small as a test can use.
    pub fn is_small(&self) -> bool {
        self.source == Source::Small
    }

    /// The file or folder `relative` in the data folder, if it is there.
    pub fn find(&self, relative: &str) -> Option<PathBuf> {
        let Source::Real(folder) = &self.source else { return None };
        Some(folder.join(relative)).filter(|path| path.exists())
    }

    /// The seeds of the trials.
    pub fn seeds(&self) -> std::ops::Range<u64> {
        0..self.seeds
    }

    /// Whether `--methods` includes `method`.
    pub fn wants(&self, method: &str) -> bool {
        self.methods.is_empty()
            || self.methods.iter().any(|wanted| wanted.eq_ignore_ascii_case(method))
    }

    /// Does each of `jobs` on a thread of its own, one per core, and returns their results in order.
    ///
    /// A result is cached under `label` and the job's `Debug` text, so together these must name
    /// everything that it depends on, other than the build and the data folder.
    ///
    /// # Errors
    /// If a job fails, or the cache cannot be written.
    pub fn run_all<J: Debug + Sync, T: Serialize + DeserializeOwned + Send>(
        &self,
        label: &str,
        jobs: &[J],
        work: impl Fn(&J) -> anyhow::Result<T> + Sync,
    ) -> anyhow::Result<Vec<T>> {
        let target = if self.shows_progress {
            ProgressDrawTarget::stderr()
        } else {
            ProgressDrawTarget::hidden()
        };
        let bar = ProgressBar::with_draw_target(Some(jobs.len() as u64), target)
            .with_message(label.to_owned());
        bar.set_style(ProgressStyle::with_template(
            "  {msg} {wide_bar} {pos}/{len} runs, {eta} left",
        )?);
        bar.tick();
        let cached_work = |job: &J| {
            let Some(cache) = &self.cache else { return work(job) };
            let key = format!("{label} {job:?}");
            cache.get(&key).map_or_else(
                || work(job).and_then(|result| cache.put(&key, &result).map(|()| result)),
                Ok,
            )
        };
        let next = AtomicUsize::new(0);
        let worker = || -> anyhow::Result<Vec<(usize, T)>> {
            // A pool of one keeps a job's parallel loops on the thread whose time is measured.
            rayon::ThreadPoolBuilder::new().num_threads(1).build()?.install(|| {
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                    .take_while(|&index| index < jobs.len())
                    .map(|index| cached_work(&jobs[index]).map(|result| (index, result)))
                    .inspect(|result| match result {
                        Ok(_) => bar.inc(1),
                        Err(_) => next.store(jobs.len(), Ordering::Relaxed),
                    })
                    .collect()
            })
        };
        let shares: Vec<_> = std::thread::scope(|scope| {
            let workers: Vec<_> =
                (0..rayon::current_num_threads()).map(|_| scope.spawn(worker)).collect();
            let finish = |worker: std::thread::ScopedJoinHandle<_>| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            };
            workers.into_iter().map(finish).collect::<anyhow::Result<_>>()
        })?;
        bar.finish_and_clear();
        let mut results: Vec<_> = shares.into_iter().flatten().collect();
        results.sort_by_key(|&(index, _)| index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Returns what `job` does, and the CPU seconds that it took on this thread.
pub fn timed<T>(job: impl FnOnce() -> T) -> (T, f64) {
    let start = cpu_time::ThreadTime::now();
    (job(), start.elapsed().as_secs_f64())
}
