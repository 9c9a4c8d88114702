"""Wavelet files: one or two columns, Landmark, Hampson-Russell, OpendTect and Petrel."""

import re
from dataclasses import dataclass

import numpy as np

from seisinv.config.schema import Wavelet
from seisinv.config.values import Source
from seisinv.core.arrays import Array
from seisinv.errors import InputError
from seisinv.io.arrays import as_table, is_npy
from seisinv.io.files import label, read_text
from seisinv.io.inputs import milliseconds_per_unit
from seisinv.io.tables.table import Table, parse_table
from seisinv.io.tables.traces import arrange

_LANDMARK = re.compile(r"(?i)\W*landmark ascii wavelet")
_TIMING_KEY = re.compile(r"(?im)^[ \t]*(?:~SR|WAVELET-TFS|Index First Sample)[\s:=]*[-+.\d]")


@dataclass(frozen=True)
class SampledWavelet:
    times_ms: Array
    amplitudes: Array


def states_its_timing(text: str) -> bool:
    """Whether a text has the keys of a program's wavelet, or Landmark's title."""
    return bool(_TIMING_KEY.search(text) or _LANDMARK.match(text))


def is_landmark(numbers: Array) -> bool:
    """Whether a column starts with its count, and then a zero sample and an interval."""
    return bool(len(numbers) > 4 and numbers[0] == len(numbers) - 3)


def read_wavelet(source: Source, settings: Wavelet, decimal: str | None = None) -> SampledWavelet:
    """A file's own timing wins; the settings supply what it lacks."""
    text = read_text(source.path) if source.path and not is_npy(source.path) else ""
    text = "\n".join(text.splitlines())
    name = label(source.path) if source.path else "wavelet.file"

    def stated(key: str) -> float | None:
        found = re.search(rf"(?im)^\s*{key}[\s:=]*([-+]?\d*[.,]?\d+(?:e[-+]?\d+)?)", text)
        return float(found[1].replace(",", ".")) if found else None

    step, zero, count, start = stated("~SR"), stated("~TZ"), stated("~NS"), stated("WAVELET-TFS")
    if (first := stated("Index First Sample")) is not None:
        step, zero, count = stated("Sample Rate"), 1 - first, stated("Length")
        text = re.sub(r"(?m)^(?:[A-Za-z]|\d{4}-)", "#", text)
    if end := re.search(r"(?m)^\s*EOH\s*$", text):
        step = stated("SAMPLE-RATE")
        table = parse_table(
            "\n" * text.count("\n", 0, end.end()) + text[end.end() :], name, decimal
        )
    elif text:
        table = parse_table(re.sub(r"(?m)^[ \t]*~", "#", text), name, decimal)
    else:
        table = as_table(source, "wavelet.file", decimal)

    if table.values.shape[1] == 2 and len(table.values) > 1:
        table = table.rectangular().axis_first()
        values = table.finite()
        amplitudes = values[:, 1]
        if step is None or start is None:
            step, start = table.even_step(), float(values[0, 0])
    else:
        single = table.values.shape[1] == 1
        amplitudes = arrange(table, None, "columns" if single else _wrapped(table)).values[0]
        if step is None and (is_landmark(amplitudes) or _LANDMARK.match(text)):
            (count, zero, step), amplitudes = np.pad(amplitudes, (0, 3))[:3], amplitudes[3:]
    if count is not None and count != len(amplitudes):
        raise InputError(
            f"{name} states {count:g} samples but holds {len(amplitudes)}. Export it again."
        )
    if len(amplitudes) < 2 or not amplitudes.any() or (step is not None and step <= 0):
        raise InputError(
            f"{name}: a wavelet needs a positive interval and two or more samples, not all zero. "
            "Check the file."
        )
    unit = (
        1.0
        if step is None
        else milliseconds_per_unit(table, step, settings.time_unit, "wavelet.time_unit")
    )
    step = step or settings.step_ms
    if step is None:
        raise InputError(
            f"{name} gives amplitudes but no times. State them with --set wavelet.step_ms=VALUE "
            "--set wavelet.zero_sample=N, where N counts from 1."
        )
    if start is None:
        start = -step * (
            _zero_sample(name, amplitudes, settings.zero_sample if zero is None else zero) - 1
        )
    times = (start + step * np.arange(len(amplitudes))) * unit
    _require_centred(name, times, amplitudes)
    return SampledWavelet(times, amplitudes)


def _wrapped(table: Table) -> str:
    """A wavelet on one line, or five to a line as R writes it."""
    if len(table.values) > 1 and table.values.shape[1] != 5:
        raise InputError(
            f"{table.source} has {table.values.shape[1]} columns. "
            "A wavelet has two (time in ms, amplitude) or one."
        )
    return "wrapped"


def _zero_sample(name: str, amplitudes: Array, stated: float | None) -> float:
    """Only a wavelet of odd length with its energy in the middle has an evident time zero."""
    if stated is not None:
        return stated
    middle = (len(amplitudes) + 1) / 2
    centre = np.average(
        np.arange(len(amplitudes)) + 1, weights=(amplitudes / np.abs(amplitudes).max()) ** 2
    )
    if middle % 1 == 0 and abs(centre - middle) <= 1:
        return middle
    cause = "an even length has no centre" if middle % 1 else "its energy is not in the middle"
    raise InputError(
        f"{name} does not say which sample is at time zero, and {cause}. "
        "State it with --set wavelet.zero_sample=N, where N counts from 1."
    )


def _require_centred(name: str, times: Array, amplitudes: Array) -> None:
    """Catch a time column that counts from the first sample and not from the wavelet's zero."""
    power = (amplitudes / np.abs(amplitudes).max()) ** 2
    centre = np.average(times, weights=power)
    width = np.sqrt(np.average((times - centre) ** 2, weights=power))
    is_midway = abs(centre - times.mean()) < 0.1 * np.ptp(times)
    if not times[0] <= 0 <= times[-1] or (times[0] == 0 and is_midway and centre > 3 * width):
        raise InputError(
            f"{name}: the wavelet runs from {times[0]:g} to {times[-1]:g} ms with its energy at "
            f"{centre:.0f} ms, which would shift every result by that much. Count the times from "
            "the wavelet's own zero, so that earlier samples are negative."
        )
