"""`info`: what was read from a file of traces, a horizon, a wavelet, a well or its times."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from seisinv.config.schema import Settings, Wavelet
from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices, squared_norms
from seisinv.core.wavelet import amplitude_spectrum
from seisinv.engine.execution import map_blocks
from seisinv.engine.passes import BLOCK_VALUES
from seisinv.engine.run import Context
from seisinv.engine.section import line_through
from seisinv.errors import InputError, printable
from seisinv.io.files import label
from seisinv.io.inputs import open_traces
from seisinv.io.kinds import Kind as Kind
from seisinv.io.kinds import kind_of
from seisinv.io.records import Record
from seisinv.io.surfaces.horizons import read_horizon
from seisinv.io.traces import TraceFile
from seisinv.io.wavelets import read_wavelet
from seisinv.io.wells.logs import read_logs
from seisinv.io.wells.time_depth import describe_table
from seisinv.model.inputs import Inputs, open_files
from seisinv.results.base import Section
from seisinv.results.store import RecordStore
from seisinv.results.tools import InfoResult
from seisinv.survey.background import NO_MEAN
from seisinv.survey.blocks import Block, blocks_of
from seisinv.survey.lattice import Lattice, Lines
from seisinv.survey.layout import Frame, Part, Status, Survey, selected_rows


def info(
    inputs: Inputs, settings: Settings, context: Context, kind: Kind | None = None
) -> InfoResult:
    if settings.angles and kind in (None, "traces") and _are_traces(inputs, settings):
        return _traces(open_files(inputs, settings, None)[0], settings, context)
    if len(inputs) != 1:
        raise InputError("info describes one file at a time. Give only one, or add --angles.")
    given = inputs[0]
    assert not isinstance(given, TraceFile)
    if isinstance(given, Path) and (kind := kind or kind_of(given, settings)) != "traces":
        describe = _DESCRIPTIONS.get(kind)
        if describe is None:
            raise InputError(
                f"--kind is {printable(kind)}. Choose traces, horizon, wavelet, well or time-depth."
            )
        record = {"trace": printable(given.stem), "kind": kind, **describe(given, settings)}
        return InfoResult(store=RecordStore.of(record), settings=settings)
    return _traces(open_traces(given, settings, None), settings, context)


def _are_traces(inputs: Inputs, settings: Settings) -> bool:
    return all(kind_of(each, settings) == "traces" for each in inputs if isinstance(each, Path))


def _extent(name: str, values: Array | Indices | None) -> Record:
    if values is None or not np.isfinite(values).any():
        return {}
    return {f"{name}_min": np.nanmin(values).item(), f"{name}_max": np.nanmax(values).item()}


def _horizon(path: Path, settings: Settings) -> Record:
    horizon = read_horizon(Source(path), settings.window, settings.text.decimal)
    picks = int(np.isfinite(horizon.z).sum())
    record = {"format": horizon.format, "picks": picks, "null_picks": len(horizon.z) - picks}
    record |= _extent("z", horizon.z)
    if horizon.lines is not None:
        inline, crossline = horizon.lines.astype(int)
        record |= _extent("inline", inline) | _extent("crossline", crossline)
    points = horizon.points if horizon.nodes is None else horizon.nodes.corners
    if points is not None:
        record |= _extent("x", points[0]) | _extent("y", points[1])
    return record | {"stated_unit": horizon.stated.unit}


def _wavelet(path: Path, settings: Settings) -> Record:
    wavelet = read_wavelet(Source(path), settings.wavelet or Wavelet(), settings.text.decimal)
    times, peak = wavelet.times_ms, np.abs(wavelet.amplitudes).argmax()
    return {
        "samples": len(times),
        "start_ms": float(times[0]),
        "step_ms": float(times[1] - times[0]),
        "peak_ms": float(times[peak]),
        "peak": float(wavelet.amplitudes[peak]),
    }


def _well(path: Path, settings: Settings) -> Record:
    logs = read_logs(path)
    record = {"well": logs.name, "samples": len(logs.depth_m), **_extent("depth_m", logs.depth_m)}
    record |= {"depth_kind": logs.depth_kind.upper(), "kb_m": logs.kb_m}
    record |= {f"{quantity}_curve": name for quantity, name in logs.curves.items()}
    return (
        record
        | _extent("velocity", logs.velocity)
        | _extent("density", logs.density)
        | _extent("time_ms", logs.time_ms)
    )


def _time_depth(path: Path, settings: Settings) -> Record:
    record = describe_table(path, settings.text.decimal)
    if record is None:
        raise InputError(
            f"{label(path)} is no time-depth table: it has no depths and times that rise together "
            "at the velocity of rock. Give two such columns, or head them MD and TWT."
        )
    return record


_DESCRIPTIONS = {
    "horizon": _horizon,
    "wavelet": _wavelet,
    "well": _well,
    "time-depth": _time_depth,
}


def _amplitudes(block: Block) -> tuple[Counter[str], float, float, float]:
    batch, status = block.load()
    counts = Counter({Status(n).word: int(count) for n, count in enumerate(np.bincount(status))})
    if not len(batch):
        return counts, 0.0, np.inf, -np.inf
    return counts, float(squared_norms(batch.values).sum()), batch.values.min(), batch.values.max()


def _traces(file: TraceFile, settings: Settings, context: Context) -> InfoResult:
    rows = selected_rows(file, settings.select)
    dead = np.zeros(len(rows), bool) if file.marked_dead is None else file.marked_dead[rows]
    part = Part(
        file,
        file.name,
        rows,
        np.zeros(len(rows), np.int32),
        dead.astype(np.uint8) * Status.DEAD.value,
    )
    survey = Survey([part], Frame(file.samples))
    values = file.stacks * file.samples
    counts: Counter[str] = Counter()
    energy, low, high = 0.0, np.inf, -np.inf
    blocks = blocks_of(survey, part, NO_MEAN, max(1, BLOCK_VALUES // values))
    for found, squares, least, most in map_blocks(_amplitudes, blocks, context.execution):
        counts.update(found)
        energy, low, high = energy + squares, min(low, least), max(high, most)
        if context.execution.progress and counts.total() < len(rows):
            context.execution.progress(counts.total(), len(rows))
    live, starts = counts["ok"], file.start_ms
    record: Record = {
        "trace": file.name,
        "kind": "traces",
        "format": file.facts.get("format", "array"),
        "traces": len(rows),
        "live_traces": live,
        "dead_traces": counts["dead"],
        "non_finite_traces": counts["non_finite"],
        "samples": file.samples,
        "start_ms": None if starts is None else float(starts.min()),
        "step_ms": file.step_ms,
        "rms": float(np.sqrt(energy / live / values)) if live else None,
        "min": float(low) if live else None,
        "max": float(high) if live else None,
    }
    if starts is not None and np.ptp(starts):
        record["latest_start_ms"] = float(starts.max())
    record |= _stacks(file) | _geometry(file, rows[~dead])
    unit = "ms" if file.step_ms else "samples"
    result = InfoResult(store=RecordStore.of(record), settings=settings, unit=unit)
    if context.wants_figures and live:
        _add_section(result, survey)
    return result


def _stacks(file: TraceFile) -> Record:
    """Nothing, without angles."""
    lists = {"angles": file.angles, "stack_shifts_ms": file.facts.get("stack_shifts_ms")}
    record = {key: ", ".join(f"{n:.4g}" for n in each) for key, each in lists.items() if each}
    shown = ["unmatched_traces", "gather_traces", "gather_angle_min", "gather_angle_max"]
    return record | {key: file.facts[key] for key in shown if key in file.facts}


def _geometry(file: TraceFile, rows: Indices) -> Record:
    """Of the selected traces that are not marked dead."""
    shown = ["line_numbers", "coordinates"]
    record: Record = {key: file.facts[key] for key in shown if key in file.facts}
    if not len(rows):
        return record
    left_out = np.ones(file.count, bool)
    left_out[rows] = False
    lattice = Lattice.of(replace(file, marked_dead=left_out))
    placed = lattice.cells >= 0
    if file.lines is not None:
        positions = 1
        for name, numbers in zip(("inline", "crossline"), file.lines, strict=True):
            lines = Lines.of(numbers[placed])
            record |= _extent(name, numbers[placed]) | {f"{name}_step": lines.step}
            positions *= lines.size
        record["missing_traces"] = positions - int(placed.sum())
        if astray := len(rows) - int(placed.sum()):
            record["stray_traces"] = astray
    if file.x is None or file.y is None:
        return record
    record |= _extent("x", file.x[placed]) | _extent("y", file.y[placed])
    record["coordinate_unit"] = _coordinate_unit(file)
    if lattice.spacing_m is not None and lattice.is_cube:
        record["inline_spacing_m"], record["crossline_spacing_m"] = np.round(lattice.spacing_m, 2)
        record["bin_area_m2"] = lattice.bin_area_m2 and round(lattice.bin_area_m2, 2)
    elif lattice.spacing_m is not None:
        record["trace_spacing_m"] = round(lattice.spacing_m[0], 2)
    return record


def _coordinate_unit(file: TraceFile) -> str:
    if file.metres_per_unit is None:
        return "unknown: angles, or the headers disagree; see segy.coordinate_unit"
    return file.facts.get("coordinate_unit") or "m, assumed; see segy.coordinate_unit"


def _add_section(result: InfoResult, survey: Survey) -> None:
    part, step = survey.parts[0], survey.parts[0].file.step_ms
    line, title, caption, along = line_through(part)
    block = next(blocks_of(replace(survey, parts=[line]), line, NO_MEAN, len(along)))
    batch, status = block.load()
    if len(batch):
        first_stack = batch.values[:, : survey.frame.samples]
        data = block.on_one_axis(first_stack, status == Status.OK, np.nan)
        start = block.destination.start_ms if step else 1
        result.section = Section(title, caption, along, start, step or 1, {"data": data}, {})
        taper = np.hanning(survey.frame.samples + 2)[1:-1]
        frequencies, spectra = amplitude_spectrum(first_stack * taper, max(64, len(taper)))
        result.arrays["frequency"] = frequencies * (1000 / step if step else 1)
        result.arrays["spectrum"] = np.sqrt((spectra**2).mean(axis=0))
