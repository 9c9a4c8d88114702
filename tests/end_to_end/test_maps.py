"""Maps of earths that the model does not describe, and surveys that it does not fit."""

from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

import seisinv
from benchmarks import prospects, surveys
from seisinv.engine import passes, table
from seisinv.learning import study, tiles
from tests.helpers import (
    FIELD,
    assert_same_records,
    read_csv,
    small_ensemble,
    write,
    write_segy,
    zone_traces,
)

SIZE = 45, 60


@pytest.fixture(scope="module")
def lobe(tmp_path_factory):
    return surveys.Case(tmp_path_factory.mktemp("lobe"), "lobe", 50, SIZE, wells=3)


@pytest.fixture(scope="module")
def mapped(lobe):
    return lobe.decide()


def changed(case, change):
    """A copy of the case's seismic, with `change` applied to its records."""
    raw = np.fromfile(case.seismic[0], np.uint8)
    fields = {"names": ["inline", "crossline", "samples"], "offsets": [188, 192, 240]}
    records = raw[3600:].view(np.dtype(fields | {"formats": [">i4", ">i4", (">f4", 200)]}))
    kept = change(records)
    rows = raw[3600:].reshape(len(records), -1)
    return write(
        "changed.sgy", raw[:3600].tobytes() + rows[slice(None) if kept is None else kept].tobytes()
    )


def without_wells(case):
    settings = case.calibration.settings
    calibration = replace(settings.calibration, wells=())
    return replace(settings, calibration=calibration, learned=None)


def test_a_bright_sand_is_mapped_far_better_than_trace_by_trace(lobe, mapped):
    found = surveys.measures(mapped, lobe.thickness)
    assert found["error"] < 1.2 and found["sites"] > 0.9 and 0.7 < found["coverage"] < 0.93
    assert found["volume"] == pytest.approx(1, abs=0.05)
    assert (
        surveys.measures(lobe.decide(surveys.ALONE), lobe.thickness)["error"] > 2 * found["error"]
    )
    wider = lobe.decide(surveys.WIDER).digest["expected_volume"]
    assert wider == pytest.approx(mapped.digest["expected_volume"], rel=0.01)
    assert len(np.unique(mapped["thickness_q10"])) > 1000


def test_no_chain_of_dim_traces_settles_on_the_thickest_zone_that_the_ranges_allow():
    case = surveys.Case(".", "channels", 203, dim=True)
    assert np.nanmax(case.decide()["expected_thickness"]) < 1.15 * case.thickness.max()


def test_a_dim_sand_that_some_members_lose_gets_a_wide_range_and_no_dry_map():
    low, middle, high = prospects.appraise(surveys.Case(".", "sheet", 662, dim=True))["volume"]
    assert middle > 0.4 and high > 0.9 and high - low > 0.5


def test_with_no_sand_there_is_nothing_to_invest_in():
    case = surveys.Case(".", "none", 50, SIZE)
    assert case.decide().digest["invest_traces"] == 0
    record = seisinv.prospect(case.seismic, case.calibration.settings).record
    assert (record["drill"], record["chance_of_success"]) == (False, 0)


def test_the_map_passes_through_every_well_and_calibrate_predicts_each_blind(lobe, mapped):
    records, wells = list(lobe.calibration), lobe.calibration.settings.calibration.wells
    assert [well.is_dry for well in wells] == [False, True, True]
    for well, record in zip(wells, records, strict=True):
        here = (mapped["inline"] == well.inline) & (mapped["crossline"] == well.crossline)
        assert mapped["expected_thickness"][here] == pytest.approx(
            record["logged_thickness"], abs=1e-3
        )
        assert record["blind_thickness"] == pytest.approx(lobe.thickness[here], abs=2.5)


def test_a_well_counts_against_the_seismic_and_only_near_it(lobe, mapped):
    settings = lobe.calibration.settings
    sand, *dry = settings.calibration.wells
    top, base = sand.logged_zone_ms
    wells = replace(sand, logged_zone_ms=(top, base + 6)), *dry
    thicker = replace(settings, calibration=replace(settings.calibration, wells=wells))
    change = (
        seisinv.decide(lobe.seismic, thicker)["expected_thickness"] - mapped["expected_thickness"]
    )
    distance = np.hypot(mapped["inline"] - sand.inline, mapped["crossline"] - sand.crossline)
    assert change[distance == 0] == pytest.approx(6, abs=0.01) and change[distance == 1].mean() > 4
    assert np.nanmax(np.abs(change[distance > 15])) < 1


def test_a_stored_lesson_is_used_and_a_missing_one_is_learned_alike(lobe, mapped, monkeypatch):
    anew = seisinv.decide(lobe.seismic, replace(lobe.calibration.settings, learned=None))
    np.testing.assert_allclose(anew["expected_thickness"], mapped["expected_thickness"], atol=1e-5)
    monkeypatch.setattr(study, "_learn", None)
    seisinv.zones(lobe.seismic, anew.settings, out="run", figures=False)
    again = seisinv.zones(lobe.seismic, "run/config.yaml")
    np.testing.assert_array_equal(again["expected_thickness"], anew["expected_thickness"])


def test_selections_blocks_and_trace_order_change_nothing(lobe, monkeypatch):
    monkeypatch.setattr(tiles, "_TILE_VALUES", 1)
    monkeypatch.setattr(tiles, "_HALO", 6)
    settings, whole = lobe.calibration.settings, list(lobe.decide())
    one = seisinv.decide(lobe.seismic, settings, inline=125, crossline=(320, 330), workers=3)
    places = [(each["inline"], each["crossline"]) for each in whole]
    expected = [whole[places.index((125, crossline))] for crossline in range(320, 331)]
    for name in ("expected_thickness", "thickness_q10", "mean_top", "p_no_zone"):
        wanted = np.array([each[name] for each in expected], float)
        np.testing.assert_allclose(one[name], wanted, rtol=1e-6, atol=1e-6)

    monkeypatch.setattr(passes, "_BLOCK_TRACES", (333, 333))
    monkeypatch.setattr(table, "_IN_MEMORY_BYTES", 0)
    assert_same_records(list(lobe.decide()), whole, 1e-4)  # A survey is in single precision.
    backwards = seisinv.decide(changed(lobe, lambda records: slice(None, None, -1)), settings)
    thickness = np.array([each["expected_thickness"] for each in whole], float)
    np.testing.assert_allclose(backwards["expected_thickness"][::-1], thickness, atol=1e-4)


@small_ensemble()
def test_stated_priors_are_kept(lobe):
    result = lobe.decide({"zones.thickness": [10, 50], "zones.prior": 0.9})
    assert np.nanmin(result["thickness_q10"]) > 9 and result.learned.parameters.p_no_zone == 0.9
    exercise = seisinv.zones("data/seis01.txt", set={"zones.thickness": {"mean": 12, "sd": 0.1}})
    assert exercise.record["mean_thickness"] == pytest.approx(12, abs=0.01)


def test_the_profile_averages_over_the_maps_own_zones(lobe, mapped):
    options = {"zones": True, "cubes": ["in-zone"], "inline": 122}
    result = seisinv.posterior(lobe.seismic, lobe.calibration.settings, **options)
    on_line = mapped["inline"] == 122
    np.testing.assert_allclose(result["p_no_zone"], mapped["p_no_zone"][on_line], atol=1e-6)
    thickness = 4 * np.nansum(result.cubes["in-zone"], axis=1)
    np.testing.assert_allclose(
        thickness, np.nan_to_num(mapped["expected_thickness"][on_line]), atol=0.01
    )


def scaled(factor):
    def change(records):
        records["samples"] *= factor

    return change


def clipped(records):
    records["samples"] = records["samples"].clip(-3000, 3000)


@pytest.mark.parametrize(
    ("change", "setting", "uses_wells", "cause"),
    [
        (scaled(0.7), {}, True, "0.7 times"),
        (scaled(-1), {}, True, "polarity"),
        (scaled(-1), {}, False, "polarity"),
        (scaled(0.01), {}, False, "wavelet.gain"),
        (clipped, {}, True, "clipped at 3000"),
        (scaled(1), {"zones.contrast": -23}, False, "per cent"),
        (scaled(1), {"horizon": -36}, True, "horizon"),
        (scaled(1), {"horizon": -36}, False, "horizon"),
        (
            scaled(1),
            {"zones.contrast": -0.01, "zones.contrast_sd": 0, "survey.learn": False},
            False,
            "",
        ),
    ],
)
@small_ensemble()
def test_a_survey_that_the_model_does_not_fit_gets_no_answer(
    lobe, change, setting, uses_wells, cause
):
    picks = np.loadtxt(lobe.folder / "horizon.dat") + np.array([0, 0, setting.get("horizon", 0)])
    changes = {k: v for k, v in setting.items() if k != "horizon"} | {"window.horizon": picks}
    settings = lobe.calibration.settings if uses_wells else without_wells(lobe)
    seismic = changed(lobe, change)
    result = seisinv.decide(seismic, settings, set=changes, out="run", figures=False)
    assert np.ma.getmaskarray(result["invest"]).all() and cause in result.findings[0]
    assert not {"expected_volume", "invest_area_m2"} & result.digest.keys()
    assert [path.name for path in Path("run").glob("*.dat")] == ["misfit.dat"]
    with pytest.raises(seisinv.SeisinvError, match="No volume"):
        seisinv.prospect(seismic, result.settings)


@small_ensemble()
def test_a_horizon_far_off_is_caught_by_a_well_that_was_never_tied(lobe):
    settings = lobe.calibration.settings
    wells = [replace(each, logged_zone_ms=None) for each in settings.calibration.wells]
    untied = replace(settings, calibration=replace(settings.calibration, wells=tuple(wells)))
    picks = np.loadtxt(lobe.folder / "horizon.dat") - np.array([0, 0, 200])
    result = seisinv.decide(lobe.seismic, untied, set={"window.horizon": picks})
    assert "horizon" in result.digest["fault"] and "expected_volume" not in result.digest
    assert "fault" not in seisinv.decide(lobe.seismic, untied).digest


@small_ensemble()
def test_a_given_background_may_end_a_little_inside_the_ties_window(lobe):
    config, wells = lobe.folder / "survey.yaml", {"calibration.window": [950, 1450]}

    def calibrate(last_ms):
        mean = np.array([[950, 8.6], [last_ms, 8.8]])
        return seisinv.calibrate(lobe.seismic, config, set=wells | {"prior.mean": mean})

    assert calibrate(1440).has_model
    with pytest.raises(seisinv.SeisinvError, match="does not cover"):
        calibrate(1380)


def test_with_no_well_learning_follows_halved_amplitudes(lobe, mapped):
    result = seisinv.decide(changed(lobe, scaled(0.5)), without_wells(lobe))
    assert result.digest["expected_volume"] == pytest.approx(
        mapped.digest["expected_volume"], rel=0.04
    )


def test_where_the_data_say_next_to_nothing_so_does_the_verdict():
    record = seisinv.decide("data/seis00.txt", set={"zones.contrast": -0.1}, prior="uniform").record
    assert record["expected_profit"] > 0 and record["verdict"] == "data say too little"


def test_a_trace_that_is_far_too_quiet_rejects_the_model():
    result = seisinv.decide(np.loadtxt("data/seis01.txt") / 2, operator="data/A.txt")
    assert result.record["misfit"] < 0.3 and result.record["rejected_as"] == "too quiet"
    assert result.record["invest"] is None


def test_muted_samples_are_missing_and_not_evidence():
    traces = np.repeat(zone_traces([1198]), 3, axis=0)
    traces[1, :33], traces[2, 48:] = 0, 0
    arguments = write_segy("line.sgy", traces), write("field.yaml", FIELD)
    zones = seisinv.decide(*arguments)
    assert list(zones["status"]) == ["ok", "ok", "muted"]
    assert zones["mean_thickness"][1] == pytest.approx(24, abs=0.7)
    profile = seisinv.posterior(*arguments, trace=3).tables["profile"]
    shorter = seisinv.posterior(*arguments, trace=1, set={"window.to": 1188}).tables["profile"]
    for name in ("mean", "sd"):
        np.testing.assert_allclose(profile[name][:23], shorter[name], atol=1e-7)


def test_dead_and_unpicked_traces_count_as_absent_ones_do(lobe, mapped):
    settings, whole = lobe.calibration.settings, mapped.digest["expected_volume"]
    dice = np.random.default_rng(0).random
    is_kept = dice(len(mapped["inline"])) > 0.5
    seismic = changed(lobe, scaled(is_kept[:, None]))
    dead = seisinv.decide(seismic, settings)
    assert dead.digest["expected_volume"] == pytest.approx(whole, rel=0.04)
    volume = seisinv.prospect(seismic, dead.settings).record["volume_mean_m3"]
    assert volume == pytest.approx(whole, rel=0.04)
    picks = np.loadtxt(lobe.folder / "horizon.dat")
    unpicked = lobe.decide({"window.horizon": picks[dice(len(picks)) > 0.3]})
    assert unpicked.digest["expected_volume"] == pytest.approx(whole, rel=0.04)


@small_ensemble()
def test_a_seam_is_named_whichever_side_the_wells_are_on(lobe, mapped):
    settings = lobe.calibration.settings
    for side, factor, cause in ((np.greater, 0.25, "times the gain"), (np.less, -1, "polarity")):
        gains = np.where(side(mapped["crossline"], 352.5), factor, 1)
        digest = seisinv.decide(changed(lobe, scaled(gains[:, None])), settings).digest
        assert cause in digest["fault"] and "crossline 352" in digest["fault"]
        assert "expected_volume" not in digest


def stray(records):
    records["inline"][700] = records["crossline"][700] = 20_000


@pytest.mark.parametrize(
    ("change", "has_volume"),
    [
        (stray, True),
        (lambda records: (records["inline"] % 2 == 0) | (records["inline"] > 125), True),
        (lambda records: np.isin(records["inline"], (112, 130)), False),
    ],
)
@small_ensemble()
def test_volumes_are_right_or_absent(lobe, mapped, change, has_volume):
    settings, thickness = without_wells(lobe), np.nansum(mapped["expected_thickness_m"])
    digest = seisinv.decide(changed(lobe, change), settings).digest
    if has_volume:
        assert digest["expected_volume"] == pytest.approx(thickness * 625, rel=0.03)
        assert digest["bin_m"] == pytest.approx([25, 25], abs=0.01)
    else:
        assert "expected_volume" not in digest and "too far apart" in digest["no_volume"]


@small_ensemble()
def test_a_volume_that_rests_on_a_guessed_variance_is_no_finding(lobe):
    result = lobe.decide({"prior.relative": True})
    assert "expected_volume" not in result.digest and "guessed" in " ".join(result.findings)


@small_ensemble()
def test_bins_in_feet_give_no_area_until_the_unit_is_set():
    i, j = np.divmod(np.arange(48), 8)
    write_segy(
        "cube.sgy",
        zone_traces(np.full(48, 1198)),
        8,
        CDP_X=820.21 * j + 5e6,
        CDP_Y=820.21 * i + 6e7,
    )
    write("field.yaml", FIELD)
    assert "coordinate_unit" in seisinv.decide("cube.sgy", "field.yaml").digest["no_volume"]
    digest = seisinv.decide("cube.sgy", "field.yaml", set={"segy.coordinate_unit": "ft"}).digest
    assert digest["invest_area_m2"] == pytest.approx(48 * 625, rel=1e-3)


@small_ensemble()
def test_totals_and_files_cover_the_same_traces(cli, lobe):
    def spikes(records):
        records["samples"][500:505, 100] = 1e6

    result = seisinv.decide(
        changed(lobe, spikes), lobe.calibration.settings, out="run", figures=False
    )
    rows, summary = np.loadtxt("run/thickness_m.dat"), read_csv("run/summary.csv")
    assert result.digest["rejected_traces"] == 5
    assert len(rows) == result.digest["mapped_traces"] == (summary["invest"] != "").sum()
    # Dead traces' bins are shared out among their neighbours.
    assert result.digest["expected_volume"] == pytest.approx(rows[:, 2].sum() * 625, rel=0.01)
    assert cli.record("info run/top.zmap")["z_min"] == pytest.approx(
        np.nanmin(summary["mean_top"]), abs=3
    )
