//! `parsimon topics`.

mod export;
mod infer;
mod inspect;
mod options;
mod progress;
mod search;
mod train;

use std::num::NonZeroUsize;

use crate::terminal;

const ABOUT_CORPUS: &str = "CORPUS is a folder of text files; a text file with a document a line; \
CSV, TSV or JSON Lines; or counts in UCI, LDA-C or Matrix Market form. A file may be gzipped, and - \
is standard input.";

#[derive(Debug, clap::Args)]
#[command(arg_required_else_help = true, after_help = ABOUT_CORPUS)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Threads to use; the result is the same for any number [default: one for each core]
    #[arg(long, value_name = "N", global = true, display_order = 100)]
    threads: Option<NonZeroUsize>,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Learn topics from documents, and save the model
    #[command(after_help = ABOUT_CORPUS)]
    Train(train::Arguments),
    /// List a model's topics, largest first
    Show(inspect::Show),
    /// Write each document's or group's topic shares as CSV
    #[command(after_help = ABOUT_CORPUS)]
    Infer(infer::Arguments),
    /// Score a model on documents that it was not trained on
    #[command(after_help = ABOUT_CORPUS)]
    Eval(inspect::Eval),
    /// Write a model's topics for NumPy, spreadsheets or pyLDAvis
    Export(export::Arguments),
    /// Compare numbers of topics on held-out documents
    #[command(after_help = ABOUT_CORPUS)]
    Search(search::Arguments),
}

pub(crate) fn run(Arguments { command, threads }: Arguments) -> anyhow::Result<()> {
    terminal::with_threads(threads, || match command {
        Command::Train(arguments) => arguments.run(),
        Command::Show(arguments) => arguments.run(),
        Command::Infer(arguments) => arguments.run(),
        Command::Eval(arguments) => arguments.run(),
        Command::Export(arguments) => arguments.run(),
        Command::Search(arguments) => arguments.run(),
    })
}

fn warn(warnings: impl IntoIterator<Item = String>) {
    warnings.into_iter().for_each(|warning| terminal::say(format_args!("warning: {warning}")));
}

/// Prints `value` as JSON, or else as it displays.
fn print(value: &(impl serde::Serialize + std::fmt::Display), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string_pretty(value)? + "\n" } else { value.to_string() };
    Ok(formats::Output::save("-", text)?)
}
