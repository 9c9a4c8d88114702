"""`--vary` and `--break-even`: each value gives what a run of its own gives."""

import io
import sys
from pathlib import Path

import numpy as np
import pytest

import seisinv
from tests.helpers import DATA, FIELD, assert_same_records, read_csv, write, write_segy, zone_traces


@pytest.mark.parametrize(
    ("command", "key", "values"),
    [
        ("decide seis01.txt seis02.txt", "zones.prior", ["uniform", 0.5]),
        ("zones seis01.txt", "zones.top", ["[30, 60]", "[35, 55]"]),
        ("simulate seis02.txt --draws 20", "seed", [1, 2]),
        ("svd", "operator", ["A.txt", "B.txt"]),
        ("calibrate line.sgy --polarity normal", "prior.variance", [0.01, 0.02]),
    ],
)
def test_each_value_gives_its_own_run_and_the_config_repeats_all(cli, command, key, values):
    write_segy("line.sgy", zone_traces([1198, 1202]))
    np.savetxt("B.txt", 2 * np.loadtxt(DATA / "A.txt"))
    found = cli.records(f"{command} --vary '{key}={','.join(map(str, values))}' -o run")
    expected = [
        record | {key: value}
        for value in values
        for record in cli.records(f"{command} --set '{key}={value}'")
    ]
    assert_same_records(found, expected)
    assert cli.records(f"{command} -c run/config.yaml") == found
    assert len(read_csv("run/summary.csv")[key]) == len(found)


def test_the_verdict_turns_where_the_break_even_is_the_expected_thickness():
    vary = {"decision.break_even": np.array([20, 1, 5])}
    result = seisinv.decide(["seis01.txt", "seis02.txt"], vary=vary, figures=True)
    turns = {turn["trace"]: turn["value"] for turn in result.digest["vary"]["turns"]}
    thickness = dict(zip(result["trace"], result["expected_thickness"], strict=True))
    assert turns == pytest.approx(thickness, rel=1e-5)
    assert '"invest" to "do not invest" at decision.break_even = 15.21' in result.findings[0]
    assert set(result.tables["marginals"]["decision.break_even"]) == {1, 5, 20}
    assert result.figures["vary"].axes[0].get_xlabel() == "decision.break_even"


def test_the_verdict_turns_at_the_prior_that_bayes_rule_gives():
    plain = seisinv.decide("seis02.txt").record
    needed = 2 / plain["mean_thickness"]
    prior_odds = needed / (1 - needed) / np.exp(plain["log_bayes_factor"])
    result = seisinv.decide("seis02.txt", break_even=2, vary={"zones.prior": [0.1, 0.9]})
    assert [turn.value for turn in result.turns] == pytest.approx([1 / (1 + prior_odds)], rel=1e-5)


def test_a_value_may_add_fields_and_standard_input_is_read_once(cli, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO((DATA / "seis01.txt").read_bytes()))
    monkeypatch.setattr(sys, "stdin", stream)
    cli("posterior - --vary posterior.zones=false,true -o run")
    np.testing.assert_allclose(read_csv("run/summary.csv")["p_no_zone"], [np.nan, 0], atol=1e-9)
    assert Path("run/profiles.png").exists()


def test_a_cube_gives_totals_and_files_for_each_value(cli):
    write("field.yaml", FIELD)
    write_segy("cube.sgy", zone_traces(np.full(16, 1198)), crosslines=4)
    command = "decide cube.sgy -c field.yaml"
    cli(f"{command} --vary decision.break_even=12,40 -o run")
    assert read_csv("run/totals.csv")["invest_traces"].tolist() == [16, 0]
    assert read_csv("run/summary.csv")["decision.break_even"].tolist() == [12] * 16 + [40] * 16
    cli.records(f"{command} --break-even 40 -o alone")
    assert Path("run/value-2.profit.dat").read_bytes() == Path("alone/profit.dat").read_bytes()


def test_a_saved_vary_gives_way_to_an_option_and_to_another_command(cli):
    cli.records("decide seis01.txt --vary decision.break_even=5,20 -o run")
    assert cli.record("decide seis01.txt -c run/config.yaml --break-even 16")["invest"] is False
    assert "decision.break_even" not in cli.record("zones seis01.txt -c run/config.yaml")


def test_break_even_is_in_the_unit_of_the_config(cli):
    write("field.yaml", FIELD)
    write_segy("line.sgy", zone_traces([1198]))
    command = "decide line.sgy -c field.yaml --set zones.velocity=3000"
    record = cli.record(f"{command} --break-even 5")
    assert record["expected_profit"] == pytest.approx(record["expected_thickness"] - 5)
    write("field.yaml", FIELD.replace("break_even", "break_even_m"))
    record = cli.record(f"{command} --break-even 5")
    assert record["expected_profit"] == pytest.approx(record["expected_thickness_m"] - 5)
