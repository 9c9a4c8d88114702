"""One path for a trace and a cube: a job over a survey's blocks, gathered into a result."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from seisinv import limits
from seisinv.core.arrays import Array, Indices
from seisinv.engine.digest import Tally
from seisinv.engine.execution import Execution, map_blocks
from seisinv.engine.job import BlockTask, Job
from seisinv.io.folder import OutputFolder
from seisinv.io.records import from_rows, joined, rows
from seisinv.model.problem import Setup
from seisinv.results import Detail, RecordStore, Result, Section
from seisinv.survey.blocks import blocks_of
from seisinv.survey.layout import Part, Status

BLOCK_VALUES = 1_200_000
_BLOCK_TRACES = (30, 7000)
"""Not powers of two: rows that long would all compete for the same lines of the cache."""
_SECTION_TRACES = 800


@dataclass(frozen=True)
class Context:
    """Where a run's work is done and its output goes."""

    folder: OutputFolder | None = None
    execution: Execution = field(default_factory=Execution)
    wants_figures: bool = False


def _block_size(job: Job, relief: int = 0) -> int:
    """Large enough for fast matrix products, small enough for flat memory and steady progress."""
    return int(np.clip(BLOCK_VALUES // (job.values_per_trace + relief), *_BLOCK_TRACES))


def run(job: Job, setup: Setup, context: Context) -> Result:
    survey, folder = setup.survey, context.folder
    assert survey is not None
    _ = job.model  # Factorised here, once, and not by each worker.
    is_detailed = len(survey) <= limits.DETAILED_TRACES
    task = BlockTask(job, folder is not None, is_detailed, is_detailed or folder is None)
    blocks = chain.from_iterable(
        blocks_of(
            survey,
            part,
            setup.background,
            1 if is_detailed else _block_size(job, part.extent[1]),
        )
        for part in survey.parts
    )
    store = RecordStore(None if is_detailed or folder is None else folder.path)
    result = Result(job.command, job.problem.settings, store, job.axis.unit)
    tally = Tally()
    cubes: dict[str, list[Array]] = {}
    with closing(map_blocks(task, blocks, context.execution)) as outputs:
        for output in outputs:
            store.append(output.columns)
            tally.add(output.tally)
            for name, pieces in output.files.items():
                assert folder is not None
                for piece in pieces:
                    folder.append(name, piece)
            for name, values in output.cubes.items():
                cubes.setdefault(name, []).append(values)
            if output.detail:
                result.details.append(replace(output.detail, record=next(rows(output.columns))))
            if context.execution.progress and not is_detailed:
                context.execution.progress(store.count, len(survey))
    result.cubes = {name: _stacked(parts) for name, parts in cubes.items()}
    if task.keeps_cubes or job.always_shares_arrays:
        result.arrays = job.shared_arrays()
    result.lattice = survey.parts[0].lattice() if len(survey.parts) == 1 else None
    result.digest = tally.digest(result.lattice.bin_area_m2 if result.lattice else None)
    if job.axis.step_ms is not None:
        starts = [part.extent[0] for part in survey.parts]
        result.digest["cube_axis"] = {"start_ms": starts, "step_ms": job.axis.step_ms}
    if context.wants_figures and not is_detailed and result.digest["live_traces"]:
        result.section = _section(job, setup)
    return result


def run_without_traces(job: Job, name: str, detail: Detail) -> Result:
    """A result about the model alone. The detail brings the record."""
    detail.record = {"trace": name, **detail.record}
    columns, arrays = from_rows([detail.record]), job.shared_arrays()
    return Result.of(
        job.command,
        job.problem.settings,
        columns,
        unit=job.axis.unit,
        details=[detail],
        arrays=arrays,
    )


def _stacked(parts: list[Array]) -> Array:
    """Inputs whose horizons differ in relief give cubes that differ in length."""
    stacked = np.empty((sum(map(len, parts)), max(part.shape[1] for part in parts)))
    start = 0
    for index, part in enumerate(parts):
        block = stacked[start : start + len(part)]
        block[:, : part.shape[1]], block[:, part.shape[1] :] = part, np.nan
        start, parts[index] = start + len(part), stacked[:0]
    return stacked


def line_through(part: Part) -> tuple[Indices, str, str, Indices]:
    """A line to draw: which of the part's traces, its title, and its axis with its values."""
    which, title, label, along = np.arange(len(part.rows)), part.name, "Trace", part.rows + 1
    if part.file.lines is not None:
        inline, crossline = (line[part.rows] for line in part.file.lines)
        usable = part.status == Status.OK if (part.status == Status.OK).any() else slice(None)
        if np.ptp(crossline[usable]) == 0:
            title, label, along = f"{part.name}, crossline {crossline[usable][0]}", "Inline", inline
        else:
            middle = np.quantile(inline[usable], 0.5, method="lower")
            which = np.flatnonzero(inline == middle)
            title, label, along = f"{part.name}, inline {middle}", "Crossline", crossline
    which = which[np.argsort(along[which], kind="stable")]
    which = which[:: -(-len(which) // _SECTION_TRACES)]
    return which, title, label, along[which]


def _section(job: Job, setup: Setup) -> Section:
    """The job again on one line of the first input, this time keeping the samples."""
    assert setup.survey is not None
    part = setup.survey.parts[0]
    which, title, label, along = line_through(part)
    line = part.subset(which)
    survey = replace(setup.survey, parts=[line])
    task = BlockTask(job, keeps_cubes=True, is_section=True)
    blocks = blocks_of(survey, line, setup.background, _block_size(job))
    outputs = list(map_blocks(task, blocks, Execution()))
    shown = [name for name in ("data", "mean", "in-zone", "residual") if name in outputs[0].cubes]
    return Section(
        title,
        label,
        along,
        start=line.extent[0] if job.axis.step_ms else 1,
        step=job.axis.step,
        panels={name: np.vstack([output.cubes[name] for output in outputs]) for name in shown},
        fields=joined([output.columns for output in outputs]),
    )
