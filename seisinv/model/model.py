"""The model: all that does not depend on the values of one trace."""

from dataclasses import dataclass
from functools import cached_property

from seisinv.core.gaussian import LinearModel
from seisinv.core.grid import ZoneBasis, ZoneGrid
from seisinv.core.likelihood import Contrast, ZoneLikelihood
from seisinv.core.scale import InverseGamma
from seisinv.core.zones import ZoneModel
from seisinv.errors import ConfigError
from seisinv.model.axis import EdgeAxis, ProfileAxis
from seisinv.model.operators import Operator
from seisinv.model.priors import Noise, Prior
from seisinv.model.zones import ZoneSearch
from seisinv.survey.background import Background, SharedMean


@dataclass(frozen=True)
class Model:
    """A value: `dataclasses.replace` gives an alternative, and workers get it as it is."""

    operator: Operator
    mean: Background
    prior: Prior
    noise: Noise
    mean_variance: float = 0.0
    """Of an unknown level that all samples share."""
    is_relative: bool = False
    """Whether the profile's scale is a guess."""
    scale: InverseGamma | None = None
    """The prior of an unknown factor on all covariances, if there is one."""
    contrast: Contrast | None = None
    search: ZoneSearch | None = None
    velocity: float | None = None
    """In the zone, in m/s."""

    @property
    def axis(self) -> ProfileAxis:
        return self.operator.axis

    @property
    def edges(self) -> EdgeAxis:
        return EdgeAxis(self.axis)

    @property
    def has_level(self) -> bool:
        """Whether the profile is absolute, which only a background can make it."""
        is_zero = isinstance(self.mean, SharedMean) and not self.mean.values.any()
        return not (self.is_relative or is_zero)

    @property
    def metres_per_ms(self) -> float | None:
        """Of thickness, in two-way time."""
        return None if self.velocity is None else self.velocity / 2000

    @cached_property
    def linear(self) -> LinearModel:
        """Factorised on first use, so that a command can refuse its own options before that."""
        prior = self.prior.covariance(self.axis) + self.mean_variance
        noise = self.noise.covariance(self.operator.data_samples)
        return LinearModel(self.operator.matrix(), prior, noise)

    def likelihood(self, grid: ZoneGrid) -> ZoneLikelihood:
        assert self.contrast is not None
        if self.contrast == Contrast(0, 0):
            raise ConfigError(
                "zones.contrast and zones.contrast_sd are both 0, so a zone would leave no trace "
                "in the data. Give the zone a contrast."
            )
        basis = ZoneBasis.between_samples(grid, self.linear.operator)
        return ZoneLikelihood(self.linear, basis, self.contrast, self.scale)

    def zone_model(self) -> ZoneModel:
        assert self.search is not None
        return ZoneModel(self.likelihood(self.search.grid(self.edges)), self.search.p_no_zone)
