"""Slow, literal formulas that the fast code is held to."""

import numpy as np
from scipy import stats


def dense_posterior(operator, prior_mean, prior, noise, trace):
    s = operator @ prior @ operator.T + noise
    gain = prior @ operator.T @ np.linalg.pinv(s, rtol=1e-11, hermitian=True)
    return prior_mean + gain @ (trace - operator @ prior_mean), prior - gain @ operator @ prior


def log_density(residual, covariance, scale=None):
    """Gaussian, or Student if `scale` is (shape, scale), on the covariance's own subspace."""
    values, vectors = np.linalg.eigh(covariance)
    kept = values > 1e-11 * values.max()
    if np.linalg.norm(vectors[:, ~kept].T @ residual) > 1e-6 * np.sqrt(values.max()):
        return -np.inf
    x, diagonal = vectors[:, kept].T @ residual, np.diag(values[kept])
    if scale is None:
        return stats.multivariate_normal(cov=diagonal, allow_singular=False).logpdf(x)
    a, b = scale
    return stats.multivariate_t(shape=diagonal * b / a, df=2 * a).logpdf(x)


def indicator(size, top, base):
    return ((np.arange(size) >= top) & (np.arange(size) <= base)) * 1.0


def dense_zones(operator, prior, noise, trace, zones, contrast, contrast_sd, p_none, scale=None):
    """Log-likelihood, probability, profile mean and variance; "no zone" is the last candidate."""
    size = operator.shape[1]
    log_likelihood, means, variances = [], [], []
    for z in [indicator(size, *zone) for zone in zones] + [np.zeros(size)]:
        covariance = prior + contrast_sd**2 * np.outer(z, z)
        s = operator @ covariance @ operator.T + noise
        residual = trace - contrast * operator @ z
        log_likelihood.append(log_density(residual, s, scale))
        mean, posterior = dense_posterior(operator, contrast * z, covariance, noise, trace)
        factor = 1.0
        if scale:
            distance = residual @ np.linalg.pinv(s, rtol=1e-11, hermitian=True) @ residual
            rank = np.linalg.matrix_rank(s, rtol=1e-11, hermitian=True)
            factor = (scale[1] + distance / 2) / (scale[0] + rank / 2 - 1)
        means.append(mean)
        variances.append(factor * np.diag(posterior))
    log_likelihood, means = np.array(log_likelihood), np.array(means)
    p = np.append(np.full(len(zones), (1 - p_none) / len(zones)), p_none)
    p = p * np.exp(log_likelihood - log_likelihood[p > 0].max())
    p /= p.sum()
    mean = p @ means
    return log_likelihood, p, mean, p @ (np.array(variances) + (means - mean) ** 2)


def angle_operator(peaks_hz, angles_deg, vs_vp, samples, margin, step_ms=4.0):
    """Ricker wavelets on the Aki-Richards reflections, a sum at a time."""
    size = samples + 2 * margin
    operator = np.zeros((len(angles_deg), samples, 3, size))
    for stack, (peak, angle) in enumerate(zip(peaks_hz, np.radians(angles_deg), strict=True)):
        shear = 4 * (vs_vp * np.sin(angle)) ** 2
        weights = np.array([(1 + np.tan(angle) ** 2) / 2, -shear, (1 - shear) / 2])
        for sample in range(samples):
            for above in range(sample, sample + 2 * margin):
                echo = ricker((sample + margin - above - 0.5) * step_ms, peak)
                operator[stack, sample, :, above + 1] += weights * echo
                operator[stack, sample, :, above] -= weights * echo
    return operator.reshape(len(angles_deg) * samples, 3 * size)


def random_covariance(rng, size, rank):
    root = np.linalg.qr(rng.normal(size=(size, size)))[0][:, :rank] * rng.uniform(0.5, 2, rank)
    return root @ root.T


def ricker(time_ms, peak_hz):
    x = (np.pi * peak_hz * time_ms / 1000) ** 2
    return (1 - 2 * x) * np.exp(-x)
