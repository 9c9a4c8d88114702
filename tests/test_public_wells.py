"""Public wells, found through SEISINV_PUBLIC_DATA. None of them is in this project."""

import numpy as np

from benchmarks import experiments
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.io.time_depth import read_time_depth
from seisinv.io.wells import read_logs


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
        known = read_time_depth(read_logs(las), well, None)
        times.append(np.interp([600, 1000, 1400], known.depth_m, known.time_ms))
    np.testing.assert_allclose(*times, atol=60)
