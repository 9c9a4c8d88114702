"""`simulate`: draws from the prior or the posterior, and their exceedance volume."""

from dataclasses import dataclass

import numpy as np

from seisinv import limits
from seisinv.commands.posterior import SHOWN_DRAWS, profile_table
from seisinv.core import exceedance
from seisinv.core.arrays import Array
from seisinv.core.gaussian import Gaussian, square_root
from seisinv.engine.job import Answer, Job, ProfileMean
from seisinv.engine.run import Context, run, run_without_traces
from seisinv.io.records import Columns, rows
from seisinv.model.model import Model
from seisinv.results.base import Arrays, Detail, is_few
from seisinv.results.inversion import (
    SimulationResult,
)
from seisinv.survey.background import SharedMean
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey


@dataclass(frozen=True)
class SimulationOptions:
    threshold: float
    draws: int
    seed: int


def simulate(
    model: Model, survey: Survey | None, options: SimulationOptions, context: Context
) -> SimulationResult:
    job = SimulateJob(model, options, len(survey or ()))
    if survey is not None:
        outcome = run(job, survey, context)
    else:
        assert isinstance(model.mean, SharedMean)
        mean = model.mean.values[model.axis.window]
        detail = job.tables(mean, model.axis.start_ms)
        detail.record = next(rows(job.volumes(mean[None])))
        outcome = run_without_traces(job, "prior", detail)
    return SimulationResult(**outcome, threshold=options.threshold, is_prior=survey is None)


class SimulateJob(Job):
    """All traces share one set of deviations, so a record depends only on trace and seed."""

    def __init__(self, model: Model, options: SimulationOptions, traces: int) -> None:
        """With no traces, the draws are from the prior."""
        super().__init__(model)
        window, self._threshold = self.axis.window, options.threshold
        shape = (options.draws, self.axis.samples)
        tabled = max(traces, 1) if is_few(traces) else 1
        what = "Drawn values (draws × samples × traces with tables)"
        limits.require_within(
            shape[0] * shape[1] * tabled, limits.DRAWN_VALUES, what, "Lower --draws."
        )
        covariance = self.linear.posterior_covariance if traces else self.linear.prior_covariance
        self._centred = Gaussian(np.zeros(shape[1]), covariance[window, window])
        normal = np.random.default_rng(options.seed).standard_normal(shape)
        self._deviations = normal @ square_root(self._centred.covariance)
        self._mean = ProfileMean(self.linear, window)
        self.values_per_trace += shape[0]

    def volumes(self, mean: Array) -> Columns:
        drawn = exceedance.drawn_volumes(mean, self._deviations, self._threshold)
        drawn.sort(axis=1)
        quantiles = {
            f"volume_q{level}": drawn[:, -(-level * drawn.shape[1] // 100) - 1]
            for level in (10, 50, 90)
        }
        return {
            "volume_mean": exceedance.expected_volume(mean, self._centred.sd, self._threshold),
            "volume_of_mean": exceedance.volume(mean, self._threshold),
            **{name: values.copy() for name, values in quantiles.items()},
        }

    def tables(self, mean: Array, origin_ms: float) -> Detail:
        positions, draws = self.axis.positions(origin_ms), np.add(mean, self._deviations, order="F")
        volumes = exceedance.volume(draws, self._threshold)
        table = {"draw": np.arange(len(draws)) + 1, "volume": volumes}
        table |= {f"m_{index + 1}": column for index, column in enumerate(draws.T)}
        profile = profile_table(positions, mean, self._centred.sd)
        return Detail({"profile": profile, "draws": table}, {"draws": draws[:SHOWN_DRAWS]})

    def __call__(self, batch: Batch) -> Answer:
        whitened = self.whitened(batch)
        fit = self.no_zone_fields(whitened)
        fields = self.volumes(self._mean(batch, whitened)) | fit
        return Answer(fields, horizons={"volume": fields["volume_mean"], "misfit": fit["misfit"]})

    def detail(self, batch: Batch) -> Detail:
        mean = self._mean(batch, self.whitened(batch))
        return self.tables(mean[0], batch.origin_ms[0])

    def shared_arrays(self) -> Arrays:
        return {"covariance": self._centred.covariance}
