"""Sinks that keep what they get: records, totals, details and cubes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from seisinv.core.arrays import Array
from seisinv.engine.digest import Tally
from seisinv.engine.passes import Solved
from seisinv.io.records import Columns, rows
from seisinv.results.base import Detail
from seisinv.results.store import RecordStore


class Records:
    def __init__(self, spill_to: Path | None = None) -> None:
        self.store = RecordStore(spill_to)

    @staticmethod
    def prepare(solved: Solved) -> Columns:
        return solved.columns

    def take(self, prepared: Columns) -> None:
        self.store.append(prepared)


class Totals:
    def __init__(self) -> None:
        self.tally = Tally()

    @staticmethod
    def prepare(solved: Solved) -> Tally:
        return Tally.of(solved.status, solved.answer)

    def take(self, prepared: Tally) -> None:
        self.tally.add(prepared)


class Details:
    def __init__(self) -> None:
        self.details: list[Detail] = []

    @staticmethod
    def prepare(solved: Solved) -> list[Detail]:
        records = [record for record in rows(solved.columns) if record["status"] == "ok"]
        pairs = zip(solved.answer.details, records, strict=True)
        return [replace(detail, record=record) for detail, record in pairs]

    def take(self, prepared: list[Detail]) -> None:
        self.details += prepared


class Cubes:
    """Each on its input's one time axis, and NaN outside the windows."""

    def __init__(self) -> None:
        self._parts: dict[str, list[Array]] = {}

    @staticmethod
    def prepare(solved: Solved) -> dict[str, Array]:
        place = solved.block.on_one_axis
        return {
            name: place(cube, solved.live, np.nan) for name, cube in solved.answer.cubes.items()
        }

    def take(self, prepared: dict[str, Array]) -> None:
        for name, values in prepared.items():
            self._parts.setdefault(name, []).append(values)

    def stacked(self) -> dict[str, Array]:
        """Lets go of each part as it is copied, and so can be called once."""
        return {name: _stacked(parts) for name, parts in self._parts.items()}


def _stacked(parts: list[Array]) -> Array:
    """Inputs whose horizons differ in relief give cubes that differ in length."""
    stacked = np.empty((sum(map(len, parts)), max(part.shape[1] for part in parts)))
    start = 0
    for index, part in enumerate(parts):
        block = stacked[start : start + len(part)]
        block[:, : part.shape[1]], block[:, part.shape[1] :] = part, np.nan
        start, parts[index] = start + len(part), stacked[:0]
    return stacked
