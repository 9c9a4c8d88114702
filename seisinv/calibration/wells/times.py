"""A well from its own files: its logs, the time of each reading, and its zone."""

from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from seisinv.calibration.wells import logs as log_tools
from seisinv.calibration.wells.logs import TimeLog
from seisinv.calibration.wells.warp import Warp
from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.errors import ConfigError, InputError
from seisinv.io.wells.borehole import Borehole
from seisinv.io.wells.logs import Logs, read_logs
from seisinv.io.wells.time_depth import read_time_depth
from seisinv.io.wells.tops import read_tops
from seisinv.model.axis import Span

_SPIKE_M = 2.0


@dataclass(frozen=True)
class TimedWell:
    well: Well
    logs: Logs
    borehole: Borehole
    down_m: Array
    """The vertical depth of each reading."""
    times_ms: Array
    """Of each reading, before any tie; NaN where it is unknown."""
    known_ms: Span
    """The times that were given. Beyond them there is only the sonic."""
    time_origin: str
    decimal: str | None = None

    def log_impedance(self) -> Array:
        logs = self.logs
        if logs.velocity is not None:
            density = None if logs.density is None else np.log(logs.density)
            return log_tools.log_impedance(np.log(logs.velocity), density)
        if logs.impedance is None:
            raise InputError(
                f"{logs.source} has no sonic, velocity or impedance curve with readings. "
                "If it goes by an unusual name, give that with --sonic NAME."
            )
        return np.log(logs.impedance)

    def in_time(self, readings: Array, step_ms: float) -> TimeLog:
        """Any curve in the well's own time, at the resolution of samples `step_ms` apart."""
        return TimeLog.from_readings(self.times_ms, readings, step_ms)

    def on_seismic_axis(self, readings: Array, warp: Warp, times_ms: Array) -> Array:
        """Any curve at evenly spaced times of the seismic, with NaN where it was not logged."""
        log, at = self.in_time(readings, times_ms[1] - times_ms[0]), warp.to_log(times_ms)
        return np.where(log.covers(at), log.at(at), np.nan)

    def at_times(self, readings: Array, times_ms: Array) -> Array:
        """A smooth curve, such as a depth, at the well's own times."""
        known = np.isfinite(self.times_ms)
        return np.interp(times_ms, self.times_ms[known], readings[known])

    def zone_in_log(self) -> Span | None:
        """In the well's own time, if it is given by depths or tops."""
        well, logs = self.well, self.logs
        if well.zone_depth is not None:
            down = self.borehole.down(np.abs(well.zone_depth) * logs.metres_per_unit)
            named = "zone_depth [{:g}, {:g}]".format(*well.zone_depth)
        elif well.zone_tops is not None and well.tops is not None and well.tops.path:
            tops = read_tops(well.tops.path, logs, self.decimal)
            depths = np.array([tops.depth_m(name) for name in well.zone_tops])
            down = self.borehole.down(depths, tops.kind, tops.source)
            named = "the zone between its tops, {:g} to {:g} m,".format(*depths)
        else:
            return None
        known = np.isfinite(self.times_ms) & np.isfinite(self.log_impedance())
        logged = self.down_m[known]
        if not len(logged) or not logged[0] - 1 <= down[0] < down[1] <= logged[-1] + 1:
            shown = logs.depth_m[known if len(logged) else slice(None)] / logs.metres_per_unit
            raise ConfigError(
                f"In {logs.source}, {named} is not within the logs, which run from {shown[0]:g} to "
                f"{shown[-1]:g} {logs.depth_unit}. Give the top first, as a depth and not in ms."
            )
        return Span(*np.interp(down, logged, self.times_ms[known]).tolist())


def _despiked(logs: Logs) -> Logs:
    width = 2 * int(np.clip(_SPIKE_M / 2 / (np.median(np.diff(logs.depth_m)) or 1), 2, 25)) + 1

    def cleaned(values: Array | None) -> Array | None:
        return None if values is None else np.exp(log_tools.despiked(np.log(values), width))

    return changed(
        logs,
        velocity=cleaned(logs.velocity),
        shear_velocity=cleaned(logs.shear_velocity),
        density=cleaned(logs.density),
        impedance=cleaned(logs.impedance),
    )


def _require_consistent(well: Well) -> None:
    zones = [key for key in ("zone", "zone_depth", "zone_tops") if getattr(well, key) is not None]
    if len(zones) > 1:
        raise ConfigError(f"{well.las} has both {zones[0]} and {zones[1]}. Keep one of them.")
    depths = well.zone_depth and tuple(map(abs, well.zone_depth))
    for key, edges in (("zone", well.zone_times), ("zone_depth", depths)):
        if edges is not None and edges[0] >= edges[1]:
            raise ConfigError(
                f"{well.las} has {key} [{edges[0]:g}, {edges[1]:g}]. Give the top first, and then "
                "a deeper base."
            )
    has_tops = well.tops is not None and well.tops.path is not None
    if has_tops != (well.zone_tops is not None):
        raise ConfigError(
            f"{well.las} has only one of tops and zone_tops. Give the file with --tops FILE, and "
            "the two names in it with --zone-tops TOP BASE."
        )
    if (well.x is None) != (well.y is None):
        raise ConfigError(f"{well.las} has only one of x and y. Give both.")


def read_well(well: Well, decimal: str | None) -> TimedWell:
    if well.las.path is None:
        raise ConfigError("calibration.wells.las must name a LAS file. Give its path.")
    _require_consistent(well)
    # With a second file, `time` names a curve of that one.
    own = replace(well, time=None) if well.time_depth else well
    logs = _despiked(read_logs(well.las.path, own))
    known = read_time_depth(logs, well, decimal)
    down = known.borehole.down(logs.depth_m)
    times = log_tools.reading_times(down, logs.velocity, known.depth_m, known.time_ms)
    is_assumed = logs.depth_kind == "md" and well.deviation is None and "TVD" in known.origin
    origin = known.origin + (", for a vertical well" if is_assumed else "")
    given = Span(*known.time_ms[[0, -1]])
    return TimedWell(well, logs, known.borehole, down, times, given, origin, decimal)
