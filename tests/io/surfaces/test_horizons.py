from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seisinv.config.files import Window
from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.errors import InputError
from seisinv.io import records
from seisinv.io.inputs import open_traces
from seisinv.io.surfaces.grids import zmap_bytes
from seisinv.io.surfaces.horizons import read_horizon
from seisinv.survey.picks import picks_at_traces
from tests.helpers import write, write_segy


@pytest.fixture
def survey():
    return open_traces(write_segy("cube.sgy", np.ones((35, 4)), 7), Settings(), None)


def plane(survey):
    return 1200.5 + 3.0 * (survey.inline - 10) + 0.5 * (survey.crossline - 200)


def rows(survey, form, keep=slice(None)):
    places = zip(
        survey.inline[keep],
        survey.crossline[keep],
        survey.x[keep],
        survey.y[keep],
        plane(survey)[keep],
        strict=True,
    )
    return "".join(
        form.format(i=i, j=j, x=x, y=y, z=z, s=z / 1000, a=z * 7 % 13) + "\n"
        for i, j, x, y, z in places
    )


def picks(survey, text, name="top.dat", **options):
    window = Window(**options)
    return picks_at_traces(
        read_horizon(Source(write(name, text)), window, None, survey),
        survey,
        window.horizon_unit,
    )


@pytest.mark.parametrize(
    ("heading", "form", "ending"),
    [
        ("", "{i} {j} {z}", ""),
        ("", "{x:.0f} {y:.0f} {z}", ""),
        ("", "{x}\t{y}\t{i}\t{j}\t{z}", ""),
        ("", "{i}\t{j}\t{z}\t{a}\t1e30\t1", ""),
        ("", "{x}\t{y}\t{z}\t{a}\t0.8", ""),
        (
            "# 1: X\n# 2: Y\n# 3: Inline\n# 4: Crossline\n# 5: Z\n# 6: Amplitude\n# - - -\n",
            "{x} {y} {i} {j} {z} {a}",
            "",
        ),
        ('# "Inline"\t"Crossline"\t"Z"\n', '"Top sand"\t{i}\t{j}\t{z}', ""),
        (
            "@File_Version: 4\n@Number_of_Projects 1\n#Horizon_name____-> Top\n\n",
            " {i}.0 {j}.0 {x} {y} {z}",
            "EOD\n",
        ),
        ("", "INLINE :  {i} XLINE :  {j}  {x}  {y}  {z}", ""),
        ("", "{i} {j} -{z}", ""),
        ("TWT;Xline;Inline\n", "{z};{j};{i}", ""),
        ("Inline,Crossline,Time (s)\n", "{i},{j},{s}", ""),
        ('"","il","xl","z"\n', '"{i}{j}",{i},{j},{z}', ""),
        ("Inline,Crossline,Amplitude,Two-way time\n", "{i},{j},{a},{z}", ""),
        ("Inline Crossline Amplitude Two way time (s)\n", "{i} {j} {a} {s}", ""),
        ("Line no.  CDP  Depth (m)  TWT [ms]\n", "{i} {j} 1500 {z}", ""),
        ("Inline,Crossline,Amplitude,Time\n-,-,mV,(s)\n", "{i},{j},{a},{s}", ""),
        ("IL XL Amplitude TWT\n-- -- --------- ---\n", "{i} {j} {a} {z}", ""),
        ("# IL XL Amplitude TWT\n# Picked in May\n", "{i} {j} {a} {z}", ""),
        ("Inline Crossline Two-way time\n", "Top {i} {j} {z}", ""),
        ("Line,Trace,Time\n", "{i},{j},{z}", ""),
        ("trace,inline,crossline,top_ms\n", "{i}{j},{i},{j},{z}", ""),
        ("Easting (m) Northing (m) Top Sand\n", "{x} {y} {z}", ""),
        ("IL,XL,TopSand,RMS amplitude\n", "{i},{j},{z},{a}", ""),
        ("0,1,2\n", "{i}.0,{j}.0,{z}", ""),
        ("# Z units: unknown\n", "{i} {j} {z}", ""),
        ("# Picked by J. Smith\n", "{i} {j} {z} {a}", ""),
        (
            "# Unit in depth: m\nVERSION 1\nBEGIN HEADER\nX\nY\nZ\nSTRING,Name\nFLOAT,TWT auto\n"
            "END HEADER\n",
            '{x} {y} -1500 "Top sand" -{z}',
            "",
        ),
    ],
)
def test_every_layout_gives_the_same_picks(survey, heading, form, ending):
    np.testing.assert_allclose(picks(survey, heading + rows(survey, form) + ending), plane(survey))


@pytest.mark.parametrize("form", ["{i} {j} {z}", "{x} {y} {z}"])
def test_sparse_picks_are_interpolated_but_not_extrapolated(survey, form):
    keep = (survey.inline % 2 == 0) & (survey.crossline % 4 == 0) & (survey.crossline < 212)
    expected = np.where(survey.crossline <= 208, plane(survey), np.nan)
    np.testing.assert_allclose(picks(survey, rows(survey, form, keep)), expected)


@pytest.mark.parametrize("null", [None, "1e30", "-999.25", "NaN"])
def test_a_hole_stays_unpicked(survey, null):
    hole = (survey.inline == 12) | (np.arange(35) == 8)
    text = rows(survey, "{i} {j} {z}", ~hole) + (
        rows(survey, "{i} {j} " + null, hole) if null else ""
    )
    np.testing.assert_allclose(picks(survey, text), np.where(hole, np.nan, plane(survey)))


def test_a_grid_of_its_own_is_sampled_at_the_traces(survey):
    x, y = (
        each.ravel()
        for each in np.meshgrid(
            np.arange(499_900, 500_200, 11), np.arange(5_999_950, 6_000_250, 11)
        )
    )
    text = "".join(f"{a} {b} {1200 + (a - 500_000) / 20}\n" for a, b in zip(x, y, strict=True))
    np.testing.assert_allclose(picks(survey, text), 1200 + (survey.x - 500_000) / 20, atol=0.15)


def test_doubt_is_refused_and_settled_by_an_option(survey):
    two = rows(survey, '"A" {i} {j} 900') + rows(survey, '"B" {i} {j} {z}')
    depth = "#Horizon_data_domain_____-> DEPTH\n" + rows(survey, "{i} {j} {z}")
    for text, message, option in [
        (two, "A, B", {"horizon_name": "B"}),
        (rows(survey, "{i} {j} {s}"), "seconds", {"horizon_unit": "s"}),
        (depth, "depths", {"horizon_unit": "ms"}),
        (
            rows(survey, "{i} {j} 900 {z}") + rows(survey, "{i} {j} 901 {z}"),
            "two picks",
            {"horizon_columns": ["inline", "crossline", "skip", "z"]},
        ),
    ]:
        with pytest.raises(InputError, match=message):
            picks(survey, text)
        np.testing.assert_allclose(picks(survey, text, **option), plane(survey))


@pytest.mark.parametrize(
    ("heading", "name", "message"),
    [
        ("Inline Crossline Depth", "top.dat", "depths"),
        ("Inline Crossline Top sand depth", "top.dat", "depths"),
        ("IL XL Z (m)", "top.dat", "depths"),
        ("IL XL Z\n- - m", "top.dat", "depths"),
        ("# il xl TVDSS", "top.dat", "depths"),
        ("# Z units: feet", "top.dat", "depths"),
        ("", "TopSand_depth.dat", "depths"),
        ("Inline Crossline Amplitude", "top.dat", "an attribute"),
        ("Inline Crossline OWT", "top.dat", "two-way times"),
    ],
)
def test_only_times_are_taken_for_times(survey, heading, name, message):
    text = f"{heading}\n" + rows(survey, "{i} {j} {z}")
    with pytest.raises(InputError, match=f"{message}.*window.horizon_unit=ms"):
        picks(survey, text, name)
    np.testing.assert_allclose(picks(survey, text, name, horizon_unit="ms"), plane(survey))


@pytest.mark.parametrize(
    "heading",
    ["IL XL Amplitude Sand", "IL XL top_ms base_ms", "IL XL Peak value Sand", "a b c TWT"],
)
def test_the_pick_is_not_guessed_among_columns(survey, heading):
    with pytest.raises(InputError, match=r"horizon_columns=\[inline, crossline, skip, z\]"):
        picks(survey, f"{heading}\n" + rows(survey, "{i} {j} {a} {z}"))


def test_a_2d_lines_own_number_is_no_inline():
    path = write_segy("line.sgy", np.ones((2, 4)), INLINE_3D=0, CROSSLINE_3D=0, CDP=[5, 6])
    line = open_traces(path, Settings(), None)
    assert picks(line, "Line,CDP,Time\n77,5,1200\n77,6,1204\n").tolist() == [1200, 1204]


def test_a_written_map_reads_back_as_a_horizon(survey):
    i, j = np.indices((9, 11)) - 2
    steps = np.array([[-15.0, 20], [20, 15]])
    origin = np.array([500_000, 6_000_000]) - 2 * steps.sum(axis=0)
    text = zmap_bytes("top", -1200.5 - 3 * i - j, tuple(origin), steps)
    np.testing.assert_allclose(picks(survey, text), plane(survey), atol=1e-3)
    with pytest.raises(InputError, match="depths"):
        picks(survey, text.replace(b"@top", b"@top_depth"))


@given(
    st.lists(
        st.tuples(st.integers(1, 9999), st.integers(1, 9999), st.floats(-900, 8000, width=32)),
        min_size=1,
        max_size=8,
    )
)
def test_written_horizons_round_trip(table):
    inline, crossline, z = map(np.array, zip(*table, strict=True))
    Path("top.dat").write_bytes(records.horizon_bytes(inline, crossline, z))
    horizon = read_horizon(Source(Path("top.dat")), Window())
    np.testing.assert_array_equal(horizon.lines, [inline, crossline])
    np.testing.assert_array_equal(horizon.z.astype(np.float32), z)
