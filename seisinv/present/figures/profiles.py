"""Figures of profiles: mean, band and draws; covariances; the exceedance volume."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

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


def posterior(result: PosteriorResult) -> Iterator[Picture]:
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
