"""Every value that the worked solution's R code gives, through the command line."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from tests import reference
from tests.helpers import DATA, ROOT, assert_same_records, read_csv, write

TRACES = ["seis00", "seis01", "seis02"]
SCALE_PRIORS = {"2.5_1.5": "", "11_30": f"-c {ROOT}/configs/parts/part3b-11-30.yaml"}


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-8, atol=0)


@pytest.mark.parametrize("trace", TRACES)
def test_every_scalar(cli, trace):
    found = cli.record(f"decide {trace}.txt") | cli.record(f"check {trace}.txt --permutations 9")
    for suffix, config in SCALE_PRIORS.items():
        record = cli.record(f"scale {trace}.txt {config}")
        found |= {f"scale_{suffix}_no_zone_{name}": value for name, value in record.items()}
    expected = read_csv(DATA / "expected/values.csv")
    rows = expected["trace"] == trace
    assert rows.sum() >= 23
    close([float(found[name]) for name in expected["quantity"][rows]], expected["value"][rows])


@pytest.mark.parametrize("trace", TRACES)
def test_every_candidate(cli, trace):
    expected = read_csv(DATA / f"expected/zones_{trace}.csv")
    runs = {
        "p_half_zero": "",
        "p_uncertain_mean": "--prior uniform --set prior.mean_variance=0.25",
        **{
            f"p_scale_{key}": f"--prior uniform --integrate-scale {c}"
            for key, c in SCALE_PRIORS.items()
        },
        "p_uniform": "--prior uniform",
    }
    for column, options in runs.items():
        cli.record(f"zones {trace}.txt -o run {options}")
        table = read_csv("run/zones.csv")
        close(table["probability"], expected.pop(column))
    for suffix, config in SCALE_PRIORS.items():
        cli.record(f"scale {trace}.txt -o scale {config}")
        close(read_csv("scale/scale_by_zone.csv")["b_model"], expected.pop(f"b_model_{suffix}"))
    for column, values in expected.items():
        close(table[column], values)


def test_posterior_and_svd(cli):
    cli.record("posterior seis00.txt -o posterior")
    found = read_csv("posterior/profile.csv")
    expected = read_csv(DATA / "expected/posterior_seis00.csv")
    for ours, theirs in [("position", "sample"), ("mean", "mean"), ("sd", "sd")]:
        close(found[ours], expected[theirs])
    close(found["upper"] - found["lower"], 2 * stats.norm.ppf(0.975) * expected["sd"])

    record = cli.record("svd seis00.txt -o run")
    found, expected = read_csv("run/svd.csv"), read_csv(DATA / "expected/svd_seis00.csv")
    np.testing.assert_allclose(found["singular_value"], expected["singular_value"], atol=1e-12)
    determined = expected["singular_value"] > 1e-4
    for name in ("d_tilde", "m_tilde"):
        np.testing.assert_allclose(
            abs(found[name])[determined], expected[f"abs_{name}"][determined], atol=1e-8
        )
    assert record["above_noise"] == (expected["singular_value"] > 0.2).sum()
    assert record["reconstruction_error"] < 1e-13


def test_variance_reduction_along_each_singular_direction(cli):
    cli.record("svd -o run")
    operator, lags = np.loadtxt(DATA / "A.txt"), np.arange(101)
    prior = np.exp(-3 * abs(lags[:, None] - lags) / 20)
    posterior = np.linalg.inv(np.linalg.inv(prior) + operator.T @ operator / 0.04)
    vectors = np.linalg.svd(operator)[2][:30]
    before, after = (np.diag(vectors @ each @ vectors.T) for each in (prior, posterior))
    found = read_csv("run/svd.csv")
    np.testing.assert_allclose(found["prior_variance"][:30], before, rtol=1e-6)
    np.testing.assert_allclose(found["variance_reduction"][:30], 1 - after / before, atol=1e-8)


def test_the_shipped_config_holds_the_defaults(cli):
    assert cli.record(f"decide seis02.txt -c {ROOT}/configs/exercise.yaml") == cli.record(
        "decide seis02.txt"
    )


def test_standard_input(cli, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.TextIOWrapper(io.BytesIO((DATA / "seis01.txt").read_bytes()))
    )
    assert cli.record("decide -")["invest"] is True


def test_draws_follow_the_prior_and_the_posterior(cli):
    for trace in ("", "seis02.txt"):
        record = cli.record(f"simulate {trace} --draws 20000 -o run")
        table, profile = read_csv("run/draws.csv"), read_csv("run/profile.csv")
        draws = np.array([table[f"m_{n}"] for n in range(1, 102)])
        np.testing.assert_allclose(draws.mean(axis=1), profile["mean"], atol=0.035)
        np.testing.assert_allclose(draws.std(axis=1), profile["sd"], atol=0.025)
        close(table["volume"], np.maximum(-1 - draws, 0).sum(axis=0))
        assert record["volume_mean"] == pytest.approx(table["volume"].mean(), rel=0.03)
        assert record["volume_q90"] == pytest.approx(
            np.quantile(table["volume"], 0.9, method="inverted_cdf")
        )


def test_scale_of_a_given_zone_is_its_row_in_the_table(cli):
    expected = read_csv(DATA / "expected/zones_seis01.csv")
    row = (expected["top"] == 43) & (expected["base"] == 57)
    close(cli.record("scale seis01.txt --zone 43 57")["scale"], expected["b_model_2.5_1.5"][row])


def test_the_profile_over_zones_shows_the_zone(cli):
    cli.record("posterior seis01.txt --zones -o run")
    profile = read_csv("run/profile.csv")
    assert profile["p_in_zone"].sum() == pytest.approx(
        cli.record("zones seis01.txt")["expected_thickness"]
    )
    assert profile["upper"][45:54].max() < -2 < profile["lower"][70:].max()


@pytest.mark.parametrize("noise_rank", [0, 3])
@pytest.mark.parametrize("shape", [(9, 12), (12, 9)])
def test_singular_and_rectangular_models_in_every_command(cli, shape, noise_rank):
    rng = np.random.default_rng(0)
    operator, roots = (
        rng.normal(size=shape),
        [rng.normal(size=each) for each in [(shape[1], 4), (shape[0], noise_rank)]],
    )
    prior, noise = (root @ root.T for root in roots)
    trace = operator @ roots[0] @ rng.normal(size=4) + roots[1] @ rng.normal(size=noise_rank)
    zoned = trace + operator @ reference.indicator(shape[1], 2, 5) * -5
    for name, values in {
        "A": operator,
        "prior": prior,
        "noise": noise,
        "d": trace,
        "z": zoned,
    }.items():
        np.savetxt(f"{name}.txt", values)
    write(
        "c.yaml",
        "prior: {covariance: prior.txt}\nnoise: {covariance: noise.txt}\n"
        "zones: {top: [2, 5], base: [4, 8]}",
    )
    expected = reference.log_density(trace, operator @ prior @ operator.T + noise)
    for command in ("check", "simulate", "svd", "posterior"):
        close(cli.record(f"{command} d.txt -c c.yaml -o {command}")["log_evidence"], expected)
    mean, _ = reference.dense_posterior(operator, np.zeros(shape[1]), prior, noise, trace)
    np.testing.assert_allclose(read_csv("posterior/profile.csv")["mean"], mean, atol=1e-8)
    assert cli.record("scale d.txt -c c.yaml")["shape"] == 2.5 + (4 + noise_rank) / 2
    assert cli.record("decide d.txt -c c.yaml")["p_no_zone"] == 1
    record = cli.record("zones z.txt -c c.yaml")
    assert (record["p_no_zone"], record["map_top"], record["map_base"]) == (0, 3, 6)
    assert "outside the range" in cli.refusal("posterior z.txt -c c.yaml")
    for command in (
        "zones d.txt",
        "zones z.txt",
        "posterior z.txt --zones",
        "scale z.txt --zone 3 6",
        "decide d.txt",
    ):
        folder = Path("figures", command.split()[0])
        cli(f"{command} -c c.yaml -o {folder}")
        assert list(folder.glob("*.png"))


def test_the_singular_example_in_every_command(cli):
    write("A.txt", "1,0\n0,1\n")
    write("x.txt", "1\n2\n")
    write(
        "c.yaml", "prior: {covariance: [[1, .8], [.8, 1]]}\nnoise: {covariance: [[1, 0], [0, 0]]}"
    )
    for command in ("simulate", "scale", "svd", "check", "posterior"):
        cli(f"{command} x.txt -c c.yaml -o {command}")
    np.testing.assert_allclose(read_csv("posterior/profile.csv")["mean"], [1.44118, 2], atol=1e-5)


def test_zero_noise_on_the_exercises_nearly_singular_operator(cli):
    operator = np.loadtxt(DATA / "A.txt")
    profile = np.random.default_rng(0).normal(size=101).cumsum() / 4
    np.savetxt("data/clean.txt", operator @ profile)
    cli.record("posterior clean.txt --set noise.variance=0 -o run")
    np.testing.assert_allclose(
        operator @ read_csv("run/profile.csv")["mean"], operator @ profile, atol=1e-5
    )
    assert "outside the range" in cli.refusal("posterior seis00.txt --set noise.variance=0")


@pytest.mark.parametrize("unit", [1e-10, 1e10])
@pytest.mark.parametrize("options", ["", "--integrate-scale --set zones.contrast_sd=1"])
def test_results_hold_in_any_amplitude_unit(cli, unit, options):
    expected = cli.record(f"decide seis02.txt {options}")
    np.savetxt("A.txt", np.loadtxt(DATA / "A.txt") * unit)
    np.savetxt("seis02.txt", np.loadtxt(DATA / "seis02.txt") * unit)
    for name in ("log_evidence", "log_likelihood_no_zone"):
        expected[name] -= 101 * np.log(unit)
    assert_same_records(
        cli.records(f"decide seis02.txt --set noise.variance={0.04 * unit**2} {options}"),
        [expected],
    )


def test_overwhelming_evidence_does_not_overflow(cli):
    zone = np.loadtxt(DATA / "A.txt") @ reference.indicator(101, 41, 56)
    np.savetxt("data/loud.txt", np.loadtxt(DATA / "seis00.txt") - 5000 * zone)
    record = cli.record("decide loud.txt --set zones.contrast=-5000")
    assert record["log_bayes_factor"] > 1e6
    assert (record["p_no_zone"], record["mean_thickness"], record["invest"]) == (0, 16, True)
    assert cli.record("decide seis00.txt --set zones.contrast=-5000")["p_no_zone"] == 1
