"""`svd`: the operator's singular values and vectors, and the problem in their coordinates."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.config.schema import Settings
from seisinv.core.arrays import Array
from seisinv.core.svd import decompose
from seisinv.engine.job import Answer, Job
from seisinv.engine.run import Context, run, run_without_traces
from seisinv.io.records import Columns
from seisinv.model.problem import Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.blocks import Batch


def svd(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings) as setup:
        job = SvdJob(setup.problem)
        if setup.survey is not None:
            return run(job, setup, context)
        return run_without_traces(job, "operator", Detail({"svd": job.table()}, record=job.summary))


class SvdJob(Job):
    command = "svd"
    always_shares_arrays = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._parts = parts = decompose(self.model)
        above_noise = int((parts.values > parts.noise_level)[: parts.rank].sum())
        self.summary = {"rank": parts.rank, "above_noise": above_noise, **parts.errors}

    def table(self, data: Array | None = None, mean: Array | None = None) -> Columns:
        parts = self._parts
        empty = np.full(len(parts.values), np.nan)
        return {
            "index": np.arange(len(empty)) + 1,
            "singular_value": parts.values,
            "noise_level": parts.noise_level,
            "d_tilde": empty if data is None else data @ parts.data_vectors,
            "m_tilde": empty if mean is None else mean @ parts.profile_vectors,
        }

    def __call__(self, batch: Batch) -> Answer:
        shared = {name: np.full(len(batch.values), value) for name, value in self.summary.items()}
        return Answer(shared | self.whitened(batch)[1])

    def detail(self, batch: Batch) -> Detail:
        mean = self.model.condition(batch.values, batch.prior_mean).mean
        return Detail({"svd": self.table(batch.values[0], mean[0])})

    def shared_arrays(self) -> dict[str, NDArray[Any]]:
        parts = self._parts
        return {
            "singular_values": parts.values,
            "noise_level": parts.noise_level,
            "u": parts.data_vectors,
            "v": parts.profile_vectors,
        }
