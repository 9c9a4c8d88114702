"""Angle stacks are joined by position into one file, whatever they come as."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.api.arguments import as_inputs
from seisinv.config.settings import convert
from seisinv.errors import InputError
from seisinv.model.inputs import open_files, open_survey
from seisinv.survey.background import NO_MEAN
from seisinv.survey.blocks import blocks_of
from seisinv.survey.layout import Status
from tests.helpers import write, write_segy

ANGLES = [8, 20, 32]
STACKS = np.random.default_rng(0).normal(size=(3, 12, 40)).astype(np.float32).astype(float)
INLINE, CROSSLINE = np.divmod(np.arange(12), 4) + np.array([[10], [200]])


def opened(traces, angles=ANGLES, **config):
    settings = convert({"angles": angles, **config}, "config", Path)
    (file,) = open_files(as_inputs(traces), settings, None)
    return file


def whole(file):
    """(stacks, traces, samples)."""
    rows = np.arange(file.count)
    values = file.store.cut(rows, np.zeros_like(rows), file.samples)()
    return values.reshape(file.count, file.stacks, -1).swapaxes(0, 1)


def segy(stack, rows=slice(None), samples=slice(None), **fields):
    places = {"INLINE_3D": INLINE[rows], "CROSSLINE_3D": CROSSLINE[rows]}
    places |= {"CDP_X": 5_000_000 + 250 * CROSSLINE[rows], "CDP_Y": 60_000_000 + 250 * INLINE[rows]}
    return write_segy(f"{stack}.sgy", STACKS[stack, rows, samples], **places | fields)


def loaded(traces, aligned=False, **config):
    survey = open_survey(as_inputs(traces), convert(config, "config", Path), None)
    survey = survey.aligned() if aligned else survey
    survey = replace(survey, needed=range(10, 12))
    return next(blocks_of(survey, survey.parts[0], NO_MEAN, 100)).load()


def saved(name, values):
    np.save(name, values)
    return name


def text(name, values, header=""):
    np.savetxt(name, values.T, header=header, comments="")
    return name


FORMS = {
    "array": lambda: STACKS,
    "arrays": lambda: list(STACKS),
    "lists": lambda: STACKS.tolist(),
    "npy": lambda: saved("all.npy", STACKS),
    "npys": lambda: [saved(f"{n}.npy", each) for n, each in enumerate(STACKS)],
    "text": lambda: [text(f"{n}.txt", each) for n, each in enumerate(STACKS)],
    "segy": lambda: [segy(n) for n in range(3)],
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_stacks_side_by_side(form):
    file = opened(FORMS[form](), text={"layout": "columns"})
    assert (file.count, file.samples, file.angles) == (12, 40, (8, 20, 32))
    rows, first = np.array([7, 2]), np.array([5, 9])
    expected = [STACKS[:, 7, 5:11].ravel(), STACKS[:, 2, 9:15].ravel()]
    assert np.array_equal(file.store.cut(rows, first, 6)(), expected)


def test_one_place_may_come_as_a_trace_for_each_angle():
    for given in (STACKS[:, 0], list(STACKS[:, 0]), text("gather.txt", STACKS[:, 0])):
        assert np.array_equal(whole(opened(given)), STACKS[:, :1])


def test_one_angle_is_one_stack():
    file = opened(segy(0), [[5, 12]])
    assert file.angles == (8.5,)
    assert np.array_equal(whole(file), STACKS[:1])


@pytest.mark.parametrize("numbers", [{}, {"INLINE_3D": 0, "CROSSLINE_3D": 0}], ids=["lines", "xy"])
def test_stacks_are_matched_whatever_their_order_and_outline(numbers):
    kinds = np.where(np.arange(12) == 5, 2, 1)
    files = [
        segy(0, np.arange(1, 12), **numbers),
        segy(1, np.array([11, 0, 4, 8, 1, 5, 9, 2, 6, 10, 7]), **numbers),
        segy(2, TraceIdentificationCode=kinds, **numbers),
    ]
    batch, status = loaded(files, angles=ANGLES)
    places = np.array([*range(1, 12), 0])
    assert sorted(places[status == Status.DEAD]) == [0, 3, 5]
    assert np.array_equal(batch.values, np.hstack(STACKS[:, places[status == Status.OK]]))
    file = opened(files)
    assert file.facts["unmatched_traces"] == 2
    assert np.array_equal(file.x, 500_000 + 25 * CROSSLINE[places])


def test_columns_of_text_are_matched_by_name():
    files = [text("a.txt", STACKS[0, :2], "A B"), text("b.txt", STACKS[1, [1, 0]], "B A")]
    assert np.array_equal(whole(opened(files, [8, 20])), STACKS[:2, :2])


def test_stacks_are_cut_to_the_times_that_they_share():
    later = segy(1, samples=slice(3, None), DelayRecordingTime=1012)
    file = opened([segy(0), later, segy(2, samples=slice(38))])
    assert set(file.start_ms) == {1012}
    assert np.array_equal(whole(file), STACKS[..., 3:38])


def test_a_trace_is_as_usable_as_its_worst_stack():
    values = STACKS.copy()
    values[1, 0], values[2, 1, 7], values[2, 2, :11] = 0, np.nan, 0
    values[0, 3, :4], values[2, 3, :6], values[1, 3, -5:] = 0, 0, 0
    batch, status = loaded(values, angles=ANGLES)
    assert status[:4].tolist() == [Status.DEAD, Status.NON_FINITE, Status.MUTED, Status.OK]
    assert batch.muted[:2].tolist() == [[6, 5], [0, 0]]


def test_windows_follow_a_pick_in_each_stack_as_in_a_lone_one():
    picks = zip(INLINE, CROSSLINE, np.linspace(1041, 1110, 12), strict=True)
    write("top.dat", "".join(f"{i} {j} {z}\n" for i, j, z in picks))
    files, window = FORMS["segy"](), {"horizon": "top.dat", "from": -32, "to": 40}
    alone = [loaded(each, True, window=window)[0].values for each in files]
    together = loaded(files, True, window=window, angles=ANGLES)[0].values
    assert np.allclose(together, np.hstack(alone))


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"interval": 2000}, "disagree in sampling.*every 4 ms.*every 2 ms"),
        ({"DelayRecordingTime": 1002}, "disagree in sampling.*1000 ms.*1002 ms"),
        ({"DelayRecordingTime": 2000}, "share no time.*1000 to 1156 ms"),
        ({"INLINE_3D": INLINE + 50}, "no traces in common.*inlines 10 to 12.*inlines 60 to 62"),
        ({"TraceIdentificationCode": 2}, "No position is live"),
    ],
)
def test_stacks_that_do_not_go_together_are_refused(second, message):
    with pytest.raises(InputError, match=message):
        opened([segy(0), segy(1, **second)], [8, 20])


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (list(STACKS[:2]), "--angles gives 3 and the inputs 2"),
        (STACKS[0], "--angles gives 3 and the inputs 1"),
        ([*STACKS[:2], STACKS[2, :5]], "array 1 has 12 traces and array 3 has 5"),
        ([*STACKS[:2], STACKS[2, :, :30]], "disagree in sampling.*40 samples.*30 samples"),
    ],
)
def test_arrays_that_do_not_go_together_are_refused(given, message):
    with pytest.raises(InputError, match=message):
        opened(given)


ELASTIC = {
    "wavelet": {"ricker_hz": 30},
    "prior": {"range": 20},
    "elastic": {"sd": [0.03, 0.04, 0.02]},
    "noise": {"variance": 1},
}


def written_cube(traces, angles):
    """Crossline, offset and whether it is live, of each trace of one cube that was written."""
    result = seisinv.posterior(traces, ELASTIC, angles=angles, out="out", figures=False)
    with pytest.importorskip("segyio").open(
        min(result.folder.glob("*.sgy")), ignore_geometry=True
    ) as cube:
        return [(each[193], each[37], each[29] == 1) for each in cube.header]


def test_cubes_have_the_traces_of_the_first_stack():
    files = [segy(0, np.array([6, 1, 4]), offset=9), segy(1, np.array([4, 0, 2, 6]))]
    assert written_cube(files, [8, 20]) == [(202, 9, True), (201, 9, False), (200, 9, True)]
