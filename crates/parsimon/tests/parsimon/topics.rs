//! Topic models through the library. The command's tests cover files.

use std::ops::ControlFlow;

use formats::model_file::Kind;
use parsimon::lda::{Planted, Settings, Shape, SparseRows};
use parsimon::topics::{Corpus, Detail, GroupBy, Model, Progress, ReadOptions, Source, unobserved};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

const TEXTS: [&str; 3] = ["Cats purr; cats hunt mice.", "", "Rockets burn fuel in New York."];

fn read(mut source: Source) -> Corpus {
    Corpus::read(&mut source, &Default::default(), Detail::Excerpts, &mut unobserved).unwrap()
}

fn train(corpus: &Corpus, settings: Settings) -> Model {
    Model::train(corpus, settings, &mut unobserved).unwrap()
}

fn planted() -> Source {
    let shape = Shape { topics: 5, terms: 200, mean_length: 60.0 };
    Source::from_counts(Planted::new(shape, 0).documents(0..400), 200)
}

fn stop_past(share: f64) -> impl FnMut(Progress) -> ControlFlow<()> {
    move |progress| match progress {
        Progress::Learning { done, .. } if done > share => ControlFlow::Break(()),
        _ => ControlFlow::Continue(()),
    }
}

fn seeded() -> TestRunner {
    TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })
}

#[test]
fn stopping_saving_and_resuming_equals_never_stopping() {
    for method in ["shortlist", "online-gsopt"] {
        let settings = Settings {
            method: method.parse().unwrap(),
            passes: Some(4),
            batch_size: Some(90),
            ..Settings::new(5)
        };
        let whole = train(&read(planted()), settings.clone());
        let stopped = Model::train(&read(planted()), settings, &mut stop_past(0.4)).unwrap();
        let mut resumed = Model::from_bytes(&stopped.to_bytes()).unwrap();
        assert!(!resumed.is_finished());
        let corpus =
            Corpus::extending(&resumed, &mut planted(), Detail::Counts, &mut unobserved).unwrap();
        resumed.resume(&corpus, &mut unobserved).unwrap();
        assert!(
            resumed.learner() == whole.learner() && resumed.summary(5) == whole.summary(5),
            "{method}"
        );
    }
}

#[test]
fn the_learning_curve_rises_to_about_the_score_of_the_corpus() {
    let model = train(&read(planted()), Settings::new(5));
    let (curve, lpp) = (model.learning_curve(), model.evaluate(&mut planted()).unwrap().lpp);
    let (first, last) = (curve[0], curve[curve.len() - 1]);
    assert!(first.1 + 0.1 < last.1 && (last.1 - lpp).abs() < 0.1, "{curve:?} {lpp}");
    assert_eq!(last.0, model.learner().documents_seen());
}

#[test]
fn texts_tokens_and_counts_of_one_document_get_one_mixture() {
    let model = train(&read(Source::from_texts(TEXTS.repeat(5))), Settings::new(2));
    let names = ["zebra", "mice", "cats"].map(String::from).to_vec();
    let mut rows = SparseRows::new();
    rows.push_row([(2, 1.0), (0, 1.0), (1, 1.0), (2, 1.0)]);
    let [text, tokens, counts] = [
        Source::from_texts(["cats, MICE, zebra, cats"]),
        Source::from_tokens([["cats", "mice", "zebra", "cats"]]),
        Source::from_counts(rows, 3).with_term_names(names),
    ]
    .map(|mut source| model.transform(&mut source).unwrap());
    assert!(
        text == tokens && text == counts && (text.words[0], text.unseen_words[0]) == (3.0, 1.0)
    );
}

#[test]
fn counts_that_are_no_counts_are_refused() {
    for count in [-1.0, f32::NAN, f32::INFINITY] {
        let mut rows = SparseRows::new();
        rows.push_row([(0, count)]);
        assert!(
            Corpus::read(
                &mut Source::from_counts(rows, 1),
                &Default::default(),
                Detail::Counts,
                &mut unobserved
            )
            .is_err()
        );
    }
}

#[test]
fn partial_fits_admit_new_words_and_a_foreign_corpus_is_refused() {
    let first = read(Source::from_texts(TEXTS.repeat(5)));
    let mut model = Model::untrained(&first, Settings::new(2)).unwrap();
    model.learn(&first).unwrap();
    let known = model.terms().to_vec();
    model.partial_fit(&mut Source::from_texts(["cats, kittens"; 9])).unwrap();
    assert_eq!(model.terms(), [known, vec!["kittens".into()]].concat());
    assert!(model.top_words(3).iter().flatten().any(|&(word, _)| word == "kittens"));
    assert!(model.learn(&read(Source::from_texts(["zebras graze"]))).is_err());
}

/// The checksum is made to match, so that the damage reaches the decoder and all that follows it.
#[test]
fn a_damaged_model_is_refused_or_works() {
    let corpus = read(Source::from_texts(TEXTS.repeat(12)));
    let saved = [("shortlist", 2.0), ("shortlist", 0.0), ("online-gsopt", 2.0), ("ml-vb", 0.0)]
        .map(|(method, share)| {
            let settings =
                Settings { method: method.parse().unwrap(), passes: Some(2), ..Settings::new(2) };
            let model = Model::train(&corpus, settings, &mut stop_past(share)).unwrap();
            assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap().summary(9), model.summary(9));
            model.to_bytes()
        });
    let edits = prop::collection::vec((any::<Index>(), any::<u8>(), 0..8), 1..4);
    let outcome = seeded().run(&(0..saved.len(), edits), |(which, edits)| {
        let mut payload = saved[which][32..saved[which].len() - 4].to_vec();
        for (at, byte, kind) in edits {
            // The start is mostly stop words, so the end gets more of the damage.
            let at = payload.len()
                - 1
                - at.index(payload.len().min(if kind % 2 == 0 { 900 } else { usize::MAX }));
            match kind {
                0 => payload.insert(at, byte),
                1 => drop(payload.remove(at)),
                _ => payload[at] = byte,
            }
        }
        let Ok(mut model) = Model::from_bytes(&Kind::new("topics", 1).to_bytes(&Raw(&payload)))
        else {
            return Ok(());
        };
        if let Ok(mixtures) = model.transform(&mut Source::from_texts(TEXTS)) {
            prop_assert!(mixtures.shares.iter().all(|share| share.is_finite()));
        }
        prop_assert!(
            model.report().contains("</html>") && model.summary(3).to_string().contains("topics")
        );
        let _ = model.resume(&corpus, &mut stop_past(0.0));
        Ok(())
    });
    outcome.unwrap();
}

/// Bytes that are written with no length before them.
struct Raw<'a>(&'a [u8]);

impl serde::Serialize for Raw<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeTuple;
        let mut tuple = serializer.serialize_tuple(self.0.len())?;
        self.0.iter().try_for_each(|byte| tuple.serialize_element(byte))?;
        tuple.end()
    }
}

#[test]
fn any_value_is_refused_as_a_date_or_joins_one_group() {
    let model = train(&read(Source::from_texts(TEXTS.repeat(5))), Settings::new(1));
    let file = tempfile::Builder::new().suffix(".jsonl").tempfile().unwrap();
    let value = "([0-9]{1,4}|[0-9]{8,13}|[-/.,:+ TZ年é]|2024|12|03|Mar|may|Fri|10:00:00){0,9}";
    let outcome = seeded().run(&(value, "d(:year|:month|:day)?"), |(value, by)| {
        std::fs::write(&file, format!(r#"{{"text":"cats","d":"{value}"}}"#)).unwrap();
        let mut options = ReadOptions::default();
        options.documents.keep.push("d".into());
        let (mut source, by) =
            (Source::open(&file, &options).unwrap(), by.parse::<GroupBy>().unwrap());
        let mut grouping = parsimon::topics::Grouping::new(by, 1, source.name());
        let added =
            model.infer(&mut source).unwrap().try_for_each(|inferred| grouping.add(&inferred?));
        match added.and_then(|()| grouping.finish()) {
            Ok(groups) => {
                prop_assert!(groups.groups.len() == 1 && groups.groups[0].shares == [1.0])
            }
            Err(error) => prop_assert!(error.to_string().contains(", line 1: "), "{error}"),
        }
        Ok(())
    });
    outcome.unwrap();
}
