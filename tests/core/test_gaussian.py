import numpy as np
import pytest
from scipy import signal, stats

from seisinv.core import checks, covariance, exceedance, permutation, wavelet
from seisinv.core.gaussian import LinearModel, square_root
from seisinv.core.scale import InverseGamma
from seisinv.errors import ModelError
from tests import reference


def test_singular_noise_is_conditioned_on_exactly():
    model = LinearModel(np.eye(2), np.array([[1, 0.8], [0.8, 1]]), np.diag([1.0, 0.0]))
    posterior = model.condition(np.array([[1.0, 2.0]]), np.zeros(2))
    np.testing.assert_allclose(posterior.mean[0], [1.44118, 2], atol=1e-5)
    np.testing.assert_allclose(posterior.sd**2, [0.26471, 0], atol=1e-5)


@pytest.mark.parametrize("unit", [1e-10, 1.0, 1e10])
def test_posterior_equals_the_dense_formula_in_any_unit(unit):
    for seed in range(30):
        rng = np.random.default_rng(seed)
        samples, size = rng.integers(2, 12, 2) if seed else (150, 140)
        operator, mean = rng.normal(size=(samples, size)), rng.normal(size=size)
        prior = reference.random_covariance(rng, size, rng.integers(1, size + 1))
        noise_rank = rng.integers(0, samples + 1) if seed else samples
        noise = reference.random_covariance(rng, samples, noise_rank)
        trace = operator @ (mean + square_root(prior) @ rng.normal(size=size))
        trace += square_root(noise) @ rng.normal(size=samples)
        expected = reference.dense_posterior(operator, mean, prior, noise, trace)
        model = LinearModel(operator * unit, prior, noise * unit**2)
        posterior = model.condition(trace[None] * unit, mean)
        np.testing.assert_allclose(posterior.mean[0], expected[0], atol=1e-8)
        np.testing.assert_allclose(posterior.covariance, expected[1], atol=1e-8)
        distance = (model.whiten(model.residuals(trace[None] * unit, mean)) ** 2).sum(axis=1)
        dense = reference.log_density(
            trace - operator @ mean, operator @ prior @ operator.T + noise
        )
        assert model.log_evidence(distance)[0] + model.rank * np.log(unit) == pytest.approx(dense)


def test_data_outside_the_range_is_an_error():
    model = LinearModel(np.ones((2, 1)), np.eye(1), np.zeros((2, 2)))
    with pytest.raises(ModelError, match="outside the range"):
        model.condition(np.array([[1.0, 1.01]]), np.zeros(1))


@pytest.mark.parametrize("kind", covariance.CORRELATIONS)
def test_every_correlation_falls_to_the_same_level_at_its_range(kind):
    matrix = covariance.correlation_matrix(kind, 40, 20)
    assert matrix[3, 3] == 1
    assert matrix[3, 23] == matrix[23, 3] == pytest.approx(np.exp(-3), rel=1e-12)
    assert np.linalg.eigvalsh(matrix).min() > -1e-12


def test_autoregressive_correlation_matches_the_impulse_response():
    coefficients = np.array([1.1, -0.7, 0.2])
    response = signal.lfilter([1], np.r_[1, -coefficients], np.arange(500) == 0)
    expected = np.correlate(response, response, "full")[499:519] / (response @ response)
    np.testing.assert_allclose(covariance.autoregressive_matrix(coefficients, 20)[0], expected)
    with pytest.raises(ModelError, match="stationary"):
        covariance.autoregressive_matrix(np.array([1.0]), 5)


def test_a_step_up_gives_the_wavelet_centred_on_its_edge():
    lags = wavelet.reflection_lags(12)
    skewed = lambda t: np.exp(-((t - 1) ** 2) / 4) * (1 + t)  # noqa: E731
    operator = wavelet.impedance_operator(skewed(lags), 30)
    trace = operator @ (np.arange(54) >= 12 + 15)
    np.testing.assert_allclose(trace, 0.5 * skewed(np.arange(30) - 14.5), atol=1e-9)
    np.testing.assert_allclose(operator.sum(axis=1), 0, atol=1e-15)


@pytest.mark.parametrize("spacing", [0.25, 1.0, 1.5])
@pytest.mark.parametrize("phase", [0, 0.8, -np.pi / 2])
def test_rotation_and_resampling_agree_with_the_analytic_signal(spacing, phase):
    fine, lags = np.arange(-4000, 4001) / 2, wavelet.reflection_lags(20)
    rotated = (signal.hilbert(reference.ricker(fine, 1000 / 12)) * np.exp(1j * phase)).real
    expected = np.interp(lags, fine, rotated)
    np.testing.assert_allclose(wavelet.ricker(lags, 12, phase), expected, atol=1e-6)
    given = np.arange(-30, 30, spacing)
    resampled = wavelet.resampling_matrix(lags, given, phase) @ wavelet.ricker(given, 12)
    np.testing.assert_allclose(resampled, expected, atol=1e-5)


def test_exact_mean_volume_agrees_with_draws():
    rng = np.random.default_rng(0)
    mean, sd = rng.normal(size=(3, 8)), np.append(rng.uniform(0.2, 2, 7), 0)
    deviations = rng.normal(size=(200_000, 8)) * sd
    volumes = exceedance.drawn_volumes(mean, deviations, -1)
    literal = exceedance.volume(mean[:, None] + deviations, -1)
    np.testing.assert_allclose(volumes, literal, atol=1e-12)
    exact = exceedance.expected_volume(mean, sd, -1)
    np.testing.assert_allclose(volumes.mean(axis=1), exact, atol=0.02)


def test_permutation_test_equals_a_literal_loop():
    rng = np.random.default_rng(0)
    data = rng.normal(5, 1, (4, 15))
    orders = np.array([rng.permutation(15) for _ in range(200)])
    for trace, p in zip(data, permutation.permutation_p(data, orders), strict=True):
        r = [np.corrcoef(d[:-1], d[1:])[0, 1] for d in [trace, *trace[orders]]]
        assert p == (1 + (np.abs(r[1:]) >= abs(r[0])).sum()) / 201


@pytest.mark.parametrize("scale", [None, InverseGamma(2.5, 1.5)])
def test_misfit_p_is_uniform_under_the_model(scale):
    rng = np.random.default_rng(0)
    factor = 1.5 / rng.gamma(2.5, size=5000) if scale else 1
    fit = checks.assess_fit(factor * rng.chisquare(40, 5000), 40, scale)
    assert stats.kstest(fit.p_value, "uniform").pvalue > 0.01
    assert not fit.rejected.any()
    assert checks.assess_fit(np.array([1e-4, 1e6]), 40, scale, np.zeros_like).rejected.all()


def test_a_failed_fit_says_which_way():
    fit = checks.assess_fit(np.array([1e-4, 40, 1e6]), 40, loudness=np.zeros_like)
    assert fit.failure.tolist() == [checks.Failure.TOO_QUIET, 0, checks.Failure.TOO_LOUD]


def test_skipping_permutations_changes_no_p_value():
    rng = np.random.default_rng(5)
    walks = rng.standard_normal((60, 101)).cumsum(axis=1)
    noisy = walks + rng.standard_normal((60, 101)) * np.linspace(0, 6, 60)[:, None]
    spikes = [np.convolve(np.eye(101)[50], np.ones(width), "same") for width in range(2, 8)]
    data = np.vstack([noisy, spikes])
    orders = rng.permuted(np.tile(np.arange(101), (5000, 1)), axis=1)
    shuffled = np.abs(permutation.lag_one_correlations(data, orders))
    count = (shuffled >= np.abs(permutation.lag_one_correlation(data)) - 1e-12).sum(axis=0)
    np.testing.assert_array_equal(permutation.permutation_p(data, orders), (1 + count) / 5001)


@pytest.mark.parametrize("samples", [50, 101, 300])
def test_a_shared_null_gives_the_p_of_each_trace_s_own_permutations(samples):
    rng = np.random.default_rng(samples)
    shape = 12, samples
    plain = np.vstack([rng.normal(3, 2, shape), rng.random(shape), rng.standard_t(6, shape)])
    plain[:, 1:] += np.linspace(0, 0.3, len(plain))[:, None] * plain[:, :-1]
    spiky = rng.standard_normal(shape) + 30 * np.eye(*shape)
    orders = rng.permuted(np.tile(np.arange(samples), (10_000, 1)), axis=1)
    shared = permutation.SharedNull(orders)
    own = permutation.permutation_p(plain, orders)
    assert shared.fits(plain).mean() > 0.5 and not shared.fits(spiky).any()
    # Both are means of 10,000 draws, so their difference has √2 times the sd of one.
    assert (np.abs(shared.p(plain) - own) < 4 * np.sqrt(2 * own * (1 - own) / 10_000) + 3e-4).all()
    np.testing.assert_array_equal(shared.p(spiky), permutation.permutation_p(spiky, orders))
    assert np.isnan(shared.p(np.ones((1, samples)))).all()
