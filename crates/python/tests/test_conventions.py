"""scikit-learn's own checks."""

from typing import Any

import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from parsimon import LDA, MultikernelRegressor, OnlineClassifier, OnlineRegressor

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

ONE_STEP = "an online learner takes one larger step for a weighted row, and two for a repeated one"
INAPPLICABLE = {
    "check_sample_weight_equivalence_on_dense_data": ONE_STEP,
    "check_sample_weight_equivalence_on_sparse_data": ONE_STEP,
}


@parametrize_with_checks(  # type: ignore[untyped-decorator]
    [LDA(3), OnlineClassifier(), OnlineRegressor(), MultikernelRegressor()],
    expected_failed_checks=lambda _: INAPPLICABLE,
)
def test_the_estimator_passes(estimator: Any, check: Any) -> None:
    check(estimator)
