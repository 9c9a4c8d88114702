"""Bad merges and cycle skips are found, and faults and smooth changes are not taken for them."""

from pathlib import Path

import numpy as np
import pytest

from seisinv.config.files import Window
from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.io.inputs import open_traces
from seisinv.learning.seams import seam_in
from seisinv.survey.layout import lay_out
from tests import reference
from tests.helpers import write_segy

ROW, COLUMN = np.divmod(np.arange(20 * 40), 40)
PATCH = (ROW > 6) & (ROW < 14) & (COLUMN > 19) & (COLUMN < 30)
SPIKES = np.random.default_rng(1).random(len(ROW)) < 0.03


def seam(gain=1.0, throw=0.0, off=0.0):
    """Dipping layers. `throw` moves them with the picks, and `off` moves the picks alone."""
    rng, times = np.random.default_rng(0), 1300 + 1.5 * COLUMN + throw
    lags = 1000 + 4.0 * np.arange(160) - times[:, None]
    layers = zip(rng.uniform(-450, 400, 90), rng.standard_normal(90), strict=True)
    traces = sum(size * reference.ricker(lags - depth, 30) for depth, size in layers)
    traces += rng.normal(0, 0.1, lags.shape)
    write_segy("cube.sgy", traces * np.reshape(gain, (-1, 1)), 40)
    np.savetxt("top.dat", np.c_[10 + ROW, 200 + 2 * COLUMN, times + off], "%g")
    settings = Settings(window=Window(start=-100, end=120, horizon=Source(Path("top.dat"))))
    return seam_in(lay_out([open_traces(Path("cube.sgy"), settings, None)], settings).aligned(), 33)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gain": np.where(PATCH, -1, 1)}, "opposite polarity"),
        ({"gain": np.where(PATCH, 0.25, 1)}, "4 times the gain"),
        ({"gain": np.where(COLUMN > 30, 2, 1)}, "2 times the gain"),
        ({"off": 36 * PATCH}, "jumps by 36 ms"),
        ({"off": -56 * PATCH, "gain": ~SPIKES}, "jumps by 56 ms"),
    ],
)
def test_a_seam_is_found_and_measured(change, cause):
    assert cause in seam(**change)


@pytest.mark.parametrize(
    "change",
    [
        {"throw": 44 * PATCH},
        {"throw": 48 * (COLUMN > 20), "off": np.interp(COLUMN, [12, 20, 21, 29], [0, 24, -24, 0])},
        {"gain": 1 + 0.3 * np.sin(COLUMN / 4)},
        {"gain": np.where(SPIKES, -3, 1), "off": 40 * np.roll(SPIKES, 7)},
    ],
    ids=["fault", "picks smoothed over a fault", "smooth gain", "lone bad traces"],
)
def test_what_is_no_seam_passes(change):
    assert seam(**change) is None
