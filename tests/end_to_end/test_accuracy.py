"""The experiments of docs/accuracy.md, held to their targets."""

import numpy as np
import pytest

from benchmarks import experiments


@pytest.mark.parametrize("integrate_scale", [False, True])
@pytest.mark.parametrize("contrast_sd", [0.0, 1.5])
def test_intervals_and_probabilities_are_calibrated(contrast_sd, integrate_scale):
    coverage, counts, stated, seen = experiments.calibration(
        20_000, contrast_sd, integrate_scale, seed=1
    )
    for level, share in coverage.items():
        assert abs(share - level) < 0.02
    assert (np.abs(seen - stated) < 4 * np.sqrt(stated * (1 - stated) / counts)).all()


def test_below_tuning_the_error_is_at_most_half_that_of_picking():
    found = experiments.wedge()
    assert found["error"] <= found["picking_error"] / 2
