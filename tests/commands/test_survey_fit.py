"""A survey's traces may vary in strength, but a wrong gain or a wild trace is still rejected."""

import numpy as np
import pytest
from scipy import ndimage

import seisinv
from tests import reference

BLIND = {"axis.step_ms": 4, "prior.variance": 0.005}


@pytest.fixture(scope="module")
def section():
    """A noise-free section whose amplitude varies along it, and the model calibrated on it."""
    times, rng = 4.0 * np.arange(200), np.random.default_rng(0)
    reflections = ndimage.gaussian_filter1d(rng.standard_normal((300, 200)), 3, axis=0)
    strength = np.exp(0.4 * np.sin(np.arange(300) / 20))
    traces = strength[:, None] * reflections @ reference.ricker(times[:, None] - times, 30)
    return traces, seisinv.calibrate(traces, polarity="normal", set=BLIND).model


@pytest.mark.parametrize("name", ["posterior", "simulate", "svd", "check"])
def test_a_section_fits_the_model_that_was_calibrated_on_it(section, name):
    traces, model = section
    result = getattr(seisinv, name)(traces * 1.3, model)
    assert (result["misfit_p"] < 1e-5).mean() > 0.1
    assert not result["model_rejected"].any() and not result.warnings


@pytest.mark.parametrize(("gain", "cause"), [(4, "too loud"), (0.25, "too quiet")])
def test_a_wrong_gain_is_rejected(section, gain, cause):
    traces, model = section
    result = seisinv.posterior(gain * traces, model)
    assert set(result["rejected_as"]) == {cause} and "calibrate" in result.warnings[0]


def test_wild_traces_stand_out_whatever_is_selected(section):
    traces, model = section[0].copy(), section[1]
    traces[:10] *= 6
    traces[10:20] /= 6
    result = seisinv.posterior(traces, model)
    assert result["rejected_as"].tolist() == ["too loud"] * 10 + ["too quiet"] * 10 + [None] * 280
    assert "It fits the rest" in result.warnings[0]
    faint = 20 + int(result["misfit"][20:].argmin())
    assert not seisinv.posterior(traces, model, trace=faint + 1).record["model_rejected"]
    assert seisinv.posterior(traces[faint], model).record["rejected_as"] == "too quiet"
