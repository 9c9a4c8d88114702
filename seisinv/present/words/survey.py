"""What a command finds over many traces, and what the user must be warned of."""

from seisinv.core.decision import EDGE_LIMIT
from seisinv.present.numbers import misfit_number, short
from seisinv.present.words.traces import REASONS
from seisinv.results.inversion import Inversion

_CHECK_MODEL = (
    "Check the units of the amplitudes, the operator or wavelet, and the noise variance; "
    "`seisinv calibrate` estimates them."
)


def findings(result: Inversion) -> list[str]:
    digest, lines = result.digest, []
    live = digest["live_traces"]

    def share(key: str) -> str:
        return f"{digest[key]:,} of {live:,} traces ({digest[key] / live:.0%})"

    if not live:
        return ["No trace has a result."]
    if "invest_traces" in digest:
        area = (
            f", an area of {short(digest['invest_area_m2'] / 1e6)} km²"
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
            f"averages {short(thickness['mean'])} {unit} and reaches {short(thickness['max'])} "
            f"{unit}."
        )
    if "expected_volume" in digest:
        lines.append(
            f"The expected gross volume is {short(digest['expected_volume'] / 1e6)} million "
            f"{digest['volume_unit']}. It has no interval, since errors at neighbouring traces "
            "are not independent."
        )
    fits = (
        f"is rejected at {share('rejected_traces')}"
        if digest["rejected_traces"]
        else f"fits all {live:,} traces"
    )
    misfit = misfit_number(digest["fields"]["misfit"]["mean"])
    lines.append(f"The model {fits}; the mean misfit is {misfit}, where 1 is expected.")
    return lines


def warnings(result: Inversion) -> list[str]:
    """What the user must know whichever format the records are read in."""
    digest, lines = result.digest, []
    if skipped := digest.get("skipped"):
        counts = ", ".join(f"{count:,} {REASONS[reason]}" for reason, count in skipped.items())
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
    return lines
