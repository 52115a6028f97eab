//! A temporary folder in which to run the command.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use tempfile::TempDir;

pub const PARSIMON: &str = env!("CARGO_BIN_EXE_parsimon");

pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
        self
    }

    #[track_caller]
    pub fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// The names at the top of the folder, hidden ones too, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `parsimon` with the `arguments`, which stand between spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PARSIMON);
        command.args(arguments.split_whitespace()).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(arguments, self.command(arguments).output().unwrap())
    }

    /// Runs a script that stops at the first failure, with `parsimon` on its path.
    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        let folder = std::path::Path::new(PARSIMON).parent().unwrap();
        let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
        let mut bash = Command::new("bash");
        bash.args(["-e", "-o", "pipefail", "-c", script])
            .env("PATH", path)
            .env("HOME", self.0.path());
        Outcome::of(script, bash.current_dir(&self.0).stdin(Stdio::null()).output().unwrap())
    }
}

#[derive(Debug)]
pub struct Outcome {
    command: String,
    pub status: Option<i32>,
    pub printed: String,
    pub said: String,
}

impl Outcome {
    pub fn of(command: &str, Output { status, stdout, stderr }: Output) -> Self {
        let [printed, said] = [stdout, stderr].map(|bytes| String::from_utf8_lossy(&bytes).into());
        Self { command: command.into(), status: status.code(), printed, said }
    }

    /// The standard output of a run that must have succeeded.
    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!(self.status, Some(0), "{}\n{}", self.command, self.said);
        self.printed
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    /// Asserts a failure with one line of explanation, which holds `cause`.
    #[track_caller]
    pub fn refused(self, cause: &str) {
        let is_one_error = self.said.starts_with("error: ") && self.said.lines().count() == 1;
        assert!(self.status == Some(1) && is_one_error && self.said.contains(cause), "{self:#?}");
    }
}

/// Waits until the process has a handler for Ctrl-C.
#[cfg(target_os = "linux")]
pub fn wait_for_handler(process: u32) {
    let catches_it = || {
        let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
        assert!(!status.contains("zombie"), "the process ended early");
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(mask.trim(), 16).unwrap() & 2 != 0
    };
    while !catches_it() {
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}
