"""The echo canceller."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._audio import from_samples, to_samples


class EchoStatus(NamedTuple):
    """How a canceller is doing."""

    erle_db: float
    """Input over output energy, in the last two seconds or so of playback."""
    delay_ms: float | None
    """How long after the reference the strongest echo arrives, once one has been found."""
    drift_ppm: float
    """How much faster the microphone's clock runs than the loudspeaker's."""
    echo_precedes_reference: bool
    """If so, no canceller can predict the echo: pass the reference in sooner."""


@dataclass(frozen=True, eq=False)
class EchoCanceller:
    """Removes a loudspeaker's echo from a microphone, block by block, while both sides talk.

    It finds a bulk delay of up to 500 ms, follows clock drift and models a distorting
    loudspeaker. A pickle resumes exactly, in the same version of Parsimon.

    Args:
        sample_rate: Of both signals, from 8,000 to 192,000 Hz.
        tail_ms: How long the echo rings on after it first arrives, up to 2,000 ms.
        references: The number of loudspeaker channels.
        microphones: The number of microphone channels.
        strength: From 0, which spares the near talker most, to 1, which leaves the least echo.
        linear: Only subtract the predicted echo, as speech recognisers prefer.

    >>> canceller = EchoCanceller(16_000)
    >>> played, recorded = np.zeros((2, 160), dtype=np.int16)
    >>> canceller.process(played, recorded).shape, canceller.latency
    ((160,), 256)
    """

    sample_rate: int
    _: KW_ONLY
    tail_ms: int = 256
    references: int = 1
    microphones: int = 1
    strength: float = 0.5
    linear: bool = False

    def __post_init__(self) -> None:
        self._native: _native.Canceller
        object.__setattr__(self, "_native", _native.Canceller.create(self))

    def process(self, reference: ArrayLike, microphone: ArrayLike) -> NDArray[Any]:
        """Cleans the next frames. Blocks may have any size, with the same result.

        Args:
            reference: What the loudspeakers play, of shape `(frames,)` or `(frames, channels)`.
                Floats have full scale at ±1, and integers at the ends of their type.
            microphone: What was recorded meanwhile.

        Returns:
            The microphone without the echo, in its shape and type, `latency` frames late.
        """
        microphone = np.asarray(microphone)
        output = self._native.process(to_samples(reference), to_samples(microphone))
        return from_samples(output, microphone.dtype)

    @property
    def latency(self) -> int:
        """The frames by which the output lags the microphone: 16 ms at most."""
        return self._native.latency()

    @property
    def status(self) -> EchoStatus:
        """ERLE, delay and drift, as of the latest block."""
        return EchoStatus(*self._native.status())

    def echo_path(
        self, microphone: int = 0, reference: int = 0
    ) -> tuple[float, NDArray[np.float32]]:
        """The bulk delay in frames, and the impulse response learnt so far that follows it."""
        return self._native.echo_path(microphone, reference)
