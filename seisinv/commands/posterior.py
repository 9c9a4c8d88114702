"""`posterior`: the profile under each trace, with no zone or averaged over zones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from seisinv.commands.zone_average import Weighed, ZoneAverage, on_own_samples
from seisinv.commands.zone_totals import note_withheld
from seisinv.core.arrays import Array
from seisinv.core.gaussian import square_root
from seisinv.engine.job import Answer, Job, ProfileMean
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError
from seisinv.io.records import Columns
from seisinv.model.model import Model
from seisinv.results.base import Arrays, Detail, is_few
from seisinv.results.inversion import (
    PosteriorResult,
)
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

BAND = (0.025, 0.975)
SHOWN_DRAWS = 5
_TRACES_PER_STREAM = 32


@dataclass(frozen=True)
class PosteriorOptions:
    averages_zones: bool
    cubes: tuple[str, ...]
    realisations: int
    seed: int


def posterior(
    model: Model, survey: Survey, options: PosteriorOptions, context: Context
) -> PosteriorResult:
    if not options.averages_zones and ("in-zone" in options.cubes or model.scale):
        raise ConfigError(
            "The in-zone cube and --integrate-scale belong to the average over zones. "
            "Add --zones, or leave them out."
        )
    if "impedance" in options.cubes and model.axis.step_ms is None:
        raise ConfigError(
            "The impedance cube needs a wavelet: only then is the profile ln impedance. "
            "Leave it out."
        )
    shows_draws = context.wants_figures and is_few(len(survey))
    if not options.averages_zones:
        outcome = run(PosteriorJob(model, options, None, shows_draws), survey, context)
        return PosteriorResult(**outcome, averages_zones=False)
    mapping = on_own_samples(model, survey, context.stage(0, 2))
    job = PosteriorJob(model, options, ZoneAverage(model, mapping.scoring), shows_draws)
    outcome = run(job, mapping.survey, context.stage(1, 2) if mapping.study else context)
    note_withheld(outcome["digest"], mapping.scoring)
    return PosteriorResult(**outcome, averages_zones=True, learned=mapping.learned)


def profile_table(positions: NDArray[Any], mean: Array, sd: Array) -> Columns:
    """A Gaussian profile with its pointwise 95% band."""
    lower, upper = (mean + special.ndtri(level) * sd for level in BAND)
    return {"position": positions, "mean": mean, "sd": sd, "lower": lower, "upper": upper}


def _widen(table: Columns, variance: Array) -> None:
    """Add an independent error to a profile's sd and band."""
    table["sd"] = np.sqrt(table["sd"] ** 2 + variance)
    for name, level in zip(("lower", "upper"), BAND, strict=True):
        added = special.ndtri(level) * np.sqrt(variance)
        table[name] = table["mean"] + np.sign(added) * np.hypot(table[name] - table["mean"], added)


def _normal_by_trace(seed: int, batch: Batch, draws: int, size: int) -> Array:
    """Standard normal (traces, draws, size), fixed by each trace's input and place in it alone."""
    values = np.empty((len(batch), draws, size))
    streams, places = np.divmod(batch.rows, _TRACES_PER_STREAM)
    for stream in np.unique(streams).tolist():
        random = np.random.default_rng([seed, stream, batch.part])
        drawn = random.standard_normal((draws, _TRACES_PER_STREAM, size))
        values[streams == stream] = drawn[:, places[streams == stream]].swapaxes(0, 1)
    return values


class PosteriorJob(Job):
    def __init__(
        self, model: Model, options: PosteriorOptions, zones: ZoneAverage | None, shows_draws: bool
    ) -> None:
        super().__init__(model)
        self._options, self._zones, window = options, zones, self.axis.window
        self._sd = np.sqrt(self.linear.posterior_variance[window])
        # Only the residual needs the margins of the profile.
        self._computed, self._reported = window, slice(None)
        if "residual" in options.cubes:
            self._computed, self._reported = self._reported, self._computed
        self._mean = ProfileMean(self.linear, self._computed)
        self._root = None
        if options.realisations or shows_draws:
            self._root = square_root(self.linear.posterior_covariance[window, window])
        self.values_per_trace *= 1 + (len(options.cubes) + 2 * options.realisations) // 2
        self.values_per_trace += len(zones.grid) // 20 if zones else 0

    def _project(self, batch: Batch) -> tuple[Array, Weighed | None]:
        """Whitened residuals, and with zones what the mixture needs."""
        if self._zones is None:
            return self.whitened(batch), None
        weighed = self._zones(batch, self.residuals(batch))
        return weighed.evidence.whitened.values, weighed

    def _added_variance(self, batch: Batch) -> Array | None:
        """What an uncertain background and muted samples add at each trace, if anything."""
        gaps = self.gaps(batch)
        if gaps is None:
            return batch.level_variance[:, None] if batch.level_variance.any() else None
        return batch.level_variance[:, None] + gaps.added_variance(self.linear)[:, self.axis.window]

    def __call__(self, batch: Batch) -> Answer:
        wanted, window = self._options.cubes, self.axis.window
        whitened, weighed = self._project(batch)
        mean = no_zone_mean = self._mean(batch, whitened)
        if self._zones is None or weighed is None:
            fields = self.no_zone_fields(batch, whitened)
            cubes = {"sd": np.broadcast_to(self._sd, (len(mean), len(self._sd)))}
        else:
            averaged = self._zones.mixture.average(weighed.evidence, weighed.weigh, "sd" in wanted)
            mean, fields = no_zone_mean + averaged.shift[:, self._computed], weighed.fields
            cubes = {"in-zone": averaged.p_in_zone[:, window]}
            if averaged.variance is not None:
                cubes["sd"] = np.sqrt(averaged.variance[:, window])
        if "sd" in wanted and (added := self._added_variance(batch)) is not None:
            cubes["sd"] = np.sqrt(cubes["sd"] ** 2 + added)
        if "residual" in wanted:
            cubes["residual"] = batch.values - self.linear.forward.after(mean)
        mean = mean[:, self._reported]
        if "impedance" in wanted:
            with np.errstate(over="ignore"):
                cubes["impedance"] = np.exp(mean)
        cubes = {"mean": mean} | {name: cubes[name] for name in wanted}
        if self._options.realisations:
            draws = self._draws(batch, no_zone_mean, weighed, self._options.realisations)
            cubes |= {f"realisation-{n + 1}": draws[:, n] for n in range(draws.shape[1])}
        if self.model.is_relative:
            fields["impedance"] = np.full(len(mean), "relative", object)
        return Answer(fields, cubes, {"misfit": fields["misfit"]})

    def _draws(self, batch: Batch, mean: Array, weighed: Weighed | None, count: int) -> Array:
        """(traces, draws, samples), about the `mean` with no zone."""
        assert self._root is not None
        window, size, seed = self.axis.window, len(self._root), self._options.seed
        normal = _normal_by_trace(seed, batch, count, size + 3)
        deviations: Array = normal[..., :size].reshape(-1, size) @ self._root
        deviations = deviations.reshape(-1, count, size)
        if self._zones is not None and weighed is not None:
            deviations = self._zones.mixture.deviations(
                weighed.evidence, weighed.weigh, deviations, normal[..., size:], window
            )
        if (added := self._added_variance(batch)) is not None:
            deviations += np.sqrt(added)[:, None] * _normal_by_trace(seed + 1, batch, count, 1)
        return mean[:, None, self._reported] + deviations

    def detail(self, batch: Batch) -> Detail:
        window = self.axis.window
        whitened, weighed = self._project(batch)
        whole = np.ravel(batch.prior_mean) + whitened[0] @ self.linear.loading
        table = profile_table(self.axis.positions(batch.origin_ms[0]), whole[window], self._sd)
        if self._zones is not None and weighed is not None:
            mixture = self._zones.mixture
            averaged = mixture.average(weighed.evidence, weighed.weigh, with_variance=True)
            assert averaged.variance is not None
            band = whole + mixture.quantiles(weighed.evidence, weighed.weigh, BAND)
            whole = whole + averaged.shift[0]
            table["lower"], table["upper"] = band[:, window]
            table["mean"], table["sd"] = whole[window], np.sqrt(averaged.variance[0, window])
            table["p_in_zone"] = averaged.p_in_zone[0, window]
        if (added := self._added_variance(batch)) is not None:
            _widen(table, added[0])
        table["prior_mean"] = np.atleast_2d(batch.prior_mean)[0, window]
        shown = {
            "data": batch.values[0],
            "data_positions": self.model.operator.data_positions(batch.origin_ms[0]),
            "fitted": self.linear.operator @ whole,
        }
        if self._root is not None:
            shown["draws"] = self._draws(batch, self._mean(batch, whitened), weighed, SHOWN_DRAWS)[
                0
            ]
        return Detail({"profile": table}, shown)

    def shared_arrays(self) -> Arrays:
        window = self.axis.window
        return {
            "prior_covariance": self.linear.prior_covariance[window, window],
            "posterior_covariance": self.linear.posterior_covariance[window, window],
        }
