"""Angle gathers are stacked over ranges, and stacks are read without their residual shifts."""

import numpy as np
import pytest

import seisinv
from seisinv.core.wavelet import ricker
from seisinv.errors import InputError
from seisinv.io.segy import gathers
from tests.helpers import write_segy
from tests.survey.test_stacks import opened, whole, written_cube

DEGREES = np.arange(0, 30, 5)
VALUES = np.random.default_rng(0).normal(size=(4, 6, 30)).astype(np.float32).astype(float)
"""(gathers, angles, samples)."""
RANGES = [[3, 12], [15, 25]]
PLACE, ANGLE = np.divmod(np.arange(24), 6)
NO_LINES = {"INLINE_3D": 0, "CROSSLINE_3D": 0}


def gather_file(values=VALUES, order=slice(None), **fields):
    usual = {"INLINE_3D": 7, "CROSSLINE_3D": 50 + PLACE, "offset": DEGREES[ANGLE]}
    usual |= {"CDP_X": 5_000_000 + 250 * PLACE, "CDP_Y": 60_000_000}
    fields = {name: np.broadcast_to(each, 24)[order] for name, each in (usual | fields).items()}
    return write_segy("gathers.sgy", values.reshape(24, -1)[order], **fields)


@pytest.mark.parametrize(("field", "byte"), [("offset", 37), ("TaperType", 139)])
def test_angles_in_hundredths_or_at_another_byte_are_read_by_a_setting(field, byte):
    path = gather_file(**{"offset": 0, field: 100 * DEGREES[ANGLE] + 50})
    with pytest.raises(InputError, match=r"segy\.angle_(byte|scale)"):
        seisinv.info(path, angles=RANGES)
    keys = {"segy.angle_byte": byte, "segy.angle_scale": 0.01}
    assert seisinv.info(path, angles=RANGES, set=keys).record["angles"] == "8, 18"


@pytest.mark.parametrize(
    ("fields", "crosslines"),
    [
        ({}, [50, 51, 52, 53]),
        ({"CDP": np.arange(24) + 1}, [50, 51, 52, 53]),
        (NO_LINES | {"CDP": PLACE + 1}, [1, 2, 3, 4]),
        (NO_LINES, None),
    ],
)
@pytest.mark.parametrize("order", [slice(None), np.argsort(ANGLE, kind="stable")])
def test_ranges_are_stacked_at_each_position(fields, crosslines, order, monkeypatch):
    monkeypatch.setattr(gathers, "_VALUES_AT_ONCE", 200)
    file = opened(gather_file(order=order, **fields), RANGES)
    assert file.angles == (7.5, 20)
    assert np.array_equal(file.crossline, crosslines)
    assert np.allclose(whole(file), [VALUES[:, 1:3].mean(axis=1), VALUES[:, 3:].mean(axis=1)])


def test_what_holds_no_data_does_not_dilute_a_stack():
    values, expected = VALUES.copy(), VALUES[:, 3:].mean(axis=1)
    kinds = np.where((PLACE == 0) & (ANGLE == 5), 2, 1)
    expected[0] = VALUES[0, 3:5].mean(axis=0)
    values[1, 3], expected[1] = 0, VALUES[1, 4:].mean(axis=0)
    values[2, 5, :10], expected[2, :10] = 0, VALUES[2, 3:5, :10].mean(axis=0)
    values[3, 5, 12], expected[3, 12] = np.nan, VALUES[3, 3:5, 12].mean()
    values[3, 5, 20], expected[3, 20] = 0, VALUES[3, 3:5, 20].sum() / 3  # A lone zero is data.
    values[3, 3:, 0], expected[3, 0] = np.nan, np.nan
    file = opened(gather_file(values, TraceIdentificationCode=kinds), [[15, 25]])
    assert np.allclose(whole(file)[0], expected, equal_nan=True)
    assert file.angles == ((3 * 15 + 4 * 20 + 3 * 25) / 10,)
    window = file.store.cut(np.array([2]), np.array([9]), 5)()  # One sample of it is muted.
    assert np.allclose(window, expected[2, 9:14])


def test_a_gather_with_nothing_in_a_range_is_dead():
    file = opened(gather_file(order=(PLACE != 2) | (ANGLE < 3)), RANGES)
    assert file.marked_dead.tolist() == [False, False, True, False]


def test_results_go_under_one_header_of_each_gather():
    found = written_cube(gather_file(order=ANGLE > 0), RANGES)
    assert found == [(crossline, 0, True) for crossline in range(50, 54)]


@pytest.mark.parametrize(
    ("fields", "angles", "message"),
    [
        ({}, None, "gathers.*0 to 25.*--angles"),
        ({}, [[6, 9]], "6:9 holds no live trace.*0, 5, 10, 15, 20, 25"),
        ({"offset": 100 * DEGREES[ANGLE]}, RANGES, "0 to 2500.*metres, not angles"),
        (NO_LINES | {"CDP_X": 5_000_000}, RANGES, "segy.inline_byte"),
        ({"DelayRecordingTime": 4 * ANGLE}, RANGES, "traces 1 and 2.*0 and 4 ms"),
    ],
)
def test_gathers_that_cannot_be_stacked_are_refused(fields, angles, message):
    with pytest.raises(InputError, match=message):
        opened(gather_file(**fields), angles)


def test_info_describes_the_stacks_of_gathers(cli):
    record = cli.record(f"info {gather_file()} --angles 3:12,15:25")
    assert (record["traces"], record["gather_traces"], record["angles"]) == (4, 24, "7.5, 20")
    assert "such as 8,20,32" in cli.refusal("info gathers.sgy --angles near,far")


def stack(late_ms=0.0, phase=0.0, far=False, noise=0.1):
    """Forty traces. On the far stack all reflections differ, and the strongest changes sign."""
    rng = np.random.default_rng(1)
    times = np.hstack([np.tile([400, 418], (40, 1)), rng.uniform(0, 800, (40, 60))])
    sizes = np.hstack([np.tile([-6 if far else 6, 5], (40, 1)), rng.normal(size=(40, 60))])
    sizes = sizes + far * 0.5 * rng.normal(size=sizes.shape)
    lags = 4.0 * np.arange(200)[:, None, None] - times - late_ms
    traces = (ricker(lags, 42 if far else 36, phase) * sizes).sum(axis=2).T
    return traces + np.random.default_rng(int(far)).normal(0, noise, traces.shape)


AXIS = {"axis": {"step_ms": 4}}


@pytest.mark.parametrize("phase", [0, 0.7, np.pi])
def test_neither_amplitude_nor_polarity_nor_phase_is_a_shift(phase):
    given = [stack(), stack(0, phase, far=True)]
    file = opened(given, [8, 32], **AXIS)
    assert file.facts["stack_shifts_ms"] == [0, 0]
    assert np.array_equal(whole(file), given)


@pytest.mark.parametrize("late_ms", [27.0, 41.0, -70.0])
def test_a_gross_shift_is_measured_too(late_ms):
    file = opened([stack(), stack(late_ms, far=True)], [8, 32], **AXIS)
    assert file.facts["stack_shifts_ms"][1] == pytest.approx(late_ms, abs=0.5)


@pytest.mark.parametrize("late_ms", [1.5, -6.0, 13.0])
def test_a_shift_is_measured_and_taken_out(late_ms):
    given = [stack(), stack(late_ms, far=True, noise=0)]
    given[1][3, :20] = 0
    file = opened(given, [8, 32], **AXIS)
    measured = file.facts["stack_shifts_ms"][1]
    assert measured == pytest.approx(late_ms, abs=0.3)
    found, expected = whole(file)[1], stack(late_ms - measured, far=True, noise=0)
    assert np.abs(found - expected)[4:, 12:-12].max() < 0.005 * np.abs(expected).max()
    assert not found[3, : 20 - round(measured / 4)].any()
    some = file.store.cut(np.array([9, 5]), np.array([0, 130]), 70)()
    assert np.allclose(some[:, 70:], [found[9, :70], found[5, 130:]])

    record = seisinv.info(given, AXIS, angles=[8, 32], trace=2).record
    assert record["stack_shifts_ms"] == f"0, {measured:g}"
    kept = opened(given, [8, 32], **AXIS, window={"align_stacks": False})
    assert np.array_equal(whole(kept), given)
