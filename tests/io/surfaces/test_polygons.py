import json

import numpy as np
import pytest

from seisinv.appraisal.regions import inside_polygon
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
        rows("1 {n} {x} {y}"),
        "0,1\n" + rows("{x},{y}"),
        "4,1\n" + rows("{x},{y}"),
        '5 0 "Lead A"\n' + rows("{x} {y} -1200", CORNERS + CORNERS[:1]),
        "X_UTME,Y_UTMN,Z_TVDSS,POLY_ID\n" + rows("{x},{y},1500.0,0.0", CORNERS + CORNERS[:1]),
        "ID,X,Y,Licence\n" + rows("{n},{x},{y},PL 001") + ",,,\nDigitised in May,,,\n",
        rows("{x} {y}", [each for each in CORNERS + CORNERS[:1] for _ in range(2)]),
        json.dumps({"type": "Polygon", "coordinates": [CORNERS + CORNERS[:1]]}),
    ],
)
def test_every_form_gives_the_same_corners(text):
    assert read(text).tolist() == CORNERS


def test_an_array_serves_too():
    assert read_polygon(Source(np.array(CORNERS)), None).tolist() == CORNERS


OTHER = np.add(CORNERS, 1000).tolist()
INNER = [[500100, 6700100], [500200, 6700100], [500200, 6700200], [500100, 6700200]]
ZMAP = "! Licence\n@LINES, DATA, 80, 1\n" + "".join(
    f"{name}, {n}, {n}, 1, 1, 20,, 1.0E+30,,, 4, 0\n"
    for n, name in enumerate(["X (EASTING)", "Y (NORTHING)", "SEG I.D."], 1)
)


def geojson(*polygons):
    shapes = [{"type": "Polygon", "coordinates": rings} for rings in polygons]
    features = [{"type": "Feature", "geometry": shape} for shape in shapes]
    return json.dumps({"type": "FeatureCollection", "features": features})


def inside(text):
    """For the middle of each ring, a point between them, and one near the first's rim."""
    x, y = np.add([150, 1150, 700, 50], [[500_000], [6_700_000]])
    return inside_polygon(x, y, read(text)).tolist()


@pytest.mark.parametrize(
    "text",
    [
        rows("{x} {y} 0") + END + rows("{x} {y} 0", OTHER) + END,
        rows("{x} {y}", CORNERS + CORNERS[:1] + OTHER[::-1]),
        rows("A {x} {y}") + rows("B {x} {y}", OTHER),
        "polygon x y\n" + rows("1 {x} {y}") + rows("2 {x} {y}", OTHER),
        "X,Y,Z,ID\n" + rows("{x},{y},1500,7") + rows("{x},{y},1500,301", OTHER),
        "X,Y,Prospect\n" + rows("{x},{y},Auk") + rows("{x},{y},Tern", OTHER),
        rows("{x} {y} 1500 1") + rows("{x} {y} 1500 2", OTHER),
        "4,1\n" + rows("{x},{y}") + "4,1\n" + rows("{x},{y}", OTHER),
        ZMAP + "@\n" + rows("{x} {y} 1") + rows("{x} {y} 2", OTHER),
        'FFASCI 0 1 "LINES" 0 1e+30\n->1\n'
        + rows("{x} {y} 0")
        + "->2\n"
        + rows("{x} {y} 0", OTHER),
        geojson([CORNERS], [OTHER[::-1]]),
    ],
)
def test_several_rings_hold_what_each_does_and_nothing_between(text):
    assert inside(text) == [True, True, False, True]


def test_a_hole_is_left_out_and_an_overlap_is_not():
    assert inside(geojson([CORNERS, INNER])) == [False, False, False, True]
    assert inside(geojson([CORNERS], [INNER])) == [True, False, False, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("{x} {y}", [CORNERS[n] for n in (0, 1, 3, 2)]), r"\[500400.0, 6700000.0\].* cross"),
        (geojson([[CORNERS[n] for n in (0, 2, 1, 3)]]), "cross"),
        ("0 0\n1 1\n2 2\n2 0\n1 1\n0 2\n", "cross"),
        (rows("{x} {y}") + "\n" + rows("{x} {y}", OTHER), "line 6: another polygon may start"),
        (rows("{x} {y} 1500") + rows("{x} {y} 1600", OTHER), "line 5: another polygon may start"),
        (rows("A {x} {y}") + rows("B {x} {y}", INNER), "within another"),
        ("5,1\n" + rows("{x},{y}"), "line 1: .* nowhere near"),
        (rows("{x} {y}", CORNERS[:2] + CORNERS[:1]), "2 corners"),
        (END, "0 corners"),
        ("0 0\n1 1\n2 2\n", "no area"),
        (rows("{x} {y}").replace("6700300", "NA"), "line 3"),
        (rows("{x} {y}").replace("6700350", "67oo350"), "line 4"),
        ("inline crossline\n" + rows("{x} {y}"), "needs x and y"),
        ("Lon,Lat\n1.1,60.1\n1.2,60.1\n1.2,60.3\n", "needs x and y"),
        ('{"type": "Point", "coordinates": [1, 2]}', "not GeoJSON of polygons"),
    ],
)
def test_what_outlines_no_certain_area_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        read(text)
