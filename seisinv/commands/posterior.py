"""`posterior`: the profile under each trace, with no zone or averaged over zones."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

from seisinv.commands.zone_average import Weighed, ZoneAverage, allowing_for_zones, on_own_samples
from seisinv.commands.zone_tables import in_columns
from seisinv.commands.zone_totals import note_withheld
from seisinv.core.arrays import Array, Indices, squared_norms
from seisinv.core.banded import Banded
from seisinv.core.elastic import Quantity
from seisinv.core.gaussian import square_root
from seisinv.engine.job import Answer, Job, ProfileMean
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError
from seisinv.io.records import Columns, joined
from seisinv.model.model import Model
from seisinv.model.priors import ElasticPrior
from seisinv.results.base import Arrays, Detail, is_few
from seisinv.results.inversion import (
    PosteriorResult,
)
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

BAND = (0.025, 0.975)
SHOWN_DRAWS = 5
LARGE_CUBE = 5000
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
    if model.is_elastic and ("in-zone" in options.cubes or model.scale):
        raise ConfigError(
            "With angles, there is no in-zone cube or --integrate-scale in `posterior`. Leave "
            "them out, and use `seisinv zones` for the zones."
        )
    if model.is_elastic and options.averages_zones:
        model, options = allowing_for_zones(model), replace(options, averages_zones=False)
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
        job = PosteriorJob(model, options, None, shows_draws).among(survey)
        quicker = job.in_single_precision() if _is_large_segy(survey, context) else None
        outcome = run(job, survey, context, quicker)
        if model.is_elastic:
            outcome["digest"]["variance_reduction"] = job.variance_reduction()
        return PosteriorResult(**outcome, averages_zones=False)
    mapping = on_own_samples(model, survey, context.stage(0, 2))
    job = PosteriorJob(model, options, ZoneAverage(model, mapping.scoring), shows_draws)
    outcome = run(job, mapping.survey, context.stage(1, 2) if mapping.study else context)
    note_withheld(outcome["digest"], mapping.scoring)
    return PosteriorResult(**outcome, averages_zones=True, learned=mapping.learned)


def _is_large_segy(survey: Survey, context: Context) -> bool:
    """Whether the cubes go to files of single precision, are not kept, and take a while."""
    are_segy = all(part.file.segy and part.file.step_ms for part in survey.parts)
    return are_segy and context.folder is not None and len(survey) >= LARGE_CUBE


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


@dataclass(frozen=True)
class _Reported:
    """One quantity with no zone: all of it that does not depend on the trace."""

    loading: Array
    """From whitened residuals to the window's samples."""
    prior_sd: Array
    sd: Array

    @classmethod
    def of(cls, model: Model, quantity: Quantity) -> "_Reported":
        linear, window = model.linear, model.axis.window
        loading = quantity.of(linear.loading)[:, window]
        prior = np.maximum(np.diag(quantity.covariance(linear.prior_covariance))[window], 0.0)
        left = np.maximum(prior - squared_norms(loading.T), 0.0)
        return cls(loading, np.sqrt(prior), np.sqrt(left))

    @property
    def prior_variance(self) -> float:
        return float(np.mean(self.prior_sd**2))


class PosteriorJob(Job):
    def __init__(
        self, model: Model, options: PosteriorOptions, zones: ZoneAverage | None, shows_draws: bool
    ) -> None:
        super().__init__(model)
        self._options, self._zones, window = options, zones, model.window
        self._reported = {each: _Reported.of(model, each) for each in model.quantities}
        # Only the residual needs the margins of the profile.
        self._computed: slice | Indices = window
        self._in_window: slice | Indices = slice(None)
        if "residual" in options.cubes:
            self._computed, self._in_window = slice(None), window
        self._mean = ProfileMean(self.linear, self._computed)
        self._single_whitening: Banded | None = None
        self._root = None
        if options.realisations or shows_draws:
            self._root = square_root(self.linear.posterior_covariance[window][:, window])
        self.values_per_trace *= 1 + (len(options.cubes) + 2 * options.realisations) // 2
        self.values_per_trace += zones.values_per_trace if zones else 0

    def in_single_precision(self) -> "PosteriorJob":
        """The same job, twice as fast, with misfits that are right to six digits."""
        job = copy.copy(self)
        if "residual" not in self._options.cubes:  # That is a small difference of large numbers.
            job._mean = ProfileMean(self.linear, self._computed, is_single=True)
            job._single_whitening = self.linear.single_whitening
            job.reads_single = job._single_whitening is not None
        return job

    def variance_reduction(self) -> dict[str, float]:
        """The share of each quantity's prior variance that the data remove, over the window."""
        return {
            quantity.name: 1 - float(np.mean(each.sd**2)) / each.prior_variance
            for quantity, each in self._reported.items()
            if each.prior_variance
        }

    def _project(self, batch: Batch) -> tuple[Array, Weighed | None]:
        """Whitened residuals, and with zones what the mixture needs."""
        if self._single_whitening is not None:
            with np.errstate(over="ignore", invalid="ignore"):
                return self._single_whitening.after(self.model.residuals(batch)), None
        if self._zones is None:
            return self.whitened(batch), None
        weighed = self._zones(batch, self.model.residuals(batch))
        return weighed.evidence.whitened.values, weighed

    def _added_variance(self, batch: Batch, quantity: Quantity) -> Array | None:
        """What an uncertain background and muted samples add at each trace, if anything.

        The background's doubt is that of ln impedance. The others have their prior's share of it.
        """
        own, impedance = self._reported[quantity], self._reported[self.model.impedance]
        share = own.prior_variance / impedance.prior_variance if impedance.prior_variance else 1.0
        level, gaps = share * batch.level_variance[:, None], self.model.gaps(batch)
        if gaps is None:
            return level if level.any() else None
        return level + gaps.added_variance(own.loading)

    def _sd(self, batch: Batch, quantity: Quantity, of_mixture: Array | None) -> Array:
        shape = len(batch), self.axis.samples
        sd = self._reported[quantity].sd if of_mixture is None else np.sqrt(of_mixture)
        added = self._added_variance(batch, quantity)
        return np.broadcast_to(sd if added is None else np.sqrt(sd**2 + added), shape)

    def _cube_name(self, quantity: Quantity, kind: str) -> str:
        if not self.model.is_elastic:
            return kind
        return quantity.name if kind == "mean" else f"{quantity.name}-{kind}"

    def _residuals(self, batch: Batch, profiles: Array) -> dict[str, Array]:
        residuals = batch.values - self.linear.forward.after(profiles)
        angles = self.model.operator.angles
        names = [f"residual-{n}-{angle:g}" for n, angle in enumerate(angles, 1)] or ["residual"]
        return dict(zip(names, np.split(residuals, len(names), axis=1), strict=True))

    def __call__(self, batch: Batch) -> Answer:
        wanted, window, quantities = self._options.cubes, self.axis.window, self.model.quantities
        whitened, weighed = self._project(batch)
        profiles = no_zone_mean = self._mean(batch, whitened)
        further, variance = {}, None
        if self._zones is None or weighed is None:
            fields = self.no_zone_fields(batch, whitened)
        else:
            averaged = self._zones.mixture.average(
                weighed.evidence, weighed.weights, "sd" in wanted
            )
            profiles, fields = no_zone_mean + averaged.shift[:, self._computed], weighed.fields
            variance = None if averaged.variance is None else averaged.variance[:, window]
            if "in-zone" in wanted:
                further["in-zone"] = averaged.p_in_zone[:, window]
        mean, name = profiles[:, self._in_window], self._cube_name
        cubes = {name(each, "mean"): each.of(mean) for each in quantities} | further
        if "sd" in wanted:
            cubes |= {name(each, "sd"): self._sd(batch, each, variance) for each in quantities}
        if "residual" in wanted:
            cubes |= self._residuals(batch, profiles)
        if "impedance" in wanted:
            with np.errstate(over="ignore"):
                cubes["impedance"] = np.exp(self.model.impedance.of(mean))
        if self._options.realisations:
            draws = self._draws(batch, no_zone_mean, weighed, self._options.realisations)
            for number, draw in enumerate(draws.swapaxes(0, 1), 1):
                cubes |= {name(each, f"realisation-{number}"): each.of(draw) for each in quantities}
        if self.model.is_relative:
            fields["impedance"] = np.full(len(mean), "relative", object)
        return Answer(fields, cubes, {"misfit": fields["misfit"]})

    def _draws(self, batch: Batch, mean: Array, weighed: Weighed | None, count: int) -> Array:
        """(traces, draws, parameters × samples), about the `mean` with no zone."""
        assert self._root is not None
        window, size, seed = self.axis.window, len(self._root), self._options.seed
        normal = _normal_by_trace(seed, batch, count, size + 3)
        deviations: Array = normal[..., :size].reshape(-1, size) @ self._root
        deviations = deviations.reshape(-1, count, size)
        if self._zones is not None and weighed is not None:
            deviations = self._zones.mixture.deviations(
                weighed.evidence, weighed.weights, deviations, normal[..., size:], window
            )
        parameters = self.model.quantities[: self.model.operator.parameters]
        added = [self._added_variance(batch, each) for each in parameters]
        if any(each is not None for each in added):
            levels = _normal_by_trace(seed + 1, batch, count, len(added)) @ self._level_root()
            for n, own in enumerate(np.split(deviations, len(added), axis=2)):
                if (variance := added[n]) is not None:
                    own += np.sqrt(variance)[:, None] * levels[..., [n]]
        return mean[:, None, self._in_window] + deviations

    def _level_root(self) -> Array:
        """The parameters' levels are correlated as they are in the prior."""
        prior = self.model.prior
        if not isinstance(prior, ElasticPrior):
            return np.eye(1)
        sd = np.sqrt(np.diag(prior.between)) + 1e-100
        return square_root(prior.between / sd / sd[:, None])

    def _table(self, batch: Batch, quantity: Quantity, whole: Array) -> Columns:
        positions, own = self.axis.positions(batch.origin_ms[0]), self._reported[quantity]
        return profile_table(positions, quantity.of(whole)[self.axis.window], own.sd)

    def detail(self, batch: Batch) -> Detail:
        model, window = self.model, self.axis.window
        whitened, weighed = self._project(batch)
        prior_mean = np.ravel(batch.prior_mean)
        whole = prior_mean + whitened[0] @ self.linear.loading
        tables = {each: self._table(batch, each, whole) for each in model.quantities}
        if self._zones is not None and weighed is not None:
            mixture, table = self._zones.mixture, tables[model.impedance]
            averaged = mixture.average(weighed.evidence, weighed.weights, with_variance=True)
            assert averaged.variance is not None
            band = whole + mixture.quantiles(weighed.evidence, weighed.weights, BAND)
            whole = whole + averaged.shift[0]
            table["lower"], table["upper"] = band[:, window]
            table["mean"], table["sd"] = whole[window], np.sqrt(averaged.variance[0, window])
            table["p_in_zone"] = averaged.p_in_zone[0, window]
        for quantity, table in tables.items():
            added = self._added_variance(batch, quantity)
            if added is not None:
                _widen(table, added[0])
            table["prior_mean"] = quantity.of(prior_mean)[window]
            if model.is_elastic:
                table["prior_sd"] = self._reported[quantity].prior_sd
                names = np.full(self.axis.samples, quantity.name, object)
                tables[quantity] = {"parameter": names, **table}
        shown = {
            "data": in_columns(model, batch.values[0]),
            "data_positions": model.operator.data_positions(batch.origin_ms[0]),
            "fitted": in_columns(model, self.linear.operator @ whole),
        }
        if self._root is not None:
            draws = self._draws(batch, self._mean(batch, whitened), weighed, SHOWN_DRAWS)
            shown["draws"] = draws[0]
        return Detail({"profile": joined(list(tables.values()))}, shown)

    def shared_arrays(self) -> Arrays:
        window = self.model.window
        return {
            "prior_covariance": self.linear.prior_covariance[window][:, window],
            "posterior_covariance": self.linear.posterior_covariance[window][:, window],
        }
