"""The kinds of value that settings hold, with their bounds."""

from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta, Struct

Number = Annotated[float, Meta(ge=-1e60, le=1e60)]
NonNegative = Annotated[float, Meta(ge=0, le=1e60)]
Positive = Annotated[float, Meta(ge=1e-60, le=1e60)]
Position = Annotated[float, Meta(ge=-1e9, le=1e9)]
Interval = Annotated[float, Meta(ge=1e-6, le=1e6)]
Line = Annotated[int, Meta(ge=-(2**31), lt=2**31)]
HeaderByte = Annotated[int, Meta(ge=1, le=237)]
TimeUnit = Literal["ms", "s"]


def unmasked(values: Any) -> Any:
    """With NaN for whatever is masked, in an array or at any depth of a list."""
    if isinstance(values, np.ma.MaskedArray) and values.dtype.kind in "fiu":
        return np.ma.filled(values.astype(float), np.nan)
    return [unmasked(each) for each in values] if isinstance(values, list | tuple) else values


class Source:
    """Numbers given as a file, or directly as a number or an array."""

    def __init__(self, value: Any) -> None:
        self.value = value

    @property
    def path(self) -> Path | None:
        return self.value if isinstance(self.value, Path) else None

    def __repr__(self) -> str:
        return str(self.value) if isinstance(self.value, Path | float) else "<array>"


class Section(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass
