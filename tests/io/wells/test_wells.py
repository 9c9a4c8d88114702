import os
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.calibration.wells import logs as log_tools
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.errors import ConfigError, InputError
from seisinv.io.wells.deviation import read_deviation
from seisinv.io.wells.logs import read_logs
from seisinv.io.wells.time_depth import describe_table, read_time_depth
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


def test_a_wrapped_file_with_equally_many_values_on_each_line():
    curves = CURVES | {"TVD.m": DEPTH - 1, "DTS.us/m": 2e6 / VELOCITY, "PEF.": 0 * DEPTH + 3}
    head, _, body = las(curves, wrapped=True).read_text().partition("~ASCII\n")
    lines = (" ".join(row) for row in np.reshape(body.split(), (-1, 3)))
    logs = read_logs(write("even.las", head + "~ASCII\n" + "\n".join(lines)))
    np.testing.assert_allclose(
        [logs.depth_m, logs.velocity, logs.density, logs.shear_velocity],
        [DEPTH, VELOCITY, DENSITY, VELOCITY / 2],
    )


def test_other_waves_and_densities_are_not_taken_for_the_logs():
    gap = DEPTH < 1503
    curves = {
        "DEPT.m": DEPTH,
        "DT3.us/m : Delta-T Stoneley": 0 * DEPTH + 700,
        "DT2.us/m : Delta-T Shear": 2e6 / VELOCITY,
        "DT1.us/m": 0 * DEPTH + 690,
        "DT.us/m : Compressional, dipole shear imager": np.where(gap, -999.25, 1e6 / VELOCITY),
        "RHOM.kg/m3 : Matrix density": 0 * DEPTH + 2650,
        "DEN2.kg/m3 : Bulk density correction": 0 * DEPTH + 20,
        "RHOB.kg/m3": np.where(gap, -999.25, DENSITY),
        "TIME. : of day": DEPTH,
    }
    text = re.sub(r"(?m)( : .*) :$", r"\1", las(curves).read_text())
    logs = read_logs(write("many.las", re.sub(r"(?m) 15\d\d\.0$", " 10:00:01", text)))
    assert logs.curves == {"velocity": "DT", "density": "RHOB", "shear": "DT2"}


@pytest.mark.parametrize(
    ("index", "values", "depth", "kind"),
    [
        ("DEPT ..1IN", DEPTH / 0.00254, DEPTH, "md"),
        ("TVDSS.m", 520 - DEPTH, DEPTH - 520, "tvdss"),
        ("TVD.cm", DEPTH * 100, DEPTH, "tvd"),
    ],
)
def test_the_index_is_a_depth_of_any_unit_and_sign(index, values, depth, kind):
    logs = read_logs(las({index: values, "DT.us/m": 1e6 / VELOCITY}))
    np.testing.assert_allclose([logs.depth_m, logs.velocity], [depth, VELOCITY])
    assert logs.depth_kind == kind


def test_an_index_in_time_is_refused():
    with pytest.raises(InputError, match="must be a depth"):
        read_logs(las({"TWT.ms": TIME, "DT.us/m": 1e6 / VELOCITY}))


@pytest.mark.parametrize(("old", "new"), [(" ", ","), (" ", ", "), (".", ",")])
def test_commas_as_delimiters_or_decimal_marks(old, new):
    head, _, body = las().read_text().partition("~ASCII\n")
    logs = read_logs(write("commas.las", head + "~ASCII\n" + body.replace(old, new)))
    np.testing.assert_allclose([logs.depth_m, logs.velocity], [DEPTH, VELOCITY])


@pytest.mark.parametrize("version", ["1.2", "2.0"])
@pytest.mark.parametrize("name", ["0012", "1E5", "7.10"])
def test_a_name_that_looks_like_a_number_is_kept(version, name):
    text = las(version=version).read_text().replace("Brønn", name)
    assert read_logs(write("named.las", text)).name == name


def table(heading, columns, name="td.txt"):
    np.savetxt(name, np.column_stack(columns), header=heading, comments="")
    return Source(Path(name))


def times(path=None, **keys):
    """At the logs' own depths."""
    logs = read_logs(path or las())
    known = read_time_depth(logs, Well(Source(path), **keys), None)
    down = known.borehole.down(logs.depth_m)
    return log_tools.reading_times(down, logs.velocity, known.depth_m, known.time_ms)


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
        ("MD (ft)   TVDSS (ft)   TWT (s)", [DEPTH / 0.3048, DEPTH / 0.3048 - 80, TIME / 1000]),
        ("TVDSS  Measured Depth  Two Way Time", [DEPTH - 30, DEPTH, TIME]),
        ("Time Depth\n(ms) (ft)", [TIME, DEPTH / 0.3048]),
        ("Depth (ft RKB)  Time (one way)", [DEPTH / 0.3048, TIME / 2]),
        ("MD TVD TWT\nft ft", [DEPTH / 0.3048, DEPTH / 0.3048, TIME]),
        ("MD TWT", [np.tile(DEPTH, 2), np.r_[TIME - 1, TIME + 1]]),
    ],
)
def test_time_depth_tables(heading, columns):
    source = table(heading, columns)
    np.testing.assert_allclose(times(time_depth=source), TIME)
    if heading:
        assert describe_table(source.path, None)["time_ms_max"] == pytest.approx(TIME[-1])


def test_other_tables_are_not_described_as_time_depth():
    trace, horizon = [TIME, np.sin(TIME)], [np.arange(40) + 1, TIME]
    for heading, columns in (("", trace), ("", horizon), ("X Y Z", [DEPTH, DEPTH, TIME])):
        assert describe_table(table(heading, columns).path, None) is None


def test_petrel_check_shots_of_several_wells():
    rows = [
        f'5e5 6e6 {25 - depth} {-time - late} {depth} "{name}"\n'
        for name, late in (("A 1", 90), ("Brønn", 0))
        for depth, time in zip(DEPTH, TIME, strict=True)
    ]
    head = "# Petrel\nVERSION 1\nBEGIN HEADER\nX\nY\nZ\nTWT picked\nMD\nWell\nEND HEADER\n"
    np.testing.assert_allclose(times(time_depth=Source(write("td", head + "".join(rows)))), TIME)


@pytest.mark.parametrize("is_las", [False, True])
def test_times_through_a_pipe(is_las):
    path = las({"MD.m": DEPTH, "TWT.ms": TIME}) if is_las else table("", [DEPTH, TIME]).path
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(path.read_bytes())
    with os.fdopen(reading):
        np.testing.assert_allclose(times(time_depth=Source(Path(f"/dev/fd/{reading}"))), TIME)


def test_las_3_is_read_by_its_log_sections():
    head, _, body = las(version="3.0").read_text().partition("~ASCII\n")
    cores = "~Core_Definition\nCORT.m :\n~Core_Data | Core_Definition\n1510\n"
    head = head.replace("~Curve", cores + "~Log_Definition").replace("~Well", "DLM. COMMA :\n~Well")
    logs = read_logs(write("3.las", head + "~Log_Data | Log_Definition\n" + body.replace(" ", ",")))
    np.testing.assert_allclose([logs.depth_m, logs.velocity], [DEPTH, VELOCITY])


def test_a_table_below_sea_level_needs_the_rig_floor():
    source = table("TVDSS TWT", [45 - DEPTH, TIME])
    with pytest.raises(InputError, match="kb_m"):
        times(time_depth=source)
    np.testing.assert_allclose(times(time_depth=source, kb_m=45), TIME)
    stated = las().read_text().replace("~Curve", f"EKB.ft {45 / 0.3048} :\n~Curve")
    np.testing.assert_allclose(times(write("kb.las", stated), time_depth=source), TIME)


def test_a_shot_out_of_line_is_named():
    with pytest.raises(InputError, match="at a depth of 1520 m"):
        times(time_depth=table("MD TWT", [DEPTH, TIME - 30 * (DEPTH == 1520)]))


def test_time_from_a_curve_or_a_second_las():
    second = las({"MD.ft": DEPTH / 0.3048, "TIME.MS": TIME, "DT.": TIME}, name="second.las")
    np.testing.assert_allclose(times(time_depth=Source(second)), TIME)
    np.testing.assert_allclose(times(las(CURVES | {"TWT.s": TIME / 1000})), TIME)
    np.testing.assert_allclose(times(las(CURVES | {"TWT.ms": 410 - TIME})), TIME - 410)
    with pytest.raises(InputError, match="--time-depth"):
        times()


def test_unlabelled_one_way_times_are_refused():
    with pytest.raises(InputError, match="OWT"):
        times(time_depth=Source(np.column_stack([DEPTH, TIME / 2])))


def test_time_from_the_sonic():
    np.testing.assert_allclose(times(anchor=(1520, TIME[20])), TIME, atol=0.05)
    start = 2000 * (148 / 1480 + (1500 - 30 - 148) / 2000)
    found = times(kb_m=30, water_depth_m=148, replacement_velocity=2000)
    np.testing.assert_allclose(found, TIME - TIME[0] + start, atol=0.05)
    with pytest.raises(ConfigError, match="needs kb_m and water_depth_m"):
        times(replacement_velocity=2000)
    with pytest.raises(ConfigError, match="1500 to 1539 in m"):
        times(anchor=(TIME[20] - 100, 1520))


def test_minimum_curvature_follows_a_circle_between_stations():
    radius, measured = 1500, np.arange(0, 1801.0, 300)
    source = table("AZIM MD INCL", [0 * measured + 30, measured, np.degrees(measured / radius)])
    hole = read_deviation(source, read_logs(las()), None, None)
    down, aside = radius * np.sin(DEPTH / radius), radius * (1 - np.cos(DEPTH / radius))
    np.testing.assert_allclose(hole.down(DEPTH), down, atol=0.01)
    np.testing.assert_allclose(hole.offsets(down), np.outer(aside, [0.5, 0.75**0.5]), atol=0.01)
    expected = 1000 + np.append(0, np.cumsum(np.diff(down) * 2000 / VELOCITY[1:]))
    shots = table("TVDSS TWT", [down[::13] - 25, expected[::13]], "shots.txt")
    found = times(time_depth=shots, deviation=source, kb_m=25)
    np.testing.assert_allclose(found, expected, atol=0.01)
    with pytest.raises(InputError, match="inclination"):
        times(
            deviation=table("", [measured, 0 * measured + 200, measured / 60]), anchor=(1500, 900)
        )


def test_the_sonic_shares_out_the_time_between_check_shots():
    depths = np.arange(0.0, 101)
    velocity = np.where(depths < 50, 2000.0, 4000)
    times = log_tools.reading_times(depths, velocity, np.array([0.0, 90]), np.array([1000.0, 1070]))
    np.testing.assert_allclose(
        times[[0, 25, 50, 90, 91]], [1000, 1025, 1050, 1070, 1070.5], atol=0.1
    )


def test_spikes_go_and_beds_stay():
    values = np.where(np.arange(60) // 10 == 3, 8.6, 8.0)
    spoilt = values + np.isin(np.arange(60), [5, 17, 18]) * 0.7
    np.testing.assert_array_equal(log_tools.despiked(spoilt, 5), values)


def test_thin_bedding_is_not_aliased_and_gaps_are_marked():
    times = np.arange(0, 100, 0.01)
    slow = np.sin(2 * np.pi * times / 10)
    readings = np.where((times > 70) & (times < 80), np.nan, slow + np.sin(2 * np.pi * 0.9 * times))
    log, samples = log_tools.TimeLog.from_readings(times, readings, 1.0), np.arange(10.0, 60)
    np.testing.assert_allclose(log.at(samples), np.sin(2 * np.pi * samples / 10), atol=0.01)
    assert log.covers(np.array([-5.0, 50, 75])).tolist() == [False, True, False]
