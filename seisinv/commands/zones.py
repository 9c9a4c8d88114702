"""`zones` and `decide`: is there a zone, where, how thick, and is it worth investing in?"""

import numpy as np

from seisinv.commands.zone_tables import zone_detail
from seisinv.commands.zone_totals import BINS, Bins, with_totals
from seisinv.core.arrays import Array, Indices, Mask
from seisinv.core.depth import to_metres
from seisinv.core.zones import decision
from seisinv.core.zones.posterior import ZonePosterior
from seisinv.core.zones.quantiles import quantiles, smooth_quantiles
from seisinv.engine.job import Answer, Job, fit_fields
from seisinv.engine.run import Context, Outcome, mapped_lattice, run
from seisinv.io.records import Columns
from seisinv.learning.mapping import Mapping, map_zones
from seisinv.model.model import Model
from seisinv.model.scoring import Scoring
from seisinv.model.zones import BreakEven
from seisinv.results.base import Arrays, Detail
from seisinv.results.inversion import DecisionResult, ZonesResult
from seisinv.survey.blocks import Batch
from seisinv.survey.coverage import Coverage
from seisinv.survey.layout import Survey

_VERDICTS = np.array(
    ["do not invest", "invest", "zone at grid edge", "data say too little", "model rejected"],
    object,
)
_LEVELS = (10, 50, 90)


def zones(
    model: Model, survey: Survey, break_even: BreakEven | None, context: Context
) -> ZonesResult:
    mapping = map_zones(model, survey, context.stage(0, 2))
    outcome = _run(ZonesJob(model, mapping.scoring, break_even, False), mapping, context)
    return ZonesResult(**outcome, break_even=break_even, learned=mapping.learned)


def decide(model: Model, survey: Survey, break_even: BreakEven, context: Context) -> DecisionResult:
    mapping = map_zones(model, survey, context.stage(0, 2))
    outcome = _run(ZonesJob(model, mapping.scoring, break_even, True), mapping, context)
    return DecisionResult(**outcome, break_even=break_even, learned=mapping.learned)


def _run(job: "ZonesJob", mapping: Mapping, context: Context) -> Outcome:
    survey, recorded, usable = mapping.survey, None, None
    if mapped_lattice(survey):
        recorded, usable = Coverage.of(survey.parts[0], survey.frame.samples)
    survey = survey.with_attached(BINS, Bins(usable))
    outcome = run(job, survey, context.stage(1, 2) if mapping.study else context)
    with_totals(outcome["digest"], job.model, mapping.scoring, recorded)
    outcome["digest"] |= mapping.for_digest()
    if job.model.classes[0].name is not None:
        outcome["digest"]["paying_classes"] = job.model.paying_classes
    return outcome


class ZonesJob(Job):
    def __init__(
        self, model: Model, scoring: Scoring, break_even: BreakEven | None, gives_verdict: bool
    ) -> None:
        super().__init__(model)
        self._scoring, self._break_even, self._gives_verdict = scoring, break_even, gives_verdict
        self._edges, self._grid = scoring.edges, scoring.zones.grid
        self._says_little = scoring.says_little
        self.values_per_trace = scoring.values_per_trace

    def posterior(self, batch: Batch) -> ZonePosterior:
        return self._scoring.posterior(self._scoring.observe(batch))

    def is_mapped(self, posterior: ZonePosterior) -> Mask:
        """The traces that get a recommendation, and that totals and horizon files cover."""
        at_edge = posterior.p_edge > decision.EDGE_LIMIT
        return ~(posterior.fit.rejected | at_edge | self._says_little)

    def __call__(self, batch: Batch) -> Answer:
        return self._answer(batch, self.posterior(batch))

    def _answer(self, batch: Batch, posterior: ZonePosterior) -> Answer:
        paying, mapped = self._scoring.pay(posterior), self.is_mapped(posterior)
        fields = self._summaries(posterior, paying, batch.origin_ms)
        maps = {
            "top": fields["mean_top"],
            "base": fields["mean_base"],
            "thickness": fields["expected_thickness"],
            "thickness_m": fields.get("expected_thickness_m"),
            "pay": fields.get("expected_pay_thickness"),
            "probability": posterior.p_zone,
        }
        maps |= {f"p_{each.name}": fields.get(f"p_{each.name}") for each in self.model.classes}
        bins = batch.attached[BINS] * mapped.astype(float)
        pay = fields.get("expected_pay_thickness", fields["expected_thickness"])
        amounts = {"mapped_bins": float(bins.sum()), "pay_bins": float(bins @ pay)}
        at_edge = ~posterior.fit.rejected & (posterior.p_edge > decision.EDGE_LIMIT)
        counted = {"mapped": mapped, "zone": mapped & (posterior.p_zone > 0.5), "edge": at_edge}
        if self._break_even is not None:
            fields |= self._decision(posterior, paying, self._break_even, mapped)
            maps["profit"] = fields["expected_profit"]
            counted["invest"] = np.ma.filled(fields["invest"], False)
            amounts["invest_bins"] = float(bins @ counted["invest"])
        fields |= {"p_edge": posterior.p_edge, **fit_fields(posterior.fit)}
        horizons = {"misfit": posterior.fit.misfit}
        if not (self._scoring.fault or self._says_little):
            horizons |= {n: np.where(mapped, v, np.nan) for n, v in maps.items() if v is not None}
        counts = {name: int(which.sum()) for name, which in counted.items()}
        return Answer(fields, horizons=horizons, counts=counts, amounts=amounts)

    def _quantiles(self, marginal: Array, values: Indices, levels: tuple[int, ...]) -> list[Array]:
        find = smooth_quantiles if self._scoring.is_continuous else quantiles
        return find(marginal, values, tuple(level / 100 for level in levels))  # type: ignore[return-value]

    def _summaries(self, posterior: ZonePosterior, pay: decision.Pay, origin_ms: Array) -> Columns:
        grid, edges = self._grid, self._edges
        thickness = grid.thicknesses @ posterior.thickness * edges.step
        spread = self._quantiles(posterior.thickness, grid.thicknesses, _LEVELS)
        lengths = {"mean_thickness": thickness}
        lengths |= {f"thickness_q{n}": q * edges.step for n, q in zip(_LEVELS, spread, strict=True)}
        given_zone = {
            "map_top": edges.top(grid.top[posterior.best], origin_ms),
            "map_base": edges.base(grid.base[posterior.best], origin_ms),
            "mean_top": edges.top(grid.tops @ posterior.top, origin_ms),
            "mean_base": edges.base(grid.bases @ posterior.base, origin_ms),
            **self._also_in_metres(lengths),
        }
        if (ruled_out := thickness == 0).any():
            given_zone = {name: np.where(ruled_out, np.nan, v) for name, v in given_zone.items()}
        expected, classes = {"expected_thickness": posterior.p_zone * thickness}, {}
        if self.model.classes[0].name is not None:
            shares = self._scoring.class_probabilities(posterior)
            classes = {f"p_{k.name}": p for k, p in zip(self.model.classes, shares, strict=True)}
            expected["expected_pay_thickness"] = pay.expected * edges.step
        return {
            "p_no_zone": posterior.p_no_zone,
            **classes,
            **given_zone,
            **self._also_in_metres(expected),
            "log_bayes_factor": posterior.log_bayes_factor,
            "log_evidence": posterior.log_evidence,
            "log_likelihood_no_zone": posterior.log_likelihood_no_zone,
        }

    def _also_in_metres(self, lengths: Columns) -> Columns:
        if not (velocity := self.model.velocity):
            return lengths
        return lengths | {f"{name}_m": to_metres(v, velocity) for name, v in lengths.items()}

    def for_section(self, batch: Batch) -> Answer:
        posterior, grid = self.posterior(batch), self._grid
        answer = self._answer(batch, posterior)
        answer.cubes["data"] = self.first_stack(batch)
        tops = self._quantiles(posterior.top, grid.tops, (10, 90))
        bases = self._quantiles(posterior.base, grid.bases, (10, 90))
        for level, top, base in zip((10, 90), tops, bases, strict=True):
            answer.fields[f"top_q{level}"] = self._edges.top(top, batch.origin_ms) * 1.0
            answer.fields[f"base_q{level}"] = self._edges.base(base, batch.origin_ms) * 1.0
        return answer

    def _decision(
        self, posterior: ZonePosterior, pay: decision.Pay, break_even: BreakEven, mapped: Mask
    ) -> Columns:
        step = self._edges.step * break_even.per_axis_unit
        outcome = decision.decide(pay, step, break_even.thickness, self._scoring.is_continuous)
        invest = outcome.expected_profit > 0
        fields: Columns = {
            "expected_profit": outcome.expected_profit,
            "invest": np.ma.masked_array(invest & mapped, ~mapped),
        }
        if self._gives_verdict:
            causes = [posterior.fit.rejected, np.full(len(invest), self._says_little), ~mapped]
            fields["verdict"] = _VERDICTS[np.select(causes, [4, 3, 2], invest)]
            fields["p_above_break_even"] = outcome.p_above_break_even
            fields["value_of_information"] = outcome.value_of_information
        return fields

    def detail(self, batch: Batch) -> Detail:
        return zone_detail(self.model, self._scoring, batch, self._break_even)

    def shared_arrays(self) -> Arrays:
        if not self.model.mean_variance:
            return {}
        window = self.axis.window
        return {
            "prior_covariance": self.linear.prior_covariance[window, window],
            "data_covariance": self.linear.data_covariance,
            "response_to_constant": self.linear.operator.sum(axis=1),
        }
