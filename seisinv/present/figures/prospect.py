"""Figures of a prospect: its map, the range of its volume, and sections through wells and site."""

from collections.abc import Iterator

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter
from matplotlib.transforms import Affine2D

from seisinv.core.depth import to_metres
from seisinv.present.figures import style
from seisinv.present.figures.style import (
    BLUE,
    EMPTY,
    GREEN,
    GREY,
    INK,
    ORANGE,
    SKY,
    YELLOW,
    Picture,
)
from seisinv.present.numbers import short
from seisinv.results.prospect import MarkedSection, Marker, ProspectResult
from seisinv.survey.lattice import Lattice

_MOST_CELLS = 700
_HALO = [withStroke(linewidth=2.5, foreground="white")]


def prospect(result: ProspectResult) -> Iterator[Picture]:
    if result.lattice is not None and result.lattice.is_cube:
        yield _map(result, result.lattice)
    if result.record["volume_q90_m3"]:
        yield _volume(result)
    for number, marked in enumerate(result.sections, start=1):
        yield _section(marked, number)


def _map(result: ProspectResult, lattice: Lattice) -> Picture:
    shown, stride = result.map, -(-max(lattice.shape) // _MOST_CELLS)
    # From column and row to the map. With no coordinates, the map is in line numbers.
    matrix = np.diag([lattice.crosslines.step, lattice.inlines.step, 1.0])
    matrix[:2, 2] = lattice.crosslines.first, lattice.inlines.first
    if lattice.steps is not None and lattice.origin is not None:
        matrix[:2] = np.column_stack([lattice.steps[1], lattice.steps[0], lattice.origin])
    to_map, (height, width) = Affine2D(matrix), lattice.shape
    outline = to_map.transform([(x, y) for x in (-0.5, width - 0.5) for y in (-0.5, height - 0.5)])
    size = np.ptp(outline, axis=0)
    figure, (ax,) = style.panels(1, 1, 1.3 + 7.3 * float(np.clip(size[1] / size[0], 0.35, 1.05)))
    on_map, thickness = to_map + ax.transData, shown.thickness_m[::stride, ::stride]
    image = ax.imshow(
        thickness,
        cmap=mpl.colormaps["YlGnBu"].with_extremes(bad=EMPTY),
        vmin=0,
        vmax=float(np.nanmax(thickness, initial=max(_break_even_m(result), 1))),
        origin="lower",
        extent=(-0.5, width - 0.5, -0.5, height - 0.5),
        transform=on_map,
    )
    figure.colorbar(image, ax=ax, label="Expected thickness (m)", shrink=0.8)
    if min(thickness.shape) > 1 and np.nanmax(thickness, initial=0) > _break_even_m(result):
        columns, rows = (np.arange(0, count, stride) for count in (width, height))
        levels = [_break_even_m(result)]
        ax.contour(
            columns, rows, thickness, levels, colors=ORANGE, linewidths=1.8, transform=on_map
        )
        ax.plot([], [], color=ORANGE, lw=1.8, label="Worth drilling")
    if shown.polygon is not None:
        corners = np.vstack([shown.polygon, shown.polygon[:1]])
        ax.plot(*corners.T, color=INK, ls="--", lw=1.4, label="Polygon")

    def mark(
        rows: list[int], names: list[str], label: str, offset: tuple[int, int], **look: object
    ) -> None:
        if rows:
            points = to_map.transform(np.column_stack(np.divmod(lattice.cells[rows], width)[::-1]))
            ax.plot(*points.T, ls="", mec=INK, label=label, **look)  # type: ignore[arg-type]
            for name, point in zip(names, points, strict=True):
                ax.annotate(
                    name, point, offset, textcoords="offset points", size=11, path_effects=_HALO
                )

    wells, sites = shown.wells, result.tables["sites"]
    names = [style.literal(each.name) for each in wells]
    mark([each.row for each in wells], names, "Well", (7, -13), marker="o", ms=8, mfc="white")
    rows_of_sites, numbers = (sites["trace_number"] - 1).tolist(), list(map(str, sites["site"]))
    mark(rows_of_sites, numbers, "Site, by rank", (7, 6), marker="*", ms=15, mfc=YELLOW)
    low, high = outline.min(axis=0) - 0.02 * size, outline.max(axis=0) + 0.02 * size
    labels = ("x", "y") if lattice.steps is not None else ("Crossline", "Inline")
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), xlabel=labels[0], ylabel=labels[1])
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(StrMethodFormatter("{x:.0f}"))
        axis.set_major_locator(MaxNLocator(5))
    if lattice.metres_per_unit:
        _scale_bar(ax, size[0] * lattice.metres_per_unit, lattice.metres_per_unit)
    if ax.get_legend_handles_labels()[0]:
        style.legend(figure, ax)
    caption = "Expected thickness of reservoir. Inside the orange line it beats the break-even."
    return Picture("map", f"{caption} Grey has no result.", figure)


def _break_even_m(result: ProspectResult) -> float:
    break_even = result.break_even
    return to_metres(break_even.thickness / break_even.per_axis_unit, result.model.velocity or 0)


def _scale_bar(ax: Axes, width_m: float, metres_per_unit: float) -> None:
    power = 10 ** np.floor(np.log10(width_m / 5))
    length = max(each * power for each in (1, 2, 5) if each * power <= width_m / 5)
    x, y = ax.transLimits.inverted().transform((0.04, 0.04))
    ax.plot([x, x + length / metres_per_unit], [y, y], color=INK, lw=4, solid_capstyle="butt")
    text = f"{length / 1000:g} km" if length >= 1000 else f"{length:g} m"
    ax.annotate(text, (x, y), (0, 6), textcoords="offset points", size=11, path_effects=_HALO)


def _volume(result: ProspectResult) -> Picture:
    curve, sources, record = result.tables["exceedance"], result.tables["sources"], result.record
    figure, (upper, lower) = style.panels(2, 1, 6, sharex=True, height_ratios=[3, 2])
    upper.plot(curve["volume_m3"] / 1e6, curve["chance"], color=BLUE, lw=2.2)
    for name, level in (("Low", 10), ("Middle", 50), ("High", 90)):
        point = record[f"volume_q{level}_m3"] / 1e6, 1 - level / 100
        upper.plot(*point, "o", color=INK)
        upper.annotate(
            f"{name}: {short(point[0])}", point, (8, 4), textcoords="offset points", size=11
        )
    if (minimum := result.digest["minimum_volume_m3"]) is not None:
        upper.axvline(minimum / 1e6, color=ORANGE, ls="--", label="Minimum for success")
        upper.legend(loc="upper right")
    upper.set(title="The chance of more than a given volume", ylim=(0, 1.03), ylabel="Chance")
    upper.yaxis.set_major_formatter(PercentFormatter(1))
    low, high = (sources[f"volume_q{level}_m3"] / 1e6 for level in (10, 90))
    names = [name.capitalize() for name in sources["source"]]
    lower.barh(names, high - low, 0.6, low, color=SKY, edgecolor=BLUE)
    lower.invert_yaxis()
    lower.set(
        title="Low to high, with one uncertainty at a time", xlabel="Gross rock volume (million m³)"
    )
    return Picture("volume", "The range of the volume, and what makes it wide.", figure)


def _section(marked: MarkedSection, number: int) -> Picture:
    section, fields = marked.section, marked.section.fields
    figure, (ax,) = style.panels(1, 1, 4.2)
    data, along = section.panels["data"], section.along
    times = section.start + section.step * np.arange(data.shape[1])
    largest = np.nanquantile(np.abs(data), 0.995) or 1
    grey = mpl.colormaps["gray"].with_extremes(bad="white")
    ax.pcolormesh(along, times, data.T, cmap=grey, vmin=-largest, vmax=largest, shading="nearest")
    likely = np.where(fields["p_no_zone"] < 0.5, 1, np.nan)
    top, base = fields["mean_top"] * likely, fields["mean_base"] * likely
    ax.fill_between(along, top, base, color=YELLOW, alpha=0.3, lw=0, label="Reservoir")
    ax.plot(along, np.column_stack([top, base]), color=YELLOW, lw=1.3)
    known = times[np.isfinite(data).any(axis=0)]
    ax.set(ylim=(known[-1], known[0]), xlabel=section.along_label, ylabel="Two-way time (ms)")
    for marker in marked.markers:
        _marker(ax, marker, 0.05 * np.ptp(along))
    ax.set_xlim(along[0], along[-1])
    style.legend(figure, ax)
    names = " and ".join(each.name for each in marked.markers)
    return Picture(f"section-{number}", f"Through {names}, on {section.title}.", figure)


def _marker(ax: Axes, marker: Marker, width: float) -> None:
    ax.axvline(marker.along, color=GREY if marker.is_well else ORANGE, lw=1.5, path_effects=_HALO)
    place = marker.along, 1.01
    ax.text(*place, style.literal(marker.name), ha="center", transform=ax.get_xaxis_transform())
    if marker.log is not None:
        times, values = marker.log.T[:2]
        swing = (values - np.median(values)) / (np.ptp(values) or 1) * 2 * width
        ax.plot(
            marker.along + swing,
            times,
            color=BLUE,
            lw=1.2,
            path_effects=_HALO,
            label="Impedance log",
        )
    if marker.zone_ms is not None:
        ax.plot(
            [marker.along] * 2,
            marker.zone_ms,
            color=GREEN,
            lw=5,
            solid_capstyle="butt",
            label="Reservoir in the well",
        )
