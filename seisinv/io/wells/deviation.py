"""The path of a well, from a deviation survey by minimum curvature."""

from dataclasses import dataclass

import numpy as np

from seisinv.config.values import Source
from seisinv.core.arrays import Array, Indices
from seisinv.errors import InputError
from seisinv.io.wells.logs import Logs
from seisinv.io.wells.tables import DepthKind, WellTable, metres_in, read_well_table, unit_of

_FAR_M = 1e5
"""The path runs straight on for this long past its last station."""

_STEP_M = 2.0
_STEEPEST_DOGLEG = 60
"""Degrees in 30 m. No pipe bends so, but a column taken for another seems to."""


@dataclass(frozen=True)
class Borehole:
    """Points along the hole in m, from the rig floor. By default it is vertical."""

    logs: Logs
    kb_m: float | None
    measured: Array
    position: Array
    """(points, 3): east, north and down."""

    @classmethod
    def vertical(cls, logs: Logs, kb_m: float | None) -> "Borehole":
        return cls.without_azimuth(logs, kb_m, np.zeros(1), np.zeros(1))

    @classmethod
    def without_azimuth(
        cls, logs: Logs, kb_m: float | None, measured: Array, down: Array
    ) -> "Borehole":
        """From pairs of measured and vertical depth."""
        slope = np.ptp(down[-2:]) / np.ptp(measured[-2:]) if len(down) > 1 else 1.0
        measured = np.r_[measured[0] - _FAR_M, measured, measured[-1] + _FAR_M]
        down = np.r_[down[0] - _FAR_M, down, down[-1] + slope * _FAR_M]
        return cls(logs, kb_m, measured, np.outer(down, [0, 0, 1]))

    def down(self, depths: Array, kind: DepthKind | None = None, source: str = "") -> Array:
        """Vertical depths from the logs' own datum. By default `depths` are of the logs' kind."""
        kind = kind or self.logs.depth_kind
        if kind == "md":
            depths = np.interp(depths, self.measured, self.position[:, 2])
        is_subsea = kind == "tvdss"
        if is_subsea == (self.logs.depth_kind == "tvdss"):
            return depths
        if self.kb_m is None:
            raise InputError(
                f"{source} has depths in {kind.upper()} and {self.logs.source} in "
                f"{self.logs.depth_kind.upper()}, which differ by the height of the rig floor "
                "above sea level. Give that in m with --kb, or as the well's kb_m."
            )
        return depths + self.kb_m if is_subsea else depths - self.kb_m

    def offsets(self, down: Array) -> Array:
        """(points, 2): east and north of the wellhead, where the hole first gets so deep."""
        if not self.position[:, :2].any():
            return np.zeros((len(down), 2))
        deepest = np.maximum.accumulate(self.down(self.position[:, 2], "tvd", "The deviation"))
        return np.column_stack([np.interp(down, deepest, each) for each in self.position.T[:2]])


def minimum_curvature(measured: Array, inclination: Array, azimuth: Array) -> tuple[Array, Array]:
    """Measured depths every few metres, and (east, north, down) there. Angles are in radians.

    Between stations the hole is a circular arc. With tangents `a` and `b` an angle `β` apart, a
    share `s` of an arc of length `L` leads to

        L [(cos((1 − s) β) − cos β) a + (1 − cos(s β)) b] / (β sin β).
    """
    sideways = np.sin(inclination)
    tangents = np.column_stack(
        [sideways * np.sin(azimuth), sideways * np.cos(azimuth), np.cos(inclination)]
    )
    lengths, turns = np.diff(measured), np.maximum(_turns(tangents), 1e-4)

    def along(arc: Indices, share: Array) -> Array:
        turn = turns[arc]
        scale = lengths[arc] / (turn * np.sin(turn))
        first, second = np.cos((1 - share) * turn) - np.cos(turn), 1 - np.cos(share * turn)
        return (scale * (first * tangents[arc].T + second * tangents[arc + 1].T)).T

    whole = along(np.arange(len(lengths)), np.ones(len(lengths)))
    starts = np.cumsum(whole, axis=0) - whole
    points = np.union1d(measured, np.arange(measured[0], measured[-1], _STEP_M))
    arcs = np.minimum(np.searchsorted(measured, points, "right"), len(lengths)) - 1
    position = starts[arcs] + along(arcs, (points - measured[arcs]) / lengths[arcs])
    beyond = position[-1] + _FAR_M * tangents[-1]
    return np.append(points, points[-1] + _FAR_M), np.vstack([position, beyond])


def _turns(tangents: Array) -> Array:
    chords = np.linalg.norm(np.diff(tangents, axis=0), axis=1)
    return 2 * np.arcsin(np.minimum(chords / 2, 1))


def _columns(table: WellTable) -> list[int]:
    named = [table.depth_columns().get("md"), table.column("inc|dev|drift"), table.column("az")]
    found = [column for column in named if column is not None]
    if len(found) == 3:
        return found
    if table.values.shape[1] != 3 or table.names:
        raise InputError(
            f"{table.source} has {table.values.shape[1]} columns, and no headings MD, INC and AZI. "
            "A deviation survey needs measured depth, inclination and azimuth: head them so."
        )
    return [0, 1, 2]


def read_deviation(given: Source, logs: Logs, kb_m: float | None, decimal: str | None) -> Borehole:
    """Depths are in the unit of their heading, or else of the logs. Angles are in degrees."""
    table = read_well_table(given, "deviation", decimal, logs.name)
    columns = _columns(table)
    units = [unit_of(table.names[column]) if table.names else "" for column in columns]
    scales = [metres_in(units[0]) or logs.metres_per_unit]
    scales += [1.0 if unit == "rad" else np.pi / 180 for unit in units[1:]]
    rows = table.values[:, columns] * scales
    rows[rows[:, 1] == 0, 2] = 0  # A vertical hole has no azimuth, and may be given none.
    impossible = ~np.isfinite(rows).all(axis=1) | (rows[:, 1] < 0) | (rows[:, 1] > np.radians(130))
    impossible |= (rows[:, 0] < 0) | (rows[:, 0] > _FAR_M)
    if impossible.any():
        raise InputError(
            f"{table.source}, line {table.lines[impossible.argmax()]}: a station needs a measured "
            "depth, an inclination from 0° to 130°, and an azimuth. Check the row, and head the "
            "columns MD, INC and AZI if they are in another order."
        )
    rows = np.vstack([rows, np.zeros(3)])  # The hole starts straight down from the rig floor.
    measured, inclination, azimuth = rows[np.unique(rows[:, 0], return_index=True)[1]].T
    if measured[-1] < logs.depth_m[0] or len(measured) < 2:
        raise InputError(
            f"{table.source} ends at {measured[-1]:g} m, above the logs of {logs.source}, which "
            f"start at {logs.depth_m[0]:g} m. Check that it is this well's, and state its unit "
            "in a heading such as MD (m)."
        )
    doglegs = np.degrees(np.abs(np.diff(inclination))) * 30 / np.maximum(np.diff(measured), 10)
    if doglegs.max() > _STEEPEST_DOGLEG:
        raise InputError(
            f"{table.source}: the inclination changes by {doglegs.max():.0f}° in 30 m near "
            f"{measured[doglegs.argmax()]:g} m, which no hole does. Check that row, and head the "
            "columns MD, INC and AZI if they are in another order."
        )
    return Borehole(logs, kb_m, *minimum_curvature(measured, inclination, azimuth))
