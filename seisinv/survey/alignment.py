"""Windows that start at the pick itself, and not at the nearest sample."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Indices

MARGIN = 8
"""Samples that are read beyond each end of a window, and tapered."""

_FRACTIONS = 512


class Alignment(NamedTuple):
    """How some traces, read with margins, become their windows."""

    samples: int
    before: Indices
    """Samples read before each window: fewer or more than the margin near a record's end."""
    fraction: Array
    """How much later than its nearest sample each window starts, in samples."""

    def with_margins(self, read: Array) -> Array:
        """Each window between two whole margins. Past the record, the last sample is held."""
        width = self.samples + 2 * MARGIN
        if read.shape[1] == width and (self.before == MARGIN).all():
            return read
        columns = self.before[:, None] - MARGIN + np.arange(width)
        return np.take_along_axis(read, np.clip(columns, 0, read.shape[1] - 1), axis=1)

    def shifted(self, padded: Array) -> Array:
        """The windows alone. A shift of phase leaves their spectra as they are."""
        from scipy import fft

        length = fft.next_fast_len(padded.shape[1], real=True)
        ramp = np.sin(np.pi / 2 * np.arange(1, MARGIN + 1) / (MARGIN + 1)) ** 2
        taper = np.concatenate([ramp, np.ones(self.samples), ramp[::-1]])
        tapered = padded * taper
        if not np.isfinite(tapered.sum()):  # A bad sample in a margin must not spoil the window.
            tapered[~np.isfinite(tapered)] = 0
        spectra = fft.rfft(tapered, length)
        spectra *= _turns(length)[np.round((self.fraction + 0.5) * _FRACTIONS).astype(np.intp)]
        return fft.irfft(spectra, length, overwrite_x=True)[:, MARGIN : MARGIN + self.samples]


@lru_cache(maxsize=2)
def _turns(length: int) -> NDArray[np.complex128]:
    """A table of fine shifts, which saves an exponential for each frequency of each trace."""
    shifts = np.linspace(-0.5, 0.5, _FRACTIONS + 1)
    return np.exp(2j * np.pi * np.outer(shifts, np.fft.rfftfreq(length)))
