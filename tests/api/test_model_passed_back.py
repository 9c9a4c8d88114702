"""A result's model, passed back in place of the config, gives what the config gives."""

import dataclasses
import pickle

import numpy as np
import pytest

import seisinv
from tests.helpers import assert_same_records

pytestmark = pytest.mark.usefixtures("small_ensemble")

LONE = {"prior": {"range": 15}, "noise": {"variance": 0.05}, "decision": {"break_even": 2}}
ALONE = {"survey.learn": False, "survey.couple": False}
OPTIONS = {
    "posterior": {},
    "simulate": {"draws": 20},
    "zones": {},
    "decide": {},
    "scale": {},
    "svd": {},
    "check": {"permutations": 20},
    "info": {},
    "calibrate": {},
    "prospect": {},
}


def assert_same_run(name, traces, model, config, **options):
    function, options = getattr(seisinv, name), OPTIONS[name] | options
    found, expected = function(traces, model, **options), function(traces, config, **options)
    assert_same_records(list(found), list(expected))
    assert found.warnings == expected.warnings
    return found


@pytest.mark.parametrize("name", [name for name in OPTIONS if name != "prospect"])
def test_lone_traces(name):
    model = seisinv.zones("seis01.txt", LONE).model
    assert_same_run(name, "seis02.txt", model, LONE)


@pytest.mark.parametrize("name", ["posterior", "simulate", "decide", "scale", "svd", "check"])
def test_every_function_gives_a_model_that_another_takes(name):
    model = getattr(seisinv, name)("seis01.txt", LONE, **OPTIONS[name]).model
    assert_same_run("decide", "seis02.txt", pickle.loads(pickle.dumps(model)), LONE)


@pytest.fixture(scope="module", params=["post-stack", "unlearned", "angle stacks"])
def survey(request, tmp_path_factory):
    """The seismic, its calibrated settings, and the model of a run that scored zones."""
    learns = request.param != "unlearned"
    if request.param == "angle stacks":
        seismic, calibrated = request.getfixturevalue("oil_well")
    else:
        folder = seisinv.synth(
            out=tmp_path_factory.mktemp("survey"), inlines=15, crosslines=20
        ).folder
        seismic, changes = folder / "survey.sgy", {"survey.learn": learns}
        calibrated = seisinv.calibrate(seismic, folder / "survey.yaml", set=changes)
    result = seisinv.zones(seismic, calibrated.model)
    assert (result.settings.learned is not None) == learns
    return seismic, calibrated.settings, result.model


@pytest.mark.parametrize("name", OPTIONS)
def test_surveys(survey, name):
    seismic, settings, model = survey
    changes = ALONE if name == "calibrate" else {}  # It would learn anew, twice.
    assert_same_run(name, seismic, model, settings, set=changes)


def test_what_a_run_learned_comes_back_and_its_selection_does_not(demo):
    seismic = demo / "survey.sgy"
    settings = seisinv.calibrate(seismic, demo / "survey.yaml", set={"survey.learn": False}).model
    learning = {"survey.learn": True}
    part = seisinv.zones(seismic, settings, set=learning, trace=7)
    whole = seisinv.zones(seismic, config=part.model)
    assert len(part) == 1 and len(whole) > 2000
    assert settings.learned is None and part.model.settings.learned is not None
    assert_same_records(list(whole), list(seisinv.zones(seismic, settings, set=learning)))


def test_options_override_a_model_and_leave_it_as_it_was():
    model = seisinv.zones("seis01.txt", LONE).model
    options = {"set": {"noise.variance": 0.1}, "prior": 0.9, "break_even": 5}
    changed = assert_same_run("decide", "seis02.txt", model, LONE, **options)
    assert_same_run("decide", "seis02.txt", model, LONE, vary={"zones.prior": [0.1, 0.9]})
    assert_same_run("svd", None, model, LONE, operator=np.eye(5))
    plain = assert_same_run("decide", "seis02.txt", model, LONE)
    assert changed.record["p_no_zone"] != plain.record["p_no_zone"]
    assert seisinv.decide("seis02.txt", changed.model).record == changed.record


def test_a_model_changed_by_hand_is_refused_and_not_silently_restored():
    model = dataclasses.replace(seisinv.zones("seis01.txt").model, mean_variance=1.0)
    with pytest.raises(seisinv.SeisinvError, match="set="):
        seisinv.zones("seis01.txt", model)


def test_a_whole_result_or_a_wrong_keyword_is_told_how_to_give_the_model():
    result = seisinv.zones("seis01.txt", LONE)
    with pytest.raises(seisinv.SeisinvError, match=r"result\.model"):
        seisinv.decide("seis02.txt", result)
    with pytest.raises(TypeError, match=r"config=result\.model"):
        seisinv.decide("seis02.txt", model=result.model)


def test_a_well_that_does_not_tie_gives_no_model(demo):
    failed = seisinv.calibrate(demo / "survey.sgy", demo / "survey.yaml", polarity="reverse")
    with pytest.raises(seisinv.SeisinvError, match="gave no model"):
        _ = failed.model
    with pytest.raises(seisinv.SeisinvError, match="its calibration gave no model"):
        seisinv.zones(demo / "survey.sgy", failed.settings)
