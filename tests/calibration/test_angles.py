"""From angle stacks and wells to a model, and on to a map of the fluid."""

import shutil
from pathlib import Path

import numpy as np
import pytest
import yaml
from msgspec.structs import replace

import seisinv
from seisinv.core import gassmann
from seisinv.core.arrays import rms
from seisinv.core.gassmann import Material
from seisinv.demo import elastic
from seisinv.errors import SeisinvError
from tests.helpers import read_csv, write

pytestmark = pytest.mark.usefixtures("small_ensemble")

OIL, BRINE = [-0.06, 0.28, -0.10], [0.06, 0.26, -0.06]


class Stacks:
    def __init__(self, folder):
        seisinv.synth(out=folder, earth="lobe", angles=[8, 20, 32], inlines=30, crosslines=40)
        self.folder, self.files = folder, sorted(folder.glob("*.sgy"))
        self.fitted = seisinv.calibrate(self.files, folder / "survey.yaml", out=folder / "fit")

    def config(self, *wells):
        """The interpreter's, with some of its wells, and nothing to learn from the survey."""
        config = yaml.safe_load((self.folder / "survey.yaml").read_text())
        config["window"]["horizon"] = self.folder / "horizon.dat"
        config["calibration"]["wells"] = [
            well | {key: self.folder / well[key] for key in ("las", "time_depth")}
            for well in map(config["calibration"]["wells"].__getitem__, wells)
        ]
        return config | {"survey": {"learn": False, "couple": False}}


@pytest.fixture(scope="module")
def stacks(tmp_path_factory):
    return Stacks(tmp_path_factory.mktemp("stacks"))


def test_a_brine_well_ties_the_depths_and_counts_as_no_pay(stacks):
    result = seisinv.prospect(stacks.files, stacks.fitted.model, sites=0, realisations=0)
    oil, brine = result.digest["well_findings"]
    assert (brine["class"], brine["pay_m"]) == ("brine", 0) and brine["thickness_m"] > 10
    assert oil["pay_m"] == oil["thickness_m"] and abs(brine["blind_error_m"]) < 25
    assert "AVO_VPVS" in next(stacks.fitted.folder.glob("tie-1-*.las")).read_text()


def test_the_tie_finds_each_angles_wavelet_the_noise_and_the_prior(stacks):
    settings, angles = stacks.fitted.settings, np.array([8, 20, 32])
    table = stacks.fitted.details[0].tables["angles"]
    for name, truth in (("gain", 1 - angles / 125), ("peak_hz", 1 - angles / 200)):
        np.testing.assert_allclose(table[name] / table[name][0], truth / truth[0], rtol=0.1)
    assert np.ptp(table["phase_deg"]) < 6
    assert settings.noise.angle_correlation[0][1] == pytest.approx(np.exp(-0.5), abs=0.12)
    # The background takes up the slow part of the shale's layering.
    np.testing.assert_allclose(settings.elastic.sd, 0.85 * elastic.SHALE_SD, rtol=0.25)
    np.testing.assert_allclose(settings.elastic.correlation, [0.8, 0.4, 0.3], atol=0.2)
    for name, truth in (("oil", OIL), ("brine", BRINE)):
        found = settings.zones.classes[name]
        assert (
            np.abs(np.subtract(found.contrast, truth)) < 2.5 * np.array(found.contrast_sd)
        ).all()
    assert len(list(stacks.fitted.folder.glob("angle-tie*.png"))) == 2
    assert not stacks.fitted.warnings


def test_the_map_has_the_thickness_and_the_fluid(stacks):
    result = seisinv.decide(stacks.files, stacks.folder / "fit/config.yaml", figures=True)
    truth, live = read_csv(stacks.folder / "truth.csv"), result["status"] == "ok"
    assert rms((result["expected_thickness"] - truth["thickness"])[live]) < 2.5
    thick = live & (truth["thickness"] > 6)
    for fluid in ("oil", "brine"):
        assert np.mean(result[f"p_{fluid}"][thick & (truth["fluid"] == fluid)] > 0.5) > 0.95
    assert not np.ma.filled(result["invest"], False)[truth["fluid"] == "brine"].any()
    titles = [ax.get_title("left") for ax in result.figures["maps"].axes]
    assert {"Probability of oil", "Probability of brine"} < set(titles)


def rescaled(stacks, number, factor):
    raw, files = np.fromfile(stacks.files[number], np.uint8), list(stacks.files)
    raw[3600:].view(">f4").reshape(-1, 260)[:, 60:] *= factor
    files[number] = write("changed.sgy", raw.tobytes())
    return files


@pytest.mark.parametrize(
    ("number", "factor", "cause"),
    [(2, -1, "polarity of the stack at 32° is the reverse"), (1, 2, "stack at 20° are 2 times")],
)
def test_every_stack_is_checked_at_the_wells(stacks, number, factor, cause):
    files = rescaled(stacks, number, factor)
    result = seisinv.decide(files, stacks.fitted.settings, set={"survey.learn": False})
    assert cause in result.digest["fault"] and "expected_volume" not in result.digest


def test_a_config_that_kept_only_the_first_stack_still_checks_that(stacks):
    settings = stacks.fitted.settings
    kept = settings.survey.well_traces
    first = {key.removesuffix(" at 8"): kept[key] for key in kept if key.endswith(" at 8")}
    earlier = replace(settings, survey=replace(settings.survey, well_traces=first))
    result = seisinv.decide(rescaled(stacks, 0, 2), earlier, set={"survey.learn": False})
    assert "The amplitudes are 2 times" in result.digest["fault"]


def test_a_class_with_no_well_is_substituted_and_a_stated_one_stays(stacks):
    config, tight = stacks.config(0), {"contrast": [0.2, 0.2, 0.05], "pays": False}
    config["zones"]["classes"] = {"brine": {}, "tight": tight}
    result = seisinv.calibrate(stacks.files, config)
    classes = result.settings.zones.classes
    assert [each.found_by for each in classes.values()] == ["gassmann", None, "wells"]
    assert classes["tight"].contrast == tight["contrast"] and "Gassmann" in result.warnings[0]
    vp, vs, density = np.subtract(classes["brine"].contrast, classes["oil"].contrast)
    assert 0.03 < vp < 0.2 and 0.01 < density < 0.05
    assert 2 * vs + density == pytest.approx(0, abs=1e-5)


def test_without_a_shear_log_it_says_what_it_assumed(stacks):
    config = stacks.config(0)
    (well,) = config["calibration"]["wells"]
    text = Path(shutil.copy(well["las"], "no-shear.las")).read_text()
    Path("no-shear.las").write_text(text.replace("DTS", "XYZ").replace("hear", "ome"))
    well["las"] = "no-shear.las"
    result = seisinv.calibrate(stacks.files, config)
    assert result.record["shear_assumed"] == 1 and "mudrock line" in result.warnings[0]
    assert result.settings.zones.classes["oil"].contrast_sd[1] > 0.1


def test_one_stack_has_classes_too_and_is_warned_of_one_that_it_cannot_see(stacks):
    result = seisinv.calibrate(stacks.files[0], stacks.config(0, 1) | {"angles": None})
    classes = result.settings.zones.classes
    oil = result.settings.calibration.wells[0]
    assert abs(classes["oil"].contrast - OIL[0] - OIL[2]) < 3 * oil.logged_contrast_error < 0.08
    assert oil.logged_contact_ms is None
    assert abs(classes["brine"].contrast) < 0.05 and "hardly differs" in result.warnings[-1]


@pytest.mark.parametrize(("order", "words"), [((2, 1, 0), "1 at 32°"), ((0, 2, 1), "2 at 32°")])
def test_stacks_in_another_order_than_their_angles_are_refused(stacks, order, words):
    files, config = [stacks.files[each] for each in order], stacks.config(0)
    with pytest.raises(SeisinvError, match=f"another order than their angles.*stack {words}"):
        seisinv.calibrate(files, config)
    assert seisinv.calibrate(files, config, force=True).has_model


def test_stacks_may_be_in_any_order_that_their_angles_share(stacks):
    rising = seisinv.calibrate(stacks.files, stacks.config(0)).record
    falling = seisinv.calibrate(stacks.files[::-1], stacks.config(0) | {"angles": [32, 20, 8]})
    for name in ("gain", "gain_at_8", "gain_at_32", "peak_hz_at_32", "noise_sd_at_20"):
        assert falling.record[name] == pytest.approx(rising[name], rel=0.01)


def test_refusals(stacks):
    config = stacks.config(0, 1)
    del config["calibration"]["wells"][1]["zone_class"]
    with pytest.raises(SeisinvError, match="has a zone but no zone_class"):
        seisinv.calibrate(stacks.files, config)
    with pytest.raises(SeisinvError, match="calibrated at a well"):
        seisinv.calibrate(stacks.files, angles=[8, 20, 32])
    with pytest.raises(SeisinvError, match="their angles"):
        seisinv.calibrate(stacks.files, config | {"angles": None})


@pytest.mark.parametrize(
    ("rock", "porosity", "before", "after", "expected"),
    [
        ([2900, 1650, 2150], 0.27, (1e9, 800), (2.8e9, 1030), [3114.636671, 1626.675016, 2212.1]),
        ([3400, 1900, 2330], 0.2, (2.8e9, 1030), (5e7, 200), [3079.561085, 1971.527927, 2164]),
    ],
)
def test_gassmann_gives_what_bruges_does(rock, porosity, before, after, expected):
    """The expected values are those of `avseth_fluidsub` in bruges 0.5.4."""
    quartz, fluids = Material(37e9, 2650), (Material(*before), Material(*after))
    found = gassmann.substituted(np.array(rock, float), porosity, quartz, *fluids)
    np.testing.assert_allclose(found, expected)
    np.testing.assert_allclose(gassmann.substituted(found, porosity, quartz, *fluids[::-1]), rock)
    with pytest.raises(SeisinvError, match="No rock has"):
        gassmann.substituted(found, 0.01, quartz, Material(9e9, 1000), fluids[1])


def test_the_volve_gather(public):
    pytest.importorskip("pylops")
    errors = pytest.importorskip("benchmarks.angles").volve_errors(public / "field")
    by_name = {quantity.name: found for quantity, found in errors.items()}
    assert by_name["ln_impedance"]["ours"] <= 0.065
    assert by_name["ln_vp_vs"]["ours"] <= by_name["ln_vp_vs"]["background"]
