import json
import re
from pathlib import Path

import numpy as np
import pytest

import seisinv
from benchmarks import surveys
from seisinv.appraisal import draws
from tests.helpers import read_csv

KNOWN = {"zones.velocity_sd": 0}


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    return surveys.Case(tmp_path_factory.mktemp("channels"), "channels", 51, (50, 70), wells=2)


def appraised(case, **options):
    return seisinv.prospect(case.seismic, case.calibration.settings, **options)


def true_volume(case, thickness):
    return thickness.sum() * 625 * case.calibration.settings.zones.velocity / 2000


def test_the_range_is_narrow_and_near_the_truth_and_velocity_widens_it(case):
    result, truth = appraised(case, set=KNOWN), true_volume(case, case.thickness)
    low, middle, high = (result.record[f"volume_q{level}_m3"] for level in (10, 50, 90))
    assert low < middle < high < 1.1 * low and middle == pytest.approx(truth, rel=0.04)
    assert result.record["area_m2"] == pytest.approx(625 * (case.thickness > 0).sum(), rel=0.08)
    bodies = [name for name in result.tables["volumes"]["region"] if name.startswith("body")]
    assert len(bodies) == 2
    assert result.tables["volumes"]["volume_mean_m3"][1:].sum() == pytest.approx(middle, rel=0.02)

    velocity = case.calibration.settings.zones.velocity
    unsure = appraised(case, set={"zones.velocity_sd": 0.1 * velocity}, minimum_volume=middle)
    assert unsure.record["volume_q90_m3"] / unsure.record["volume_q10_m3"] == pytest.approx(
        1.3, abs=0.02
    )
    assert unsure.tables["sources"]["source"][0] == "velocity"
    assert unsure.record["chance_of_success"] == pytest.approx(0.48, abs=0.05)


def test_polygon_and_contact_cut_the_volume_as_they_cut_the_truth(case):
    places = seisinv.zones(case.seismic, case.calibration.settings)
    x, y = np.median(places["x"]), places["y"]
    corners = [[x, y.min() - 1], [x + 9e3, y.min() - 1], [x + 9e3, y.max() + 1], [x, y.max() + 1]]
    top = case.truth["top"].fill_null(0).to_numpy()
    contact = float(np.median((top + case.thickness / 2)[case.thickness > 0]))
    result = appraised(case, set=KNOWN, polygon=corners, contact_ms=contact, site_spacing=200)
    inside, above = places["x"] > x, np.clip(contact - top, 0, case.thickness)
    expected = [case.thickness, case.thickness * inside, above, above * inside]
    for found, thickness in zip(result.tables["volumes"]["volume_q50_m3"], expected, strict=False):
        assert found == pytest.approx(true_volume(case, thickness), rel=0.08)
    assert result.record["volume_q50_m3"] == result.tables["volumes"]["volume_q50_m3"][3]

    sites = result.tables["sites"]
    points = np.column_stack([sites["x"], sites["y"]])
    apart = np.linalg.norm(points[:, None] - points, axis=2) + 1e9 * np.eye(len(points))
    assert (sites["x"] > x).all() and apart.min() >= 200
    assert above[sites["trace_number"][0] - 1] > 0.85 * (above * inside).max()
    assert (sites["thickness_q10_m"] < sites["expected_thickness_m"]).all()


def test_realisations_are_seeded_and_coherent(case, monkeypatch):
    first = appraised(case, realisations=2)
    monkeypatch.setattr(draws, "_TILE", (11, 13))
    again, other = appraised(case, realisations=1, workers=3), appraised(case, seed=1)
    one, two = (first.arrays[f"realisation-{number}-thickness"] for number in (1, 2))
    np.testing.assert_allclose(again.arrays["realisation-1-thickness"], one, atol=1e-3)
    assert again["volume_q10_m3"] == pytest.approx(first["volume_q10_m3"], rel=1e-4)
    assert not np.allclose(other.arrays["realisation-1-thickness"], one, equal_nan=True)
    sand = np.isfinite(one) & (case.thickness > 8)
    difference, pairs = np.nan_to_num(one - two), sand[1:] & sand[:-1]
    assert np.corrcoef(difference[1:][pairs], difference[:-1][pairs])[0, 1] > 0.8
    assert np.abs(one - case.thickness)[sand].mean() < 1.5
    assert np.abs(first.arrays["realisation-1-top"] - case.truth["top"].to_numpy())[sand].mean() < 3


def test_a_line_has_no_volume_without_a_width():
    line = surveys.Case(".", "lobe", 52, (1, 300))
    assert appraised(line).record["volume_q50_m3"] is None
    volume = appraised(line, width_m=100).record["volume_q50_m3"]
    assert volume == pytest.approx(4 * true_volume(line, line.thickness), rel=0.1)


def test_the_command_writes_sites_and_a_page_that_a_manager_can_read(cli, case):
    arguments = case.seismic, case.calibration.settings
    seisinv.zones(*arguments, out="model", figures=False)
    record = json.loads(
        cli(f"prospect {case.seismic[0]} -c model/config.yaml --sites 3 -o runs/p --format json")
    )
    sites = read_csv("runs/p/sites.csv")
    assert len(sites["x"]) == 3 and (np.diff(sites["expected_thickness_m"]) < 0.5).all()
    assert record["chance_of_success"] == sites["p_above_break_even"][0]
    assert cli.record("info runs/p/realisation-1-top.dat")["picks"] > 500
    assert {"map.png", "volume.png", "section-1.png"} < {
        path.name for path in Path("runs/p").iterdir()
    }

    page = seisinv.report("runs", figures=False).read_text()
    front = re.sub("<[^>]+>", " ", page[page.index("<body>") : page.index('id="checks"')])
    assert "Drill at site 1" in front and "DEMO-1" in front and "break-even of 20 m" in front
    assert not re.search(r"[a-z]_[a-z]|zones\.", front)


def test_a_polygon_elsewhere_is_refused(case):
    with pytest.raises(seisinv.SeisinvError, match="No trace lies inside"):
        appraised(case, polygon=[[0, 0], [1, 0], [1, 1]])


def test_a_contact_in_seconds_is_refused_and_one_outside_the_windows_is_named(case):
    with pytest.raises(seisinv.SeisinvError, match="--contact-ms 1210"):
        appraised(case, contact_ms=1.21)
    result = appraised(case, contact_ms=30)
    assert result.record["volume_mean_m3"] == 0 and "outside the windows" in result.warnings[-1]
    assert "no reservoir above the contact" in result.findings[0]


def test_a_selection_is_not_called_the_survey(case):
    assert "over the selected lines" in appraised(case, inline=(110, 130)).findings[1]


def test_the_exercise_is_pointed_to_decide(cli):
    assert "seisinv decide" in cli.refusal("prospect seis01.txt")
