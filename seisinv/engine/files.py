"""Sinks that write: `summary.csv`, horizon files, grids and cubes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from seisinv.core.arrays import Array, Indices
from seisinv.engine.passes import Solved
from seisinv.io import cubes, records
from seisinv.io.runs.folder import SUMMARY, OutputFolder
from seisinv.survey.lattice import Lattice

Pieces = dict[str, list[Any]]
"""Bytes to append to each file."""


class Files:
    def __init__(self, folder: OutputFolder, prepare: Callable[[Solved], Pieces]) -> None:
        self._folder, self.prepare = folder, prepare

    def take(self, prepared: Pieces) -> None:
        for name, pieces in prepared.items():
            for piece in pieces:
                self._folder.append(name, piece)


class Grids:
    """Maps on a cube's lattice, written as ZMAP once they are whole. The misfit is no map."""

    def __init__(self, lattice: Lattice) -> None:
        self._lattice = lattice
        self._maps: dict[str, Array] = {}

    @staticmethod
    def prepare(solved: Solved) -> tuple[Indices, dict[str, Array]]:
        maps = {name: each for name, each in solved.answer.horizons.items() if name != "misfit"}
        return solved.block.rows[solved.live], maps

    def take(self, prepared: tuple[Indices, dict[str, Array]]) -> None:
        rows, maps = prepared
        for name, values in maps.items():
            if name not in self._maps:
                self._maps[name] = np.full(self._lattice.traces.size + 1, np.nan, np.float32)
            self._maps[name][self._lattice.cells[rows]] = np.clip(values, -1e29, 1e29)

    def write(self, folder: OutputFolder) -> None:
        """Write one at a time, since each takes some hundred bytes for every cell."""
        from seisinv.io.surfaces.grids import zmap_bytes

        lattice = self._lattice
        assert lattice.origin is not None and lattice.steps is not None
        origin = float(lattice.origin[0]), float(lattice.origin[1])
        for name, values in self._maps.items():
            if np.isfinite(values).any():
                cells = values[:-1].reshape(lattice.shape)
                folder.append(f"{name}.zmap", zmap_bytes(name, cells, origin, lattice.steps))


def writers(folder: OutputFolder, is_relative: bool, is_few: bool) -> list[Files]:
    """A few traces have their summary and their means among the tables of the result."""
    cube_files = partial(_cubes, is_relative=is_relative, mean_is_tabled=is_few)
    files = [Files(folder, _horizons), Files(folder, cube_files)]
    return files if is_few else [Files(folder, _summary), *files]


def _summary(solved: Solved) -> Pieces:
    return {SUMMARY: [records.csv_bytes(solved.columns, header=solved.block.opens_run)]}


def _horizons(solved: Solved) -> Pieces:
    identity, to = solved.block.identity, solved.block.destination
    if "inline" not in identity or to.traces == 1 or np.ma.is_masked(identity["inline"]):
        return {}
    inline, crossline = identity["inline"][solved.live], identity["crossline"][solved.live]
    files = {}
    for name, values in solved.answer.horizons.items():
        pieces = [f"# inline crossline {name}\n".encode()] if solved.block.opens_part else []
        pieces.append(records.horizon_bytes(inline, crossline, values))
        files[f"{to.prefix}{name}.dat"] = pieces
    return files


def _cubes(solved: Solved, is_relative: bool, mean_is_tabled: bool) -> Pieces:
    to, names = solved.block.destination, list(solved.answer.cubes)
    if names and to.segy and to.step_ms:
        return _segy_cubes(solved, ", relative impedance" if is_relative else "")
    if mean_is_tabled and names == ["mean"]:
        return {}
    return _numpy_cubes(solved)


def _segy_cubes(solved: Solved, remark: str) -> Pieces:
    block, to, files = solved.block, solved.block.destination, {}
    assert to.segy is not None and to.step_ms is not None
    count = len(block.header_rows)
    if not count:
        return {}
    headers = cubes.trace_headers(to.segy, block.header_rows)
    if to.from_gathers:
        headers = cubes.without_offsets(headers)
    for name, values in solved.answer.cubes.items():
        axis = cubes.CubeAxis(to.start_ms, to.step_ms, to.relief + values.shape[1])
        head = cubes.segy_file_header(axis, name + remark, to.segy) if block.opens_part else b""
        placed = block.on_one_axis(values, solved.live, 0.0)
        files[f"{to.prefix}{name}.sgy"] = [
            head,
            cubes.segy_traces(headers, placed[:count], solved.live[:count], axis),
        ]
    return files


def _numpy_cubes(solved: Solved) -> Pieces:
    block, to, files = solved.block, solved.block.destination, {}
    for name, values in solved.answer.cubes.items():
        placed = np.ascontiguousarray(block.on_one_axis(values, solved.live, np.nan), float)
        head = cubes.npy_header(to.traces, placed.shape[1]) if block.opens_part else b""
        files[f"{to.prefix}{name}.npy"] = [head, placed]
    return files
