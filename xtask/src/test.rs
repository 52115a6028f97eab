//! `cargo xtask test`.

use crate::workspace;

/// Runs every test, in release mode so as to share a build with xtask itself.
///
/// # Errors
/// If a test fails.
pub fn run() -> anyhow::Result<()> {
    workspace::run(workspace::cargo().args(["test", "--release", "--workspace"]))
}
