//! The files that a reproduction leaves.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use askama::Template;

use crate::workspace::write_file;
use crate::{Claim, Experiment, Findings, Table};

#[derive(Template)]
#[template(path = "index.html")]
struct Index<'a> {
    seeds: u64,
    sections: &'a [(&'a Experiment, Findings)],
}

/// Writes a CSV and an SVG for each table, and one Markdown page that shows them all.
pub(super) fn write_experiment(
    out: &Path,
    experiment: &Experiment,
    findings: &Findings,
) -> anyhow::Result<()> {
    let write = |name: &str, extension: &str, text: &str| {
        write_file(&out.join(format!("{name}.{extension}")), text.as_bytes())
    };
    let mut page = format!("# {}\n", experiment.title);
    if !findings.claims.is_empty() {
        write!(page, "\n## Claims\n\n{}", Claim::table("", &findings.claims).to_markdown())?;
    }
    for table in &findings.tables {
        let Table { name, title, data, note, .. } = table;
        write(name, "csv", &table.to_csv())?;
        write!(page, "\n## {title}\n\nData: {data}. {note} [All rows]({name}.csv).\n\n")?;
        if let Some(svg) = table.to_svg() {
            write(name, "svg", &svg)?;
            write!(page, "![{title}]({name}.svg)\n\n")?;
        }
        page += &table.to_markdown();
    }
    Ok(write(experiment.name, "md", &page)?)
}

/// Writes the one page that holds every claim, plot and table, and returns its path.
pub(super) fn write_index(
    out: &Path,
    sections: &[(&Experiment, Findings)],
    seeds: u64,
) -> anyhow::Result<PathBuf> {
    let path = out.join("index.html");
    write_file(&path, Index { seeds, sections }.render()?.as_bytes())?;
    Ok(path)
}
