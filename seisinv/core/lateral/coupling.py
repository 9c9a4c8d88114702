"""What neighbouring traces say of each other's zone.

Along a line, states form a Markov chain, and forward-backward sums it exactly. On a map, each row's
result is passed along the columns and each column's along the rows, and the two are averaged.
Neighbours share their background, so their likelihoods count for only a part of their number.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices

_JUMP = 1e-6
"""The weight of any change at all against no change: a fault, or a steep margin."""

_CHANGE_OF_CLASS = 0.01
_TRACES_PER_RANGE = 2.5
"""As how many traces those within one range of the background count."""

_STEP_PER_SLOPE = 1.5
_LEAST_STEP = 0.6
"""The sd of a change in thickness between neighbours, from the usual change; and in edges."""

_TOTAL_WEIGHT = 1.45
_FAINTEST = -40.0


class Direction(NamedTuple):
    """How a survey varies from row to row, or from column to column."""

    range: float
    """Of the background: the sum of its correlation over all lags, in traces."""
    slope: float
    """The usual change in thickness between neighbours, in edges."""

    @property
    def step(self) -> float:
        return float(np.hypot(_STEP_PER_SLOPE * self.slope, _LEAST_STEP))


@dataclass(frozen=True)
class Coupling:
    transitions: list[Array]
    """Between the states of neighbours: along a row, and then along a column if there are any."""
    power: float
    """Of a trace's likelihood, as its neighbours get it."""
    own_power: float
    neighbours_power: float
    """Of a trace's own likelihood in its result, and of all that its neighbours say."""

    @classmethod
    def of(
        cls,
        directions: list[Direction],
        correlation: float,
        precision: float,
        thicknesses: Indices,
        classes: Indices,
    ) -> "Coupling":
        """`correlation` is of adjacent backgrounds, and `precision` of one trace's thickness.

        Averaging removes only the error that neighbours do not share. So the powers are set for a
        result to be about `1 / correlation` times as precise as one trace, however dim that is.
        """
        reach = float(np.exp(np.mean(np.log([each.range for each in directions]))))
        power = min(1.0, _TRACES_PER_RANGE / reach)
        heard = 0.0
        for each in directions:
            heard += 2 * _chain_precision(power * precision + heard, each.step**2)
        heard /= precision
        wanted = _TOTAL_WEIGHT / max(correlation, 1e-3)
        own = float(np.clip(wanted - heard, power, 1))
        transitions = [_transitions(thicknesses, classes, each.step) for each in directions]
        return cls(transitions, power, own, float(np.clip((wanted - own) / heard, 0, 1)))

    def __call__(self, log_likelihood: Array, log_prior: Array, known: dict[int, Array]) -> Array:
        """Probabilities of states from log-likelihoods, both (rows, columns, states).

        A cell with no trace has a log-likelihood of 0. `known` has the probabilities at wells, by
        cell, counted row by row.
        """
        own = log_likelihood - log_likelihood.max(axis=2, keepdims=True)
        told = np.exp(np.maximum(np.float32(self.power) * own, _FAINTEST))
        for cell, states in known.items():
            told.reshape(-1, len(states))[cell] = states + np.exp(_FAINTEST)
        if len(self.transitions) == 1:
            heard = np.log(_along_rows(told, self.transitions[0]))
        else:
            heard = _along_rows_then_columns(told, *self.transitions)
            heard += _along_rows_then_columns(_turned(told), *self.transitions[::-1]).swapaxes(0, 1)
            heard /= 2
        heard *= np.float32(self.neighbours_power)
        own *= np.float32(self.own_power)
        own += heard
        own += log_prior.astype(np.float32)
        own -= own.max(axis=2, keepdims=True)
        p = np.exp(np.maximum(own, 2 * _FAINTEST, out=own), out=own)
        p[..., np.isneginf(log_prior)] = 0
        p /= p.sum(axis=2, keepdims=True)
        for cell, states in known.items():
            p.reshape(-1, len(states))[cell] = states
        return p


def _chain_precision(each: float, step_variance: float) -> float:
    """What one side of an endless Gaussian chain knows, if each link has this precision."""
    return (np.sqrt(each**2 + 4 * each / step_variance) - each) / 2


def _transitions(thicknesses: Indices, classes: Indices, step: float) -> Array:
    """Symmetric, with rows that sum to 1, so that it favours no state: the prior does that."""
    kernel = np.exp(-0.5 * ((thicknesses[:, None] - thicknesses) / step) ** 2)
    differ = (classes[:, None] != classes) & (np.minimum(classes[:, None], classes) >= 0)
    kernel = np.where(differ, _CHANGE_OF_CLASS * kernel, kernel) + _JUMP
    scale = np.ones(len(kernel))
    for _ in range(50):
        scale = np.sqrt(scale / (kernel @ scale))
    return (scale[:, None] * kernel * scale).astype(np.float32)


def _turned(cells: Array) -> Array:
    return np.ascontiguousarray(cells.swapaxes(0, 1))


def along_columns(told: Array, transitions: Array) -> Array:
    """What the other cells of its column say of each cell, up to a factor."""
    heard, ones = np.ones_like(told), np.ones(told.shape[2], told.dtype)
    for order in (range(len(told)), range(len(told) - 1, -1, -1)):
        message = np.ones_like(told[0])
        for row in order:
            heard[row] *= message
            message *= told[row]
            message /= (message @ ones)[:, None]
            message = message @ transitions
    return heard


def _along_rows(told: Array, transitions: Array) -> Array:
    return along_columns(_turned(told), transitions).swapaxes(0, 1)


def _along_rows_then_columns(told: Array, in_row: Array, in_column: Array) -> Array:
    """In the logarithm."""
    heard = _along_rows(told, in_row)
    passed = np.multiply(told, heard, order="C")
    passed /= passed.max(axis=2, keepdims=True)
    # Products of these would be subnormal, which is slow.
    np.maximum(passed, np.float32(1e-25), out=passed)
    more = along_columns(passed, in_column)
    more *= heard
    return np.log(more, out=more)
