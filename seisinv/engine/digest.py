"""Running totals over blocks, and the digest of a whole run that follows from them."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from seisinv.engine.job import Answer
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
    counts: Counter[str] = field(default_factory=Counter)
    amounts: Counter[str] = field(default_factory=Counter)
    ranges: dict[str, Range] = field(default_factory=dict)

    @classmethod
    def of(cls, status: NDArray[np.uint8], answer: Answer) -> "Tally":
        counts = np.bincount(status, minlength=len(Status)).tolist()
        tally = cls(Counter({each.word: counts[each] for each in Status}))
        tally.counts.update(answer.counts, rejected=int(answer.fields["model_rejected"].sum()))
        tally.amounts.update(answer.amounts)
        for name, values in answer.fields.items():
            if values.dtype.kind not in "fi":
                continue
            finite = np.isfinite(values)
            known = values if finite.all() else values[finite]
            if len(known):
                ends = float(known.min()), float(known.max())
                tally.ranges[name] = Range(*ends, float(known.sum()), len(known))
        return tally

    def add(self, other: "Tally") -> None:
        self.counts.update(other.counts)
        self.amounts.update(other.amounts)
        for name, found in other.ranges.items():
            self.ranges[name] = self.ranges[name].joined(found) if name in self.ranges else found

    def digest(self) -> dict[str, Any]:
        counts = dict(self.counts)
        by_status = {each.word: counts.pop(each.word) for each in Status}
        digest: dict[str, Any] = {"traces": sum(by_status.values())}
        digest["live_traces"] = by_status.pop("ok")
        digest["skipped"] = {reason: count for reason, count in by_status.items() if count}
        digest |= {f"{name}_traces": count for name, count in counts.items()}
        digest |= self.amounts
        digest["fields"] = {
            name: {"min": each.least, "mean": each.total / each.size, "max": each.greatest}
            for name, each in self.ranges.items()
        }
        return digest
