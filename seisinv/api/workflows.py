"""From settings to the arguments of each command, which never sees them.

Each imports its command when it runs, so that a short run loads no other.
"""

import dataclasses
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from seisinv.config.schema import Settings, required
from seisinv.config.values import Source
from seisinv.config.wells import Well
from seisinv.engine.run import Context
from seisinv.engine.threads import one_blas_thread
from seisinv.model.axis import Span
from seisinv.model.from_settings import (
    ZONE_KEYS,
    Problem,
    open_problem,
    scale_prior,
)
from seisinv.model.inputs import Inputs, open_files
from seisinv.model.learned import BlindWell, Learned
from seisinv.model.learned_settings import learned_settings
from seisinv.model.model import Model
from seisinv.model.net import OneFaciesError, build_net, require_logs
from seisinv.model.survey_settings import Untied, with_wells
from seisinv.model.well_traces import well_traces
from seisinv.model.zone_settings import build_break_even
from seisinv.results import inversion
from seisinv.results.base import is_few
from seisinv.results.calibration import Calibration
from seisinv.results.net import NetResult
from seisinv.results.store import RecordStore
from seisinv.survey.layout import Survey

_R = TypeVar("_R", bound=inversion.Inversion)

_SMALL_MODEL = 600


def solve(
    inputs: Inputs, settings: Settings, needs: Sequence[str], command: Callable[[Problem], _R]
) -> _R:
    """A small model is kept off BLAS's threads: once woken they spin, on cores that blocks need."""
    problem = _open(inputs, settings, needs)
    size = max(problem.model.axis.size, problem.model.operator.data_samples)
    has_blocks = problem.survey is not None and not is_few(len(problem.survey))
    with one_blas_thread() if has_blocks and size < _SMALL_MODEL else nullcontext():
        result = command(problem)
    result.settings = _with_learned(problem.settings, result.learned)
    return result


def _open(inputs: Inputs, settings: Settings, needs: Sequence[str]) -> Problem:
    model, survey, settings = open_problem(inputs, settings, needs)
    return Problem(
        model if survey is None else _with_wells(model, survey, settings), survey, settings
    )


def _with_wells(model: Model, survey: Survey, settings: Settings) -> Model:
    if not (model.learns or model.couples):
        return model

    def read(well: Well) -> Untied | None:
        from seisinv.calibration.wells.site import untied_zone

        files = [each.path for each in (well.las, well.time_depth, well.tops) if each and each.path]
        return (
            untied_zone(well, settings, model.axis.step) if all(map(Path.is_file, files)) else None
        )

    return with_wells(model, survey, settings, read)


def _with_learned(settings: Settings, learned: Learned | None) -> Settings:
    if learned is None or (settings.learned and settings.learned.key == learned.key):
        return settings
    return replace(settings, learned=learned_settings(learned))


def seeks_zone(settings: Settings) -> bool:
    zones = settings.zones
    return bool(zones.top and zones.base and (zones.classes or zones.contrast is not None))


def traces_of(problem: Problem) -> Survey:
    assert problem.survey is not None
    return problem.survey


def run_posterior(
    inputs: Inputs, settings: Settings, context: Context
) -> inversion.PosteriorResult:
    from seisinv.commands import posterior

    given = settings.posterior
    options = posterior.PosteriorOptions(
        given.zones, given.cubes, given.realisations, settings.seed
    )

    def command(problem: Problem) -> inversion.PosteriorResult:
        return posterior.posterior(problem.model, traces_of(problem), options, context)

    return solve(inputs, settings, ZONE_KEYS if given.zones else (), command)


def run_simulate(
    inputs: Inputs, settings: Settings, context: Context
) -> inversion.SimulationResult:
    from seisinv.commands import simulate

    def command(problem: Problem) -> inversion.SimulationResult:
        given = problem.settings.exceedance
        threshold = required(given.threshold, "exceedance.threshold")
        options = simulate.SimulationOptions(threshold, given.draws, settings.seed, given.zones)
        return simulate.simulate(problem.model, problem.survey, options, context)

    zone_keys = ZONE_KEYS if settings.exceedance.zones else ()
    return solve(inputs, settings, ["exceedance.threshold", *zone_keys], command)


def run_zones(inputs: Inputs, settings: Settings, context: Context) -> inversion.ZonesResult:
    from seisinv.commands import zones

    def command(problem: Problem) -> inversion.ZonesResult:
        break_even = build_break_even(problem.settings, problem.model)
        return zones.zones(problem.model, traces_of(problem), break_even, context)

    return solve(inputs, settings, ZONE_KEYS, command)


def run_decide(inputs: Inputs, settings: Settings, context: Context) -> inversion.DecisionResult:
    from seisinv.commands import zones

    def command(problem: Problem) -> inversion.DecisionResult:
        break_even = build_break_even(problem.settings, problem.model)
        assert break_even is not None
        return zones.decide(problem.model, traces_of(problem), break_even, context)

    return solve(inputs, settings, [*ZONE_KEYS, "decision.break_even"], command)


def run_net(inputs: Inputs, settings: Settings, context: Context) -> NetResult:
    from seisinv.commands import net

    require_logs(settings)

    def command(problem: Problem) -> NetResult:
        return net.net(build_net(problem.model, traces_of(problem), problem.settings), context)

    return solve(inputs, settings, [], command)


def run_scale(inputs: Inputs, settings: Settings, context: Context) -> inversion.ScaleResult:
    from seisinv.commands import scale

    zone = Span(*settings.scale.zone) if settings.scale.zone else None

    def command(problem: Problem) -> inversion.ScaleResult:
        return scale.scale(problem.model, traces_of(problem), scale_prior(settings), zone, context)

    return solve(inputs, settings, ["zones.contrast"] if zone else [], command)


def run_svd(inputs: Inputs, settings: Settings, context: Context) -> inversion.SvdResult:
    from seisinv.commands import svd

    def command(problem: Problem) -> inversion.SvdResult:
        return svd.svd(problem.model, problem.survey, context)

    return solve(inputs, settings, [], command)


def run_check(inputs: Inputs, settings: Settings, context: Context) -> inversion.CheckResult:
    from seisinv.commands import check

    def command(problem: Problem) -> inversion.CheckResult:
        count = settings.check.permutations
        return check.check(problem.model, traces_of(problem), count, settings.seed, context)

    return solve(inputs, settings, [], command)


def run_calibrate(inputs: Inputs, settings: Settings, context: Context) -> Calibration:
    from seisinv.calibration.calibrate import calibrate

    if settings.calibration.wells:  # The tie and the learning then share one reading of headers.
        inputs = open_files(inputs, settings, None)
    result = calibrate(inputs, replace(settings, learned=None), context)
    if result.has_model and result.settings.wavelet is not None:
        with one_blas_thread():
            _learn_from_survey(result, inputs, context)
            if result.settings.net.is_given:
                _learn_facies(result, inputs)
    return result


def _learn_from_survey(result: Calibration, inputs: Inputs, context: Context) -> None:
    """Add to a calibration all that the rest of the survey teaches, if zones can be scored."""
    from seisinv.commands import learn

    settings = result.settings
    names = list(map(str, result["trace"])) if settings.calibration.wells else None
    anew = replace(settings.survey, well_traces=None, well_names=names, well_logs=None)
    settings = result.settings = replace(settings, survey=anew)
    if not seeks_zone(settings):
        return
    model, survey, _ = _open(inputs, settings, ZONE_KEYS)
    assert survey is not None
    if kept := well_traces(model, survey, settings):
        logs = [Source(each.arrays["logs"].round(3)) for each in result.details]
        stored = replace(settings.survey, well_traces=kept, well_logs=logs)
        settings = replace(settings, survey=stored)
        model = dataclasses.replace(_with_wells(model, survey, settings), well_gain=1.0)
    result.lesson = learn.learn(model, survey, context)
    result.settings = _with_learned(settings, result.lesson.learned if result.lesson else None)
    _add_blind_wells(result, result.lesson.wells if result.lesson else [], "thickness")


def _learn_facies(result: Calibration, inputs: Inputs) -> None:
    """Add to a calibration what the wells say of sand and shale, and a check at each."""
    from seisinv.commands import net

    model, survey, settings = _open(inputs, result.settings, ())
    cutoff = settings.net.cutoff
    assert survey is not None and cutoff is not None
    kept = replace(settings.survey, well_traces=well_traces(model, survey, settings))
    result.settings = replace(settings, survey=kept)
    try:
        result.facies = net.learn_facies(build_net(model, survey, result.settings), cutoff)
    except OneFaciesError as error:  # The tie stands, and another cut-off needs no new one.
        result.no_facies = str(error)
        return
    _add_blind_wells(result, result.facies.wells, "net")


def _add_blind_wells(result: Calibration, wells: Sequence[BlindWell], quantity: str) -> None:
    records = list(result)
    for each in wells:
        records[each.number] |= {
            f"logged_{quantity}": each.logged,
            f"blind_{quantity}": each.expected,
            f"blind_{quantity}_q10": each.q10,
            f"blind_{quantity}_q90": each.q90,
        }
    result.store = RecordStore.of(*records)
