"""Coupling, learning and their helpers, against literal sums and known truth."""

from itertools import product

import numpy as np
import pytest

from seisinv.core import wavelet
from seisinv.core.covariance import correlation_matrix
from seisinv.core.gaps import Gaps
from seisinv.core.gaussian import DataModel, LinearModel
from seisinv.core.lateral.coupling import Coupling, Direction, along_columns
from seisinv.core.lateral.fields import SmoothField
from seisinv.core.learning.fitting import Training, fit
from seisinv.core.learning.parameters import Independent, InitialModel
from seisinv.core.zones.basis import StepBasis, ZoneBasis
from seisinv.core.zones.grid import ZoneGrid
from seisinv.core.zones.likelihood import Contrast, ZoneLikelihood
from seisinv.core.zones.posterior import ZoneModel
from seisinv.core.zones.prior import Fill, Moments, ZonePrior, bell
from seisinv.core.zones.quantiles import smooth_quantiles
from seisinv.core.zones.rounding import Rounding
from seisinv.survey.alignment import MARGIN, Alignment
from tests import reference


@pytest.mark.parametrize("seed", range(4))
def test_an_uneven_prior_equals_a_dense_sum(seed):
    rng = np.random.default_rng(seed)
    grid, covariance = ZoneGrid(range(2, 7), range(4, 11)), reference.random_covariance(rng, 14, 14)
    basis = StepBasis(grid, rng.normal(size=(1, len(grid.edges), 14)))
    top, thickness = (rng.dirichlet(np.ones(len(each))) for each in (grid.tops, grid.thicknesses))
    likelihood = ZoneLikelihood(DataModel(covariance), basis, Contrast.of(-0.7, 0.3))
    zones = ZoneModel([likelihood], ZonePrior(0.3, np.ones(1), thickness, top), is_fast=True)
    trace = rng.normal(size=14)

    dense = []
    for a, b in zip(grid.top, grid.base, strict=True):
        u = basis.responses[0, b - 2] - basis.responses[0, a - 2]
        prior = (
            0.7
            * thickness[b - a - 1]
            * top[a - 2]
            / top[grid.top[grid.thickness == b - a] - 2].sum()
        )
        density = reference.log_density(trace + 0.7 * u, covariance + 0.09 * np.outer(u, u))
        dense.append(prior * np.exp(density))
    dense = np.append(dense, 0.3 * np.exp(reference.log_density(trace, covariance)))
    evidence = likelihood.evidence(trace[None])
    posterior, p = zones.posterior(evidence), dense / dense.sum()
    # The sums over tops are in single precision.
    np.testing.assert_allclose(zones.probabilities(evidence).by_candidate[:, 0], p, atol=1e-5)
    assert posterior.log_evidence[0] == pytest.approx(np.log(dense.sum()), abs=1e-4)
    assert posterior.best[0] == p[:-1].argmax()
    for found, expected in zip(
        (posterior.top, posterior.base, posterior.thickness),
        grid.marginals(p[:-1, None] / p[:-1].sum()),
        strict=True,
    ):
        np.testing.assert_allclose(found, expected, atol=1e-5)
    on_edge = np.isin(grid.top, (2, 6)) | np.isin(grid.base, (4, 10))
    assert posterior.p_edge[0] == pytest.approx(p[:-1][on_edge].sum(), abs=1e-5)


def test_a_chain_equals_the_sum_over_all_its_paths():
    rng = np.random.default_rng(0)
    local, links = rng.random((5, 3)), rng.random((3, 3))
    links += links.T
    marginals = np.zeros((5, 3))
    for path in product(range(3), repeat=5):
        weight = local[range(5), path].prod() * links[path[:-1], path[1:]].prod()
        marginals[range(5), path] += weight
    found = local * along_columns(local[:, None], links)[:, 0]
    np.testing.assert_allclose(found / found.sum(1)[:, None], marginals / marginals.sum(1)[:, None])


def coupling(states=30):
    return Coupling.of(
        [Direction(8, 0.7)] * 2, 0.8, 1.0, np.arange(states), np.arange(states).clip(0, 1) - 1
    )


def test_coupling_mends_a_stray_trace_and_keeps_a_fault():
    truth = np.where(np.arange(20) < 10, 5, 22) * np.ones((12, 1))
    seen = truth.copy()
    seen[6, 4] = 22
    logs = np.maximum(-0.5 * (np.arange(30) - seen[..., None]) ** 2, -8).astype(np.float32)
    logs[2, 15] = 0  # A hole.
    states = coupling()(logs, np.zeros(30), {})
    np.testing.assert_allclose(states @ np.arange(30), truth, atol=0.3)


def test_where_nothing_is_seen_coupling_leaves_the_prior():
    prior = np.random.default_rng(0).dirichlet(np.ones(30))
    states = coupling()(np.zeros((6, 7, 30), np.float32), np.log(prior), {})
    np.testing.assert_allclose(states, np.broadcast_to(prior, states.shape), atol=1e-4)


def test_learning_recovers_a_known_model_from_a_wrong_one():
    rng, grid, count = np.random.default_rng(0), ZoneGrid(range(14, 24), range(16, 36)), 800
    rises = wavelet.ricker(np.arange(50) - grid.edges[:, None] + 0.0, 9)
    basis = StepBasis(grid, (rises[0] - rises)[None])
    covariance = 0.03 * correlation_matrix("gaussian", 50, 3) + 0.01 * np.eye(50)
    layering, has_zone = 0.2 * np.sin(np.arange(50) / 2), rng.random(count) < 0.3
    top, thickness = rng.integers(17, 21, count), rng.integers(4, 11, count)
    zones = -1.5 * (basis.responses[0, top + thickness - 14] - basis.responses[0, top - 14])
    traces = rng.multivariate_normal(layering, covariance, count) + has_zone[:, None] * zones
    even = [np.full(len(each), 1 / len(each)) for each in (grid.thicknesses, grid.tops)]
    prior = ZonePrior(0.5, np.ones(1), *even)
    initial = InitialModel(basis, 0.1 * np.eye(50), [Contrast.of(-2, 0.4)], [Fill(0, 0)], prior)
    fitted = fit(initial, Training(traces, Independent(count, count)), 12).parameters
    assert fitted.p_no_zone == pytest.approx(1 - has_zone.mean(), abs=0.02)
    assert fitted.contrasts[0].mean[0] == pytest.approx(-1.5, rel=0.03)
    assert (fitted.top.mean, fitted.thickness.mean) == pytest.approx((18.5, 7), abs=0.3)
    np.testing.assert_allclose(fitted.layering, layering, atol=0.04)
    np.testing.assert_allclose(fitted.covariance, covariance, atol=0.006)


@pytest.mark.parametrize("moments", [Moments(20, 3), Moments(8, 6), Moments(45, 4)])
def test_a_bell_has_its_moments_even_where_it_is_cut(moments):
    values = np.arange(1.0, 52)
    assert Moments.of(values, bell(values, moments)) == pytest.approx(moments, rel=0.01)


def test_smooth_quantiles_are_those_of_the_density():
    values = np.arange(1, 60)
    p = np.exp(-0.5 * ((values - 20.3) / 4) ** 2)
    found = smooth_quantiles((p / p.sum())[:, None], values, (0.1, 0.5, 0.9))
    np.testing.assert_allclose(
        np.ravel(found), 20.3 + 4 * np.array([-1.2816, 0, 1.2816]), atol=0.05
    )


@pytest.mark.parametrize("stacks", [1, 2])
def test_gaps_equal_the_model_of_the_recorded_samples(stacks):
    rng = np.random.default_rng(0)
    operator, prior = rng.normal(size=(12, 15)), reference.random_covariance(rng, 15, 15)
    noise, traces = reference.random_covariance(rng, 12, 12), rng.normal(size=(6, 12))
    model = LinearModel(operator, prior, noise)
    ends = np.array([[0, 0], [3, 0], [1, 0], [2, 3], [0, 3], [1, 1]])
    gaps = Gaps(model, ends, stacks)
    whitened = model.whiten(gaps.filled(traces))
    evidence = model.log_evidence((whitened**2).sum(axis=1)) + gaps.log_evidence_change()
    variance = model.posterior_variance + gaps.added_variance(model.loading)
    for row, (first, last) in enumerate(ends):
        kept = np.arange(12).reshape(stacks, -1)[:, first : 12 // stacks - last].ravel()
        seen = operator[kept], np.zeros(15), prior, noise[kept][:, kept], traces[row, kept]
        mean, covariance = reference.dense_posterior(*seen)
        np.testing.assert_allclose(whitened[row] @ model.loading, mean, atol=1e-9)
        np.testing.assert_allclose(variance[row], np.diag(covariance), atol=1e-9)
        density = reference.log_density(traces[row, kept], model.data_covariance[kept][:, kept])
        assert evidence[row] == pytest.approx(density)


def test_muted_samples_of_a_singular_model_are_filled_to_the_least_misfit():
    rng = np.random.default_rng(1)
    model, traces = DataModel(reference.random_covariance(rng, 12, 4)), rng.normal(size=(3, 12))
    ends = np.array([[2, 0], [6, 0], [1, 2]])
    for filled, trace, (first, last) in zip(
        Gaps(model, ends).filled(traces), traces, ends, strict=True
    ):
        kept = slice(first, 12 - last)
        np.testing.assert_array_equal(filled[kept], trace[kept])
        np.testing.assert_allclose(np.delete(model.precision @ filled, kept), 0, atol=1e-8)


@pytest.mark.parametrize("per_sample", [1, 2, 3])
def test_rounding_to_whole_samples_keeps_the_mean_thickness_and_top(per_sample):
    rng, fine = np.random.default_rng(0), ZoneGrid(range(20, 30), range(22, 45))
    p, later = rng.dirichlet(np.ones(len(fine) + 1), 5).T, rng.uniform(-0.5, 0.5, 5)
    rounding = Rounding(fine, per_sample)
    found, whole = rounding(p, later), rounding.whole
    np.testing.assert_allclose(found.sum(axis=0), 1)
    np.testing.assert_allclose(whole.thickness @ found[:-1], fine.thickness @ p[:-1] / per_sample)
    thick = np.append(fine.thickness >= per_sample, False)[:, None] * p
    tops = fine.top @ thick[:-1] / per_sample + later * thick.sum(axis=0)
    np.testing.assert_allclose(whole.top @ rounding(thick, later)[:-1], tops)


def test_alignment_samples_the_signal_between_its_samples():
    fraction, samples = np.linspace(-0.5, 0.5, 7), np.arange(-MARGIN, 60 + MARGIN)
    signal = np.sin(0.9 * samples) + np.cos(0.3 * samples)
    found = Alignment(60, np.full(7, MARGIN), fraction).shifted(np.tile(signal, (7, 1)))
    times = np.arange(60) + fraction[:, None]
    np.testing.assert_allclose(found, np.sin(0.9 * times) + np.cos(0.3 * times), atol=0.005)


def test_a_field_is_standard_has_its_range_and_joins_across_pieces():
    field = SmoothField((4.0, 12.0), (0,), 300)
    whole = field.piece(range(30), range(260))
    np.testing.assert_allclose(
        field.piece(range(7, 19), range(201, 240)), whole[7:19, 201:240], atol=1e-5
    )
    assert whole.std() == pytest.approx(1, abs=0.02)
    correlations = [np.mean(whole[:, :-lag] * whole[:, lag:]) for lag in range(1, 25)]
    assert 1 + 2 * sum(correlations) == pytest.approx(12, rel=0.08)


@pytest.mark.parametrize("thickest", [3, 6, 12, 40])
@pytest.mark.parametrize("bases", [range(4, 17), range(10, 30)])
def test_a_capped_grid_holds_just_the_thinner_zones(bases, thickest):
    grid = ZoneGrid(range(2, 9), bases, thickest)
    expected = {(top, base) for top in range(2, 9) for base in bases if 0 < base - top <= thickest}
    assert set(zip(grid.top.tolist(), grid.base.tolist(), strict=True)) == expected
    assert (set(grid.tops), set(grid.bases)) == (set(grid.top), set(grid.base))
    assert bool(grid.limits.thicknesses) == (thickest < bases[-1] - 2)


def test_a_zone_at_the_cap_lies_on_the_grids_edge():
    grid = ZoneGrid(range(1, 12), range(2, 20), thickest=5)
    basis = StepBasis.between_samples(grid, np.eye(20))
    likelihood = ZoneLikelihood(DataModel(0.01 * np.eye(20)), basis, Contrast.of(1.0))
    traces = np.zeros((2, 20))
    traces[0, 5:9] = traces[1, 5:11] = 1
    found = ZoneModel([likelihood], ZonePrior.even(grid, 0.5)).posterior(
        likelihood.evidence(traces)
    )
    np.testing.assert_allclose(found.p_edge, [0, 1], atol=1e-6)


@pytest.mark.parametrize("parameters", [1, 3])
def test_sums_over_edges_equal_sums_over_candidates(parameters):
    rng, grid = np.random.default_rng(parameters), ZoneGrid(range(2, 7), range(4, 11))
    basis = StepBasis(grid, rng.normal(size=(parameters, len(grid.edges), 8)))
    some = np.append(rng.choice(len(grid), 12, replace=False), grid.none)
    factors = rng.normal(size=(parameters, len(some), 5))
    moments, responses = np.einsum("pct,qct->cpq", factors, factors), basis.of(some)
    for each in (basis, ZoneBasis(grid, basis.of(slice(None)))):
        expected = np.einsum("pct,pcs->ts", factors, responses)
        np.testing.assert_allclose(each.summed(factors, some), expected, atol=1e-10)
        expected = np.einsum("cpq,pcs,qcr->sr", moments, responses, responses)
        np.testing.assert_allclose(each.scatter(moments, some), expected, atol=1e-10)
