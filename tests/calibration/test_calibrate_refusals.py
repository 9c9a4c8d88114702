"""What `calibrate` cannot use, it refuses with the cause."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import tie_wells
from tests.helpers import write, write_segy

pytestmark = pytest.mark.usefixtures("small_ensemble")

BLIND = "--polarity normal --set prior.variance=0.01"
WELL = "trace0.txt --well well0.las"
PLACED = "--well well0.las --at 10,200"
IN_LINE = f"line.sgy {PLACED}"


def of_well(keys):
    return f"trace0.txt --set 'calibration.wells=[{{{keys}}}]'"


def of_class(name, classes):
    well = f"las: well0.las, zone: [1400, 1430], zone_class: {name}"
    return f"{of_well(well)} --window 1300 1600 --set 'zones.classes={classes}'"


@pytest.fixture(autouse=True)
def files(scratch):
    made = tie_wells.synthetic_well(Path())
    times, trace = np.loadtxt(made.trace).T
    write_segy("line.sgy", np.tile(trace, (3, 1)))
    write_segy("unplaced.sgy", np.tile(trace, (3, 1)), CDP_X=0, CDP_Y=0)
    write_segy("dead.sgy", np.zeros((3, 250)))
    write_segy("muted.sgy", np.tile(trace * (times > 1800), (3, 1)))
    write_segy("white.sgy", np.random.default_rng(0).standard_normal((200, 250)))
    write("far.dat", "inline crossline twt\n10 202 1500\n10 204 1500\n")
    write("tops.csv", "Formation,MD\nTop,1500\nBase,1550\n")
    np.savetxt("zeros.txt", np.zeros(101))
    np.savetxt("late.txt", np.column_stack([times + 3000, trace]))
    depth, sonic, density, time = np.loadtxt(made.las, skiprows=11).T
    known = {"DEPT.m": depth, "TWT.ms": time}
    tie_wells.write_las(Path("no-sonic.las"), known | {"RHOB.g/cm3": density})
    tie_wells.write_las(Path("impedance.las"), known | {"AI.m/s*g/cm3": 1e6 / sonic * density})
    tie_wells.write_las(Path("flat.las"), known | {"DT.us/m": 0 * sonic + 330})


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("line.sgy", "Without a well|--polarity|prior.variance"),
        (f"line.sgy {BLIND} --no-stretch", "calibration.stretch|--well"),
        (f"line.sgy {BLIND} --background-horizon far.dat", "prior.horizons|--well"),
        (f"line.sgy {BLIND} --window 1000 1100", "40 samples|Widen"),
        (f"dead.sgy {BLIND}", "No trace is live"),
        (f"white.sgy {BLIND}", "flat|noise"),
        ("zeros.txt --operator data/A.txt", "No trace is live"),
        ("line.sgy --angles 8", "calibrated at a well"),
        (f"line.sgy {IN_LINE}", "one seismic file|--angles"),
        (of_well("las: [1, 2]"), "calibration.wells.las|LAS file"),
        (of_well("las: well0.las, x: 5"), "well0.las|only one of x and y"),
        (f"{WELL} --zone 1400 1430 --zone-depth 1500 1550", "both zone and zone_depth"),
        (f"{WELL} --tops tops.csv", "only one of tops and zone_tops"),
        (f"{WELL} --zone-tops Top Base", "only one of tops and zone_tops"),
        (f"{WELL} --zone-depth 1550 1500", "zone_depth [1550, 1500]|top first"),
        (f"{WELL} --zone-depth 6000 6100", "not within the logs| m."),
        (f"{WELL} --zone 1400 1430 --window 1500 1900", "1400 to 1430 ms|1500 to 1900 ms"),
        (f"{WELL} --zone 1430 1400", "zone [1430, 1400]|top first"),
        (f"{WELL} --zone 2100 2130", "2100 to 2130 ms|both log and seismic|1000 to 1996 ms"),
        (f"{WELL} --window 1400 1500", "1400 to 1500 ms|40 samples|--window"),
        ("trace0.txt --well no-sonic.las", "no-sonic.las|no sonic|--sonic"),
        ("trace0.txt --well flat.las", "flat.las|do not vary"),
        ("late.txt --well well0.las", "well0.las|4000 to 4996 ms|time-depth"),
        ("dead.sgy --well well0.las --at 10,200", "well0.las|dead"),
        ("line.sgy --well well0.las", "3 traces|--inline"),
        ("unplaced.sgy --well well0.las --xy 500000,6000000", "no map coordinates|segy.x_byte"),
        ("line.sgy --well well0.las --xy 400000,6000000", "nowhere within 100 m"),
        (f"{IN_LINE} --xy 500040,6000030", "x and y|inline and crossline"),
        (
            f"{IN_LINE} --set 'window={{horizon: far.dat, from: -100, to: 100}}'",
            "window.horizon has no pick at well0.las",
        ),
        (f"{IN_LINE} --background-horizon far.dat", "prior.horizons has no pick at well0.las"),
        (f"line.sgy muted.sgy {PLACED} --angles 8,30", "30° is dead or muted"),
        (f"line.sgy dead.sgy {PLACED} --angles 8,30", "30° is dead or muted"),
        (f"line.sgy {IN_LINE} --angles 0.14,0.56", "radians|0.56 is 32"),
        (f"{WELL} --zone 1400 1430 --zone 1500 1530", "2 of --zone and 1 of --well"),
        (f"{WELL} --zone 1400 -", "--zone - -"),
        (f"{WELL} --zone 1400 deep", "zone|deep"),
        (f"{WELL} --zone 1400 1430 --dry well0.las", "well0.las has both --dry and a zone"),
        (
            f"{IN_LINE} --zone 1400 1430 --well impedance.las --at 10,200 --dry impedance.las",
            "impedance.las is dry and well0.las found the zone|same trace",
        ),
        ("line.sgy --well impedance.las --at 10,200 --angles 8", "no sonic|angles"),
        (of_class("oil", "{condensate: {from_class: oil}}"), "not condensate|fluid_gpa"),
        (of_class("oil", "{gas: {from_class: brine}}"), "zones.classes.gas|zone_class brine"),
    ],
)
def test_the_message_names_the_cause(cli, arguments, words):
    message = " ".join(cli.refusal(f"calibrate {arguments} -o run").split())
    assert [each for each in words.split("|") if each not in message] == [], message
