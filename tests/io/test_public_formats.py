"""Other people's format files, found through SEISINV_PUBLIC_DATA. None is in this project."""

import numpy as np
import pytest

import seisinv
from seisinv.config.schema import Settings
from seisinv.io.inputs import open_traces

F3 = {"traces": 414, "samples": 75, "start_ms": 4, "step_ms": 4, "rms": 2160.36, "x_min": 620181.9}
SEGMENT = {"picks": 829, "z_min": 646.957}

FILES = {
    **{
        f"segy/{name}.sgy": F3
        for name in ("f3", "f3-lsb", "Format1msb", "Format2msb", "Format5lsb", "Format6msb")
    },
    "segy/Format8msb.sgy": {"traces": 414, "min": -128, "max": 127},
    "segy/00001034.sgy_first_trace": {"samples": 2001, "step_ms": 2},
    "segy/00001034.sgy_first_trace.npy": {"samples": 2001},
    "segy/delay-scalar.sgy": {"start_ms": 1000},
    "segy/f3-withdead.sgy": {"traces": 239, "missing_traces": 414 - 239},
    "segy/f3-ebcidctest.sgy": {"traces": 200, "samples": 463},
    "segy/ex1_missing_traces_75x71x26.segy": {"traces": 4938, "missing_traces": 5325 - 4938},
    "segy/cube_w_deadtraces.segy": {"traces": 1230, "dead_traces": 656},
    "segy/stanzas-known-count.sgy": {"traces": 6, "samples": 4},
    "segy/stanzas-unknown-count.sgy": {"traces": 6, "samples": 4},
    "segy/rotated-small-rev2.sgy": "revision 2",
    "segy/f11_02673_45Hz.segy": "gathers",
    "segy/small-ps.sgy": "gathers",
    "horizons/Segment_ILXL_Multi-line-header.dat": SEGMENT | {"inline_min": 376},
    "horizons/Segment_ILXL_No-header.dat": SEGMENT | {"inline_min": 376},
    "horizons/Segment_XY-and-ILXL_Multi-line-header_Z-only.dat": SEGMENT | {"inline_min": 376},
    "horizons/Segment_XY_No-header_NULLs.dat": {"picks": 825, "null_picks": 4, "y_min": 6080882.36},
    "horizons/F3_Multi-H2-H4_ILXL_Single-line-header.dat": "F3_Demo_2_FS6, F3_Demo_4_Truncation",
    "horizons/ijxyz1.dat": {"picks": 2578, "stated_unit": "depth"},
    "las/F03-02.las": {"velocity_curve": "DT", "density_curve": "RHOB", "depth_m_min": 9.906},
    "las/P-135_time.LAS": {"velocity_curve": "SONIC_DESPIKED", "time_curve": "TWT"},
    "las/sample_2.0_wrapped.las": {"density_min": 2692.7075},
    "wavelets/Ricker_30Hz_4.0ms.txt": {"samples": 67, "start_ms": -132, "peak_ms": 0},
    "wavelets/sacchi_wavelet.txt": "wavelet.step_ms",
}


def test_every_file_is_listed(public):
    folder = public / "formats"
    assert {path.relative_to(folder).as_posix() for path in folder.glob("*/*")} == set(FILES)


@pytest.mark.parametrize("name", FILES)
def test_formats(cli, public, name):
    command = f"info {public}/formats/{name}" + " --kind wavelet" * ("sacchi" in name)
    if isinstance(FILES[name], str):
        assert FILES[name] in cli.refusal(command)
    else:
        record = cli.record(command)
        for key, value in FILES[name].items():
            assert record[key] == (
                pytest.approx(value, rel=1e-5) if isinstance(value, float) else value
            )


def test_one_of_several_horizons(public):
    path = public / "formats/horizons/F3_Multi-H2-H4_ILXL_Single-line-header.dat"
    assert (
        seisinv.info(path, set={"window.horizon_name": "F3_Demo_4_Truncation"}).record["picks"]
        == 13498
    )


def test_unnormalised_ibm_floats_equal_the_reference(public):
    path = public / "formats/segy/00001034.sgy_first_trace"
    values = open_traces(path, Settings(), None).store.cut(
        np.zeros(1, int), np.zeros(1, int), 2001
    )()
    np.testing.assert_array_equal(values[0], np.load(f"{path}.npy").ravel())
