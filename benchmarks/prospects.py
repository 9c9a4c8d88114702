"""Do `prospect`'s ranges hold the truth, and is its first site good? Tuned on seeds below 500.

Each earth has its own seed: those of one seed share their layering, and so their errors.
"""

import shutil
import tempfile
from itertools import cycle, product

import numpy as np

import seisinv
from benchmarks.common import heading, row
from benchmarks.surveys import SANDS, Case, spread

SEEDS = range(600, 696)
BIN_AREA_M2 = 25.0**2


def appraise(case):
    """Appraise with the velocity known, against the truth over the area that is mapped.

    That leaves out the middle of the hole in the picks. Areas get half a per cent of slack.
    """
    settings = case.calibration.settings
    result = seisinv.prospect(case.seismic, settings, set={"zones.velocity_sd": 0}, realisations=1)
    record, mapped = result.record, np.isfinite(result.arrays["realisation-1-thickness"])
    areas = BIN_AREA_M2 * result.lattice.without(np.flatnonzero(~mapped)).bins[mapped]
    true = case.thickness[mapped]
    volume, area = areas @ true * settings.zones.velocity / 2000, areas @ (true > 0)
    first = result.tables["sites"]["trace_number"][:1] - 1
    return {
        "holds": record["volume_q10_m3"] <= volume <= record["volume_q90_m3"],
        "half_width": (record["volume_q90_m3"] - record["volume_q10_m3"]) / 2 / volume,
        "error": record["volume_q50_m3"] / volume - 1,
        "holds_area": record["area_q10_m2"] <= 1.005 * area
        and area <= 1.005 * record["area_q90_m2"],
        "area_error": record["area_m2"] / area - 1,
        "site": case.thickness[first].sum() / case.thickness.max(),
    }


def main(folder, seeds=SEEDS):
    heading(
        f"Prospects, seeds {seeds[0]} to {seeds[-1]}; median (least to most)",
        "Sand",
        "Earths",
        "Volume in `q10`–`q90`",
        "Half-width",
        "Error of `q50`",
        "Area in `q10`–`q90`",
        "First site / maximum",
    )
    groups = {"Bright": [], "Dim": []}
    for seed, (name, earth) in zip(seeds, cycle(product(groups, SANDS))):
        case = Case(folder, earth, seed, dim=name == "Dim")
        try:
            groups[name].append(appraise(case))
        except seisinv.SeisinvError as error:
            print(f"{name} {earth}, seed {seed}: {error}")
        shutil.rmtree(case.folder)
    for name, found in (groups | {"All": groups["Bright"] + groups["Dim"]}).items():
        values = {key: [each[key] for each in found] for key in found[0]}
        row(
            name,
            len(found),
            f"{np.mean(values['holds']):.0%}",
            spread(values["half_width"], "{:.1%}"),
            spread(values["error"], "{:+.1%}"),
            f"{np.mean(values['holds_area']):.0%}",
            spread(values["site"], "{:.2f}"),
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
