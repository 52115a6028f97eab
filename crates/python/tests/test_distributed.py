from collections.abc import Iterator
from typing import Any

import dask.array as da
import dask.bag as db
import dask.dataframe as dd
import numpy as np
import pandas as pd
import psutil
import pytest
import scipy.sparse
from distributed import Client, LocalCluster
from helpers import WORDS, planted
from numpy.testing import assert_array_equal

from parsimon import LDA, OnlineClassifier, distributed

TOKENS, COUNTS = planted(120)
TEXTS = [" ".join(tokens) for tokens in TOKENS]
PAIRS = [[(int(term), row[term]) for term in np.flatnonzero(row)] for row in COUNTS]
QUICK: dict[str, Any] = {"n_components": 3, "max_iter": 3, "batch_size": 40}


@pytest.fixture(scope="module")
def client() -> Iterator[Any]:
    loopback = {
        "host": "127.0.0.1",
        "protocol": "tcp://",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize("method", ["shortlist", "online-gsopt"])
def test_a_cluster_matches_one_machine_on_the_same_batches(client: Any, method: str) -> None:
    spread = distributed.fit(LDA(method=method, **QUICK), da.from_array(COUNTS, chunks=(60, 4)))

    alone = LDA(method=method, **QUICK)._start(COUNTS, "none")
    shards = [scipy.sparse.csr_array(half) for half in np.split(COUNTS, 2)]
    alone._model.begin([alone._model.census(scipy.sparse.csr_array(COUNTS))])
    for at in np.ndindex(3, 3):
        first, second = (distributed._batch(shard, (0, n), at, 3) for n, shard in enumerate(shards))
        alone.update(alone.statistics(first) + alone.statistics(second))
    assert_array_equal(spread.components_, alone.components_)
    assert spread.summary()["documents"] == 120


@pytest.mark.parametrize(
    ("collection", "options"),
    [
        (db.from_sequence(TEXTS, npartitions=5), {}),
        (db.from_sequence([*TOKENS, []], 40), {}),
        (db.from_sequence(PAIRS, npartitions=3), {"vocabulary": WORDS}),
        (dd.from_pandas(pd.DataFrame({"a": "x", "b": TEXTS}), 3), {"text_column": "b"}),
        (dd.from_pandas(pd.DataFrame(COUNTS, columns=WORDS), 3), {}),
    ],
    ids=["texts", "tokens", "pairs", "frame of text", "frame of counts"],
)
def test_bags_and_frames_train_and_transform(client: Any, collection: Any, options: Any) -> None:
    lda = distributed.fit(LDA(5, max_iter=6, batch_size=40, **options), collection, sample=100)
    assert sorted(lda.vocabulary_) == sorted(WORDS)
    # A theme has five words, so 5 is perfect. Merging two themes gives 7.9.
    assert lda.perplexity(collection.compute()) < 6
    shares = distributed.transform(lda, collection).compute()
    assert_array_equal(shares, lda.transform(collection.compute()))


def test_predictions_keep_their_order_and_index(client: Any) -> None:
    labels = np.array(["pets", "space", "food"] * 40)
    model = OnlineClassifier().fit(COUNTS, labels)
    frame = pd.DataFrame(COUNTS, index=np.arange(120) * 2)
    series = distributed.predict(model, dd.from_pandas(frame, 3)).compute()
    assert series.to_dict() == dict(zip(frame.index, labels, strict=True))
    assert_array_equal(distributed.predict(model, da.from_array(COUNTS, (50, 4))).compute(), labels)
    rows = db.from_sequence(COUNTS.tolist(), 50)
    assert_array_equal(distributed.predict(model, rows).compute(), labels)


def test_a_worker_killed_mid_run_changes_nothing(client: Any) -> None:
    bag, victim = (
        db.from_sequence(TEXTS, npartitions=4),
        psutil.Process(client.cluster.workers[0].pid),
    )

    def kill(done: int, _: int) -> None:
        if done == 4:
            victim.kill()

    expected = distributed.fit(LDA(**QUICK), bag)
    assert_array_equal(
        distributed.fit(LDA(**QUICK), bag, callback=kill).components_, expected.components_
    )
    assert not victim.is_running() or victim.status() == psutil.STATUS_ZOMBIE
