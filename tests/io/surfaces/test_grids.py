"""ZMAP, CPS-3 and Irap grids, read and written."""

import struct

import numpy as np
import pytest

from seisinv.errors import InputError
from seisinv.io.surfaces.grid_files import parse_grid
from seisinv.io.surfaces.grids import zmap_bytes

ZMAP = """! Columns run from the north
@top HEADER, GRID, 2
  8, -9999.0, , 2, 1
  3, 2, 100.0, 110.0, 200.0, 240.0
  0.0, 0.0, 0.0
@
+ a remark
 1003.00 1002.00
 1001.00
 -9999.0 1005.00
 1004.00
"""
IRAP = """-996 3 10.0 20.0
100.0 110.0 200.0 240.0
2 0.0 100.0 200.0
0 0 0 0 0 0 0
1001.0 1004.0 1002.0 1005.0
1003.0 9999900.0
"""
CPS3 = """FSASCI 0 1 "COMPUTED" 0 0.1E+31
FSATTR 0 0
FSLIMI 100 110 200 240 1001 1005
FSNROW 3 2
FSXINC 10 20
->MSMODL: top
1003 1002 1001
0.1E+31 1005 1004
"""
GDAL = ZMAP.replace("100.0, 110.0, 200.0, 240.0", "95, 115, 190, 250")
RECORDS = [
    struct.pack(">2i6f", -996, 3, 100, 110, 200, 240, 10, 20),
    struct.pack(">i3f", 2, 0, 100, 200),
    bytes(28),
    struct.pack(">4f", 1001, 1004, 1002, 1005),
    struct.pack(">2f", 1003, 1e30),
]
BINARY = b"".join(len(each).to_bytes(4) + each + len(each).to_bytes(4) for each in RECORDS)


def at(text, *points):
    data = text if isinstance(text, bytes) else text.encode()
    return parse_grid(data, "grid").grid.at(*np.array(points, float).T)


@pytest.mark.parametrize(
    "text",
    [
        ZMAP,
        ZMAP.replace("\n", "\r\n"),
        ZMAP.replace("-9999.0, ,", ", NULL,").replace("-9999.0", "NULL"),
        ZMAP.replace("-9999.0", "0.1000000E+31"),
        ZMAP.replace(" 100", "0100").replace(" 0100.0", " 100.0").replace(",0100", ", 100"),
        ZMAP.replace(".00", "00").replace("-9999.0", "-999900"),
        IRAP,
        BINARY,
        CPS3,
        CPS3.encode("utf-16"),
        "! Created by GDAL.\n" + GDAL,
        GDAL.replace("-9999.0,", "-1g,").replace("-9999.0", "-3.402823E+38"),
        IRAP.replace("\n", "\r"),
    ],
)
def test_bilinear_between_nodes_but_not_beside_a_null_or_past_the_rim(text):
    found = at(text, (100, 240), (110, 200), (102, 205), (105, 230), (112, 200), (99.9, 200))
    np.testing.assert_allclose(found, [1003, 1004, 1001.85, np.nan, np.nan, 1001])


def test_an_irap_grid_turns_anticlockwise_about_its_pivot():
    turned = IRAP.replace("2 0.0 100.0", "2 90.0 100.0")
    np.testing.assert_allclose(at(turned, (100, 210), (60, 200)), [1004, 1003])
    elsewhere = IRAP.replace("2 0.0 100.0", "2 90.0 0.0")
    np.testing.assert_allclose(at(elsewhere, (0, 300), (0, 310)), [1001, 1004])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ZMAP.removesuffix(" 1004.00\n"), "2 × 3 nodes, but it holds 5"),
        (IRAP.replace("1002.0", "1002,0"), "'1002,0' in the grid"),
        (IRAP.replace("10.0 20.0", "0 20.0"), "no extent"),
        (ZMAP.replace("3, 2,", "6, 1,"), "two or more"),
        (ZMAP.replace(", 200.0, 240.0", ""), "ZMAP header"),
        (GDAL.replace("-9999.0,", "-1g,").replace("-9999.0", "-32767.0"), "null is '-1g'"),
        (BINARY[:-16], "3 × 2 nodes, but it holds 4"),
        (BINARY[:60], "Irap header"),
        (CPS3.replace("FSNROW 3 2\n", ""), "CPS-3 header"),
        ("DSAA\n2 2\n0 1\n0 1\n5 6\n5 6\n5 6\n", "Surfer"),
        ("ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 5\n1 2 3\n", "Esri"),
    ],
)
def test_a_spoilt_grid_is_refused_by_cause(text, message):
    with pytest.raises(InputError, match=message):
        at(text, (100, 200))


def plane(x, y):
    return 1200 + 0.01 * (x - 500_000) - 0.03 * (y - 6_000_000)


def written(steps):
    """A plane with one hole: the bins' x and y, their values, and the grid in the file."""
    origin = (500_000.0, 6_000_000.0)
    x, y = (origin + np.indices((20, 31)).reshape(2, -1).T @ steps).T
    values = plane(x, y).reshape(20, 31)
    values[8, 9] = np.nan
    text = zmap_bytes("top, map", values, origin, np.array(steps)).decode()
    return x, y, values.ravel(), parse_grid(text.encode(), "map").grid


@pytest.mark.parametrize(
    "steps", [[[0, 25], [12.5, 0]], [[-25, 1e-9], [0, 12.5]], [[0, -25], [-25, 0]]]
)
def test_a_survey_along_the_axes_keeps_its_bins(steps):
    x, y, values, grid = written(steps)
    assert grid.values.size == values.size
    np.testing.assert_allclose(grid.at(x, y), values, atol=1e-3)


@pytest.mark.parametrize("steps", [[[-7, 24], [24, 7]], [[15, 20], [10, -7.5]]])
def test_a_rotated_survey_is_resampled(steps):
    x, y, values, grid = written(steps)
    found = grid.at(x, y)
    assert np.isnan(found[np.isnan(values)]).all() and np.isfinite(found).mean() > 0.8
    # Beside a null, a value may be that of a point a tenth of a bin away.
    assert np.nanmax(np.abs(found - values)) < 0.15 and np.nanmedian(np.abs(found - values)) < 1e-3
    assert np.isnan(grid.values[[0, 0, -1, -1], [0, -1, 0, -1]]).all()


def test_seven_digits_of_any_size_are_written():
    values = np.array([[0, -1e-12, 9.9999999, 9.999999], [1000, -123456789, 1e-40, np.inf]])
    text = zmap_bytes("map", values, (0, 0), np.array([[1, 0], [0, -1]])).decode()
    assert text.split("@\n")[1].split() == [
        f"{value:.6E}" for value in [0, -1e-12, 10, 9.999999, 1000, -123456789, 0, -99999]
    ]
