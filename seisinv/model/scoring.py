"""How the zones of a run are scored: each trace alone, or under what the survey has taught."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.gaps import Gaps
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel, ZonePosterior
from seisinv.core.zones.states import StateModel
from seisinv.model.axis import EdgeAxis
from seisinv.model.model import Model
from seisinv.survey.blocks import Batch

STATES = "states"
"""The attachment that holds each trace's probabilities of states, given its neighbours."""


class Crop(NamedTuple):
    """The samples of a window that a zone can reach, in each of its stacks."""

    start: int
    stop: int
    samples: int
    stacks: int = 1

    @property
    def columns(self) -> slice | Indices:
        if self.stacks == 1 or self.stop - self.start == self.samples:
            return slice(self.start, self.stop + (self.stacks - 1) * self.samples)
        return (
            np.arange(self.stacks)[:, None] * self.samples + np.r_[self.start : self.stop]
        ).ravel()

    def muted(self, ends: Indices) -> Indices:
        return np.maximum(ends - [self.start, self.samples - self.stop], 0)


class Observed(NamedTuple):
    evidence: Evidence
    missing: Indices | int
    """The count of each trace's muted samples."""


@dataclass(frozen=True)
class Scoring:
    zones: ZoneModel | StateModel
    edges: EdgeAxis
    crop: Crop
    layering: Array | None = None
    is_continuous: bool = False
    """Whether an edge stands for all times near it."""
    fault: str | None = None
    """Why the model does not describe the survey as a whole, if it does not."""
    least_separation: float = 1.0
    """In standard deviations. Nearer to no zone than this, a zone is found by the prior alone."""

    @classmethod
    def alone(cls, model: Model) -> "Scoring":
        samples, stacks = model.operator.data_samples, model.operator.stacks
        return cls(model.zone_model(), model.edges, Crop(0, samples, samples, stacks))

    @property
    def likelihoods(self) -> list[ZoneLikelihood]:
        """One for each class."""
        if isinstance(self.zones, StateModel):
            return [each.likelihood for each in self.zones.classes]
        return [self.zones.likelihood]

    @property
    def separation(self) -> float:
        """How far the data of a well-seen zone lie from those of no zone."""
        return max(float(np.quantile(each.separation, 0.9)) for each in self.likelihoods)

    @property
    def says_little(self) -> bool:
        """Whether the prior would decide, whatever the data."""
        zones = self.zones.likelihood
        return not zones.is_constrained and self.separation < self.least_separation

    def centred(self, residuals: Array) -> Array:
        """From residuals of whole windows to those that are scored."""
        cropped = residuals[:, self.crop.columns]
        return cropped if self.layering is None else cropped - self.layering

    def observe(self, centred: Array, muted: Indices | None) -> Observed:
        likelihood = self.zones.likelihood
        if muted is None:
            return Observed(likelihood.evidence(centred), 0)
        gaps = Gaps(likelihood.model, self.crop.muted(muted), self.crop.stacks)
        return Observed(likelihood.evidence(gaps.filled(centred)), gaps.count)

    def posterior(self, observed: Observed, batch: Batch) -> ZonePosterior:
        if isinstance(self.zones, StateModel):
            return self.zones.posterior(*observed, states_of(batch))
        return self.zones.posterior(*observed)

    def probabilities(self, evidence: Evidence, batch: Batch) -> Array:
        """Of every candidate, "no zone" too, (candidates, traces)."""
        if isinstance(self.zones, StateModel):
            return self.zones.probabilities(evidence, states_of(batch))
        return self.zones.probabilities(self.zones.likelihood.score(evidence))


def scoring_values(model: Model, scoring: Scoring) -> int:
    """What a trace costs while it is scored, for the size of blocks."""
    grid, classes = scoring.zones.grid, len(scoring.likelihoods)
    if not isinstance(scoring.zones, StateModel):
        return model.axis.size + len(grid.tops) + len(grid.bases) + len(grid) // 100
    parameters = len(scoring.zones.likelihood.contrast.mean)
    return (
        3 * model.linear.samples
        + 3 * classes * len(grid.thicknesses)
        + parameters * len(grid.edges)
    )


def states_of(batch: Batch) -> Array | None:
    return np.ascontiguousarray(batch.attached[STATES].T) if STATES in batch.attached else None
