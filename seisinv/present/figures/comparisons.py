"""Figures of what an added uncertainty changes: an unknown common mean, or an unknown scale."""

from collections.abc import Iterator

import numpy as np

from seisinv.present.figures import grids, style
from seisinv.present.figures.style import BLUE, ORANGE, Picture
from seisinv.results.base import Detail
from seisinv.results.inversion import ZonesResult

_TITLES = {
    "mean": ("Fixed common mean", "Uncertain common mean"),
    "scale": ("Fixed scale", "Scale integrated out"),
}


def posteriors(result: ZonesResult, detail: Detail) -> Iterator[Picture]:
    table = detail.tables["zones"]
    for name, (before, after) in _TITLES.items():
        if (fixed := table.get(f"probability_fixed_{name}")) is None:
            continue
        figure, axes = style.sheet("ab", 3.5, bottom=0.55, right=1.0)
        both = {before: fixed, after: table["probability"]}
        shown = grids.probability_maps(both, axes, result, table)
        style.colour_bar(axes[1], shown, "Probability, given a zone")
        caption = (
            "the two posteriors on one scale, zoomed to where the probability is. "
            "The contours enclose at least the stated probability."
        )
        yield style.picture_of(result, detail, f"compare-{name}", caption, figure)


def common_mean(result: ZonesResult) -> Picture:
    added, response = result.model.mean_variance, result.arrays["response_to_constant"]
    prior, data = result.arrays["prior_covariance"], result.arrays["data_covariance"]
    pairs = {
        "Profile": (prior - added, prior),
        "Trace": (data - added * np.outer(response, response), data),
    }
    figure, axes = style.sheet(
        "ab.e;cd.f", 5.2, top=0.35, bottom=0.55, gap=0.7, width_ratios=[5, 5, 0.1, 4]
    )
    for row, (name, matrices) in enumerate(pairs.items()):
        titles = [f"{name}, {kind} mean" for kind in ("fixed", "uncertain")]
        samples = np.arange(len(matrices[0])) + 1
        by_title = dict(zip(titles, matrices, strict=True))
        style.covariances(axes[2 * row : 2 * row + 2], by_title, samples, "Sample")
    reach = 1.2 * max(1, np.abs(response).max())
    curves = [("A constant profile", np.ones(len(prior)), BLUE), ("Its trace", response, ORANGE)]
    for ax, (title, values, colour) in zip(axes[4:], curves, strict=True):
        ax.plot(np.arange(len(values)) + 1, values, color=colour, lw=2)
        ax.set(title=title, xlabel="Sample", xmargin=0, ylim=(-reach, reach))
    variances = ", and ".join(
        f"in the {name.lower()} from {np.diag(fixed).mean():.4g} to {np.diag(wider).mean():.4g}"
        for name, (fixed, wider) in pairs.items()
    )
    caption = (
        "Covariances with a fixed and an uncertain common mean. The average variance goes "
        f"{variances}. The trace of a constant profile is at most {np.abs(response).max():.2g}."
    )
    return Picture("covariances", caption, figure)
