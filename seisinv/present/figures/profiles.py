"""Figures of profiles: mean, band and draws; covariances; the exceedance volume."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes

from seisinv.present.figures import style
from seisinv.present.figures.style import BLUE, GREY, INK, ORANGE, SERIES, Picture
from seisinv.results.base import Detail, Result
from seisinv.results.inversion import (
    PosteriorResult,
    SimulationResult,
)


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


def posterior(result: PosteriorResult) -> Iterator[Picture]:
    for detail in result.details:
        table = detail.tables["profile"]
        if result.averages_zones:
            figure, axes = style.panels(2, 1, 5.8, sharex=True, height_ratios=[3, 1])
            axes[1].fill_between(
                table["position"], table["p_in_zone"], step="mid", color=BLUE, lw=0
            )
            axes[1].set(
                ylim=(0, 1.02),
                ylabel="P(in the zone)",
                xlabel=style.position_label(result),
                xmargin=0,
            )
        else:
            figure, axes = style.panels(1, 1, 4.4)
        _band(axes[0], result, detail, "Posterior")
        axes[0].label_outer()
        style.legend(figure, axes[0])
        averaged = ", averaged over zones" if result.averages_zones else ""
        caption = f"the posterior mean{averaged}, its pointwise 95% band and five draws."
        yield style.picture_of(result, detail, "profile", caption, figure)
    if result.details:
        figure, axes = style.panels(1, 2, 4.2)
        matrices = {
            "Prior covariance": result.arrays["prior_covariance"],
            "Posterior covariance": result.arrays["posterior_covariance"],
        }
        positions = result.details[0].tables["profile"]["position"]
        style.covariances(figure, axes, matrices, positions, style.position_label(result))
        caption = (
            "Prior and posterior covariance with no zone, on one scale. Neither depends on the "
            "trace."
        )
        yield Picture("covariance", caption, figure)


def simulate(result: SimulationResult) -> Iterator[Picture]:
    for detail in result.details:
        record = detail.record
        figure, (left, right) = style.panels(1, 2, 4.4, width_ratios=[5, 3])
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
        right.axvline(record["volume_mean"], color=BLUE, lw=2, label="Exact mean volume")
        right.axvline(
            record["volume_of_mean"],
            color=ORANGE,
            lw=2,
            ls="--",
            label="Volume of the mean profile",
        )
        right.set(
            title="Exceedance volume",
            xlabel="Volume below the threshold",
            ylabel="Share of draws",
        )
        style.legend(figure, left, right)
        caption = (
            "mean, 95% band and the first draws, and the volume below the threshold in "
            f"{len(volumes):,} draws."
        )
        yield style.picture_of(result, detail, "simulation", caption, figure)
