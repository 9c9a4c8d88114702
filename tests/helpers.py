"""Running the command line, and making small input files with other libraries than ours."""

import csv
import json
import shlex
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from seisinv.cli.main import run
from seisinv.core.tuning import TUNING
from seisinv.learning import study
from tests import reference

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests/data"
SEISINV = [sys.executable, "-m", "seisinv"]

FIELD = """
wavelet: {ricker_hz: 30, gain: 1000}
prior: {variance: 0.0004, range: 20}
noise: {variance: 25}
window: {from: 1100, to: 1320}
zones: {top: [1170, 1230], base: [1190, 1270], contrast: -0.3}
decision: {break_even: 12}
exceedance: {threshold: -0.1}
"""
ALONG_HORIZON = FIELD.replace(
    "from: 1100, to: 1320", "horizon: top.dat, from: -100, to: 120"
).replace("top: [1170, 1230], base: [1190, 1270]", "top: [-24, 24], base: [-8, 60]")


class CommandLine:
    """Runs in this process. A command is one string, split as a shell would."""

    def __init__(self, capsys):
        self._capsys = capsys

    def __call__(self, command, status=0):
        found = run(shlex.split(command))
        self.out, self.err = self._capsys.readouterr()
        assert found == status, self.err
        return self.out

    def records(self, command):
        return [
            json.loads(line) for line in self(f"{command} --format json --no-figures").splitlines()
        ]

    def record(self, command):
        (only,) = self.records(command)
        return only

    def refusal(self, command):
        assert self(f"{command} --no-figures", status=2) == ""
        return self.err


@contextmanager
def small_ensemble():
    """Learn four members for one round each, in a test that does not judge their spread."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(vars(TUNING), "members", 4)
        patch.setitem(vars(TUNING), "member_rounds", 1)
        patch.setattr(study, "_BLIND_MEMBERS", 3)
        yield


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(name)


def read_csv(path):
    """Columns as arrays: of floats where they hold numbers, with NaN for an empty cell."""

    def column(cells):
        try:
            return np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            return np.array(cells)

    with Path(path).open(newline="", encoding="utf-8") as file:
        return {name: column(cells) for name, *cells in zip(*csv.reader(file), strict=True)}


def snapshot(folder):
    return {path: path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def zone_traces(tops, thickness=24.0, start=1000, samples=110, seed=0):
    """The response of `FIELD`'s wavelet to a zone in each trace, with a little noise."""
    lags = start + 4.0 * np.arange(samples) - np.asarray(tops, float)[:, None]
    echoes = reference.ricker(lags, 30) - reference.ricker(lags - thickness, 30)
    return -150 * echoes + np.random.default_rng(seed).normal(0, 5, lags.shape)


def write_segy(name, traces, crosslines=None, interval=4000, endian="big", code=5, **fields):
    """By segyio. `fields` give each trace's header values, by segyio's names, or one for all."""
    segyio = pytest.importorskip("segyio")
    spec = segyio.spec()
    spec.tracecount, spec.samples = len(traces), np.arange(traces.shape[1])
    spec.format, spec.endian = code, endian
    i, j = np.divmod(np.arange(len(traces)), crosslines or len(traces))
    usual = {
        "INLINE_3D": 10 + i,
        "CROSSLINE_3D": 200 + 2 * j,
        "CDP_X": 5_000_000 + 200 * j - 150 * i,
        "CDP_Y": 60_000_000 + 150 * j + 200 * i,
        "SourceGroupScalar": -10,
        "DelayRecordingTime": 1000,
        "TRACE_SAMPLE_INTERVAL": interval,
    }
    columns = {
        getattr(segyio.TraceField, k): np.broadcast_to(v, len(traces))
        for k, v in (usual | fields).items()
    }
    with segyio.create(name, spec) as file:
        file.bin.update(hdt=interval)
        for row, trace in enumerate(traces):
            file.header[row] = {key: int(values[row]) for key, values in columns.items()}
            file.trace[row] = trace.astype(file.dtype)
    return Path(name)


def read_segy(path):
    with pytest.importorskip("segyio").open(path, ignore_geometry=True) as file:
        return file.samples, file.trace.raw[:]


def assert_same_records(found, expected, tolerance=1e-8):
    assert len(found) == len(expected)
    for one, other in zip(found, expected, strict=True):
        assert one.keys() == other.keys()
        for name, value in other.items():
            same = (
                np.isclose(one[name], value, tolerance, tolerance / 100)
                if isinstance(value, float)
                else one[name] == value
            )
            assert same, (name, one[name], value)
