"""Columns of results as CSV, JSON Lines and horizon files."""

import io
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    import polars as pl

Columns = dict[str, NDArray[Any]]
"""Arrays of one length. A missing value is NaN among floats and masked among other types."""

Record = dict[str, Any]

_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def length(columns: Columns) -> int:
    return len(next(iter(columns.values())))


def _cells(values: NDArray[Any]) -> list[Any]:
    if values.dtype == np.float32:
        values = values.astype(str).astype(float)
    return [None if cell != cell else cell for cell in values.tolist()]


def rows(columns: Columns) -> Iterator[Record]:
    """Plain Python values, with `None` for a missing one."""
    for cells in zip(*map(_cells, columns.values()), strict=True):
        yield dict(zip(columns, cells, strict=True))


def from_rows(records: Sequence[Mapping[str, Any]]) -> Columns:
    """The columns of a few records."""
    names = dict.fromkeys(name for record in records for name in record)
    columns: Columns = {}
    for name in names:
        cells = [record.get(name) for record in records]
        if all(isinstance(cell, float | None) for cell in cells):
            columns[name] = np.array([math.nan if cell is None else cell for cell in cells])
        else:
            is_text = any(isinstance(cell, str | None) for cell in cells)
            columns[name] = np.array(cells, object if is_text else None)
    return columns


def joined(blocks: Sequence[Columns]) -> Columns:
    """Blocks with the same columns, one after another."""
    columns = {}
    for name in blocks[0]:
        parts = [block[name] for block in blocks]
        join = np.ma.concatenate if any(map(np.ma.isMaskedArray, parts)) else np.concatenate
        columns[name] = join(parts)
    return columns


def _frame(columns: Columns, escapes_formulas: bool = False) -> "pl.DataFrame":
    import polars as pl

    series = []
    for name, values in columns.items():
        if values.dtype != object:
            column = pl.Series(name, np.ma.getdata(values), nan_to_null=True)
        else:
            # Words such as a status are mostly the same all through a block.
            is_same = bool((values == values[:1]).all())
            cells = (values[:1] if is_same else values).tolist()
            column = pl.Series(name, _as_text(cells) if escapes_formulas else cells, strict=False)
            if len(column) < len(values):
                column = column.new_from_index(0, len(values))
        if np.ma.is_masked(values):
            column = column.scatter(np.flatnonzero(np.ma.getmask(values)), None)
        series.append(column)
    return pl.DataFrame(series)


def _as_text(cells: list[Any]) -> list[Any]:
    """A leading quote keeps a spreadsheet from running a user's name as a formula."""
    risky = {
        cell for cell in set(cells) if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA)
    }
    return [f"'{cell}" if cell in risky else cell for cell in cells] if risky else cells


def csv_bytes(columns: Columns, header: bool = True, separator: str = ",") -> bytes:
    """Floats keep every digit; truth values are `true` and `false`; a missing value is empty."""
    frame = _frame(columns, escapes_formulas=True)
    buffer = io.BytesIO()
    frame.write_csv(buffer, include_header=header, separator=separator)
    return buffer.getvalue()


def csv_pieces(blocks: Iterable[Columns]) -> Iterator[bytes]:
    """One table, a block at a time."""
    return (csv_bytes(block, header=index == 0) for index, block in enumerate(blocks))


def matrix_bytes(values: NDArray[Any]) -> bytes:
    """Rows of numbers with spaces between them, and every digit."""
    import polars as pl

    rows = pl.Series(values).cast(pl.Array(pl.String, values.shape[1])).arr.join(" ")
    return "".join(f"{row}\n" for row in rows).encode()


def json_bytes(columns: Columns) -> bytes:
    """One object a line. Missing and infinite values are `null`."""
    return _frame(columns).write_ndjson().encode()


def horizon_bytes(inline: NDArray[Any], crossline: NDArray[Any], values: NDArray[Any]) -> bytes:
    """Rows of inline, crossline and value, for the traces that have a value."""
    known = np.isfinite(values)
    with np.errstate(over="ignore"):
        z = values[known].astype(np.float32)
    return csv_bytes({"i": inline[known], "x": crossline[known], "z": z}, False, " ")
