"""The type log and its zone posterior, against literal profiles, dense densities and a truth."""

import numpy as np
import pytest

from seisinv.core import wavelet
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaussian import DataModel
from seisinv.core.learning.expectation import Expectation
from seisinv.core.learning.fitting import Training, fit
from seisinv.core.learning.parameters import Independent, InitialModel
from seisinv.core.zones.basis import StepBasis, ZoneBasis
from seisinv.core.zones.decision import Pay
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Contrast, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel
from seisinv.core.zones.prior import Fill, ZonePrior
from seisinv.core.zones.type_log import Architecture, Cells, TypeLog, TypeLogOperator, WellLog
from seisinv.core.zones.weights import Messages
from tests import reference

GRID, STEP, PERIOD, LOGGED = ZoneGrid(range(28, 34), range(29, 50)), 2.0, 24.0, 24.0
TIMES = np.arange(0, 150, 4.0)


def rises(edges):
    return wavelet.ricker(TIMES - STEP * edges[:, None], PERIOD)[None] / 2


def operator_of(architecture):
    cells = Cells(architecture, 4.0, PERIOD, LOGGED)
    return TypeLogOperator(cells, GRID, STEP, rises(TypeLogOperator.edges(cells, GRID, STEP)))


def literal_profile(cells, values, thickness, depth):
    roof, inside, floor = np.split(values, [len(cells.roof), len(cells.roof) + 6])
    total = roof[np.clip(np.searchsorted(cells.roof, depth) - 1, 0, None)]
    if depth > thickness:
        return total + floor[np.searchsorted(cells.floor, depth - thickness) - 1]
    if depth > 0:
        whole = thickness if cells.architecture in ("cut", "squeeze") else max(thickness, LOGGED)
        lost = whole - thickness if cells.architecture == "erosion" else 0
        return total + inside[int(6 * (depth + lost) / whole)]
    return total


@pytest.mark.parametrize("architecture", Architecture)
def test_responses_are_those_of_the_profile_built_layer_by_layer(architecture):
    operator, rng = operator_of(architecture), np.random.default_rng(0)
    cells = operator.cells
    values = rng.normal(size=len(cells.covariance()))
    responses = operator.responses(operator.jumps(values))[0]
    zones = [(0, 1), (2, 6), (3, 12), (1, 18), (4, 0)]
    edges = np.arange(-60, 140)
    for top, thickness in zones:
        depths = STEP * (edges[:, None] - GRID.tops[top] + (np.arange(12) + 0.5) / 12)
        layers = np.vectorize(lambda z, h=thickness: literal_profile(cells, values, STEP * h, z))
        expected = np.diff(layers(depths).mean(axis=1)) @ rises(edges[1:])[0]
        number = GRID.numbers[top, top + thickness - 1] if thickness else GRID.none + top
        np.testing.assert_allclose(responses[number], expected, atol=1e-9)


def test_the_normal_equations_equal_sums_over_candidates():
    operator, rng = operator_of(Architecture.EROSION), np.random.default_rng(1)
    size, whitener = len(operator.cells.covariance()), rng.normal(size=(len(TIMES),) * 2)
    design = [operator.responses(operator.jumps(each)[:1])[0] @ whitener.T for each in np.eye(size)]
    # With one top, top and thickness are independent, and the curvature is exact.
    weights = np.append(GRID.top_index == 2, np.arange(6) == 2) * rng.random(len(GRID) + 6)
    pulls = weights[:, None] * rng.normal(size=(len(weights), len(TIMES)))
    gradient, curvature = operator.normal_equations(whitener, pulls, weights)
    np.testing.assert_allclose(gradient, np.einsum("mcs,cs->m", design, pulls), atol=1e-8)
    expected = np.einsum("mcs,c,ncs->mn", design, weights, design, optimize=True)
    np.testing.assert_allclose(curvature, expected, atol=1e-3 * expected.max())


def tabulated(rng):
    """Two classes of random responses, a trace, and the joint density of each candidate with it."""
    grid, covariance = ZoneGrid(range(2, 6), range(4, 9)), reference.random_covariance(rng, 9, 9)
    sizes = 2, len(grid.thicknesses), len(grid.tops)
    prior, trace = ZonePrior(0.3, *(rng.dirichlet(np.ones(n)) for n in sizes)), rng.normal(size=9)
    basis = ZoneBasis(grid, rng.normal(size=(2, len(grid) + len(grid.tops), 9)) / 3)
    contrasts = [Contrast.of(rng.normal(size=2), [0.3, 0.5]) for _ in range(2)]
    densities = [
        [
            reference.log_density(trace - each.mean @ u, covariance + u.T @ each.covariance @ u)
            for u in basis.responses.swapaxes(0, 1)
        ]
        for each in contrasts
    ]
    zones = 0.7 * np.outer(prior.classes, prior.by_zone(grid)) * np.exp(densities)[:, grid.zones]
    absent = 0.3 * prior.top * np.exp(densities)[0, grid.absent]
    model = ZoneModel([ZoneLikelihood(DataModel(covariance), basis, c) for c in contrasts], prior)
    return model, trace, zones, absent


@pytest.mark.parametrize("seed", range(3))
def test_the_posterior_of_tabulated_profiles_equals_dense_densities(seed):
    model, trace, zones, absent = tabulated(np.random.default_rng(seed))
    evidence, total = model.likelihood.evidence(trace[None]), zones.sum() + absent.sum()
    found, posterior = model.probabilities(evidence), model.posterior(evidence)
    np.testing.assert_allclose(found.zones[..., 0], zones / total, atol=1e-12)
    np.testing.assert_allclose(found.absent[:, 0], absent / total, atol=1e-12)
    assert posterior.log_evidence[0] == pytest.approx(np.log(total))
    assert (posterior.best_class[0], posterior.best[0]) == divmod(zones.argmax(), zones.shape[1])
    by_top = np.bincount(model.grid.top_index, zones.sum(axis=0)) + absent
    local = model.local_likelihood(evidence).top[:, 0]
    np.testing.assert_allclose(np.exp(local) * model.prior.top, by_top / total)


def test_messages_that_say_nothing_new_change_neither_the_posterior_nor_the_misfit():
    model, trace, _, _ = tabulated(np.random.default_rng(0))
    evidence = model.likelihood.evidence(trace * np.linspace(-2, 2, 40)[:, None])
    messages = Messages(model.states_alone(evidence), np.ones((len(model.grid.tops), 40)))
    alone, coupled = model.posterior(evidence), model.posterior(evidence, messages=messages)
    for name in ("p_zone", "top", "base", "by_class", "best", "p_edge"):
        np.testing.assert_allclose(getattr(coupled, name), getattr(alone, name), atol=1e-12)
    np.testing.assert_allclose(coupled.fit.misfit, alone.fit.misfit)


def test_messages_of_the_top_reweigh_the_zones_and_keep_their_presence():
    rng = np.random.default_rng(1)
    model, trace, zones, absent = tabulated(rng)
    evidence, top = model.likelihood.evidence(trace[None]), rng.random((4, 1))
    found = model.probabilities(evidence, Messages(model.states_alone(evidence), top))
    expected = zones * top[model.grid.top_index, 0]
    expected *= zones.sum() / (zones.sum() + absent.sum()) / expected.sum()
    np.testing.assert_allclose(found.zones[..., 0], expected, atol=1e-12)


def test_pay_is_the_paying_share_of_each_class():
    model, trace, zones, absent = tabulated(np.random.default_rng(2))
    posterior, shares = model.posterior(model.likelihood.evidence(trace[None])), np.array([1, 0.25])
    pay = Pay.of(posterior, shares)
    expected = shares @ zones @ model.grid.thickness / (zones.sum() + absent.sum())
    assert pay.expected[0] == pytest.approx(expected)
    assert pay.probabilities.sum() + pay.p_nothing[0] == pytest.approx(1)


def test_the_expected_scatter_is_that_of_what_each_candidate_leaves():
    model, trace, zones, absent = tabulated(np.random.default_rng(3))
    data, expected = model.likelihood.model, 0.0
    weights = np.column_stack([zones, [absent, 0 * absent]]) / (zones.sum() + absent.sum())
    for likelihood, shares in zip(model.likelihoods, weights, strict=True):
        contrast = likelihood.contrast
        for share, whitened in zip(shares, likelihood.basis.responses.swapaxes(0, 1), strict=True):
            given = data.colour(whitened).T, contrast.mean, contrast.covariance
            mean, covariance = reference.dense_posterior(*given, data.data_covariance, trace)
            left = trace - given[0] @ mean
            expected += share * (np.outer(left, left) + given[0] @ covariance @ given[0].T)
    np.testing.assert_allclose(
        Expectation.of(model, trace[None], 0 * trace).scatter_left, expected, atol=1e-4
    )


def test_the_survey_corrects_a_log_whose_own_layering_misleads():
    operator, rng = operator_of(Architecture.SQUEEZE), np.random.default_rng(0)
    cells, steps = operator.cells, rises(GRID.edges)
    true = np.linalg.cholesky(cells.covariance()) @ rng.normal(0, 0.1, len(cells.covariance()))
    depths = np.arange(-60, 110, 4.0)
    logged = cells.shares(np.array([LOGGED]), np.append(depths, 112) - 2)[0] @ true
    log = WellLog(depths, (logged + rng.normal(0, 0.04, len(depths)))[None], np.eye(1), LOGGED)
    type_log = TypeLog(operator, *cells.given_logs([log], np.array([[0.01]])))

    boxes, responses = (
        StepBasis(GRID, steps[:, :1] - steps),
        operator.responses(operator.jumps(true)),
    )
    chosen = rng.choice(np.flatnonzero(GRID.thickness <= 16), 300)
    covariance = 1e-4 * correlation_matrix("gaussian", len(TIMES), 3) + 3e-5 * np.eye(len(TIMES))
    traces = responses[0, chosen] - 0.2 * boxes.of(chosen)[0]
    traces += rng.multivariate_normal(0 * TIMES, covariance, 300)
    contrasts, prior = [Contrast.of(-0.2, 0.02)], ZonePrior.even(GRID, 0.2)
    initial = InitialModel(boxes, 4 * covariance, contrasts, [Fill(0, 0)], prior, type_log)
    fitted = fit(initial, Training(traces, Independent(300, 300)), 10).parameters

    def error(values):
        return np.std(operator.responses(operator.jumps(values))[0, chosen] - responses[0, chosen])

    assert error(initial.cell_values(fitted)) < 0.5 * error(type_log.mean)
    zones = initial.zone_model(fitted)
    found = GRID.thicknesses @ zones.posterior(zones.likelihood.evidence(traces)).thickness
    assert np.std(found - GRID.thickness[chosen]) < 0.5
