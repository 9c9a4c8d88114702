"""Calibration with wells: choose their windows, tie them, judge the tie, and give its model."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from seisinv.calibration.priors.layering import TiedLog, WellPrior, fit_prior
from seisinv.calibration.tie import validation
from seisinv.calibration.tie.equations import WellStacks
from seisinv.calibration.tie.fitting import Fitter, Tie
from seisinv.calibration.tie.search import Match, TieData
from seisinv.calibration.tie.tied_wavelet import TiedWavelet, half_turn
from seisinv.calibration.tie.validation import HeldOut, Inversion
from seisinv.calibration.wells.site import Horizons, WellSite, open_well
from seisinv.calibration.wells.warp import Warp
from seisinv.config.schema import Settings
from seisinv.core.arrays import Array, rms
from seisinv.io.traces import TraceFile

Failure = Literal["chance", "shift", "polarity", "holdout", "background"]
StacksAt = Callable[[WellSite, TieData, Warp], WellStacks]

_WINDOWS_TRIED = 3
_NOISE_IS_FITTED = 1.1
"""The posterior takes the noise's colour as known, which makes its sds this much too small."""
_LEAST_GAIN_SD = 0.04
"""A wavelet fitted to a sampled log is about this much stronger than one for sharp edges."""


@dataclass(frozen=True)
class JudgedWell:
    data: TieData
    log: TiedLog
    match: Match
    background: Array
    """In the window, as are the inversions."""
    inversion: Inversion
    held_out: Inversion
    holdout_correlation: float
    holdout_chance: float
    shift_sd: float
    relative_gain: float
    """What this well alone would multiply the shared wavelet by."""
    has_stated_polarity: bool

    @cached_property
    def logged(self) -> Array:
        return np.where(self.data.used, self.log.values[self.log.window], np.nan)

    def error(self, estimate: Array) -> float:
        return rms((estimate - self.logged)[self.data.used])

    @property
    def is_shift_at_limit(self) -> bool:
        """If the true shift lies beyond the search, a false phase makes up for it."""
        return abs(self.log.warp.shift) > 0.995 * self.data.max_shift > 0

    @property
    def failure(self) -> Failure | None:
        """The first test that the tie fails."""
        if not self.match.beats_chance:
            return "chance"
        if self.is_shift_at_limit:
            return "shift"
        if self.holdout_correlation <= self.holdout_chance:
            return "holdout"
        if not self.has_stated_polarity:
            return "polarity"
        if self.error(self.held_out.mean) >= self.error(self.background):
            return "background"
        return None


@dataclass(frozen=True)
class WellTie:
    tie: Tie
    wavelets: list[TiedWavelet]
    """One for each stack."""
    prior: WellPrior
    wells: list[JudgedWell]

    @property
    def wavelet(self) -> TiedWavelet:
        """That of the nearest stack."""
        return self.wavelets[self.tie.prior.nearest]

    @property
    def failures(self) -> int:
        return sum(well.failure is not None for well in self.wells)


def tie_wells(file: TraceFile, stacks_at: StacksAt, settings: Settings) -> WellTie:
    """Search and judge the tie on the one stack of `file`, and fit it to those of `stacks_at`.

    A well whose best window beats chance but fails on held-out data tries its next ones.
    """
    horizons = Horizons.of(file, settings)
    sites = [open_well(well, file, horizons, settings) for well in settings.calibration.wells]
    matches = [site.matches(settings.seed)[:_WINDOWS_TRIED] for site in sites]
    best = None
    while True:
        found = _tie_in(sites, [each[0] for each in matches], stacks_at, settings)
        if best is None or found.failures < best.failures:
            best = found
        retries = [
            each
            for each, well in zip(matches, found.wells, strict=True)
            if well.failure in ("holdout", "background") and len(each) > 1
        ]
        if not retries:
            return best
        for each in retries:
            del each[0]


def _tie_in(
    sites: list[WellSite], matches: list[Match], stacks_at: StacksAt, settings: Settings
) -> WellTie:
    options = settings.calibration
    wells = [site.data_for(match) for site, match in zip(sites, matches, strict=True)]
    fitter = Fitter.of(wells, [match.beats_chance for match in matches], options.polarity)
    may_stretch = options.stretch and options.max_shift_ms != 0
    held_out, stretches = _held_out(fitter, wells, may_stretch)
    stacks = [
        stacks_at(site, well, match.warp)._replace(
            focus=site.focus(well, match.warp, settings.window)
        )
        for site, well, match in zip(sites, wells, matches, strict=True)
    ]
    fitter = fitter._replace(prior=replace(fitter.prior, angles=stacks[0].angles))
    # The uncertainty allows for a stretch even where the data are too few to be given one.
    loose = fitter.fit(stacks, [may_stretch] * len(wells))
    tie = loose if all(stretches) == may_stretch else fitter.fit(stacks, stretches)
    tied = [TiedLog.of(*each) for each in zip(sites, wells, tie.warps, strict=True)]
    prior = fit_prior(tied, settings)
    wavelets = [_wavelet(tie, loose, wells[0].step, n) for n in range(len(tie.prior.angles))]
    judged = []
    for index, (well, log, held) in enumerate(zip(wells, tied, held_out, strict=True)):
        mean = (prior.backgrounds[index] + prior.slow_zones[index])[log.window]
        correlation, chance = held.correlation(settings.seed)
        shift_sd = loose.wells[index].shift_sd(loose.solution)
        moved = tie.warps[index].shift - loose.warps[index].shift
        judged.append(
            JudgedWell(
                data=well,
                log=log,
                match=matches[index],
                background=mean,
                inversion=validation.invert(
                    tie.balanced(index), tie.taps(), tie.noise, mean, prior.with_zones
                ),
                held_out=held.inversion(log.warp, mean, prior.with_zones),
                holdout_correlation=correlation,
                holdout_chance=chance,
                shift_sd=math.hypot(_NOISE_IS_FITTED * shift_sd, moved),
                relative_gain=tie.relative_gain(index),
                has_stated_polarity=_agrees(wavelets[tie.prior.nearest], options.polarity),
            )
        )
    return WellTie(tie, wavelets, prior, judged)


def _held_out(
    fitter: Fitter, wells: list[TieData], may_stretch: bool
) -> tuple[list[HeldOut], list[bool]]:
    """Each well's held-out fits, and whether it is stretched: only if that predicts them better."""
    rigid = validation.hold_out(fitter, wells, may_stretch=False)
    if not may_stretch:
        return rigid, [False] * len(wells)
    loose = validation.hold_out(fitter, wells, may_stretch=True)
    best = [min(pair, key=HeldOut.misfit) for pair in zip(rigid, loose, strict=True)]
    return best, [one is other for one, other in zip(best, loose, strict=True)]


def _wavelet(tie: Tie, loose: Tie, step: float, stack: int) -> TiedWavelet:
    found, stretched = TiedWavelet.of(tie, step, stack), TiedWavelet.of(loose, step, stack)
    gains = [tie.relative_gain(index) for index in np.flatnonzero(tie.weights).tolist()]
    between_wells = float(np.std(gains, ddof=1)) if len(gains) > 1 else 0.0
    gain_sd = max(found.gain_sd, stretched.gain_sd)
    turned = half_turn(found.phase_deg - stretched.phase_deg)
    return replace(
        found,
        phase_sd_deg=math.hypot(_NOISE_IS_FITTED * stretched.phase_sd_deg, turned),
        gain_sd=math.hypot(_NOISE_IS_FITTED * gain_sd, between_wells, _LEAST_GAIN_SD),
    )


def _agrees(wavelet: TiedWavelet, polarity: str | None) -> bool:
    if polarity is None:
        return True
    away = abs(half_turn(wavelet.phase_deg - (0 if polarity == "normal" else 180)))
    return away < 90 + min(2 * wavelet.phase_sd_deg, 30)
