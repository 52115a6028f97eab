//! Linear models in memory, and damaged tables and models. `PROPTEST_CASES` lengthens the run.

use std::ops::ControlFlow;

use formats::Output;
use numerics::random::Stream;
use parsimon::linear::{
    self, Columns, Data, Method, Model, Options, Schedule, Target, Task, Training, TrainingSet,
};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

const TABLE: &str = "id,size,shop,note,y\n1,1.5,a,one small red thing,no\n2,\"1,200\",b,a large blue thing,yes\n3,,a,,no\n4,$7,B,the large one here,yes\n";

fn fitted(options: Options, rows: &[(Vec<(u32, f32)>, usize)]) -> Model {
    let mut model = Model::new(options, Task::Classification, 0, &["a", "b", "c"]).unwrap();
    let mut set = TrainingSet::new(&mut model);
    rows.iter().for_each(|(row, class)| {
        set.push(row.iter().copied(), Target::Class(*class), 1.0).unwrap()
    });
    set.fit(Schedule::default(), |_| ControlFlow::Continue(())).unwrap().unwrap();
    model
}

/// Rows sorted by class, in which a class shows in one of three far-flung columns.
fn sorted_rows(count: usize) -> Vec<(Vec<(u32, f32)>, usize)> {
    let mut draws = Stream::new(0);
    let row = |at: usize| {
        let class = 3 * at / count;
        let value = |column| (4.0 * f64::from(column == class) + draws.normal()).max(0.0) as f32;
        ([5, 1 << 23, u32::MAX].into_iter().zip((0..3).map(value)).collect(), class)
    };
    (0..count).map(row).collect()
}

#[test]
fn a_hundred_sorted_rows_are_learnt_in_a_small_model() {
    let model = fitted(Options::default(), &sorted_rows(100));
    let (predictor, rows) = (model.predictor(), sorted_rows(900));
    let is_right = |(row, class): &&(Vec<_>, usize)| {
        let [mut quick, mut direct] = [[0.0; 3]; 2];
        predictor.scores(row.iter().copied().chain([(77, 1.0)]), &mut quick);
        model.scores(row.iter().copied(), &mut direct);
        assert_eq!(quick, direct);
        Task::best_class(&quick) == *class
    };
    assert!(rows.iter().filter(is_right).count() > 870);
    assert!(model.to_bytes().len() < 4000 && model.width() as u64 == 1 << 32);
}

#[test]
fn every_way_of_scoring_gives_the_same_bits() {
    const ROWS: usize = linear::Predictor::DENSE_ROWS;
    let mut draws = Stream::new(3);
    // Columns close together go by index, and ones far apart by number.
    for (classes, spacing) in [(2, 1), (2, 9), (3, 1), (10, 9), (20, 1), (27, 1), (27, 9)] {
        let names: Vec<_> = (0..classes).collect();
        let mut model = Model::new(Options::default(), Task::Classification, 0, &names).unwrap();
        for row in 0..200 {
            let entries =
                (0..70).map(|at| (at * spacing, draws.normal() as f32 + (row % classes) as f32));
            model.learn(entries, Target::Class(row % classes), 1.0).unwrap();
        }
        let columns: Vec<[f32; ROWS]> =
            (0..75 * spacing).map(|_| std::array::from_fn(|_| draws.normal() as f32)).collect();
        let (predictor, mut dense) = (model.predictor(), vec![0.0; ROWS * model.outputs()]);
        predictor.dense_scores(columns.iter().copied(), &mut dense);
        for (row, dense) in dense.chunks(model.outputs()).enumerate() {
            let entries = || (0..).zip(columns.iter().map(|column| column[row]));
            let (mut sparse, mut direct) = (dense.to_vec(), dense.to_vec());
            predictor.scores(entries(), &mut sparse);
            model.scores(entries(), &mut direct);
            assert!(dense == sparse && dense == direct && dense != model.intercepts());
        }
    }
}

#[test]
fn zeros_given_or_left_out_make_the_same_model() {
    let dense = sorted_rows(60);
    let mut sparse = dense.clone();
    sparse.iter_mut().for_each(|(row, _)| row.retain(|&(_, value)| value != 0.0));
    for method in [None, Some(Method::Pda)] {
        let options = Options { method, ..Options::default() };
        assert!(
            sparse != dense
                && fitted(options, &dense).to_bytes() == fitted(options, &sparse).to_bytes()
        );
    }
}

#[test]
fn a_refused_or_weightless_row_changes_nothing() {
    let mut model = fitted(Options::default(), &sorted_rows(30));
    let before = model.to_bytes();
    assert!(model.learn([(9, 1.0), (10, f32::NAN)], Target::Class(0), 1.0).is_err());
    assert!(model.learn([(9, 1.0)], Target::Class(3), 1.0).is_err());
    assert!(model.learn([(9, 1.0)], Target::Value(0.0), 1.0).is_err());
    assert!(model.learn([(9, 1.0)], Target::Class(0), -1.0).is_err());
    model.learn([(9, 1.0)], Target::Class(0), 0.0).unwrap();
    assert!(model.to_bytes() == before);
}

fn runner() -> TestRunner {
    TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

fn train(data: &Data, options: Options, resumed: Option<Model>) -> linear::Result<Model> {
    let training = Training { data: data.clone(), options, ..Training::default() };
    Ok(training.run(resumed, |_| ControlFlow::Continue(()))?.model)
}

/// Does everything that can be done with a model. Each job may fail, and none may panic.
fn exercise(model: Model, data: &Data, folder: &std::path::Path) {
    let mut output = Output::create(folder.join("out.csv"), &[]).unwrap();
    let _ = linear::show(&model, None, &mut output);
    let _ = linear::predict(&model, data, Columns::Probabilities, &mut output);
    let _ = linear::evaluate(&model, data);
    let _ = train(data, Options::default(), Some(model));
}

#[test]
fn damaged_tables_are_refused_or_give_finite_weights() {
    let folder = tempfile::tempdir().unwrap();
    let data = Data::new(folder.path().join("damaged.csv"));
    let pieces = [
        "\n", ",", ";", "\"", ".", "-", "0", "00", "1e38", "nan", "NA", "€", "é", "中", "\u{a0}",
        "y", " ", "",
    ];
    let edits = prop::collection::vec((any::<Index>(), 0..6_usize, select(pieces.to_vec())), 0..6);
    let outcome = runner().run(&edits, |edits| {
        let mut text: Vec<char> = TABLE.chars().collect();
        for (at, length, piece) in edits {
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + length), piece.chars());
        }
        std::fs::write(&data.path, String::from_iter(text)).unwrap();
        if let Ok(model) = train(&data, Options::default(), None) {
            prop_assert!(
                model.weights().map(|found| found.2).chain(model.intercepts()).all(f64::is_finite)
            );
            exercise(model, &data, folder.path());
        }
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_damaged_model_with_a_right_checksum_is_refused_or_usable() {
    const HEADER: usize = 32;
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.csv", TABLE),
        ("a.svm", "1 1:1\n2 2:1 3:2\n3 1:2\n1,2 3:1\n"),
        ("a.vw", "0.5 | a\n2.5 |x a b\n"),
    ];
    let named = |method| Options { method: Some(method), ..Options::default() };
    let metric = |method| Options { euclidean_share: Some(0.5), ..named(method) };
    let drifting = Options { half_life: Some(9.0), ..Options::default() };
    let window = Options { window: Some(2), ..named(Method::Pda) };
    let mut models = Vec::new();
    for (name, text) in files {
        let data = Data::new(folder.path().join(name));
        std::fs::write(&data.path, text).unwrap();
        let all = [
            Options::default(),
            drifting,
            named(Method::Adam),
            metric(Method::Pda),
            metric(Method::FlatPda),
            window,
        ];
        let trained = all.into_iter().filter_map(|options| train(&data, options, None).ok());
        models.extend(trained.map(|model| (data.clone(), model.to_bytes())));
    }
    assert_eq!(models.len(), 16);
    let edits = prop::collection::vec((any::<Index>(), prop_oneof![0..4_u8, any::<u8>()]), 1..4);
    let outcome = runner().run(&(any::<Index>(), edits), |(which, edits)| {
        let (data, bytes) = which.get(&models);
        let mut bytes = bytes[..bytes.len() - 4].to_vec();
        edits.iter().for_each(|(at, byte)| *at.get_mut(&mut bytes[HEADER..]) = *byte);
        let mut checksum = flate2::Crc::new();
        checksum.update(&bytes);
        bytes.extend(checksum.sum().to_le_bytes());
        match Model::from_bytes(&bytes) {
            Ok(model) => exercise(model, data, folder.path()),
            Err(error) => prop_assert!(error.to_string().contains("corrupt")),
        }
        Ok(())
    });
    outcome.unwrap();
}
