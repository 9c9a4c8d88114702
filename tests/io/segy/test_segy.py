import struct
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.config.files import Axis, Segy
from seisinv.config.schema import Settings
from seisinv.errors import ConfigError, InputError
from seisinv.io import cubes
from seisinv.io.inputs import open_traces
from seisinv.io.segy import store
from tests.helpers import read_segy, write, write_segy, zone_traces

TRACES = np.arange(-30.0, 30).reshape(6, 10)
TRACE_BYTES = 240 + 4 * 10
SEISMIC = zone_traces([1100, 1200, 1300, 1150]).astype(np.float32)
X = 500_000 + 25.5 * np.arange(6)
Y = 6_700_000 + 12.5 * np.arange(6)


def opened(path, **sections):
    file = open_traces(Path(path), Settings(**sections), None)
    return file, file.store.cut(np.arange(file.count), np.zeros(file.count, int), file.samples)()


def patched(path, byte, data):
    content = bytearray(path.read_bytes())
    content[byte - 1 : byte - 1 + len(data)] = data
    return write(path, bytes(content))


def with_text(path, *lines, encoding="cp037"):
    cards = "".join(f"C{number:2} {line}".ljust(80) for number, line in enumerate(lines, 1))
    return patched(path, 1, cards.ljust(3200).encode(encoding))


@given(
    st.sampled_from([1, 2, 3, 5, 6, 8]),
    st.sampled_from(["big", "little"]),
    st.permutations(range(6)),
    st.integers(-999, 999),
)
def test_round_trip_in_any_format_byte_order_and_trace_order(code, endian, order, delay):
    lines = {"INLINE_3D": np.array(order) // 3 + 1, "CROSSLINE_3D": np.array(order) % 3}
    file, values = opened(
        write_segy("no-ending", TRACES, endian=endian, code=code, DelayRecordingTime=delay, **lines)
    )
    np.testing.assert_array_equal(values, TRACES)
    np.testing.assert_array_equal(file.lines, list(lines.values()))
    assert (file.start_ms[5], file.step_ms) == (delay, 4)


def test_unnormalised_ibm_floats():
    words = struct.pack(">4I", 0x41100000, 0x42010000, 0xC4000118, 0x40000000)
    path = patched(write_segy("a.sgy", TRACES, code=1), 3841, words)
    assert opened(path)[1][0, :4].tolist() == [1, 1, -1.09375, 0]


@pytest.mark.parametrize(("scalar", "x"), [(-100, 12.34), (0, 1234), (10, 12340)])
def test_coordinate_scalar(scalar, x):
    path = write_segy("a.sgy", TRACES, CDP_X=1234, CDP_Y=99, SourceGroupScalar=scalar)
    assert opened(path)[0].x[3] == x


def test_a_fractional_start_survives_reading_and_writing(cli):
    write_segy("a.sgy", TRACES, DelayRecordingTime=10005, ScalarTraceHeader=-10)
    write(
        "c.yaml",
        "wavelet: {ricker_hz: 30}\nprior: {variance: 1, range: 20}\nnoise: {variance: 100}",
    )
    cli.records("posterior a.sgy -c c.yaml -o run")
    assert opened("a.sgy")[0].start_ms[0] == read_segy("run/mean.sgy")[0][0] == 1000.5


@pytest.mark.parametrize(("in_file", "in_traces"), [(2000, 0), (0, 2000), (0, 0), (4000, 2000)])
def test_the_interval_is_never_assumed(in_file, in_traces):
    path = write_segy("a.sgy", TRACES, interval=in_file, TRACE_SAMPLE_INTERVAL=in_traces)
    if bool(in_file) != bool(in_traces):
        assert opened(path)[0].step_ms == 2
    else:
        with pytest.raises(InputError, match=r"axis\.step_ms"):
            opened(path)
        assert opened(path, axis=Axis(step_ms=2.0))[0].step_ms == 2


def test_line_numbers_where_the_user_says():
    path = write_segy(
        "a.sgy",
        TRACES,
        INLINE_3D=0,
        CROSSLINE_3D=0,
        FieldRecord=[1, 1, 1, 2, 2, 2],
        CDP=[7, 8, 9] * 2,
    )
    assert opened(path)[0].lines is None
    file, _ = opened(path, segy=Segy(inline_byte=9, crossline_byte=21))
    assert (file.inline[4], file.crossline[4]) == (2, 8)


def test_gathers_are_refused():
    with pytest.raises(InputError, match="gathers"):
        opened(
            write_segy("a.sgy", TRACES, CROSSLINE_3D=[1, 1, 1, 2, 2, 2], offset=[0, 50, 100] * 2)
        )


@pytest.mark.parametrize("size", [0, 100, 3600, 3700, 4000])
def test_a_truncated_file_is_refused(size):
    with pytest.raises(InputError, match="truncated"):
        opened(write("cut.sgy", write_segy("a.sgy", TRACES).read_bytes()[:size]))


@pytest.mark.parametrize(
    ("byte", "data", "message"),
    [
        (3501, b"\1\0\0\1\xff\xff", "unstated number"),
        (3501, b"\2\0\0\0\0\0\0\0\0\1", "revision 2"),
        (3225, b"\0\4", "format 4"),
    ],
)
def test_what_is_not_read_is_refused_by_name(byte, data, message):
    with pytest.raises(InputError, match=message):
        opened(patched(write_segy("a.sgy", TRACES), byte, data))


def test_reading_and_writing_need_no_segyio(monkeypatch):
    path = write_segy("a.sgy", TRACES, endian="little")
    monkeypatch.setitem(sys.modules, "segyio", None)
    np.testing.assert_array_equal(opened(rewritten(path))[1], TRACES)


STANZA = b"((SEG: EndText))".ljust(3200)


@pytest.mark.parametrize(
    ("changes", "between", "after"),
    [
        ({3221: b"\0\0"}, b"", b""),
        ({3221: b"\1\0"}, b"", b""),
        ({3501: b"LINE-07 FINAL MIGRATION"}, b"", b""),
        ({3505: b"\0\7"}, b"", b""),
        ({3505: b"\0\2"}, b" " * 6400, b""),
        ({3501: b"\1\0\0\1\xff\xff"}, b" " * 3200 + STANZA, b""),
        ({3501: b"\2\0", 3529: struct.pack(">i", 1)}, b"", STANZA),
        ({3501: b"\2\0", 3513: struct.pack(">QQi", 6, 3700, -1)}, b" " * 100, STANZA),
        ({3501: b"\2\0", 3221: b"\0\1", 3269: struct.pack(">i", 10)}, b"", b""),
    ],
)
def test_the_traces_are_found(changes, between, after):
    path = write_segy("a.sgy", TRACES, TRACE_SAMPLE_COUNT=10)
    for byte, data in changes.items():
        patched(path, byte, data)
    content = path.read_bytes()
    write(path, content[:3600] + between + content[3600:] + after)
    np.testing.assert_array_equal(opened(path)[1], TRACES)


def test_traces_of_varying_length_are_refused_though_the_size_fits():
    content = write_segy("a.sgy", TRACES, TRACE_SAMPLE_COUNT=[10, 10, 8, 12, 10, 10]).read_bytes()
    end = 3600 + 3 * TRACE_BYTES
    moved = content[: end - 8] + content[end : end + TRACE_BYTES] + bytes(8)
    with pytest.raises(InputError, match="Trace 3 states 8 samples"):
        opened(write("a.sgy", moved + content[end + TRACE_BYTES :]))


def test_revision_2_has_the_last_word_on_the_interval():
    path = patched(write_segy("a.sgy", TRACES, TRACE_SAMPLE_INTERVAL=2000), 3501, b"\2\0\0\1")
    assert opened(path)[0].step_ms == 4
    patched(path, 3273, struct.pack(">d", 62.5))
    assert opened(path)[0].step_ms == opened(rewritten(path))[0].step_ms == 0.0625


@pytest.mark.parametrize(("code", "stated", "true"), [(5, 1, "ieee"), (1, 5, "ibm")])
def test_floats_under_the_wrong_code(code, stated, true):
    path = write_segy("a.sgy", SEISMIC.copy(), code=code)
    np.testing.assert_allclose(opened(path)[1], SEISMIC, rtol=2e-6)
    patched(path, 3225, struct.pack(">h", stated))
    with pytest.raises(InputError, match=f"look like {true.upper()}.*segy.sample_format={true}"):
        opened(path)
    np.testing.assert_allclose(opened(path, segy=Segy(sample_format=true))[1], SEISMIC, rtol=2e-6)


def test_integers_are_weighted_and_results_are_not():
    path = write_segy("a.sgy", TRACES, code=3, TraceWeightingFactor=[0, 1, 2] * 2)
    expected = TRACES / np.array([1, 2, 4] * 2)[:, None]
    np.testing.assert_array_equal(opened(path)[1], expected)
    np.testing.assert_array_equal(opened(rewritten(path))[1], expected)
    assert field(rewritten(path), 169, "h") == 0


def test_dummy_and_auxiliary_traces_are_dead():
    path = write_segy("a.sgy", TRACES, TraceIdentificationCode=[0, 3, 6, 7, 11, 1])
    assert opened(path)[0].marked_dead.tolist() == [False, True, True, True, False, False]


@pytest.mark.parametrize("numbers", ["CROSSLINE_3D", "CDP"])
def test_padding_with_blank_headers_is_dead(numbers):
    kept = np.array([0, 0, 1, 1, 1, 0])
    fields = {"INLINE_3D": 0, "CROSSLINE_3D": 0, "DelayRecordingTime": 1000 * kept}
    fields[numbers] = kept * (301 + 2 * np.arange(6))
    file, _ = opened(write_segy("a.sgy", TRACES * kept[:, None], **fields))
    assert (file.marked_dead == (kept == 0)).all() and (file.start_ms == 1000).all()


def test_a_survey_may_count_from_zero():
    path = write_segy("a.sgy", TRACES, INLINE_3D=[0, 0, 0, 1, 1, 1], CROSSLINE_3D=[0, 1, 2] * 2)
    assert not opened(path)[0].marked_dead.any()


@pytest.mark.parametrize(("sorting", "shot"), [(5, 0), (1, 7)])
def test_a_shot_gather_is_refused_though_its_cdps_differ(sorting, shot):
    fields = {"INLINE_3D": 0, "CROSSLINE_3D": 0, "CDP": range(1, 7), "offset": range(6)}
    path = write_segy("a.sgy", TRACES, FieldRecord=shot, **fields)
    with pytest.raises(InputError, match=r"gathers.*segy\.stacked"):
        opened(patched(path, 3229, struct.pack(">h", sorting)))
    assert opened(path, segy=Segy(stacked=True))[0].crossline[5] == 6
    assert opened(patched(path, 3229, b"\0\4"))[0].crossline[5] == 6


@pytest.mark.parametrize("encoding", ["cp037", "ascii"])
@pytest.mark.parametrize(
    ("text", "is_depth"),
    [
        ("DEPTH DOMAIN", True),
        ("Domain: depth", True),
        ("SAMPLE INTERVAL: 5 M", True),
        ("Depth min: -4000.00 max: 0.00", True),
        ("TIME DOMAIN DEMULTIPLE|CONVERTED TO DEPTH", True),
        ("MIGRATED IN DEPTH DOMAIN|STRETCHED BACK TO TIME", False),
        ("WATER DEPTH MIN: 80 M, SOURCE DEPTH 6 M|SAMPLE INTERVAL 4 MS", False),
        ("SAMPLE RATE: 4 M.SEC", False),
    ],
)
def test_depth_is_not_taken_for_time(text, is_depth, encoding):
    path = with_text(write_segy("a.sgy", TRACES), *text.split("|"), encoding=encoding)
    if is_depth:
        with pytest.raises(InputError, match=r"in depth.*segy\.domain=time"):
            opened(path)
    assert opened(path, segy=Segy(domain="time" if is_depth else None))[0].step_ms == 4


def test_the_trace_code_for_depth_is_refused():
    with pytest.raises(InputError, match="in depth"):
        opened(write_segy("a.sgy", TRACES, TraceIdentificationCode=25))


@pytest.mark.parametrize(
    ("code", "text", "setting", "stated", "metres"),
    [
        (0, "", None, None, 1),
        (2, "", None, "ft", 0.3048),
        (1, "", "ft", "ft", 0.3048),
        (0, "COORDINATE UNITS: US SURVEY FEET", None, "ft", 0.3048),
        (0, "MEASUREMENT SYSTEM 1=METERS 2=FEET", None, None, 1),
        (0, "GROUP INTERVAL 110 FEET", None, None, 1),
        (1, "XY UNITS: FT", None, None, None),
        (1, "XY UNITS: FT", "m", "m", 1),
    ],
)
def test_the_unit_of_the_coordinates(code, text, setting, stated, metres):
    path = patched(with_text(write_segy("a.sgy", TRACES), text), 3255, struct.pack(">h", code))
    file, _ = opened(path, segy=Segy(coordinate_unit=setting))
    assert (file.facts["coordinate_unit"], file.metres_per_unit) == (stated, metres)
    assert opened(rewritten(path, coordinate_unit=setting))[0].facts["coordinate_unit"] == stated


@pytest.mark.parametrize(("y", "metres"), [(600, None), (60_000_000, 1)])
def test_only_small_coordinates_are_angles(y, metres):
    path = write_segy("a.sgy", TRACES, CDP_X=range(6), CDP_Y=y, CoordinateUnits=3)
    assert opened(path)[0].metres_per_unit == metres


def test_floats_in_the_coordinate_fields():
    x, y = (values.astype(np.float32).view(np.int32) for values in (X, Y))
    path = write_segy("a.sgy", TRACES, CDP_X=x, CDP_Y=y, SourceGroupScalar=1)
    for file, _ in (opened(path), opened(rewritten(path))):
        np.testing.assert_array_equal([file.x, file.y], [X, Y])
    write_segy("a.sgy", TRACES, CDP_X=x, CDP_Y=y, SourceGroupScalar=-100)
    assert opened(path)[0].x is None
    np.testing.assert_array_equal(opened(path, segy=Segy(coordinate_format="ieee"))[0].x, X)
    write_segy("a.sgy", TRACES, CDP_X=0x457A1200, CDP_Y=0x46663BE0, SourceGroupScalar=1)
    assert "segy.coordinate_format" in opened(path)[0].facts["coordinates"]
    assert opened(path, segy=Segy(coordinate_format="ibm"))[0].y[0] == 6_700_000


def test_line_numbers_at_the_bytes_of_the_coordinates():
    fields = {"CDP_X": 7, "CDP_Y": range(6), "INLINE_3D": 10 * X, "CROSSLINE_3D": 10 * Y}
    path, lines = write_segy("a.sgy", TRACES, **fields), {"inline_byte": 181, "crossline_byte": 185}
    with pytest.raises(InputError, match=r"segy\.inline_byte=181"):
        opened(path)
    assert opened(path, segy=Segy(**lines))[0].x is None
    file, _ = opened(rewritten(path, **lines, x_byte=189, y_byte=193))
    np.testing.assert_array_equal([file.inline, file.crossline, file.x], [[7] * 6, range(6), X])
    with pytest.raises(ConfigError, match="overlap"):
        opened(path, segy=Segy(**lines, x_byte=183, y_byte=193))
    write_segy("a.sgy", TRACES, SourceX=10 * X, SourceY=10 * Y, **fields)
    np.testing.assert_array_equal(opened(path, segy=Segy(**lines))[0].y, Y)


def rewritten(path, start_ms=1000, **settings):
    """The file's own samples, as a result would be written."""
    file, values = opened(path, segy=Segy(**settings))
    axis = cubes.CubeAxis(start_ms, file.step_ms, file.samples)
    headers = cubes.trace_headers(file.store, np.arange(file.count))
    traces = cubes.segy_traces(headers, values, ~file.marked_dead, axis)
    return write("out.sgy", cubes.segy_file_header(axis, "test", file.store) + traces.tobytes())


def field(path, byte, kind):
    """Of the last trace."""
    return struct.unpack_from(f">{kind}", path.read_bytes()[-TRACE_BYTES:], byte - 1)[0]


def test_a_written_file_opens_with_segyios_defaults():
    fields = dict.fromkeys(["INLINE_3D", "CROSSLINE_3D", "CDP_X", "CDP_Y"], 0)
    fields |= {"FieldRecord": [1, 1, 1, 2, 2, 2], "CDP": [7, 8, 9] * 2}
    path = write_segy("a.sgy", TRACES, SourceX=10 * X, SourceY=10 * Y, **fields)
    with_text(path, "CLIENT: SOMEONE", "CRS: ED50 / UTM 31N")
    with pytest.importorskip("segyio").open(rewritten(path, inline_byte=9, crossline_byte=21)) as f:
        assert (list(f.ilines), list(f.xlines)) == ([1, 2], [7, 8, 9])
        assert [f.header[5][byte] for byte in (29, 181, 185)] == [1, 10 * X[5], 10 * Y[5]]
        assert [f.bin[byte] for byte in (3213, 3227, 3255)] == [1, 1, 0]
        assert b"CRS: ED50 / UTM 31N" in f.text[0] and b"SOMEONE" not in f.text[0]


def test_little_endian_fields_survive_wherever_they_lie():
    path = write_segy("a.sgy", TRACES, endian="little", TraceNumber=range(6), ShotPoint=70_000)
    for row in range(6):
        patched(path, 3600 + row * TRACE_BYTES + 221, struct.pack("<i", 100))
    out = rewritten(path, inline_byte=221, crossline_byte=13)
    assert [field(out, byte, "i") for byte in (189, 221, 193, 13, 197)] == [100, 100, 5, 5, 70_000]


@pytest.mark.parametrize("start_ms", [100, 100.25, 4000])
@pytest.mark.parametrize(("scalar", "mute"), [(-10, 1200), (0, 120), (77, 120)])
def test_the_mute_keeps_its_time_under_any_scalar(start_ms, scalar, mute):
    path = write_segy("a.sgy", TRACES, ScalarTraceHeader=scalar, MuteTimeEND=mute)
    out = rewritten(path, start_ms)
    assert field(out, 113, "h") / max(1, -field(out, 215, "h")) == 120
    assert opened(out)[0].start_ms[0] == start_ms


@pytest.mark.parametrize("traces_together", [1, 2, 4])
def test_headers_read_in_pieces_are_those_read_whole(monkeypatch, traces_together):
    monkeypatch.setattr(store, "_SCANNED_BYTES", traces_together * TRACE_BYTES)
    delays = [1000, 1000, 1000, 1000, 1008, 1008]
    file = opened(write_segy("cube.sgy", TRACES, 2, DelayRecordingTime=delays))[0]
    assert (file.inline.tolist(), file.start_ms.tolist()) == ([10, 10, 11, 11, 12, 12], delays)
