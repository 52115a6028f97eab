//! Runs NLMS or APA on two mono WAV files, and prints the ERLE of their second half.

use std::path::PathBuf;

use adaptive_filters::{Algorithm, Filter, FilterSettings};
use clap::Parser;
use formats::Input;
use formats::audio::Reader;

#[derive(Parser)]
struct Arguments {
    far: PathBuf,
    microphone: PathBuf,
    taps: usize,
    /// 1 is NLMS
    order: usize,
}

fn main() -> anyhow::Result<()> {
    let Arguments { far, microphone, taps, order } = Arguments::parse();
    let read = |path| Reader::new(Input::open(path)?)?.read_all();
    let (far, microphone) = (read(far)?, read(microphone)?);
    anyhow::ensure!(far.len() == microphone.len(), "the files must have one length");
    let mut errors = vec![0.0; far.len()];
    let mut filter = Filter::new(&FilterSettings::new(Algorithm::Apa { order }, taps))?;
    filter.process(&far, &microphone, &mut errors);
    let half = far.len() / 2;
    println!("{}", eval::echo::erle_db(&microphone[half..], &errors[half..]));
    Ok(())
}
