"""Formation tops as they are exported."""

import pytest

from seisinv.errors import InputError
from seisinv.io.wells.tops import read_tops
from tests.helpers import write

FEET = 1510.5 / 0.3048
PETREL = "VERSION 2\nBEGIN HEADER\nZ\nMD\nType\nSurface\nWell\nEND HEADER\n"


def hugin(text, logs, decimal=None):
    tops = read_tops(write("tops.txt", text), logs, decimal)
    return tops.depth_m("top hugin"), tops.kind


@pytest.mark.parametrize(
    "text",
    [
        "Name;MD\n;m\nDraupne;\nTop Hugin;1.510,5\n",
        "Top Hugin 1510.5\nSleipner 1530\n",
        "Top Hugin 1510,5\nSleipner 1530,0\n",
        "Well tops from the final report\nTop Hugin 1510.5\nSleipner 1530\n",
        "Zone 1\t1400\nTop Hugin\t1510.5\nZone 2\t1530\n",
        "Formation;MD (m)\nTop Hugin;1510,5\nSleipner;1530\n",
        "Well,Surface,TVDSS,MD\n1/21-1 A,Top Hugin,1,2\n1_2-11A,TOP_HUGIN,1480,1510.5\n",
        "Well,Surface,MD\nNO 1/2-11 A,Top Hugin,1510.5\n",
        "Well,Surface,MD\nSmith #1,Top Hugin,1400\n1/2-11 A,Draupne,1490\n,Top Hugin,1510.5\n",
        "uwi,form,depth\n03301789,Top Hugin,1400\n0330178,Top Hugin,1510.5\n",
        f"Depth (ft)   Name\n{FEET}   Top Hugin\n",
        f"Formation,Top MD [ftUS],Base MD [ftUS]\nTop Hugin,{FEET},6000\n",
        f"Well tops\nAll depths are in feet\n\nFormation  MD\nTop Hugin  {FEET}\n",
        f"Formation,MD\n,ft\nTop Hugin,{FEET}\n",
        "KB (ft),78\nGL (ft),3\nFormation,MD,Remark\nTop Hugin,1510.5,firm\nSleipner,1530\n",
        "top,base,formation\n1510.5,1530,Top Hugin\n1530,1700,Sleipner\n",
        f"Name,Top,Base,Unit\nTop Hugin,{FEET},6000,ft\nSleipner,6000,6100,ft\n",
        "Top,MD\nTop Hugin,1510.5\nSleipner,not reached\n",
        "# MD(m)\tTVD(m)\tTVDSS(m)\tName\n1510.5\t1500\t1470\tTop_Hugin\n",
        '"Formation" "MD"\n"1" "Draupne" 1490\n"2" "Top Hugin" 1510.5\n',
        "~V\nVERS. 2.0 :\n~Tops\n#NAME   DEPTH:\n Top Hugin    1510.5:\n~A\n1400 300\n",
        PETREL + '-1480 1510.5 Horizon "Top Hugin" "1/2-11 A"\n',
        f'# Unit in depth: ft\n{PETREL}-4800 {FEET} Horizon "Top Hugin" "1/2-11 A"\n',
    ],
)
def test_every_form_gives_the_same_depth(text, logs):
    assert hugin(text, logs) == (pytest.approx(1510.5), "md")


@pytest.mark.parametrize(
    "heading", ["Subsea", "TVDSS", "SSTVD", "Depth (m MSL)", "Top (mTVDSS)", "Elevation", "Z"]
)
@pytest.mark.parametrize("sign", ["", "-"])
def test_depths_from_sea_level_are_known_as_such(heading, sign, logs):
    assert hugin(f"Formation,{heading}\nTop Hugin,{sign}1480\n", logs) == (1480, "tvdss")


def test_a_top_above_sea_level_keeps_its_sign(logs):
    assert hugin("Name,TVDSS\nTop Hugin,-20\nSleipner,50\nSkagerrak,90\n", logs) == (-20, "tvdss")


def test_a_comma_before_three_digits_needs_saying(logs):
    text = 'Formation,MD\nTop Hugin,"1,510"\n'
    assert hugin(text, logs, "point") == (1510, "md")
    with pytest.raises(InputError, match=r"text\.decimal"):
        hugin(text, logs)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PETREL + '-999 -999 Horizon "Top Hugin" "1/2-11 A"\n', "line 9: .* null"),
        ("Formation,MD\nDraupne,1490\nTop Hugin,\n", "line 3: .* empty"),
        ("Formation,MD\nDraupne,1490\nTop Hugin,15l0\n", "line 3: '15l0' is not a number"),
        ("Formation,MD\nTop Hugin,15l0\nDraupne,1490\n", "line 2: '15l0' is not a number"),
        ("Formation,MD\nTop Hugin,1,510\n", "line 2: the row has 3 values"),
        ("Well,Formation,MD\nAuk 3,Top Hugin,1510\n", "is of Auk 3, but .* 1/2-11 A"),
        ("Formation,TWT (ms)\nTop Hugin,1510\n", "--zone TOP BASE"),
        ("Formation,Top (ms)\nTop Hugin,1510\n", "--zone TOP BASE"),
        ("Formation,Thickness\nTop Hugin,1510\n", "is headed Formation, Thickness"),
        ("Formation,Depth below seabed\nTop Hugin,1510\n", "MD, TVD or TVDSS"),
        ("# Depths are TVDSS\nName,Depth\nTop Hugin,1510\n", "speaks of TVDSS"),
        ("Well,Top,MD\n1/2-11 A T2,Top Hugin,1510\n", "is of 1/2-11 A T2"),
        ("Top Hugin,-1480\nSleipner,-1500\n", "negative depths"),
        ("Auk 3,Top Hugin,1510\n", "3 columns and no heading"),
        ("Top Hugin 1510\nTop Hugin 1550\n", "both 1510 and 1550"),
        ("Draupne 1490\n", "Choose among Draupne"),
    ],
)
def test_a_top_in_doubt_is_refused_by_cause(text, message, logs):
    with pytest.raises(InputError, match=message):
        hugin(text, logs)
