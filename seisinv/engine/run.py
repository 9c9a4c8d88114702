"""One path for a trace and a cube: a job's pass over a survey, gathered for a result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from seisinv import limits
from seisinv.core.arrays import Array
from seisinv.engine.execution import Execution
from seisinv.engine.files import Grids, writers
from seisinv.engine.job import Answer, Job
from seisinv.engine.passes import Sink, block_size, run_pass
from seisinv.engine.section import line_through, section
from seisinv.engine.sinks import Cubes, Details, Records, Totals
from seisinv.errors import InputError
from seisinv.io.runs.folder import OutputFolder
from seisinv.model.model import Model
from seisinv.results.base import Arrays, Detail, Extras, Held, Section, is_few
from seisinv.results.store import RecordStore
from seisinv.survey.blocks import Batch, Block, blocks_of
from seisinv.survey.lattice import Lattice
from seisinv.survey.layout import Survey


@dataclass(frozen=True)
class Context:
    """Where a run's work is done and its output goes."""

    folder: OutputFolder | None = None
    execution: Execution = field(default_factory=Execution)
    wants_figures: bool = False

    def stage(self, number: int, stages: int) -> "Context":
        """For one of several passes, counted from 0, whose progress adds up to one whole."""
        if (progress := self.execution.progress) is None:
            return self

        def within(done: int, total: int) -> None:
            progress((number * total + done) // stages, total)

        return replace(self, execution=replace(self.execution, progress=within))


class Outcome(TypedDict):
    """The fields that every `Inversion` has."""

    model: Model
    unit: str
    store: RecordStore
    extras: Extras
    digest: dict[str, Any]
    lattice: Lattice | None
    section: Section | None


def run(job: Job, survey: Survey, context: Context, quicker: Job | None = None) -> Outcome:
    """`quicker` stands in for the job in this pass, but not in any that the result makes later."""
    _ = job.linear  # Factorised here, once, and not by each worker.
    folder, few = context.folder, is_few(len(survey))
    records = Records(folder.path if folder and not few else None)
    totals, cubes, details = Totals(), Cubes(), Details()
    sinks: list[Sink] = [records, totals]
    lattice, grids = mapped_lattice(survey), None
    if folder:
        sinks += writers(folder, job.model.is_relative, few)
        if lattice is not None and lattice.steps is not None:
            sinks.append(grids := Grids(lattice))
    # What is small, or has nowhere else to go, is kept now. The rest waits until it is asked for.
    keeps_cubes = few or folder is None
    if keeps_cubes:
        sinks.append(cubes)
    if few:
        sinks.append(details)
    solve = job.with_details if few else quicker or job
    execution = context.execution.counting(0 if few else len(survey))
    run_pass(solve, _blocks(quicker or job, survey), sinks, execution, job.skips_constant)

    if folder and grids:
        grids.write(folder)
    extras = _Replay(job, survey, totals, tolerance=1e-5 if quicker else 1e-6)
    if keeps_cubes:
        extras.cubes = cubes.stacked()
    if few:
        extras.details = details.details
    digest = totals.tally.digest()
    if job.axis.step_ms is not None:
        starts = [part.extent.start_ms for part in survey.parts]
        digest["cube_axis"] = {"start_ms": starts, "step_ms": job.axis.step_ms}
    if len(survey.parts) > 1:
        digest["traces_by_input"] = [len(part.rows) for part in survey.parts]
    facts = survey.parts[0].file.facts
    digest |= {key: facts[key] for key in ("stack_shifts_ms", "unmatched_traces") if key in facts}
    shown = None
    if context.wants_figures and not few and digest["live_traces"]:
        shown = section(job, survey, line_through(survey.parts[0]))
    return Outcome(
        model=job.model,
        unit=job.axis.unit,
        store=records.store,
        extras=extras,
        digest=digest,
        lattice=lattice,
        section=shown,
    )


def run_without_traces(job: Job, name: str, detail: Detail) -> Outcome:
    """About the model alone. The detail brings the record."""
    detail.record = {"trace": name, **detail.record}
    return Outcome(
        model=job.model,
        unit=job.axis.unit,
        store=RecordStore.of(detail.record),
        extras=Held([detail], job.shared_arrays()),
        digest={},
        lattice=None,
        section=None,
    )


def mapped_lattice(survey: Survey) -> Lattice | None:
    """That of a lone input, if its selected traces span both directions."""
    part = survey.parts[0]
    if len(survey.parts) > 1 or len(part.rows) < 4 or not part.lattice.is_cube:
        return None
    cells = part.lattice.cells[part.rows]
    rows, columns = np.divmod(cells[cells >= 0], part.lattice.crosslines.size)
    return part.lattice if len(rows) and np.ptp(rows) and np.ptp(columns) else None


def _blocks(job: Job, survey: Survey) -> Iterator[Block]:
    for part in survey.parts:
        size = block_size(job.values_per_trace + part.extent.relief)
        yield from blocks_of(survey, part, job.model.mean, size, job.reads_single)


class _Replay:
    """Extras that a further pass over the same traces gives."""

    def __init__(self, job: Job, survey: Survey, totals: Totals, tolerance: float) -> None:
        """Misfits that differ from the first pass's by more than this share mean other traces."""
        self._job, self._survey, self._totals, self._tolerance = job, survey, totals, tolerance

    @cached_property
    def arrays(self) -> Arrays:
        return self._job.shared_arrays()

    @cached_property
    def cubes(self) -> dict[str, Array]:
        sink = Cubes()
        self._again(self._job, sink)
        return sink.stacked()

    @cached_property
    def details(self) -> list[Detail]:
        what, remedy = "Traces with tables", "Select fewer, with trace, inline or crossline."
        limits.require_within(len(self._survey), limits.TABLED_TRACES, what, remedy)
        sink = Details()
        self._again(self._job.with_details, sink)
        return sink.details

    def _again(self, solve: Callable[[Batch], Answer], sink: Sink) -> None:
        job, totals = self._job, Totals()
        run_pass(solve, _blocks(job, self._survey), [sink, totals], Execution(), job.skips_constant)
        before, now = (each.tally.ranges.get("misfit", ()) for each in (self._totals, totals))
        if len(before) != len(now) or not np.allclose(before, now, self._tolerance, atol=1e-30):
            raise InputError("The traces have changed since this result was made. Run it again.")
