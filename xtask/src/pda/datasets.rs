//! MNIST and RCV1, or their stand-ins.

use std::collections::HashMap;
use std::path::Path;

use formats::labelled::{Example, Examples, Idx, libsvm};
use formats::{Blocks, Input, Lines};
use numerics::random::Stream;
use numerics::sparse::{SparseRow, SparseRows};

use super::stand_ins;
use crate::Context;

/// The slides' Industrial, Economics, Social and Markets: their codes, and their numbers in LIBSVM's files.
const TOPICS: [(&str, &str); 4] = [("CCAT", "33"), ("ECAT", "59"), ("GCAT", "70"), ("MCAT", "102")];
const RCV1_TOPICS: &str = "a08-topic-qrels/rcv1-v2.topics.qrels.gz";
const RCV1_PARTS: [&str; 5] = ["train", "test_pt0", "test_pt1", "test_pt2", "test_pt3"];

/// Rows, each with a bit for every class or label that it has.
#[derive(Default)]
pub(super) struct Rows {
    pub features: SparseRows,
    pub labels: Vec<u16>,
}

impl Rows {
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f32)>, labels: u16) {
        self.features.push_row(entries);
        self.labels.push(labels);
    }

    pub fn get(&self, at: usize) -> (SparseRow<'_>, u16) {
        (self.features.row(at), self.labels[at])
    }
}

pub(super) struct Dataset {
    pub name: &'static str,
    pub train: Rows,
    pub test: Rows,
    pub outputs: usize,
    /// Whether a row has exactly one of the outputs.
    pub is_exclusive: bool,
}

fn each_example(
    batches: impl Iterator<Item = formats::Result<Examples>>,
    mut take: impl FnMut(Example<'_>, &str) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    for batch in batches {
        batch?.iter().try_for_each(|example| take(example, str::from_utf8(example.label)?))?;
    }
    Ok(())
}

fn libsvm_batches(path: &Path) -> anyhow::Result<impl Iterator<Item = formats::Result<Examples>>> {
    Ok(Blocks::new(Input::open_text(path)?).map(|block| libsvm::parse(&block?)))
}

pub(super) fn digits(context: &Context) -> anyhow::Result<Dataset> {
    let read = |folder: &Path, part: &str| -> anyhow::Result<Rows> {
        let open = |kind: &str| Input::open(folder.join(format!("{part}-{kind}-ubyte.gz")));
        let mut rows = Rows::default();
        each_example(
            Idx::new(open("images-idx3")?, Some(open("labels-idx1")?))?,
            |example, label| {
                let digit: u8 = label.parse()?;
                anyhow::ensure!(digit < 10, "{digit} is not a digit");
                rows.push(example.row.iter().map(|(pixel, ink)| (pixel, ink / 255.0)), 1 << digit);
                Ok(())
            },
        )?;
        Ok(rows)
    };
    let (name, [train, test]) = match context.find("online/mnist") {
        Some(folder) => ("MNIST", [read(&folder, "train")?, read(&folder, "t10k")?]),
        None => {
            ("generated digits", stand_ins::digits(if context.is_small() { 150 } else { 4000 }))
        }
    };
    Ok(Dataset { name, train, test, outputs: 10, is_exclusive: true })
}

pub(super) fn stories(context: &Context) -> anyhow::Result<Dataset> {
    let read = |folder: &Path, part: &str| -> anyhow::Result<Rows> {
        let mut rows = Rows::default();
        each_example(
            libsvm_batches(&folder.join(format!("rcv1-topics-{part}.svm.gz")))?,
            |example, labels| {
                let bit = |label| {
                    TOPICS.iter().position(|topic| topic.1 == label).map_or(0, |at| 1 << at)
                };
                rows.push(
                    example.row.iter(),
                    labels.split(',').map(bit).fold(0, |all, bit| all | bit),
                );
                Ok(())
            },
        )?;
        Ok(rows)
    };
    let (name, [train, test]) =
        match (context.find("online/rcv1-full"), context.find("online/rcv1")) {
            (Some(folder), _) => ("RCV1", whole_rcv1(&folder)?),
            (_, Some(folder)) => {
                ("part of RCV1", [read(&folder, "train")?, read(&folder, "test")?])
            }
            _ => (
                "generated stories",
                stand_ins::stories(if context.is_small() { 200 } else { 5000 }),
            ),
        };
    Ok(Dataset { name, train, test, outputs: TOPICS.len(), is_exclusive: false })
}

fn rcv1_vectors(part: &str) -> String {
    format!("a13-vector-files/lyrl2004_vectors_{part}.dat.gz")
}

/// The files of Lewis et al., where a row starts with its story's number, split 70/30 at random.
fn whole_rcv1(folder: &Path) -> anyhow::Result<[Rows; 2]> {
    let mut topics: HashMap<String, u16> = HashMap::new();
    let mut lines = Lines::new(Input::open_text(folder.join(RCV1_TOPICS))?);
    while let Some(line) = lines.next_line()? {
        let mut words = line.text()?.split_whitespace();
        let (code, story) = (words.next(), words.next().unwrap_or_default());
        if let Some(at) = TOPICS.iter().position(|topic| Some(topic.0) == code) {
            *topics.entry(story.into()).or_default() |= 1 << at;
        }
    }
    let (mut parts, mut draws) = ([Rows::default(), Rows::default()], Stream::new(0));
    for part in RCV1_PARTS {
        each_example(libsvm_batches(&folder.join(rcv1_vectors(part)))?, |example, story| {
            let labels = topics.get(story).copied().unwrap_or(0);
            parts[usize::from(draws.bernoulli(0.3))].push(example.row.iter(), labels);
            Ok(())
        })?;
    }
    Ok(parts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_rcv1_joins_each_story_with_its_topics() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| {
            let path = folder.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        };
        write(RCV1_TOPICS, "E11 2 1\nECAT 2 1\nMCAT 2 1\nCCAT 4 1\n");
        for (story, part) in RCV1_PARTS.iter().enumerate() {
            write(&rcv1_vectors(part), &format!("{story}  {story}:0.5\n"));
        }
        let parts = whole_rcv1(folder.path()).unwrap();
        let rows = parts.iter().flat_map(|rows| (0..rows.labels.len()).map(|at| rows.get(at)));
        let mut found: Vec<_> = rows.map(|(row, labels)| (row.indices[0], labels)).collect();
        found.sort_unstable();
        assert_eq!(found, [(0, 0), (1, 0), (2, 0b1010), (3, 0), (4, 1)]);
    }
}
