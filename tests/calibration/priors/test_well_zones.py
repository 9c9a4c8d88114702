"""A well's zone: which are accepted, which refused, its contact, and the logs that are kept."""

from pathlib import Path

import lasio
import numpy as np
import pytest
import yaml
from scipy import linalg

import seisinv
from benchmarks import tie_wells
from benchmarks.tie_wells import FINE, STEP
from seisinv.calibration.priors.bodies import Body, BodyFit, share_below
from tests import reference
from tests.helpers import write

pytestmark = pytest.mark.usefixtures("small_ensemble")

SAND = [(1500, 1540, -0.3)]
RANGES = {"zones.top": [1480, 1520], "zones.base": [1490, 1580]}


def well_with(beds):
    """A made well, and its depths from 1,500 to 1,540 ms. Beds are top, base and contrast."""
    rng = np.random.default_rng(0)
    times, axis = np.arange(1100, 1900, FINE), np.arange(1200, 1800, STEP)
    log = tie_wells.layers(rng, len(times), 0.04)
    for top, base, contrast in beds:
        log += contrast * ((times >= top) & (times < base))
    noise, shifts = 0.2 * rng.standard_normal(len(axis)), np.full(len(times), 8.0)
    made = tie_wells.made_well(Path(), 0, log, times, shifts, tie_wells.ricker(), axis, noise)
    return made, np.interp([1500, 1540], times, tie_wells.logs_of(log, times, shifts)["DEPT.m"])


def tie(made, well, **options):
    well = {key: np.asarray(value).tolist() for key, value in well.items()}
    return seisinv.calibrate(made.trace, wells=[{"las": made.las, **well}], **options)


def test_bodies_are_fitted_by_generalised_least_squares():
    rng, times = np.random.default_rng(0), 4.0 * np.arange(50)
    legs = -np.diff([share_below(edge, times, 4.0) for edge in (82, 102, 122)], axis=0).T
    covariance, design = linalg.toeplitz(0.6 ** np.arange(50)), np.c_[legs, np.ones(50)]
    values = rng.standard_normal(50) + design @ [-9, -7, 5]
    inverse = np.linalg.inv(design.T @ np.linalg.solve(covariance, design))
    upper, lower, _ = inverse @ design.T @ np.linalg.solve(covariance, values)
    errors, fit = np.sqrt(np.diag(inverse)), BodyFit(times, 4.0, values, covariance)
    expected = Body(82, 102, upper, errors[0]), Body(102, 122, lower, errors[1])
    np.testing.assert_allclose(fit.between(82, 102, 122), expected)
    assert fit.clearest(30)[:2] == (82, 122)


@pytest.mark.parametrize(
    "beds",
    [
        [(1500, 1900, 0.25)],
        [(1500, 1900, 0.2), (1540, 1900, 0.2)],
        [(1500, 1540, -0.05), (1560, 1590, -0.4)],
        [],
        [(1500 + each, 1540, -0.04) for each in range(0, 40, 4)],
        [(1500, 1540, -0.15), (1508, 1532, -0.15)],
        [(1516, 1524, -0.4)],
    ],
    ids=["step", "stairs", "bright neighbour", "nothing", "graded", "clean middle", "stringer"],
)
def test_a_zone_that_is_no_box_is_accepted(beds):
    made, depths = well_with(beds)
    result = tie(made, {"zone_depth": depths})
    assert result.has_model and result.record["zone_found"]
    assert result.settings.zones.contrast_sd > 0.01


def test_a_misplaced_zone_is_remarked_on():
    made, depths = well_with(SAND)
    assert not tie(made, {"zone_depth": depths}).warnings
    for error in (-25, -120):
        result = tie(made, {"zone_depth": depths + error})
        found = [result.record["body_top"], result.record["body_base"]]
        np.testing.assert_allclose(found, depths, atol=6)
        assert f"clearer body from {found[0]:.0f} to {found[1]:.0f} m" in result.warnings[0]
        assert result.has_model


def test_a_zone_with_background_rock_at_both_ends_gives_no_config():
    made, depths = well_with(SAND)
    result = tie(made, {"zone_depth": np.add(depths, [-8, 8])})
    assert not result.has_model and "surrounding rock at both ends" in result.warnings[0]
    found = [result.record["body_top"], result.record["body_base"]]
    np.testing.assert_allclose(found, depths, atol=2)


@pytest.mark.parametrize("ranges", [{}, RANGES])
@pytest.mark.parametrize("unit", ["ms", "m", "m below sea level"])
def test_a_zone_in_another_unit_gives_no_config(unit, ranges):
    made, depths = well_with(SAND)
    well = {
        "ms": {"zone_depth": [1500, 1540]},
        "m": {"zone": depths},
        "m below sea level": {"zone_depth": depths - 150, "kb_m": 150},
    }[unit]
    result = tie(made, well, set=ranges)
    assert result.record["ties"] and not result.has_model and not result.record["zone_found"]
    assert f"seem to be in {unit}, " in result.warnings[0]
    found = [result.record["body_top"], result.record["body_base"]]
    np.testing.assert_allclose(found, depths, atol=2)
    assert tie(made, well, set=ranges, force=True).has_model


@pytest.mark.parametrize(
    ("unit", "given_in", "factor"), [("m", "ft", 1 / 0.3048), ("ft", "m", 0.3048)]
)
def test_feet_and_metres_are_told_apart_where_both_were_logged(unit, given_in, factor):
    """The log runs from 100 m down, with a sand at 250 m or at 900 m."""
    rng, times = np.random.default_rng(1), np.arange(100, 1100, FINE)
    top = 250 if unit == "m" else 900
    log = tie_wells.layers(rng, len(times), 0.04) - 0.3 * ((times >= top) & (times < top + 30))
    file, metres = lasio.LASFile(), 1 if unit == "m" else 0.3048
    file.append_curve("DEPT", times / metres, unit=unit)
    file.append_curve("DT", np.full(len(times), 500.0), unit="us/m")
    file.append_curve("RHOB", 2.3 * np.exp(log - log.mean()), unit="g/cm3")
    file.append_curve("TWT", times + 1000, unit="ms")
    file.write("A.las", version=2.0)
    axis = np.arange(160, 1040, STEP)
    lags = axis[:, None] - times[1:]
    trace = reference.ricker(lags, 35) @ np.diff(log) + rng.normal(0, 0.01, len(axis))
    np.savetxt("trace.txt", np.c_[axis + 1000, trace])
    depths = np.array([top, top + 30]) / metres
    wells = [[{"las": "A.las", "zone_depth": (depths * each).tolist()}] for each in (1, factor)]
    right, wrong = (seisinv.calibrate("trace.txt", wells=each) for each in wells)
    assert right.has_model and not wrong.has_model
    assert wrong.record["zone_seems_in"] == given_in


def test_a_zone_outside_the_ranges_needs_a_log_that_shows_it():
    made, depths = well_with(SAND)
    elsewhere = {"zones.top": [1700, 1720], "zones.base": [1710, 1750]}
    shown = tie(made, {"zone_depth": depths}, set=elsewhere)
    assert shown.has_model and "lies outside the search ranges" in shown.warnings[0]
    assert not tie(made, {"zone_depth": depths - 120}, set=RANGES).has_model


def test_a_zone_where_nothing_was_logged_is_refused():
    made, depths = well_with(SAND)
    with pytest.raises(seisinv.SeisinvError, match=r"run from 1000\S* to \S+ m.*not in ms"):
        tie(made, {"zone_depth": depths * 0.3048})
    las = lasio.read(made.las)
    for curve in ("DT", "RHOB"):
        las[curve][(las.index > depths[0] - 12) & (las.index < depths[1] + 12)] = np.nan
    gapped = lasio.LASFile()
    gapped.curves = las.curves
    gapped.write(str(made.las))
    with pytest.raises(seisinv.SeisinvError, match="no readings in its zone"):
        tie(made, {"zone_depth": depths})


def test_a_background_that_misses_the_well_is_refused():
    made, depths = well_with(SAND)
    write("mean.txt", "1200 15.5\n1300 15.6\n")
    with pytest.raises(seisinv.SeisinvError, match=r"prior\.mean"):
        tie(made, {"zone_depth": depths}, set={"prior.mean": "mean.txt"})


class Demo:
    """A small demo survey, whose first well and classes can be changed before it is calibrated."""

    def __init__(self, bed, angles=None, **options):
        size = {"inlines": 6, "crosslines": 8}
        self.made = seisinv.synth(out=Path.cwd(), bed=bed, angles=angles, **size, **options)
        self.config = yaml.safe_load(Path("survey.yaml").read_text())
        self.config["survey"] = {"learn": False, "couple": False}
        self.wells = self.config["calibration"]["wells"]

    def calibrate(self, classes=None, **well):
        self.wells[0] |= well
        self.config["zones"]["classes"] = classes
        return seisinv.calibrate(sorted(Path().glob("*.sgy")), self.config)


@pytest.fixture(autouse=True)
def empty_folder(scratch, monkeypatch):
    Path("demo").mkdir()
    monkeypatch.chdir("demo")


@pytest.mark.parametrize("angles", [None, (8, 30)])
def test_a_contact_is_found_and_each_leg_gives_its_class(angles):
    demo = Demo("contact", angles)
    del demo.wells[1:]
    result, truth = demo.calibrate(), demo.made.record["contact_ms"]
    (well,), classes = result.settings.calibration.wells, result.settings.zones.classes
    assert well.logged_contact_ms == pytest.approx(truth, abs=1.5) and well.contact_depth is None
    assert f"step at {result.record['contact_depth']:.1f} m" in result.findings[0]
    assert "`contact_depth: none`" in result.findings[0]
    change = np.subtract(classes["brine"].contrast, classes["oil"].contrast)
    assert change == pytest.approx([0.12, -0.02, 0.04] if angles else 0.175, abs=0.06)
    assert classes["brine"].found_by == "wells"

    again = seisinv.calibrate(sorted(Path().glob("*.sgy")), result.settings).settings
    assert again.calibration.wells[0].logged_contact_ms == pytest.approx(truth, abs=1.5)
    overruled = demo.calibrate(contact_depth="none").settings
    assert overruled.calibration.wells[0].logged_contact_ms is None
    sources = {name: each.found_by for name, each in overruled.zones.classes.items()}
    assert sources == {"oil": "wells"} | ({"brine": "gassmann"} if angles else {})


def test_stated_contrasts_say_what_step_to_look_for_and_are_kept():
    demo = Demo("contact")
    for wet, is_found in ((-0.1, True), (-0.4, False), (0.5, False)):
        classes = {"pay": {"contrast": -0.27}, "wet": {"contrast": wet, "pays": False}}
        settings = demo.calibrate(classes, zone_class="pay").settings
        assert (settings.calibration.wells[0].logged_contact_ms is not None) == is_found
        assert [each.contrast for each in settings.zones.classes.values()] == [-0.27, wet]


@pytest.mark.parametrize(
    ("bed", "angles", "name"),
    [
        ("box", None, "oil"),
        ("graded", None, "oil"),
        ("graded", (8, 30), "oil"),
        ("contact", None, "brine"),
        ("contact", None, "sand"),
    ],
)
def test_no_contact_is_found_without_a_step_or_a_fluid_that_pays(bed, angles, name):
    result = Demo(bed, angles).calibrate(zone_class=name)
    assert {each.logged_contact_ms for each in result.settings.calibration.wells} == {None}


def test_a_stated_contact_is_put_in_seismic_time():
    demo = Demo("box")
    top, base = demo.wells[0]["zone_depth"]
    result = demo.calibrate(zone_class="gas", contact_depth=top + (base - top) / 4)
    (well,) = result.settings.calibration.wells
    share = (well.logged_contact_ms - well.logged_zone_ms[0]) / np.ptp(well.logged_zone_ms)
    assert share == pytest.approx(0.25, abs=0.03) and "was stated" in result.findings[0]
    assert list(result.settings.zones.classes) == ["gas", "brine"]


@pytest.mark.parametrize(
    ("classes", "well", "message"),
    [
        (None, {"contact_depth": 900}, "is not inside the zone"),
        (None, {"contact_depth": 1460, "zone_class": None}, "a class that pays"),
        (None, {"contact_depth": 1460, "zone_class": "brine"}, "a class that pays"),
        (None, {"contact_depth": 1460, "zone_depth": None, "zone": "none"}, "no zone"),
        ({"oil": {}, "gas": {}}, {"zone_class": None}, "no zone_class"),
        ({"tar": {}}, {}, "knows brine, oil, gas, but not tar"),
        ({"gas": {"from_class": "tar"}}, {}, "no well has the zone_class tar"),
    ],
)
def test_contacts_and_classes_that_cannot_be_are_refused(classes, well, message):
    with pytest.raises(seisinv.SeisinvError, match=message):
        Demo("contact").calibrate(classes, **well)


@pytest.mark.parametrize("angles", [None, (8, 30)])
def test_the_tied_logs_reach_past_a_short_tie(angles):
    demo = Demo("box", angles, wells=2, earth="lobe")
    demo.wells[1] = {**demo.wells[1], "zone_depth": None, "zone_class": None, "zone": "none"}
    demo.config["calibration"] |= {"window": [1060, 1380], "force": True}
    settings = demo.calibrate().settings
    sand, dry = (each.value for each in settings.survey.well_logs)
    top, base = settings.calibration.wells[0].logged_zone_ms
    picks = {(il, xl): time for il, xl, time in np.loadtxt("horizon.dat")}
    middle = picks[demo.wells[1]["inline"], demo.wells[1]["crossline"]] + 20
    for table, first, last in ((sand, top, base), (dry, middle, middle)):
        assert table.shape[1] == (5 if angles else 2)
        assert table[0, 0] <= first - 250 and table[-1, 0] >= last + 250
        assert np.diff(table[:, 0]) == pytest.approx(4)
    inside = (sand[:, 0] > top + 2) & (sand[:, 0] < base - 2)
    contrasts = sand[inside, 1:].mean(axis=0) - sand[~inside, 1:].mean(axis=0)
    assert contrasts == pytest.approx([-0.16, -0.06, 0.28, -0.1] if angles else [-0.23], abs=0.07)
