"""`svd`: the operator's singular values and vectors, and the problem in their coordinates."""

import numpy as np

from seisinv.core.arrays import Array
from seisinv.core.svd import decompose
from seisinv.engine.job import Answer, Job
from seisinv.engine.run import Context, run, run_without_traces
from seisinv.io.records import Columns
from seisinv.model.model import Model
from seisinv.results.base import Arrays, Detail
from seisinv.results.inversion import SvdResult
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey


def svd(model: Model, survey: Survey | None, context: Context) -> SvdResult:
    job = SvdJob(model)
    if survey is not None:
        return SvdResult(**run(job.among(survey), survey, context), has_traces=True)
    detail = Detail({"svd": job.table()}, record=job.summary)
    return SvdResult(**run_without_traces(job, "operator", detail), has_traces=False)


class SvdJob(Job):
    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._parts = parts = decompose(self.linear)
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
            "prior_variance": parts.prior_variance,
            "variance_reduction": parts.variance_reduction,
        }

    def __call__(self, batch: Batch) -> Answer:
        shared = {name: np.full(len(batch.values), value) for name, value in self.summary.items()}
        return Answer(shared | self.no_zone_fields(batch, self.whitened(batch)))

    def detail(self, batch: Batch) -> Detail:
        mean = self.linear.condition(batch.values, batch.prior_mean).mean
        return Detail({"svd": self.table(batch.values[0], mean[0])})

    def shared_arrays(self) -> Arrays:
        parts = self._parts
        return {
            "singular_values": parts.values,
            "noise_level": parts.noise_level,
            "variance_reduction": parts.variance_reduction,
            "u": parts.data_vectors,
            "v": parts.profile_vectors,
        }
