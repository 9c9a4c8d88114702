"""Wide ranges: what a sample narrows them to, and that nothing is lost or made up."""

import numpy as np
import pytest
import yaml

import seisinv
from benchmarks import common
from tests.helpers import FIELD, small_ensemble, write_segy, zone_traces

WIDE = yaml.safe_load(FIELD) | {
    "window": {},
    "zones": {"top": [1060, 1700], "base": [1064, 1720], "contrast": -0.3},
}


def mapped(tops, thickness, **options):
    traces = zone_traces(tops, np.reshape(thickness, (-1, 1)), samples=200)
    return seisinv.zones(write_segy("cube.sgy", traces, 20), WIDE, **options)


@small_ensemble()
def test_the_search_closes_in_on_a_clear_zone_and_says_so():
    tops = np.linspace(1380, 1420, 300)
    result = mapped(tops, 24)
    first, last = result.digest["searched_ms"]["top"]
    assert 1280 < first < 1340 and 1460 < last < 1520
    assert any(f"tops from {first:g} to {last:g} ms" in each for each in result.findings)
    np.testing.assert_allclose(result["mean_top"], tops, atol=3)
    np.testing.assert_allclose(result["expected_thickness"], 24, atol=3)


@pytest.mark.parametrize(("top", "thickness"), [(1620, 24), (1200, 400)])
def test_a_few_traces_keep_their_zone_however_deep_or_thick(top, thickness):
    tops, thicknesses = np.full(300, 1200.0), np.full(300, 24.0)
    tops[-20:], thicknesses[-20:] = top, thickness
    result = mapped(tops, thicknesses, inline=24)
    np.testing.assert_allclose(result["mean_top"], top, atol=3)
    np.testing.assert_allclose(result["thickness_q50"], thickness, atol=4)


@small_ensemble()
def test_a_zone_too_dim_to_find_in_wide_ranges_is_not_reported_absent():
    rng, model = np.random.default_rng(0), common.field_model(200)
    thickness, times = rng.uniform(10, 40, (300, 1)), 900 + 4 * np.arange(250)
    sand = (times > 1400) & (times < 1400 + thickness)
    write_segy("cube.sgy", common.field_traces(model, 300, rng)[0] - 0.2 * sand @ model[0].T, 20)

    def digest(first, last):
        zones = {"top": [first, last], "base": [first + 4, last + 60], "contrast": -0.2}
        return seisinv.zones("cube.sgy", common.FIELD | {"zones": zones}).digest

    assert "narrow zones.top" in digest(1060, 1660)["withheld"]
    assert "withheld" not in digest(1380, 1420)


def test_barren_ground_has_no_volume_however_long_the_window():
    """With an untapered covariance, members took every trace for a little like a thick zone."""
    traces = common.field_traces(common.field_model(400), 1600, np.random.default_rng(0))[0]
    zones = {"top": [1100, 2360], "base": [1104, 2364], "contrast": -0.35}
    result = seisinv.zones(write_segy("cube.sgy", traces, 40), common.FIELD | {"zones": zones})
    assert result["expected_thickness"].mean() < 0.2
    assert np.ptp(result.digest["searched_ms"]["top"]) > 1250
