"""Public wells, found through SEISINV_PUBLIC_DATA. None of them is in this project."""

from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.io.wells.logs import read_logs
from seisinv.io.wells.time_depth import read_time_depth


@pytest.fixture
def ties(public):
    pytest.importorskip("pylops")
    return pytest.importorskip("benchmarks.ties")


def test_torosa_calibrated_from_the_raw_files(public, ties):
    found = ties.torosa(public / "field", Path())
    assert found["ties"] and found["whole"] <= 0.054 and found["crossed"] <= 0.064
    assert 0.7 <= found["covered"] <= 0.9


def test_torosa_ties_from_one_anchor_and_volve_from_its_raw_files(public, ties):
    for seismic, well in ties.public_wells(public / "field", Path()).values():
        record = seisinv.calibrate(seismic, wells=[well]).record
        assert record["ties"] and record["polarity"] == "normal"


def test_the_hugin_top_at_volve_lies_at_its_known_depth(public):
    folder = public / "field/volve19a"
    shots, path = folder / "volve_checkshot_15_9_19A.txt", folder / "volve_path_15_9-19_A.txt"
    well = Well(Source(folder / "logs.las"), Source(shots), deviation=Source(path))
    hole = read_time_depth(read_logs(well.las.path), well, None).borehole
    assert hole.down(np.array([3821.5]))[0] - hole.kb_m == pytest.approx(3013.0, abs=0.2)


def test_the_hugin_sand_shows_although_the_draupne_above_it_is_far_stronger(public, ties):
    seismic, well = ties.public_wells(public / "field", Path())["Volve 15/9-19 A"]
    record = seisinv.calibrate(seismic, wells=[well | {"zone_depth": (3821.5, 3919.6)}]).record
    assert record["zone_found"] and record["contrast"] < -0.1


def test_f02_1_does_not_tie(public, ties):
    result = ties.f02(public / "field")
    assert not result.record["ties"] and result.settings.wavelet is None


def test_both_f3_time_depth_tables_agree(public):
    folder = public / "field/f3"
    las, times = folder / "F02-1_logs.las", []
    for name in ("checkshot", "DTmodel"):
        well = Well(Source(las), Source(folder / f"F02-1_{name}_TD.txt"))
        known = read_time_depth(read_logs(las), well, None)
        times.append(np.interp([600, 1000, 1400], known.depth_m, known.time_ms))
    np.testing.assert_allclose(*times, atol=60)
