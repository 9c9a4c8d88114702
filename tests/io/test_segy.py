import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.config.files import Axis, Segy
from seisinv.config.schema import Settings
from seisinv.errors import InputError
from seisinv.io.inputs import open_traces
from tests.helpers import read_segy, write, write_segy

TRACES = np.arange(-30.0, 30).reshape(6, 10)


def opened(path, **sections):
    file = open_traces(Path(path), Settings(**sections), None)
    return file, file.store.cut(np.arange(file.count), np.zeros(file.count, int), file.samples)()


def patched(path, byte, data):
    content = bytearray(path.read_bytes())
    content[byte - 1 : byte - 1 + len(data)] = data
    return write(path, bytes(content))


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
    assert opened(write_segy("a.sgy", TRACES, CDP_X=1234, SourceGroupScalar=scalar))[0].x[3] == x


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
        (3505, b"\xff\xff", "unstated number"),
        (3501, b"\2\0\0\0\0\0\0\0\0\1", "revision 2"),
        (3225, b"\0\4", "format 4"),
    ],
)
def test_what_is_not_read_is_refused_by_name(byte, data, message):
    with pytest.raises(InputError, match=message):
        opened(patched(write_segy("a.sgy", TRACES), byte, data))
