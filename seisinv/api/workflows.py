"""From settings to the arguments of each command, which never sees them."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TypeVar

from seisinv.commands import check, posterior, scale, simulate, svd, zones
from seisinv.config.schema import Settings, required
from seisinv.engine.run import Context
from seisinv.engine.threads import one_blas_thread
from seisinv.model.axis import Span
from seisinv.model.from_settings import (
    ZONE_KEYS,
    Problem,
    build_break_even,
    open_problem,
    scale_prior,
)
from seisinv.model.inputs import Inputs
from seisinv.results import inversion
from seisinv.results.calibration import Calibration
from seisinv.survey.layout import Survey

_R = TypeVar("_R", bound=inversion.Inversion)

_SMALL_MODEL = 600


def _solve(
    inputs: Inputs, settings: Settings, needs: Sequence[str], command: Callable[[Problem], _R]
) -> _R:
    """A small model is kept off BLAS's threads: once woken they spin, on cores that blocks need."""
    problem = open_problem(inputs, settings, needs)
    size = max(problem.model.axis.size, problem.model.operator.data_samples)
    with one_blas_thread() if size < _SMALL_MODEL else nullcontext():
        result = command(problem)
    result.settings = problem.settings
    return result


def _traces(problem: Problem) -> Survey:
    assert problem.survey is not None
    return problem.survey


def run_posterior(
    inputs: Inputs, settings: Settings, context: Context
) -> inversion.PosteriorResult:
    given = settings.posterior
    options = posterior.PosteriorOptions(
        given.zones, given.cubes, given.realisations, settings.seed
    )

    def command(problem: Problem) -> inversion.PosteriorResult:
        return posterior.posterior(problem.model, _traces(problem), options, context)

    return _solve(inputs, settings, ZONE_KEYS if given.zones else (), command)


def run_simulate(
    inputs: Inputs, settings: Settings, context: Context
) -> inversion.SimulationResult:
    def command(problem: Problem) -> inversion.SimulationResult:
        given = problem.settings.exceedance
        threshold = required(given.threshold, "exceedance.threshold")
        options = simulate.SimulationOptions(threshold, given.draws, settings.seed)
        return simulate.simulate(problem.model, problem.survey, options, context)

    return _solve(inputs, settings, ["exceedance.threshold"], command)


def run_zones(inputs: Inputs, settings: Settings, context: Context) -> inversion.ZonesResult:
    def command(problem: Problem) -> inversion.ZonesResult:
        break_even = build_break_even(problem.settings, problem.model)
        return zones.zones(problem.model, _traces(problem), break_even, context)

    return _solve(inputs, settings, ZONE_KEYS, command)


def run_decide(inputs: Inputs, settings: Settings, context: Context) -> inversion.DecisionResult:
    def command(problem: Problem) -> inversion.DecisionResult:
        break_even = build_break_even(problem.settings, problem.model)
        assert break_even is not None
        return zones.decide(problem.model, _traces(problem), break_even, context)

    return _solve(inputs, settings, [*ZONE_KEYS, "decision.break_even"], command)


def run_scale(inputs: Inputs, settings: Settings, context: Context) -> inversion.ScaleResult:
    zone = Span(*settings.scale.zone) if settings.scale.zone else None

    def command(problem: Problem) -> inversion.ScaleResult:
        return scale.scale(problem.model, _traces(problem), scale_prior(settings), zone, context)

    return _solve(inputs, settings, ["zones.contrast"] if zone else [], command)


def run_svd(inputs: Inputs, settings: Settings, context: Context) -> inversion.SvdResult:
    def command(problem: Problem) -> inversion.SvdResult:
        return svd.svd(problem.model, problem.survey, context)

    return _solve(inputs, settings, [], command)


def run_check(inputs: Inputs, settings: Settings, context: Context) -> inversion.CheckResult:
    def command(problem: Problem) -> inversion.CheckResult:
        count = settings.check.permutations
        return check.check(problem.model, _traces(problem), count, settings.seed, context)

    return _solve(inputs, settings, [], command)


def run_calibrate(inputs: Inputs, settings: Settings, context: Context) -> Calibration:
    from seisinv.calibration.calibrate import calibrate

    return calibrate(inputs, settings, context)
