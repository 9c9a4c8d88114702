"""Cubes in, maps and cubes out."""

import warnings
from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.commands.posterior import LARGE_CUBE
from seisinv.config.files import Window
from seisinv.config.values import Source
from seisinv.engine import passes
from seisinv.io.surfaces.horizons import read_horizon
from tests.helpers import (
    ALONG_HORIZON,
    FIELD,
    assert_same_records,
    read_csv,
    read_segy,
    small_ensemble,
    write,
    write_segy,
    zone_traces,
)

segyio = pytest.importorskip("segyio")

TOPS = 1178 + 4 * (np.arange(48) % 8 + np.arange(48) // 16)


def write_picks(times, crosslines=8):
    i, j = np.divmod(np.arange(len(times)), crosslines)
    np.savetxt("top.dat", np.column_stack([10 + i, 200 + 2 * j, times]), "%g")


@pytest.fixture
def cube():
    """Six inlines of eight crosslines, with a 24 ms zone whose top is at `TOPS`."""
    write("field.yaml", FIELD)
    write("horizon.yaml", ALONG_HORIZON)
    write_picks(TOPS + 3.1)
    return write_segy("cube.sgy", zone_traces(TOPS), 8)


@pytest.mark.parametrize("config", ["field.yaml", "horizon.yaml"])
def test_zones_are_found_in_absolute_time(cli, cube, config):
    records = cli.records(f"decide cube.sgy -c {config} --set zones.velocity=3000 -o run")
    table = read_csv("run/summary.csv")
    np.testing.assert_allclose(table["map_top"], TOPS, atol=0.7)
    np.testing.assert_allclose(table["map_base"], TOPS + 24, atol=0.7)
    np.testing.assert_allclose(table["mean_thickness_m"], 36, atol=0.5)
    assert [records[9][key] for key in ("inline", "crossline", "x", "y")] == [
        11,
        202,
        500005,
        6000035,
    ]
    fields = {
        "top": "mean_top",
        "base": "mean_base",
        "thickness": "expected_thickness",
        "profit": "expected_profit",
    }
    for name, values in {
        "probability": 1 - table["p_no_zone"],
        **{k: table[v] for k, v in fields.items()},
    }.items():
        horizon = read_horizon(Source(Path(f"run/{name}.dat")), Window())
        np.testing.assert_array_equal(horizon.lines, [table["inline"], table["crossline"]])
        np.testing.assert_allclose(horizon.z, values, rtol=1e-6)
    again = cli.records("zones cube.sgy -c horizon.yaml --set window.horizon=run/top.dat")
    np.testing.assert_allclose([record["map_top"] for record in again], TOPS, atol=0.7)


def test_the_digest_gives_area_and_volume(cube):
    changes = {"zones.velocity": 3000, "decision.break_even_m": 30}
    result = seisinv.decide(cube, "field.yaml", set=changes)
    np.testing.assert_allclose(result["expected_profit"], 6, atol=0.15)
    assert result.digest["invest_area_m2"] == pytest.approx(48 * 25**2)
    assert result.digest["expected_volume"] == pytest.approx(48 * 25**2 * 36, rel=3e-3)


def test_results_do_not_jump_as_a_pick_crosses_a_sample(cube):
    write_segy("cube.sgy", zone_traces([1199.0]).repeat(48, axis=0), 8)
    write_picks(np.linspace(1194, 1206, 48))
    result = seisinv.zones(cube, "horizon.yaml")
    # Edges under a millisecond apart move with the pick, and a sample is four.
    assert np.ptp(result["mean_top"]) < 0.3
    assert np.ptp(result["mean_thickness"]) < 0.3


@pytest.mark.parametrize(
    "command",
    [
        "decide",
        "zones --integrate-scale",
        "posterior --zones",
        "simulate",
        "scale",
        "check --permutations 99",
        "svd",
    ],
)
@small_ensemble()
def test_a_record_is_the_same_alone_and_in_any_blocks(cli, cube, monkeypatch, command):
    command += " cube.sgy -c horizon.yaml"
    whole = cli.records(command)
    assert_same_records(cli.records(f"{command} --trace 20"), whole[19:20])
    assert_same_records(cli.records(f"{command} --inline 11:13 --crossline 204"), whole[10:32:8])
    monkeypatch.setattr(passes, "_BLOCK_TRACES", (5, 5))
    assert_same_records(cli.records(f"{command} --workers 2"), whole)


@pytest.mark.parametrize("zones", ["", "--zones --cube in-zone"])
@small_ensemble()
def test_cubes_and_realisations_do_not_depend_on_blocks(cli, cube, monkeypatch, zones):
    command = (
        f"posterior cube.sgy -c horizon.yaml --realisations 2 --cube sd --cube residual {zones}"
    )
    cli.records(f"{command} -o whole")
    monkeypatch.setattr(passes, "_BLOCK_TRACES", (7, 7))
    cli.records(f"{command} -o parts --workers 3")
    cubes = sorted(Path("whole").glob("*.sgy"))
    assert len(cubes) == 5 + bool(zones)
    for path in cubes:
        np.testing.assert_allclose(
            read_segy(path)[1], read_segy(f"parts/{path.name}")[1], rtol=1e-6, atol=1e-9
        )
    mean, sd, first, second = (
        read_segy(f"whole/{n}.sgy")[1] for n in ("mean", "sd", "realisation-1", "realisation-2")
    )
    z = np.array([first - mean, second - mean])[:, sd > 0] / sd[sd > 0]
    np.testing.assert_allclose(np.cov(z), np.eye(2), atol=0.2)
    cli.records(f"{command} -o other --seed 1")
    assert not np.allclose(read_segy("other/realisation-1.sgy")[1], first)


@pytest.mark.parametrize("endian", ["big", "little"])
def test_written_cubes_reopen_with_their_times_and_places(cli, cube, endian):
    with warnings.catch_warnings(action="ignore"):
        from obspy.io.segy.segy import _read_segy

    traces = zone_traces(TOPS)
    traces[3] = 0
    write_segy("cube.sgy", traces, 8, endian=endian, FieldRecord=np.arange(48) + 70_000)
    cli.records("posterior cube.sgy -c horizon.yaml --cube impedance --cube residual -o run")
    cli.record("posterior cube.sgy -c horizon.yaml --trace 30 -o one")
    profile, (times, mean) = read_csv("one/profile.csv"), read_segy("run/mean.sgy")
    assert (times[0], times[-1]) == (1080, 1336)
    inside = np.isin(times, profile["position"])
    np.testing.assert_allclose(mean[29, inside], profile["mean"], rtol=1e-6)
    np.testing.assert_allclose(
        read_segy("run/impedance.sgy")[1][29, inside], np.exp(profile["mean"]), rtol=1e-6
    )
    assert not mean[29, ~inside].any() and not mean[3].any()
    assert read_segy("run/residual.sgy")[1].std() < 0.5 * traces.std()
    with segyio.open("run/mean.sgy") as file:
        assert (list(file.ilines), file.xlines[1]) == ([10, 11, 12, 13, 14, 15], 202)
        assert file.header[3][segyio.TraceField.TraceIdentificationCode] == 2
    other = _read_segy("run/mean.sgy", unpack_headers=True).traces[29]
    header = other.header
    assert (header.delay_recording_time, header.sample_interval_in_ms_for_this_trace) == (
        1080,
        4000,
    )
    assert header.x_coordinate_of_ensemble_position_of_this_trace == 5_000_000 + 200 * 5 - 150 * 3
    assert (
        header.scalar_to_be_applied_to_all_coordinates,
        header.original_field_record_number,
    ) == (-10, 70_029)
    np.testing.assert_array_equal(other.data, mean[29])


@pytest.mark.parametrize(
    "command", ["decide", "posterior --zones --realisations 1", "simulate", "scale", "check", "svd"]
)
@small_ensemble()
def test_unusable_traces_are_empty_and_counted(cli, cube, command):
    traces, picks = zone_traces(TOPS), TOPS * 1.0
    traces[1], traces[2, 50], traces[6, 0] = 0, np.nan, np.inf
    picks[[3, 4]] = 1e30, 1400
    write_picks(picks)
    write_segy("cube.sgy", traces, 8, TraceIdentificationCode=1 + (np.arange(48) == 5))
    records = cli.records(f"{command} cube.sgy -c horizon.yaml")
    reasons = ["ok", "dead", "non_finite", "no_pick", "outside_record", "dead", "ok"]
    assert [record["status"] for record in records[:7]] == reasons
    assert "5 of 48 traces have no result: 2 dead" in cli.err
    for record in records[1:6]:
        assert set(list(record.values())[6:]) == {None}
    assert cli.records(f"{command} cube.sgy -c horizon.yaml --trace 4") == records[3:4]
    assert "No result" in cli(f"{command} cube.sgy -c horizon.yaml --trace 2")


def test_differing_delays_keep_absolute_times(cli, cube):
    delays = 1000 + 8 * (np.arange(48) % 3)
    traces = zone_traces(TOPS - delays + 1000)
    write_segy("cube.sgy", traces, 8, DelayRecordingTime=delays)
    assert [record["map_top"] for record in cli.records("zones cube.sgy -c field.yaml")] == list(
        TOPS
    )
    assert "delays differ" in cli.refusal("zones cube.sgy -c field.yaml --set window.to=null")


def test_text_and_numpy_traces_take_the_same_path(cli, cube):
    traces = read_segy(cube)[1].astype(float)
    np.save("traces.npy", traces)
    np.savetxt("traces.txt", np.column_stack([1000 + 4 * np.arange(110), traces.T]))
    expected = seisinv.posterior(cube, "field.yaml")
    for name in ("traces.npy", "traces.txt"):
        cli.records(
            f"posterior {name} -c field.yaml --set axis.start_ms=1000 --set axis.step_ms=4 -o run"
        )
        np.testing.assert_allclose(read_csv("run/summary.csv")["misfit"], expected["misfit"])
        np.testing.assert_allclose(np.load("run/mean.npy"), expected.cubes["mean"])


def test_several_inputs_keep_their_own_outputs(cli, cube):
    Path("other").mkdir()
    write_segy(
        "other/cube.sgy",
        zone_traces(TOPS[:16], seed=1),
        INLINE_3D=0,
        CROSSLINE_3D=0,
        CDP_X=0,
        CDP_Y=0,
    )
    records = cli.records("posterior cube.sgy other/cube.sgy -c field.yaml -o run")
    assert len({record["trace"] for record in records}) == 64
    assert (records[0]["inline"], records[-1]["inline"]) == (10, None)
    assert sorted(len(read_segy(path)[1]) for path in Path("run").glob("*mean.sgy")) == [16, 48]


def test_a_background_cube_is_matched_by_lines_and_time(cube):
    def trend(times):
        return 15 + (np.arange(48)[:, None] + 1) * 1e-4 * (times - 1000)

    # In reverse order, on a coarser axis that starts elsewhere, and without the first trace.
    i, j = np.divmod(np.arange(47, 0, -1), 8)
    lines = {"INLINE_3D": 10 + i, "CROSSLINE_3D": 200 + 2 * j}
    write_segy(
        "low.sgy",
        trend(902 + 8 * np.arange(90))[:0:-1],
        interval=8000,
        DelayRecordingTime=902,
        **lines,
    )
    result = seisinv.posterior(cube, "horizon.yaml", set={"prior.mean": "low.sgy"})
    assert list(result["status"][:2]) == ["no_background", "ok"]
    times = np.arange(900.0, 1600)
    curve = np.column_stack([times, trend(times)[20]])
    alone = seisinv.posterior(cube, "horizon.yaml", set={"prior.mean": curve}, trace=21)
    assert result.digest["cube_axis"] == {"start_ms": [1080], "step_ms": 4}
    mean = result.cubes["mean"][20]
    np.testing.assert_allclose(mean[np.isfinite(mean)], alone.cubes["mean"][0], atol=1e-5)
    assert mean[np.isfinite(mean)].mean() == pytest.approx(15.4, abs=0.1)


def test_a_line_with_only_cdp_numbers(cli, cube):
    write_segy(
        "line.sgy", zone_traces(TOPS[:8]), INLINE_3D=0, CROSSLINE_3D=0, CDP=500 + np.arange(8)
    )
    write("top.dat", "500 1180\n507 1208\n")
    assert cli.record("zones line.sgy -c horizon.yaml --crossline 503")["map_top"] == TOPS[3]


@pytest.mark.parametrize(
    "command", ["zones", "decide", "posterior --zones --cube in-zone", "simulate", "scale", "check"]
)
@small_ensemble()
def test_a_cube_gives_maps_and_a_line_a_section(cli, cube, command):
    assert "48 live traces" in cli(f"{command} cube.sgy -c horizon.yaml -o run")
    assert {path.name for path in Path("run").glob("*.png")} == {"maps.png", "section.png"}
    write_segy("line.sgy", zone_traces(TOPS))
    cli(f"{command} line.sgy -c field.yaml -o run")
    assert {path.name for path in Path("run").glob("*.png")} == {"section.png"}


def test_info(cli, cube):
    traces = zone_traces(TOPS)[:-2].astype(np.float32)
    traces[0] = 0
    write_segy("cube.sgy", traces, 8)
    record = cli.record("info cube.sgy")
    expected = {
        "traces": 46,
        "live_traces": 45,
        "missing_traces": 2,
        "start_ms": 1000,
        "step_ms": 4,
        "crossline_step": 2,
    }
    assert {name: record[name] for name in expected} == expected
    assert record["rms"] == pytest.approx(np.sqrt((traces[1:] ** 2).mean()))
    assert cli.record("info top.dat")["picks"] == 48
    cli("info cube.sgy -o run")
    assert Path("run/section.png").exists()


def test_synth_is_seeded(demo):
    for name, seed in (("same", 0), ("other", 1)):
        seisinv.synth(out=name, inlines=40, crosslines=60, seed=seed, workers=1)
        assert (Path(name, "survey.sgy").read_bytes() == (demo / "survey.sgy").read_bytes()) == (
            seed == 0
        )


def test_a_large_cube_in_single_precision_agrees_with_double(cli):
    """With one trace too loud for single precision, one too quiet, and one that is muted."""
    traces = zone_traces(np.resize(TOPS, LARGE_CUBE))
    traces[7, 50], traces[9, :35] = 1e30, 0
    traces[11] *= 1e-28
    write("field.yaml", FIELD)
    write_segy("cube.sgy", traces, 100)
    single = seisinv.posterior("cube.sgy", "field.yaml", cubes=["sd"], out="run", figures=False)
    double = seisinv.posterior("cube.sgy", "field.yaml", cubes=["sd"])
    assert (single["misfit"] != double["misfit"]).mean() > 0.9
    np.testing.assert_allclose(single["misfit"], double["misfit"], rtol=2e-6, atol=1e-30)
    np.testing.assert_array_equal(single["model_rejected"], double["model_rejected"])
    with segyio.open("run/mean.sgy", ignore_geometry=True) as file:
        errors = (file.trace.raw[:] - double.cubes["mean"]) / double.cubes["sd"]
    assert np.abs(np.delete(errors, 7, axis=0)).max() < 1e-3
    np.testing.assert_allclose(single.cubes["mean"], double.cubes["mean"], rtol=1e-9, atol=1e-13)
