"""Training and prediction on a Dask cluster. It needs the extra `parsimon[dask]`.

A round of training sends the model to the workers, takes `LDA.statistics` of a part of each shard,
and gives their sum to `LDA.update`. Every task can be repeated, so a lost worker costs only time.
"""

import math
import operator
import pickle
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse

from . import _native
from ._arrays import Matrix, as_count
from ._documents import Documents, recognise
from ._lda import LDA

try:
    import dask
    import dask.array
    import dask.bag
    import distributed
    import pandas as pd
except ImportError as missing:
    raise ImportError("parsimon.distributed needs Dask: pip install 'parsimon[dask]'") from missing

__all__ = ["fit", "predict", "transform"]

Collection: TypeAlias = Any
"""A Dask bag, frame, series or array, with a document or a sample in each row."""

_ROUNDS_PER_PASS = 16
"""The fewest with which the default method keeps its quality."""


def fit(
    lda: LDA,
    documents: Collection,
    *,
    client: Any = None,
    shards: int | None = None,
    sample: int = 200_000,
    callback: Callable[[int, int], object] | None = None,
) -> LDA:
    """Fits `lda` afresh to documents that stay on the cluster, and returns it.

    Args:
        lda: The estimator, with its parameters.
        documents: In any form that `LDA.fit` takes from memory.
        client: A `distributed.Client`; by default the current one.
        shards: The tasks in a round; by default one for each worker. With the partitions and the
            seed, it fixes the result.
        sample: The vocabulary of text is learned from this many documents, evenly spread.
        callback: Told after each round how many are done, and how many there will be.
    """
    client = client or distributed.get_client()
    parts = client.compute([dask.delayed(_listed)(part) for part in _partitions(documents)])
    shards = max(len(client.nthreads()), 1) if shards is None else as_count("shards", shards, 1)
    quota = math.ceil(as_count("sample", sample, 1) / len(parts))
    fresh = type(lda)(**lda.get_params())
    fresh._start(_joined(client.gather(client.map(_sample, parts, quota=quota))), "none")

    counted = client.map(_count, parts, lda=_send(client, fresh), pure=False)
    del parts
    held = [client.submit(_stack, counted[n::shards]) for n in range(min(shards, len(counted)))]
    del counted
    sizes, censuses = zip(*client.gather(client.map(_census, held)), strict=True)
    passes, rounds = _begin(fresh, sum(sizes), censuses)
    seed = fresh._model.parameters()["random_state"]
    for step in range(passes * rounds):
        model = _send(client, fresh._model)
        tasks = [
            client.submit(_statistics, model, shard, (seed, number), divmod(step, rounds), rounds)
            for number, shard in enumerate(held)
        ]
        fresh.update(reduce(operator.add, client.gather(tasks)))
        if callback is not None:
            callback(step + 1, passes * rounds)
    return lda._become(fresh)


def transform(model: Any, data: Collection) -> Collection:
    """`model.transform` of each partition, lazily, as a collection of the same kind."""
    return _apply(model, "transform", data, list(model.get_feature_names_out()), np.dtype("f4"))


def predict(model: Any, data: Collection) -> Collection:
    """`model.predict` of each partition, lazily: a bag, a series or an array."""
    return _apply(model, "predict", data, None, getattr(model, "classes_", np.zeros(0)).dtype)


def _apply(model: Any, method: str, data: Collection, columns: Any, dtype: Any) -> Collection:
    sent, row_shape = (
        dask.delayed(model, traverse=False),
        () if columns is None else (len(columns),),
    )

    def answer(part: Any, model: Any) -> Any:
        is_bag, part = not hasattr(part, "shape"), _listed(part)
        rows = getattr(model, method)(part) if _length(part) else np.empty((0, *row_shape))
        rows = np.asarray(rows, dtype)
        if not isinstance(part, pd.DataFrame | pd.Series):
            return list(rows) if is_bag else rows
        return pd.DataFrame(rows, part.index, columns) if columns else pd.Series(rows, part.index)

    if isinstance(data, dask.bag.Bag):
        return data.map_partitions(answer, sent)
    if isinstance(data, dask.array.Array):
        meta, lengths = np.empty((0, *row_shape), dtype), data.chunks[0]
        parts = [dask.delayed(answer)(part, sent) for part in _partitions(data)]
        shapes = [(length, *row_shape) for length in lengths]
        blocks = [
            dask.array.from_delayed(*both, meta=meta) for both in zip(parts, shapes, strict=True)
        ]
        return dask.array.concatenate(blocks)
    return data.map_partitions(answer, sent, meta=answer(data._meta, model))


def _partitions(data: Collection) -> list[Any]:
    if isinstance(data, dask.array.Array):
        return list(data.rechunk({1: -1}).to_delayed().ravel())
    return list(data.to_delayed())


def _listed(part: Any) -> Any:
    return part if hasattr(part, "shape") else list(part)


def _length(part: Any) -> int:
    return len(part) if isinstance(part, list) else int(part.shape[0])


def _sample(part: Any, quota: int) -> Any:
    """Evenly spread documents. Of numbered terms only the largest matters, and must be there."""
    if isinstance(part, list | pd.Series) and recognise(part, [], []).kind == "pairs":
        largest = max((term for row in part if np.iterable(row) for term, _ in row), default=None)
        return [] if largest is None else [[(largest, 1)]]
    stride = max(math.ceil(_length(part) / quota), 1)
    return part.iloc[::stride] if isinstance(part, pd.DataFrame | pd.Series) else part[::stride]


def _joined(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], pd.DataFrame):
        return pd.concat(parts)
    if isinstance(parts[0], np.ndarray) or scipy.sparse.issparse(parts[0]):
        return scipy.sparse.vstack([scipy.sparse.csr_array(part) for part in parts])
    return [document for part in parts for document in part]


def _send(client: Any, thing: object) -> Any:
    """A future that the scheduler can make again, as it cannot scattered data."""
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):
        return client.submit(pickle.loads, pickle.dumps(thing), pure=False)


def _count(part: Any, lda: LDA) -> Matrix:
    """The counts of the documents that have a known word."""
    counts = lda.count(part if _length(part) else [])
    return counts[np.flatnonzero(np.diff(counts.indptr))]


def _stack(parts: Sequence[Matrix]) -> Matrix:
    return scipy.sparse.vstack(parts, format="csr")


def _census(shard: Matrix) -> tuple[int, bytes]:
    return shard.shape[0], _native.TopicModel.census(shard)


def _begin(lda: LDA, documents: int, censuses: Sequence[bytes]) -> tuple[int, int]:
    """Plans the training. Returns the passes, and the rounds in each."""
    passes, batch_size = lda._model.begin(censuses)
    rounds = math.ceil(documents / batch_size)
    chooses = lda.batch_size is None and lda._model.parameters()["method"] == "shortlist"
    return passes, min(rounds, _ROUNDS_PER_PASS) if chooses else rounds


def _batch(shard: Matrix, key: Sequence[int], at: Sequence[int], rounds: int) -> Matrix:
    """The shard's part in a pass and a round. Each pass deals its documents anew."""
    order = np.random.default_rng([*key, at[0]]).permutation(shard.shape[0])
    return shard[np.sort(order[at[1] :: rounds])]


def _statistics(model: _native.TopicModel, *place: Any) -> _native.Statistics:
    return model.statistics(Documents("matrix", _batch(*place)), 0)
