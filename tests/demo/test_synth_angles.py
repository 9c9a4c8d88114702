"""The elastic demo: its stacks follow from its logs, and its files say what is true."""

import csv
from pathlib import Path

import lasio
import numpy as np
import pytest
import yaml

import seisinv
from seisinv.demo.earth import Earth, Grid
from seisinv.demo.elastic import ElasticEarth
from seisinv.demo.hard_earth import HardEarth
from seisinv.demo.zoeppritz import Rock, pp_reflection
from seisinv.errors import ConfigError

ANGLES = (8.0, 20.0, 32.0)
GRID = Grid(12, 15, 120)


def by_boundary_conditions(above, below, degrees):
    """The four equations themselves: displacement and traction are continuous."""
    (a1, b1, r1), (a2, b2, r2) = above, below
    p = np.sin(np.radians(degrees)) / a1
    i1, j1, i2, j2 = np.arcsin(p * np.array([a1, b1, a2, b2], complex))
    sin, cos = np.sin, np.cos
    shear1, shear2 = r1 * b1 * cos(2 * j1), r2 * b2 * cos(2 * j2)
    matrix = np.array(
        [
            [-sin(i1), -cos(j1), sin(i2), cos(j2)],
            [cos(i1), -sin(j1), cos(i2), -sin(j2)],
            [2 * r1 * b1**2 * p * cos(i1), shear1, 2 * r2 * b2**2 * p * cos(i2), shear2],
            [
                -r1 * a1 * cos(2 * j1),
                r1 * b1 * sin(2 * j1),
                r2 * a2 * cos(2 * j2),
                -r2 * b2 * sin(2 * j2),
            ],
        ]
    )
    return np.linalg.solve(matrix, matrix[:, 0] * [-1, 1, 1, -1])[0].real


@pytest.mark.parametrize("degrees", [0, 15, 35, 60])
def test_the_reflection_solves_the_boundary_conditions(degrees):
    shale, sand, chalk = np.array([[2800, 1300, 2350], [2600, 1700, 2100], [4000, 2200, 2500.0]])
    for above, below in [(shale, sand), (sand, shale), (shale, chalk)]:
        found = pp_reflection(Rock(*above), Rock(*below), degrees)
        assert found == pytest.approx(by_boundary_conditions(above, below, degrees))


@pytest.mark.parametrize("leg", [0, 1])
def test_the_stacks_at_a_well_follow_from_its_log(leg):
    elastic = ElasticEarth(HardEarth("lobe", GRID, 1), ANGLES, is_dim=False)
    at = GRID.places(*np.array(elastic.first_wells())[[leg]].T)
    assert elastic.fluids(at) == ["oil", "brine"][leg]
    times, profile = elastic.log(at)
    above, below = Rock(*np.exp(profile[:, :-1])), Rock(*np.exp(profile[:, 1:]))
    for stack, found in enumerate(elastic.signal(at)[:, 0]):
        wavelets = elastic.wavelet(stack, elastic.earth.times[:, None] - times[1:])
        expected = wavelets @ pp_reflection(above, below, ANGLES[stack])
        # The log places the base of the sand to a quarter of a millisecond.
        assert np.abs(found - expected).max() < 0.04 * np.abs(expected).max()


@pytest.mark.parametrize("earth", [Earth(GRID, 0), HardEarth("sheet", GRID, 0)])
def test_the_noise_is_correlated_between_angles(earth):
    elastic, at = ElasticEarth(earth, ANGLES, is_dim=False), GRID.inner_places(0.1)
    noise = (elastic.traces(at, np.random.default_rng(0)) - elastic.signal(at)).reshape(3, -1)
    assert np.allclose(np.corrcoef(noise), elastic.noise_correlation, atol=0.06)
    assert np.allclose(noise.std(axis=1), earth.noise_sd * elastic.gains, rtol=0.08)


def test_the_files_hold_two_legs_and_a_well_in_each(cli):
    record = cli.record("synth -o demo --inlines 12 --crosslines 15 --samples 120 --angles 8,20,32")
    stacks = sorted(path.name for path in Path("demo").glob("*.sgy"))
    assert stacks == ["stack01-8deg.sgy", "stack02-20deg.sgy", "stack03-32deg.sgy"]
    rows = list(csv.DictReader(Path("demo/truth.csv").read_text().splitlines()))
    for row in rows:
        above = row["top"] and float(row["top"]) < record["contact_ms"]
        assert row["fluid"] == {"": "none", True: "oil", False: "brine"}[above]
    assert max(abs(float(row["contrast"])) for row in rows if row["fluid"] == "brine") < 0.04

    config = yaml.safe_load(Path("demo/survey.yaml").read_text())
    fluids = {(int(row["inline"]), int(row["crossline"])): row["fluid"] for row in rows}
    assert config["angles"] == [8, 20, 32]
    for well, fluid in zip(config["calibration"]["wells"], ["oil", "brine"], strict=True):
        assert well["zone_class"] == fluids[well["inline"], well["crossline"]] == fluid
        las = lasio.read(Path("demo", well["las"]))
        assert np.median(las["DTS"] / las["DT"]) == pytest.approx(2800 / 1300, rel=0.03)


def test_the_classes_are_stated_where_no_well_finds_them():
    made = seisinv.synth(out="demo", inlines=3, crosslines=3, earth="none", angles=ANGLES, wells=3)
    config = yaml.safe_load((made.folder / "survey.yaml").read_text())
    assert [well["zone"] for well in config["calibration"]["wells"]] == ["none"] * 3
    assert [each["pays"] for each in config["zones"]["classes"].values()] == [True, False]


@pytest.mark.parametrize(
    ("angles", "message"), [([20, 8], "rising"), ([(5, 12)], "stacks, not gathers")]
)
def test_angles_that_make_no_stacks_are_refused(angles, message):
    with pytest.raises(ConfigError, match=message):
        seisinv.synth(out="demo", angles=angles)


def test_the_true_model_fits_the_stacks():
    folder = seisinv.synth(out="demo", inlines=8, crosslines=8, earth="none", angles=ANGLES).folder
    result = seisinv.posterior(sorted(folder.glob("*.sgy")), folder / "config.yaml")
    misfits = [record["misfit"] for record in result if record["status"] == "ok"]
    assert np.mean(misfits) == pytest.approx(1, abs=0.2)
