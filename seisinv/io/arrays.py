"""Matrices, profiles and traces from `.npy` files, text tables or arrays in memory."""

from functools import partial
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv import limits
from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError, printable
from seisinv.io.files import label, read_text
from seisinv.io.stores import Cut, windows
from seisinv.io.tables.sheet import Sheet, parse_sheet
from seisinv.io.tables.table import Table, read_table


def is_npy(path: Path) -> bool:
    return path.suffix.lower() == ".npy"


def map_npy(path: Path, most_dimensions: int = 2) -> NDArray[Any]:
    """The file's array, read from disk as it is used."""
    try:
        return numeric(np.lib.format.open_memmap(path, mode="r"), label(path), most_dimensions)
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise InputError(
            f"{label(path)} is not a whole .npy array of numbers ({printable(error)}). "
            "Save it again with numpy.save."
        ) from None


def numeric(values: NDArray[Any], source: str, most_dimensions: int = 2) -> NDArray[Any]:
    """A vector or matrix of real numbers."""
    if values.dtype.kind not in "fiu" or not 1 <= values.ndim <= most_dimensions or not values.size:
        raise InputError(
            f"{source} has shape {values.shape} and type {values.dtype}. Give real numbers in one "
            "or two dimensions, with a trace in each row: reshape a cube to (traces, samples). "
            "With --angles, stacks may be (angles, traces, samples)."
        )
    return values


class NpyStore(NamedTuple):
    path: Path
    layer: int | None = None
    """Which stack, of a file that is (angles, traces, samples)."""

    def mapped(self) -> NDArray[Any]:
        """(traces, samples)."""
        if self.layer is None:
            return np.atleast_2d(map_npy(self.path))
        return map_npy(self.path, most_dimensions=3)[self.layer]

    def cut(self, rows: Indices, first: Indices, width: int) -> Cut:
        return partial(self._read, rows, first, width)

    def _read(self, rows: Indices, first: Indices, width: int) -> Array:
        return np.array(windows(self.mapped(), rows, first, width), np.float64)


def describe(source: Source, key: str) -> str:
    """How messages name a setting's file or array."""
    return f"{label(source.path)} ({key})" if source.path else key


def as_table(source: Source, key: str, decimal: str | None, many_columns: bool = False) -> Table:
    """A setting's numbers as a table, wherever they come from. A vector becomes one column."""
    if source.path and not is_npy(source.path):
        return read_table(source.path, decimal, many_columns)
    name = describe(source, key)
    values = map_npy(source.path) if source.path else numeric(np.atleast_1d(source.value), name)
    limits.require_within(values.size, limits.MODEL_SAMPLES**2, f"{name}: values", "Use fewer.")
    values = np.array(values, np.float64).reshape(len(values), -1)
    return Table(name, values, np.arange(len(values)) + 1, None, False, None, [], 0, [])


def read_sheet(source: Source, key: str, decimal: str | None) -> Sheet:
    """A setting's table of words and numbers, or its array."""
    if source.path and not is_npy(source.path):
        return parse_sheet(read_text(source.path), label(source.path), decimal)
    table = as_table(source, key, decimal)
    rows = [list(map(repr, row)) for row in table.values.tolist()]
    return Sheet(table.source, rows, table.lines, table.headings, list(range(len(rows[0]))))


def read_matrix(source: Source, key: str, decimal: str | None) -> Array:
    """An operator or a covariance."""
    table = as_table(source, key, decimal, many_columns=True)
    rows, columns = table.values.shape
    if table.lacking and columns == 5:
        raise InputError(
            f"{table.source} has five values on each line, as R's write() leaves a matrix, so its "
            "shape and order are lost. Save it with write.table() instead."
        )
    remedy = "Use a shorter window."
    limits.require_within(max(rows, columns), limits.MODEL_SAMPLES, f"{table.source}: size", remedy)
    return table.rectangular().finite()
