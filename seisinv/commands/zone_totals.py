"""Areas and volumes, which are right or absent. They cover the mapped traces, and no others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.core.depth import to_metres
from seisinv.model.model import Model
from seisinv.model.scoring import Scoring
from seisinv.survey.lattice import Lattice

BINS = "bins"
"""The attachment that holds how many bins each trace stands for."""

_MOST_LEFT_OUT = 0.1
"""Of the traces with a zone. With more that cannot be mapped, the rest is no total."""


@dataclass(frozen=True)
class Bins:
    lattice: Lattice | None

    def __call__(self, part: int, rows: Indices) -> Array:
        return np.ones(len(rows)) if self.lattice is None else self.lattice.bins[rows]


def why_no_maps(scoring: Scoring) -> str | None:
    if scoring.fault:
        return f"The model does not describe this survey. {scoring.fault}"
    if scoring.says_little:
        advice = " Follow a horizon, and narrow zones.top." if scoring.cost_of_search > 1 else ""
        return (
            "The data say too little: a zone of this contrast would stand only "
            f"{scoring.separation:.1f} standard deviations out of the layering and noise, so any "
            f"answer would be the prior's own.{advice}"
        )
    return None


def note_withheld(digest: dict[str, Any], scoring: Scoring) -> None:
    if reason := why_no_maps(scoring):
        digest["withheld"] = reason
    if scoring.fault:
        digest["fault"] = scoring.fault


def why_no_area(lattice: Lattice | None) -> str | None:
    if lattice is None or not lattice.is_cube:
        return "The traces cover no area."
    if lattice.steps is None:
        return "The traces have no usable coordinates; see segy.x_byte and segy.y_byte."
    if lattice.spacing_m is None:
        sides = " × ".join(f"{side:.4g}" for side in np.linalg.norm(lattice.steps, axis=1))
        return (
            f"The bins are {sides} in a unit that is in doubt. Set segy.coordinate_unit to m or ft."
        )
    if lattice.bin_area_m2 is None:
        return "The live traces are too far apart to stand for the area between them."
    return None


def why_no_volume(model: Model, zone_traces: float, mapped: int, left_out: int) -> str | None:
    """`left_out` counts the traces that are muted, reject the model, or pile on the grid's edge."""
    if model.is_relative:
        return "With no well, thickness rests on the variance that was guessed for the prior."
    if not mapped or left_out > max(_MOST_LEFT_OUT * zone_traces, 0.01 * mapped, 2):
        return "Too many traces are muted, reject the model, or have a zone at the ranges' edge."
    return None


def with_totals(
    digest: dict[str, Any], model: Model, scoring: Scoring, lattice: Lattice | None
) -> None:
    """Turn a digest's sums over bins into areas and a volume, or say why there are none."""
    mapped, invest, thickness = (digest.pop(f"{n}_bins", None) for n in ("mapped", "invest", "pay"))
    note_withheld(digest, scoring)
    if "withheld" in digest:
        digest.pop("zone_traces", None)
        return
    if lattice is None:
        return
    if reason := why_no_area(lattice):
        digest["no_volume"] = reason
        return
    assert lattice.bin_area_m2 is not None and lattice.spacing_m is not None
    digest["bin_m"] = list(lattice.spacing_m)
    digest["mapped_area_m2"] = mapped * lattice.bin_area_m2
    mapped_traces = digest["mapped_traces"]
    left_out = digest["live_traces"] - mapped_traces + digest["skipped"].get("muted", 0)
    reason = why_no_volume(model, digest["zone_traces"], mapped_traces, left_out)
    if invest is not None and not reason:
        digest["invest_area_m2"] = invest * lattice.bin_area_m2
    if reason:
        digest["no_volume"] = reason
        return
    digest["expected_volume"] = lattice.bin_area_m2 * (
        to_metres(thickness, model.velocity) if model.velocity else thickness
    )
    digest["volume_unit"] = "m³" if model.velocity else f"m²·{model.axis.unit}"
