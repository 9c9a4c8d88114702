"""`zones` and `decide`: is there a zone, where, how thick, and is it worth investing in?"""

from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from seisinv.config.schema import Settings, required
from seisinv.core import decision
from seisinv.core.arrays import Array
from seisinv.core.grid import ZoneGrid
from seisinv.core.zones import ZoneModel, ZonePosterior, quantiles
from seisinv.engine.job import Answer, Job, fit_fields
from seisinv.engine.run import Context, run
from seisinv.errors import ConfigError
from seisinv.io.records import Columns, joined
from seisinv.model.axis import BASE, TOP, ProfileAxis
from seisinv.model.problem import ZONE_KEYS, Inputs, Problem, set_up
from seisinv.results import Detail, Result
from seisinv.survey.blocks import Batch

_VERDICTS = np.array(["do not invest", "invest", "zone at grid edge", "model rejected"], object)


def zones(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings, ZONE_KEYS) as setup:
        return run(ZonesJob(setup.problem, "zones"), setup, context)


def decide(inputs: Inputs, settings: Settings, context: Context) -> Result:
    with set_up(inputs, settings, [*ZONE_KEYS, "decision.break_even"]) as setup:
        return run(ZonesJob(setup.problem, "decide"), setup, context)


def candidate_table(
    grid: ZoneGrid, axis: ProfileAxis, origin_ms: float, **values: Array
) -> Columns:
    """A row for each candidate, by base and then by top."""
    table = {
        "top": axis.position(grid.top, origin_ms, TOP),
        "base": axis.position(grid.base, origin_ms, BASE),
        "thickness": grid.thickness * axis.step,
        **values,
    }
    order = np.lexsort((grid.top, grid.base))
    return {name: column[order] for name, column in table.items()}


class ZonesJob(Job):
    def __init__(self, problem: Problem, command: str) -> None:
        super().__init__(problem)
        self.command, settings = command, problem.settings
        self._zones = problem.zone_model(settings.scale.integrate)
        self._grid = grid = self._zones.grid
        self.values_per_trace += len(grid.tops) + len(grid.bases) + len(grid) // 100

        velocity, stated = settings.zones.velocity, settings.decision
        if velocity is not None and self.axis.step_ms is None:
            raise ConfigError("zones.velocity needs times, and so a wavelet. Remove it.")
        self._metres = None if velocity is None else velocity / 2000
        """In one ms of two-way time."""
        self._break_even, self._profit_step = stated.break_even_m, self.axis.step
        if stated.break_even_m is not None:
            self._profit_step *= required(self._metres, "zones.velocity")
        elif stated.break_even is not None:
            self._break_even = self.axis.require_length(stated.break_even, "decision.break_even")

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
        grid, axis = self._grid, self.axis
        thickness = grid.thicknesses @ posterior.thickness * axis.step
        spread = quantiles(posterior.thickness, grid.thicknesses, (0.1, 0.5, 0.9))
        lengths = {"mean_thickness": thickness}
        lengths |= {
            f"thickness_q{n}": q * axis.step for n, q in zip((10, 50, 90), spread, strict=True)
        }
        given_zone = {
            "map_top": axis.position(grid.top[posterior.best], origin_ms, TOP),
            "map_base": axis.position(grid.base[posterior.best], origin_ms, BASE),
            "mean_top": axis.position(grid.tops @ posterior.top, origin_ms, TOP),
            "mean_base": axis.position(grid.bases @ posterior.base, origin_ms, BASE),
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

    def section_fields(self, batch: Batch) -> Columns:
        posterior, grid, fields = self._posterior(batch), self._grid, {}
        for name, values, part in (("top", grid.tops, TOP), ("base", grid.bases, BASE)):
            for level, index in zip(
                (10, 90), quantiles(getattr(posterior, name), values, (0.1, 0.9)), strict=True
            ):
                fields[f"{name}_q{level}"] = self.axis.position(index, batch.origin_ms, part) * 1.0
        return fields

    def _decision(self, posterior: ZonePosterior, break_even: float) -> Columns:
        outcome = decision.decide(posterior, self._profit_step, break_even)
        invest, rejected = outcome.expected_profit > 0, posterior.fit.rejected
        at_edge = posterior.p_edge > decision.EDGE_LIMIT
        fields: Columns = {
            "expected_profit": outcome.expected_profit,
            "invest": np.ma.masked_array(invest & ~(rejected | at_edge), rejected | at_edge),
        }
        if self.command == "decide":
            fields["verdict"] = _VERDICTS[np.where(rejected, 3, np.where(at_edge, 2, invest))]
            fields["p_above_break_even"] = outcome.p_above_break_even
            fields["value_of_information"] = outcome.value_of_information
        return fields

    def _alternatives(self) -> dict[str, ZoneModel]:
        """The same model less each uncertainty that was added to it, for comparison."""
        problem, settings, models = self.problem, self.problem.settings, {}
        integrate = settings.scale.integrate
        if integrate:
            models["fixed_scale"] = problem.zone_model(integrate_scale=False)
        if settings.prior.mean_variance:
            prior = replace(settings.prior, mean_variance=0.0)
            fixed = Problem(replace(settings, prior=prior), problem.axis, problem.response)
            if fixed.model.rank == self.model.rank:  # Else the data may be impossible under it.
                models["fixed_mean"] = fixed.zone_model(integrate)
        return models

    def detail(self, batch: Batch) -> Detail:
        def scored(model: ZoneModel) -> tuple[Array, Array]:
            scores = model.likelihood.score(model.likelihood.evidence(self.residuals(batch)))
            return scores.log_likelihood[:-1, 0], model.probabilities(scores)[:-1, 0]

        grid, axis, origin = self._grid, self.axis, batch.origin_ms[0]
        log_likelihood, probability = scored(self._zones)
        others = {f"probability_{name}": scored(m)[1] for name, m in self._alternatives().items()}
        table = candidate_table(
            grid, axis, origin, log_likelihood=log_likelihood, probability=probability, **others
        )
        posterior = self._posterior(batch)
        values = {
            "top": axis.position(grid.tops, origin, TOP),
            "base": axis.position(grid.bases, origin, BASE),
            "thickness": grid.thicknesses * axis.step,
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
        arrays = {"data": batch.values[0], "data_positions": self.data_positions(origin)}
        if self._break_even is not None:
            arrays["profit"] = np.append(0, grid.thicknesses) * self._profit_step - self._break_even
            arrays["p_profit"] = np.append(
                posterior.p_no_zone, posterior.p_zone * posterior.thickness[:, 0]
            )
        return Detail({"zones": table, "marginals": joined(marginals)}, arrays)

    def shared_arrays(self) -> dict[str, NDArray[Any]]:
        if not self.problem.settings.prior.mean_variance:
            return {}
        window = self.axis.window
        return {
            "prior_covariance": self.model.prior_covariance[window, window],
            "data_covariance": self.model.data_covariance,
            "response_to_constant": self.model.operator.sum(axis=1),
        }
