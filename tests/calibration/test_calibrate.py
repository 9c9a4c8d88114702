from pathlib import Path

import numpy as np
import pytest

import seisinv
from benchmarks.common import field_model, field_traces
from benchmarks.tie_wells import synthetic_well
from seisinv.core.covariance import correlation_matrix
from tests import reference
from tests.helpers import DATA, write_segy

pytestmark = pytest.mark.usefixtures("small_ensemble")


def files(*arguments, **options):
    made = synthetic_well(Path(), *arguments, **options)
    return made.trace, made.las


def angle(degrees):
    return abs((degrees + 180) % 360 - 180)


@pytest.mark.parametrize(
    ("gain", "shift", "phase"),
    [(1e4, 9, 0), (1e-6, -14, 180), (3.0, 5, 45), (1e9, -7, -45), (1e4, 12, 90), (1e4, 0, -135)],
)
def test_gain_shift_polarity_and_phase_are_recovered(gain, shift, phase):
    trace, las = files(gain, shift, phase, seed=11)
    result = seisinv.calibrate(trace, wells=[{"las": las}])
    record = result.record
    assert (
        record["ties"]
        and abs(record["shift_ms"] - shift) < 1
        and angle(record["phase_deg"] - phase) < 10
    )
    assert record["gain"] == pytest.approx(gain, rel=0.1)
    assert phase == 90 or record["polarity"] == ("normal" if angle(phase) < 90 else "reverse")
    assert record["holdout_rmse"] < 0.85 * record["background_rmse"]
    assert 0.7 < record["holdout_coverage_80"] < 0.92
    assert 0.6 < seisinv.posterior(trace, result.settings).record["misfit"] < 1.4


def test_a_wavelet_that_is_no_ricker_is_found():
    trace, las = files(noise=0.1)
    times, values = np.loadtxt(trace).T
    np.savetxt(trace, np.column_stack([times, values - 0.4 * np.roll(values, 6)]))  # A ghost.
    record = seisinv.calibrate(trace, wells=[{"las": las}]).record
    assert (
        record["wavelet"] == "free" and record["fitted_correlation"] > record["correlation"] + 0.02
    )


def test_the_background_is_held_level_to_the_ends_of_the_window():
    trace, las = files()
    fit = seisinv.calibrate(trace, {"window": {"from": 0, "to": 1e9}}, wells=[{"las": las}])
    background = fit.settings.prior.mean.value
    assert len(background) < 400 and background[[0, -1], 0].tolist() == [0, 1e9]


def test_a_shift_beyond_the_search_is_no_tie():
    trace, las = files(shift_ms=52)
    result = seisinv.calibrate(trace, wells=[{"las": las}])
    assert not result.record["ties"] and "largest allowed" in result.findings[0]
    wider = seisinv.calibrate(trace, wells=[{"las": las}], set={"calibration.max_shift_ms": 80})
    assert wider.record["ties"] and wider.record["shift_ms"] == pytest.approx(52, abs=1)


def test_a_well_that_does_not_tie_gives_no_config(cli):
    trace, _ = files(seed=1)
    for seed in range(2, 6):
        _, las = files(seed=seed)
        assert "does not tie" in cli(
            f"calibrate {trace} --well {las} -o run --no-figures", status=2
        )
        assert "--window" in cli.err and not list(Path("run").glob("*.yaml"))
    assert cli.record(f"calibrate {trace} --well {las} -o run --force")["ties"] is False
    assert Path("run/config.yaml").exists()


def test_several_wells_share_a_wavelet_and_keep_their_own_shifts(cli):
    made = [files(1e4, shift, 45, seed=seed) for seed, shift in enumerate([8, -4])]
    write_segy("cube.sgy", np.array([np.loadtxt(trace)[:, 1] for trace, _ in made]))
    records = cli.records(
        "calibrate cube.sgy --well well0.las --at 10,200 --well well1.las --at 10,202 -o run"
    )
    np.testing.assert_allclose([record["shift_ms"] for record in records], [8, -4], atol=1)
    assert not any(
        record["model_rejected"] for record in cli.records("posterior cube.sgy -c run/config.yaml")
    )


def test_every_command_takes_the_config_as_it_is(cli, demo):
    cli(f"calibrate {demo}/survey.sgy -c {demo}/survey.yaml -o run")
    assert Path("run/tie.png").exists()
    for command in ("posterior", "simulate", "zones", "decide", "scale", "svd", "check"):
        records = cli.records(
            f"{command} {demo}/survey.sgy -c run/config.yaml --inline 120 --crossline 330:333"
        )
        assert [record["model_rejected"] for record in records] == [False] * 4
    assert cli.record("simulate -c run/config.yaml")["volume_mean"] > 0


def test_a_zone_in_the_well_gives_contrast_and_ranges(cli, demo):
    well = seisinv.calibrate(demo / "survey.sgy", demo / "survey.yaml").settings.calibration.wells[
        0
    ]
    place = f"{demo}/survey.sgy --inline {well.inline} --crossline {well.crossline}"
    zone = "--zone-depth {} {}".format(*well.zone_depth)
    record = cli.record(
        f"calibrate {place} --well {well.las} --time-depth {well.time_depth} {zone} -o run"
    )
    truth = np.genfromtxt(demo / "truth.csv", delimiter=",", names=True)
    (truth,) = truth[(truth["inline"] == well.inline) & (truth["crossline"] == well.crossline)]
    assert record["contrast"] == pytest.approx(truth["contrast"], abs=0.08)
    assert cli.record(f"zones {place} -c run/config.yaml")["mean_thickness"] == pytest.approx(
        truth["thickness"], abs=5
    )


@pytest.mark.parametrize(("polarity", "sign"), [("normal", 1), ("reverse", -1)])
def test_without_a_well_the_spectrum_gives_relative_impedance(cli, polarity, sign):
    traces, truth = field_traces(field_model(200), 300, np.random.default_rng(0))
    write_segy("line.sgy", sign * 5000 * traces)
    cli(f"calibrate line.sgy --polarity {polarity} --set prior.variance=0.01 -o run")
    result = seisinv.posterior("line.sgy", "run/config.yaml")
    assert "relative impedance" in result.findings[-1] and result["impedance"][0] == "relative"
    assert 1 < result.settings.noise.variance / (5000**2 * 2.5e-4) < 1.6  # With 5% of the signal.
    assert np.corrcoef(result.cubes["mean"].ravel(), truth.ravel())[0, 1] > 0.65
    assert result["misfit"].mean() == pytest.approx(1, abs=0.2)


def test_with_a_matrix_the_evidence_is_at_its_maximum():
    operator, rng = np.loadtxt(DATA / "A.txt"), np.random.default_rng(0)

    def covariance(variance, reach, noise):
        return variance * operator @ correlation_matrix(
            "exponential", 101, reach
        ) @ operator.T + noise * np.eye(101)

    traces = rng.multivariate_normal(np.zeros(101), covariance(2, 12, 0.1), 1500)
    names = ("prior_variance", "prior_range", "noise_variance")
    record = seisinv.calibrate(traces, operator=operator).record
    np.testing.assert_allclose([record[name] for name in names], [2, 12, 0.1], rtol=0.1)

    record = seisinv.calibrate(traces[:9], operator=operator).record
    best = np.array([record[name] for name in names])

    def evidence(values):
        return sum(reference.log_density(trace, covariance(*values)) for trace in traces[:9])

    assert evidence(best) == pytest.approx(record["log_evidence"])
    for change in np.vstack([np.eye(3), -np.eye(3)]):
        assert evidence(best * (1 + 0.05 * change)) < record["log_evidence"]
