"""Realisations of top and thickness, as horizon files."""

import numpy as np

from seisinv.appraisal.draws import Realised
from seisinv.appraisal.regions import Maps
from seisinv.core.arrays import Array
from seisinv.engine.table import TraceTable
from seisinv.io.records import horizon_bytes
from seisinv.io.runs.folder import OutputFolder
from seisinv.survey.layout import Part


class Realisations:
    """Drawn maps in ms. A mapped trace with no pay has thickness 0 and no top."""

    def __init__(self, part: Part, maps: Maps, count: int, folder: OutputFolder | None) -> None:
        self._part, self._folder = part, folder
        self._is_mapped = np.append(np.isfinite(maps.expected), False)[part.lattice.cells]
        spill = folder.path if folder else None
        self._tables = [
            TraceTable(part.file.count, 2, spill, share=1 / count) for _ in range(count)
        ]

    def take(self, realised: Realised) -> None:
        for number, table in enumerate(self._tables):
            table[realised.rows] = np.column_stack(
                [realised.top[:, number], realised.thickness[:, number]]
            )

    def maps(self, number: int) -> dict[str, Array]:
        """Give one realisation's maps, with a value for every trace. `number` counts from 0."""
        top, thickness = self._tables[number][np.arange(self._part.file.count)].T
        found = {
            "top": np.where(thickness > 0, top, np.nan),
            "thickness": np.where(self._is_mapped, thickness, np.nan),
        }
        return {f"realisation-{number + 1}-{name}": values for name, values in found.items()}

    def __len__(self) -> int:
        return len(self._tables)

    def write(self) -> None:
        file, folder = self._part.file, self._folder
        if folder is None:
            return
        inline, crossline = file.lines or (np.ones(file.count, int), np.arange(file.count) + 1)
        for number in range(len(self)):
            for name, values in self.maps(number).items():
                folder.append(f"{name}.dat", f"# inline crossline {name.split('-')[-1]}\n".encode())
                folder.append(f"{name}.dat", horizon_bytes(inline, crossline, values))
