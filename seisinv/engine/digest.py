"""Running totals over blocks, and the digest of a whole run that follows from them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.io.records import Columns
from seisinv.survey.layout import Status


@dataclass
class Tally:
    sums: Counter[str] = field(default_factory=Counter)
    ranges: dict[str, tuple[float, float, float, int]] = field(default_factory=dict)
    """The least, greatest, sum and count of each numeric field's finite values."""

    @classmethod
    def of(cls, status: NDArray[np.uint8], fields: Columns, sums: dict[str, float]) -> "Tally":
        counts = np.bincount(status, minlength=len(Status)).tolist()
        tally = cls(Counter({each.word: counts[each] for each in Status}))
        tally.sums.update({"rejected": int(fields["model_rejected"].sum()), **sums})
        names = [name for name, values in fields.items() if values.dtype.kind in "fi"]
        table = np.array([fields[name] for name in names], float)
        known = np.isfinite(table)
        where = True if known.all() else known
        ranges = zip(
            table.min(axis=1, initial=np.inf, where=where).tolist(),
            table.max(axis=1, initial=-np.inf, where=where).tolist(),
            table.sum(axis=1, where=where).tolist(),
            [table.shape[1]] * len(names) if where is True else known.sum(axis=1).tolist(),
            strict=True,
        )
        tally.ranges = {name: each for name, each in zip(names, ranges, strict=True) if each[-1]}
        return tally

    def add(self, other: "Tally") -> None:
        self.sums.update(other.sums)
        for name, (low, high, total, count) in other.ranges.items():
            known = self.ranges.get(name, (low, high, 0.0, 0))
            self.ranges[name] = (
                min(known[0], low),
                max(known[1], high),
                known[2] + total,
                known[3] + count,
            )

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
            name: {"min": low, "mean": total / count, "max": high}
            for name, (low, high, total, count) in self.ranges.items()
        }
        return digest
