"""No setting is silently ignored, and all can be looked up. test_refusals.py has those refused."""

from fnmatch import filter as matching

import pytest

import seisinv
from seisinv.api.relevance import UNUSED
from seisinv.config.keys import all_keys
from tests.helpers import ROOT, write


def test_an_option_of_another_command_gets_a_warning():
    result = seisinv.zones("seis01.txt", set={"exceedance.draws": 5})
    assert result.warnings == ["exceedance.draws has no effect on `zones`."]


@pytest.mark.parametrize("command", ["posterior", "decide", "scale", "svd", "check", "info"])
def test_one_config_serves_every_command_in_silence(command):
    text = (ROOT / "configs/exercise.yaml").read_text().replace("half-zero ", "uniform ")
    assert getattr(seisinv, command)("seis00.txt", write("all.yaml", text)).warnings == []


def test_a_configs_scale_prior_gets_a_warning_while_the_scale_is_fixed():
    config = {"scale": {"prior_shape": 3}}
    (warning,) = seisinv.zones("seis01.txt", config).warnings
    assert "--integrate-scale" in warning
    assert seisinv.zones("seis01.txt", config, integrate_scale=True).warnings == []


def test_the_table_names_only_keys_that_exist():
    patterns = {pattern for rule in UNUSED for pattern in rule.keys.split()}
    assert [pattern for pattern in patterns if not matching(all_keys(), pattern)] == []


def test_help_leads_to_the_keys_with_their_defaults_and_meanings(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert "seisinv keys" in cli("decide --help")
    rows = {line.split()[0]: line for line in cli("keys").splitlines() if line}
    assert "0.04" in rows["noise.variance"]
    assert "[40, 70]" in rows["zones.base"]
    assert "m/s" in rows["zones.velocity"]
    assert "zones.top" not in cli("keys noise")
