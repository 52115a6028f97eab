//! What every subcommand needs from its process: messages, progress, threads and Ctrl-C.

use std::fmt::Display;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use formats::Output;
use indicatif::ProgressBar;

/// What shells report for a process ended by Ctrl-C.
pub const INTERRUPTED_STATUS: u8 = 130;

/// More threads than any one machine has cores.
const MAX_THREADS: usize = 1024;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Prints a line on standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A status line on standard error, hidden unless that is a terminal.
pub fn status_line() -> ProgressBar {
    let line = ProgressBar::new_spinner();
    if !line.is_hidden() {
        line.enable_steady_tick(Duration::from_millis(100));
    }
    line
}

/// Runs `job` on a pool of `threads` threads, or one for each core.
///
/// # Errors
/// If the threads cannot be started, or `job` fails.
pub fn with_threads<T: Send>(
    threads: Option<NonZeroUsize>,
    job: impl FnOnce() -> anyhow::Result<T> + Send,
) -> anyhow::Result<T> {
    let threads = threads.map_or(0, NonZeroUsize::get);
    anyhow::ensure!(threads <= MAX_THREADS, "--threads must be 1 to {MAX_THREADS}, got {threads}");
    // glibc keeps twice the largest block that it has freed. Without this, it returns the memory of
    // each piece of a stream to the system, and fetching it again takes a quarter of the time.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)));
    rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(job)
}

/// Makes the first Ctrl-C set [`was_interrupted`], so that a job can stop in good order.
/// A second one ends the process.
///
/// # Errors
/// If the handler cannot be installed.
pub fn catch_interrupt() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    })?)
}

/// Makes Ctrl-C end the process at once, leaving nothing of the unfinished `output` behind.
///
/// # Errors
/// If the handler cannot be installed.
pub fn abandon_on_interrupt(output: &Output) -> anyhow::Result<()> {
    let Some(hidden) = output.hidden_path().map(Path::to_owned) else { return Ok(()) };
    Ok(ctrlc::set_handler(move || {
        // It is gone already if the output was finished.
        let _ = std::fs::remove_file(&hidden);
        std::process::exit(INTERRUPTED_STATUS.into());
    })?)
}

/// Whether Ctrl-C was pressed since [`catch_interrupt`].
pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}
