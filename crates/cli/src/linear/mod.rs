//! `parsimon linear`.

#[derive(Debug, clap::Args)]
pub(crate) struct Arguments {}

pub(crate) fn run(_: Arguments) -> anyhow::Result<()> {
    anyhow::bail!("this command is not built yet")
}
