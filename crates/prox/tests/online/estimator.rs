//! The self-tuning estimator, on streams whose best predictions are known.

use bincode::config::standard;
use numerics::random::Stream;
use prox::online::{Estimator, Method, Options, SparseRow, Target, Task, Visit};

const COLUMNS: usize = 12;
const INDICES: [u32; COLUMNS] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11];

/// Normal features, of which the first three matter, each shown in a unit of its own.
struct Source {
    draws: Stream,
    sign: f64,
    offset: f64,
}

impl Source {
    fn new(offset: f64) -> Self {
        Self { draws: Stream::new(1), sign: 1.0, offset }
    }

    /// The values, and the true score.
    fn next(&mut self) -> ([f32; COLUMNS], f64) {
        let x: [f64; COLUMNS] = std::array::from_fn(|_| self.draws.normal());
        let shown =
            std::array::from_fn(|at| ((x[at] + 50.0) * 10_f64.powi(3 * at as i32 - 15)) as f32);
        (shown, self.offset + self.sign * (2.0 * x[0] - x[1] + 0.5 * x[2]))
    }

    fn teach(&mut self, model: &mut Estimator, rows: usize) {
        for _ in 0..rows {
            let (values, score) = self.next();
            let target = match model.task() {
                Task::Regression => Target::Value(score + 0.1 * self.draws.normal()),
                _ => Target::Class(self.draws.bernoulli(sigmoid(score)).into()),
            };
            model.learn(row(&values), target, 1.0, Visit::Only);
        }
    }

    /// The mean distance from the true value, or from the true probability.
    fn miss(&mut self, model: &Estimator) -> f64 {
        let link = if model.task() == Task::Regression { |score| score } else { sigmoid };
        let miss = |_| {
            let (values, truth) = self.next();
            (link(score(model, &values, 0)) - link(truth)).abs()
        };
        (0..1000).map(miss).sum::<f64>() / 1000.0
    }
}

fn row(values: &[f32]) -> SparseRow<'_> {
    SparseRow { indices: &INDICES[..values.len()], values }
}

fn sigmoid(score: f64) -> f64 {
    1.0 / (1.0 + (-score).exp())
}

fn score(model: &Estimator, values: &[f32], output: usize) -> f64 {
    let terms =
        values.iter().enumerate().map(|(at, &x)| model.coefficient(at, output) * f64::from(x));
    model.intercept(output) + terms.sum::<f64>()
}

fn every_method() -> impl Iterator<Item = Options> {
    Method::ALL
        .map(Some)
        .into_iter()
        .chain([None])
        .map(|method| Options { method, ..Options::default() })
}

fn bytes(model: &Estimator) -> Vec<u8> {
    bincode::serde::encode_to_vec(model, standard()).unwrap()
}

#[test]
fn every_method_gives_calibrated_probabilities_from_unscaled_columns() {
    for options in every_method() {
        let mut model = Estimator::new(options, Task::Classification, COLUMNS, 2).unwrap();
        let mut source = Source::new(-1.0);
        source.teach(&mut model, 25_000);
        let (miss, allowed) =
            (source.miss(&model), if options.method.is_some() { 0.05 } else { 0.02 });
        assert!(miss < allowed, "{:?} misses by {miss}", options.method);
    }
}

#[test]
fn every_method_regresses_from_unscaled_columns_and_targets() {
    for options in every_method() {
        let mut model = Estimator::new(options, Task::Regression, COLUMNS, 0).unwrap();
        let mut source = Source::new(1e6);
        source.teach(&mut model, 10_000);
        let miss = source.miss(&model);
        assert!(miss < 0.06, "{:?} misses by {miss}, with noise of 0.1", options.method);
    }
}

#[test]
fn rare_positives_get_nine_tenths_of_the_true_models_gain_in_log_loss() {
    let mut model = Estimator::new(Options::default(), Task::Classification, COLUMNS, 2).unwrap();
    // About one row in a hundred is positive.
    let mut source = Source::new(-6.8);
    source.teach(&mut model, 40_000);
    let chances = |_| {
        let (values, truth) = source.next();
        [truth, score(&model, &values, 0)].map(sigmoid)
    };
    let rows: Vec<_> = (0..20_000).map(chances).collect();
    let rate = rows.iter().map(|row| row[0]).sum::<f64>() / 20_000.0;
    let loss = |guess: &dyn Fn(&[f64; 2]) -> f64| {
        let of_row =
            |row: &[f64; 2]| -row[0] * guess(row).ln() - (1.0 - row[0]) * (1.0 - guess(row)).ln();
        rows.iter().map(of_row).sum::<f64>()
    };
    let (constant, best, own) = (loss(&|_| rate), loss(&|row| row[0]), loss(&|row| row[1]));
    assert!(constant - own > 0.9 * (constant - best), "{own} between {best} and {constant}");
}

#[test]
fn a_half_life_recovers_from_a_change_in_mid_stream() {
    let miss_after_change = |half_life| {
        let options = Options { half_life, ..Options::default() };
        let mut model = Estimator::new(options, Task::Classification, COLUMNS, 2).unwrap();
        let mut source = Source::new(0.0);
        source.teach(&mut model, 100_000);
        source.sign = -1.0;
        source.teach(&mut model, 1500);
        source.miss(&model)
    };
    let (with, without) = (miss_after_change(Some(500.0)), miss_after_change(None));
    assert!(with < 0.07 && with < without / 2.0, "{with} against {without}");
}

#[test]
fn classes_may_appear_at_any_time() {
    for (method, quiet_rows) in [(None, 100), (None, 20_000), (Some(Method::AveragedPda), 100)] {
        let mut model =
            Estimator::new(Options { method, ..Options::default() }, Task::Classification, 2, 1)
                .unwrap();
        let mut draws = Stream::new(2);
        let corner = |class: usize| [(class as f32 * 0.35).cos(), (class as f32 * 0.35).sin()];
        for at in 0..quiet_rows + 30_000 {
            let classes = if at < quiet_rows { 2 } else { 18.min(3 + (at - quiet_rows) / 20) };
            let class = draws.below(classes);
            // Some wrong labels, so that the first race gathers its evidence.
            let shown = if at < quiet_rows && draws.bernoulli(0.1) { 1 - class } else { class };
            model.grow(2, classes).unwrap();
            model.learn(row(&corner(shown)), Target::Class(class), 1.0, Visit::Only);
        }
        let best = |class| {
            Task::best_class(
                &(0..18).map(|at| score(&model, &corner(class), at)).collect::<Vec<_>>(),
            )
        };
        let right = (0..18).filter(|&class| best(class) == class).count();
        assert!(right >= 14, "{method:?} after {quiet_rows} rows gets {right} of 18");
    }
}

#[test]
fn saves_weightless_rows_and_instruction_sets_change_no_bit() {
    let drifting = Options { half_life: Some(50.0), ..Options::default() };
    let named = Options { method: Some(Method::Pda), ..Options::default() };
    for options in [Options::default(), drifting, named] {
        for (task, classes) in [
            (Task::Regression, 0),
            (Task::Classification, 2),
            (Task::Classification, 5),
            (Task::MultiLabel, 20),
        ] {
            let run = |level, is_broken: bool| {
                let (mut model, mut source) =
                    (Estimator::new(options, task, COLUMNS, classes).unwrap(), Source::new(0.0));
                // Long enough for the race to be decided.
                for at in 0..if options == named { 500 } else { 17_000 } {
                    let ((values, score), class) = (source.next(), [source.draws.below(classes)]);
                    let target = match task {
                        Task::Regression => Target::Value(score + 2.0 * source.draws.normal()),
                        Task::Classification => Target::Class(class[0]),
                        Task::MultiLabel => Target::Labels(&class),
                    };
                    model.learn_at(
                        level,
                        row(&values[..3 + at % 5]),
                        target,
                        1.0 + (at % 3) as f64,
                        Visit::Only,
                    );
                    if is_broken && at % 97 == 0 {
                        model.learn(row(&[7.0]), target, 0.0, Visit::Only);
                        model = bincode::serde::decode_from_slice(&bytes(&model), standard())
                            .unwrap()
                            .0;
                    }
                }
                bytes(&model)
            };
            let plain = run(numerics::simd::level(), false);
            assert!(
                numerics::simd::levels().into_iter().all(|level| run(level, true) == plain),
                "{task} {options:?}"
            );
        }
    }
}

#[test]
fn extreme_values_leave_a_model_that_still_learns() {
    for options in every_method() {
        let mut model = Estimator::new(options, Task::Classification, 3, 2).unwrap();
        let extremes = [1e-44, 1e-19, 3e38, -3e38, 1.0];
        for at in 0..3000 {
            let values = [(at % 2) as f32 - 0.5, extremes[at % 5], extremes[at / 7 % 5]];
            model.learn(
                row(&values[..2 + usize::from(at % 7 == 0)]),
                Target::Class(at % 2),
                1.0,
                Visit::Only,
            );
        }
        let [low, high] = [-0.5, 0.5].map(|x| score(&model, &[x, 1.0], 0));
        assert!(low < 0.0 && high > 0.0, "{:?}: {low}, {high}", options.method);
    }
}
