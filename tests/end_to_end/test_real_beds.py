"""Maps of beds that are no box in plain shale, against their truth."""

from pathlib import Path

import numpy as np
import pytest
import yaml

import seisinv
from benchmarks import beds, penobscot, surveys
from tests.helpers import small_ensemble

SIZE = 45, 60


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return surveys.Case(tmp_path_factory.mktemp("graded"), "channels", 31, (60, 80), bed="graded")


def test_a_graded_sand_keeps_its_volume(graded):
    found = beds.scored(graded)
    assert found["error"] < 1.5 and found["volume"] == pytest.approx(1, abs=0.06)
    assert "follows the type log and cuts" in " ".join(graded.calibration.findings)


@pytest.mark.parametrize(
    ("bed", "earth"), [("stacked", "channels"), ("coal", "sheet"), ("unconformity", "lobe")]
)
def test_a_bright_neighbour_does_not_capture_the_zone(bed, earth):
    found = beds.scored(surveys.Case(".", earth, 32, SIZE, bed=bed))
    assert found["error"] < 2.5 and found["volume"] == pytest.approx(1, abs=0.1)


def test_only_the_oil_above_a_contact_pays():
    case = surveys.Case(".", "lobe", 33, SIZE, bed="contact")
    result = case.decide()
    assert case.thickness.sum() > 1.5 * case.truth["pay"].sum()
    found = beds.measures_of_pay(result, case)
    assert "withheld" not in result.digest
    assert found["error"] < 2 and found["volume"] == pytest.approx(1, abs=0.15)
    well = result.model.wells[0].row
    assert result["expected_pay_thickness"][well] == pytest.approx(case.truth["pay"][well], abs=1)
    assert result["p_oil"][well] == pytest.approx(1)
    volume = seisinv.prospect(case.seismic, result.model)["volume_mean_m3"][0]
    assert volume == pytest.approx(result.digest["expected_volume"], rel=0.05)


def test_a_bed_that_is_stated_to_lie_everywhere_is_mapped_and_appraised():
    case = surveys.Case(".", "blanket", 34, SIZE)
    calibration = seisinv.calibrate(
        case.seismic, case.folder / "survey.yaml", set={"zones.prior": 0}
    )
    assert calibration["blind_thickness"][0] == pytest.approx(
        calibration["logged_thickness"][0], abs=3
    )
    result = seisinv.decide(case.seismic, calibration.model)
    assert np.nanmax(result["p_no_zone"]) == 0
    assert surveys.measures(result, case.thickness)["error"] < 1.5
    volume = seisinv.prospect(case.seismic, calibration.model)["volume_q50_m3"][0]
    assert volume == pytest.approx(result.digest["expected_volume"], rel=0.03)


def test_a_top_that_is_known_stays_on_the_horizon(graded):
    result = graded.decide({"zones.top": [0, 0], "survey.learn": False})
    picks = np.loadtxt(graded.folder / "horizon.dat")[:, 2]
    assert np.nanmean(result["mean_top"]) == pytest.approx(picks.mean(), abs=0.2)


@pytest.mark.parametrize("release", [1, 2, 3])
@small_ensemble()
def test_a_config_of_an_earlier_format_gets_todays_maps(graded, release):
    seisinv.zones(graded.seismic, graded.calibration.model, out="run", figures=False)
    config = yaml.safe_load(Path("run/config.yaml").read_text())
    config["run"]["format"], learned = release, config.pop("learned")
    del learned["members"], learned["blind_wells"]
    if release == 3:  # It has one learned model, and no ensemble.
        config["learned"] = learned
    elif release == 1:  # It has only the well's files.
        del config["survey"]
        wells = config["calibration"]["wells"]
        wells[0] = {key: value for key, value in wells[0].items() if "logged" not in key}
    else:  # It has the tied log, and a model that was learned for a box.
        config["learned"] = {"layering": learned.pop("corrections"), **learned, "key": "00000000"}
        del config["learned"]["architecture"], config["learned"]["thickness_sd_ms"]
    Path("run/old.yaml").write_text(yaml.safe_dump(config))
    found = surveys.measures(seisinv.decide(graded.seismic, "run/old.yaml"), graded.thickness)
    assert found["error"] < 1.5 and found["volume"] == pytest.approx(1, abs=0.06)


@pytest.mark.parametrize("earth", ["lobe", "blanket"])
def test_an_earth_from_a_real_log_is_mapped(public, earth):
    log = {"from_log": public / beds.L30, "zone_depth": (7887, 8094)}
    found = beds.scored(surveys.Case(".", earth, 35, SIZE, **log))
    assert found["error"] < min(2, found["attribute"]) and found["coverage"] > 0.6


@pytest.mark.parametrize("bed", penobscot.NAMED)
def test_a_bed_of_l30_runs_along_the_penobscot_line(public, bed):
    found = penobscot.measures(penobscot.decide(public / "field", *penobscot.NAMED[bed]))
    assert found["mapped"] == pytest.approx(found["logged"], rel=1 / 3)
    assert found["present"] > 0.95 and found["advised"] > 0.9
