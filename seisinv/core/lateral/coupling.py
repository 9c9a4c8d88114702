"""What neighbouring traces say of each other's zone.

Along a line, states form a Markov chain, and forward-backward sums it exactly. On a map, each row's
result is passed along the columns and each column's along the rows, and the two are averaged.
Neighbours share their background, so their likelihoods count for only a part of their number.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.tuning import TUNING

_FAINTEST = -40.0


class Direction(NamedTuple):
    """How a survey varies from row to row, or from column to column."""

    range: float
    """The sum of the background's correlation over all lags, in traces."""
    slope: float
    """The usual change between neighbours, in edges."""

    @property
    def step(self) -> float:
        return float(np.hypot(TUNING.step_per_slope * self.slope, TUNING.least_step))


@dataclass(frozen=True)
class Coupling:
    transitions: list[Array]
    """The weights of a change of state along a row, and then along a column if there are any."""
    power: float
    """The power of a trace's likelihood, as its neighbours get it."""
    own_power: float
    neighbours_power: float
    """The powers of a trace's own likelihood in its result, and of all its messages."""

    @classmethod
    def of(
        cls,
        directions: list[Direction],
        correlation: float,
        precision: float,
        thicknesses: Indices,
        classes: Indices,
    ) -> "Coupling":
        """Set the powers from the `correlation` of adjacent backgrounds and a trace's `precision`.

        Averaging removes only the error that neighbours do not share. So the powers are set for a
        result to be about `1 / correlation` times as precise as one trace, however dim that is.
        """
        reach = float(np.exp(np.mean(np.log([each.range for each in directions]))))
        power = min(1.0, TUNING.traces_per_range / reach)
        borrowed = 0.0
        for each in directions:
            borrowed += 2 * _chain_precision(power * precision + borrowed, each.step**2)
        borrowed /= precision
        wanted = TUNING.total_weight / max(correlation, 1e-3)
        own = float(np.clip(wanted - borrowed, power, 1))
        transitions = [_transitions(thicknesses, classes, each.step) for each in directions]
        return cls(transitions, power, own, float(np.clip((wanted - own) / borrowed, 0, 1)))

    def messages(self, log_likelihood: Array, known: dict[int, Array]) -> Array:
        """Give the logarithm of what all other cells say of each, (rows, columns, states).

        Each cell's log-likelihoods have a maximum of 0, and are all 0 if it has no trace. `known`
        has the probabilities at wells, by cell, counted row by row.
        """
        local = np.float32(self.power) * log_likelihood
        np.exp(local.clip(_FAINTEST, 0, out=local), out=local)
        for cell, states in known.items():
            local[np.unravel_index(cell, local.shape[:2])] = states + np.exp(_FAINTEST)
        if len(self.transitions) == 1:
            messages = np.log(_along_rows(local, self.transitions[0]))
        else:
            messages = _along_rows_then_columns(local, *self.transitions)
            turned = _along_rows_then_columns(local.swapaxes(0, 1), *self.transitions[::-1])
            messages += turned.swapaxes(0, 1)
        messages *= np.float32(self.neighbours_power / len(self.transitions))
        return messages

    def __call__(self, log_likelihood: Array, log_prior: Array, known: dict[int, Array]) -> Array:
        """Give the probabilities of states, from the arguments of `messages` and a prior."""
        logs = self.messages(log_likelihood, known)
        logs += np.float32(self.own_power) * log_likelihood
        logs += log_prior.astype(np.float32)
        logs -= logs.max(axis=2, keepdims=True)
        p = np.exp(logs.clip(2 * _FAINTEST, 0, out=logs), out=logs)
        p[..., np.isneginf(log_prior)] = 0
        _normalise(p)
        for cell, states in known.items():
            p[np.unravel_index(cell, p.shape[:2])] = states
        return p


def _chain_precision(each: float, step_variance: float) -> float:
    """Give what one side of an endless Gaussian chain knows, if each link has this precision."""
    return (np.sqrt(each**2 + 4 * each / step_variance) - each) / 2


def _transitions(thicknesses: Indices, classes: Indices, step: float) -> Array:
    """Make a symmetric matrix whose rows sum to 1, so that only the prior favours a state."""
    kernel = np.exp(-0.5 * ((thicknesses[:, None] - thicknesses) / step) ** 2)
    differ = (classes[:, None] != classes) & (np.minimum(classes[:, None], classes) >= 0)
    kernel = np.where(differ, TUNING.change_of_class * kernel, kernel) + TUNING.jump
    scale = np.ones(len(kernel))
    for _ in range(50):
        scale = np.sqrt(scale / (kernel @ scale))
    return (scale[:, None] * kernel * scale).astype(np.float32)


def _normalise(weights: Array) -> None:
    """Scale the last axis to a sum of 1, in place. A product sums short rows faster than `sum`."""
    weights *= (1 / (weights @ np.ones(weights.shape[-1], weights.dtype)))[..., None]


def along_columns(local: Array, transitions: Array) -> Array:
    """Give what the other cells of its column say of each cell, up to a factor.

    The sweeps down and up go side by side, since threads gain only on large operations.
    """
    rows, columns, states = local.shape
    with_sum = np.column_stack([transitions, np.ones(states, transitions.dtype)])
    sweeps = np.empty((rows, 2, columns, states), local.dtype)
    sweeps[0], sweeps[1:, 0], sweeps[1:, 1] = 1, local[:-1], local[:0:-1]
    # Each row holds the likelihoods of the row before it, until its message replaces them.
    for before, row in pairwise(sweeps.reshape(rows, -1, states)):
        row *= before
        passed = row @ with_sum
        np.divide(passed[:, :-1], passed[:, -1:], out=row)
    return sweeps[:, 0] * sweeps[::-1, 1]


def _along_rows(local: Array, transitions: Array) -> Array:
    return along_columns(local.swapaxes(0, 1), transitions).swapaxes(0, 1)


def _along_rows_then_columns(local: Array, in_row: Array, in_column: Array) -> Array:
    """Pass each row's result along the columns, and give the logarithm of both messages."""
    messages = _along_rows(local, in_row)
    _normalise(passed := local * messages)
    # Products of smaller weights would be subnormal, which is slow.
    messages *= along_columns(passed.clip(1e-25, 1, out=passed), in_column)
    return np.log(messages, out=messages)
