"""Running totals over blocks, and the digest of a whole run that follows from them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.io.records import Columns
from seisinv.survey.layout import Status


class Range(NamedTuple):
    """Of a field's finite values."""

    least: float
    greatest: float
    total: float
    size: int

    def joined(self, other: "Range") -> "Range":
        return Range(
            min(self.least, other.least),
            max(self.greatest, other.greatest),
            self.total + other.total,
            self.size + other.size,
        )


@dataclass
class Tally:
    sums: Counter[str] = field(default_factory=Counter)
    ranges: dict[str, Range] = field(default_factory=dict)

    @classmethod
    def of(cls, status: NDArray[np.uint8], fields: Columns, sums: dict[str, float]) -> "Tally":
        counts = np.bincount(status, minlength=len(Status)).tolist()
        tally = cls(Counter({each.word: counts[each] for each in Status}))
        tally.sums.update({"rejected": int(fields["model_rejected"].sum()), **sums})
        for name, values in fields.items():
            if values.dtype.kind not in "fi":
                continue
            finite = np.isfinite(values)
            known = values if finite.all() else values[finite]
            if len(known):
                ends = float(known.min()), float(known.max())
                tally.ranges[name] = Range(*ends, float(known.sum()), len(known))
        return tally

    def add(self, other: "Tally") -> None:
        self.sums.update(other.sums)
        for name, found in other.ranges.items():
            self.ranges[name] = self.ranges[name].joined(found) if name in self.ranges else found

    def digest(self, bin_area_m2: float | None) -> dict[str, Any]:
        """Counts, areas and volumes. A volume has no interval: neighbours' errors are dependent."""
        sums = dict(self.sums)
        counts = {each.word: sums.pop(each.word) for each in Status}
        digest: dict[str, Any] = {"traces": sum(counts.values()), "live_traces": counts.pop("ok")}
        digest["skipped"] = {reason: count for reason, count in counts.items() if count}
        for name, total in sums.items():
            if not name.startswith("thickness_"):
                digest[f"{name}_traces"] = int(total)
            elif bin_area_m2:
                unit = name.removeprefix("thickness_")
                digest["expected_volume"] = total * bin_area_m2
                digest["volume_unit"] = "m³" if unit == "m" else f"m²·{unit}"
        if bin_area_m2 and "invest" in sums:
            digest["invest_area_m2"] = sums["invest"] * bin_area_m2
        digest["fields"] = {
            name: {"min": each.least, "mean": each.total / each.size, "max": each.greatest}
            for name, each in self.ranges.items()
        }
        return digest
