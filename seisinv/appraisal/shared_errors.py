"""The errors that all traces share, which a sum over them does not average away.

Each is measured: some traces are scored again as if the gain, the phase or the spectrum of the
wavelet were one standard deviation off, and the change is tabulated against the thickness.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft

from seisinv.appraisal.pay import PayQuantiles
from seisinv.core.arrays import Array, Indices
from seisinv.core.tuning import TUNING
from seisinv.learning.sample import read_residuals
from seisinv.learning.study import Study, level_share

GAIN, PHASE, SPECTRUM, LAYERING = range(4)
SOURCES = 4

_TRACES, _BINS = 1500, 10
_UNSEEN_POWER, _MOST_UNSEEN = -1.4, 0.2
"""The power of the separation in the thickness lost at a pinch-out, and its most in periods."""


class TieErrors(NamedTuple):
    """The standard deviations of the tie's gain and phase."""

    gain: float
    """The gain's is a share of the gain."""
    phase_deg: float


@dataclass(frozen=True)
class SharedErrors:
    thicknesses: Array
    changes: Array
    """The change in ms for one sd of gain, phase and spectrum, at each of `thicknesses`."""
    layering: float
    """The error of the learned level, as a share of each trace's own sd."""
    mislearned: float
    """The error of the learned contrast, as a share of each trace's thickness."""
    unseen_ms: float
    delay_ms: float
    """The time by which one sd of the phase moves a whole zone."""

    @classmethod
    def measure(cls, study: Study, rows: Indices, states: Array, tie: TieErrors) -> "SharedErrors":
        """Measure on `rows`, which may have pay, and whose states have these probabilities."""
        smoother, learned = study.smoother, study.learned
        assert learned is not None
        model, scoring, zones = study.problem.model, smoother.scoring, smoother.scoring.zones
        centred = scoring.centred(read_residuals(model, smoother.survey, 0, rows))
        pay = zones.thicknesses * np.append(scoring.pay_shares, 0)[zones.class_numbers]
        pay = pay * scoring.edges.step
        period = study.problem.operator.period_ms / model.axis.step
        length = fft.next_fast_len(2 * (scoring.crop.stop - scoring.crop.start))
        frequency = np.maximum(fft.rfftfreq(length) * period, 0.2)

        def scores(factor: Array | complex) -> Array:
            stacks = centred.reshape(len(centred), scoring.crop.stacks, -1)
            changed = fft.irfft(fft.rfft(stacks, length) * factor, length)[..., : stacks.shape[2]]
            evidence = zones.likelihood.evidence(changed.reshape(centred.shape))
            return zones.local_likelihood(evidence).states

        def expected(factor: Array | complex) -> Array:
            logs = np.log(np.maximum(states.T, 1e-30))
            logs = logs + TUNING.total_weight * (scores(factor) - before)
            weights = np.exp(logs - logs.max(axis=0))
            return pay @ weights / weights.sum(axis=0)

        factors = [
            1 + _gain_sd(study, tie),
            np.exp(1j * np.radians(tie.phase_deg)),
            frequency**TUNING.spectral_tilt,
        ]
        thicknesses: Array = np.zeros(1)
        changes: Array = np.zeros((len(factors), 1))
        if len(rows):
            before = scores(1.0)
            each = np.array([expected(factor) - expected(1 / factor) for factor in factors]) / 2
            thicknesses, changes = _by_thickness(states @ pay, each)
        period_ms, separation = study.problem.operator.period_ms, _separation(study)
        return cls(
            thicknesses,
            changes,
            layering=level_share(learned, len(smoother.wells)),
            mislearned=TUNING.mislearned / separation**2,
            unseen_ms=period_ms * min(TUNING.unseen * separation**_UNSEEN_POWER, _MOST_UNSEEN),
            delay_ms=tie.phase_deg / 360 * period_ms,
        )

    def fringe(self, pay: PayQuantiles) -> Array:
        """Count the bins of unseen pinch-out beside each trace, from the thin pay that is seen."""
        return 0.5 * ((pay.expected >= self.unseen_ms) & (pay.expected < 3 * self.unseen_ms))

    def at(self, pay: PayQuantiles) -> Array:
        """Give what one sd of each source adds to each trace's thickness, (traces, sources)."""
        found = [np.interp(pay.expected, self.thicknesses, each) for each in self.changes]
        learned = np.hypot(self.layering * pay.spread(), self.mislearned * pay.expected)
        return np.column_stack([*found, learned])

    def above(self, pay: PayQuantiles, contact_ms: float | None) -> Array:
        """Give the same for the part above a contact, where a delay matters too."""
        changes = self.at(pay)
        if contact_ms is None:
            return changes
        depth = contact_ms - pay.centre
        is_cut = np.abs(depth) < pay.expected / 2
        changes *= np.where(is_cut, 0.5, depth > 0)[:, None]
        changes[:, PHASE] += self.delay_ms * is_cut
        return changes


def sample_rows(rows: Indices) -> Indices:
    return np.sort(np.random.default_rng(0).choice(rows, min(len(rows), _TRACES), replace=False))


def _separation(study: Study) -> float:
    """Give the separation of a typical zone, in the dimmest class that pays."""
    scoring = study.smoother.scoring
    typical = np.array([np.median(each.separation) for each in scoring.zones.likelihoods])
    return float(max(typical[scoring.pay_shares == 1].min(initial=typical.max()), 1.0))


def _gain_sd(study: Study, tie: TieErrors) -> float:
    """Give the sd of gain times contrast: the wells', less what zones above tuning show of it."""
    zones, model = study.smoother.scoring.zones, study.problem.model
    doubt = np.hypot(TUNING.contrast_doubt, tie.gain)
    if not model.learns or study.learned is None:
        return float(doubt)
    grid, likelihood = zones.grid, zones.likelihood
    is_thick = grid.thicknesses * study.problem.edges.step > study.problem.operator.period_ms / 3
    share = (1 - zones.prior.p_no_zone) * zones.prior.thickness @ is_thick
    spread = np.linalg.norm(likelihood.contrast.sd[: model.operator.parameters])
    spread /= model.classes[0].contrast.size
    each = 1 / (spread**2 + 1 / _separation(study) ** 2)
    shown = study.learned.independent_traces * TUNING.contrast_weight * share * each
    return float((shown + doubt**-2) ** -0.5)


def _by_thickness(thickness: Array, changes: Array) -> tuple[Array, Array]:
    """Average over groups of traces of about one thickness, from no change at no thickness."""
    groups = np.array_split(np.argsort(thickness), min(_BINS, len(thickness)))
    means = [np.append(thickness[each].mean(), changes[:, each].mean(axis=1)) for each in groups]
    table = np.column_stack([np.zeros(len(changes) + 1), *means])
    return table[0], table[1:]
