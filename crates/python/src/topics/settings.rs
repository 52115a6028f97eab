//! The parameters of `parsimon.LDA`, to and from the crates' settings.

use parsimon::topics::Model;
use parsimon::{lda, text};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::field;
use crate::error::Result;

/// Writes both directions from one list of `setting: "parameter"`.
macro_rules! parameters {
    ($read:ident, $write:ident, $settings:ty, { $($setting:ident: $name:literal,)* }) => {
        fn $read(from: &Bound<'_, PyAny>, rest: $settings) -> PyResult<$settings> {
            Ok({
                let mut settings = rest;
                $(settings.$setting = field(from, $name)?;)*
                settings
            })
        }

        fn $write(settings: &$settings, into: &Bound<'_, PyDict>) -> PyResult<()> {
            $(into.set_item($name, &settings.$setting)?;)*
            Ok(())
        }
    };
}

parameters!(read_learning, write_learning, lda::Settings, {
    topics: "n_components",
    passes: "max_iter",
    batch_size: "batch_size",
    mixture_prior: "doc_topic_prior",
    term_prior: "topic_word_prior",
    iterations: "max_doc_update_iter",
    probability: "p",
    mixing_weight: "nu",
    decay: "learning_decay",
    delay: "learning_offset",
});

parameters!(read_words, write_words, text::Settings, {
    stem: "stem",
    phrases: "phrases",
    min_documents: "min_df",
    max_share: "max_df",
    max_terms: "max_features",
});

pub fn learning(estimator: &Bound<'_, PyAny>, seed: u64) -> Result<lda::Settings> {
    let method = field::<String>(estimator, "method")?.parse()?;
    // scikit-learn's users write this one as 1e6.
    let stream_documents =
        field::<Option<f64>>(estimator, "total_samples")?.map(|size| size as u64);
    let rest = lda::Settings { method, seed, stream_documents, ..lda::Settings::new(1) };
    let settings = read_learning(estimator, rest)?;
    settings.check()?;
    Ok(settings)
}

pub fn words(estimator: &Bound<'_, PyAny>) -> Result<text::Settings> {
    let (languages, stop_words): (Option<Vec<String>>, _) =
        estimator.call_method0("_word_lists")?.extract()?;
    let languages =
        languages.map(|names| names.iter().map(|name| name.parse()).collect()).transpose()?;
    Ok(read_words(estimator, text::Settings { languages, stop_words, ..Default::default() })?)
}

/// The parameters that `model` was made with.
pub fn parameters<'py>(py: Python<'py>, model: &Model) -> PyResult<Bound<'py, PyDict>> {
    let (all, learning, words) = (PyDict::new(py), model.settings(), model.vocabulary().settings());
    write_learning(learning, &all)?;
    write_words(words, &all)?;
    all.set_item("method", learning.method.to_string())?;
    all.set_item("random_state", learning.seed)?;
    all.set_item("total_samples", learning.stream_documents)?;
    let codes = |all: &Vec<text::Language>| all.iter().map(ToString::to_string).collect::<Vec<_>>();
    all.set_item("language", words.languages.as_ref().map(codes))?;
    all.set_item("stop_words", Some(&words.stop_words).filter(|words| !words.is_empty()))?;
    Ok(all)
}
