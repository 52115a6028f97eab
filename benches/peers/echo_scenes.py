"""Calls at 16 kHz made of real speech, rooms and recordings, and their scores."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, signal
from scipy.io import wavfile

Audio = NDArray[np.float64]

RATE = 16_000
TAPS = 4096
LENGTH = 20 * RATE
ECHO_LEVEL = 10 ** (-32 / 20)
NOISE_LEVEL = ECHO_LEVEL / 100
# More than this is the background being muted, which earns nothing.
MAX_ERLE_DB = 45.0
# Rumble is not echo.
HIGH_PASS = signal.butter(6, 200, "highpass", fs=RATE, output="sos")


@dataclass(frozen=True)
class Scene:
    """Scored over `span`: by SDR if it has a near talker, or else by ERLE."""

    kind: str
    far: Audio
    microphone: Audio
    span: slice
    near: Audio | None = None

    def score(self, output: Audio) -> float:
        def part(audio: Audio) -> Audio:
            is_recorded = self.kind.startswith("recorded")
            return np.asarray(signal.sosfilt(HIGH_PASS, audio) if is_recorded else audio)[self.span]

        if self.near is None:
            return min(MAX_ERLE_DB, erle_db(part(self.microphone), part(output)))
        return sdr_db(part(self.near), part(output))


def erle_db(microphone: Audio, output: Audio) -> float:
    return float(10 * np.log10(microphone @ microphone / (output @ output)))


def sdr_db(near: Audio, output: Audio) -> float:
    """Forgives any fixed filter of 32 ms, since the peers always apply a high-pass."""
    early, count, zero = 64, 512, len(near) - 1
    own = signal.correlate(near, near)[zero : zero + count]
    cross = signal.correlate(output, near)[zero - early : zero - early + count]
    kept = cross @ linalg.solve(linalg.toeplitz(own), cross, assume_a="pos")
    return float(10 * np.log10(kept / (output @ output - kept)))


def read(path: Path) -> Audio:
    with warnings.catch_warnings(action="ignore", category=wavfile.WavFileWarning):
        samples = wavfile.read(path)[1]
    return np.asarray(samples / (32768 if samples.dtype == np.int16 else 1), np.float64)


def fitted(audio: Audio, length: int) -> Audio:
    return np.pad(audio, (0, max(0, length - len(audio))))[:length]


def talker(voice: Audio, length: int, span: slice, level: float) -> Audio:
    near = np.zeros(length)
    near[span] = voice[: span.stop - span.start]
    return np.asarray(near * level / near[span].std())


def echo_of(played: Audio, room: Audio) -> Audio:
    """The room starts after 10 ms, and fades out within the tail."""
    fade = np.minimum(1, np.linspace(8, 0, TAPS))
    echo = signal.fftconvolve(played, fitted(np.pad(room, (160, 0)), TAPS) * fade)[: len(played)]
    return np.asarray(echo * ECHO_LEVEL / echo.std())


def scenes(folder: Path) -> Iterator[Scene]:
    voices = [read(path) for path in sorted(folder.glob("speech16k/*.wav"))]
    rooms = [read(path) for path in sorted(folder.glob("rir/*.wav"))]
    random = np.random.default_rng(1)

    def two_voices() -> list[Audio]:
        chosen = random.choice(len(voices), 2, replace=False)
        return [voices[i][random.integers(len(voices[i]) - LENGTH) :][:LENGTH] for i in chosen]

    middle = LENGTH // 2
    late, talk = slice(middle, LENGTH), slice(middle, 18 * RATE)
    for index, room in enumerate(rooms * 3):
        far, voice = two_voices()
        echo, noise = echo_of(far, room), NOISE_LEVEL * random.standard_normal(LENGTH)
        near = talker(voice, LENGTH, talk, ECHO_LEVEL)
        moved = np.concatenate([echo[:middle], echo_of(far, rooms[index % len(rooms) - 1])[late]])
        delayed = np.pad(echo, (RATE // 5, 0))[:LENGTH]
        overdriven = np.tanh(2 * far / np.abs(far).max())
        yield Scene("single talk", far, echo + noise, late)
        yield Scene("double talk", far, echo + near + noise, talk, near)
        yield Scene("200 ms delay", far, delayed + noise, late)
        yield Scene("path change", far, moved + noise, slice(middle, 14 * RATE))
        yield Scene("distortion", far, echo_of(overdriven, room) + noise, late)
    for path in sorted(folder.glob("real/*farend_singletalk_mic.wav")):
        heard = read(path)
        far = fitted(read(path.with_name(path.name.replace("_mic", "_lpb"))), len(heard))
        late = slice(len(heard) // 2, len(heard))
        near = talker(two_voices()[0], len(heard), late, heard[late].std())
        gain = min(1.0, 0.95 / np.abs(heard + near).max())
        yield Scene("recorded", far, heard, late)
        yield Scene("recorded, double talk", far, gain * (heard + near), late, gain * near)
