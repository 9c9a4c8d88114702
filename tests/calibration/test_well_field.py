"""Wells in a cube: their places and paths, and the background between them."""

from pathlib import Path

import numpy as np
import pytest
import yaml
from scipy import ndimage

import seisinv
from benchmarks import tie_wells
from seisinv.calibration.priors.lone_well import slow_variance
from seisinv.core.arrays import rms
from seisinv.survey import picks
from seisinv.survey.layered import Kriging, flattened

ALONE = {"survey.learn": False, "survey.couple": False}


@pytest.fixture(scope="module")
def field(tmp_path_factory):
    return tie_wells.made_field(tmp_path_factory.mktemp("field"), seed=7)


def along_top(field):
    return {"window": {"horizon": field.horizons[0], "from": -100, "to": 320}}


def test_flattening_is_linear_between_the_horizons_that_are_picked():
    times = np.tile(np.arange(0.0, 500, 7), (4, 1))
    picks = np.array([[300, 100, 220], [300, 100, np.nan], [250, np.nan, np.nan], [np.nan] * 3])
    levels = np.array([90.0, -40, 0])
    for own, at, found in zip(picks[:3], times, flattened(times, picks, levels), strict=False):
        known = np.argsort(own)[: np.isfinite(own).sum()]
        np.testing.assert_allclose(found, at + np.interp(at, own[known], (levels - own)[known]))
    assert np.isnan(flattened(times, picks, levels)[3]).all()


def test_kriging_is_conditioning_with_an_unknown_mean():
    places = np.random.default_rng(0).uniform(0, 3000, (9, 2))
    weights, variance = Kriging(places[:5], "xy", 0.01, 2000).at(places)
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    covariance = 0.01 * np.exp(-3 * distances / 2000) + 1e4
    expected = np.linalg.solve(covariance[:5, :5], covariance[:5]).T
    np.testing.assert_allclose(weights, expected, atol=1e-4)
    left = np.diag(covariance - expected @ covariance[:5])
    np.testing.assert_allclose(variance, left, atol=1e-6)


def test_the_background_follows_horizons_and_is_least_sure_far_from_wells(field, cli, monkeypatch):
    reads, read = [], picks.read_horizon
    monkeypatch.setattr(picks, "read_horizon", lambda *given: reads.append(1) or read(*given))
    wells = [field.well(place, shift) for place, shift in ((60, 5), (200, -8), (340, 0))]
    fit = seisinv.calibrate(
        field.cube,
        along_top(field),
        wells=wells,
        background_horizons=field.horizons[1:],
        out="fit",
        figures=False,
    )
    assert len(reads) == 1 and (fit["left_out_rmse"] < fit["left_out_background_rmse"]).all()
    assert (fit["left_out_background_rmse"] > fit["background_rmse"]).all()
    np.testing.assert_allclose(fit["shift_ms"] - fit["shift_ms"][2], [5, -8, 0], atol=1)

    def profile(crossline):
        result = seisinv.posterior(field.cube, "fit/config.yaml", inline=2, crossline=crossline)
        return result.tables["profile"]

    at_well, near, far = map(profile, (200, 210, 490))
    tie = fit.details[1].tables["tie"]
    own = np.interp(at_well["position"], tie["position"], tie["prior_mean"])
    np.testing.assert_allclose(at_well["prior_mean"], own, atol=0.005)
    assert at_well["sd"].mean() < near["sd"].mean() < far["sd"].mean()
    rise = np.gradient(far["prior_mean"]) * (far["position"] > field.picks[0, 489] + 60)
    assert far["position"][rise.argmax()] == pytest.approx(field.picks[1, 489], abs=25)

    again = seisinv.calibrate(field.cube, "fit/config.yaml").settings.prior
    np.testing.assert_array_equal(again.mean.value, fit.settings.prior.mean.value)
    assert again.lateral_variance == fit.settings.prior.lateral_variance
    edited = np.loadtxt("fit/background.txt") + np.array([0, 0.1, 0.1, 0.1])
    np.savetxt("fit/background.txt", edited)
    assert seisinv.calibrate(field.cube, "fit/config.yaml").settings.prior.mean.path
    refusal = cli.refusal(f"posterior {field.cube} -c fit/config.yaml --set prior.mean=15.7")
    assert "prior.places" in refusal


def test_one_well_takes_the_lateral_uncertainty_that_is_stated(field):
    config = along_top(field) | {"prior": {"lateral_variance": 0.01, "lateral_range": 2000}}
    settings = seisinv.calibrate(field.cube, config, wells=[field.well(60)]).settings
    near, far = (
        seisinv.posterior(field.cube, settings, inline=2, crossline=each).tables["profile"]["sd"]
        for each in (60, 490)
    )
    np.testing.assert_allclose(far**2 - near**2, 0.02, atol=1e-4)


def test_one_well_is_trusted_at_the_well_and_less_away_from_it(field):
    fit = seisinv.calibrate(field.cube, along_top(field), wells=[field.well(250)])
    exact = {"calibration.lateral_variance": 0}
    default, narrow = (
        seisinv.posterior(field.cube, fit.settings, inline=2, set=each, cubes=["sd"])
        for each in ({}, exact)
    )
    np.testing.assert_array_equal(default.cubes["mean"], narrow.cubes["mean"])
    added = np.nanmax(default.cubes["sd"] ** 2 - narrow.cubes["sd"] ** 2, axis=1)
    assert abs(added[249]) < 1e-7 and 0 < added[251] < added[260] < added[499]
    means = default.cubes["mean"][::25]
    times = default.digest["cube_axis"]["start_ms"][0] + 4 * np.arange(means.shape[1])
    errors = np.abs(means - [field.truth(n, times) for n in range(1, 501, 25)])
    held = [
        np.mean((errors < 1.28 * each.cubes["sd"][::25])[np.isfinite(means)])
        for each in (narrow, default)
    ]
    assert held[0] < 0.7 < held[1] < 0.97

    zones = {"zones.top": [-12, 12], "zones.base": [20, 44], "zones.contrast": -0.25}
    scored = [
        seisinv.zones(field.cube, fit.settings, inline=2, crossline=20, set=ALONE | zones | each)
        for each in ({}, exact)
    ]
    assert scored[0].record == scored[1].record
    both = seisinv.calibrate(field.cube, fit.settings, wells=[field.well(60), field.well(250)])
    assert both.settings.calibration.lateral_range is None


def test_the_slow_variance_of_a_log_leaves_out_its_trend():
    noise = np.random.default_rng(0).standard_normal((300, 400))
    curves = ndimage.gaussian_filter1d(noise, 10)[:, 100:300]
    found = [slow_variance(each + 0.01 * np.arange(200), 4.0) for each in curves]
    assert np.mean(found) == pytest.approx(curves.var(), rel=0.1)


def test_a_well_that_does_not_tie_has_no_say_in_the_wavelet(field):
    stray = tie_wells.made_field(Path(), seed=8).well(300)
    alone = seisinv.calibrate(field.cube, wells=[field.well(60)]).record
    good, bad = seisinv.calibrate(field.cube, wells=[field.well(60), stray], window=(620, 890))
    assert (
        good["ties"] and not bad["ties"] and good["gain"] == pytest.approx(alone["gain"], rel=0.2)
    )


def test_a_well_is_placed_by_x_and_y(field, cli):
    command = f"calibrate {field.cube} --well {field.well(120)['las']} -o run --xy"
    record = cli.record(f"{command} {400_000 + 25 * 119 + 9},6000020")
    assert (record["ties"], record["inline"], record["crossline"]) == (True, 2, 120)
    assert "same coordinates" in cli.refusal(f"{command} 402975,6100000")
    assert "Remove one" in cli.refusal(f"{command} 402975,6000025 --at 2,130")


def test_a_deviated_well_takes_the_seismic_along_its_path(field):
    well, times, crosslines, curves = field.leaning_well(100, 50)
    top, lower = field.picks[:, crosslines - 1]
    zone_at = np.abs(times - top - 16).argmin()
    edges = (top, top + (lower - top) * 32 / 200)
    well["zone_depth"] = [float(curves["DEPT.m"][np.abs(each - times).argmin()]) for each in edges]
    config = along_top(field) | {"survey": {"learn": False}}
    fit = seisinv.calibrate(field.cube, config, wells=[well], out="fit", figures=False)
    (found,), tie = fit.settings.calibration.wells, fit.tables["tie"]
    assert fit.record["ties"] and abs(found.crossline - crosslines[zone_at]) <= 1
    assert (found.x, found.y) == (400_000 + 25 * 99, 6_000_025) and found.crossline > 120
    assert found.logged_zone_ms[0] == pytest.approx(field.picks[0, found.crossline - 1], abs=3)
    assert found.logged_velocity == pytest.approx(3000 * np.exp(0.7 * -0.25), rel=0.1)
    assert rms(tie["seismic"] - tie["synthetic"]) < 0.5 * rms(tie["seismic"])

    seisinv.calibrate(field.cube, "fit/config.yaml", out="again", figures=False)
    first, second = (
        yaml.safe_load(Path(each, "config.yaml").read_text()) for each in ("fit", "again")
    )
    assert first | {"run": 0} == second | {"run": 0}
