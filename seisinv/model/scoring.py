"""How the zones of a run are scored: each trace alone, or under what the survey has taught."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.checks import Failure, Fit
from seisinv.core.gaps import Gaps
from seisinv.core.zones.decision import Pay
from seisinv.core.zones.likelihood import Evidence
from seisinv.core.zones.posterior import Probabilities, ZoneModel, ZonePosterior
from seisinv.core.zones.prior import Fill
from seisinv.core.zones.weights import Messages
from seisinv.model.axis import EdgeAxis
from seisinv.model.model import Model
from seisinv.model.operators import WaveletOperator
from seisinv.survey.blocks import Batch

MESSAGES = "messages"
"""The attachment that holds each trace's probabilities of states, and then its weights of tops."""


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
    """A batch of traces, ready to be scored."""

    evidence: Evidence
    missing: Indices | int
    """The count of each trace's muted samples."""
    messages: Messages | None


@dataclass(frozen=True)
class Scoring:
    model: Model
    zones: ZoneModel
    fills: list[Fill]
    """What each of the zone model's classes holds."""
    edges: EdgeAxis
    crop: Crop
    layering: Array | None = None
    is_continuous: bool = False
    """Whether an edge stands for all times near it, as it does on a survey."""
    fault: str | None = None
    """Why the model does not describe the survey as a whole, if it does not."""

    @classmethod
    def alone(cls, model: Model) -> "Scoring":
        samples, stacks = model.operator.data_samples, model.operator.stacks
        fills = [Fill(number, number) for number in range(len(model.classes))]
        crop = Crop(0, samples, samples, stacks)
        return cls(model, model.zone_model(), fills, model.edges, crop)

    @property
    def separation(self) -> float:
        """How far the data of a well-seen zone lie from those of no zone."""
        return max(float(np.quantile(each.separation, 0.9)) for each in self.zones.likelihoods)

    @property
    def cost_of_search(self) -> float:
        """How many times clearer a zone must be, for the many places that it could be in.

        A place is half a period of the prior over tops, and layering can imitate a zone in each.
        """
        operator, top = self.model.operator, self.zones.prior.top / self.zones.prior.top.sum()
        if not (self.is_continuous and isinstance(operator, WaveletOperator)):
            return 1.0
        places = 2 * self.edges.step / (top @ top) / operator.period_ms
        return float(np.sqrt(max(np.log(places), 1)))

    @property
    def says_little(self) -> bool:
        """Whether the prior would decide, whatever the data. Learning needs the clearer zone."""
        least = 2.0 * self.cost_of_search if self.is_continuous else 1.0
        return not self.zones.likelihood.is_constrained and self.separation < least

    @property
    def values_per_trace(self) -> int:
        """What a trace costs while it is scored, for the size of blocks."""
        zones, grid = self.zones, self.zones.grid
        if zones.is_factorised and not self.is_continuous:
            return 2 * (self.model.axis.size + len(grid.tops) + len(grid.bases)) + len(grid) // 100
        by_edge = self.model.operator.parameters * len(grid.edges)
        return 3 * self.model.linear.samples + 3 * len(zones.thicknesses) + by_edge

    def centred(self, residuals: Array) -> Array:
        """Cut residuals of whole windows to the samples that are scored, less any shared trace."""
        cropped = residuals[:, self.crop.columns]
        return cropped if self.layering is None else cropped - self.layering

    def observe(self, batch: Batch, residuals: Array | None = None) -> Observed:
        """`residuals` take the place of the batch's own, where a caller has adjusted them."""
        centred = self.centred(self.model.residuals(batch) if residuals is None else residuals)
        likelihood, messages = self.zones.likelihood, None
        if MESSAGES in batch.attached:
            rows = np.ascontiguousarray(batch.attached[MESSAGES].T)
            messages = Messages(*np.split(rows, [len(self.zones.thicknesses)]))
        if batch.muted is None:
            return Observed(likelihood.evidence(centred), 0, messages)
        gaps = Gaps(likelihood.model, self.crop.muted(batch.muted), self.crop.stacks)
        return Observed(likelihood.evidence(gaps.filled(centred)), gaps.count, messages)

    def posterior(self, observed: Observed) -> ZonePosterior:
        posterior = self.zones.posterior(*observed)
        self._note_fault(posterior.fit)
        return posterior

    def probabilities(self, observed: Observed) -> Probabilities:
        return self.zones.probabilities(observed.evidence, observed.messages)

    def probabilities_and_fit(self, observed: Observed) -> tuple[Probabilities, Fit]:
        found, fit = self.zones.probabilities_and_fit(*observed)
        self._note_fault(fit)
        return found, fit

    def _note_fault(self, fit: Fit) -> None:
        if self.fault:
            fit.failure[:] = Failure.WHOLE_SURVEY

    @cached_property
    def pay_shares(self) -> Array:
        """The part of each fill's thickness that pays."""
        pays = self.model.pays
        return np.array(
            [f.share * pays[f.upper] + (1 - f.share) * pays[f.lower] for f in self.fills]
        )

    @property
    def pay_of_states(self) -> Array:
        """The thickness that pays in each state, in edges."""
        return self.zones.thicknesses * np.append(self.pay_shares, 0)[self.zones.class_numbers]

    def pay(self, posterior: ZonePosterior) -> Pay:
        return Pay.of(posterior, self.pay_shares)

    def class_probabilities(self, posterior: ZonePosterior) -> Array:
        """Give the chance that each class is found at the zone's top, (classes, traces)."""
        is_top = np.arange(len(self.model.classes))[:, None] == [each.upper for each in self.fills]
        return posterior.p_zone * (is_top @ posterior.by_class.sum(axis=1))
