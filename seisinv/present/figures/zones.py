"""Figures of one trace's zones: the grid, the marginals, model comparisons and the decision."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from seisinv.io.records import Columns
from seisinv.present.figures import style
from seisinv.present.figures.style import BLUE, GREY, INK, ORANGE, SERIES, Picture
from seisinv.present.numbers import chance
from seisinv.results.base import Detail, Result
from seisinv.results.inversion import (
    DecisionResult,
    ZonesResult,
)

_COMPARISONS = {
    "fixed_mean": ("Fixed common mean", "Uncertain common mean"),
    "fixed_scale": ("Fixed scale", "Scale integrated out"),
}


def grid_map(
    ax: Axes,
    result: Result,
    table: Columns,
    values: NDArray[Any],
    label: str,
    contours: bool = False,
    **options: Any,
) -> None:
    """A value for each candidate, with the base downward."""
    (tops, at_top), (bases, at_base) = (
        np.unique(table[key], return_inverse=True) for key in ("top", "base")
    )
    matrix = np.full((len(bases), len(tops)), np.nan)
    matrix[at_base, at_top] = np.where(np.isfinite(values), values, np.nan)
    shown = style.image(ax, matrix, (*style.edges(tops), *style.edges(bases)[::-1]), **options)
    if contours and min(matrix.shape) > 2 and np.isfinite(values).all() and np.ptp(values):
        ax.contour(
            tops, bases, matrix, 6, colors="white", linewidths=0.5, linestyles="solid", alpha=0.6
        )
    ax.figure.colorbar(shown, ax=ax, label=label)
    ax.set(xlabel=style.position_label(result, "Top"), ylabel=style.position_label(result, "Base"))


def zone_name(table: Columns, row: Any) -> str:
    return f"({table['top'][row]:g}, {table['base'][row]:g})"


def _given_zone(probability: NDArray[Any]) -> NDArray[Any]:
    return probability / (probability.sum() or 1)


def _traces(result: Result) -> Picture:
    figure, (ax,) = style.panels(1, 1, 3.6)
    for index, detail in enumerate(result.details):
        line: dict[str, Any] = {"color": SERIES[index % 6], "ls": "-" if index < 6 else "--"}
        name = " " + style.literal(style.trace_name(detail))  # A leading underscore would hide it.
        ax.plot(detail.arrays["data_positions"], detail.arrays["data"], label=name, **line)
    ax.set(
        title="Observed traces", xlabel=style.position_label(result), ylabel="Amplitude", xmargin=0
    )
    style.legend(figure, ax)
    return Picture("traces", "The traces on common axes.", figure)


def _posterior(result: Result, detail: Detail) -> Picture:
    table, record = detail.tables["zones"], detail.record
    figure = Figure(figsize=(9.5, 7), layout="constrained")
    upper, lower = figure.subfigures(2, 1, squeeze=False, height_ratios=[4, 3]).flat
    left, right = upper.subplots(1, 2)
    grid_map(left, result, table, table["log_likelihood"], "log p(d | top, base)", contours=True)
    likelihood = table["log_likelihood"]
    given = _given_zone(np.exp(likelihood - likelihood.max()))
    grid_map(right, result, table, given, "Probability, given a zone", vmin=0)
    right.plot(
        record["map_top"],
        record["map_base"],
        "x",
        color=ORANGE,
        ms=7,
        mew=2,
        label="Most probable zone",
    )
    left.set_title("Log-likelihood")
    right.set_title(f"Posterior; P(zone) {chance(1 - record['p_no_zone'])}")
    marginals = detail.tables["marginals"]
    for ax, name in zip(lower.subplots(1, 3), ("top", "base", "thickness"), strict=True):
        rows = marginals["quantity"] == name
        cells = np.linspace(*style.edges(marginals["value"][rows]), rows.sum() + 1)
        ax.stairs(marginals["probability"][rows], cells, fill=True, color=BLUE, label="Posterior")
        ax.stairs(marginals["prior"][rows], cells, color=ORANGE, lw=1.4, label="Prior")
        ax.axvline(record[f"mean_{name}"], color=INK, ls=":", label="Posterior mean")
        label = (
            f"Thickness ({result.unit})"
            if name == "thickness"
            else style.position_label(result, name.title())
        )
        ax.set(xlabel=label, ylabel="Probability, given a zone" * (name == "top"))
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    style.legend(figure, ax, right)
    caption = (
        "log-likelihood and posterior over top and base, and the marginals against their priors. "
        "Grey cells would put the base above the top."
    )
    return style.picture_of(result, detail, "zones", caption, figure)


def _comparisons(result: Result, detail: Detail) -> Iterator[Picture]:
    table = detail.tables["zones"]
    for key, titles in _COMPARISONS.items():
        if (plain := table.get(f"probability_{key}")) is None:
            continue
        figure, axes = style.panels(1, 2, 4.2)
        both = [plain, table["probability"]]
        for ax, title, values in zip(axes, titles, both, strict=True):
            grid_map(ax, result, table, values, "Probability", vmin=0, vmax=np.max(both) or 1)
            ax.set_title(f"{title}; P(zone) {chance(values.sum())}")
        best = " and ".join(f"{zone_name(table, p.argmax())} at {p.max():.3f}" for p in both)
        caption = f"two posteriors on one scale. The most probable zones are {best}."
        yield style.picture_of(result, detail, key.replace("fixed_", "compare-"), caption, figure)


def _common_mean(result: ZonesResult) -> Iterator[Picture]:
    added, response = result.model.mean_variance, result.arrays["response_to_constant"]
    prior, data = result.arrays["prior_covariance"], result.arrays["data_covariance"]
    figure, axes = style.panels(2, 2, 7.6)
    rows = {"m": (prior - added, prior), "d": (data - added * np.outer(response, response), data)}
    for pair, (symbol, matrices) in zip((axes[:2], axes[2:]), rows.items(), strict=True):
        titles = [f"Cov({symbol}), {kind} mean" for kind in ("fixed", "uncertain")]
        samples = np.arange(len(matrices[0])) + 1
        style.covariances(figure, pair, dict(zip(titles, matrices, strict=True)), samples, "Sample")
    variances = "; ".join(
        f"of {s}, {np.diag(a).mean():.4g} and {np.diag(b).mean():.4g}" for s, (a, b) in rows.items()
    )
    yield Picture(
        "covariances",
        f"Covariances with a fixed and an uncertain common mean. Mean variances: {variances}.",
        figure,
    )

    figure, (ax,) = style.panels(1, 1, 2.8)
    ax.plot(
        np.arange(len(prior)) + 1, np.ones(len(prior)), color=BLUE, label="The constant profile 1"
    )
    ax.plot(np.arange(len(response)) + 1, response, color=ORANGE, ls="--", label="Its response A·1")
    ax.set(
        title="What the data see of a common mean",
        xlabel="Sample",
        ylabel="Value",
        xmargin=0,
        ymargin=0.2,
    )
    style.legend(figure, ax)
    yield Picture(
        "constant",
        f"The response to a constant profile is at most {np.abs(response).max():.2g}.",
        figure,
    )


def zones(result: ZonesResult) -> Iterator[Picture]:
    if result.details:
        yield _traces(result)
        if result.model.mean_variance:
            yield from _common_mean(result)
    for detail in result.details:
        if detail.record["map_top"] is not None:
            yield _posterior(result, detail)
            yield from _comparisons(result, detail)


def decide(result: DecisionResult) -> Iterator[Picture]:
    for detail in result.details:
        profit, p, record = detail.arrays["profit"], detail.arrays["p_profit"], detail.record
        figure, (ax,) = style.panels(1, 1, 3.6)
        width = 0.8 * np.diff(profit).min()
        none = np.arange(len(p)) == 0
        for label, colour, chosen in [
            ("No zone", GREY, none),
            ("Zone too thin", ORANGE, ~none & (profit <= 0)),
            ("Zone pays", BLUE, profit > 0),
        ]:
            shown = chosen & (p > 1e-4)
            if shown.any():
                ax.bar(profit[shown], p[shown], width, color=colour, label=label)
        ax.axvline(0, color=GREY, lw=0.8)
        ax.axvline(record["expected_profit"], color=INK, ls=":", lw=2, label="Expected profit")
        ax.set_xlim(profit[0] - width, max(profit[p > 1e-4].max(), -profit[0]) + 2 * width)
        xlabel = f"Profit from investing: thickness less break-even ({result.break_even.unit})"
        ax.set(title=record["verdict"].capitalize(), xlabel=xlabel, ylabel="Probability")
        style.legend(figure, ax)
        yield style.picture_of(
            result, detail, "decision", "the probability of each outcome of investing.", figure
        )
