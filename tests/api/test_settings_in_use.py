"""No setting is silently ignored, and all can be looked up. test_refusals.py has those refused."""

from fnmatch import filter as matching

import pytest

import seisinv
from seisinv.api.relevance import UNUSED
from seisinv.config.keys import all_keys
from seisinv.config.meanings import described_keys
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
    shown = " ".join(cli("keys").split())
    assert "noise.variance (default 0.04*) The noise in each data sample" in shown
    assert "zones.base (default [40, 70]*)" in shown and "wavelet.gain (default 1)" in shown
    assert "window.from The window starts" in shown and "`" not in shown
    assert "zones.top" not in cli("keys noise")


def test_every_key_has_a_meaning_in_whole_sentences():
    meanings = {key.name: key.meaning for key in described_keys()}
    assert {name for name, key in all_keys().items() if not key.is_section} <= meanings.keys()
    assert [name for name, meaning in meanings.items() if not meaning.endswith(".")] == []
