"""What is known of a survey before its traces are seen, and what they teach."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import linalg

from seisinv.core.arrays import Array
from seisinv.core.gaussian import DataModel
from seisinv.core.scale import InverseGamma
from seisinv.core.tuning import TUNING
from seisinv.core.zones.basis import StepBasis, ZoneBasis
from seisinv.core.zones.likelihood import Contrast, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel
from seisinv.core.zones.prior import Fill, Moments, ZonePrior, learned_shape
from seisinv.core.zones.type_log import TypeLog

_TYPE_LOG_FACTORS = np.array([1.0, 0.0, 0.0])
"""The means of a trace's factors on the type log: strength, and the swell of roof and floor."""


class Independent(NamedTuple):
    """The number of independent traces that a survey is worth: for a mean, and for a variance."""

    means: float
    variances: float


@dataclass(frozen=True)
class FittedParameters:
    """A model of the residuals from the prior mean. Moments are in edges."""

    covariance: Array
    """The covariance of all that no candidate explains."""
    contrasts: list[Contrast]
    """Each class has one. With a type log, its factors follow the box's contrasts."""
    p_no_zone: float
    fill_shares: Array
    layering: Array
    """The trace that all share. It is 0 with a type log, which holds the beds themselves."""
    corrections: Array | None = None
    """The survey's corrections to the wells' type log, in standard deviations."""
    top: Moments | None = None
    thickness: Moments | None = None
    dispersion: InverseGamma | None = None
    """How the misfit varies from trace to trace."""


@dataclass(frozen=True)
class InitialModel:
    steps: StepBasis
    covariance: Array
    contrasts: list[Contrast]
    """The box's, for each class."""
    fills: list[Fill]
    prior: ZonePrior
    """Its classes are the fills."""
    type_log: TypeLog | None = None
    stacks: int = 1
    holds_presence: bool = False
    holds_thickness: bool = False
    """Whether the prior's `p_no_zone`, and its `thickness`, were stated and so are not learned."""

    def parameters(self) -> FittedParameters:
        """Give the parameters from which learning starts."""
        contrasts, corrections, prior = self.contrasts, None, self.prior
        if self.type_log is not None:
            spread = np.diag([TUNING.usual_spread, TUNING.swell, TUNING.swell]) ** 2
            contrasts = [
                Contrast(np.append(mean, _TYPE_LOG_FACTORS), linalg.block_diag(covariance, spread))
                for mean, covariance in ((each.mean, each.covariance) for each in contrasts)
            ]
            corrections = np.zeros(len(self.type_log.mean))
        layering = np.zeros(len(self.covariance))
        return FittedParameters(
            self.covariance, contrasts, prior.p_no_zone, prior.classes, layering, corrections
        )

    def cell_values(self, fitted: FittedParameters) -> Array:
        assert self.type_log is not None and fitted.corrections is not None
        return self.type_log.mean + self.type_log.root @ fitted.corrections

    @cached_property
    def _boxes(self) -> Array:
        grid = self.steps.grid
        return np.pad(self.steps.of(grid.zones), ((0, 0), (0, len(grid.tops)), (0, 0)))

    def _bases(self, fitted: FittedParameters) -> list[ZoneBasis]:
        if self.type_log is None:
            return [self.steps] * len(self.fills)
        operator, count = self.type_log.operator, len(self._boxes)
        whole = np.concatenate(
            [self._boxes, operator.responses(operator.jumps(self.cell_values(fitted)))]
        )
        bases = []
        for upper, lower, share in self.fills:
            responses = whole
            if share < 1:
                change = (fitted.contrasts[lower].mean - fitted.contrasts[upper].mean)[:count]
                responses = whole.copy()
                responses[count] += operator.responses(operator.lower_leg(share, change)[None])[0]
            bases.append(ZoneBasis(self.steps.grid, responses, strength=count))
        return bases

    def zone_model(self, fitted: FittedParameters, scale: InverseGamma | None = None) -> ZoneModel:
        grid, top, thickness = self.steps.grid, self.prior.top, self.prior.thickness
        if fitted.top is not None:
            top = learned_shape(grid.tops * 1.0, fitted.top, top)
        if fitted.thickness is not None and not self.holds_thickness:
            thickness = learned_shape(grid.thicknesses * 1.0, fitted.thickness, thickness)
        data = DataModel(fitted.covariance)
        likelihoods = [
            ZoneLikelihood(data, basis, fitted.contrasts[fill.upper], scale)
            for fill, basis in zip(self.fills, self._bases(fitted), strict=True)
        ]
        prior = ZonePrior(fitted.p_no_zone, fitted.fill_shares, thickness, top)
        return ZoneModel(likelihoods, prior, fitted.dispersion, is_fast=True)
