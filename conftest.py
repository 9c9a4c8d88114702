"""Fixtures for the tests and for the examples in docstrings."""

import os
import shutil
from pathlib import Path

import pytest
import yaml
from hypothesis import settings

import seisinv
from tests import helpers

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Every test runs in a folder of its own, with the tests' copy of the exercise in data/."""
    shutil.copytree(
        helpers.DATA, tmp_path / "data", ignore=shutil.ignore_patterns("expected", "*format-*")
    )
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    return helpers.CommandLine(capsys)


@pytest.fixture(scope="module")
def small_ensemble():
    """For a whole module, with its own fixtures."""
    with helpers.small_ensemble():
        yield


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder of a small demo survey."""
    return seisinv.synth(out=tmp_path_factory.mktemp("demo"), inlines=40, crosslines=60).folder


@pytest.fixture(scope="session")
def oil_well(tmp_path_factory):
    """Small angle stacks of oil and brine, and their calibration at the oil well alone."""
    out = tmp_path_factory.mktemp("oil-well")
    seisinv.synth(out=out, earth="lobe", inlines=20, crosslines=30, angles=(8, 30))
    config, stacks = yaml.safe_load((out / "survey.yaml").read_text()), sorted(out.glob("*.sgy"))
    config["calibration"]["wells"] = [config["calibration"]["wells"][0] | {"zone_class": "Oil"}]
    (out / "oil.yaml").write_text(yaml.safe_dump(config))
    with helpers.small_ensemble():
        return stacks, seisinv.calibrate(stacks, out / "oil.yaml")


@pytest.fixture(scope="session")
def public():
    """The folder that holds other people's `field/` and `formats/` data."""
    if "SEISINV_PUBLIC_DATA" not in os.environ:
        pytest.skip("SEISINV_PUBLIC_DATA is not set")
    return helpers.ROOT / Path(os.environ["SEISINV_PUBLIC_DATA"])
