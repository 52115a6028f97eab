//! `cargo xtask bench`.

use std::path::{self, PathBuf};
use std::process::Command;

use crate::{wheel, workspace};

const AREAS: [&str; 8] =
    ["gsopt", "learners", "topics", "linear", "echo", "optimisation", "python", "sizes"];
/// The areas with no criterion benchmarks, whose scripts need the wheel.
const IN_PYTHON: [&str; 2] = ["python", "sizes"];

/// What to measure.
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The areas to measure [default: all]
    #[arg(value_parser = AREAS)]
    areas: Vec<String>,
    /// A folder of real data sets, on which to run the peers too (installed with pip)
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Skip the criterion benchmarks
    #[arg(long, requires = "data")]
    peers_only: bool,
}

/// Runs each area's criterion benchmarks, then its comparison with the peers.
///
/// # Errors
/// If a benchmark cannot be built or fails.
pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let is_wanted =
        |area: &&str| arguments.areas.is_empty() || arguments.areas.iter().any(|a| a == area);
    let peers = workspace::root().join("benches/peers");
    for area in AREAS.into_iter().filter(is_wanted) {
        if !arguments.peers_only && !IN_PYTHON.contains(&area) {
            workspace::run(workspace::cargo().args([
                "bench",
                "--package",
                "parsimon-benches",
                "--bench",
                area,
            ]))?;
        }
        if let Some(data) = &arguments.data {
            let packages = ["--package", "parsimon-benches", "--package", "parsimon-cli"];
            workspace::run(workspace::cargo().args(["build", "--release"]).args(packages))?;
            let python = workspace::python_with("peers-venv", &peers.join(format!("{area}.txt")))?;
            if IN_PYTHON.contains(&area) {
                wheel::install(&python)?;
            }
            let script = peers.join(format!("{area}.py"));
            workspace::run(
                Command::new(python).arg(script).arg("--data").arg(path::absolute(data)?),
            )?;
        }
    }
    Ok(())
}
