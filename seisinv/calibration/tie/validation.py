"""Is a tie real, and does it help? Judged against chance, and on data that it has not seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seisinv.calibration.tie.equations import WellStacks
from seisinv.calibration.tie.fitting import Fitter, Tie
from seisinv.calibration.tie.search import TieData, surrogates
from seisinv.calibration.wells.warp import Warp
from seisinv.core.arrays import Array, Mask
from seisinv.core.gaussian import LinearModel
from seisinv.core.wavelet import impedance_operator
from seisinv.model.axis import ProfileAxis
from seisinv.model.priors import StationaryNoise, StationaryPrior

_BLOCK_PERIODS = 6
"""The least length of a held-out block, in dominant periods."""


class Inversion(NamedTuple):
    """At each sample of a window."""

    mean: Array
    sd: Array


def invert(
    well: TieData, taps: Array, noise: StationaryNoise, mean: Array, prior: StationaryPrior
) -> Inversion:
    """The trace alone: the log has no part in it."""
    axis = ProfileAxis(len(well.times), len(taps) // 2, step_ms=well.step)
    live = well.used | (well.trace != 0)
    model = LinearModel(
        impedance_operator(taps, axis.samples)[live],
        prior.covariance(axis),
        noise.covariance(axis.samples)[live][:, live],
    )
    padded = np.pad(mean, axis.margin, "edge")
    update = model.whiten(model.residuals(well.trace[None, live], padded)) @ model.loading
    return Inversion(mean + update[0, axis.window], np.sqrt(model.posterior_variance[axis.window]))


@dataclass(frozen=True)
class HeldOut:
    """One well's window in alternate blocks, and for each the tie that has not seen it."""

    index: int
    well: TieData
    in_first: Mask
    ties: tuple[Tie, Tie]

    def _joined(self, parts: list[Array]) -> Array:
        return np.where(self.in_first, *parts)

    def synthetic(self) -> Array:
        return self._joined([tie.synthetics(self.index)[0] for tie in self.ties])

    def misfit(self) -> float:
        return float(np.square(self.well.trace - self.synthetic())[self.well.used].sum())

    def inversion(self, warp: Warp, mean: Array, prior: StationaryPrior) -> Inversion:
        """For comparison with the log under `warp`.

        A tie with another phase has another shift too, and moves log and inversion alike. So each
        wavelet is first moved to agree with `warp` over the blocks that it was fitted to.
        """
        inversions = []
        for tie, is_seen in zip(self.ties, (~self.in_first, self.in_first), strict=True):
            later = (warp.shifts - tie.warps[self.index].shifts)[is_seen].mean() / self.well.step
            inversions.append(invert(self.well, tie.taps(later), tie.noise, mean, prior))
        first, second = inversions
        return Inversion(
            self._joined([first.mean, second.mean]), self._joined([first.sd, second.sd])
        )

    def correlation(self, seed: int) -> tuple[float, float]:
        """Of the synthetic with the trace, and what one unrelated trace in twenty reaches."""
        used = self.well.used
        synthetic, traces = self.synthetic()[used], surrogates(self.well.trace, seed)[:, used]
        synthetic, traces = (
            synthetic - synthetic.mean(),
            traces - traces.mean(axis=1, keepdims=True),
        )
        lengths = np.linalg.norm(traces, axis=1) * np.linalg.norm(synthetic)
        correlations = traces @ synthetic / np.maximum(lengths, 1e-300)
        return float(correlations[0]), float(np.quantile(correlations[1:], 0.95))


def _first_blocks(well: TieData, period: float) -> Mask:
    """Every other block: the halves of a short window, and up to eight in a long one.

    A stretch cannot be carried far beyond the data that it was fitted to, but can across a block.
    """
    count = int(well.used.sum())
    blocks = 2 * int(np.clip(count / (2 * _BLOCK_PERIODS * period), 1, 4))
    return (np.cumsum(well.used) - 1).clip(0) * blocks // count % 2 == 0


def hold_out(fitter: Fitter, wells: list[TieData], may_stretch: bool) -> list[HeldOut]:
    """Warp, wavelet and noise are all fitted again, from the search on, for each set of blocks."""
    firsts = [_first_blocks(well, fitter.prior.period) for well in wells]
    without_first, without_second = (
        fitter.fit(
            [WellStacks([w.only(first == side)]) for w, first in zip(wells, firsts, strict=True)],
            [may_stretch] * len(wells),
        )
        for side in (False, True)
    )
    return [
        HeldOut(index, well, first, (without_first, without_second))
        for index, (well, first) in enumerate(zip(wells, firsts, strict=True))
    ]
