"""Maps of beds as wells find them: from real logs, with one trait at a time, and on a real line.

Learning was tuned on seeds below 3,000, and on the beds of `TUNED_ON`.
"""

import os
import tempfile
from itertools import count, cycle
from pathlib import Path

import numpy as np

from benchmarks import penobscot
from benchmarks.common import heading, row
from benchmarks.surveys import Case, measures, spread, windows_at_picks
from seisinv.core.arrays import rms

L30, TOROSA = "field/penobscot/L-30.las", "field/torosa1/Torosa1Decim.LAS"
F02, F03, VOLVE = "field/f3/F02-1_logs.las", "formats/las/F03-02.las", "field/volve19a/logs.las"
TUNED_ON = {
    L30: [(2834, 2976), (3541, 3599), (4315, 4386), (7887, 8094)],
    TOROSA: [(2457, 2481), (2597, 2665), (4005, 4045)],
    F02: [(614, 629), (1106, 1133), (1390, 1419)],
    F03: [(1908, 1930)],
    VOLVE: [(3667, 3702)],
}
HELD_OUT = {
    L30: [(5572, 5646), (11174, 11292), (12630, 12754), (13013, 13319)],
    TOROSA: [(1144, 1172), (2092, 2142), (3632, 3669)],
    F02: [(513, 535), (1287, 1311)],
    F03: [(1647, 1694)],
    VOLVE: [(3702, 3741)],
    "formats/las/P-135_time.LAS": [(382, 407)],
}
BODIES = ("lobe", "channels", "sheet")
TRAITS = ("graded", "soft-floor", "hard-floor", "coal", "stacked", "contact")
INVENTED = ("fading", "unconformity")
FORMS = {"error": "{:.1f}", "attribute": "{:.1f}", "volume": "{:.2f}", "coverage": "{:.0%}"}
COLUMNS = [
    "Rms error, ms",
    "One attribute",
    "Volume / truth",
    "In `q10`–`q90`",
    "Pooled",
    "Refused",
]


def attribute_error(case):
    """Regress the truth itself on the best single amplitude, at one time or over a window."""
    live, windows = windows_at_picks(case, np.arange(-40, 90.0))
    attributes = [windows[:, ::2].T]
    for width in (20, 40):
        parts = np.array([windows[:, at : at + width] for at in range(0, 130 - width, 10)])
        attributes += [parts.std(axis=2), parts.max(axis=2), parts.min(axis=2)]
    truth = case.thickness[live]
    correlations = np.corrcoef(np.vstack([truth, *attributes]))[0, 1:]
    return float(truth.std() * np.sqrt(1 - np.nanmax(correlations**2)))


def measures_of_pay(result, case):
    live = result["status"] == "ok"
    mapped, pay = result["expected_pay_thickness"][live], case.truth["pay"].to_numpy()[live]
    return {"error": rms(mapped - pay), "volume": mapped.sum() / pay.sum()}


def scored(case):
    """Give the measures of a case's map, or `None` if it gets none. With a contact, of its pay."""
    if not case.calibration.has_model:
        return None
    result = case.decide()
    if "withheld" in result.digest:
        return None
    found = measures(result, case.thickness) | {"attribute": attribute_error(case)}
    if "pay" in case.truth.columns:
        found |= measures_of_pay(result, case)
    return found | {"traces": int((case.thickness > 0).sum())}


def _row(name, every):
    found = [each for each in every if each]
    coverage = np.average([e["coverage"] for e in found], weights=[e["traces"] for e in found])
    spreads = (spread([each[key] for each in found], form) for key, form in FORMS.items())
    row(name, *spreads, f"{coverage:.0%}", f"{len(every) - len(found)} of {len(every)}")


def real_logs(folder, public, seeds):
    beds = [(public / las, zone) for las, zones in HELD_OUT.items() for zone in zones]
    bodies = cycle(BODIES)

    def case(bed, earth, seed, **options):
        return scored(Case(folder, earth, seed, from_log=bed[0], zone_depth=bed[1], **options))

    heading("Held-out beds of real logs, 90 × 120; median (least to most)", "Earth", *COLUMNS)
    kinds = {
        "Squeezed": [(bed, next(bodies), next(seeds)) for bed in beds],
        "Eroded": [(bed, next(bodies), next(seeds)) for bed in beds[1:] + beds[:1]],
        "Everywhere": [(bed, "blanket", next(seeds)) for bed in beds],
    }
    every = []
    for name, earths in kinds.items():
        thinning = "erosion" if name == "Eroded" else "squeeze"
        every += (found := [case(*each, thinning=thinning) for each in earths])
        _row(name, found)
    _row("**All, one well**", every)
    _row("Squeezed, four wells", [case(*each, wells=4) for each in kinds["Squeezed"]])
    angles = [case(bed, next(bodies), next(seeds), angles=(8, 20, 32)) for bed in beds[1::3]]
    _row("Squeezed, three angle stacks", angles)


def traits(folder, seeds):
    heading("One trait at a time, from one well, 90 × 120", "Bed", *COLUMNS)
    for bed in TRAITS + INVENTED:
        _row(bed, [scored(Case(folder, earth, next(seeds), bed=bed)) for earth in 2 * BODIES])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        traits(scratch, count(3000))
        if public := os.environ.get("SEISINV_PUBLIC_DATA"):
            real_logs(scratch, Path(public), count(3100))
            penobscot.table(Path(public) / "field")
