"""Figures of profiles: mean, band and draws; covariances; the exceedance volume."""

from collections.abc import Iterator, Sequence

import numpy as np
from matplotlib.axes import Axes

from seisinv.core.arrays import Array
from seisinv.present.figures import style
from seisinv.present.figures.style import BLUE, GREY, INK, ORANGE, SERIES, Picture
from seisinv.results.base import Detail, Result
from seisinv.results.inversion import PosteriorResult, SimulationResult


def _band(ax: Axes, result: Result, detail: Detail, kind: str) -> None:
    table = detail.tables["profile"]
    x = table["position"]
    ax.fill_between(
        x, table["lower"], table["upper"], color=BLUE, alpha=0.18, lw=0, label="95% band"
    )
    for index, draw in enumerate(detail.arrays["draws"]):
        ax.plot(
            x, draw, color=SERIES[index + 1], lw=0.6, alpha=0.75, label=None if index else "Draws"
        )
    if "prior_mean" in table:
        ax.plot(x, table["prior_mean"], color=GREY, ls="--", label="Prior mean")
    ax.plot(x, table["mean"], color=INK, lw=2, label=f"{kind} mean")
    ax.set(
        title=f"{kind} profile",
        xlabel=style.position_label(result),
        ylabel=style.profile_name(result),
        xmargin=0,
    )


def _profile(result: PosteriorResult, detail: Detail) -> Picture:
    table = detail.tables["profile"]
    if result.averages_zones:
        figure, axes = style.sheet("a;b;c", 6.8, height_ratios=[3, 6, 2], gap=0.55, sharex=True)
        axes[2].fill_between(table["position"], table["p_in_zone"], step="mid", color=BLUE, lw=0)
        axes[2].set(ylim=(0, 1.02), ylabel="P(in the zone)", xlabel=style.position_label(result))
    else:
        figure, axes = style.sheet("a;b", 5.2, height_ratios=[1, 2], gap=0.45, sharex=True)
    style.trace_with_fit(axes[0], result, detail, "Posterior mean")
    axes[0].set_title("The trace, and the one that the posterior mean gives")
    _band(axes[1], result, detail, "Posterior")
    for ax in axes:
        ax.label_outer()
    style.legend(figure, *axes, columns=5)
    averaged = ", averaged over zones" if result.averages_zones else ""
    caption = (
        f"the fitted trace over the data; and the profile's posterior mean{averaged}, its "
        "pointwise 95% band and five draws."
    )
    return style.picture_of(result, detail, "profile", caption, figure)


def _elastic_profile(result: PosteriorResult, detail: Detail) -> Picture:
    """Time runs down, as in a log."""
    angles, quantities = result.model.operator.angles, result.model.quantities
    widths = [0.55 * len(angles) + 0.3, *[1] * len(quantities)]
    figure, (stacks, *axes) = style.panels(1, len(widths), 6.4, sharey=True, width_ratios=widths)
    times, table = detail.arrays["data_positions"], detail.tables["profile"]
    stacks_with_fit(stacks, times, angles, detail.arrays["data"], detail.arrays["fitted"], "Fitted")
    for ax, quantity in zip(axes, quantities, strict=True):
        own = {name: each[table["parameter"] == quantity.name] for name, each in table.items()}
        reach = 1.96 * own["prior_sd"]
        before = own["prior_mean"] - reach, own["prior_mean"] + reach
        ax.fill_betweenx(times, *before, color=style.EMPTY, lw=0, label="Prior 95% band")
        after = own["lower"], own["upper"]
        ax.fill_betweenx(times, *after, color=BLUE, alpha=0.3, lw=0, label="Posterior 95% band")
        ax.plot(own["prior_mean"], times, color=GREY, ls="--", lw=1, label="Prior mean")
        ax.plot(own["mean"], times, color=BLUE, label="Posterior mean")
        removed = result.digest["variance_reduction"].get(quantity.name, 0)
        ax.set(title=f"{quantity.label}\n{removed:.0%} learned")
        ax.locator_params("x", nbins=3)
    style.legend(figure, stacks, *axes, columns=6)
    caption = (
        "each stack with its fit, and each quantity before and after the data. The share that is "
        "learned is that of the prior's variance which the data remove."
    )
    return style.picture_of(result, detail, "profile", caption, figure)


def stacks_with_fit(
    ax: Axes, times: Array, angles: Sequence[float], data: Array, fitted: Array, label: str
) -> None:
    """Side by side on one scale, with time running down. A stack is a column."""
    places, spacing = np.arange(len(angles)), 1.7 * np.abs(data).max() or 1
    ax.plot(places + data / spacing, times, color=GREY, lw=2, label="Stack")
    ax.plot(places + fitted / spacing, times, color=ORANGE, lw=1, label=label)
    ax.set_xticks(places, [f"{angle:g}°" for angle in angles])
    ax.set(title="Stacks", ylabel="Time (ms)", ylim=(times[-1], times[0]))


def posterior(result: PosteriorResult) -> Iterator[Picture]:
    if result.model.is_elastic:
        yield from (_elastic_profile(result, detail) for detail in result.details)
        return
    for detail in result.details:
        yield _profile(result, detail)
    if result.details:
        figure, axes = style.sheet("ab", 3.5, top=0.35, bottom=0.55, right=1.0, gap=0.3)
        matrices = {
            "Prior covariance": result.arrays["prior_covariance"],
            "Posterior covariance": result.arrays["posterior_covariance"],
        }
        positions = result.details[0].tables["profile"]["position"]
        style.covariances(axes, matrices, positions, style.position_label(result))
        caption = (
            "Prior and posterior covariance with no zone, on one scale. Neither depends on the "
            "trace."
        )
        yield Picture("covariance", caption, figure)


def simulate(result: SimulationResult) -> Iterator[Picture]:
    for detail in result.details:
        record = detail.record
        figure, (left, right) = style.sheet("ab", 3.9, width_ratios=[5, 3])
        _band(left, result, detail, "Prior" if result.is_prior else "Posterior")
        left.axhline(result.threshold, color=INK, ls=":", label="Threshold")
        volumes = detail.tables["draws"]["volume"]
        span = (0, max(volumes.max(), record["volume_mean"]) or 1)
        right.hist(
            volumes,
            40,
            range=span,
            weights=np.full(len(volumes), 1 / len(volumes)),
            color=GREY,
            histtype="stepfilled",
        )
        right.axvline(record["volume_mean"], color=BLUE, lw=2, label="Mean volume")
        right.axvline(
            record["volume_of_mean"],
            color=ORANGE,
            lw=2,
            ls="--",
            label="Volume of the mean",
        )
        right.set(
            title="Exceedance volume",
            xlabel="Volume below the threshold",
            ylabel="Share of draws",
        )
        style.legend(figure, left, right, columns=6)
        caption = (
            "mean, 95% band and the first draws, and the volume below the threshold in "
            f"{len(volumes):,} draws."
        )
        yield style.picture_of(result, detail, "simulation", caption, figure)
