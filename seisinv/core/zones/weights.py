"""The posterior weight of every zone, under any prior and with what neighbours say of a trace.

The work goes a thickness at a time, and only sums are kept, so it stays in the processor's cache.
"""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np

from seisinv.core.arrays import CACHE_VALUES, Array, Indices
from seisinv.core.gaussian import ROUNDING
from seisinv.core.zones.grid import Diagonal
from seisinv.core.zones.likelihood import Evidence, ZoneLikelihood
from seisinv.core.zones.prior import ZonePrior

_SINGLE_PRECISION_BELOW = 200.0**2
"""Up to this whitened energy, log-likelihoods keep three decimals in single precision."""

_NEGLIGIBLE = {np.float32: -60.0, np.float64: -500.0}
"""Logarithms of weights that are as good as 0. `exp` is slow near underflow."""

_TINY = 1e-30

_HEADROOM = 60.0
"""The logarithm of the largest term that sums in single precision can take."""

_FEWEST_TRACES = 500
"""Shorter rows cost numpy more than a miss of the cache does."""


class Messages(NamedTuple):
    """What is known of each trace from its neighbours or a well. Traces are on the last axis."""

    states: Array
    """The probability of each state, which already counts the trace's own data."""
    top: Array
    """A weight for each top, which does not."""

    def only(self, traces: slice | Indices) -> "Messages":
        return Messages(self.states[:, traces], self.top[:, traces])


@dataclass
class ZoneSums:
    """Probabilities given a zone, summed over candidates. Traces are on the last axis."""

    top: Array
    base: Array
    by_class: Array
    """(classes, thicknesses, traces)."""
    on_corners: Array
    """The probability of the candidates that lie on a limit of both ranges."""
    best: Indices
    best_class: Indices
    """The most probable candidate, and its class."""
    log_likelihood: Array
    """The log-likelihood of the trace alone, given a zone."""

    @classmethod
    def joined(cls, parts: list["ZoneSums"]) -> "ZoneSums":
        names = [each.name for each in fields(cls)]
        return cls(*(np.concatenate([vars(p)[name] for p in parts], -1) for name in names))

    def put(self, traces: slice | Indices, part: "ZoneSums") -> None:
        for name, values in vars(part).items():
            getattr(self, name)[..., traces] = values


class _State(NamedTuple):
    """The zones of one class and thickness. Traces are on the last axis."""

    place: tuple[int, int]
    """The number of its class, and of its thickness."""
    along: Diagonal
    weights: Array
    total: Array
    """Each is at most 1, and this is their sum."""
    log_factor: Array
    """What turns them into probabilities given a zone, up to a constant for each trace."""


class _RunningSums:
    """Sums of terms that may differ in size by more than floating point can hold."""

    def __init__(self, rows: int, traces: int, precision: Any) -> None:
        self.values = np.zeros((rows, traces), precision)
        self._log_unit = np.full(traces, -1e30, precision)

    def terms(self, state: _State) -> Array:
        """Scale a state's weights to each trace's unit, after raising any that is too small."""
        excess = state.log_factor - self._log_unit
        if excess.max(initial=0) > _HEADROOM:
            raised = np.where(excess > _HEADROOM, state.log_factor, self._log_unit)
            self.values *= np.exp(self._log_unit - raised)
            self._log_unit, excess = raised, state.log_factor - raised
        return np.multiply(state.weights, np.exp(excess), out=state.weights)


class _LogRatios:
    """Log-likelihoods of one class's zones, with their tops' prior, against residuals of no zone.

    With a known scale and noise in every sample they are `γ + βᵀb + ½ bᵀV b` in the matches `b`.
    Where `V = 2 LLᵀ`, that is `γ + βᵀb + |Lᵀb|²`: a constant, a match, and a sum of squared ones.
    With one uncertain parameter it is `γ + (Lb + β/L) Lb`, which needs one match and not two.
    """

    def __init__(self, likelihood: ZoneLikelihood, log_top: Array, precision: Any) -> None:
        self._likelihood, self._log_top, zones = likelihood, log_top, likelihood.grid.zones
        mean, expected = likelihood.contrast.mean, likelihood.expected_match[zones]
        covariance = likelihood.left_over[zones]
        linear = mean - np.einsum("cpq,cq->cp", covariance, expected)
        constant = -0.5 * ((expected * linear).sum(axis=1) + likelihood.log_widening[zones])
        self._constant = (constant + log_top).astype(precision)[:, None]
        roots, self._offset = likelihood.left_over_roots[zones] / 2**0.5, None
        mixtures = np.concatenate([linear[:, None], roots], 1)
        if len(mean) == 1 and likelihood.contrast.sd > ROUNDING * abs(mean):
            mixtures, self._offset = roots, (linear / roots[:, 0]).astype(precision)
        self._matches = likelihood.basis.mixed(mixtures.astype(precision))

    def __call__(self, evidence: Evidence, products: Array, unit: Array, along: Diagonal) -> Array:
        zones = along.candidates
        if not self._likelihood.is_quadratic:
            logs = self._likelihood.score(evidence, zones).log_likelihood
            return logs + (self._log_top[zones, None] - unit)
        matches = self._matches(products, along)
        if self._offset is None:
            total = np.einsum("cpt,cpt->ct", matches[:, 1:], matches[:, 1:])
            total += matches[:, 0]
        else:
            total = matches[:, 0] + self._offset[zones]
            total *= matches[:, 0]
        total += self._constant[zones]
        return total


class ZoneWeights:
    def __init__(self, likelihoods: list[ZoneLikelihood], prior: ZonePrior, is_fast: bool) -> None:
        """With `is_fast`, work in single precision wherever that keeps three decimals."""
        self._model, self._grid = likelihoods[0].model, likelihoods[0].grid
        self._parameters = len(likelihoods[0].contrast.mean)
        is_mild = all(
            each.is_quadratic and each.strength.max() < _SINGLE_PRECISION_BELOW
            for each in likelihoods
        )
        self._type: Any = np.float32 if is_fast and is_mild else np.float64
        self._floor = -np.inf if likelihoods[0].is_constrained else _NEGLIGIBLE[self._type]
        log_top = np.log(prior.top_given_thickness(self._grid))
        self._classes = [_LogRatios(each, log_top, self._type) for each in likelihoods]
        with np.errstate(divide="ignore"):
            log_prior = np.log(np.outer(prior.classes, prior.thickness))
        self._log_prior: Array = log_prior[..., None].astype(self._type)
        self._ones: Array = np.ones(len(self._grid.tops), self._type)

    def pieces(self, traces: int) -> list[slice]:
        """Split traces into even runs, whose zones of one thickness stay in the cache."""
        each = min(len(self._grid.tops), len(self._grid.bases)) * self._parameters
        count = max(1, round(traces / max(CACHE_VALUES // each, _FEWEST_TRACES)))
        return [slice(traces * n // count, traces * (n + 1) // count) for n in range(count)]

    def log_unit(self, evidence: Evidence) -> Array:
        """Give the log-likelihood of residuals of no zone, from which those of states count."""
        return self._model.log_evidence(evidence.whitened.distance)

    def _by_state(self, traces: int) -> Array:
        return np.empty((*self._log_prior.shape[:2], traces), self._type)

    def _states(
        self,
        evidence: Evidence,
        log_states: Array,
        messages: Messages | None = None,
        kept: Array | None = None,
    ) -> Iterator[_State]:
        """Weigh each state's zones in turn, and put its own log-likelihood into `log_states`.

        Messages set each state's probability, and reweigh its tops. `kept` takes all the weights.
        """
        unit = self.log_unit(evidence)
        products = evidence.whitened.products.astype(self._type, order="C", copy=False)
        if messages is not None:
            # A state too improbable for floating point still has a posterior, given a zone.
            stated = np.log(messages.states[1:].reshape(log_states.shape) + 1e-30, dtype=self._type)
            stated[np.isneginf(self._log_prior[..., 0])] = -np.inf
        for place in np.ndindex(log_states.shape[:2]):
            along = self._grid.diagonals[place[1]]
            logs = self._classes[place[0]](evidence, products, unit, along)
            peak = logs.max(axis=0)
            logs -= peak if np.isfinite(self._floor) else np.nan_to_num(peak, neginf=0)
            logs.clip(self._floor, 0.0, out=logs)  # In a third of the time of `maximum`.
            weights = np.exp(logs, out=logs if kept is None else kept[place[0], along.candidates])
            log_total = np.log(total := self._summed(weights))
            np.add(peak, log_total, out=log_states[place])
            if messages is None:
                yield _State(place, along, weights, total, peak + self._log_prior[place])
            else:
                weights *= messages.top[along.tops]
                yield _State(
                    place, along, weights, self._summed(weights), stated[place] - log_total
                )

    def _summed(self, weights: Array) -> Array:
        return np.maximum(self._ones[: len(weights)] @ weights, _TINY)

    def log_states(self, evidence: Evidence) -> Array:
        """Give the states' log-likelihoods, less `log_unit`: (classes, thicknesses, traces)."""
        found = self._by_state(len(evidence))
        for _ in self._states(evidence, found):
            pass
        return found

    def states_and_tops(self, evidence: Evidence) -> tuple[Array, Array]:
        """Give `log_states`, and the probabilities of the tops given a zone."""
        log_states = self._by_state(len(evidence))
        tops = _RunningSums(len(self._grid.tops), len(evidence), self._type)
        for state in self._states(evidence, log_states):
            terms = tops.terms(state)
            tops.values[state.along.tops] += terms
        return log_states, tops.values / self._summed(tops.values)

    def log_zone(self, evidence: Evidence, log_states: Array) -> Array:
        """Give the log-likelihood of each trace alone, given a zone."""
        return self.log_unit(evidence) + normalise(log_states + self._log_prior)[1]

    def each_zone(self, evidence: Evidence, messages: Messages | None) -> tuple[Array, Array]:
        """Give the probabilities given a zone, (classes, zones, traces), and `log_zone`."""
        log_states, log_shares, totals = (self._by_state(len(evidence)) for _ in range(3))
        weights = np.empty((len(self._classes), len(self._grid), len(evidence)), self._type)
        for state in self._states(evidence, log_states, messages, weights):
            log_shares[state.place], totals[state.place] = state.log_factor, state.total
        factors = normalise(log_shares + np.log(totals))[0] / totals
        for row, along in enumerate(self._grid.diagonals):
            weights[:, along.candidates] *= factors[:, row, None]
        return weights, self.log_zone(evidence, log_states)

    def sums(self, evidence: Evidence, messages: Messages | None = None) -> ZoneSums:
        parts = [
            self._sums(evidence[some], messages and messages.only(some))
            for some in self.pieces(len(evidence))
        ]
        return ZoneSums.joined(parts)

    def _sums(self, evidence: Evidence, messages: Messages | None) -> ZoneSums:
        grid, count = self._grid, len(evidence)
        log_states, log_shares = self._by_state(count), self._by_state(count)
        sums = _RunningSums(len(grid.tops) + len(grid.bases) + 1, count, self._type)
        top, base, corners = np.split(sums.values, [len(grid.tops), -1])
        heaviest, (best, best_class) = np.full(count, -np.inf), np.zeros((2, count), np.intp)
        for state in self._states(evidence, log_states, messages):
            along, weights, peak = state.along, state.weights, state.log_factor
            log_shares[state.place] = state.log_factor + np.log(state.total)
            if messages is not None:
                peak = peak + np.log(np.maximum(weights.max(axis=0), _TINY))
            if len(won := np.flatnonzero(peak > heaviest)):
                best[won] = along.candidates.start + weights.T[won].argmax(axis=1)
                heaviest[won], best_class[won] = peak[won], state.place[0]
            terms = sums.terms(state)
            top[along.tops] += terms
            base[along.bases] += terms
            for corner in grid.limits.corners.tolist():
                if along.candidates.start <= corner < along.candidates.stop:
                    corners += terms[corner - along.candidates.start]
        sums.values /= self._summed(top)
        by_class, log_zone = normalise(log_shares)[0], self.log_zone(evidence, log_states)
        return ZoneSums(top, base, by_class, corners[0], best, best_class, log_zone)


def normalise(logs: Array) -> tuple[Array, Array]:
    """Turn logarithms into shares over all axes but the last, and give the logarithm of the sum.

    Where every term is impossible the shares are 0.
    """
    axes = tuple(range(logs.ndim - 1))
    peak = logs.max(axis=axes)
    shifted = logs - np.nan_to_num(peak, neginf=0)
    floor = _NEGLIGIBLE[logs.dtype.type]
    shares = np.exp(shifted.clip(floor, 0.0))
    shares[shifted == -np.inf] = 0
    total = np.maximum(shares.sum(axis=axes), 1)
    shares /= total
    return shares, peak + np.log(total, dtype=float)
