"""`simulate`: draws from the prior or the posterior, and their exceedance volume."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv import limits
from seisinv.commands.posterior import SHOWN_DRAWS, profile_table
from seisinv.config.schema import Settings, required
from seisinv.core import exceedance
from seisinv.core.arrays import Array
from seisinv.core.gaussian import Gaussian, square_root
from seisinv.engine.job import Answer, Job, ProfileMean
from seisinv.engine.run import Context, run, run_without_traces
from seisinv.io.records import Columns, rows
from seisinv.model.problem import Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.background import SharedMean
from seisinv.survey.blocks import Batch


def simulate(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings, ["exceedance.threshold"]) as setup:
        job, axis = SimulateJob(setup.problem, len(setup.survey or ())), setup.problem.axis
        if setup.survey is not None:
            return run(job, setup, context)
        assert isinstance(setup.background, SharedMean)
        mean = setup.background.values[axis.window]
        detail = job.tables(mean, axis.start_ms)
        detail.record = next(rows(job.volumes(mean[None])))
        return run_without_traces(job, "prior", detail)


class SimulateJob(Job):
    """All traces share one set of deviations, so a record depends only on trace and seed."""

    command = "simulate"

    def __init__(self, problem: Problem, traces: int) -> None:
        """With no traces, the draws are from the prior."""
        super().__init__(problem)
        settings, window = problem.settings, self.axis.window
        self._threshold = required(settings.exceedance.threshold, "exceedance.threshold")
        shape = (settings.exceedance.draws, self.axis.samples)
        tabled = traces if 0 < traces <= limits.DETAILED_TRACES else 1
        what = "Drawn values (draws × samples × traces with tables)"
        limits.require_within(
            shape[0] * shape[1] * tabled, limits.DRAWN_VALUES, what, "Lower --draws."
        )
        covariance = self.model.posterior_covariance if traces else self.model.prior_covariance
        self._centred = Gaussian(np.zeros(shape[1]), covariance[window, window])
        normal = np.random.default_rng(settings.seed).standard_normal(shape)
        self._deviations = normal @ square_root(self._centred.covariance)
        self._mean = ProfileMean(self.model, window)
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
        whitened, fit = self.whitened(batch)
        fields = self.volumes(self._mean(batch, whitened)) | fit
        return Answer(fields, horizons={"volume": fields["volume_mean"], "misfit": fit["misfit"]})

    def detail(self, batch: Batch) -> Detail:
        mean = self._mean(batch, self.whitened(batch)[0])
        return self.tables(mean[0], batch.origin_ms[0])

    def shared_arrays(self) -> dict[str, NDArray[Any]]:
        return {"covariance": self._centred.covariance}
