"""The tables and figure data of one trace's zones."""

from dataclasses import replace

import numpy as np
from scipy import special

from seisinv.core.arrays import Array
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.posterior import ZonePosterior
from seisinv.io.records import Columns, joined
from seisinv.model.axis import EdgeAxis
from seisinv.model.model import Model
from seisinv.model.scoring import Scoring
from seisinv.model.zones import BreakEven
from seisinv.results.base import Arrays, Detail
from seisinv.survey.blocks import Batch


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


def in_columns(model: Model, trace: Array) -> Array:
    """With angles, (samples, stacks)."""
    return trace.reshape(model.operator.stacks, -1).T if model.is_elastic else trace


def zone_detail(
    model: Model, scoring: Scoring, batch: Batch, break_even: BreakEven | None
) -> Detail:
    grid, edges, origin = scoring.zones.grid, scoring.edges, batch.origin_ms[0]
    observed = scoring.observe(batch)
    posterior = scoring.posterior(observed)
    by_class = [each.score(observed.evidence, grid.zones) for each in scoring.zones.likelihoods]
    logs = [each.log_likelihood[:, 0] for each in by_class]
    columns = {
        "log_likelihood": special.logsumexp(logs, axis=0, b=1 / len(logs)),
        "probability": scoring.probabilities(observed).by_candidate[grid.zones, 0],
    }
    if not scoring.is_continuous:
        for name, other in _alternatives(model).items():
            p = other.probabilities(other.observe(batch)).by_candidate
            columns[f"probability_{name}"] = p[grid.zones, 0]
    tables = {
        "zones": candidate_table(grid, edges, origin, **columns),
        "marginals": _marginals(scoring, posterior, origin),
    }

    contrast = by_class[posterior.best_class[0]].contrast_mean[:, posterior.best]
    traces = {"data": batch.values[0]} | _fitted(scoring, batch, posterior, contrast[..., 0])
    arrays = {name: in_columns(model, values) for name, values in traces.items()}
    arrays["data_positions"] = model.operator.data_positions(origin)
    if break_even is not None:
        step = edges.step * break_even.per_axis_unit
        arrays["profit"] = np.append(0, grid.thicknesses) * step - break_even.thickness
        pay = scoring.pay(posterior)
        arrays["p_profit"] = np.append(pay.p_nothing, pay.probabilities)
    return Detail(tables, arrays)


def _alternatives(model: Model) -> dict[str, Scoring]:
    """The same model less each uncertainty that was added to it, for comparison."""
    models = {}
    if model.scale:
        models["fixed_scale"] = replace(model, scale=None)
    if model.mean_variance:
        fixed = replace(model, mean_variance=0.0)
        if fixed.linear.rank == model.linear.rank:  # Else the data may be impossible under it.
            models["fixed_mean"] = fixed
    return {name: Scoring.alone(each) for name, each in models.items()}


def _marginals(scoring: Scoring, posterior: ZonePosterior, origin: float) -> Columns:
    grid, edges = scoring.zones.grid, scoring.edges
    prior = scoring.zones.prior.by_zone(grid)
    values = {
        "top": edges.top(grid.tops, origin),
        "base": edges.base(grid.bases, origin),
        "thickness": grid.thicknesses * edges.step,
    }
    return joined(
        [
            {
                "quantity": np.full(len(before), name, object),
                "value": values[name],
                "prior": before[:, 0],
                "probability": getattr(posterior, name)[:, 0],
            }
            for name, before in zip(values, grid.marginals(prior[:, None]), strict=True)
        ]
    )


def _fitted(scoring: Scoring, batch: Batch, posterior: ZonePosterior, contrast: Array) -> Arrays:
    """Give the best zone's response: alone, and with the layering around it."""
    likelihood, linear = scoring.zones.likelihoods[posterior.best_class[0]], scoring.model.linear
    residual = scoring.model.residuals(batch)
    alone = np.zeros_like(residual)
    alone[:, scoring.crop.columns] = likelihood.response(posterior.best, contrast)
    rest = linear.whitening.after(residual - alone) @ linear.loading @ linear.operator.T
    of_prior_mean = linear.forward.after(batch.prior_mean)
    return {"zone_alone": alone[0], "fitted": (of_prior_mean + alone + rest)[0]}
