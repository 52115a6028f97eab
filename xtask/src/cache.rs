//! Finished runs on disk, so that an interrupted reproduction resumes.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::workspace::write_file;

/// The runs of one build on one state of one data folder.
#[derive(Debug)]
pub(crate) struct Cache {
    folder: PathBuf,
    data: String,
}

fn digest(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().take(16).map(|byte| format!("{byte:02x}")).collect()
}

impl Cache {
    /// Opens this build's part of `root`, and removes what other builds left there.
    pub(crate) fn open(root: &Path, data: Option<&Path>) -> anyhow::Result<Self> {
        let folder = root.join(digest(fs::read(std::env::current_exe()?)?));
        fs::create_dir_all(&folder)?;
        for entry in fs::read_dir(root)? {
            let other = entry?.path();
            if other != folder {
                fs::remove_dir_all(other)?;
            }
        }
        let mut listing = String::new();
        let files = data
            .into_iter()
            .flat_map(|data| walkdir::WalkDir::new(data).follow_links(true).sort_by_file_name());
        for file in files {
            let file = file?;
            let metadata = file.metadata()?;
            writeln!(listing, "{:?} {} {:?}", file.path(), metadata.len(), metadata.modified()?)?;
        }
        Ok(Self { folder, data: digest(listing) })
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(digest(format!("{} {key}", self.data)))
    }

    /// The result stored under `key`. One that cannot be read is merely run again.
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        let bytes = fs::read(self.path(key)).ok()?;
        bincode::serde::decode_from_slice(&bytes, bincode::config::standard())
            .ok()
            .map(|(value, _)| value)
    }

    pub(crate) fn put<T: Serialize>(&self, key: &str, value: &T) -> anyhow::Result<()> {
        let bytes = bincode::serde::encode_to_vec(value, bincode::config::standard())?;
        Ok(write_file(&self.path(key), &bytes)?)
    }
}
