"""`posterior`: the profile under each trace, with no zone or averaged over zones."""

from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from seisinv import limits
from seisinv.config.schema import Settings
from seisinv.core.arrays import Array, Indices
from seisinv.core.gaussian import square_root
from seisinv.core.likelihood import Evidence
from seisinv.core.mixture import ZoneMixture
from seisinv.engine.job import Answer, Job, ProfileMean, fit_fields
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError
from seisinv.io.records import Columns
from seisinv.model.problem import ZONE_KEYS, Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.blocks import Batch

BAND = (0.025, 0.975)
SHOWN_DRAWS = 5
_TRACES_PER_STREAM = 32


def posterior(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings, ZONE_KEYS * settings.posterior.zones) as setup:
        shows_draws = context.wants_figures and len(setup.survey or ()) <= limits.DETAILED_TRACES
        return run(PosteriorJob(setup.problem, shows_draws), setup, context)


def profile_table(positions: NDArray[Any], mean: Array, sd: Array) -> Columns:
    """A Gaussian profile with its pointwise 95% band."""
    lower, upper = (mean + scipy.special.ndtri(level) * sd for level in BAND)
    return {"position": positions, "mean": mean, "sd": sd, "lower": lower, "upper": upper}


def _normal_by_trace(seed: int, rows: Indices, draws: int, size: int) -> Array:
    """Standard normal (traces, draws, size), fixed by each trace's place in its file alone."""
    values = np.empty((len(rows), draws, size))
    streams, places = np.divmod(rows, _TRACES_PER_STREAM)
    for stream in np.unique(streams).tolist():
        drawn = np.random.default_rng([seed, stream]).standard_normal(
            (draws, _TRACES_PER_STREAM, size)
        )
        values[streams == stream] = drawn[:, places[streams == stream]].swapaxes(0, 1)
    return values


class PosteriorJob(Job):
    command = "posterior"

    def __init__(self, problem: Problem, shows_draws: bool) -> None:
        super().__init__(problem)
        settings, window = problem.settings, self.axis.window
        self._options = options = settings.posterior
        if not options.zones and ("in-zone" in options.cubes or settings.scale.integrate):
            raise ConfigError(
                "The in-zone cube and --integrate-scale belong to the average over zones. "
                "Add --zones, or leave them out."
            )
        if "impedance" in options.cubes and settings.wavelet is None:
            raise ConfigError(
                "The impedance cube needs a wavelet: only then is the profile ln impedance. "
                "Leave it out."
            )
        zones = problem.zone_model(settings.scale.integrate) if options.zones else None
        self._mixture = ZoneMixture(zones) if zones else None
        self._sd = np.sqrt(self.model.posterior_variance[window])
        # Only the residual needs the margins of the profile.
        whole = slice(None)
        self._computed, self._reported = (
            (whole, window) if "residual" in options.cubes else (window, whole)
        )
        self._mean = ProfileMean(self.model, self._computed)
        self._root = None
        if options.realisations or shows_draws:
            self._root = square_root(self.model.posterior_covariance[window, window])
        self.values_per_trace *= 1 + (len(options.cubes) + 2 * options.realisations) // 2
        self.values_per_trace += len(zones.grid) // 20 if zones else 0

    def _project(self, batch: Batch) -> tuple[Array, Evidence | None]:
        """Whitened residuals, and with zones what they are scored on."""
        if self._mixture is None:
            return self.model.whiten(self.residuals(batch)), None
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
        if "residual" in wanted:
            cubes["residual"] = batch.values - self.model.forward.after(mean)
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
        if self.problem.settings.prior.relative:
            fields["impedance"] = np.full(len(mean), "relative", object)
        return Answer(fields, cubes, {"misfit": fields["misfit"]})

    def _draws(
        self, batch: Batch, mean: Array, evidence: Evidence | None, root: Array, count: int
    ) -> Array:
        """(traces, draws, samples), about the `mean` with no zone."""
        window, size = self.axis.window, len(root)
        normal = _normal_by_trace(self.problem.settings.seed, batch.rows, count, size + 3)
        deviations: Array = (normal[..., :size].reshape(-1, size) @ root).reshape(-1, count, size)
        if self._mixture is not None and evidence is not None:
            deviations = self._mixture.deviations(evidence, deviations, normal[..., size:], window)
        return mean[:, None, self._reported] + deviations

    def detail(self, batch: Batch) -> Detail:
        window = self.axis.window
        whitened, evidence = self._project(batch)
        no_zone_mean = self._mean(batch, whitened)
        mean = no_zone_mean[0, self._reported]
        table = profile_table(self.axis.positions(batch.origin_ms[0]), mean, self._sd)
        if self._mixture is not None and evidence is not None:
            averaged = self._mixture.average(evidence, with_variance=True)
            assert averaged.variance is not None
            table["lower"], table["upper"] = (
                mean + self._mixture.quantiles(evidence, BAND)[:, window]
            )
            table["mean"] = mean + averaged.shift[0, window]
            table["sd"] = np.sqrt(averaged.variance[0, window])
            table["p_in_zone"] = averaged.p_in_zone[0, window]
        table["prior_mean"] = np.atleast_2d(batch.prior_mean)[0, window]
        shown = {}
        if self._root is not None:
            shown["draws"] = self._draws(batch, no_zone_mean, evidence, self._root, SHOWN_DRAWS)[0]
        return Detail({"profile": table}, shown)

    def shared_arrays(self) -> dict[str, NDArray[Any]]:
        window = self.axis.window
        return {
            "prior_covariance": self.model.prior_covariance[window, window],
            "posterior_covariance": self.model.posterior_covariance[window, window],
        }
