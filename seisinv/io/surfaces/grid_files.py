"""Reading ZMAP Plus and Irap classic grids, as Petrel and RMS export them in text."""

import math
import re
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.surfaces.grids import Grid, Nodes, zmap_nodes

_COMMENT = re.compile(r"(?m)^[ \t]*[!+#](?![\d.]).*")
_ZMAP = re.compile(r"(?im)^[ \t]*@(?P<name>[^@\n]*),\s*GRID\s*,.*\n(?P<fields>[^@]*)@.*")
_IRAP = re.compile(r"\s*-996\s+\d+\s+\S+\s+\S+[ \t]*\n(?:\s*\S+){8}(?:\s+0(?:\.0*)?(?=\s)){7}")
_IRAP_HEADER, _IRAP_NULL = 19, 9_999_900
_HEAD = 20_000


class GridFile(NamedTuple):
    format: str
    grid: Grid
    name: str = ""
    comments: str = ""


def is_grid(text: str) -> bool:
    """From the start of a file."""
    head = _with_newlines(text[:_HEAD])
    return bool(_ZMAP.search(head) or _IRAP.match(_COMMENT.sub("", head)))


def parse_grid(text: str, source: str) -> GridFile:
    """Of a text that `is_grid`."""
    text = _with_newlines(text).rstrip("\x1a")
    if header := _ZMAP.search(text, 0, _HEAD):
        grid = _zmap(header["fields"], text[header.end() :], source)
        return GridFile("ZMAP", grid, header["name"], text[: header.start()])
    return GridFile("Irap classic", _irap(text, source))


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _without_comments(text: str) -> str:
    return _COMMENT.sub("", text) if any(mark in text for mark in ("!", "#", "\n+")) else text


def _zmap(header: str, body: str, source: str) -> Grid:
    """The header's limits are those of the outer nodes. Columns run from north to south."""
    lines = [line.split(",") for line in _without_comments(header).splitlines() if line.strip()]
    if len(lines) < 2 or len(lines[0]) < 4 or len(lines[1]) < 6:
        raise InputError(
            f"{source}: a ZMAP header needs a line of width, nulls and decimals, and one of rows, "
            "columns and the limits of x and y. Export the grid again."
        )
    width, null, null_text, decimals = (cell.strip() for cell in lines[0][:4])
    if not re.fullmatch(r"[1-9]\d?,\d{0,2}", f"{width},{decimals}"):
        raise InputError(
            f"{source}: its ZMAP header gives {printable(width[:20])!r} as the width of a value "
            f"and {printable(decimals[:20])!r} as its decimals. Export the grid again."
        )
    rows, columns, west, east, south, north = _numbers(lines[1][:6], source)
    shape = _shape(columns, rows, source)
    body = _without_comments(body)
    cells = body.split()
    if len(cells) < math.prod(shape):  # Numbers that fill their fields touch each other.
        fields = re.findall(f".{{1,{width}}}", body)
        fields = [field.strip() for field in fields if field.strip()]
        cells = fields if len(fields) == math.prod(shape) else cells
    if null_text:
        cells = ["nan" if cell == null_text else cell for cell in cells]
    values = _values(cells, shape, source)
    if null:
        values[np.isclose(values, _numbers([null], source), rtol=1e-6, atol=0)] = np.nan
    if "." not in body:  # As in Fortran, the header then places the decimal point.
        values /= 10.0 ** int(decimals or 0)
    spacing = np.array([east - west, north - south]) / np.subtract(shape, 1)
    return _grid(zmap_nodes(shape, west, north, spacing), values, source)


def _irap(text: str, source: str) -> Grid:
    """x runs fastest, and the grid is turned anticlockwise about the header's pivot."""
    cells = _without_comments(text).split()
    header = _numbers(cells[:_IRAP_HEADER], source)
    _, rows, x_step, y_step, x_first, _, y_first, _, columns, degrees = header[:10]
    pivot = header[10:12]
    shape = _shape(rows, columns, source)
    values = _values(cells[_IRAP_HEADER:], shape, source)
    values[values >= _IRAP_NULL] = np.nan
    turn = np.exp(1j * np.radians(degrees))
    along_x, along_y = np.array([turn.real, turn.imag]), np.array([-turn.imag, turn.real])
    origin = pivot + (x_first - pivot[0]) * along_x + (y_first - pivot[1]) * along_y
    nodes = Nodes(shape, tuple(origin), tuple(y_step * along_y), tuple(x_step * along_x))
    return _grid(nodes, values, source)


def _numbers(cells: list[str], source: str) -> Array:
    try:
        return np.array(cells, float)
    except ValueError as error:
        cell = printable(str(error).partition(": ")[2][:40])
        raise InputError(
            f"{source}: {cell} in the grid is not a number. Export it again, with decimal points."
        ) from None


def _shape(first: float, second: float, source: str) -> tuple[int, int]:
    if not all(2 <= count < 1e9 and count.is_integer() for count in (first, second)):
        raise InputError(
            f"{source}: its header states {first:g} × {second:g} nodes, but a grid needs two or "
            "more each way. Export it again."
        )
    return int(first), int(second)


def _values(cells: list[str], shape: tuple[int, int], source: str) -> Array:
    if len(cells) != math.prod(shape):
        raise InputError(
            f"{source}: its header states {shape[0]:,} × {shape[1]:,} nodes, but it holds "
            f"{len(cells):,} values. If it was cut short, copy or export it again."
        )
    return _numbers(cells, source).reshape(shape)


def _grid(nodes: Nodes, values: Array, source: str) -> Grid:
    is_on_a_map = (np.abs([nodes.origin, *nodes.steps]) < 1e9).all()
    if not (is_on_a_map and abs(np.linalg.det(nodes.steps)) > 1e-18):
        raise InputError(
            f"{source}: its header gives the grid no extent on a map. Export it again."
        )
    return Grid(nodes, values)
