use lda::inference::{
    Collapsed, Gibbs, Inference, Oracle, Scvb0, SmoothedEm, Variational, VertexPicking,
};
use lda::{FoldIn, Predictor, Schedule, SparseRows, Stream, TopicMatrix, Topics};

use crate::references::{self, Plain, Terms};
use crate::{assert_close, planted};

/// Below, at and above whole vectors.
const TOPIC_COUNTS: [usize; 6] = [1, 3, 16, 17, 100, 131];

fn schedules() -> [Schedule; 6] {
    let (gs_opt, unscaled) =
        (Schedule::gs_opt(0.3, 0.3).unwrap(), Schedule::unscaled(0.7, 0.1).unwrap());
    [
        gs_opt,
        unscaled,
        Schedule::gs_opt(0.1, 1.0).unwrap(),
        Schedule::Ope,
        Schedule::NoiseFree,
        Schedule::FrankWolfe,
    ]
}

fn by_reference(
    topics: &Topics,
    documents: &SparseRows,
    plain: impl Fn(&Terms, &[f64], Stream) -> Vec<f64> + Sync,
) -> Vec<f64> {
    topics.infer_with(&Plain(plain), documents, 3).unwrap().into_iter().map(f64::from).collect()
}

#[track_caller]
fn assert_matches(
    inference: &dyn Inference,
    plain: impl Fn(&Terms, &[f64], Stream) -> Vec<f64> + Sync,
    tolerance: f64,
) {
    for count in TOPIC_COUNTS {
        let (topics, documents) = planted(count, 0.1, 6);
        let found = topics.infer_with(inference, &documents, 3).unwrap();
        assert_close(&found, &by_reference(&topics, &documents, &plain), tolerance);
    }
}

#[test]
fn gs_opt_at_one_half_without_mixing_is_ope() {
    let (topics, documents) = planted(40, 0.025, 100);
    let infer =
        |schedule| topics.infer_with(&VertexPicking::new(schedule, 50), &documents, 1).unwrap();
    assert_eq!(infer(Schedule::gs_opt(0.5, 0.0).unwrap()), infer(Schedule::Ope));
    assert_ne!(infer(Schedule::gs_opt(0.5, 0.3).unwrap()), infer(Schedule::Ope));
}

#[test]
fn the_lazy_oracle_picks_what_the_dense_one_picks() {
    for (count, prior) in
        TOPIC_COUNTS.into_iter().flat_map(|count| [0.01, 0.9, 1.0, 2.5].map(|prior| (count, prior)))
    {
        let (topics, documents) = planted(count, prior, 20);
        for schedule in schedules() {
            let infer = |oracle| {
                topics
                    .infer_with(
                        &VertexPicking::new(schedule, 50).with_oracle(oracle),
                        &documents,
                        1,
                    )
                    .unwrap()
            };
            assert_eq!(
                infer(Oracle::Lazy),
                infer(Oracle::Dense),
                "{count} topics, prior {prior}, {schedule:?}"
            );
        }
    }
}

#[test]
fn vertex_picking_follows_the_plain_loop() {
    for schedule in schedules() {
        let plain = |terms: &Terms, prior: &[f64], stream| {
            references::picking(schedule, 50, terms, prior, stream)
        };
        assert_matches(&VertexPicking::new(schedule, 50), plain, 1e-6);
    }
}

#[test]
fn variational_bayes_and_smoothed_em_follow_their_formulas() {
    assert_matches(
        &Variational::exactly(8),
        |terms, prior, stream| references::variational(8, terms, prior, stream),
        1e-4,
    );
    assert_matches(
        &SmoothedEm { prior: 0.1, rounds: 8 },
        |terms, prior, _| references::smoothed_em(8, terms, prior),
        1e-5,
    );
}

#[test]
fn collapsed_methods_follow_their_formulas() {
    assert_matches(
        &Collapsed::zero_order(2),
        |terms, prior, _| references::collapsed(2, 0.0, terms, prior),
        1e-4,
    );
    assert_matches(
        &Collapsed::second_order(2),
        |terms, prior, _| references::collapsed(2, 1.0, terms, prior),
        1e-4,
    );
    assert_matches(
        &Scvb0 { burn_in: 3 },
        |terms, prior, stream| references::scvb0(3, terms, prior, stream),
        1e-4,
    );
}

#[test]
fn gibbs_sampling_finds_the_exact_posterior_mean() {
    let matrix = TopicMatrix::from_topic_major(&[5.0, 3.0, 1.0, 1.0, 4.0, 2.0, 2.0, 1.0, 6.0], 3);
    let topics = Topics::from_matrix(&matrix, &[0.3, 0.6, 0.2]).unwrap();
    let mut documents = SparseRows::new();
    documents.push_row([(0, 3.0), (1, 1.0), (2, 2.0)]);
    let found = topics.infer_with(&Gibbs { sweeps: 200_000 }, &documents, 0).unwrap();
    assert_close(
        &found,
        &by_reference(&topics, &documents, |terms, prior, _| references::exact(terms, prior)),
        0.01,
    );
}

#[test]
fn the_default_inference_is_near_the_fixed_point_over_all_topics() {
    // The first two list every topic. The last gives the long tail's tokens to the listed ones.
    for (count, share) in [(3, 0.01), (17, 0.01), (100, 0.05)] {
        let (topics, documents) = planted(count, 0.02, 10);
        let expected = by_reference(&topics, &documents, |terms, prior, _| {
            references::term_left_out(terms, prior)
        });
        let found = topics.infer(&documents).unwrap();
        let misplaced: f64 =
            found.iter().zip(expected).map(|(&a, b)| (f64::from(a) - b).abs() / 2.0).sum();
        assert!(misplaced / 10.0 < share, "{count} topics: {misplaced}");
    }
}

#[test]
fn a_document_gets_the_same_answer_wherever_it_stands() {
    let (topics, documents) = planted(70, 0.05, 90);
    let last: SparseRows = documents.iter().skip(89).collect();
    assert_eq!(topics.infer(&documents).unwrap()[89 * 70..], topics.infer(&last).unwrap());
    let ope = VertexPicking::new(Schedule::Ope, 50);
    assert_eq!(
        topics.infer_with(&ope, &documents, 2).unwrap()[89 * 70..],
        topics.infer_with(&ope, &last, 2).unwrap()
    );
}

#[test]
fn extreme_documents_get_mixtures_that_sum_to_one() {
    let mut weights = vec![0.0; 40 * 600];
    (0..40).for_each(|topic| weights[topic * 600 + topic] = 1.0);
    let prior: Vec<f64> = (0..40).map(|topic| if topic == 0 { 3e-6 } else { 1e-6 }).collect();
    let topics = Topics::from_matrix(&TopicMatrix::from_topic_major(&weights, 40), &prior).unwrap();
    let mut documents = SparseRows::new();
    documents.push_row([]);
    documents.push_row([(600, 1.0), (3, 0.0)]);
    documents.push_row([(599, 1.0)]);
    documents.push_row([(1, 1e-8)]);
    documents.push_row([(1, 1e9), (2, 1e-8), (500, 1e9)]);
    documents.push_row((0..600).map(|term| (term, 0.5)));
    let picking = schedules().map(|schedule| VertexPicking::new(schedule, 20));
    let others: [&dyn Inference; 5] = [
        &Variational::new(20),
        &Collapsed::second_order(5),
        &Collapsed::zero_order(5),
        &Gibbs { sweeps: 4 },
        &Scvb0 { burn_in: 2 },
    ];
    let inferences = picking.iter().map(|picking| picking as &dyn Inference).chain(others);
    let all = inferences
        .map(|inference| topics.infer_with(inference, &documents, 0))
        .chain([topics.infer(&documents)]);
    for mixtures in all.map(Result::unwrap) {
        assert!(mixtures.iter().all(|&share| share >= 0.0));
        assert_close(
            &mixtures.chunks(40).map(|row| row.iter().sum()).collect::<Vec<f32>>(),
            &[1.0; 6],
            1e-5,
        );
        for empty in mixtures.chunks(40).take(2) {
            assert_close(empty, &references::normalized(prior.clone()), 1e-7);
        }
    }
}

#[test]
fn held_out_words_score_as_worked_by_hand() {
    // Each term belongs to one topic, so the fold-in gives θ ∝ prior + (3, 1) at once.
    let matrix = TopicMatrix::from_topic_major(&[0.75, 0.25, 0.0, 0.0, 0.0, 1.0], 2);
    let topics = Topics::from_matrix(&matrix, &[0.5, 0.5]).unwrap();
    let (mut observed, mut held_out) = (SparseRows::new(), SparseRows::new());
    observed.push_row([(0, 3.0), (2, 1.0)]);
    held_out.push_row([(1, 2.0), (2, 1.0)]);
    for (fold_in, first) in [(FoldIn::SmoothedEm, 3.1 / 4.2), (FoldIn::Authors, 3.5 / 5.0_f64)] {
        let mut predictor = Predictor::new(&topics, fold_in);
        predictor.add(&observed, &held_out).unwrap();
        let expected = (2.0 * (first * 0.25).ln() + (1.0 - first).ln()) / 3.0;
        assert!((predictor.score().per_token() - expected).abs() < 1e-6);
    }
}
