"""Results in plain sentences."""

from collections.abc import Callable
from typing import Any

from seisinv import limits
from seisinv.core.checks import REJECTION_LEVEL, TOO_QUIET
from seisinv.core.decision import EDGE_LIMIT
from seisinv.io.records import Record
from seisinv.results import Result

_REASONS = {
    "dead": "dead or all zero",
    "non_finite": "not finite",
    "no_pick": "without a pick",
    "outside_record": "with a window outside the record",
    "no_background": "without a background",
    "constant": "constant",
}
_CHECK_MODEL = (
    "Check the units of the amplitudes, the operator or wavelet, and the noise variance; "
    "`seisinv calibrate` estimates them."
)


def number(value: Any) -> str:
    """A value for reading: about four digits, and times and coordinates to a decimal."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    return f"{value:.1f}".removesuffix(".0") if 1000 <= abs(value) < 1e9 else f"{value:.4g}"


def chance(probability: float) -> str:
    if not 0.001 <= probability <= 0.999:
        return "above 99.9%" if probability > 0.5 else "below 0.1%"
    return f"{probability:.0%}" if 0.05 < probability < 0.95 else f"{probability:.1%}"


def _short(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def _misfit(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= value < 100 else _short(value)


def profile_name(result: Result) -> str:
    if result.unit != "ms":
        return "Profile m"
    prior = result.settings.prior
    is_relative = (
        prior.relative
        or prior.mean is None
        or (isinstance(prior.mean.value, float) and not prior.mean.value)
    )
    return "Relative ln impedance" if is_relative else "ln impedance"


def profit_unit(result: Result) -> str:
    return "m" if result.settings.decision.break_even_m is not None else result.unit


def _fit(record: Record) -> str:
    misfit = f"misfit {_misfit(record['misfit'])}, where 1 is expected"
    if (
        record["model_rejected"]
        and record["misfit"] > TOO_QUIET
        and record["misfit_p"] >= REJECTION_LEVEL
    ):
        misfit = "the signal is far stronger than it allows"
    if record["model_rejected"]:
        return f"The model does not fit the data ({misfit}), so these results cannot be trusted."
    if record["misfit_p"] < 0.01:
        return f"The model fits the data poorly ({misfit}; p = {record['misfit_p']:.2g})."
    return f"The model fits the data ({misfit})."


def _zone(record: Record, result: Result) -> str:
    if record["map_top"] is None:
        return "The data rule out every candidate zone."
    unit = result.unit
    exists = f"The probability of a zone is {chance(1 - record['p_no_zone'])}. If there is one, it"
    if result.settings.zones.prior in ("uniform", 0):
        exists = "The prior takes a zone for granted. It"
    top, base = number(record["map_top"]), number(record["map_base"])
    place = f"from {top} to {base} ms" if unit == "ms" else f"from sample {top} to {base}"
    metres = f", or {_short(record['mean_thickness_m'])} m" if "mean_thickness_m" in record else ""
    return (
        f"{exists} most probably runs {place}, and is {_short(record['mean_thickness'])} {unit} "
        f"thick{metres} (80% interval {number(record['thickness_q10'])} to "
        f"{number(record['thickness_q90'])} {unit})."
    )


def _decision(record: Record, result: Result) -> str:
    if record["invest"] is None:
        cause = (
            "the data reject the model"
            if record["model_rejected"]
            else "the zone may lie outside the grid"
        )
        return f"No recommendation: {cause}."
    unit, stated = profit_unit(result), result.settings.decision
    thickness = record["expected_thickness_m" if unit == "m" else "expected_thickness"]
    return (
        f"{'Invest' if record['invest'] else 'Do not invest'}: the expected thickness is "
        f"{_short(thickness)} {unit} against a break-even of "
        f"{number(stated.break_even_m if unit == 'm' else stated.break_even)}, for an expected "
        f"profit of {_short(record['expected_profit'])}. The probability of a profit is "
        f"{chance(record['p_above_break_even'])}, and perfect information would be worth "
        f"{record['value_of_information']:.2f}. {_zone(record, result)}"
    )


def _posterior(record: Record, result: Result) -> str:
    if "p_no_zone" not in record:
        return ""
    return (
        "The profile is averaged over zones; the probability of one is "
        f"{chance(1 - record['p_no_zone'])}."
    )


def _volume(record: Record, result: Result) -> str:
    return (
        f"The volume below {number(result.settings.exceedance.threshold)} has the mean "
        f"{_short(record['volume_mean'])} (80% interval {_short(record['volume_q10'])} to "
        f"{_short(record['volume_q90'])}). The mean profile, being smoother than any draw, has a "
        f"volume of {_short(record['volume_of_mean'])}."
    )


def _scale(record: Record, result: Result) -> str:
    given = (
        f"a zone from {number(record['top'])} to {number(record['base'])}"
        if "top" in record
        else "no zone"
    )
    return (
        f"Given {given}, the scale is inverse-gamma with shape {number(record['shape'])} and scale "
        f"{number(record['scale'])}: its mean is {_short(record['mean'])} (95% interval "
        f"{_short(record['q025'])} to {_short(record['q975'])})."
    )


def _svd(record: Record, result: Result) -> str:
    return (
        f"The operator has rank {record['rank']}, and {record['above_noise']} singular values "
        "exceed the noise level. In the other directions the posterior stays close to the prior."
    )


def _check(record: Record, result: Result) -> str:
    if record["permutation_p"] is None:
        return "The trace varies too little for a permutation test."
    verdict = (
        "so the order of the samples matters"
        if record["permutation_p"] < 0.05
        else "which exchangeable samples could give"
    )
    return (
        f"Neighbouring samples correlate at {record['lag_one_correlation']:.2f} "
        f"(permutation p = {record['permutation_p']:.2g}), {verdict}."
    )


def _calibration(record: Record, result: Result) -> str:
    if "impedance" in record:
        return (
            f"With no well, the wavelet comes from the spectrum (near {record['peak_hz']:.0f} "
            "Hz), and its phase, polarity and gain rest on what you stated. Results are relative "
            "impedance."
        )
    if "ties" not in record:
        return (
            "The evidence is greatest for a prior variance of "
            f"{_short(record['prior_variance'])}, a range of {_short(record['prior_range'])} and "
            f"a noise variance of {_short(record['noise_variance'])}, with no zone."
        )
    tie = (
        f"correlation {record['correlation']:.2f}, where chance reaches "
        f"{record['chance_correlation']:.2f}; on held-out data {record['holdout_correlation']:.2f} "
        f"against {record['holdout_chance_correlation']:.2f}"
    )
    if record["shift_at_limit"]:
        return (
            f"The well does not tie: the best shift, {record['shift_ms']:.0f} ms, is the largest "
            f"allowed, so the true one may lie beyond ({tie})."
        )
    if not record["ties"]:
        return f"The well does not tie ({tie})."
    return (
        f"The well ties ({tie}), with the log moved {abs(record['shift_ms']):.1f} ms "
        f"{'later' if record['shift_ms'] >= 0 else 'earlier'}, {record['polarity']} polarity and a "
        f"phase of {round(record['phase_deg'])}°. On held-out data the error in ln impedance is "
        f"{record['holdout_rmse']:.3f}, against {record['background_rmse']:.3f} for the background "
        f"alone, and the 80% interval covers {record['holdout_coverage_80']:.0%}."
    )


_SENTENCES: dict[str, Callable[[Record, Result], str]] = {
    "posterior": _posterior,
    "simulate": _volume,
    "zones": _zone,
    "decide": _decision,
    "scale": _scale,
    "svd": _svd,
    "check": _check,
    "calibrate": _calibration,
}


def findings(result: Result) -> list[str]:
    """The answer: a line for each of a few traces, or a digest of many."""
    if result.command not in _SENTENCES:
        return []
    if result.digest and len(result) > limits.DETAILED_TRACES:
        lines = _survey(result)
    else:
        lines = []
        for record in result:
            status = record.get("status", "ok")
            parts = [f"No result: the trace is {_REASONS.get(status)}."]
            if status == "ok":
                parts = [_SENTENCES[result.command](record, result)]
                parts.insert(
                    not record.get("model_rejected"), _fit(record) if "misfit" in record else ""
                )
            name = (
                f"Trace {record['trace']}" if isinstance(record["trace"], int) else record["trace"]
            )
            lines.append(f"{name}: {' '.join(filter(None, parts))}")
    if result.command in ("posterior", "simulate") and profile_name(result).startswith("Relative"):
        lines.append("The profile is relative impedance: its level and scale are not calibrated.")
    return lines


def _survey(result: Result) -> list[str]:
    digest, lines = result.digest, []
    live = digest["live_traces"]

    def share(key: str) -> str:
        return f"{digest[key]:,} of {live:,} traces ({digest[key] / live:.0%})"

    if not live:
        return ["No trace has a result."]
    if "invest_traces" in digest:
        area = (
            f", an area of {_short(digest['invest_area_m2'] / 1e6)} km²"
            if "invest_area_m2" in digest
            else ""
        )
        lines.append(f"Investing is worthwhile at {share('invest_traces')}{area}.")
    if "zone_traces" in digest:
        unit = "m" if "expected_thickness_m" in digest["fields"] else result.unit
        thickness = digest["fields"][
            "expected_thickness_m" if unit == "m" else "expected_thickness"
        ]
        lines.append(
            f"A zone is more likely than not at {share('zone_traces')}. The expected thickness "
            f"averages {_short(thickness['mean'])} {unit} and reaches {_short(thickness['max'])} "
            f"{unit}."
        )
    if "expected_volume" in digest:
        lines.append(
            f"The expected gross volume is {_short(digest['expected_volume'] / 1e6)} million "
            f"{digest['volume_unit']}. It has no interval, since errors at neighbouring traces "
            "are not independent."
        )
    fits = (
        f"is rejected at {share('rejected_traces')}"
        if digest["rejected_traces"]
        else f"fits all {live:,} traces"
    )
    lines.append(
        f"The model {fits}; the mean misfit is {_misfit(digest['fields']['misfit']['mean'])}, "
        "where 1 is expected."
    )
    return lines


def warnings(result: Result) -> list[str]:
    """What the user must know whichever format the records are read in."""
    digest, lines = result.digest, []
    if skipped := digest.get("skipped"):
        counts = ", ".join(f"{count:,} {_REASONS[reason]}" for reason, count in skipped.items())
        lines.append(
            f"{sum(skipped.values()):,} of {digest['traces']:,} traces have no result: {counts}."
        )
    withheld = " They get no recommendation." if "invest" in result.fields else ""
    if rejected := digest.get("rejected_traces"):
        lines.append(
            f"The model does not fit {rejected:,} of {digest['live_traces']:,} traces "
            f"(model_rejected).{withheld} {_CHECK_MODEL}"
        )
    if at_edge := digest.get("edge_traces"):
        lines.append(
            f"At {at_edge:,} of {digest['live_traces']:,} traces the posterior piles on the "
            f"grid's edge (p_edge > {EDGE_LIMIT}).{withheld} Widen zones.top and zones.base."
        )
    if failure := failed_tie(result):
        lines.append(failure)
    return lines


def failed_tie(result: Result) -> str | None:
    if "ties" not in result.fields or result["ties"].all():
        return None
    names = ", ".join(result["trace"][~result["ties"]])
    if result.settings.calibration.force:
        return f"{names} does not tie, so the forced config may give confident wrong results."
    return (
        f"{names} does not tie, so no config was written. Check the well's position and its "
        "time-depth relation, try a --window with strong reflections and good logs, or allow a "
        "larger shift with --set calibration.max_shift_ms=VALUE. --force writes a config anyway."
    )
