//! `parsimon linear train`.

use std::num::NonZeroU32;
use std::ops::ControlFlow;
use std::path::PathBuf;

use formats::Output;
use parsimon::linear::{
    Cost, Method, Model, Options, Role, Roles, Scaling, Schedule, Task, Training,
};

use super::DataArguments;
use super::report::Reporter;
use crate::terminal;

const COLUMNS: &str = "Columns of a table (by name or position; the rest are guessed and printed)";
const NAMED: &str = "For a named method";

#[derive(Debug, clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    data: DataArguments,
    /// Where to save the model
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,
    /// classification, multi-label or regression [default: told from the labels]
    #[arg(long, value_parser = task)]
    task: Option<Task>,
    /// Learn two classes: the rows that have this label, and the rest
    #[arg(long, value_name = "LABEL", allow_hyphen_values = true)]
    positive: Option<String>,
    /// Go on from this model, with its options
    #[arg(long, value_name = "MODEL")]
    resume: Option<PathBuf>,
    /// Passes over the rows [default: as many as help a small file, otherwise 1]
    #[arg(long, value_name = "N")]
    passes: Option<NonZeroU32>,
    /// Learn the rows in their order, as standard input is
    #[arg(long)]
    no_shuffle: bool,
    /// The seed of the shuffle
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "no_shuffle")]
    seed: u64,
    /// Follow data that drifts, forgetting over this many rows; implies --no-shuffle
    #[arg(long, value_name = "ROWS", conflicts_with = "seed")]
    half_life: Option<f64>,
    /// The l1 penalty; more gives fewer weights [default: raced]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    l1: Option<f64>,
    /// The step size [default: raced]
    #[arg(long, value_name = "X", allow_negative_numbers = true)]
    step: Option<f64>,
    /// A published method in place of the default, which is FTRL-Proximal raced in vector lanes
    #[arg(long, value_name = "NAME", long_help = methods())]
    method: Option<Method>,
    /// Print nothing but errors
    #[arg(long, short)]
    quiet: bool,

    /// The column to predict [default: one called label, target, class or y]
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    label: Option<String>,
    /// The column that says how many rows each one counts as
    #[arg(long, value_name = "COLUMN", help_heading = COLUMNS)]
    weight: Option<String>,
    /// Quantities
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', help_heading = COLUMNS)]
    number: Vec<String>,
    /// Columns with one feature for each value
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', help_heading = COLUMNS)]
    category: Vec<String>,
    /// Columns with one feature for each word
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', help_heading = COLUMNS)]
    text: Vec<String>,
    /// Columns to leave out
    #[arg(long, value_name = "COLUMN,…", value_delimiter = ',', help_heading = COLUMNS)]
    ignore: Vec<String>,

    /// squared, logistic, hinge, hyperplane or half-space
    #[arg(long, help_heading = NAMED)]
    cost: Option<Cost>,
    /// The Euclidean share of the metric of PDA and APFBS, in (0, 1] [default: 1]
    #[arg(long, value_name = "X", help_heading = NAMED)]
    alpha: Option<f64>,
    /// The samples that a regression by PDA or APFBS projects onto at once [default: 1]
    #[arg(long, value_name = "N", help_heading = NAMED)]
    window: Option<usize>,
    /// The squared l2 penalty of ftrl [default: 0]
    #[arg(long, value_name = "X", help_heading = NAMED)]
    l2: Option<f64>,
    /// The value of the constant feature; 0 for none [default: 0.3]
    #[arg(long, value_name = "X", help_heading = NAMED)]
    intercept: Option<f64>,
    /// Give the method the numbers as they are, as in its paper
    #[arg(long, help_heading = NAMED)]
    no_scaling: bool,
}

fn methods() -> String {
    let names = Method::ALL.map(Method::name).join(", ");
    format!(
        "A published method in place of the default, which is FTRL-Proximal raced in vector lanes\n\nOne of {names}"
    )
}

/// Also takes the names that other tools use for classification.
fn task(name: &str) -> Result<Task, String> {
    match &*name.to_lowercase().replace(['-', '_'], "") {
        "binary" | "multiclass" => Ok(Task::Classification),
        _ => name.parse(),
    }
}

impl Arguments {
    fn training(self) -> Training {
        let chosen = [
            (Vec::from_iter(self.label), Role::Label),
            (Vec::from_iter(self.weight), Role::Weight),
            (self.number, Role::Number),
            (self.category, Role::Category),
            (self.text, Role::Text),
            (self.ignore, Role::Ignored),
        ];
        let roles = chosen
            .into_iter()
            .flat_map(|(names, role)| names.into_iter().map(move |name| (name, role)));
        Training {
            data: self.data.into(),
            options: Options {
                method: self.method,
                cost: self.cost,
                step_size: self.step,
                l1: self.l1,
                l2: self.l2,
                euclidean_share: self.alpha,
                window: self.window,
                intercept: self.intercept,
                half_life: self.half_life,
                scaling: if self.no_scaling { Scaling::Off } else { Scaling::Automatic },
            },
            task: self.task,
            positive: self.positive,
            roles: Roles(roles.collect()),
            schedule: Schedule {
                shuffle: (!self.no_shuffle).then_some(self.seed),
                passes: self.passes,
            },
        }
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<()> {
    let (output, resume) = (arguments.output.clone(), arguments.resume.clone());
    let mut reporter = Reporter::new(arguments.quiet);
    let training = arguments.training();
    let inputs = training.data.paths();
    Output::check(&output, &inputs)?;
    let resumed = resume.map(Model::load).transpose()?;
    let earlier_rows = resumed.as_ref().map_or(0, Model::rows);
    terminal::catch_interrupt()?;
    let trained = training.run(resumed, |event| {
        reporter.hear(event);
        if terminal::was_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    reporter.clear();
    let trained = trained?;
    // Ctrl-C also ends the program that feeds a pipe, which looks like the end of the rows.
    if trained.passes.is_none() || terminal::was_interrupted() {
        let unfinished = formats::unfinished_path(&output);
        trained.model.save(&unfinished, &inputs)?;
        anyhow::bail!("interrupted; what was learnt is in {}", unfinished.display());
    }
    trained.model.save(&output, &inputs)?;
    reporter.summarise(&trained, earlier_rows);
    Ok(())
}
