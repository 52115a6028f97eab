//! The Python package's wheel.

use std::path::Path;
use std::process::Command;

use crate::workspace;

/// Builds the wheel and installs it for `python`, which has maturin and the dependencies already.
pub(crate) fn install(python: &Path) -> anyhow::Result<()> {
    // A fresh folder, so that pip cannot pick an older wheel.
    let wheels = tempfile::tempdir()?;
    let maturin = python.with_file_name("maturin");
    let build = ["build", "--release", "--manifest-path", "crates/python/Cargo.toml", "--out"];
    workspace::run(Command::new(maturin).args(build).arg(wheels.path()))?;
    let install = ["install", "--quiet", "--force-reinstall", "--no-deps", "--no-index"];
    let mut pip = Command::new(python);
    pip.args(["-m", "pip"]).args(install).args(["parsimon", "--find-links"]).arg(wheels.path());
    workspace::run(&mut pip)
}
