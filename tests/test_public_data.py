"""Other people's files, found through SEISINV_PUBLIC_DATA. None of them is in this project."""

from pathlib import Path

import numpy as np
import pytest

from benchmarks import experiments
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.core.arrays import rms
from seisinv.io.time_depth import read_time_depth
from seisinv.io.wells import read_logs
from tests.helpers import read_csv, read_segy


def test_torosa_with_a_ricker(cli, public):
    folder = public / "field/torosa1"
    cli.record(f"posterior {folder}/trace.txt -c {folder}/config.yaml -o run")
    assert (
        rms(read_csv("run/profile.csv")["mean"] - np.loadtxt(folder / "well_log.txt")[:, 1]) < 0.066
    )


def test_torosa_calibrated_from_the_raw_files(public):
    record, whole, crossed = experiments.torosa(public / "field")
    assert whole[0] <= 0.055 and crossed[0] <= 0.070 and record["holdout_rmse"] <= 0.070
    for coverage in (whole[1], crossed[1], record["holdout_coverage_80"]):
        assert 0.72 <= coverage <= 0.88


def test_f02_1_does_not_tie(public):
    result = experiments.f3(public / "field")
    assert not result.record["ties"] and result.settings.wavelet is None


def test_both_f3_time_depth_tables_agree(public):
    folder = public / "field/f3"
    las, times = folder / "F02-1_logs.las", []
    for name in ("checkshot", "DTmodel"):
        well = Well(Source(las), Source(folder / f"F02-1_{name}_TD.txt"))
        times.append(np.interp([600, 1000, 1400], *read_time_depth(read_logs(las), well, None)))
    np.testing.assert_allclose(*times, atol=60)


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
    cli(f"zones {line} -c fit/config.yaml {zones} -o run")
    assert Path("run/section.png").exists() and len(read_csv("run/summary.csv")["misfit"]) == 601
