"""`scale`: the posterior of an unknown factor on all covariances, for no zone or a given one."""

from dataclasses import replace

import numpy as np

from seisinv.commands.zone_tables import candidate_table
from seisinv.core.arrays import Array, squared_norms
from seisinv.core.checks import assess_fit
from seisinv.core.gaussian import OUTSIDE_RANGE
from seisinv.core.scale import InverseGamma
from seisinv.core.zones.grid import ZoneGrid
from seisinv.engine.job import Answer, Job, fit_fields
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError, ModelError
from seisinv.io.records import Columns
from seisinv.model.axis import Span
from seisinv.model.model import Model
from seisinv.results.base import Detail
from seisinv.results.inversion import (
    ScaleResult,
)
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey


def scale(
    model: Model, survey: Survey, prior: InverseGamma, zone: Span | None, context: Context
) -> ScaleResult:
    job = ScaleJob(model, prior, zone)
    return ScaleResult(**run(job, survey, context), prior=prior, is_given_zone=zone is not None)


class ScaleJob(Job):
    def __init__(self, model: Model, prior: InverseGamma, zone: Span | None) -> None:
        model = replace(model, scale=prior)
        super().__init__(model)
        self._prior, is_one_class = prior, len(model.classes) == 1
        if zone is not None and not is_one_class:
            raise ConfigError(
                f"--zone needs one contrast, but zones.classes has {len(model.classes)}. Give that "
                "zone's with --set zones.contrast=VALUE, or leave out --zone."
            )
        self._candidates = model.zone_model().likelihood if model.search and is_one_class else None
        self._zone = None
        if zone is not None:
            inside = self.axis.samples_within(zone, "--zone")
            grid = ZoneGrid(inside[:1], range(inside.stop, inside.stop + 1))
            self._zone = model.likelihoods(grid)[0]

    def __call__(self, batch: Batch) -> Answer:
        fields: Columns = {}
        rank: Array | int = self.linear.rank
        if self._zone is None:
            distance = squared_norms(self.whitened(batch))
            evidence = self._prior.log_evidence(distance, rank, self.linear.log_determinant)
        else:
            scores = self._zone.score(self._zone.evidence(self.model.residuals(batch)))
            distance, evidence = scores.distance[0], scores.log_likelihood[0]
            rank, grid = np.ravel(scores.rank)[0], self._zone.grid
            if np.isinf(distance).any():
                raise ModelError(OUTSIDE_RANGE)
            fields["top"] = self.model.edges.top(grid.top.repeat(len(batch)), batch.origin_ms)
            fields["base"] = self.model.edges.base(grid.base.repeat(len(batch)), batch.origin_ms)
        if (gaps := self.model.gaps(batch)) is not None:
            rank = rank - gaps.count * 1.0
        posterior = self._prior.updated(distance, rank)
        fields |= {
            "shape": np.full(len(distance), posterior.shape),
            "scale": np.asarray(posterior.scale),
            "mean": posterior.mean,
            "mode": posterior.mode,
            "q025": posterior.quantile(0.025),
            "q975": posterior.quantile(0.975),
            "log_evidence": evidence,
            **fit_fields(assess_fit(distance, rank, self._prior, self.loudness(batch))),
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
            scores = self._candidates.score(self._candidates.evidence(self.model.residuals(batch)))
            grid, updated = self._candidates.grid, self._prior.updated(scores.distance, scores.rank)
            b_model = np.asarray(updated.scale)[grid.zones, 0]
            tables["scale_by_zone"] = candidate_table(
                grid, self.model.edges, batch.origin_ms[0], b_model=b_model
            )
        return Detail(tables)
