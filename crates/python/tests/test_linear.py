import io
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from helpers import assert_interruptible, command, every_layout, unpickled, untidy_csr
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import dump_svmlight_file
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

from parsimon import MultikernelRegressor, OnlineClassifier, OnlineRegressor

RANDOM = np.random.default_rng(0)
X = RANDOM.poisson(1.5, (400, 6)).astype(float)
VALUES = X @ [2, 0, -1, 0, 0, 0.5] + 3 + RANDOM.normal(0, 0.05, 400)
CLASSES = np.array(["c", "a", "b"])[(X[:, :3] + [0.2, 0.1, 0]).argmax(axis=1)]


def test_the_regressor_finds_the_weights_in_the_units_of_the_input() -> None:
    model = OnlineRegressor().fit(X * 100, VALUES)
    assert_allclose(model.coef_ * 100, [2, 0, -1, 0, 0, 0.5], atol=0.05)
    assert_allclose(model.predict(X * 100), X * 100 @ model.coef_ + model.intercept_)


@every_layout
@pytest.mark.parametrize("kind", [OnlineRegressor, MultikernelRegressor])
@pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")
def test_every_layout_gives_the_same_model(kind: Any, layout: Any) -> None:
    given, plain, values = layout(X[:60]), X[:60], VALUES[:60]
    expected = kind(max_iter=1).fit(plain, values).partial_fit(plain, values).predict(plain)
    model = kind(max_iter=1).fit(given, values).partial_fit(given, values)
    assert_array_equal(model.predict(given), expected)


@pytest.mark.parametrize("form", [np.asarray, scipy.sparse.csr_array])
def test_row_by_row_equals_one_call_across_a_pickle(form: Any) -> None:
    whole, by_row = OnlineClassifier().partial_fit(X, CLASSES, CLASSES), OnlineClassifier()
    for row in range(len(X)):
        by_row = unpickled(by_row) if row == 200 else by_row
        by_row.partial_fit(form(X[[row]]), [CLASSES[row]], classes=["a", "b", "c"])
    assert_array_equal(by_row.coef_, whole.coef_)
    assert_array_equal(by_row.predict_proba(X[:1]), whole.predict_proba(X)[:1])


@pytest.mark.parametrize("form", [scipy.sparse.csr_array, untidy_csr, np.asfortranarray, np.array])
def test_many_rows_score_as_each_does_alone(form: Any) -> None:
    model = OnlineClassifier(max_iter=1).fit(X, CLASSES)
    alone = np.vstack([model.decision_function(row[None]) for row in X])
    assert_array_equal(model.decision_function(form(X)), alone)
    with pytest.raises(ValueError, match="row 400 contains NaN"):
        model.predict(form(np.r_[X, X[:1] * np.nan]))
    unseen_column = np.c_[X, np.zeros(400)]
    model.fit(unseen_column, CLASSES)
    unseen_column[3, 6] = np.inf
    with pytest.raises(ValueError, match="row 3 contains NaN"):
        model.predict(form(unseen_column))


def test_a_grid_search_tunes_a_pipeline() -> None:
    pipeline = make_pipeline(MaxAbsScaler(), OnlineClassifier("pda"))
    search = GridSearchCV(pipeline, {"onlineclassifier__l1": [1e4, 1e-4]}, cv=3).fit(X, CLASSES)
    assert search.best_params_ == {"onlineclassifier__l1": 1e-4}
    assert search.best_score_ > 0.8


def test_a_weight_of_zero_drops_the_row() -> None:
    spoilt, weights = np.r_[VALUES[:300], np.full(100, 1e6)], np.arange(400) < 300
    expected = OnlineRegressor().fit(X[:300], VALUES[:300]).coef_
    assert_array_equal(OnlineRegressor().fit(X, spoilt, weights).coef_, expected)


def test_labels_are_learned_side_by_side() -> None:
    labels = X[:, :2] > 1
    assert OnlineClassifier().fit(X, labels).score(X, labels) > 0.95


@pytest.mark.parametrize("labels", [CLASSES, np.where(CLASSES[0] == CLASSES, "z", "y")])
def test_the_command_lines_model_predicts_the_same_here(labels: Any, tmp_path: Path) -> None:
    table, path = tmp_path / "rows.csv", tmp_path / "model"
    frame = pd.DataFrame(X + 0.5, columns=list("uvwxyz")).assign(label=labels)
    frame.to_csv(table, index=False)
    command("linear", "train", table, "--label", "label", "-o", path)
    theirs = pd.read_csv(io.StringIO(command("linear", "predict", path, table, "--probabilities")))
    model = OnlineClassifier.load(path)
    assert_array_equal(model.classes_, np.unique(labels))
    assert_allclose(model.predict_proba(frame), theirs.iloc[:, -len(model.classes_) :], atol=1e-4)
    scores = frame[model.feature_names_in_].to_numpy() @ model.coef_.T + model.intercept_
    assert_allclose(model.decision_function(frame), scores.squeeze())
    assert np.mean(model.predict(frame) == labels) > 0.9
    assert np.all((scores[:, -1] > 0)[model.predict_proba(frame)[:, -1] > 0.999])
    with pytest.raises(ValueError, match="classification"):
        OnlineRegressor.load(path)


def test_a_model_from_here_predicts_the_same_on_the_command_line(tmp_path: Path) -> None:
    rows, path, model = tmp_path / "rows.svm", tmp_path / "model", OnlineRegressor().fit(X, VALUES)
    dump_svmlight_file(X, VALUES, str(rows))
    model.save(path)
    theirs = command("linear", "predict", path, rows).split()[-len(X) :]
    assert_allclose(np.array(theirs, dtype=float), model.predict(X), atol=1e-4)
    assert OnlineRegressor.load(path).get_params() == model.get_params()


def test_kernels_fit_a_curve_in_any_units() -> None:
    x = RANDOM.uniform(-3, 3, (800, 1))
    model = MultikernelRegressor().fit(1e4 * x[:600] + 1e6, 50 * np.sin(2 * x[:600, 0]) - 900)
    assert unpickled(model).score(1e4 * x[600:] + 1e6, 50 * np.sin(2 * x[600:, 0]) - 900) > 0.99
    assert np.abs(model.centers_ - 1e6).max() <= 3e4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda model: model.partial_fit(X[:1], ["d"]), "not among"),
        (lambda model: model.partial_fit(X[:1], ["a", "b"]), "length 1"),
        (lambda model: model.partial_fit(X[:1] * np.nan, ["a"]), "NaN"),
        (lambda model: model.partial_fit(np.r_[X[:1], X[:1] * np.nan], ["a", "b"]), "NaN"),
        (lambda model: model.partial_fit(X[:1, :2], ["a"]), "features"),
        (lambda model: model.partial_fit(X[:2], ["a", "b"], sample_weight=[1, -1]), "negative"),
        (lambda model: model.partial_fit(X[:1], ["a"], classes=["a"]), "not the same"),
        (lambda model: model.predict(X + 1e300), "too large"),
        (lambda _: OnlineClassifier("best").fit(X, CLASSES), "pda"),
        (lambda _: OnlineClassifier(max_iter=0).fit(X, CLASSES), "max_iter"),
    ],
)
def test_bad_arguments_name_their_cause_and_teach_nothing(call: Any, message: str) -> None:
    model = OnlineClassifier(max_iter=1).fit(X, CLASSES)
    before = model.coef_
    with pytest.raises(ValueError, match=message):
        call(model)
    assert_array_equal(model.coef_, before)


@pytest.mark.parametrize("kind", [OnlineRegressor, MultikernelRegressor])
def test_ctrl_c_ends_a_fit(kind: Any) -> None:
    assert_interruptible(lambda: kind(max_iter=10**9).fit(X, VALUES))
