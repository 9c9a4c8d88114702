"""`check`: are the samples exchangeable, and does the model with no zone fit them?"""

import numpy as np

from seisinv import limits
from seisinv.config.schema import Settings
from seisinv.core import checks
from seisinv.engine.job import Answer, Job
from seisinv.engine.run import Context, run
from seisinv.model.problem import Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.blocks import Batch


def check(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings) as setup:
        return run(CheckJob(setup.problem), setup, context)


class CheckJob(Job):
    """All traces share one set of permutations."""

    command = "check"
    skips_constant = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        count, samples = problem.settings.check.permutations, problem.data_samples
        what, remedy = "Permutations × samples", "Lower --permutations."
        limits.require_within(count * samples, limits.DRAWN_VALUES, what, remedy)
        ordered = np.broadcast_to(np.arange(samples, dtype=np.int16), (count, samples))
        self._orders = np.random.default_rng(problem.settings.seed).permuted(ordered, axis=1)
        self.values_per_trace += count * samples // 200

    def __call__(self, batch: Batch) -> Answer:
        fields = {
            "lag_one_correlation": checks.lag_one_correlation(batch.values),
            "permutation_p": checks.permutation_p(batch.values, self._orders),
            "lag_one_correlation_sorted": checks.lag_one_correlation(np.sort(batch.values)),
            **self.whitened(batch)[1],
        }
        return Answer(fields, horizons={"misfit": fields["misfit"]})

    def detail(self, batch: Batch) -> Detail:
        null = checks.lag_one_correlations(batch.values, self._orders)[:, 0]
        table = {"permutation": np.arange(len(null)) + 1, "lag_one_correlation": null}
        return Detail({"permutations": table})
