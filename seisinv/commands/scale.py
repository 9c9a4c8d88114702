"""`scale`: the posterior of an unknown factor on all covariances, for no zone or a given one."""

import numpy as np

from seisinv.commands.zones import candidate_table
from seisinv.config.schema import Settings, with_exercise_defaults
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.checks import assess_fit
from seisinv.core.gaussian import OUTSIDE_RANGE
from seisinv.core.grid import ZoneGrid
from seisinv.core.likelihood import ZoneLikelihood
from seisinv.core.scale import InverseGamma
from seisinv.engine.job import Answer, Job, fit_fields
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError, ModelError
from seisinv.io.records import Columns
from seisinv.model.axis import BASE, CENTRE, TOP
from seisinv.model.problem import Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.blocks import Batch


def scale(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings) as setup:
        return run(ScaleJob(setup.problem), setup, context)


class ScaleJob(Job):
    command = "scale"

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._prior, self._zone = problem.scale_prior, None
        self._candidates = self._all_candidates()
        if (bounds := problem.settings.scale.zone) is not None:
            samples = self.axis.indices(bounds, CENTRE, "--zone")
            self._zone = problem.likelihood(ZoneGrid(samples[:1], samples[-1:]), True)

    def _all_candidates(self) -> ZoneLikelihood | None:
        """The scale itself needs no grid, so only one that the user has set must be usable."""
        zones, default = self.problem.settings.zones, with_exercise_defaults(Settings()).zones
        try:
            return self.problem.likelihood(self.problem.grid(), integrate_scale=True)
        except ConfigError:
            if (zones.top, zones.base) in [(None, None), (default.top, default.base)]:
                return None
            raise

    def __call__(self, batch: Batch) -> Answer:
        fields: Columns = {}
        rank: Array | int = self.model.rank
        if self._zone is None:
            distance = total = squared_norms(self.model.whiten(self.residuals(batch)))
            evidence = self._prior.log_evidence(distance, rank, self.model.log_determinant)
        else:
            scores = self._zone.score(self._zone.evidence(self.residuals(batch)))
            (distance, total), evidence = scores.distance, scores.log_likelihood[0]
            rank, grid = np.ravel(scores.rank)[0], self._zone.grid
            if np.isinf(distance).any():
                raise ModelError(OUTSIDE_RANGE)
            for name, index, part in (("top", grid.top, TOP), ("base", grid.base, BASE)):
                fields[name] = self.axis.position(index.repeat(len(total)), batch.origin_ms, part)
        posterior = self._prior.updated(distance, rank)
        fields |= {
            "shape": np.full(len(distance), posterior.shape),
            "scale": np.asarray(posterior.scale),
            "mean": posterior.mean,
            "mode": posterior.mode,
            "q025": posterior.quantile(0.025),
            "q975": posterior.quantile(0.975),
            "log_evidence": evidence,
            **fit_fields(assess_fit(distance, rank, self._prior, total)),
        }
        return Answer(fields, horizons={"scale": fields["mean"], "misfit": fields["misfit"]})

    def detail(self, batch: Batch) -> Detail:
        fields = self(batch).fields
        posterior = InverseGamma(fields["shape"][0], fields["scale"][0])
        ends = [each.quantile(np.array([0.001, 0.99])) for each in (self._prior, posterior)]
        # A vague prior's quantiles can be far beyond anything worth drawing.
        low, high = ends[1]
        low, high = np.clip(ends[0], [low / 100, high], [low, high * 10])
        s = np.geomspace(low / 2, high * 1.1, 600)
        density = {"s": s, "prior": self._prior.density(s), "posterior": posterior.density(s)}
        tables = {"scale_density": density}
        if self._candidates is not None:
            scores = self._candidates.score(self._candidates.evidence(self.residuals(batch)))
            b_model = np.asarray(self._prior.updated(scores.distance, scores.rank).scale)[:-1, 0]
            tables["scale_by_zone"] = candidate_table(
                self._candidates.grid, self.axis, batch.origin_ms[0], b_model=b_model
            )
        return Detail(tables)
