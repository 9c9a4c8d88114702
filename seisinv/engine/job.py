"""What a command does with one batch of traces."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from seisinv.core.arrays import Array, Indices, squared_norms
from seisinv.core.banded import Banded
from seisinv.core.checks import Failure, Fit, assess_fit
from seisinv.core.gaussian import LinearModel
from seisinv.core.scale import InverseGamma
from seisinv.engine.variation import dispersions
from seisinv.io.records import Columns
from seisinv.model.model import Model
from seisinv.results.base import Arrays, Detail
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

_SINGLE_SHARE = 5e-5
_FAILURE_WORDS = np.array([each.words if each else None for each in Failure], object)


@dataclass(frozen=True)
class Answer:
    """For the live traces of a batch."""

    fields: Columns = field(default_factory=dict)
    cubes: dict[str, Array] = field(default_factory=dict)
    horizons: dict[str, Array] = field(default_factory=dict)
    """Values for horizon files, by the file's stem."""
    counts: dict[str, int] = field(default_factory=dict)
    amounts: dict[str, float] = field(default_factory=dict)
    """Both are added up over the survey for its digest: traces, and anything else."""
    details: list[Detail] = field(default_factory=list)


class Job:
    """A command's work. It is built once, never changed, and shared by all workers."""

    skips_constant = False
    reads_single = False
    """Whether its batches may be in single precision."""

    def __init__(self, model: Model) -> None:
        self.model, self.axis, operator = model, model.axis, model.operator
        self.values_per_trace = self.axis.size * max(operator.parameters, operator.stacks)
        """Roughly what a trace costs, in numbers held or handled. It sets the size of blocks."""
        self._dispersions: dict[int, InverseGamma | None] = {}

    def among(self, survey: Survey) -> Self:
        """Give the same job, whose fit with no zone allows for how the survey's traces vary."""
        job = copy.copy(self)
        job._dispersions = dict(enumerate(dispersions(self.model, survey)))
        return job

    @property
    def linear(self) -> LinearModel:
        return self.model.linear

    def __call__(self, batch: Batch) -> Answer:
        raise NotImplementedError

    def detail(self, batch: Batch) -> Detail:
        """The tables and figure data of a batch of one trace."""
        raise NotImplementedError

    def with_details(self, batch: Batch) -> Answer:
        answer = self(batch)
        answer.details.extend(
            self.detail(batch.only(slice(row, row + 1))) for row in range(len(batch))
        )
        return answer

    def for_section(self, batch: Batch) -> Answer:
        """The answer, with all else that the figure of a section shows."""
        answer = self(batch)
        answer.cubes["data"] = self.first_stack(batch)
        return answer

    def shared_arrays(self) -> Arrays:
        """What figures show of the model itself."""
        return {}

    def first_stack(self, batch: Batch) -> Array:
        return batch.values[:, : self.model.operator.data_samples]

    def whitened(self, batch: Batch) -> Array:
        return self.linear.whiten(self.model.residuals(batch))

    def loudness(self, batch: Batch) -> Callable[[Indices], Array]:
        return lambda which: self.linear.loudness(self.model.residuals(batch.only(which)))

    def no_zone_fields(self, batch: Batch, whitened: Array) -> Columns:
        """How the model with no zone fits."""
        distance, gaps = squared_norms(whitened).astype(float), self.model.gaps(batch)
        if (too_large := ~np.isfinite(distance)).any():  # For single precision.
            distance[too_large] = squared_norms(self.whitened(batch.only(too_large)))
        evidence, missing = self.linear.log_evidence(distance), 0 if gaps is None else gaps.count
        if gaps is not None:
            evidence += gaps.log_evidence_change()
        degrees, dispersion = self.linear.rank - missing, self._dispersions.get(batch.part)
        fit = assess_fit(distance, degrees, loudness=self.loudness(batch), dispersion=dispersion)
        return {"log_evidence": evidence, **fit_fields(fit)}


class ProfileMean:
    """Some samples of the posterior mean with no zone."""

    def __init__(
        self, model: LinearModel, samples: slice | Indices, is_single: bool = False
    ) -> None:
        """In single precision, its error is under a thousandth of the posterior's sd."""
        loading, negligible = model.loading[:, samples], np.zeros(1)
        if is_single:
            loading = loading.astype(np.float32)
            negligible = _SINGLE_SHARE * np.sqrt(model.posterior_variance[samples])
        self._samples, self._loading = samples, Banded(loading, negligible)

    def __call__(self, batch: Batch, whitened: Array) -> Array:
        with np.errstate(over="ignore", invalid="ignore"):  # A wild trace, in single precision.
            mean = self._loading.after(whitened)
        if batch.prior_mean.any():
            mean += batch.prior_mean[..., self._samples].astype(mean.dtype, copy=False)
        return mean


def fit_fields(fit: Fit) -> Columns:
    return {
        "misfit": fit.misfit,
        "misfit_p": fit.p_value,
        "model_rejected": fit.rejected,
        "rejected_as": _FAILURE_WORDS[fit.failure],
    }
