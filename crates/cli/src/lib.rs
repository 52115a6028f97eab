//! The `parsimon` command, as a function that the binary and the Python package both call.

mod echo;
mod linear;
pub mod terminal;
mod topics;

use std::ffi::OsString;
use std::io::{self, Write};

use clap::{CommandFactory, Parser};

/// Sparse learning from streams: topic models, linear models and echo cancellation.
#[derive(Debug, Parser)]
#[command(name = "parsimon", bin_name = "parsimon", version)]
enum Command {
    /// Find the topics of a collection of documents
    Topics(Box<topics::Arguments>),
    /// Train and apply sparse linear classifiers and regressors
    Linear(Box<linear::Arguments>),
    /// Remove a loudspeaker's echo from a microphone recording
    Echo(Box<echo::Arguments>),
    /// Print a completion script for a shell
    Completions {
        /// The shell that will read the script
        shell: clap_complete::Shell,
    },
}

/// Runs the command line `arguments` (the program's name first) and returns the exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let command = match Command::try_parse_from(arguments) {
        Ok(command) => command,
        Err(usage) => {
            // Nothing more can be said to a terminal that is gone.
            let _ = usage.print();
            return if usage.use_stderr() { 2 } else { 0 };
        }
    };
    match execute(command) {
        Ok(()) => 0,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) => {
            terminal::say(format_args!("error: {error:#}"));
            if terminal::was_interrupted() { terminal::INTERRUPTED_STATUS } else { 1 }
        }
    }
}

fn execute(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Topics(arguments) => topics::run(*arguments),
        Command::Linear(arguments) => linear::run(*arguments),
        Command::Echo(arguments) => echo::run(*arguments),
        Command::Completions { shell } => {
            // Buffered, because the generator panics if its writer fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "parsimon", &mut script);
            Ok(io::stdout().write_all(&script)?)
        }
    }
}

/// A reader that stops early, as `head` does, has all that it wanted.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let mut failures = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    failures.any(|failure| failure.kind() == io::ErrorKind::BrokenPipe)
}
