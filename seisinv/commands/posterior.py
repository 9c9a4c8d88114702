"""`posterior`: the profile under each trace, with no zone or averaged over zones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from seisinv.core.arrays import Array
from seisinv.core.gaussian import square_root
from seisinv.core.likelihood import Evidence
from seisinv.core.mixture import ZoneMixture
from seisinv.engine.job import Answer, Job, ProfileMean, fit_fields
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
    shows_draws = context.wants_figures and is_few(len(survey))
    outcome = run(PosteriorJob(model, options, shows_draws), survey, context)
    return PosteriorResult(**outcome, averages_zones=options.averages_zones)


def profile_table(positions: NDArray[Any], mean: Array, sd: Array) -> Columns:
    """A Gaussian profile with its pointwise 95% band."""
    lower, upper = (mean + special.ndtri(level) * sd for level in BAND)
    return {"position": positions, "mean": mean, "sd": sd, "lower": lower, "upper": upper}


def _widen(table: Columns, variance: float) -> None:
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
    def __init__(self, model: Model, options: PosteriorOptions, shows_draws: bool) -> None:
        super().__init__(model)
        self._options, window = options, self.axis.window
        if not options.averages_zones and ("in-zone" in options.cubes or model.scale):
            raise ConfigError(
                "The in-zone cube and --integrate-scale belong to the average over zones. "
                "Add --zones, or leave them out."
            )
        if "impedance" in options.cubes and self.axis.step_ms is None:
            raise ConfigError(
                "The impedance cube needs a wavelet: only then is the profile ln impedance. "
                "Leave it out."
            )
        zones = model.zone_model() if options.averages_zones else None
        self._mixture = ZoneMixture(self.linear, zones) if zones else None
        self._sd = np.sqrt(self.linear.posterior_variance[window])
        # Only the residual needs the margins of the profile.
        whole = slice(None)
        self._computed, self._reported = (
            (whole, window) if "residual" in options.cubes else (window, whole)
        )
        self._mean = ProfileMean(self.linear, self._computed)
        self._root = None
        if options.realisations or shows_draws:
            self._root = square_root(self.linear.posterior_covariance[window, window])
        self.values_per_trace *= 1 + (len(options.cubes) + 2 * options.realisations) // 2
        self.values_per_trace += len(zones.grid) // 20 if zones else 0

    def _project(self, batch: Batch) -> tuple[Array, Evidence | None]:
        """Whitened residuals, and with zones what they are scored on."""
        if self._mixture is None:
            return self.linear.whiten(self.residuals(batch)), None
        evidence = self._mixture.zones.likelihood.evidence(self.residuals(batch))
        return evidence.whitened.values, evidence

    def __call__(self, batch: Batch) -> Answer:
        wanted, window = self._options.cubes, self.axis.window
        whitened, evidence = self._project(batch)
        mean = no_zone_mean = self._mean(batch, whitened)
        if self._mixture is None or evidence is None:
            fields = self.no_zone_fields(whitened)
            cubes = {"sd": np.broadcast_to(self._sd, (len(mean), len(self._sd)))}
        else:
            zones = self._mixture.zones.posterior(evidence)
            averaged = self._mixture.average(evidence, with_variance="sd" in wanted)
            mean = no_zone_mean + averaged.shift[:, self._computed]
            fields = {"log_evidence": zones.log_evidence, "p_no_zone": zones.p_no_zone}
            fields |= fit_fields(zones.fit)
            cubes = {"in-zone": averaged.p_in_zone[:, window]}
            if averaged.variance is not None:
                cubes["sd"] = np.sqrt(averaged.variance[:, window])
        if "sd" in wanted and batch.level_variance.any():
            cubes["sd"] = np.sqrt(cubes["sd"] ** 2 + batch.level_variance[:, None])
        if "residual" in wanted:
            cubes["residual"] = batch.values - self.linear.forward.after(mean)
        mean = mean[:, self._reported]
        if "impedance" in wanted:
            with np.errstate(over="ignore"):
                cubes["impedance"] = np.exp(mean)
        cubes = {"mean": mean} | {name: cubes[name] for name in wanted}
        if self._root is not None and self._options.realisations:
            draws = self._draws(
                batch, no_zone_mean, evidence, self._root, self._options.realisations
            )
            cubes |= {f"realisation-{n + 1}": draws[:, n] for n in range(draws.shape[1])}
        if self.model.is_relative:
            fields["impedance"] = np.full(len(mean), "relative", object)
        return Answer(fields, cubes, {"misfit": fields["misfit"]})

    def _draws(
        self, batch: Batch, mean: Array, evidence: Evidence | None, root: Array, count: int
    ) -> Array:
        """(traces, draws, samples), about the `mean` with no zone."""
        window, size = self.axis.window, len(root)
        normal = _normal_by_trace(self._options.seed, batch, count, size + 3)
        deviations: Array = (normal[..., :size].reshape(-1, size) @ root).reshape(-1, count, size)
        if self._mixture is not None and evidence is not None:
            deviations = self._mixture.deviations(evidence, deviations, normal[..., size:], window)
        if batch.level_variance.any():
            level = _normal_by_trace(self._options.seed + 1, batch, count, 1)
            deviations += np.sqrt(batch.level_variance)[:, None, None] * level
        return mean[:, None, self._reported] + deviations

    def detail(self, batch: Batch) -> Detail:
        window = self.axis.window
        whitened, evidence = self._project(batch)
        no_zone_mean = self._mean(batch, whitened)
        mean = no_zone_mean[0, self._reported]
        whole_mean = np.ravel(batch.prior_mean) + whitened[0] @ self.linear.loading
        table = profile_table(self.axis.positions(batch.origin_ms[0]), mean, self._sd)
        if self._mixture is not None and evidence is not None:
            averaged = self._mixture.average(evidence, with_variance=True)
            assert averaged.variance is not None
            table["lower"], table["upper"] = (
                mean + self._mixture.quantiles(evidence, BAND)[:, window]
            )
            table["mean"] = mean + averaged.shift[0, window]
            whole_mean += averaged.shift[0]
            table["sd"] = np.sqrt(averaged.variance[0, window])
            table["p_in_zone"] = averaged.p_in_zone[0, window]
        if level_variance := batch.level_variance[0]:
            _widen(table, level_variance)
        table["prior_mean"] = np.atleast_2d(batch.prior_mean)[0, window]
        shown = {
            "data": batch.values[0],
            "data_positions": self.model.operator.data_positions(batch.origin_ms[0]),
            "fitted": self.linear.operator @ whole_mean,
        }
        if self._root is not None:
            shown["draws"] = self._draws(batch, no_zone_mean, evidence, self._root, SHOWN_DRAWS)[0]
        return Detail({"profile": table}, shown)

    def shared_arrays(self) -> Arrays:
        window = self.axis.window
        return {
            "prior_covariance": self.linear.prior_covariance[window, window],
            "posterior_covariance": self.linear.posterior_covariance[window, window],
        }
