"""The functions that invert traces. `Options` lists the keyword arguments that they share."""

from collections.abc import Sequence
from typing import Literal, Unpack

from seisinv.api import workflows
from seisinv.api.arguments import BREAK_EVEN, Config, Options, Traces
from seisinv.api.overloads import takes_vary
from seisinv.api.running import execute
from seisinv.config.schema import Cube
from seisinv.results.inversion import (
    CheckResult,
    DecisionResult,
    PosteriorResult,
    ScaleResult,
    SimulationResult,
    SvdResult,
    ZonesResult,
)

ZonePrior = Literal["half-zero", "uniform"] | float | None
"""A number is the prior probability of no zone."""


@takes_vary
def posterior(
    traces: Traces,
    config: Config = None,
    *,
    zones: bool | None = None,
    prior: ZonePrior = None,
    integrate_scale: bool | None = None,
    cubes: Sequence[Cube] | None = None,
    realisations: int | None = None,
    **options: Unpack[Options],
) -> PosteriorResult:
    """The posterior profile, with no zone or, with `zones`, averaged over zones.

    The means are in `result.cubes["mean"]`, and for a few traces `result.tables["profile"]` also
    has the standard deviation and the 95% band.

    Args:
        traces: One or more files, or an array with a trace in each row.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        zones: Average over the candidate zones and no zone.
        prior: "half-zero" (the default), "uniform", or the prior probability of no zone.
        integrate_scale: Treat a common factor on all variances as unknown.
        cubes: Which of "sd", "impedance", "residual" and "in-zone" to add to the mean.
        realisations: How many cubes of seeded draws to add.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> singular = {"prior": {"covariance": [[1, 0.8], [0.8, 1]]},
    ...             "noise": {"covariance": [[1, 0], [0, 0]]}}
    >>> posterior([1, 2], singular, operator=[[1, 0], [0, 1]]).cubes["mean"].round(5)
    array([[1.44118, 2.     ]])
    """
    own = {
        "posterior.zones": zones,
        "zones.prior": prior,
        "scale.integrate": integrate_scale,
        "posterior.cubes": cubes,
        "posterior.realisations": realisations,
    }
    return execute("posterior", workflows.run_posterior, traces, config, own, options)


@takes_vary
def simulate(
    traces: Traces | None = None,
    config: Config = None,
    *,
    draws: int | None = None,
    zones: bool | None = None,
    prior: ZonePrior = None,
    integrate_scale: bool | None = None,
    **options: Unpack[Options],
) -> SimulationResult:
    """Draws from the posterior, or from the prior with no traces, and their exceedance volume.

    Args:
        traces: One or more files, or an array with a trace in each row; or none.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        draws: How many; 1000 by default.
        zones: Draw a zone, or no zone, with each profile.
        prior: With `zones`: "half-zero" (the default), "uniform", or the probability of no zone.
        integrate_scale: With `zones`: treat a common factor on all variances as unknown.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> record = simulate("data/seis02.txt").record
    >>> round(record["volume_mean"], 1), round(record["volume_of_mean"], 1)
    (9.0, 4.4)
    """
    own = {
        "exceedance.draws": draws,
        "exceedance.zones": zones,
        "zones.prior": prior,
        "scale.integrate": integrate_scale,
    }
    return execute("simulate", workflows.run_simulate, traces, config, own, options)


@takes_vary
def zones(
    traces: Traces,
    config: Config = None,
    *,
    prior: ZonePrior = None,
    integrate_scale: bool | None = None,
    break_even: float | None = None,
    **options: Unpack[Options],
) -> ZonesResult:
    """The probability of a zone, and its top, base and thickness.

    Args:
        traces: One or more files, or an array with a trace in each row.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        prior: "half-zero" (the default), "uniform", or the prior probability of no zone.
        integrate_scale: Treat a common factor on all variances as unknown.
        break_even: The thickness that pays: in metres if the config has `decision.break_even_m`,
            and else in samples or ms.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> result = zones(["data/seis01.txt", "data/seis02.txt"])
    >>> result["map_top"], result["p_no_zone"].round(3)
    (array([43, 50]), array([0.   , 0.213]))
    """
    own = {"zones.prior": prior, "scale.integrate": integrate_scale, BREAK_EVEN: break_even}
    return execute("zones", workflows.run_zones, traces, config, own, options)


@takes_vary
def decide(
    traces: Traces,
    config: Config = None,
    *,
    prior: ZonePrior = None,
    integrate_scale: bool | None = None,
    break_even: float | None = None,
    **options: Unpack[Options],
) -> DecisionResult:
    """All that `zones` gives, and whether to invest. `invest` is empty where it cannot be said.

    Args:
        traces: One or more files, or an array with a trace in each row.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        prior: "half-zero" (the default), "uniform", or the prior probability of no zone.
        integrate_scale: Treat a common factor on all variances as unknown.
        break_even: The thickness that pays: in metres if the config has `decision.break_even_m`,
            and else in samples or ms.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> decide("data/seis02.txt", break_even=2).record["verdict"]
    'invest'
    """
    own = {"zones.prior": prior, "scale.integrate": integrate_scale, BREAK_EVEN: break_even}
    return execute("decide", workflows.run_decide, traces, config, own, options)


@takes_vary
def scale(
    traces: Traces,
    config: Config = None,
    *,
    zone: tuple[float, float] | None = None,
    **options: Unpack[Options],
) -> ScaleResult:
    """The inverse-gamma posterior of a factor on all covariances, for no zone or a given one.

    Args:
        traces: One or more files, or an array with a trace in each row.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        zone: The top and base of a zone that is taken as known.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> round(scale("data/seis01.txt").record["mean"], 3)
    1.484
    """
    return execute("scale", workflows.run_scale, traces, config, {"scale.zone": zone}, options)


@takes_vary
def svd(
    traces: Traces | None = None, config: Config = None, **options: Unpack[Options]
) -> SvdResult:
    """The operator's singular values, and any traces in the singular vectors' coordinates.

    The vectors are the columns of `result.arrays["u"]` and `result.arrays["v"]`.

    Args:
        traces: One or more files, or an array with a trace in each row; or none.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> svd(operator=[[3, 0], [0, 0.1]]).record["above_noise"]
    1
    """
    return execute("svd", workflows.run_svd, traces, config, {}, options)


@takes_vary
def check(
    traces: Traces,
    config: Config = None,
    *,
    permutations: int | None = None,
    **options: Unpack[Options],
) -> CheckResult:
    """A permutation test of exchangeability, and the fit of the model with no zone.

    Args:
        traces: One or more files, or an array with a trace in each row.
        config: A YAML file, the same as nested dicts, or another result's `model`.
        permutations: How many; 10,000 by default.
        **options: Those that all functions share; see `seisinv.api.arguments.Options`.

    >>> check("data/seis00.txt", permutations=999).record["permutation_p"]
    0.001
    """
    return execute(
        "check", workflows.run_check, traces, config, {"check.permutations": permutations}, options
    )
