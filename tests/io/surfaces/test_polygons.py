import numpy as np
import pytest

from seisinv.config.values import Source
from seisinv.errors import InputError
from seisinv.io.surfaces.polygons import read_polygon
from tests.helpers import write

CORNERS = [[500000.5, 6700000], [500400, 6700000], [500400, 6700300], [500000.5, 6700350]]
END = "999.0 999.0 999.0\n"


def rows(form, corners=CORNERS):
    return "".join(form.format(x=x, y=y, n=n) + "\n" for n, (x, y) in enumerate(corners, 1))


def read(text):
    return read_polygon(Source(write("area.txt", text)), None)


@pytest.mark.parametrize(
    "text",
    [
        rows("{x} {y}"),
        rows("{x},{y}", CORNERS + CORNERS[:1]),
        rows("{x} {y} -1200", CORNERS + CORNERS[:1]) + END,
        rows("{x} {y}") + END,
        rows("{n} {x} {y}"),
        rows("{x} {y}").replace("\n", "\n\n", 1),
        rows('"Lead A" {x} {y} 0'),
        "Northing;Easting\n" + rows("{y};{x}").replace(".", ","),
        "poly_id,vertex,X_UTM,Y_UTM\n" + rows("1,{n},{x},{y}"),
    ],
)
def test_every_form_gives_the_same_corners(text):
    assert read(text).tolist() == CORNERS


def test_an_array_serves_too():
    assert read_polygon(Source(np.array(CORNERS)), None).tolist() == CORNERS


OTHER = np.add(CORNERS, 1000).tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("{x} {y} 0") + END + rows("{x} {y} 0", OTHER) + END, "several.*line 6"),
        (rows("{x} {y}", CORNERS + CORNERS[:1] + OTHER), "several.*line 6"),
        (rows("{x} {y}") + "\n" + rows("{x} {y}", OTHER), "several.*line 6"),
        (rows("A {x} {y}") + rows("B {x} {y}", OTHER), "several.*line 5"),
        ("polygon x y\n" + rows("1 {x} {y}") + rows("2 {x} {y}", OTHER), "several.*line 6"),
        (rows("{x} {y}", CORNERS[:2] + CORNERS[:1]), "2 corners"),
        (END, "0 corners"),
        ("0 0\n1 1\n2 2\n", "no area"),
        (rows("{x} {y}").replace("6700300", "NA"), "line 3"),
        ("inline crossline\n" + rows("{x} {y}"), "needs x and y"),
        (rows("1 {n} {x} {y}"), "4 columns"),
    ],
)
def test_what_is_not_one_polygon_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
