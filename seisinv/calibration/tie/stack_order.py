"""Whether each stack was given its own angle. A gain for each hides much of a wrong one."""

from itertools import combinations

import numpy as np

from seisinv.calibration.tie.fitting import Tie
from seisinv.core.arrays import Array, squared_norms
from seisinv.errors import InputError

_DECISIVE = 10.0
"""The logarithm of the odds at which the wells overrule the order that was given."""


def require_order(tie: Tie) -> None:
    """Refuse stacks that fit the wells decisively better if two of them trade angles."""
    angles = tie.prior.angles
    given = list(range(len(angles)))
    odds = {}
    for one, other in combinations(given, 2):
        order = given.copy()
        order[one], order[other] = other, one
        odds[one, other] = _log_likelihood(tie, order) - _log_likelihood(tie, given)
    if odds and max(odds.values()) > _DECISIVE:
        one, other = max(odds, key=odds.__getitem__)
        raise InputError(
            "The stacks seem to be in another order than their angles: the wells fit far better "
            f"with stack {one + 1} at {angles[other]:g}° and stack {other + 1} at {angles[one]:g}° "
            "than the other way round. Name the files in the order of the angles; a shell sorts "
            "far before mid and near. --force keeps them as they are."
        )


def _log_likelihood(tie: Tie, order: list[int]) -> float:
    """Give each stack the log of the angle that `order` names, and its best gain and noise."""
    taps = tie.prior.at(tie.prior.lags, tie.shape)
    traces: list[Array] = []
    synthetics: list[Array] = []
    for index in np.flatnonzero(tie.weights):
        well = tie.wells[index].well
        reordered = well._replace(stacks=[well.stacks[each] for each in order])
        traces.append(well.traces[:, well.data.used])
        synthetics.append(reordered.synthetics(tie.adjustments[index], taps)[:, well.data.used])
    data, made = np.hstack(traces), np.hstack(synthetics)
    residuals = data - made * ((data * made).sum(axis=1) / squared_norms(made))[:, None]
    products = residuals @ residuals.T
    independent = 2 * data.shape[1] / tie.prior.period
    return -independent / 2 * np.linalg.slogdet(products + 0.01 * np.diag(np.diag(products)))[1]
