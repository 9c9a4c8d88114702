"""How often a fluid contact is found in the demo's wells, when each is called oil.

Run `python -m benchmarks.contacts`. The real beds need the public data.
"""

import os
import tempfile
from pathlib import Path
from typing import Any

import yaml

import seisinv
from seisinv.calibration.priors.contacts import logged_contact
from seisinv.calibration.wells.times import read_well
from seisinv.config.schema import Zones
from seisinv.config.values import Source
from seisinv.config.wells import Well

SEEDS = range(300, 400)
BODIES = ("channel", "lobe", "channels", "sheet", "blanket")
REAL_BEDS = {
    "penobscot/L-30.las": [(2834, 2976), (7887, 8094), (3541, 3599), (4315, 4386)],
    "torosa1/Torosa1Decim.LAS": [(4005, 4045), (2457, 2481), (2597, 2665)],
    "f3/F02-1_logs.las": [(614, 629), (1106, 1133), (1390, 1419)],
    "volve19a/logs.las": [(3667, 3702)],
}


def finds_contact(earth: dict[str, Any], angles: list[float] | None) -> bool:
    """Whether the logs of an earth's first well show one."""
    with tempfile.TemporaryDirectory() as out:
        seisinv.synth(out=out, inlines=20, crosslines=30, samples=120, angles=angles, **earth)
        given = yaml.safe_load(Path(out, "survey.yaml").read_text())["calibration"]["wells"][0]
        las, shots = (Source(Path(out, given[key])) for key in ("las", "time_depth"))
        timed = read_well(Well(las, shots, zone_depth=tuple(given["zone_depth"])), None)
    zone = timed.zone_in_log()
    return zone is not None and logged_contact(timed, zone, "oil", Zones()) is not None


def made(**options: Any) -> list[dict[str, Any]]:
    return [{"seed": seed, "earth": BODIES[seed % len(BODIES)], **options} for seed in SEEDS]


def main() -> None:
    rows = {
        "`contact`": made(bed="contact"),
        "`contact`, with `--dim`": made(bed="contact", dim=True),
        "`box` and `graded`": made(bed="box") + made(bed="graded"),
    }
    if public := os.environ.get("SEISINV_PUBLIC_DATA"):
        rows["11 real beds, by `--from-log`"] = [
            {
                "seed": seed,
                "earth": "lobe",
                "from_log": Path(public, "field", las),
                "zone_depth": zone,
            }
            for las, zones in REAL_BEDS.items()
            for zone in zones
            for seed in SEEDS[:10]
        ]
    print("| Bed | Without shear | With shear |\n|---|---|---|")
    for name, earths in rows.items():
        counts = (sum(finds_contact(each, angles) for each in earths) for angles in (None, [8, 30]))
        print(f"| {name} |", *(f"{count} of {len(earths)} |" for count in counts), flush=True)


if __name__ == "__main__":
    main()
