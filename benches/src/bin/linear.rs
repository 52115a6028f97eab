//! Parsimon's side of `peers/linear.py`: the CPU seconds of one pass over rows held in memory.

use std::path::PathBuf;

use clap::Parser;
use cpu_time::ThreadTime;
use formats::labelled::libsvm;
use formats::{Blocks, Input};
use prox::online::{Cost, Learner, Method, Sample, Settings, SparseRows, Task};

#[derive(Parser)]
struct Arguments {
    /// LIBSVM rows whose labels are −1 and 1, or 1 to the number of classes
    data: PathBuf,
    classes: usize,
    step_size: f64,
    l1: f64,
    repeats: usize,
}

fn main() -> anyhow::Result<()> {
    let Arguments { data, classes, step_size, l1, repeats } = Arguments::parse();
    let outputs = Task::Classification.outputs(classes);
    let (mut rows, mut targets) = (SparseRows::new(), Vec::new());
    for block in Blocks::new(Input::open_text(data)?) {
        for example in libsvm::parse(&block?)?.iter() {
            let label: i64 = str::from_utf8(example.label)?.parse()?;
            rows.push(example.row);
            targets
                .extend((1..).take(outputs).map(|class| if class == label { 1.0 } else { -1.0 }));
        }
    }
    let settings =
        Settings { step_size, l1, intercept: 0.1, ..Settings::new(Method::Pda, Cost::HalfSpace) };
    let columns = rows.columns();
    let mut least = f64::INFINITY;
    for _ in 0..repeats {
        let start = ThreadTime::now();
        let mut pda = Learner::new(settings, columns, outputs)?;
        for (row, targets) in rows.iter().zip(targets.chunks_exact(outputs)) {
            pda.learn(Sample::new(row, targets));
        }
        std::hint::black_box(pda);
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{least}");
    Ok(())
}
