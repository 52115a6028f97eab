//! One suite for every learner.

use std::ops::ControlFlow;

use lda::{
    Census, Estimator, Learner, Method, Planted, Settings, Shape, Shuffled, SparseRows, Statistics,
    Status, Update,
};
use rayon::prelude::*;

use crate::{SHAPE, bytes, corpus, from_bytes, recovered, worst_distance};

fn learner(method: Method) -> Learner {
    let settings = Settings {
        method,
        passes: Some(2),
        batch_size: Some(70),
        iterations: Some(8),
        ..Settings::new(21)
    };
    Learner::new(settings, SHAPE.terms).unwrap()
}

#[test]
fn every_learner_recovers_planted_topics() {
    let (truth, documents) = (Planted::new(SHAPE, 7).topics(), corpus(1500));
    Method::all().collect::<Vec<_>>().into_par_iter().for_each(|method| {
        let mut settings = Settings { method, ..Settings::new(SHAPE.topics + 2) };
        if method != Method::Shortlist {
            (settings.passes, settings.batch_size, settings.iterations) =
                (Some(5), Some(100), Some(20));
            settings.decay = (!matches!(method, Method::Pair(Update::Streaming, _))).then_some(0.5);
        }
        // The likelihood has local optima, so each learner gets a second start.
        let recovers = |seed| {
            let mut learner =
                Learner::new(Settings { seed, ..settings.clone() }, SHAPE.terms).unwrap();
            assert_eq!(recovered(&truth, learner.topics()), 0);
            learner.fit(&documents).unwrap();
            recovered(&truth, learner.topics()) == SHAPE.topics
        };
        assert!((0..2).any(recovers), "{method}");
    });
}

#[test]
fn the_default_recovers_many_topics_from_a_corpus_or_a_stream() {
    let planted = Planted::new(Shape { topics: 40, terms: 1000, mean_length: 80.0 }, 3);
    let (mut fitted, documents) =
        (Learner::new(Settings::new(50), 1000).unwrap(), planted.documents(0..12_000));
    let mut streamed = fitted.clone();
    fitted.fit(&documents).unwrap();
    streamed.learn(&documents).unwrap();
    let [fitted, streamed] =
        [fitted, streamed].map(|learner| recovered(&planted.topics(), learner.topics()));
    // A single pass may leave a few topics merged.
    assert!(fitted == 40 && streamed >= 32, "{fitted}, {streamed}");
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let documents = Planted::new(Shape { terms: 2000, ..SHAPE }, 1).documents(0..150);
    let pools =
        [1, 3].map(|threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    for method in Method::all() {
        let [one, several] = pools.each_ref().map(|pool| {
            let mut learner = learner(method);
            learner.grow(2000);
            pool.install(|| learner.fit(&documents)).unwrap();
            bytes(&learner)
        });
        assert!(one == several, "{method}");
    }
}

#[test]
fn stopping_saving_and_resuming_equals_never_stopping() {
    let (documents, later) = (corpus(200), Planted::new(SHAPE, 8).documents(0..90));
    for method in Method::all() {
        let (mut straight, mut stopped, mut stops) = (learner(method), learner(method), 0);
        for documents in [&documents, &later] {
            straight.fit(documents).unwrap();
            while stopped.train(&mut Shuffled::new(documents), |_| ControlFlow::Break(())).unwrap()
                == Status::Stopped
            {
                stopped = from_bytes(&bytes(&stopped)).unwrap();
                stops += 1;
            }
        }
        assert!(
            stops == 5 + 3 && straight == stopped && straight.documents_seen() == 580,
            "{method}"
        );
    }
}

#[test]
fn a_step_is_statistics_then_update() {
    let documents = corpus(60);
    for method in Method::all() {
        let (mut whole, mut census) = (learner(method), Census::new(SHAPE.terms));
        census.add(&documents).unwrap();
        whole.begin(census).unwrap();
        let mut halves = whole.clone();
        for _ in 0..3 {
            whole.step(&documents).unwrap();
            let sent: Statistics =
                from_bytes(&bytes(&halves.statistics(&documents).unwrap())).unwrap();
            halves.update(&sent).unwrap();
        }
        assert!(whole == halves && whole.plan().is_none(), "{method}");
    }
}

#[test]
fn merged_statistics_are_those_of_the_joined_batch() {
    let documents = corpus(60);
    let (first, second): (SparseRows, SparseRows) =
        (documents.iter().take(9).collect(), documents.iter().skip(9).collect());
    for method in Method::all() {
        let (mut joined, mut merged) = (learner(method), learner(method));
        joined.step(&documents).unwrap();
        let parts = [&first, &second].map(|part| merged.statistics(part).unwrap());
        merged.update(&parts[0].merged(&parts[1]).unwrap()).unwrap();
        assert!(worst_distance(&joined.topics().to_matrix(), merged.topics()) < 1e-5, "{method}");
    }
}

#[test]
fn empty_batches_and_unknown_terms_teach_nothing() {
    let (documents, mut blank) = (corpus(30), SparseRows::new());
    blank.push_row([]);
    blank.push_row([(SHAPE.terms as u32, 4.0), (0, 0.0)]);
    for method in Method::all() {
        let mut learner = learner(method);
        learner.step(&documents).unwrap();
        let before = learner.topics().clone();
        learner.step(&blank).unwrap();
        learner.step(&SparseRows::new()).unwrap();
        assert!(*learner.topics() == before && learner.batches() == 1, "{method}");
    }
}

#[test]
fn a_new_term_joins_the_topic_that_it_comes_with() {
    let documents = corpus(600);
    for method in [Method::Shortlist, Method::Pair(Update::Online, Estimator::Vb)] {
        let settings = Settings {
            method,
            passes: Some(8),
            batch_size: Some(60),
            ..Settings::new(SHAPE.topics)
        };
        let mut learner = Learner::new(settings, SHAPE.terms).unwrap();
        learner.fit(&documents).unwrap();
        let (before, mixtures) =
            (learner.topics().to_matrix(), learner.topics().infer(&documents).unwrap());
        let mut later = SparseRows::new();
        for (document, mixture) in documents.iter().zip(mixtures.chunks(SHAPE.topics)) {
            later.push_row(
                document.iter().chain((mixture[2] > 0.8).then_some((SHAPE.terms as u32, 1.0))),
            );
        }
        learner.grow(SHAPE.terms + 1);
        learner.fit(&later).unwrap();
        let after = learner.topics().to_matrix();
        let new_term = after.term(SHAPE.terms);
        assert!(new_term[2] > 0.8 * new_term.iter().sum::<f32>(), "{method}: {new_term:?}");
        assert_eq!(before.top_terms(1), after.top_terms(1), "{method}");
    }
}

#[test]
fn the_default_keeps_what_an_earlier_corpus_taught() {
    let mut learner = Learner::new(Settings::new(SHAPE.topics), SHAPE.terms).unwrap();
    learner.fit(&corpus(1500)).unwrap();
    let before = learner.topics().to_matrix();
    learner.fit(&Planted::new(SHAPE, 99).documents(0..50)).unwrap();
    // The second corpus has a thirtieth of the tokens, on other topics.
    let distance = worst_distance(&before, learner.topics());
    assert!(distance < 0.06, "{distance}");
}
