"""The echo canceller beside SpeexDSP and WebRTC's AEC3, and the filters beside padasip.

SpeexDSP must be installed as a system library: libspeexdsp1 on Debian.
"""

import ctypes
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from ctypes.util import find_library
from functools import partial
from pathlib import Path

from measure import BINARIES, data_folder, print_table, run

# isort: split
import numpy as np
import padasip
from echo_scenes import RATE, TAPS, Audio, Scene, erle_db, fitted, read, scenes
from numpy.typing import NDArray
from pywebrtc_audio import AudioProcessor
from scipy.io import wavfile

Pcm = NDArray[np.int16]
# From the far end and the microphone to the aligned output and the CPU seconds.
Canceller = Callable[[Pcm, Pcm], tuple[Audio, float]]

FRAME = RATE // 100
AEC3_LATENCY = 128
# The same request number sets Speex's sampling rate and its preprocessor's echo state.
SPEEX_SET = 24


def pcm(audio: Audio) -> Pcm:
    return np.asarray(np.rint(audio * 32768).clip(-32768, 32767), np.int16)


def saved(folder: str, far: Pcm, microphone: Pcm) -> list[Path]:
    paths = [Path(folder, "far.wav"), Path(folder, "mic.wav")]
    for path, samples in zip(paths, (far, microphone), strict=True):
        wavfile.write(path, RATE, samples)
    return paths


def parsimon(options: list[str], far: Pcm, microphone: Pcm) -> tuple[Audio, float]:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "out.wav")
        done = run(BINARIES / "parsimon", "echo", *saved(folder, far, microphone), output, *options)
        return read(output), done.cpu_seconds


def speex(far: Pcm, microphone: Pcm, *, preprocess: bool) -> tuple[Audio, float]:
    library = ctypes.CDLL(find_library("speexdsp") or "libspeexdsp.so.1")
    address = ctypes.c_void_p
    library.speex_echo_state_init.restype = library.speex_preprocess_state_init.restype = address
    echo = address(library.speex_echo_state_init(FRAME, TAPS))
    preprocessor = address(library.speex_preprocess_state_init(FRAME, RATE))
    library.speex_echo_ctl(echo, SPEEX_SET, ctypes.byref(ctypes.c_int(RATE)))
    library.speex_preprocess_ctl(preprocessor, SPEEX_SET, echo)
    output = np.zeros_like(microphone)
    frames = [
        [address(audio[start:].ctypes.data) for audio in (microphone, far, output)]
        for start in range(0, len(far) - FRAME + 1, FRAME)
    ]
    start_time = time.process_time()
    for heard, played, cleaned in frames:
        library.speex_echo_cancellation(echo, heard, played, cleaned)
        if preprocess:
            library.speex_preprocess_run(preprocessor, cleaned)
    seconds = time.process_time() - start_time
    library.speex_preprocess_state_destroy(preprocessor)
    library.speex_echo_state_destroy(echo)
    return np.asarray(output[FRAME if preprocess else 0 :] / 32768), seconds


def aec3(far: Pcm, microphone: Pcm) -> tuple[Audio, float]:
    processor = AudioProcessor(sample_rate=RATE, echo_cancellation=True)
    start = time.process_time()
    output = processor.process(microphone, far)
    return np.asarray(output[AEC3_LATENCY:] / 32768), time.process_time() - start


CANCELLERS: dict[str, Canceller] = {
    "Parsimon": partial(parsimon, []),
    "Parsimon, linear": partial(parsimon, ["--linear"]),
    "Speex with preprocessor": partial(speex, preprocess=True),
    "Speex": partial(speex, preprocess=False),
    "AEC3": aec3,
}


def compare_cancellers(calls: list[Scene]) -> None:
    """All take each call in turn, so that a busy spell slows them alike."""
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for call in calls:
        # The silence at the end lets a canceller with latency finish.
        far, microphone = (
            pcm(np.pad(audio, (0, 4 * FRAME))) for audio in (call.far, call.microphone)
        )
        for name, canceller in CANCELLERS.items():
            output, seconds = canceller(far, microphone)
            scores[name, call.kind].append(call.score(fitted(output, len(call.far))))
            scores[name, "CPU, ms/s"].append(1000 * seconds * RATE / len(far))
    columns = [*dict.fromkeys(call.kind for call in calls), "CPU, ms/s"]
    rows = ([name, *(f"{np.mean(scores[name, c]):.1f}" for c in columns)] for name in CANCELLERS)
    print_table(["canceller", *columns], rows)


def compare_filters(call: Scene) -> Iterator[list[str]]:
    """padasip takes a sample at a time, since its batch call stores the weights of every step."""
    far, microphone = pcm(call.far[: 8 * RATE]), pcm(call.microphone[: 8 * RATE])
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(far / 32768, (TAPS - 1, 0)), TAPS)
    heard, delta, half = microphone / 32768, 2.5e-5 * TAPS, len(far) // 2
    for name, order, peer in [
        ("NLMS", 1, padasip.filters.FilterNLMS(TAPS, mu=0.5, eps=delta, w="zeros")),
        ("APA, order 4", 4, padasip.filters.FilterAP(TAPS, order=4, mu=0.5, ifc=delta, w="zeros")),
    ]:
        errors, start = np.zeros(len(far)), time.process_time()
        for now, window in enumerate(windows):
            errors[now] = heard[now] - peer.predict(window)
            peer.adapt(heard[now], window)
        theirs = time.process_time() - start
        with tempfile.TemporaryDirectory() as folder:
            ours = run(BINARIES / "echo", *saved(folder, far, microphone), TAPS, order)
        times = [1000 * seconds * RATE / len(far) for seconds in (ours.cpu_seconds, theirs)]
        erles = [float(ours.output), erle_db(heard[half:], errors[half:])]
        yield [name, *(f"{value:.1f}" for value in (*times, times[1] / times[0], *erles))]


def main() -> None:
    calls = list(scenes(data_folder(__doc__) / "echo"))
    if not calls:
        raise SystemExit("--data must hold echo/speech16k, echo/rir and echo/real")
    compare_cancellers(calls)
    header = ["filter", "Parsimon, ms/s", "padasip, ms/s", "ratio", "our ERLE", "its ERLE"]
    print_table(header, compare_filters(calls[0]))


if __name__ == "__main__":
    main()
