"""A prospect, in sentences that name no field and no setting."""

from typing import Any

from seisinv.core.depth import to_metres
from seisinv.io.records import Record, rows
from seisinv.present.numbers import chance, short
from seisinv.results.prospect import ProspectResult


def volume(m3: float) -> str:
    """In millions, or in thousands if it is small."""
    return f"{short(m3 / 1e6)} million m³" if m3 >= 1e5 or not m3 else f"{m3 / 1e3:.0f} thousand m³"


def place(site: Record) -> str:
    if site["inline"] is None:
        return f"trace {site['trace_number']}"
    return f"inline {site['inline']}, crossline {site['crossline']}"


def recommendation(record: Record, sites: list[Record], digest: dict[str, Any]) -> str:
    if record["drill"] is None:
        return "No sites were asked for."
    if not sites:
        return f"Do not drill: the seismic shows no reservoir {extent(digest, 'in')}."
    best = sites[0]
    low, high = best["thickness_q10_m"], best["thickness_q90_m"]
    thickness = (
        f"{best['expected_thickness_m']:.0f} m of reservoir is expected (low {low:.0f}, high "
        f"{high:.0f}), against a break-even of {break_even(digest)}"
    )
    if record["drill"]:
        return f"Drill at site 1, {place(best)}. There, {thickness}."
    if best["expected_profit"] > 0:
        return (
            "Do not drill: the volume is unlikely to reach the minimum, although at the best site "
            f"{thickness}."
        )
    return f"Do not drill. At the best site, {place(best)}, {thickness}."


def break_even(digest: dict[str, Any]) -> str:
    thickness, unit = digest["break_even"]
    if unit == "m":
        return f"{thickness:g} m"
    return f"{to_metres(thickness, digest['velocity'][0]):.0f} m ({thickness:g} ms)"


def extent(digest: dict[str, Any], preposition: str = "over") -> str:
    """Where the volume is counted, to follow the word "volume"."""
    limits = ["inside the polygon"] if digest["has_polygon"] else []
    if digest["contact_ms"] is not None:
        limits.append(f"above the contact at {digest['contact_ms']:g} ms")
    if digest["is_selection"]:
        limits.insert(0, f"{preposition} the selected lines")
    return " and ".join(limits) or f"{preposition} the survey"


def success(digest: dict[str, Any]) -> str:
    """What the chance of success is the chance of."""
    if digest["minimum_volume_m3"] is None:
        return "that the best site beats the break-even"
    return f"that the volume exceeds {volume(digest['minimum_volume_m3'])}"


def findings(result: ProspectResult) -> list[str]:
    record, digest = result.record, result.digest
    lines = [recommendation(record, list(rows(result.tables["sites"])), digest)]
    if "no_volume" in digest:
        lines.append(f"No volume is given. {digest['no_volume']}")
    else:
        low, middle, high = (volume(record[f"volume_q{level}_m3"]) for level in (10, 50, 90))
        lines.append(
            f"The gross rock volume {extent(digest)} is {middle} (low {low}, high {high}), in an "
            f"area of {short(record['area_m2'] / 1e6)} km²."
        )
        if record["volume_q50_m3"]:
            lines.append(f"Its largest uncertainty is the {result.tables['sources']['source'][0]}.")
    if record["chance_of_success"] is not None:
        lines.append(f"The chance {success(digest)} is {chance(record['chance_of_success'])}.")
    return lines


def warnings(result: ProspectResult) -> list[str]:
    digest = result.digest
    lines = [f"The maps do not use {each}." for each in result.model.wells_left_out]
    if left_out := digest["selected_traces"] - digest["mapped_traces"]:
        lines.append(
            f"{left_out:,} of {digest['selected_traces']:,} traces have no result or no fit, and "
            "add nothing to the volume."
        )
    contact, (first, last) = digest["contact_ms"], digest["windows_ms"]
    if contact is not None and not first <= contact <= last:
        lines.append(
            f"The contact at {contact:g} ms lies outside the windows, which span {first:.0f} to "
            f"{last:.0f} ms. It counts in two-way time from zero, and not from the horizon."
        )
    return lines
