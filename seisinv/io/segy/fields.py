"""Where the standard keeps each field of a trace header, and how its scalars work."""

from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array

FILE_HEADER, TEXT_HEADER, TRACE_HEADER = 3600, 3200, 240

Order = Literal["<", ">"]


class Field(NamedTuple):
    byte: int
    """Counted from 1, as the standard does."""
    kind: str = "i4"

    def overlaps(self, other: "Field") -> bool:
        first, second = sorted((self, other))
        return first.byte + np.dtype(first.kind).itemsize > second.byte


class Pair(NamedTuple):
    """The bytes of inline and crossline, or of x and y."""

    first: int
    second: int

    def __str__(self) -> str:
        return f"bytes {self.first} and {self.second}"

    def covers(self, field: Field) -> bool:
        return any(Field(byte).overlaps(field) for byte in self)

    def overlaps(self, other: "Pair") -> bool:
        return any(self.covers(Field(byte)) for byte in other)


LINES, COORDINATES, SOURCE_COORDINATES = Pair(189, 193), Pair(181, 185), Pair(73, 77)

STANDARD = {
    "shot": Field(9),
    "cdp": Field(21),
    "kind": Field(29, "i2"),
    "offset": Field(37),
    "scalar": Field(71, "i2"),
    "source_x": Field(SOURCE_COORDINATES.first),
    "source_y": Field(SOURCE_COORDINATES.second),
    "units": Field(89, "i2"),
    "delay": Field(109, "i2"),
    "samples": Field(115, "u2"),
    "interval": Field(117, "u2"),
    "weight": Field(169, "i2"),
    "time_scalar": Field(215, "i2"),
}
"""The fields that are read, besides line numbers and coordinates."""

TIME_SCALARS = (1, 10, 100, 1000, 10000, -1, -10, -100, -1000, -10000)
"""Any other value counts as none: before revision 1 the time scalar's bytes were free."""


def header_type(order: Order, size: int, **fields: tuple[int, str]) -> np.dtype[np.void]:
    """A record of `size` bytes with fields at the standard's 1-based byte numbers."""
    return np.dtype(
        {
            "names": list(fields),
            "offsets": [byte - 1 for byte, _ in fields.values()],
            "formats": [order + kind for _, kind in fields.values()],
            "itemsize": size,
        }
    )


def scaled(values: NDArray[Any], scalar: NDArray[Any] | int) -> Array:
    """A negative scalar divides, a positive one multiplies, and 0 means 1."""
    factor = np.asarray(scalar, float)
    product = values * np.maximum(factor, 1)
    product /= np.maximum(-factor, 1)
    return product
