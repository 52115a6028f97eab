use std::ops::ControlFlow;

use lda::{Corpus, Error, Learner, Method, Settings, Shuffled, SparseRows};
use proptest::prelude::*;

use crate::{SHAPE, bytes, corpus, from_bytes};

#[test]
fn bad_settings_name_their_range_or_their_method() {
    let message = |settings| Learner::new(settings, 5).unwrap_err().to_string();
    assert_eq!(message(Settings::new(0)), "the number of topics must lie in [1, 65536], got 0");
    assert!(
        message(Settings { mixture_prior: Some(f64::NAN), ..Settings::new(2) }).contains("got NaN")
    );
    let with_p = |method: &str, p| Settings {
        method: method.parse().unwrap(),
        probability: Some(p),
        ..Settings::new(2)
    };
    assert!(message(with_p("online-vb", 0.5)).ends_with("does not apply to the method online-vb"));
    assert!(message(with_p("ml-gsopt", 1.0)).contains("(0, 1)"));
    assert!("gibbs".parse::<Method>().unwrap_err().to_string().contains("online-cgs"));
}

#[test]
fn a_bad_count_is_refused_and_changes_nothing() {
    for (method, count) in Method::all().zip([f32::NAN, -1.0, f32::INFINITY].into_iter().cycle()) {
        let mut learner =
            Learner::new(Settings { method, batch_size: Some(2), ..Settings::new(3) }, SHAPE.terms)
                .unwrap();
        let (before, mut documents) = (learner.clone(), corpus(5));
        documents.push_row([(1, count)]);
        let results = [
            learner.step(&documents),
            learner.learn(&documents),
            learner.fit(&documents),
            learner.topics().infer(&documents).map(drop),
        ];
        assert!(
            results.iter().all(|result| matches!(result, Err(Error::Count { document: 5, .. })))
        );
        assert!(learner == before);
    }
}

#[test]
fn a_corpus_without_tokens_or_one_that_shrinks_is_refused() {
    struct Shrinking<'a>(Shuffled<'a>, &'a SparseRows);
    impl Corpus for Shrinking<'_> {
        type Error = Error;
        fn start_pass(&mut self, seed: Option<u64>) -> Result<(), Error> {
            if seed.is_some() {
                self.0 = Shuffled::new(self.1);
            }
            self.0.start_pass(seed)
        }
        fn next_batch(&mut self, size: usize, batch: &mut SparseRows) -> Result<bool, Error> {
            self.0.next_batch(size, batch)
        }
    }
    let mut learner = Learner::new(Settings::new(3), SHAPE.terms).unwrap();
    assert!(learner.fit(&SparseRows::new()).unwrap_err().to_string().contains("no document"));
    let result = learner.train(&mut Shrinking(Shuffled::new(&corpus(50)), &corpus(40)), |_| {
        ControlFlow::Continue(())
    });
    assert!(result.unwrap_err().to_string().contains("changed between passes"));
}

#[test]
fn statistics_of_another_model_are_refused() {
    let statistics =
        Learner::new(Settings::new(3), SHAPE.terms).unwrap().statistics(&corpus(9)).unwrap();
    for (topics, terms) in [(4, SHAPE.terms), (3, 10)] {
        assert!(Learner::new(Settings::new(topics), terms).unwrap().update(&statistics).is_err());
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_learner_is_refused_or_still_gives_mixtures(place: prop::sample::Index, byte: u8) {
        let mut documents = SparseRows::new();
        (0..20).for_each(|term| documents.push_row([(term % 2, 2.0), (2, 1.0)]));
        let mut learner = Learner::new(Settings::new(17), 3).unwrap();
        learner.train(&mut Shuffled::new(&documents), |_| ControlFlow::Break(())).unwrap();
        let mut saved = bytes(&learner);
        *place.get_mut(&mut saved) = byte;
        if let Some(mut learner) = from_bytes::<Learner>(&saved) {
            learner.step(&documents).unwrap();
            prop_assert_eq!(learner.topics().infer(&documents).unwrap().len(), 20 * 17);
        }
    }
}
