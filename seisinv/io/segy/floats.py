"""IBM floats, and telling them from IEEE floats where a header names the wrong kind."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import FloatFormat
from seisinv.core.arrays import Array

_IBM_SCALES = np.outer([1, -1], 16.0 ** (np.arange(128) - 70)).ravel()
"""What a 24-bit fraction is multiplied by, for each first byte of an IBM float."""


def decode(words: NDArray[Any], kind: FloatFormat) -> Array:
    """The floats that four-byte integers hold. IBM floats need not be normalised."""
    words = words.astype(np.int32)
    if kind == "ieee":
        with np.errstate(invalid="ignore"):
            return words.view(np.float32).astype(np.float64)
    values = _IBM_SCALES.take(words >> 24, mode="wrap")
    words &= 0xFFFFFF
    values *= words
    return values


def contradicts(words: NDArray[Any], stated: FloatFormat) -> bool:
    """Whether traces of four-byte words, (traces, samples), hold the other kind of float.

    The fraction of a normalised IBM float never starts with four zero bits. Those bits are zero
    in one IEEE float of twelve, if the values swing through zero as seismic does.
    """
    distinct = np.unique(words[words & 0xFFFFFF != 0] & 0x7FFFFFFF)
    unnormalised = np.count_nonzero(distinct & 0xF00000 == 0)
    if stated == "ieee":
        swings = (words < 0).any() and len(np.unique(distinct >> 24)) > 2
        return bool(swings and len(distinct) > 300 and unnormalised == 0)
    if unnormalised < 5 or not 0.02 < unnormalised / len(distinct) < 0.2:
        return False
    # A true IBM trace with as many unnormalised samples would jump about if read as IEEE.
    return _roughness(decode(words, "ibm")) > 0.9 * _roughness(decode(words, "ieee"))


def _roughness(traces: Array) -> float:
    with np.errstate(all="ignore"):
        return float(np.abs(np.diff(traces, 2)).sum() / np.abs(traces).sum())
