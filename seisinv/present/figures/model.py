"""Figures about the model: its scale, its singular values, and the permutation test."""

from collections.abc import Iterator

import numpy as np

from seisinv.present.figures import style
from seisinv.present.figures.style import BLUE, GREY, INK, ORANGE, Picture
from seisinv.present.figures.zones import grid_map, zone_name
from seisinv.results.base import Result
from seisinv.results.inversion import (
    CheckResult,
    ScaleResult,
    SvdResult,
)

_VECTORS = 5


def scale(result: ScaleResult) -> Iterator[Picture]:
    shape, rate = float(result.prior.shape), float(result.prior.scale)
    for detail in result.details:
        density, by_zone = detail.tables["scale_density"], detail.tables.get("scale_by_zone")
        figure, axes = style.panels(1, 2 if by_zone else 1, 4.4)
        ax, record = axes[0], detail.record
        ax.plot(
            density["s"], density["prior"], color=ORANGE, label=f"Prior IG({shape:g}, {rate:g})"
        )
        label = f"Posterior IG({record['shape']:.4g}, {record['scale']:.4g})"
        ax.plot(density["s"], density["posterior"], color=BLUE, label=label)
        if shape > 1:
            ax.axvline(rate / (shape - 1), color=ORANGE, ls=":", label="Prior mean")
        if np.isfinite(record["mean"]):
            ax.axvline(record["mean"], color=BLUE, ls=":", label="Posterior mean")
        given = "the given zone" if result.is_given_zone else "no zone"
        ax.set(
            title=f"The scale, with {given}",
            xlabel="Scale s, a factor on all variances",
            ylabel="Density",
        )
        ax.set(xlim=(0, density["s"][-1]), ylim=(0, None))
        caption = "prior and posterior density of the scale."
        if by_zone:
            grid_map(
                axes[1],
                result,
                by_zone,
                by_zone["b_model"],
                "$b_M$",
                contours=True,
                cmap="viridis_r",
            )
            axes[1].set_title("Posterior scale parameter by zone")
            b_model = by_zone["b_model"]
            least, most = (
                f"{b_model[at]:.4g} for {zone_name(by_zone, at)}"
                for at in (b_model.argmin(), b_model.argmax())
            )
            caption += (
                f" b_M is smaller where a zone explains more: it runs from {least} to {most}."
            )
        style.legend(figure, ax)
        yield style.picture_of(result, detail, "scale", caption, figure)


def check(result: CheckResult) -> Iterator[Picture]:
    for detail in result.details:
        record, null = detail.record, detail.tables["permutations"]["lag_one_correlation"]
        if record["permutation_p"] is None:
            continue
        figure, (ax,) = style.panels(1, 1, 3.6)
        ax.hist(
            null[np.isfinite(null)],
            100,
            range=(-1, 1),
            color=GREY,
            histtype="stepfilled",
            label="Random orders",
        )
        ax.axvline(record["lag_one_correlation"], color=ORANGE, lw=2, label="Observed")
        if (ordered := record["lag_one_correlation_sorted"]) is not None:
            ax.axvline(ordered, color=BLUE, ls=":", label="Sorted samples")
        ax.set(
            title=f"Permutation test: p = {record['permutation_p']:.2g}",
            xlabel="Lag-one correlation",
            ylabel="Permutations",
        )
        style.legend(figure, ax)
        caption = f"the observed lag-one correlation against those of {len(null):,} random orders."
        yield style.picture_of(result, detail, "permutation", caption, figure)


def _vectors(result: Result, name: str, indices: range) -> Picture:
    figure, axes = style.panels(len(indices), 2, 1 + 1.05 * len(indices), sharex="col", sharey=True)
    for row, index in enumerate(indices):
        for ax, symbol, colour in zip(axes[2 * row :], "uv", (BLUE, ORANGE), strict=False):
            vector = result.arrays[symbol][:, index]
            ax.plot(np.arange(len(vector)) + 1, vector, color=colour, lw=1.1)
            ax.set(ylabel=f"${symbol}_{{{index + 1}}}$", xmargin=0)
    axes[0].set_title("Data vectors u")
    axes[1].set_title("Profile vectors v")
    axes[-2].set_xlabel("Sample of the trace")
    axes[-1].set_xlabel("Sample of the profile")
    remark = (
        "what the data see best"
        if name == "first"
        else "what they see least; for values near zero, only the span is determined"
    )
    return Picture(f"vectors-{name}", f"The {name} singular vectors: {remark}.", figure)


def svd(result: SvdResult) -> Iterator[Picture]:
    values, level = result.arrays["singular_values"], result.arrays["noise_level"]
    index, shown = np.arange(len(values)) + 1, min(_VECTORS, len(values))
    traced = result.details if result.has_traces and result.is_shown_by_trace else []
    figure, (ax,) = style.panels(1, 1, 3.8)
    ax.plot(index, values, "o-", color=BLUE, ms=3, lw=0.8, label="Singular values")
    ax.plot(index, level, color=ORANGE, ls="--", label="Noise sd over prior sd")
    ax.set(title="Singular values of the operator", xlabel="Index", ylabel="Singular value")
    ax.set_yscale("log" if values.any() else "linear")
    style.legend(figure, ax)
    yield Picture(
        "singular-values", "Directions above the dashed line carry more signal than noise.", figure
    )
    yield _vectors(result, "first", range(shown))
    yield _vectors(result, "last", range(len(values) - shown, len(values)))
    for detail in traced:
        table = detail.tables["svd"]
        figure, (upper, lower) = style.panels(2, 1, 5.4, sharex=True)
        upper.plot(index, table["d_tilde"], "o", color=INK, ms=3, label=r"Data $\tilde d = U^T d$")
        fitted = values * table["m_tilde"]
        upper.vlines(
            index, 0, fitted, color=BLUE, lw=2, label=r"Explained part $\lambda\,\tilde m$"
        )
        lower.vlines(
            index,
            0,
            table["m_tilde"],
            color=ORANGE,
            lw=2,
            label=r"Posterior mean $\tilde m = V^T m$",
        )
        for ax in (upper, lower):
            ax.axhline(0, color=GREY, lw=0.6)
        upper.set(title="One scalar equation for each singular value", ylabel="Transformed data")
        lower.set(xlabel="Index", ylabel="Transformed profile")
        style.legend(figure, upper, lower)
        caption = (
            "data and posterior mean in the singular vectors' coordinates. Where the singular "
            "value is small, the data are noise and explain nothing."
        )
        yield style.picture_of(result, detail, "transformed", caption, figure)
