"""The errors that all traces share, which a sum over them does not average away.

Each is measured: some traces are scored again as if the gain, the phase or the spectrum of the
wavelet were one standard deviation off, and the change is tabulated against the thickness.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import fft

from seisinv.appraisal.pay import Pay
from seisinv.core.arrays import Array, Indices
from seisinv.core.learning import CONTRAST_WEIGHT, LAYERING_SHARE, LEAST_DOUBT
from seisinv.learning.sample import read_residuals
from seisinv.learning.study import Study

GAIN, PHASE, SPECTRUM, LAYERING = range(4)
SOURCES = 4

_TRACES, _BINS = 1500, 10
_TILT = 0.15
"""The sd of the power of the frequency by which one well's wavelet is off."""

_EVIDENCE_WEIGHT = 1.3
"""Of a trace's likelihood and its neighbours', which change as its own does."""

_COMMON_SHARE = 0.6
"""Of a trace's error in thickness, the part that the same background would give at any other."""


_MISLEARNED = 0.55
"""Over the squared separation of a typical zone: the share by which learning misjudges it."""

_UNSEEN, _UNSEEN_POWER, _MOST_UNSEEN = 1.1, -1.4, 0.2
"""The thickness, in periods, below which a pinch-out is lost: a power of that separation."""


class TieErrors(NamedTuple):
    """Standard deviations."""

    gain: float
    """As a share."""
    phase_deg: float


@dataclass(frozen=True)
class SharedErrors:
    thicknesses: Array
    changes: Array
    """In ms for one sd of the gain, the phase and the spectrum, at each of `thicknesses`."""
    layering: float
    """As a share of each trace's own sd."""
    mislearned: float
    """As a share of each trace's thickness."""
    unseen_ms: float
    delay_ms: float
    """By which one sd of the phase moves a whole zone."""

    @classmethod
    def measure(cls, study: Study, rows: Indices, states: Array, tie: TieErrors) -> "SharedErrors":
        """`rows` are traces that may have pay, and `states` their probabilities."""
        neighbours, learned = study.neighbours, study.learned
        assert learned is not None
        model, scoring, zones = neighbours.model, neighbours.scoring, neighbours.zones
        centred = scoring.centred(read_residuals(model, neighbours.survey, 0, rows))
        pay = zones.thicknesses * np.append(model.pays, False)[zones.class_numbers]
        pay = pay * scoring.edges.step
        period = study.setting.operator.period_ms / model.axis.step
        length = fft.next_fast_len(2 * (scoring.crop.stop - scoring.crop.start))
        frequency = np.maximum(fft.rfftfreq(length) * period, 0.2)

        def scores(factor: Array | complex) -> Array:
            stacks = centred.reshape(len(centred), scoring.crop.stacks, -1)
            changed = fft.irfft(fft.rfft(stacks, length) * factor, length)[..., : stacks.shape[2]]
            return zones.log_likelihood(zones.likelihood.evidence(changed.reshape(centred.shape)))

        def expected(factor: Array | complex) -> Array:
            logs = np.log(np.maximum(states.T, 1e-30)) + _EVIDENCE_WEIGHT * (
                scores(factor) - before
            )
            weights = np.exp(logs - logs.max(axis=0))
            return pay @ weights / weights.sum(axis=0)

        factors = [
            1 + _gain_sd(study, tie),
            np.exp(1j * np.radians(tie.phase_deg)),
            frequency**_TILT,
        ]
        thicknesses: Array = np.zeros(1)
        changes: Array = np.zeros((len(factors), 1))
        if len(rows):
            before = scores(1.0)
            each = np.array([expected(factor) - expected(1 / factor) for factor in factors]) / 2
            thicknesses, changes = _by_thickness(states @ pay, each)
        # Only where there is no zone is the layering seen on its own.
        dry = learned.independent_traces / 4 * zones.prior.p_no_zone
        known = dry + len(neighbours.wells) + 0.4 / LAYERING_SHARE
        period_ms, separation = study.setting.operator.period_ms, _separation(study)
        return cls(
            thicknesses,
            changes,
            layering=float(np.sqrt(_COMMON_SHARE / known)),
            mislearned=_MISLEARNED / separation**2,
            unseen_ms=period_ms * min(_UNSEEN * separation**_UNSEEN_POWER, _MOST_UNSEEN),
            delay_ms=tie.phase_deg / 360 * period_ms,
        )

    def fringe(self, pay: Pay) -> Array:
        """The bins of unseen pinch-out beside each trace: the thin pay that is seen, carried on."""
        return 0.5 * ((pay.expected >= self.unseen_ms) & (pay.expected < 3 * self.unseen_ms))

    def at(self, pay: Pay) -> Array:
        """What one sd of each source adds to each trace's thickness, (traces, sources)."""
        found = [np.interp(pay.expected, self.thicknesses, each) for each in self.changes]
        learned = np.hypot(self.layering * pay.spread(), self.mislearned * pay.expected)
        return np.column_stack([*found, learned])

    def above(self, pay: Pay, contact_ms: float | None) -> Array:
        """The same for the part above a contact, where a delay matters too."""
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
    """Of a typical zone, in the dimmest class that pays."""
    model, scoring = study.neighbours.model, study.neighbours.scoring
    typical = np.array([np.median(each.separation) for each in scoring.likelihoods])
    return float(max(typical[model.pays].min(initial=typical.max()), 1.0))


def _gain_sd(study: Study, tie: TieErrors) -> float:
    """Of gain times contrast: the wells' doubt, less what zones above tuning show of it."""
    zones, model = study.neighbours.zones, study.neighbours.model
    doubt = np.hypot(LEAST_DOUBT, tie.gain)
    if not model.learns or study.learned is None:
        return float(doubt)
    grid, likelihood = zones.grid, zones.likelihood
    is_thick = grid.thicknesses * study.setting.edges.step > study.setting.operator.period_ms / 3
    share = (1 - zones.prior.p_no_zone) * zones.prior.thickness @ is_thick
    spread = np.linalg.norm(likelihood.contrast.sd) / likelihood.contrast.size
    each = 1 / (spread**2 + 1 / _separation(study) ** 2)
    shown = study.learned.independent_traces * CONTRAST_WEIGHT * share * each
    return float((shown + doubt**-2) ** -0.5)


def _by_thickness(thickness: Array, changes: Array) -> tuple[Array, Array]:
    """Means over groups of traces of about one thickness, from none at none."""
    groups = np.array_split(np.argsort(thickness), min(_BINS, len(thickness)))
    means = [np.append(thickness[each].mean(), changes[:, each].mean(axis=1)) for each in groups]
    table = np.column_stack([np.zeros(len(changes) + 1), *means])
    return table[0], table[1:]
