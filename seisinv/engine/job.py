"""What a command does with one batch of traces, and what one block then gives the outputs."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.core.arrays import Array, Mask, squared_norms
from seisinv.core.banded import Banded
from seisinv.core.checks import Fit, assess_fit
from seisinv.core.gaussian import LinearModel
from seisinv.engine.digest import Tally
from seisinv.io import cubes, records
from seisinv.io.folder import SUMMARY
from seisinv.io.records import Columns
from seisinv.model.problem import Problem
from seisinv.results import Detail
from seisinv.survey.blocks import Batch, Block
from seisinv.survey.layout import Status

_STATUS_WORDS = np.array([status.word for status in Status], object)


@dataclass(frozen=True)
class Answer:
    """For the live traces of a batch."""

    fields: Columns
    cubes: dict[str, Array] = field(default_factory=dict)
    horizons: dict[str, Array] = field(default_factory=dict)
    """Values for horizon files, by the file's stem."""
    sums: dict[str, float] = field(default_factory=dict)
    """Added up over the survey for its digest."""


class Job:
    """A command's work. It is built once, never changed, and shared by all workers."""

    command: str
    skips_constant = False
    always_shares_arrays = False
    """Whether `shared_arrays` is wanted even from a large run that keeps no cubes."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.axis = problem, problem.axis
        self.values_per_trace = self.axis.size
        """Roughly what a trace costs, in numbers held or handled. It sets the size of blocks."""

    @property
    def model(self) -> LinearModel:
        return self.problem.model

    def __call__(self, batch: Batch) -> Answer:
        raise NotImplementedError

    def detail(self, batch: Batch) -> Detail:
        """The tables and figure data of a batch of one trace."""
        raise NotImplementedError

    def section_fields(self, batch: Batch) -> Columns:
        """Further fields, which only the figure of a section shows."""
        return {}

    def shared_arrays(self) -> dict[str, NDArray[Any]]:
        """What figures show of the model itself."""
        return {}

    def data_positions(self, origin_ms: float) -> NDArray[Any]:
        return self.axis.position(np.arange(len(self.model.operator)) + self.axis.margin, origin_ms)

    def residuals(self, batch: Batch) -> Array:
        return self.model.residuals(batch.values, batch.prior_mean)

    def whitened(self, batch: Batch) -> tuple[Array, Columns]:
        """Whitened residuals, and the fields that say how the model with no zone fits."""
        whitened = self.model.whiten(self.residuals(batch))
        return whitened, self.no_zone_fields(whitened)

    def no_zone_fields(self, whitened: Array) -> Columns:
        distance = squared_norms(whitened)
        fit = fit_fields(assess_fit(distance, self.model.rank))
        return {"log_evidence": self.model.log_evidence(distance), **fit}


class ProfileMean:
    """Some samples of the posterior mean with no zone."""

    def __init__(self, model: LinearModel, samples: slice) -> None:
        self._samples, self._loading = samples, Banded(model.loading[:, samples])

    def __call__(self, batch: Batch, whitened: Array) -> Array:
        mean = self._loading.after(whitened)
        if batch.prior_mean.any():
            mean += batch.prior_mean[..., self._samples]
        return mean


def fit_fields(fit: Fit) -> Columns:
    return {"misfit": fit.misfit, "misfit_p": fit.p_value, "model_rejected": fit.rejected}


@dataclass(frozen=True)
class BlockOutput:
    columns: Columns
    tally: Tally
    files: dict[str, list[Any]]
    """Bytes to append to each file."""
    cubes: dict[str, Array]
    detail: Detail | None


@dataclass(frozen=True)
class BlockTask:
    """Load a block, answer it and format the answer: the function that every worker runs."""

    job: Job
    writes_files: bool = False
    is_detailed: bool = False
    keeps_cubes: bool = False
    is_section: bool = False

    def __call__(self, block: Block) -> BlockOutput:
        batch, status = block.load(self.job.skips_constant)
        live = status == Status.OK
        if batch is None:  # The usual fields and cubes are still due, with no rows.
            samples, size = self.job.model.operator.shape
            batch = Batch(np.empty((0, samples)), np.zeros(size), np.empty(0), np.empty(0, int))
        answer = self.job(batch)
        if self.is_section:
            answer.cubes["data"] = batch.values
            answer.fields.update(self.job.section_fields(batch))
        columns = {**block.identity, "status": _STATUS_WORDS[status]}
        columns |= {name: _spread(values, live) for name, values in answer.fields.items()}
        kept = answer.cubes if self.keeps_cubes else {}
        return BlockOutput(
            columns,
            Tally.of(status, answer.fields, answer.sums),
            self._files(block, live, answer, columns) if self.writes_files else {},
            {name: block.on_one_axis(values, live, np.nan) for name, values in kept.items()},
            self.job.detail(batch) if self.is_detailed and live.any() else None,
        )

    def _files(
        self, block: Block, live: Mask, answer: Answer, columns: Columns
    ) -> dict[str, list[Any]]:
        to = block.destination
        files: dict[str, list[Any]] = {
            SUMMARY: [records.csv_bytes(columns, block.opens_run, to.traces)]
        }
        if "inline" in columns and to.traces > 1 and not np.ma.is_masked(columns["inline"]):
            inline, crossline = columns["inline"][live], columns["crossline"][live]
            for name, values in answer.horizons.items():
                heading = f"# inline crossline {name}\n".encode() * block.opens_part
                rows = records.horizon_bytes(inline, crossline, values, to.traces)
                files[f"{to.prefix}{name}.dat"] = [heading, rows]
        if to.segy and to.step_ms and answer.cubes:
            headers = cubes.trace_headers(to.segy, block.rows)
            for name, values in answer.cubes.items():
                axis = cubes.CubeAxis(to.start_ms, to.step_ms, to.relief + values.shape[1])
                about = (
                    f"{name}, relative impedance"
                    if self.job.problem.settings.prior.relative
                    else name
                )
                head = cubes.segy_file_header(axis, about, to.segy) if block.opens_part else b""
                placed = block.on_one_axis(values, live, 0.0)
                traces = cubes.segy_traces(headers, placed, live, axis)
                files[f"{to.prefix}{name}.sgy"] = [head, traces]
        elif not self.is_detailed or answer.cubes.keys() - {"mean"}:
            for name, values in answer.cubes.items():
                placed = np.ascontiguousarray(block.on_one_axis(values, live, np.nan), float)
                head = cubes.npy_header(to.traces, placed.shape[1]) * block.opens_part
                files[f"{to.prefix}{name}.npy"] = [head, placed]
        return files


def _spread(values: NDArray[Any], live: Mask) -> NDArray[Any]:
    """Values of the live traces, among empty ones for the rest."""
    if live.all():
        return values
    if values.dtype.kind in "fO":
        spread = np.full(len(live), np.nan if values.dtype.kind == "f" else None, values.dtype)
    else:
        spread = np.ma.masked_array(np.zeros(len(live), values.dtype), mask=True)
    spread[live] = values
    return spread
