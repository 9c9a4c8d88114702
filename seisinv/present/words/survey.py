"""What a command finds over many traces, and what the user must be warned of."""

from typing import Any

from seisinv.core.zones.decision import EDGE_LIMIT
from seisinv.model.learned import BlindWell
from seisinv.present.numbers import misfit_number, short
from seisinv.present.words import net, verdict
from seisinv.present.words.learning import widened
from seisinv.present.words.traces import REASONS
from seisinv.results.base import is_few
from seisinv.results.inversion import Inversion
from seisinv.results.net import NetResult

_CHECK_MODEL = (
    "Check the units of the amplitudes, the operator or wavelet, and the noise variance; "
    "`seisinv calibrate` estimates them."
)
_CHECK_TRACES = "It fits the rest, so look at where these lie, and at what sets them apart."
_USUAL_MISFIT = 0.5, 1.6


def _share(digest: dict[str, Any], key: str) -> str:
    live = digest["live_traces"]
    return f"{digest[key]:,} of {live:,} traces ({digest[key] / live:.0%})"


def findings(result: Inversion) -> list[str]:
    digest, lines = result.digest, []
    if not digest["live_traces"]:
        return ["No trace has a result."]
    if "withheld" in digest:
        return [f"No recommendation, map or volume. {digest['withheld']}"]
    if "invest_traces" in digest:
        area = ""
        if "invest_area_m2" in digest:
            area = f", an area of {short(digest['invest_area_m2'] / 1e6)} km²"
        lines.append(f"Investing is worthwhile at {_share(digest, 'invest_traces')}{area}.")
    if "zone_traces" in digest:
        lines += [_thickness(result), *_totals(result), *_searched(digest), *_blind_test(digest)]
    if isinstance(result, NetResult):
        lines += [net.over_survey(result), *_totals(result), *net.blind_test(digest)]
    return [*lines, _fit(result)]


def _thickness(result: Inversion) -> str:
    fields = result.digest["fields"]
    unit = "m" if "expected_thickness_m" in fields else result.unit
    thickness = fields["expected_thickness_m" if unit == "m" else "expected_thickness"]
    return (
        f"A zone is more likely than not at {_share(result.digest, 'zone_traces')}. The expected "
        f"thickness averages {short(thickness['mean'])} {unit} and reaches "
        f"{short(thickness['max'])} {unit}."
    )


def _totals(result: Inversion) -> list[str]:
    digest, lines = result.digest, []
    if "expected_volume" in digest:
        what = "pay" if "expected_pay_thickness" in result.fields else "gross"
        what = "net sand" if isinstance(result, NetResult) else what
        lines.append(
            f"The expected {what} volume is {short(digest['expected_volume'] / 1e6)} million "
            f"{digest['volume_unit']}. The prospect command gives its range."
        )
    if "no_volume" in digest:
        lines.append(f"No volume is given. {digest['no_volume']}")
    if "bin_m" in digest:
        left_out = digest["traces"] - digest["mapped_traces"]
        rest = f"; {left_out:,} traces with no result or no fit are left out" if left_out else ""
        lines.append(
            f"Totals and maps cover {digest['mapped_traces']:,} traces, or "
            f"{short(digest['mapped_area_m2'] / 1e6)} km² in bins of "
            f"{' × '.join(f'{side:.3g}' for side in digest['bin_m'])} m{rest}."
        )
    return lines


def _searched(digest: dict[str, Any]) -> list[str]:
    if (ranges := digest.get("searched_ms")) is None:
        return []
    (first, last), thickest = ranges["top"], ranges["thickness"][1]
    return [
        f"The ranges are wide, and a sample of the traces narrowed them: to tops from {first:g} "
        f"to {last:g} ms, and zones up to {thickest:g} ms thick."
    ]


def _blind_test(digest: dict[str, Any]) -> list[str]:
    blind = [BlindWell(0, *each) for each in digest.get("blind_wells", ()) if each[-1]]
    held = sum(each.q10 <= each.logged <= each.q90 for each in blind)
    lines = [f"{held} of {len(blind)} blind wells lie within their 80% interval."] if blind else []
    return [*lines, *widened(digest.get("widened_ms", 0))]


def _fit(result: Inversion) -> str:
    digest, allowed = result.digest, verdict.allowed_misfits(result)
    least, most = _USUAL_MISFIT if allowed is None else allowed
    mean = digest["fields"]["misfit"]["mean"]
    misfit = f"the mean misfit is {misfit_number(mean)}, {verdict.expected_misfit(result)}"
    if digest["rejected_traces"]:
        return f"The model is rejected at {_share(digest, 'rejected_traces')}; {misfit}."
    if least < mean < most:
        return f"The model fits all {digest['live_traces']:,} traces; {misfit}."
    return (
        f"The data are {'quieter' if mean < most else 'louder'} than the model expects: {misfit}."
    )


def warnings(result: Inversion) -> list[str]:
    """What the user must know whichever format the records are read in."""
    digest = result.digest
    lines = [f"The maps do not use {each}." for each in result.model.wells_left_out]
    if skipped := digest.get("skipped"):
        counts = ", ".join(f"{count:,} {REASONS[word]}" for word, count in skipped.items())
        lines.append(
            f"{sum(skipped.values()):,} of {digest['traces']:,} traces have no result: {counts}."
        )
    if unmatched := digest.get("unmatched_traces"):
        lines.append(f"{unmatched:,} of the dead traces are missing from some of the stacks.")
    if any(shifts := digest.get("stack_shifts_ms", ())):
        listed = ", ".join(f"{shift:+g}" for shift in shifts)
        lines.append(f"The stacks are misaligned by {listed} ms. That was corrected.")
    lines += [digest[key] for key in ("withheld", "says_little") if key in digest]
    if "fault" in digest:
        return lines
    unadvised = " They get no recommendation." if "invest" in result.fields else ""
    if rejected := digest.get("rejected_traces"):
        are_few = not is_few(digest["live_traces"]) and rejected < 0.2 * digest["live_traces"]
        lines.append(
            f"The model does not fit {rejected:,} of {digest['live_traces']:,} traces "
            f"(model_rejected).{unadvised} {_CHECK_TRACES if are_few else _CHECK_MODEL}"
        )
    if at_edge := digest.get("edge_traces"):
        remedy = "Widen zones.top and zones.base."
        if "searched_ms" in digest:
            remedy = "Set zones.top and zones.base around their zones, or follow a horizon."
        lines.append(
            f"At {at_edge:,} of {digest['live_traces']:,} traces the zone lies at a limit of its "
            f"search range (p_edge > {EDGE_LIMIT}).{unadvised} {remedy}"
        )
    return lines
