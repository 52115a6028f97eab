"""Audio samples of any type, to and from the two that the native module reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_INT16 = np.dtype(np.int16)


def _pcm(dtype: np.dtype[Any]) -> tuple[float, float]:
    """The silence and the full scale of an integer type, as in WAV files."""
    if dtype.itemsize > 4:
        raise TypeError(
            f"{dtype} audio has no usual full scale: pass int16, int32, or floats within ±1"
        )
    scale = 2.0 ** (8 * dtype.itemsize - 1)
    return scale * (dtype.kind == "u"), scale


def to_samples(audio: ArrayLike) -> NDArray[Any]:
    """`audio` as `int16` if it is that, and otherwise with full scale at ±1."""
    samples = np.asarray(audio)
    if samples.dtype.kind not in "iu" or samples.dtype == _INT16:
        return samples
    silence, scale = _pcm(samples.dtype)
    return np.asarray((samples - silence) / scale)


def from_samples(samples: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    """Undoes `to_samples`. Integers saturate."""
    if dtype.kind in "iu" and dtype != _INT16:
        silence, scale = _pcm(dtype)
        samples = np.rint(samples.astype(np.float64) * scale).clip(-scale, scale - 1) + silence
    return samples.astype(dtype, copy=False)
