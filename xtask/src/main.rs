//! `cargo xtask`: the papers' experiments and the project's chores.

use clap::Parser;
use xtask::{bench, fetch, reproduce, test};

/// The papers' experiments and the project's chores.
#[derive(Debug, Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Rerun the experiments of the GS-OPT paper and the PDA slides
    ReproduceFigures(reproduce::Arguments),
    /// Download the papers' public data sets
    FetchData(fetch::Arguments),
    /// Run every test
    Test(test::Arguments),
    /// Run the benchmarks; with --data, beside the peers too
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::ReproduceFigures(arguments) => reproduce::run(&arguments),
        Task::FetchData(arguments) => fetch::run(&arguments),
        Task::Test(arguments) => test::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    }
}
