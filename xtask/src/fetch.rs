//! `cargo xtask fetch-data`.

use std::fs;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};

/// One file of a public data set.
#[derive(Clone, Debug)]
pub struct Download {
    /// Where it is published.
    pub address: String,
    /// Where it goes, inside the data folder.
    pub path: PathBuf,
}

/// A set's name, the folder that it goes in, the address of its files' folder, and their names.
type Set = (&'static str, &'static str, &'static str, &'static [&'static str]);

const UCI: &str = "https://archive.ics.uci.edu/ml/machine-learning-databases/bag-of-words";
const MNIST: &str = "https://ossci-datasets.s3.amazonaws.com/mnist";
const RCV1: &str = "https://jmlr.csail.mit.edu/papers/volume5/lewis04a";
const SETS: &[Set] = &[
    ("nytimes", "topics/nytimes", UCI, &["docword.nytimes.txt.gz", "vocab.nytimes.txt"]),
    ("pubmed", "topics/pubmed", UCI, &["docword.pubmed.txt.gz", "vocab.pubmed.txt"]),
    (
        "mnist",
        "online/mnist",
        MNIST,
        &[
            "train-images-idx3-ubyte.gz",
            "train-labels-idx1-ubyte.gz",
            "t10k-images-idx3-ubyte.gz",
            "t10k-labels-idx1-ubyte.gz",
        ],
    ),
    (
        "rcv1",
        "online/rcv1-full",
        RCV1,
        &[
            "a08-topic-qrels/rcv1-v2.topics.qrels.gz",
            "a13-vector-files/lyrl2004_vectors_train.dat.gz",
            "a13-vector-files/lyrl2004_vectors_test_pt0.dat.gz",
            "a13-vector-files/lyrl2004_vectors_test_pt1.dat.gz",
            "a13-vector-files/lyrl2004_vectors_test_pt2.dat.gz",
            "a13-vector-files/lyrl2004_vectors_test_pt3.dat.gz",
        ],
    ),
];

/// What to download, and where to.
#[derive(Debug, clap::Args)]
pub struct Arguments {
    /// The folder to fill, for `reproduce-figures --data`
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The sets to download [default: all]
    #[arg(long, value_delimiter = ',', value_parser = SETS.iter().map(|set| set.0).collect::<Vec<_>>())]
    only: Vec<String>,
}

/// Downloads the chosen sets.
///
/// # Errors
/// As for [`fetch`].
pub fn run(arguments: &Arguments) -> anyhow::Result<()> {
    #[allow(deprecated, reason = "the other provider adds a large C build, to fetch public files")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = ureq::tls::TlsConfig::builder().unversioned_rustls_crypto_provider(provider).build();
    let patience = Some(Duration::from_secs(60));
    let config = ureq::Agent::config_builder().tls_config(tls).timeout_connect(patience);
    let agent = config.timeout_recv_response(patience).build().new_agent();
    for (name, folder, address, files) in SETS {
        if arguments.only.is_empty() || arguments.only.iter().any(|wanted| wanted == name) {
            for file in *files {
                let download = Download {
                    address: format!("{address}/{file}"),
                    path: Path::new(folder).join(file),
                };
                fetch(&agent, &download, &arguments.folder)?;
            }
        }
    }
    Ok(())
}

/// Downloads one file into `folder`, unless it is there. The file appears only once it is whole.
///
/// # Errors
/// If the server refuses, the transfer ends early, a gzip file is corrupt or the disk is full.
pub fn fetch(agent: &ureq::Agent, download: &Download, folder: &Path) -> anyhow::Result<()> {
    let path = folder.join(&download.path);
    if path.exists() {
        return Ok(());
    }
    let transfer = || -> anyhow::Result<()> {
        let body = agent.get(&download.address).call()?.into_body();
        let bar = body.content_length().map_or_else(ProgressBar::no_length, ProgressBar::new);
        bar.set_style(ProgressStyle::with_template("{msg} {wide_bar} {bytes}/{total_bytes}")?);
        bar.set_message(download.path.display().to_string());
        let parent = path.parent().unwrap_or(folder);
        fs::create_dir_all(parent)?;
        let open =
            |path: &Path| fs::File::options().read(true).write(true).create_new(true).open(path);
        let mut file = tempfile::Builder::new().make_in(parent, open)?;
        io::copy(&mut bar.wrap_read(body.into_reader()), &mut file)?;
        if path.extension().is_some_and(|extension| extension == "gz") {
            file.rewind()?;
            io::copy(&mut flate2::read::MultiGzDecoder::new(&file), &mut io::sink())?;
        }
        file.as_file().sync_all()?;
        file.persist(&path)?;
        Ok(())
    };
    transfer().with_context(|| format!("cannot download {}", download.address))
}
