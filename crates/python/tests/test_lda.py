import json
import multiprocessing
import sqlite3
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyLDAvis
import pytest
from helpers import (
    WORDS,
    assert_finds_themes,
    assert_interruptible,
    command,
    every_layout,
    planted,
    unpickled,
)
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from parsimon import LDA, metrics

TOKENS, COUNTS = planted(90)
TEXTS = [" ".join(tokens) for tokens in TOKENS]
PAIRS = [[(int(term), row[term]) for term in np.flatnonzero(row)] for row in COUNTS]


@pytest.fixture(scope="module")
def of_counts() -> LDA:
    return LDA(3, vocabulary=WORDS).fit(COUNTS)


@pytest.fixture(scope="module")
def of_text() -> LDA:
    return LDA(3).fit(TEXTS)


@every_layout
def test_every_layout_gives_the_same_model(layout: Any, of_counts: LDA) -> None:
    model = LDA(3)
    assert_array_equal(model.fit_transform(layout(COUNTS)), of_counts.transform(COUNTS))
    assert_array_equal(model.components_, of_counts.components_)


@pytest.mark.parametrize(
    ("documents", "vocabulary"),
    [
        (PAIRS, dict(enumerate(WORDS))),
        ([[], *([list(pair) for pair in row] for row in PAIRS)], WORDS),
        (COUNTS, {word: WORDS.index(word) for word in sorted(WORDS)}),
        (pd.DataFrame(COUNTS, columns=WORDS), None),
    ],
)
def test_counts_may_be_named_in_many_ways(documents: Any, vocabulary: Any, of_counts: LDA) -> None:
    model = LDA(3, vocabulary=vocabulary).fit(documents)
    assert_finds_themes(model)
    assert_array_equal(model.components_, of_counts.components_)


def from_database() -> Iterator[str]:
    """A cursor refuses any thread but its own."""
    database = sqlite3.connect(":memory:")
    database.execute("create table notes (text)")
    database.executemany("insert into notes values (?)", [(text,) for text in TEXTS])
    return (text for (text,) in database.execute("select text from notes"))


@pytest.mark.parametrize(
    "form",
    [
        lambda: np.array(TEXTS),
        lambda: pd.Series(TEXTS),
        lambda: pd.DataFrame({"year": 2000, "note": TEXTS}),
        from_database,
    ],
)
def test_text_may_come_in_many_forms(form: Any, of_text: LDA) -> None:
    assert_finds_themes(of_text)
    assert_array_equal(LDA(3).fit_transform(form()), of_text.transform(TEXTS))


def test_tokens_are_kept_as_they_are() -> None:
    model = LDA(3).fit([[], *(["New York", *row] for row in TOKENS[:9]), *TOKENS])
    assert set(model.vocabulary_) == {"New York", *WORDS}


def test_missing_and_empty_documents_keep_their_rows(of_text: LDA) -> None:
    shares = of_text.transform([None, "", np.nan, "zebra", pd.NA, TEXTS[0]])
    prior = of_text.doc_topic_prior_
    assert_allclose(shares[:5], np.tile(prior / prior.sum(), (5, 1)), rtol=1e-6)
    assert shares[5].max() > 0.9
    assert of_text.transform([]).shape == (0, 3)


def test_files_and_models_are_the_command_lines(tmp_path: Path) -> None:
    table, theirs, ours = tmp_path / "notes.csv", tmp_path / "theirs", tmp_path / "ours"
    pd.DataFrame({"title": "x", "body": TEXTS}).to_csv(table, index=False)
    command("topics", "train", table, "-k", 3, "--text-column", "body", "--seed", 7, "-o", theirs)
    model, loaded = LDA(3, text_column="body", random_state=7).fit(table), LDA.load(theirs)
    model.save(ours)
    assert ours.read_bytes() == theirs.read_bytes()
    assert loaded.get_params() == model.get_params() | {"text_column": None}
    assert loaded.evaluate(table) == json.loads(command("topics", "eval", ours, table, "--json"))


def test_measures_agree_with_those_on_arrays(of_counts: LDA) -> None:
    observed, held_out = metrics.split_tokens(COUNTS)
    lpp = metrics.log_predictive(of_counts.components_, of_counts.transform(observed), held_out)
    assert of_counts.score(COUNTS) == pytest.approx(lpp)
    assert of_counts.perplexity(COUNTS) == pytest.approx(5, abs=0.3)
    assert_allclose(of_counts.coherence(COUNTS, 5), metrics.npmi(of_counts.components_, COUNTS, 5))


def test_a_grid_search_prefers_the_true_number_of_topics() -> None:
    search = GridSearchCV(make_pipeline(CountVectorizer(), LDA()), {"lda__n_components": [1, 3]})
    assert search.fit(TEXTS).best_params_ == {"lda__n_components": 3}


@pytest.mark.parametrize("method", ["shortlist", "online-gsopt", "ML-OPE", "online-vb"])
def test_threads_and_pickles_change_nothing_in_a_stream(method: str) -> None:
    first, second = (LDA(3, method=method, n_jobs=n).partial_fit(COUNTS[:50]) for n in (1, 2))
    before = first.components_
    second = unpickled(second).partial_fit(COUNTS[50:])
    assert_array_equal(first.partial_fit(COUNTS[50:]).components_, second.components_)
    assert not np.array_equal(before, first.components_)


def test_a_stream_admits_new_words() -> None:
    model = LDA(3).partial_fit(TEXTS).partial_fit([f"{text} zebra" for text in TEXTS[:20]] + TEXTS)
    assert model.vocabulary_[-1] == "zebra"
    assert model.components_.shape == (3, 16)


@pytest.mark.parametrize("method", ["shortlist", "online-gsopt"])
def test_summed_statistics_equal_one_step_on_the_whole_batch(method: str) -> None:
    whole = LDA(3, method=method, batch_size=90).partial_fit(COUNTS)
    parted = unpickled(whole)
    parted.update(unpickled(parted.statistics(COUNTS[:40])) + parted.statistics(COUNTS[40:]))
    assert_allclose(parted.components_, whole.partial_fit(COUNTS).components_, rtol=1e-4)


def test_a_notebook_gets_the_report_with_text_as_text(of_text: LDA, tmp_path: Path) -> None:
    report = of_text.report([TEXTS[0] + ' <img src="x">'])
    report.save(tmp_path / "report.html")
    assert "rocket" in (tmp_path / "report.html").read_text("utf-8")
    assert "<img" not in report.html
    assert of_text._repr_mimebundle_()["text/html"].count("<") == 2
    assert "iframe" not in LDA()._repr_mimebundle_()["text/html"]


def test_pyldavis_shows_the_same_topics(of_text: LDA) -> None:
    inputs = of_text.pyldavis_inputs([*TEXTS, ""])
    table = pyLDAvis.prepare(**inputs, R=5, n_jobs=1, lambda_step=1).topic_info
    assert set(table[table.Category == "Topic0"].Term) == set(of_text.top_words(5)[0])


@pytest.mark.parametrize(
    ("options", "documents", "error", "message"),
    [
        ({"n_components": 0}, COUNTS, ValueError, "number of topics"),
        ({"n_components": 2.5}, COUNTS, ValueError, "n_components"),
        ({"method": "best"}, COUNTS, ValueError, "online-gsopt"),
        ({"p": 0.3}, COUNTS, ValueError, "does not apply"),
        ({"vocabulary": ["one"]}, COUNTS, ValueError, "15 columns"),
        ({"stop_words": "english"}, TEXTS, TypeError, "language="),
        ({"min_df": 1000}, TEXTS, ValueError, "min_df"),
        ({}, -COUNTS, ValueError, "Negative"),
        ({}, [], ValueError, "no words"),
        ({}, ["text", 3], TypeError, "a string"),
        ({}, [["token"], "text"], TypeError, "a list"),
        ({}, [[(-1, 2)]], ValueError, "term number"),
        ({}, pd.DataFrame({"a": TEXTS, "b": TEXTS}), ValueError, "text_column"),
        ({}, "absent.txt", FileNotFoundError, "absent.txt"),
    ],
)
def test_bad_arguments_name_their_cause(
    options: Any, documents: Any, error: Any, message: str
) -> None:
    with pytest.raises(error, match=message):
        LDA(**options).fit(documents)


@pytest.mark.parametrize("method", ["fit", "partial_fit"])
def test_documents_that_end_in_an_exception_teach_nothing(method: str, of_text: LDA) -> None:
    def documents() -> Iterator[str]:
        yield from TEXTS * 20
        raise KeyError("mine")

    model = unpickled(of_text)
    with pytest.raises(KeyError, match="mine"):
        getattr(model, method)(documents())
    assert_array_equal(model.components_, of_text.components_)


def test_ctrl_c_ends_training_and_inference(of_text: LDA) -> None:
    assert_interruptible(lambda: LDA(3, max_iter=10**6).fit(COUNTS))
    assert_interruptible(lambda: of_text.score(cycle(TEXTS)))


@pytest.mark.skipif(sys.platform != "linux", reason="forking is safe only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_threads_of_its_own(of_text: LDA) -> None:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        shares = pool.apply_async(of_text.transform, (TEXTS,)).get(timeout=60)
    assert_array_equal(shares, of_text.transform(TEXTS))
