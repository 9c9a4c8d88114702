"""`info` knows each kind of file by its content, and a cube by its live traces."""

import numpy as np
import pytest

import seisinv
from seisinv.io.surfaces.grids import zmap_bytes
from tests import reference
from tests.helpers import write, write_segy, zone_traces

INLINES, CROSSLINES = np.indices((4, 5)).reshape(2, -1) + np.array([[1300], [1500]])
PICKS = 2080 + 0.3 * np.arange(20)
DEPTHS = 1000 + 50 * np.arange(9)
LAGS = np.arange(-64, 68, 4.0)
TIMES, TRACES = 4.0 * np.arange(110), zone_traces([1100, 1300])


def table(*columns, heading=""):
    return heading + "".join(" ".join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


FILES = {
    "horizon": [
        table(INLINES, CROSSLINES, PICKS),
        table(5e5 + 24.1 * CROSSLINES, 6e6 + 7.3 * CROSSLINES + INLINES, -PICKS, PICKS - 2083),
        table(np.arange(20) + 1, PICKS, heading="CDP TWT\n"),
        table(["INLINE :"] * 20, INLINES, ["XLINE :"] * 20, CROSSLINES, INLINES, CROSSLINES, PICKS),
        zmap_bytes("top", PICKS.reshape(4, 5), (5e5, 6e6), 25 * np.eye(2)),
    ],
    "wavelet": [
        table(LAGS, reference.ricker(LAGS, 30)),
        table([33, 17, 4, *reference.ricker(LAGS, 30)], heading="Near stack\n"),
        table(reference.ricker(LAGS, 30), heading="~SR 4\n~TZ 17\n"),
    ],
    "time-depth": [
        table(DEPTHS, 0.9 * DEPTHS),
        table(0.9 * DEPTHS, DEPTHS, heading="# To the top horizon\nTWT (ms)  TVDSS (m)\n"),
        table([5e5] * 9, [6e6] * 9, -0.9 * DEPTHS, DEPTHS, heading="X Y TWT MD\n"),
    ],
    "well": ["~V\nVERS. 2.0 :\nWRAP. NO :\n~W\n~C\nDEPT.m :\nDT.us/m :\n~A\n1 300\n9 310\n"],
    "traces": [
        table(
            TRACES[0], heading="# Along the horizon, INLINE: 7. A Landmark ASCII wavelet made it\n"
        ),
        table(TIMES, *TRACES),
        table(TIMES, *np.round(TRACES)),
        table(TIMES - 40, TRACES[1], heading="time trace\n"),
        table([7, 7], [1, 2], *TRACES.T),
    ],
}


@pytest.mark.parametrize("name", ["file.txt", "file.dat"])
@pytest.mark.parametrize(("kind", "number"), [(k, n) for k in FILES for n in range(len(FILES[k]))])
def test_the_kind_comes_from_the_content(name, kind, number):
    assert seisinv.info(write(name, FILES[kind][number])).record["kind"] == kind


def test_a_cube_is_described_by_its_live_traces():
    kept = np.arange(20) > 1
    i, j = np.divmod(np.arange(20), 5)
    fields = {"INLINE_3D": 2 * i + 101, "CROSSLINE_3D": j + 300, "CDP_X": 5e6 + 500 * j}
    fields |= {"CDP_Y": 6e7 + 1000 * i}
    path = write_segy("a.sgy", np.outer(kept, PICKS), **{k: v * kept for k, v in fields.items()})
    record = seisinv.info(path).record
    assert (record["inline_min"], record["inline_step"], record["missing_traces"]) == (101, 2, 2)
    assert (record["inline_spacing_m"], record["crossline_spacing_m"]) == (100, 50)
    assert record["x_min"] == 500_000 and "assumed" in record["coordinate_unit"]
    record = seisinv.info(path, set={"segy.coordinate_unit": "ft"}).record
    assert (record["coordinate_unit"], record["bin_area_m2"]) == ("ft", 464.52)
