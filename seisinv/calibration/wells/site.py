"""One well beside its seismic: the horizons at it, and the windows in which it may tie."""

from dataclasses import dataclass, replace

import numpy as np

from seisinv import limits
from seisinv.calibration.tie.search import Match, TieData, search_windows
from seisinv.calibration.wells.logs import TimeLog
from seisinv.calibration.wells.path import WellPath, follow, stated_row
from seisinv.calibration.wells.times import TimedWell, read_well
from seisinv.calibration.wells.warp import NO_WARP, Warp
from seisinv.config.files import Window
from seisinv.config.schema import Settings
from seisinv.config.wells import Well
from seisinv.core.arrays import Array, Mask
from seisinv.errors import ConfigError, InputError
from seisinv.io.traces import TraceFile
from seisinv.model.axis import Span
from seisinv.model.background import guide_picks
from seisinv.model.survey_settings import Untied
from seisinv.survey.layout import frame_between
from seisinv.survey.picks import window_picks

FEWEST_SAMPLES = 40
_SHORTEST_SEARCHED, _LONGEST_WINDOW, _LONGEST_SEARCH = 64, 500, 1000
"""In samples. One wavelet serves no longer window."""
_SHORTER = 0.72
"""Each length of window over the last."""
_MAX_SHIFT_MS, _MAX_SHIFT_FROM_SEA_LEVEL_MS = 40.0, 120.0
_SONIC_DRIFT = 0.05
"""How far the sonic may drift, as a share of the time since the last known one."""


@dataclass(frozen=True)
class Horizons:
    """Picks at every trace, read once for all wells."""

    window: Array | None
    guides: Array
    """Those of `prior.horizons`, (traces, horizons)."""

    @classmethod
    def of(cls, file: TraceFile, settings: Settings) -> "Horizons":
        picks = None if settings.window.horizon is None else window_picks(file, settings)
        return cls(picks, guide_picks(settings, file))


@dataclass(frozen=True)
class WellSite:
    timed: TimedWell
    path: WellPath
    log: TimeLog
    """ln impedance."""
    zone_in_log: Span | None
    horizons: Horizons
    span: Array
    """The seismic's times within which the window lies."""
    is_window_stated: bool
    max_shift: float

    @property
    def well(self) -> Well:
        return self.timed.well

    def zone(self, warp: Warp) -> Span | None:
        """In the seismic's time."""
        if self.zone_in_log is not None:
            return Span(*warp.to_seismic(np.array(self.zone_in_log)).tolist())
        return Span(*self.well.zone_times) if self.well.zone_times else None

    def target(self, warp: Warp) -> Span | None:
        """The zone, or else where the hole meets the window's horizon."""
        zone, picks = self.zone(warp), self.horizons.window
        if zone is not None or picks is None:
            return zone
        times = warp.to_seismic(self.path.times_ms)
        along = np.where(self.path.rows >= 0, picks[self.path.rows], np.nan)
        if np.isnan(along).all():
            raise InputError(
                f"window.horizon has no pick at {self.timed.logs.source}. Pick it there."
            )
        pick = float(along[np.nanargmin(np.abs(along - times))])
        return Span(pick, pick)

    def focus(self, data: TieData, warp: Warp, window: Window) -> Mask | None:
        """Mark the samples that the wavelet is wanted for, or the nearest that the tie has.

        They are those of the window on the horizon, or else of the zone, or else of the window.
        It is `None` if that is the whole tie.
        """
        span, picks = self.target(warp), self.horizons.window
        if window.start is not None and window.end is not None:
            pick = np.nan if picks is None else picks[self.row(warp)]
            if span is None or np.isfinite(pick):
                span = Span(*(np.nan_to_num(pick) + np.array([window.start, window.end])))
        if span is None:
            return None
        outside = np.maximum(np.abs(data.times - np.mean(span)) - np.ptp(span) / 2, 0)
        focus = outside[data.used].min() == outside
        return None if focus[data.used].all() else focus & data.used

    def row(self, warp: Warp) -> int:
        """The trace that stands for the well: the nearest to where it meets its target."""
        target = self.target(warp)
        middle = np.mean(self.span if target is None else target)
        apart = np.abs(warp.to_seismic(self.path.times_ms) - middle)
        return int(self.path.rows[np.where(self.path.rows >= 0, apart, np.inf).argmin()])

    def tie_data(self, times: Array, warp: Warp) -> TieData:
        """Which traces the hole meets, and which samples the log covers, depend on the warp."""
        trace = self.path.seismic(times, warp)
        used = np.isfinite(trace) & self.log.covers(warp.to_log(times))
        return TieData(times, np.nan_to_num(trace), used, self.log, self.max_shift)

    def matches(self, seed: int) -> list[Match]:
        data = self.tie_data(self.span, NO_WARP)
        windows = [slice(0, len(self.span))]
        if not self.is_window_stated:
            windows = _windows(data, self.target(NO_WARP), self.max_shift)
        return search_windows(data, windows, seed)

    def data_for(self, match: Match) -> TieData:
        """A window that was not stated reaches as far as the log does once it is moved."""
        times, step = self.span[match.window], self.log.step
        first, last = times[0], times[-1]
        if not self.is_window_stated:
            moved = np.rint(match.warp.shifts[[0, -1]] / step) * step
            first += moved[0] * (match.window.start == 0)
            last += moved[1] * (match.window.stop == len(self.span))
        data = self.tie_data(np.arange(first, last + step / 2, step), match.warp)
        if data.used.sum() < FEWEST_SAMPLES:
            return self.tie_data(times, NO_WARP)
        return data if self.is_window_stated else data.within(_extent(data.used))


def untied_zone(well: Well, settings: Settings, step: float) -> Untied:
    """Read the thickness of a zone that is given in depth, and its log, from the well's files."""
    timed = read_well(well, settings.text.decimal)
    zone = timed.zone_in_log()
    assert zone is not None
    log, times = timed.in_time(timed.log_impedance(), step), zone.low + step * np.arange(-80, 81)
    times = times[log.covers(times)]
    return Untied(zone.high - zone.low, np.column_stack([times - zone.low, log.at(times)]))


def open_well(well: Well, file: TraceFile, horizons: Horizons, settings: Settings) -> WellSite:
    starts, step = file.times("a well tie")
    if well.x is None:  # A missing place is named before any file is read.
        stated_row(well, file, settings.select)
    timed = read_well(well, settings.text.decimal)
    source, impedance = timed.logs.source, timed.log_impedance()
    record = Span(float(starts.min()), float(starts.max()) + step * (file.samples - 1))
    is_near = (timed.times_ms > record.low - 1000) & (timed.times_ms < record.high + 1000)
    usable = np.isfinite(impedance) & is_near
    logged = np.clip(timed.times_ms[usable], *record)
    if usable.sum() < 2 or np.ptp(logged) < FEWEST_SAMPLES * step:
        raise InputError(
            f"{source} has readings over less than {FEWEST_SAMPLES} samples of the seismic, which "
            f"runs from {record.low:g} to {record.high:g} ms. Check the logs and the time-depth."
        )
    path, stated = follow(timed, file, settings.select), settings.calibration.window
    log = timed.in_time(np.where(usable, impedance, np.nan), step)
    site = WellSite(timed, path, log, timed.zone_in_log(), horizons, logged, bool(stated), 0.0)
    bounds = Span(*stated) if stated else _searched(site, usable, record)
    if bounds.low < record.high and bounds.high > record.low:
        bounds = Span(max(bounds.low, record.low), min(bounds.high, record.high))
    frame = frame_between(Window(*bounds), step, float(starts[path.rows.max()]), bounds)
    limits.require_within(
        frame.samples, limits.TIE_SAMPLES, "Samples in a tie", "Shorten --window."
    )
    span = frame.start_ms + step * np.arange(frame.samples)
    site = replace(site, span=span, max_shift=_max_shift(timed, bounds, settings))
    _require_data(site, bounds)
    return site


def _max_shift(timed: TimedWell, window: Span, settings: Settings) -> float:
    if settings.calibration.max_shift_ms is not None:
        return settings.calibration.max_shift_ms
    middle, known = (window.low + window.high) / 2, timed.known_ms
    by_sonic = max(known.low - middle, middle - known.high, 0.0)
    least = _MAX_SHIFT_FROM_SEA_LEVEL_MS if timed.well.replacement_velocity else _MAX_SHIFT_MS
    return float(round(least + _SONIC_DRIFT * by_sonic))


def _require_data(site: WellSite, bounds: Span) -> None:
    source, data = site.timed.logs.source, site.tie_data(site.span, NO_WARP)
    window = f"{bounds.low:g} to {bounds.high:g} ms"
    covered = site.log.covers(site.span)
    if covered.sum() < FEWEST_SAMPLES:
        raise InputError(
            f"{source} has readings from {site.log.times[0]:.0f} to {site.log.times[-1]:.0f} ms, "
            f"and a tie needs {FEWEST_SAMPLES} samples of them within the window, {window}. "
            "Move or widen --window."
        )
    if np.ptp(site.log.at(site.span[covered])) < 1e-6:
        raise InputError(
            f"The logs of {source} do not vary from {window}, so they reflect nothing. Name other "
            "curves with --sonic and --density, or give another --window."
        )
    if data.used.sum() < FEWEST_SAMPLES or not np.ptp(data.trace[data.used]):
        raise InputError(
            f"The trace at {source} is unusable from {window}: dead, muted, constant, not finite "
            "or not recorded. Choose one beside it, or another --window."
        )
    zone = site.zone(NO_WARP)
    slack = site.max_shift if site.zone_in_log else 0.0
    if zone and not bounds.low - slack <= zone.low <= zone.high <= bounds.high + slack:
        where = f"the tie's window, {window}. Widen --window"
        if not site.is_window_stated:
            where = (
                f"the times that both log and seismic cover, {window}. Check it and the time-depth"
            )
        raise ConfigError(
            f"The zone in {source}, {zone.low:g} to {zone.high:g} ms, is not inside {where}."
        )


def _searched(site: WellSite, usable: Mask, record: Span) -> Span:
    """Where both sonic and density were logged, if that will do, and else where the sonic was."""
    times, density, step = site.timed.times_ms, site.timed.logs.density, site.log.step
    target, logged = site.target(NO_WARP), np.clip(times[usable], *record)
    if density is not None:
        both = np.clip(times[usable & np.isfinite(density)], *record)
        is_long = len(both) and np.ptp(both) > 2 * FEWEST_SAMPLES * step
        if is_long and (target is None or both[0] <= target.low <= target.high <= both[-1]):
            logged = both
    low, high = float(logged[0]), float(logged[-1])
    length = min(high - low, _LONGEST_SEARCH * step)
    start = float(np.clip(np.mean(target or (low, high)) - length / 2, low, high - length))
    return Span(round(start, 3), round(start + length, 3))


def _extent(used: Mask) -> slice:
    return slice(int(used.argmax()), len(used) - int(used[::-1].argmax()))


def _windows(data: TieData, target: Span | None, slack: float) -> list[slice]:
    """Overlapping windows of several lengths. Each holds the target, as far as the log does."""
    extent = _extent(data.used)
    longest = min(extent.stop - extent.start, _LONGEST_WINDOW)
    lengths = np.rint(longest * _SHORTER ** np.arange(5)).astype(int)
    windows = []
    for length in lengths[(lengths >= _SHORTEST_SEARCHED) | (lengths == longest)].tolist():
        spare = extent.stop - extent.start - length
        firsts = np.linspace(0, spare, int(np.ceil(3 * spare / length)) + 1) + extent.start
        windows += [slice(first, first + length) for first in firsts.astype(int).tolist()]
    windows = [each for each in windows if data.used[each].sum() >= FEWEST_SAMPLES] or [extent]
    if target is None:
        return windows
    top, base = np.clip([target.low - slack, target.high + slack], *data.times[extent][[0, -1]])
    holding = [
        each for each in windows if data.times[each][0] <= top and base <= data.times[each][-1]
    ]
    return holding or [extent]
