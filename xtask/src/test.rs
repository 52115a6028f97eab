//! `cargo xtask test`.

use std::process::Command;

use crate::{wheel, workspace};

/// Which tests to run.
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// Run only the tests in this language
    #[arg(long, value_parser = ["rust", "python"])]
    only: Option<String>,
}

/// Runs the Rust tests, in release mode so as to share a build with xtask itself. Then builds the
/// wheel, and runs pytest on it in a virtual environment of its own.
///
/// # Errors
/// If a test fails.
pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let wants = |language| arguments.only.as_ref().is_none_or(|only| only == language);
    if wants("rust") {
        // The benchmarks have no tests, and criterion takes long to build.
        let test = ["test", "--release", "--workspace", "--exclude", "parsimon-benches"];
        workspace::run(workspace::cargo().args(test))?;
    }
    if wants("python") {
        let tests = workspace::root().join("crates/python/tests");
        let python = workspace::python_with("test-venv", &tests.join("requirements.txt"))?;
        wheel::install(&python)?;
        workspace::run(Command::new(python).args(["-m", "pytest", "--quiet"]).arg(tests))?;
    }
    Ok(())
}
