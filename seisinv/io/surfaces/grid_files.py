"""Reading ZMAP Plus, CPS-3 and Irap grids, as Petrel, RMS and GDAL export them."""

import math
import re
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.files import as_text
from seisinv.io.surfaces.grids import Grid, Nodes, zmap_nodes
from seisinv.io.tables.table import without_nulls

_COMMENT = re.compile(r"(?m)^[ \t]*[!+#](?![\d.]).*")
_ZMAP = re.compile(r"(?im)^[ \t]*@(?P<name>[^@\n]*),\s*GRID\s*,.*\n(?P<fields>[^@]*)@.*")
_IRAP = re.compile(r"\s*-996\s+\d+\s+\S+\s+\S+[ \t]*\n(?:\s*\S+){8}(?:\s+0(?:\.0*)?(?=\s)){7}")
_IRAP_HEADER, _IRAP_NULL = 19, 9_999_900
_IRAP_BINARY = bytes.fromhex("00000020 fffffc1c")
_CPS3 = re.compile(r"(?m)\A\s*FSASCI\b.*?(\S+) *$")
_UNREAD = {"Surfer": re.compile(r"DSAA\s"), "Esri ASCII": re.compile(r"(?i)\s*ncols\s+\d")}
_HEAD = 20_000


class GridFile(NamedTuple):
    format: str
    grid: Grid
    name: str = ""
    comments: str = ""


def parse_grid(data: bytes, source: str) -> GridFile | None:
    """`None` for a text that is no grid."""
    if data.startswith(_IRAP_BINARY):
        return GridFile("Irap binary", _irap(*_irap_records(data, source), source))
    head = _with_newlines(as_text(data[:_HEAD], source))
    if name := next((name for name, start in _UNREAD.items() if start.match(head)), None):
        raise InputError(f"{source} is a grid in {name} format. Export it as ZMAP, CPS-3 or Irap.")
    zmap, cps3 = _ZMAP.search(head), _CPS3.match(head)
    if not (zmap or cps3 or _IRAP.match(_COMMENT.sub("", head))):
        return None
    text = _with_newlines(as_text(data, source)).rstrip("\x1a")
    if zmap:
        comments = text[: zmap.start()]
        grid = _zmap(comments, zmap["fields"], text[zmap.end() :], source)
        return GridFile("ZMAP", grid, zmap["name"], comments)
    if cps3:
        return GridFile("CPS-3", _cps3(text, cps3[1], source))
    numbers = _numbers(_without_comments(text).split(), source)
    return GridFile("Irap classic", _irap(numbers[:_IRAP_HEADER], numbers[_IRAP_HEADER:], source))


def _with_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _without_comments(text: str) -> str:
    return _COMMENT.sub("", text) if any(mark in text for mark in ("!", "#", "\n+")) else text


def _zmap(comments: str, header: str, body: str, source: str) -> Grid:
    """The header's limits are those of the outer nodes, but from GDAL those of their cells."""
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
    is_gdal = null == "-1g" or "Created by GDAL" in comments
    if null == "-1g":  # GDAL loses some nulls so. One that is not usual shows by its sign.
        values = without_nulls(values)
        if (values < 0).any() and (values > 0).any():
            raise InputError(f"{source}: its header's null is '-1g'. Write the null value there.")
    elif null:
        values[np.isclose(values, _numbers([null], source), rtol=1e-6, atol=0)] = np.nan
    if "." not in body:  # As in Fortran, the header then places the decimal point.
        values /= 10.0 ** int(decimals or 0)
    spacing = np.array([east - west, north - south]) / np.subtract(shape, not is_gdal)
    inset = spacing / 2 * is_gdal
    return _grid(zmap_nodes(shape, west + inset[0], north - inset[1], spacing), values, source)


def _cps3(text: str, null: str, source: str) -> Grid:
    """The nodes are in ZMAP's order."""
    keys = {key: rest.split() for key, rest in re.findall(r"(?m)^(FS[A-Z]{4})(.*)", text)}
    stated = _numbers([*keys.get("FSNROW", [])[:2], *keys.get("FSLIMI", [])[:4], null], source)
    if len(stated) < 7:
        raise InputError(f"{source}: a CPS-3 header needs FSLIMI and FSNROW. Export it again.")
    rows, columns, west, east, south, north, _ = stated
    shape = _shape(columns, rows, source)
    values = _values(re.sub(r"(?m)^(?:FS|->|!).*", "", text).split(), shape, source)
    values[np.isclose(values, stated[-1], rtol=1e-6, atol=0)] = np.nan
    spacing = np.array([east - west, north - south]) / np.subtract(shape, 1)
    return _grid(zmap_nodes(shape, west, north, spacing), values, source)


def _irap_records(data: bytes, source: str) -> tuple[Array, Array]:
    """The header in the order of the text form, and the values, from Fortran's records."""
    if len(data) < 100:
        raise InputError(f"{source} ends within its Irap header. Copy or export it again.")
    words = np.frombuffer(data, ">i4", len(data) // 4)
    is_value, at = np.ones(len(words), bool), 0
    while at < len(words):  # Each record has its length in bytes before and after it.
        end = at + max(int(words[at]), 0) // 4 + 2
        is_value[at], is_value[end - 1 : end], at = False, False, end
    whole, real = words[is_value], words.view(">f4")[is_value]
    header = np.r_[whole[:2], real[6:8], real[2:6], whole[8:9], real[9:12]]
    return header, real[_IRAP_HEADER:].astype(float)


def _irap(header: Array, values: Array, source: str) -> Grid:
    """x runs fastest, and the grid is turned anticlockwise about the header's pivot."""
    _, rows, x_step, y_step, x_first, _, y_first, _, columns, degrees = header[:10]
    pivot = header[10:12]
    shape = _shape(rows, columns, source)
    values = _values(values, shape, source)
    values[values >= _IRAP_NULL] = np.nan
    turn = np.exp(1j * np.radians(degrees))
    along_x, along_y = np.array([turn.real, turn.imag]), np.array([-turn.imag, turn.real])
    origin = pivot + (x_first - pivot[0]) * along_x + (y_first - pivot[1]) * along_y
    nodes = Nodes(shape, tuple(origin), tuple(y_step * along_y), tuple(x_step * along_x))
    return _grid(nodes, values, source)


def _numbers(cells: list[str] | Array, source: str) -> Array:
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


def _values(cells: list[str] | Array, shape: tuple[int, int], source: str) -> Array:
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
