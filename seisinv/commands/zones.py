"""`zones` and `decide`: is there a zone, where, how thick, and is it worth investing in?"""

from dataclasses import replace

import numpy as np

from seisinv.core import decision
from seisinv.core.arrays import Array
from seisinv.core.grid import ZoneGrid
from seisinv.core.zones import ZoneModel, ZonePosterior, quantiles
from seisinv.engine.job import Answer, Job, fit_fields
from seisinv.engine.run import Context, run
from seisinv.io.records import Columns, joined
from seisinv.model.axis import EdgeAxis
from seisinv.model.model import Model
from seisinv.model.zones import BreakEven
from seisinv.results.base import Arrays, Detail
from seisinv.results.inversion import (
    DecisionResult,
    ZonesResult,
)
from seisinv.survey.blocks import Batch
from seisinv.survey.layout import Survey

_VERDICTS = np.array(["do not invest", "invest", "zone at grid edge", "model rejected"], object)


def zones(
    model: Model, survey: Survey, break_even: BreakEven | None, context: Context
) -> ZonesResult:
    job = ZonesJob(model, break_even, gives_verdict=False)
    return ZonesResult(**run(job, survey, context), break_even=break_even)


def decide(model: Model, survey: Survey, break_even: BreakEven, context: Context) -> DecisionResult:
    job = ZonesJob(model, break_even, gives_verdict=True)
    return DecisionResult(**run(job, survey, context), break_even=break_even)


def candidate_table(grid: ZoneGrid, edges: EdgeAxis, origin_ms: float, **values: Array) -> Columns:
    """A row for each candidate, by base and then by top."""
    table = {
        "top": edges.top(grid.top, origin_ms),
        "base": edges.base(grid.base, origin_ms),
        "thickness": grid.thickness * edges.step,
        **values,
    }
    order = np.lexsort((grid.top, grid.base))
    return {name: column[order] for name, column in table.items()}


class ZonesJob(Job):
    def __init__(self, model: Model, break_even: BreakEven | None, gives_verdict: bool) -> None:
        super().__init__(model)
        self._break_even, self._gives_verdict = break_even, gives_verdict
        self._zones, self._edges = model.zone_model(), model.edges
        self._grid = grid = self._zones.grid
        self._metres = model.metres_per_ms
        self.values_per_trace += len(grid.tops) + len(grid.bases) + len(grid) // 100

    def _posterior(self, batch: Batch) -> ZonePosterior:
        return self._zones.posterior(self._zones.likelihood.evidence(self.residuals(batch)))

    def __call__(self, batch: Batch) -> Answer:
        posterior = self._posterior(batch)
        fields = self._summaries(posterior, batch.origin_ms)
        thickness = "expected_thickness_m" if self._metres else "expected_thickness"
        trusted = ~posterior.fit.rejected
        horizons = {
            "top": fields["mean_top"],
            "base": fields["mean_base"],
            "thickness": fields["expected_thickness"],
            **({"thickness_m": fields[thickness]} if self._metres else {}),
            "probability": posterior.p_zone,
            "misfit": posterior.fit.misfit,
        }
        sums = {
            "zone": (trusted & (posterior.p_zone > 0.5)).sum(),
            "edge": (trusted & (posterior.p_edge > decision.EDGE_LIMIT)).sum(),
            f"thickness_{'m' if self._metres else self.axis.unit}": fields[thickness] @ trusted,
        }
        if self._break_even is not None:
            fields |= self._decision(posterior, self._break_even)
            withheld = np.ma.getmaskarray(fields["invest"])
            horizons["profit"] = np.where(withheld, np.nan, fields["expected_profit"])
            sums["invest"] = np.ma.filled(fields["invest"], False).sum()
        fields |= {"p_edge": posterior.p_edge, **fit_fields(posterior.fit)}
        return Answer(fields, {}, horizons, {name: float(value) for name, value in sums.items()})

    def _summaries(self, posterior: ZonePosterior, origin_ms: Array) -> Columns:
        grid, edges = self._grid, self._edges
        thickness = grid.thicknesses @ posterior.thickness * edges.step
        spread = quantiles(posterior.thickness, grid.thicknesses, (0.1, 0.5, 0.9))
        lengths = {"mean_thickness": thickness}
        lengths |= {
            f"thickness_q{n}": q * edges.step for n, q in zip((10, 50, 90), spread, strict=True)
        }
        given_zone = {
            "map_top": edges.top(grid.top[posterior.best], origin_ms),
            "map_base": edges.base(grid.base[posterior.best], origin_ms),
            "mean_top": edges.top(grid.tops @ posterior.top, origin_ms),
            "mean_base": edges.base(grid.bases @ posterior.base, origin_ms),
            **lengths,
        }
        expected = {"expected_thickness": posterior.p_zone * thickness}
        if self._metres:
            given_zone |= {f"{name}_m": values * self._metres for name, values in lengths.items()}
            expected["expected_thickness_m"] = expected["expected_thickness"] * self._metres
        if (ruled_out := thickness == 0).any():
            given_zone = {name: np.where(ruled_out, np.nan, v) for name, v in given_zone.items()}
        return {
            "p_no_zone": posterior.p_no_zone,
            **given_zone,
            **expected,
            "log_bayes_factor": posterior.log_bayes_factor,
            "log_evidence": posterior.log_evidence,
            "log_likelihood_no_zone": posterior.log_likelihood_no_zone,
        }

    def for_section(self, batch: Batch) -> Answer:
        answer, posterior, grid = super().for_section(batch), self._posterior(batch), self._grid
        tops = quantiles(posterior.top, grid.tops, (0.1, 0.9))
        bases = quantiles(posterior.base, grid.bases, (0.1, 0.9))
        for level, top, base in zip((10, 90), tops, bases, strict=True):
            answer.fields[f"top_q{level}"] = self._edges.top(top, batch.origin_ms) * 1.0
            answer.fields[f"base_q{level}"] = self._edges.base(base, batch.origin_ms) * 1.0
        return answer

    def _decision(self, posterior: ZonePosterior, break_even: BreakEven) -> Columns:
        step = self._edges.step * break_even.per_axis_unit
        outcome = decision.decide(posterior, step, break_even.thickness)
        invest, rejected = outcome.expected_profit > 0, posterior.fit.rejected
        at_edge = posterior.p_edge > decision.EDGE_LIMIT
        fields: Columns = {
            "expected_profit": outcome.expected_profit,
            "invest": np.ma.masked_array(invest & ~(rejected | at_edge), rejected | at_edge),
        }
        if self._gives_verdict:
            fields["verdict"] = _VERDICTS[np.where(rejected, 3, np.where(at_edge, 2, invest))]
            fields["p_above_break_even"] = outcome.p_above_break_even
            fields["value_of_information"] = outcome.value_of_information
        return fields

    def _alternatives(self) -> dict[str, ZoneModel]:
        """The same model less each uncertainty that was added to it, for comparison."""
        model, models = self.model, {}
        if model.scale:
            models["fixed_scale"] = replace(model, scale=None).zone_model()
        if model.mean_variance:
            fixed = replace(model, mean_variance=0.0)
            if fixed.linear.rank == self.linear.rank:  # Else the data may be impossible under it.
                models["fixed_mean"] = fixed.zone_model()
        return models

    def detail(self, batch: Batch) -> Detail:
        def scored(model: ZoneModel) -> tuple[Array, Array]:
            scores = model.likelihood.score(model.likelihood.evidence(self.residuals(batch)))
            return scores.log_likelihood[grid.zones, 0], model.probabilities(scores)[grid.zones, 0]

        grid, edges, origin = self._grid, self._edges, batch.origin_ms[0]
        log_likelihood, probability = scored(self._zones)
        others = {f"probability_{name}": scored(m)[1] for name, m in self._alternatives().items()}
        table = candidate_table(
            grid, edges, origin, log_likelihood=log_likelihood, probability=probability, **others
        )
        posterior = self._posterior(batch)
        values = {
            "top": edges.top(grid.tops, origin),
            "base": edges.base(grid.bases, origin),
            "thickness": grid.thicknesses * edges.step,
        }
        priors = grid.marginals(np.full((len(grid), 1), 1 / len(grid)))
        marginals = [
            {
                "quantity": np.full(len(prior), name, object),
                "value": values[name],
                "prior": prior[:, 0],
                "probability": getattr(posterior, name)[:, 0],
            }
            for name, prior in zip(values, priors, strict=True)
        ]
        positions = self.model.operator.data_positions(origin)
        arrays = {"data": batch.values[0], "data_positions": positions}
        arrays |= self._fitted(batch, posterior)
        if self._break_even is not None:
            step = edges.step * self._break_even.per_axis_unit
            arrays["profit"] = np.append(0, grid.thicknesses) * step - self._break_even.thickness
            arrays["p_profit"] = np.append(
                posterior.p_no_zone, posterior.p_zone * posterior.thickness[:, 0]
            )
        return Detail({"zones": table, "marginals": joined(marginals)}, arrays)

    def _fitted(self, batch: Batch, posterior: ZonePosterior) -> Arrays:
        """What the most probable zone gives in the data: alone, and with the layering around it."""
        likelihood, linear, grid = self._zones.likelihood, self.linear, self._grid
        residual, best = self.residuals(batch), posterior.best
        contrast = likelihood.score(likelihood.evidence(residual), best).contrast_mean[0, 0]
        edges = np.searchsorted(grid.edges, [grid.top[best[0]], grid.base[best[0]]])
        zone = contrast * np.diff(likelihood.basis.responses[edges], axis=0)
        rest = linear.whitening.after(residual - zone) @ linear.loading @ linear.operator.T
        return {"zone_alone": zone[0], "fitted": (batch.values - residual + zone + rest)[0]}

    def shared_arrays(self) -> Arrays:
        if not self.model.mean_variance:
            return {}
        window = self.axis.window
        return {
            "prior_covariance": self.linear.prior_covariance[window, window],
            "data_covariance": self.linear.data_covariance,
            "response_to_constant": self.linear.operator.sum(axis=1),
        }
