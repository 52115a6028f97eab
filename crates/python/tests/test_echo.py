from typing import Any

import numpy as np
import pytest
from helpers import assert_interruptible, unpickled
from numpy.testing import assert_allclose, assert_array_equal

from parsimon import EchoCanceller, metrics

RATE = 16_000
FAR = np.random.default_rng(0).normal(0, 3000, 4 * RATE).astype(np.int16)
MICROPHONE = np.r_[np.zeros(800), FAR[:-800] // 2].astype(np.int16)


def test_an_echo_is_found_and_removed() -> None:
    canceller = EchoCanceller(RATE, linear=True)
    output = canceller.process(FAR, MICROPHONE)
    assert metrics.erle(MICROPHONE[-RATE:], output[-RATE:]) > 25
    assert canceller.status.delay_ms == pytest.approx(50, abs=1)
    delay, taps = canceller.echo_path()
    assert delay + np.abs(taps).argmax() == pytest.approx(800, abs=1)


def test_blocks_and_pickles_change_nothing() -> None:
    canceller, blocks = EchoCanceller(RATE), []
    for number, block in enumerate(np.array_split(np.arange(FAR.size), 331)):
        canceller = unpickled(canceller) if number % 100 == 50 else canceller
        blocks.append(canceller.process(FAR[block], MICROPHONE[block]))
    assert_array_equal(np.hstack(blocks), EchoCanceller(RATE).process(FAR, MICROPHONE))


@pytest.mark.parametrize(
    ("dtype", "scale"), [("f4", 2**-15), ("f8", 2**-15), ("i4", 2**16), (">i2", 1)]
)
def test_each_sample_type_gives_the_same_sound(dtype: str, scale: float) -> None:
    far, microphone = ((audio * float(scale)).astype(dtype) for audio in (FAR, MICROPHONE))
    output = EchoCanceller(RATE).process(far, microphone)
    assert output.dtype == dtype
    assert_allclose(output / scale, EchoCanceller(RATE).process(FAR, MICROPHONE), atol=0.501)


def test_channels_are_columns_in_either_order() -> None:
    canceller, silence = EchoCanceller(RATE, microphones=2), np.zeros(FAR.size)
    microphones = np.stack([FAR, MICROPHONE]).T
    output = canceller.process(silence, microphones)
    assert_allclose(output[canceller.latency :], microphones[: -canceller.latency], atol=1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: EchoCanceller(100), "8000 to 192000"),
        (lambda: EchoCanceller(RATE, tail_ms=-1), "tail_ms"),
        (lambda: EchoCanceller(RATE).process(FAR[:9], FAR), "reference must have length"),
        (lambda: EchoCanceller(RATE, references=2).process(FAR, FAR), r"\[frames, 2\]"),
        (lambda: EchoCanceller(RATE).process([1, 2], [1, 2]), "full scale"),
        (lambda: EchoCanceller(RATE).echo_path(microphone=1), "only 1"),
    ],
)
def test_bad_arguments_name_their_cause(call: Any, message: str) -> None:
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_ctrl_c_ends_a_long_recording() -> None:
    audio = np.tile(FAR, 1000)
    assert_interruptible(lambda: EchoCanceller(RATE, tail_ms=2000).process(audio, audio))
