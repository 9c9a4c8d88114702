"""Deviation surveys as they are exported. The hole is an arc that heads 30° east of north."""

import numpy as np
import pytest

from seisinv.config.values import Source
from seisinv.errors import InputError
from seisinv.io.wells.deviation import read_deviation
from tests.helpers import write

RADIUS, WELLHEAD, KB = 1500, (450_000, 6_700_000), 25


def place(measured):
    aside = RADIUS * (1 - np.cos(measured / RADIUS))
    return aside / 2, aside * 0.75**0.5, RADIUS * np.sin(measured / RADIUS)


def rows(form, start=0):
    """A name in capitals is in feet."""
    lines = []
    for md in np.arange(start, 1801.0, 60):
        e, n, v = place(md)
        values = {"md": md, "e": e, "n": n, "v": v, "z": KB - v}
        values |= {"x": WELLHEAD[0] + e, "y": WELLHEAD[1] + n}
        values |= {name.upper(): value / 0.3048 for name, value in values.items()}
        values |= {"i": np.degrees(md / RADIUS), "r": md / RADIUS}
        lines.append(form.format(**{name: round(each, 4) for name, each in values.items()}) + "\n")
    return "".join(lines)


def read(text, logs):
    return read_deviation(Source(write("well.dev", text)), logs, KB, None, WELLHEAD)


PETREL = (
    "# WELL NAME: 1/2-11 A\n# WELL HEAD X-COORDINATE: 450000 (m)\n"
    "# WELL DATUM (KB, from MSL): 82 (ft)\n"
    "# MD AND TVD ARE REFERENCED (=0) AT WELL DATUM\n# DEPTH (Z, tvd_z) GIVEN IN {}-UNITS\n#=====\n"
)
FORMS = {
    "bare": rows("{md} {i} 30"),
    "a title": "Deviation survey\nKB: 25 m\n" + rows("{md} {i} 30"),
    "pages": "MD INC AZI\n" + rows("{md} {i} 30").replace("\n600", "\nMD INC AZI\n600"),
    "decimal commas": rows("{md} {i} 30.0").replace(".", ","),
    "upwards": "".join(rows("{md} {i} 30").splitlines(True)[::-1]),
    **{
        name: f"{name},Inclination ( deg ),Azimuth (°)\n" + rows("{MD},{i},30")
        for name in ("Measured Depth ( ft )", "MD (usft)", "MD [ftUS]", "Depth (ft RKB)", "md_ft")
    },
    "a row of units": "MD INC AZI\nftRKB deg deg\n" + rows("{MD} {i} 30"),
    "a short row of units": "MD INC AZI DLS\nft deg deg\n" + rows("{MD} {i} 30 1"),
    "radians": "MD,Inc (rad),Azi (deg)\n" + rows("{md},{r},30"),
    "feet in Petrel's comments": PETREL.format("ft")
    + "MD X Y Z TVD AZIM INCL\n#=====\n"
    + rows("{MD} {x} {y} {Z} {V} 30 {i}"),
    "two norths": PETREL.format("m") + "MD AZIM_TN INCL AZIM_GN\n" + rows("{md} 33 {i} 30"),
    "true north and places": "MD,Inc,Azimuth (true),X,Y\n" + rows("{md},{i},33,{x},{y}"),
    "wells first": "Borehole,MD,INC,AZI\n" + rows("B,{md},9,9") + rows("1/2-11 A,{md},{i},30"),
    "wells last": "MD INC AZI Slot\n" + rows("{md} 9 9 B") + rows("{md} {i} 30 1/2-11 A"),
    "notes": ",,,\n,Survey 2,,\n,MD,Inc,Azi\n"
    + rows(",{MD},{i},30")
    + ',"Lengths are feet.\nOK",,',
    "remarks": "MD,INC,AZI,Tool,DLS\n" + rows("{md},{i},30,MWD,1"),
    "tied in": "MD,INC,AZI,TVD,+N/-S,+E/-W\n" + rows("{md},{i},30,{v},{n},{e}", 900),
    "tied in, in feet": "MD (ft),INC,AZI,TVD,NS,EW\n" + rows("{MD},{i},30,{V},{N},{E}", 900),
    "tied in on the map": "MD,INC,AZI,TVDSS,X,Y\n" + rows("{md},{i},30,{z},{x},{y}", 900),
    "points": "WELLNAME: '1/2-11 A'\n# X Y TVDMSL MDRKB\n" + rows("{x} {y} {z} {md}") + "-999\n",
    "points on a map in feet": "MD (m),TVD,Easting,Northing\n" + rows("{md},{v},{X},{Y}"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_hole(form, logs):
    hole, measured = read(FORMS[form], logs), np.array([1410.0, 1590])
    down = hole.down(measured)
    np.testing.assert_allclose([*hole.offsets(down).T, down], place(measured), atol=0.6)


def test_a_tie_in_overrules_the_hole_that_would_be_guessed_above_it(logs):
    hole = read("MD,INC,AZI,TVD,NS,EW\n900,0,0,850,-120,200\n1800,0,0,1750,-120,200\n", logs)
    down = hole.down(np.array([1500.0]))
    assert [*hole.offsets(down)[0], *down] == pytest.approx([200, -120, 1450])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MD,INC,AZI\n" + rows("{md},{i},30", 900), "starts at 900 m, where the hole leans"),
        ("MD,INC,AZIM_TN\n" + rows("{md},{i},33"), "not from the grid's north"),
        ("MD,INC,AZI,X,Y\n" + rows("{MD},{i},30,{x},{y}"), r"such as MD \(ft\)"),
        ("MD,INC,AZI,X,Y\n" + rows("{md},{i},210,{x},{y}"), "X and Y disagree"),
        (rows("{md} {i} 30") + rows("{md} {i} 60"), "line 32: the measured depth turns back"),
        ("Well,MD,INC,AZI\n" + rows("Auk 3,{md},{i},30"), "is of Auk 3"),
        ("# WELL NAME: Auk 3\n" + rows("{md} {i} 30"), "is of Auk 3"),
        (rows("{md} {i} 30").replace("1800.0", "18oo"), "line 31: '18oo' is not a number"),
        (rows("{md} {i} 30") + "1860", "line 32: the row has 1"),
        ("MD,INC,AZI\n0,O,O\n" + rows("{md},{i},30", 60), "line 2: 'O' is not a number"),
        (rows("{md} {i} 30").replace("68.7549", "-999"), "line 31: .* inclination"),
        (rows("{x} {y} {v} {md}"), "4 columns and no heading"),
    ],
)
def test_a_hole_in_doubt_is_refused_by_cause(text, message, logs):
    with pytest.raises(InputError, match=message):
        read(text, logs)
