"""The experiments of docs/accuracy.md, held to their targets."""

import numpy as np
import pytest

import seisinv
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


def test_the_demos_channel_is_recovered_from_its_well_alone(demo):
    config = seisinv.calibrate(demo / "survey.sgy", demo / "survey.yaml").settings
    found = experiments.demo_survey(demo, config)
    assert found["error_in_sand"] < 6 and found["coverage"] > 0.75
    assert found["found"] > 0.95 and found["false"] < 0.05 and found["decisions"] > 0.93
