//! The Rust times that `peers/calls.py` sets beside the same calls from Python.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use adaptive_filters::{Algorithm, Canceller, Filter, FilterSettings, Settings};
use anyhow::Result;
use clap::{Parser, ValueEnum};
use numerics::sparse::SparseRows;
use opt_core::sets::Ball;
use opt_core::{FrankWolfe, LeastSquares, Method, Stop};
use parsimon::linear::{self, Options, Schedule, Target, Task, TrainingSet};
use parsimon::topics::{self, Corpus, Detail, Source, unobserved};
use parsimon_benches::exchange::{read, seconds_per_call};
use prox::online::{KernelSettings, Multikernel};
use prox::{Metric, Operator};

/// Prints the CPU seconds of one call on the arrays in a folder.
#[derive(Parser)]
struct Arguments {
    call: Call,
    folder: PathBuf,
}

#[derive(Clone, Copy, ValueEnum)]
enum Call {
    Prox,
    FrankWolfe,
    KernelFit,
    Filter,
    Cancel,
    CancelBlocks,
    LinearFit,
    LinearPredict,
    LdaFit,
    LdaTransform,
}

fn time(mut call: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut outcome = Ok(());
    let seconds = seconds_per_call(|| outcome = call());
    outcome.map(|()| seconds)
}

fn time_audio(call: Call, folder: &Path) -> Result<f64> {
    let samples = |name| read(folder, name).map(|all| all.iter().map(|&x| x as f32).collect());
    let (far, microphone): (Vec<f32>, Vec<f32>) = (samples("far")?, samples("microphone")?);
    let block = if matches!(call, Call::CancelBlocks) { 160 } else { far.len() };
    time(|| {
        let mut output = vec![0.0; far.len()];
        if matches!(call, Call::Filter) {
            let mut filter = Filter::new(&FilterSettings::new(Algorithm::Nlms, 1024))?;
            filter.process(&far, &microphone, &mut output);
        } else {
            let mut canceller = Canceller::new(&Settings::new(16_000))?;
            let blocks = far.chunks(block).zip(microphone.chunks(block));
            for ((far, microphone), output) in blocks.zip(output.chunks_mut(block)) {
                canceller.process(far, microphone, output);
            }
        }
        black_box(output);
        Ok(())
    })
}

fn read_rows(folder: &Path) -> Result<SparseRows> {
    let (columns, values) = (read(folder, "columns")?, read(folder, "values")?);
    let mut rows = SparseRows::new();
    for ends in read(folder, "starts")?.windows(2) {
        let span = ends[0] as usize..ends[1] as usize;
        rows.push_row(span.map(|at| (columns[at] as u32, values[at] as f32)));
    }
    Ok(rows)
}

fn time_linear(call: Call, folder: &Path) -> Result<f64> {
    let (rows, classes) = (read_rows(folder)?, read(folder, "classes")?);
    let width = rows.columns();
    let fit = || -> Result<_> {
        let mut model =
            linear::Model::new(Options::default(), Task::Classification, width, &[0, 1])?;
        let mut set = TrainingSet::new(&mut model);
        for (row, &class) in rows.iter().zip(&classes) {
            set.push(row.iter(), Target::Class(class as usize), 1.0)?;
        }
        let schedule = Schedule { passes: Some(NonZeroU32::MIN), ..Schedule::default() };
        set.fit(schedule, |_| ControlFlow::Continue(()))?;
        Ok(model)
    };
    if matches!(call, Call::LinearFit) {
        return time(|| fit().map(drop));
    }
    let model = fit()?;
    Ok(seconds_per_call(|| {
        let (predictor, mut scores) = (model.predictor(), vec![0.0; rows.len()]);
        rows.iter()
            .zip(scores.chunks_mut(1))
            .for_each(|(row, out)| predictor.scores(row.iter(), out));
        black_box(scores);
    }))
}

fn time_lda(call: Call, folder: &Path) -> Result<f64> {
    let rows = read_rows(folder)?;
    let source = || Source::from_counts(rows.clone(), 0);
    let fit = || -> Result<_> {
        let words = text::Settings::default();
        let corpus = Corpus::read(&mut source(), &words, Detail::Counts, &mut unobserved)?;
        Ok(topics::Model::train(&corpus, lda::Settings::new(10), &mut unobserved)?)
    };
    if matches!(call, Call::LdaFit) {
        return time(|| fit().map(drop));
    }
    let model = fit()?;
    time(|| Ok(model.transform(&mut source()).map(drop)?))
}

fn main() -> Result<()> {
    let Arguments { call, folder } = Arguments::parse();
    let seconds = match call {
        Call::Prox => {
            let (x, mut lasso) = (read(&folder, "x")?, prox::L1::new(0.5)?);
            seconds_per_call(|| lasso.prox(black_box(&mut x.clone()), Metric::EUCLIDEAN))
        }
        Call::FrankWolfe => {
            let (matrix, targets) = (read(&folder, "matrix")?, read(&folder, "targets")?);
            time(|| {
                let objective = LeastSquares::dense(&matrix, &targets)?;
                let start = vec![0.0; matrix.len() / targets.len()];
                let mut solver =
                    FrankWolfe::new(objective, Ball::l1(1.0)?, &start, Method::default())?;
                black_box(solver.run(Stop::new(1e-8, 20)?));
                Ok(())
            })?
        }
        Call::KernelFit => {
            let (inputs, targets) = (read(&folder, "inputs")?, read(&folder, "targets")?);
            time(|| {
                let mut model = Multikernel::new(KernelSettings::new(2), 2)?;
                inputs.chunks(2).zip(&targets).for_each(|(x, &y)| _ = black_box(model.learn(x, y)));
                Ok(())
            })?
        }
        Call::Filter | Call::Cancel | Call::CancelBlocks => time_audio(call, &folder)?,
        Call::LinearFit | Call::LinearPredict => time_linear(call, &folder)?,
        Call::LdaFit | Call::LdaTransform => time_lda(call, &folder)?,
    };
    println!("{seconds}");
    Ok(())
}
