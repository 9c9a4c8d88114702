"""`check`: are the samples exchangeable, and does the model with no zone fit them?"""

from collections.abc import Callable
from functools import partial

import numpy as np

from seisinv import limits
from seisinv.core import permutation
from seisinv.core.arrays import Array
from seisinv.core.permutation import SharedNull
from seisinv.engine.job import Answer, Job
from seisinv.engine.run import Context, run
from seisinv.model.model import Model
from seisinv.results.base import Detail
from seisinv.results.inversion import CheckResult
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

MANY_TRACES = 1000


def check(
    model: Model, survey: Survey, permutations: int, seed: int, context: Context
) -> CheckResult:
    job = CheckJob(model, permutations, seed, len(survey)).among(survey)
    return CheckResult(**run(job, survey, context))


class CheckJob(Job):
    """All traces share one set of permutations. Of several stacks, the first is permuted."""

    skips_constant = True

    def __init__(self, model: Model, count: int, seed: int, traces: int) -> None:
        super().__init__(model)
        samples = model.operator.data_samples
        what, remedy = "Permutations × samples", "Lower --permutations."
        limits.require_within(count * samples, limits.DRAWN_VALUES, what, remedy)
        ordered = np.broadcast_to(np.arange(samples, dtype=np.int16), (count, samples))
        self._orders = np.random.default_rng(seed).permuted(ordered, axis=1)
        self._p: Callable[[Array], Array] = partial(permutation.permutation_p, orders=self._orders)
        can_share = samples >= SharedNull.FEWEST_SAMPLES and count <= SharedNull.MOST_ORDERS
        if can_share and traces >= MANY_TRACES:
            self._p = SharedNull(self._orders).p
        else:
            self.values_per_trace += count * samples // 200

    def __call__(self, batch: Batch) -> Answer:
        values = self.first_stack(batch)
        fields = {
            "lag_one_correlation": permutation.lag_one_correlation(values),
            "permutation_p": self._p(values),
            "lag_one_correlation_sorted": permutation.lag_one_correlation(np.sort(values)),
            **self.no_zone_fields(batch, self.whitened(batch)),
        }
        return Answer(fields, horizons={"misfit": fields["misfit"]})

    def detail(self, batch: Batch) -> Detail:
        null = permutation.lag_one_correlations(self.first_stack(batch), self._orders)[:, 0]
        table = {"permutation": np.arange(len(null)) + 1, "lag_one_correlation": null}
        return Detail({"permutations": table})
