"""Each of the demo's beds is what its name says, in its log, its traces and its truth."""

from pathlib import Path

import lasio
import numpy as np
import pytest
import yaml

import seisinv
from seisinv.demo.beds import BEDS
from seisinv.demo.earth import Earth, Grid
from seisinv.demo.elastic import ElasticEarth
from seisinv.demo.logged_earth import LoggedEarth, logged_bed
from tests.helpers import read_csv, read_segy

GRID = Grid(12, 15, 120)
SMALL = {"inlines": 12, "crosslines": 15, "samples": 120}


def added(earth, at, top, base):
    """The mean ln impedance that the bed adds between two depths, at each place."""
    edges = np.column_stack([np.broadcast_to(each, len(at.i)) for each in (top, base)])
    return earth.impedance_of_beds(at, edges)[:, 0]


def sandy(bed):
    """An earth, its places of good sand, and the truth there."""
    earth, sites = Earth(GRID, 0, bed=BEDS[bed]), GRID.inner_places(0)
    at = sites.some(earth.truth(sites).thickness > 8)
    return earth, at, earth.truth(at)


@pytest.mark.parametrize("bed", BEDS)
def test_the_traces_follow_from_the_log(bed):
    earth = Earth(GRID, 1, bed=BEDS[bed])
    earth.noise_sd, at = 0.0, GRID.places(*np.array([earth.first_well()]).T)
    times, log = earth.log(at)
    expected = earth.wavelet(earth.times[:, None] - times[1:]) @ np.diff(log) / 2
    (found,) = earth.traces(at, np.random.default_rng(0))
    assert np.abs(found - expected).max() < 0.05 * np.abs(expected).max()


def test_a_graded_sand_is_cleanest_at_its_base():
    earth, at, truth = sandy("graded")
    assert np.all(added(earth, at, 0, 1) / truth.contrast < 0.25)
    assert np.all(added(earth, at, truth.thickness - 1, truth.thickness) / truth.contrast > 1.1)


@pytest.mark.parametrize(
    ("bed", "floor"), [("box", 0), ("soft-floor", -0.13), ("hard-floor", 0.13)]
)
def test_the_floor_follows_the_base(bed, floor):
    earth, at, truth = sandy(bed)
    assert added(earth, at, -40, 0) == pytest.approx(0)
    assert added(earth, at, 0, truth.thickness) == pytest.approx(truth.contrast)
    assert added(earth, at, truth.thickness, 200) == pytest.approx(floor)


def test_the_coal_wanders_above_the_sand():
    earth, at, _ = sandy("coal")
    assert 50 * added(earth, at, -50, 0) == pytest.approx(3 * -0.55)
    assert np.ptp(earth.impedance_of_beds(at, np.arange(-50.0, 1)).argmin(axis=1)) > 5


def test_a_second_sand_lies_below_a_shale():
    earth, at, truth = sandy("stacked")
    assert added(earth, at, truth.thickness, truth.thickness + 22) == pytest.approx(0)
    second = 60 * added(earth, at, truth.thickness + 22, truth.thickness + 82) / truth.contrast
    assert second.mean() > 5 and np.ptp(second) > 10


def test_the_floor_of_an_unconformity_is_limestone_or_shale():
    earth, at, truth = sandy("unconformity")
    assert added(earth, at, 0, truth.thickness) == pytest.approx(truth.contrast)
    floor = added(earth, at, truth.thickness, truth.thickness + 2)
    assert [floor.min(), floor.max()] == pytest.approx([0, 0.22])


@pytest.mark.parametrize("angles", [None, (8, 30)])
def test_a_fading_sand_keeps_its_thickness(angles):
    box, fading = (
        read_csv(seisinv.synth(out=bed, bed=bed, angles=angles, **SMALL).folder / "truth.csv")
        for bed in ("box", "fading")
    )
    np.testing.assert_array_equal(fading["thickness"], box["thickness"])
    column = "contrast_ln_vs" if angles else "contrast"
    shares = fading[column] / box[column]
    assert [np.nanmin(shares), np.nanmax(shares)] == pytest.approx([1 / 3, 1], abs=0.01)


@pytest.mark.parametrize("angles", ["", "--angles 8,30"])
def test_a_contact_lies_inside_the_first_well_s_sand(cli, angles):
    size = "--inlines 12 --crosslines 15 --samples 120"
    record = cli.record(f"synth -o demo --bed contact --wells 3 {size} {angles}")
    truth = read_csv("demo/truth.csv")
    above = np.fmin(truth["base"], record["contact_ms"]) - truth["top"]
    np.testing.assert_allclose(truth["pay"], np.fmax(above, 0), atol=2e-3)
    config = yaml.safe_load(Path("demo/survey.yaml").read_text())
    well = config["calibration"]["wells"][0]
    row = (truth["inline"] == well["inline"]) & (truth["crossline"] == well["crossline"])
    assert truth["pay"][row] == pytest.approx(truth["thickness"][row] / 2, abs=0.01)
    assert well["zone_class"] == "oil" and not config["zones"]["classes"]["brine"]["pays"]
    las, (top, base) = lasio.read(Path("demo", well["las"])), well["zone_depth"]
    impedance = np.log(las["RHOB"] / las["DT"])[(las.index > top) & (las.index < base)]
    upper, lower = map(np.median, np.array_split(impedance, 2))
    assert lower - upper == pytest.approx(0.17, abs=0.08)


@pytest.fixture
def las():
    """At 2,000 m/s a metre is a ms. From 1,300 to 1,320 m the density climbs, onto a hard floor."""
    depths, file = np.arange(1000, 1700, 0.25), lasio.LASFile()
    density = np.interp(depths, [1299.9, 1300, 1320, 1320.1], [2.3, 1.9, 2.1, 2.5])
    file.append_curve("DEPT", depths, unit="m")
    file.append_curve("DT", np.full(len(depths), 500.0), unit="us/m")
    file.append_curve("RHOB", density, unit="g/cm3")
    file.write("A.las", version=2.0)
    return Path("A.las")


@pytest.mark.parametrize("thinning", ["squeeze", "erosion", "onlap"])
def test_a_logged_bed_thins_between_its_roof_and_its_floor(las, thinning):
    earth = LoggedEarth("lobe", GRID, 0, logged_bed(las, (1300, 1320), thinning, False))
    at = GRID.inner_places(0)
    thickness = earth.truth(at).thickness
    roof = added(earth, at, -30, -3)
    floor = added(earth, at, thickness + 3, thickness + 30)
    assert floor - roof == pytest.approx(np.log(2.5 / 2.3), abs=1e-3)
    share = np.minimum(thickness / 20, 1)
    density = {"squeeze": 2.0, "erosion": 2.1 - 0.1 * share, "onlap": 1.9 + 0.1 * share}[thinning]
    error = added(earth, at, 0, thickness + 1e-6) - roof - np.log(density / 2.3)
    assert np.abs(error[thickness > 6]).max() < 0.012
    assert thickness.min() == 0
    assert thickness.max() == pytest.approx(30 if thinning == "squeeze" else 22)


def test_a_logged_blanket_is_everywhere_and_elastic(las):
    earth = LoggedEarth("blanket", GRID, 0, logged_bed(las, (1300, 1320), "squeeze", True))
    thickness = earth.truth(GRID.inner_places(0)).thickness
    assert [thickness.min(), thickness.max()] == pytest.approx([15, 25])
    elastic = ElasticEarth(earth, (8.0, 30.0), is_dim=False)
    _, profile = elastic.log(GRID.places(*np.array(elastic.first_wells()).T))
    roof = np.exp(profile[:, (earth.depths > -100) & (earth.depths < 0)].mean(axis=1))
    assert roof == pytest.approx([2000, 0.862 * 2000 - 1172, 2300], rel=0.06)


@pytest.mark.parametrize("angles", [None, (8, 30)])
def test_the_record_and_ranges_hold_a_thick_logged_bed(las, angles):
    options = {"earth": "sheet", "wells": 2, "angles": angles, **SMALL}
    made = seisinv.synth(out="demo", from_log=las, zone_depth=(1300, 1400), **options)
    truth, picks = read_csv("demo/truth.csv"), np.loadtxt("demo/horizon.dat")[:, 2]
    times, _ = read_segy(min(made.folder.glob("*.sgy")))
    assert truth["thickness"].max() == pytest.approx(150, abs=5)
    for name in ("survey.yaml", "config.yaml"):
        config = yaml.safe_load((made.folder / name).read_text())
        assert truth["thickness"].max() + 20 < config["zones"]["base"][1] < config["window"]["to"]
        assert np.nanmax(picks) + config["window"]["to"] <= times[-1]
    assert made.record["samples"] == len(times) and not made.warnings


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--bed chalk", "Choose box, graded"),
        ("--thinning erosion", "Give --from-log"),
        ("--zone-depth 1300 1320", "Give --from-log"),
        ("--exercise --bed coal", "its own zones"),
        ("--from-log A.las", "--zone-depth 2104 2131"),
        ("--from-log A.las --zone-depth 1300 nan", "two numbers"),
        ("--from-log B.las --zone-depth 1300 1320", "Did you mean A.las"),
        ("--from-log A.las --zone-depth 4265 4330", "not within the logs"),
        ("--from-log A.las --zone-depth 1320 1300", "top first"),
        ("--from-log A.las --zone-depth 1300 1301", "1.0 ms thick"),
        ("--from-log A.las --zone-depth 1300 1320 --thinning melt", "Choose squeeze"),
        ("--from-log A.las --zone-depth 1300 1320 --bed coal", "Leave out one"),
        ("--from-log A.las --zone-depth 1300 1320 --dim", "its own contrast"),
    ],
)
def test_options_that_make_no_bed_are_refused(cli, las, options, message):
    assert message in cli.refusal(f"synth -o demo {options}")


def test_the_log_that_an_earth_is_built_from_is_not_written_over():
    folder = seisinv.synth(out="demo", **SMALL).folder
    (well,) = yaml.safe_load((folder / "survey.yaml").read_text())["calibration"]["wells"]
    before = (folder / "well.las").read_bytes()
    with pytest.raises(seisinv.SeisinvError):
        seisinv.synth(out="demo", from_log="demo/well.las", zone_depth=well["zone_depth"], **SMALL)
    assert (folder / "well.las").read_bytes() == before
