"""Other people's files, found through SEISINV_PUBLIC_DATA. None of them is in this project."""

from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.core.arrays import rms
from tests.helpers import read_csv, read_segy


def test_torosa_with_a_ricker(cli, public):
    folder = public / "field/torosa1"
    cli.record(f"posterior {folder}/trace.txt -c {folder}/config.yaml -o run")
    assert (
        rms(read_csv("run/profile.csv")["mean"] - np.loadtxt(folder / "well_log.txt")[:, 1]) < 0.066
    )


def test_penobscot(cli, public):
    folder, options = public / "field/penobscot", "--set window.from=1800 --set window.to=2800"
    line = folder / "penobscot_xl1155.sgy"
    cli.record(f"calibrate {line} --polarity normal --set prior.variance=0.005 {options} -o fit")
    records = cli.records(f"posterior {line} -c fit/config.yaml --cube residual -o run")
    assert np.median([record["misfit"] for record in records]) == pytest.approx(0.8, abs=0.4)
    assert rms(read_segy("run/residual.sgy")[1]) < 0.35 * rms(read_segy(line)[1][:, 450:701])
    as_text = cli.record(f"posterior {folder}/trace_il1190_xl1155.trace -c fit/config.yaml")
    assert (as_text["inline"], as_text["misfit"]) == (1190, pytest.approx(records[190]["misfit"]))
    zones = "--set zones.top=[2300,2600] --set zones.base=[2320,2700] --set zones.contrast=0.25"
    cli(f"zones {line} -c fit/config.yaml {zones} -o zones")
    assert (
        Path("zones/section.png").exists() and len(read_csv("zones/summary.csv")["misfit"]) == 601
    )


def test_f3_fits_the_model_that_was_calibrated_on_it(public):
    traces = np.loadtxt(public / "field/f3/export_inline362.ascii")[:, 2:]
    given = {"axis.step_ms": 4, "prior.variance": 0.005, "window.from": 300, "window.to": 1500}
    model = seisinv.calibrate(traces, polarity="normal", set=given).model
    assert not seisinv.posterior(traces, model)["model_rejected"].any()
    assert seisinv.posterior(3 * traces, model)["model_rejected"].all()
