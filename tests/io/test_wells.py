import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.calibration import logs as log_tools
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.errors import InputError
from seisinv.io.time_depth import read_time_depth
from seisinv.io.wells import read_logs
from tests.helpers import write

DEPTH = np.arange(1500.0, 1540)
VELOCITY, DENSITY = 3000 + 10.0 * np.arange(40), 2200 + 5.0 * np.arange(40)
TIME = 1400 + np.cumsum(2000 / VELOCITY)
CURVES = {"DEPT.m": DEPTH, "DT.us/m": 1e6 / VELOCITY, "RHOB.kg/m3": DENSITY}


def las(curves=CURVES, version="2.0", wrapped=False, encoding="utf-8", order=1, name="well.las"):
    well = "WELL. WELL : Brønn" if version == "1.2" else "WELL. Brønn : WELL"
    head = (
        f"~Version\nVERS. {version} :\nWRAP. {'YES' if wrapped else 'NO'} :\n~Well\n"
        f"NULL. -999.25 :\n{well}\n~Curve\n"
    )
    rows = [
        [repr(value) for value in row]
        for row in np.column_stack(list(curves.values()))[::order].tolist()
    ]
    body = "".join(row[0] + ("\n" if wrapped else " ") + " ".join(row[1:]) + "\n" for row in rows)
    return write(
        name,
        (head + "".join(f"{curve} :\n" for curve in curves) + "~ASCII\n" + body).encode(encoding),
    )


@given(
    st.sampled_from([("DEPT.m", 1), ("MD.FT", 1 / 0.3048), ("DEPTH.F", 1 / 0.3048)]),
    st.sampled_from(
        [("DT.us/m", 1e6 / VELOCITY), ("VP.m/s", VELOCITY), ("VEL.km/s", VELOCITY / 1000)]
        + [
            (name, 304_800 / VELOCITY)
            for name in ("DTCO.US/F", "BATC.USEC/F", "AC.uspf", "Sonic_despiked.us/ft", "DT.")
        ]
    ),
    st.sampled_from([("RHOB.kg/m3", 1), ("RHOZ.g/cm3", 1e-3), ("DEN.G/C3", 1e-3), ("RHOB.K/M", 1)]),
    st.sampled_from(["1.2", "2.0"]),
    st.booleans(),
    st.sampled_from(["utf-8", "cp1252", "utf-16"]),
    st.sampled_from([1, -1]),
)
def test_logs_round_trip(depth, sonic, density, version, wrapped, encoding, order):
    curves = {
        depth[0]: DEPTH * depth[1],
        "DTS.us/m": 2e6 / VELOCITY,
        sonic[0]: sonic[1],
        density[0]: DENSITY * density[1],
    }
    logs = read_logs(las(curves, version, wrapped, encoding, order))
    np.testing.assert_allclose(
        [logs.depth_m, logs.velocity, logs.density], [DEPTH, VELOCITY, DENSITY]
    )
    assert logs.name[-2:] == "nn"


@pytest.mark.parametrize("null", [-999.25, -9999, 0, 1e30])
def test_nulls_are_gaps_whether_declared_or_not(null):
    logs = read_logs(las(CURVES | {"DT.us/m": np.where(DEPTH < 1503, null, 1e6 / VELOCITY)}))
    np.testing.assert_allclose(logs.velocity, np.where(DEPTH < 1503, np.nan, VELOCITY))


def test_twin_curves_need_a_choice():
    path = las(CURVES | {"DT .us/m": 1.1e6 / VELOCITY})
    with pytest.raises(InputError, match=r"DT:1 or DT:2 with --sonic"):
        read_logs(path)
    np.testing.assert_allclose(
        read_logs(path, Well(Source(path), sonic="DT:2")).velocity, VELOCITY / 1.1
    )


def test_a_missing_column_or_wrong_unit_is_refused():
    with pytest.raises(InputError, match="line 14: the values do not match the 3 curves"):
        read_logs(write("cut.las", las().read_text().replace(" 2210.0\n", "\n")))
    with pytest.raises(InputError, match="unit"):
        read_logs(las({"DEPT.m": DEPTH, "DT.us/m": 304_800 / VELOCITY}))


@pytest.mark.parametrize(
    ("heading", "columns"),
    [
        ("", [DEPTH, TIME]),
        ("", [DEPTH, TIME / 1000]),
        ("", [TIME, DEPTH]),
        ("", [DEPTH[::-1], -TIME[::-1]]),
        ("", [DEPTH / 0.3048, TIME]),
        ("MD OWT", [DEPTH, TIME / 2]),
        ("TVD TWT MD", [DEPTH - 30, TIME, DEPTH]),
    ],
)
def test_time_depth_tables(heading, columns):
    np.savetxt("td.txt", np.column_stack(columns), header=heading, comments="")
    found = read_time_depth(
        read_logs(las()), Well(Source(las()), Source(las().with_name("td.txt"))), None
    )
    np.testing.assert_allclose(found, [DEPTH, TIME])


def test_time_from_a_curve_or_a_second_las():
    own = las(CURVES | {"TWT.s": TIME / 1000}, name="own.las")
    second = las({"MD.ft": DEPTH / 0.3048, "TIME.MS": TIME, "DT.": TIME}, name="second.las")
    for well in (Well(Source(own)), Well(Source(las()), Source(second))):
        np.testing.assert_allclose(
            read_time_depth(read_logs(well.las.path), well, None), [DEPTH, TIME]
        )
    with pytest.raises(InputError, match="--time-depth"):
        read_time_depth(read_logs(las()), Well(Source(las())), None)


def test_unlabelled_one_way_times_are_refused():
    with pytest.raises(InputError, match="OWT"):
        read_time_depth(
            read_logs(las()), Well(Source(las()), Source(np.column_stack([DEPTH, TIME / 2]))), None
        )


def test_the_sonic_shares_out_the_time_between_check_shots():
    depths = np.arange(0.0, 101)
    velocity = np.where(depths < 50, 2000.0, 4000)
    times = log_tools.reading_times(depths, velocity, np.array([0.0, 90]), np.array([1000.0, 1070]))
    np.testing.assert_allclose(
        times[[0, 25, 50, 90, 91]], [1000, 1025, 1050, 1070, np.nan], atol=0.1
    )


def test_spikes_go_and_beds_stay():
    values = np.where(np.arange(60) // 10 == 3, 8.6, 8.0)
    spoilt = values + np.isin(np.arange(60), [5, 17, 18]) * 0.7
    np.testing.assert_array_equal(log_tools.despiked(spoilt, 5), values)


def test_thin_bedding_is_not_aliased_and_gaps_are_marked():
    times = np.arange(0, 100, 0.01)
    slow = np.sin(2 * np.pi * times / 10)
    readings = np.where((times > 70) & (times < 80), np.nan, slow + np.sin(2 * np.pi * 0.9 * times))
    log, samples = log_tools.TimeLog.from_readings(times, readings), np.arange(10.0, 60)
    np.testing.assert_allclose(log.at(samples), np.sin(2 * np.pi * samples / 10), atol=0.01)
    assert log.covers(np.array([-5.0, 50, 75])).tolist() == [False, True, False]
