"""One well beside its trace: the logs in time, the window, and the zone if it is given."""

from dataclasses import dataclass
from dataclasses import replace as changed

import numpy as np
from msgspec.structs import replace

from seisinv import limits
from seisinv.calibration import logs as log_tools
from seisinv.calibration.logs import TimeLog
from seisinv.calibration.tie import TieData
from seisinv.config.files import Window
from seisinv.config.schema import Select, Settings
from seisinv.config.wells import Well
from seisinv.core.arrays import Array, Mask
from seisinv.errors import ConfigError, InputError
from seisinv.io.horizons import read_horizon
from seisinv.io.time_depth import read_time_depth
from seisinv.io.traces import TraceFile
from seisinv.io.wells import Logs, read_logs
from seisinv.survey.background import NO_MEAN
from seisinv.survey.blocks import blocks_of
from seisinv.survey.layout import Status, Survey, lay_out, nearest_sample, selected_rows
from seisinv.survey.picks import picks_at_traces

FEWEST_SAMPLES = 40
_DEFAULT_SAMPLES = 500
_SPIKE_M = 2.0


@dataclass(frozen=True)
class WellSite:
    well: Well
    logs: Logs
    times_ms: Array
    """Of the logs' readings, before any shift."""
    survey: Survey
    """The well's trace alone, with the tie's window."""
    data: TieData
    pick_ms: float | None
    """The horizon at the well, at the nearest sample."""
    zone_ms: tuple[float, float] | None
    """From `zone_depth`, before any shift."""

    @property
    def start_ms(self) -> float:
        return self.survey.frame.start_ms

    def zone(self, shift: float, step_ms: float) -> tuple[float, float] | None:
        """Top and base in samples from the window's first, in the seismic's time."""
        bounds, moved = (self.well.zone_times, 0.0) if self.well.zone else (self.zone_ms, shift)
        if bounds is None:
            return None
        top, base = ((each - self.start_ms) / step_ms + moved for each in bounds)
        if not 0 <= top < base <= len(self.data.trace) - 1:
            raise ConfigError(
                f"The zone in {self.logs.source}, {bounds[0]:g} to {bounds[1]:g} ms, is not inside "
                "the tie's window. Give its top first, or widen --window."
            )
        return top, base


def despiked(logs: Logs) -> Logs:
    width = 2 * int(np.clip(_SPIKE_M / 2 / (np.median(np.diff(logs.depth_m)) or 1), 2, 25)) + 1

    def cleaned(values: Array | None) -> Array | None:
        return None if values is None else np.exp(log_tools.despiked(np.log(values), width))

    velocity, density, impedance = map(cleaned, (logs.velocity, logs.density, logs.impedance))
    return changed(logs, velocity=velocity, density=density, impedance=impedance)


def log_impedance(logs: Logs) -> Array:
    if logs.velocity is not None:
        density = None if logs.density is None else np.log(logs.density)
        return log_tools.log_impedance(np.log(logs.velocity), density)
    if logs.impedance is None:
        raise InputError(
            f"{logs.source} has no sonic, velocity or impedance curve with readings. "
            "If it goes by an unusual name, give that with --sonic NAME."
        )
    return np.log(logs.impedance)


def _locate(well: Well, file: TraceFile, settings: Settings) -> int:
    select = settings.select
    if (well.trace, well.inline, well.crossline) != (None, None, None):
        lines = (None if line is None else (line, line) for line in (well.inline, well.crossline))
        select = Select(well.trace, *lines)
    rows = selected_rows(file, select)
    if len(rows) > 1:
        raise ConfigError(
            f"{len(rows):,} traces of {file.source} could be the one at {well.las}. Say where the "
            "well is with --inline and --crossline, or --trace; for several wells, use --at."
        )
    return int(rows[0])


def _pick(file: TraceFile, row: int, settings: Settings) -> float | None:
    window = settings.window
    if window.horizon is None:
        return None
    horizon = read_horizon(window.horizon, window, settings.text.decimal, file)
    pick = picks_at_traces(horizon, file, window.horizon_unit)[row]
    if np.isnan(pick):
        raise InputError(f"{horizon.source} has no pick at the well. Pick it there.")
    starts, step = file.times("a horizon")
    return float(starts[row] + nearest_sample(pick, starts[row], step) * step)


def _timed_logs(well: Well, settings: Settings) -> tuple[Logs, Array]:
    if well.las.path is None:
        raise ConfigError("calibration.wells.las must name a LAS file. Give its path.")
    # With a second file, `time` names a curve of that one.
    own = replace(well, time=None) if well.time_depth else well
    logs = despiked(read_logs(well.las.path, own))
    known = read_time_depth(logs, well, settings.text.decimal)
    down = known.borehole.down(logs.depth_m)
    return logs, log_tools.reading_times(down, logs.velocity, known.depth_m, known.time_ms)


def _zone_times(well: Well, logs: Logs, times_ms: Array) -> tuple[float, float] | None:
    if well.zone_depth is None:
        return None
    if well.zone is not None:
        raise ConfigError(f"{logs.source} has both zone and zone_depth. Keep one of them.")
    depths = np.multiply(well.zone_depth, logs.metres_per_unit)
    top, base = np.interp(depths, logs.depth_m, times_ms)
    return float(top), float(base)


def logged_thickness_ms(well: Well, settings: Settings) -> float:
    """The two-way thickness of a well's zone from its own files, with no tie; 0 if it has none."""
    zone = well.zone_times
    if zone is None and well.zone_depth is not None:
        zone = _zone_times(well, *_timed_logs(well, settings))
    return 0.0 if zone is None else zone[1] - zone[0]


def open_well(well: Well, file: TraceFile, settings: Settings) -> WellSite:
    starts, step = file.times("a well tie")
    row = _locate(well, file, settings)
    logs, times_ms = _timed_logs(well, settings)
    impedance, pick = log_impedance(logs), _pick(file, row, settings)
    zone_ms = _zone_times(well, logs, times_ms)

    record = starts[row] + step * np.array([0, file.samples - 1])
    usable = np.isfinite(impedance) & (times_ms > record[0] - 1000) & (times_ms < record[1] + 1000)
    if usable.sum() < 2 or np.ptp(times_ms[usable]) < FEWEST_SAMPLES * step:
        raise InputError(
            f"{logs.source} has readings over less than {FEWEST_SAMPLES} samples of the seismic, "
            f"which runs from {record[0]:g} to {record[1]:g} ms. Check the logs and the time-depth."
        )
    target = pick or next((sum(zone) / 2 for zone in (well.zone_times, zone_ms) if zone), None)
    bounds = settings.calibration.window or _logged_window(
        logs, times_ms, usable, record, step, target
    )
    window = Window(start=float(bounds[0]), end=float(bounds[1]))
    survey = lay_out([file], replace(settings, window=window, select=Select(trace=row + 1)))
    limits.require_within(
        survey.frame.samples, limits.TIE_SAMPLES, "Samples in a tie", "Shorten --window."
    )
    batch, status = next(blocks_of(survey, survey.parts[0], NO_MEAN, 1)).load(True)
    if not len(batch):
        reason = Status(status[0]).word.replace("_", " ")
        raise InputError(
            f"The trace at {logs.source} is unusable ({reason}). Choose one beside it."
        )

    log = TimeLog.from_readings(
        (times_ms[usable] - survey.frame.start_ms) / step, impedance[usable]
    )
    data = TieData(batch.values[0], log, log.covers(np.arange(survey.frame.samples)))
    if data.used.sum() < FEWEST_SAMPLES or np.ptp(log.at(np.flatnonzero(data.used))) < 1e-6:
        raise InputError(
            f"{logs.source} has readings from {times_ms[usable][0]:.0f} to "
            f"{times_ms[usable][-1]:.0f} ms, and a tie needs {FEWEST_SAMPLES} samples of varying "
            f"log within the window, {bounds[0]:g} to {bounds[1]:g} ms. Move or widen --window."
        )
    return WellSite(well, logs, times_ms, survey, data, pick, zone_ms)


def _logged_window(
    logs: Logs, times: Array, usable: Mask, record: Array, step: float, target: float | None
) -> tuple[float, float]:
    """Where both sonic and density were logged, cut to a length that one wavelet can serve."""
    logged = times[usable]
    if logs.density is not None:
        both = times[usable & np.isfinite(logs.density)]
        logged = both if len(both) and np.ptp(both) > 2 * FEWEST_SAMPLES * step else logged
    low, high = max(logged[0], record[0]), min(logged[-1], record[1])
    length = min(high - low, _DEFAULT_SAMPLES * step)
    start = np.clip((target or (low + high) / 2) - length / 2, low, high - length)
    return round(float(start), 3), round(float(start + length), 3)
