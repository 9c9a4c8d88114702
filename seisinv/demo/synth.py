"""`synth`: a seeded demo survey with its truth."""

from dataclasses import dataclass

import numpy as np

from seisinv import limits
from seisinv.core.arrays import Mask
from seisinv.demo import earth as constants
from seisinv.demo.bodies import BODIES
from seisinv.demo.earth import BIN_M, STEP, Earth, Grid, Places
from seisinv.demo.files import as_text, template
from seisinv.demo.hard_earth import HardEarth
from seisinv.demo.wells import DemoWell, well_places, write_well
from seisinv.engine.execution import map_blocks
from seisinv.engine.run import Context
from seisinv.errors import ConfigError, printable
from seisinv.io import cubes, records
from seisinv.io.folder import OutputFolder
from seisinv.io.segy import TRACE_HEADER, header_type
from seisinv.results.store import RecordStore
from seisinv.results.tools import SynthResult

_FIRST_INLINE, _FIRST_CROSSLINE = 100, 300
_BLOCK = 4096
_MOST_WELLS = 20
_HEADER = header_type(
    ">",
    TRACE_HEADER,
    kind=(29, "i2"),
    scalar=(71, "i2"),
    x=(181, "i4"),
    y=(185, "i4"),
    inline=(189, "i4"),
    crossline=(193, "i4"),
)


@dataclass(frozen=True)
class Recipe:
    grid: Grid
    earth: str
    is_dim: bool
    wells: int
    seed: int

    def __post_init__(self) -> None:
        inlines, crosslines, samples = self.grid
        if min(inlines, crosslines) < 1 or samples < 120:
            raise ConfigError(
                "A survey needs an inline, a crossline and 120 samples. Ask for more."
            )
        fewer = "Ask for fewer."
        limits.require_within(inlines * crosslines, limits.SYNTHETIC_TRACES, "Positions", fewer)
        limits.require_within(samples, 500, "Samples in a demo trace", fewer)
        if not 1 <= self.wells <= _MOST_WELLS:
            raise ConfigError(f"--wells is {self.wells}. Give 1 to {_MOST_WELLS}.")
        if self.earth not in ("channel", *BODIES):
            raise ConfigError(
                f"--earth is {printable(self.earth)}. Choose channel, {', '.join(BODIES)}."
            )

    def build(self) -> Earth:
        if self.earth == "channel":
            return Earth(self.grid, self.seed, self.is_dim)
        return HardEarth(self.earth, self.grid, self.seed, self.is_dim)


@dataclass(frozen=True)
class _Survey:
    """A ragged outline, a few dead traces and a hole in the picks; but never at a well."""

    earth: Earth
    wells: Places

    @property
    def axis(self) -> cubes.CubeAxis:
        return cubes.CubeAxis(float(self.earth.times[0]), STEP, len(self.earth.times))

    def _is_well(self, at: Places) -> Mask:
        return ((at.i[:, None] == self.wells.i) & (at.j[:, None] == self.wells.j)).any(axis=1)

    def _places(self, start: int) -> Places:
        grid = self.earth.grid
        numbers = np.arange(start, min(start + _BLOCK, grid.inlines * grid.crosslines))
        i, j, u, v = at = grid.places(*np.divmod(numbers, grid.crosslines))
        inside = (u + v > 0.16 + 0.02 * np.sin(40 * v)) & ((1 - u) + 0.6 * v > 0.1)
        inside |= self._is_well(at)
        return grid.places(i[inside], j[inside])

    def __call__(self, start: int) -> tuple[int, dict[str, object]]:
        """One block's trace count, and what it adds to each file."""
        rng, at = np.random.default_rng([self.earth.seed, 1, start]), self._places(start)
        is_well = self._is_well(at)
        inline, crossline = at.i + _FIRST_INLINE, at.j + _FIRST_CROSSLINE
        headers = np.zeros(len(inline), _HEADER)
        headers["kind"], headers["scalar"] = 1, -10
        headers["inline"], headers["crossline"] = inline, crossline
        headers["x"] = np.round(10 * (450_000 + BIN_M * (0.96 * at.j - 0.28 * at.i)))
        headers["y"] = np.round(10 * (6_700_000 + BIN_M * (0.28 * at.j + 0.96 * at.i)))
        raw = headers.view(np.uint8).reshape(-1, TRACE_HEADER)
        live = (rng.random(len(inline)) > 0.002) | is_well
        values = self.earth.traces(at, rng) * live[:, None]

        unpicked = ((at.u - 0.72) ** 2 + (at.v - 0.88) ** 2 < 0.04**2) & ~is_well
        picks = np.where(unpicked, np.nan, self.earth.picks(at, rng).round(2))
        truth = self.earth.truth(at)
        sand = np.where(truth.thickness > 0, 1, np.nan)
        table = {
            "inline": inline,
            "crossline": crossline,
            "top": truth.top * sand,
            "base": (truth.top + truth.thickness.round(3)).round(3) * sand,
            "thickness": truth.thickness.round(3),
            "contrast": truth.contrast.round(4) * sand,
        }
        return len(inline), {
            "survey.sgy": cubes.segy_traces(raw, values, live, self.axis),
            "horizon.dat": records.horizon_bytes(inline, crossline, picks),
            "truth.csv": records.csv_bytes(table, header=start == 0),
        }


def synth_survey(recipe: Recipe, folder: OutputFolder, context: Context) -> SynthResult:
    earth = recipe.build()
    places = well_places(earth, recipe.wells)
    survey = _Survey(earth, places)
    folder.append("survey.sgy", cubes.segy_file_header(survey.axis, "synthetic demo survey"))
    folder.append("horizon.dat", b"# inline crossline time_ms\n")
    starts, traces = range(0, recipe.grid.inlines * recipe.grid.crosslines, _BLOCK), 0
    execution = context.execution.counting(starts.stop)
    for start, (count, files) in zip(starts, map_blocks(survey, starts, execution), strict=True):
        traces += count
        for name, content in files.items():
            folder.append(name, content)
        execution.advance(min(_BLOCK, starts.stop - start))

    wells = [
        write_well(earth, earth.grid.places(places.i[n : n + 1], places.j[n : n + 1]), n, folder)
        for n in range(recipe.wells)
    ]
    folder.append("survey.yaml", _interpreters_config(earth, places, wells).encode())
    record = {
        "trace": "survey",
        "traces": traces,
        "samples": recipe.grid.samples,
        "well_inline": int(places.i[0]) + _FIRST_INLINE,
        "well_crossline": int(places.j[0]) + _FIRST_CROSSLINE,
    }
    config = _true_config(earth, wells[0].velocity, folder)
    return SynthResult(store=RecordStore.of(record), config_text=config)


def _interpreters_config(earth: Earth, places: Places, wells: list[DemoWell]) -> str:
    entries = [
        template(
            "well.yaml",
            las=well.las,
            time_depth=well.time_depth,
            inline=i + _FIRST_INLINE,
            crossline=j + _FIRST_CROSSLINE,
            zone=_zone_line(well),
        )
        for well, i, j in zip(wells, places.i, places.j, strict=True)
    ]
    sought = ""
    if all(well.zone_depth is None for well in wells):
        sought = (
            f"\n  contrast: {earth.contrast:g}           # of the sand that is sought"
            f"\n  contrast_sd: {abs(earth.contrast) / 5:g}"
        )
    return template("survey.yaml", velocity=wells[0].velocity, sought=sought) + "".join(entries)


def _zone_line(well: DemoWell) -> str:
    if well.zone_depth is None:
        return "zone: none            # a dry well"
    return f"zone_depth: {list(well.zone_depth)}  # of the sand, in the depths of the LAS file"


def _true_config(earth: Earth, velocity: int, folder: OutputFolder) -> str:
    depths = np.array([-400.0, 400.0])
    trend = np.column_stack([depths, constants.LEVEL + constants.TREND * depths])
    folder.append("background.txt", as_text(trend, "ms_below_horizon ln_impedance"))
    wavelet = (
        f"ricker_hz: {constants.PEAK_HZ:g}, phase_deg: {constants.PHASE_DEG:g}, "
        f"gain: {constants.GAIN:g}"
    )
    if isinstance(earth, HardEarth):
        lags = np.arange(-constants.WAVELET_REACH, constants.WAVELET_REACH + 1, 2.0)
        table = np.column_stack([lags, earth.wavelet(lags)])
        folder.append("wavelet.txt", as_text(table, "time_ms amplitude"))
        wavelet = "file: wavelet.txt"
    numbers = {
        "start_ms": earth.times[0],
        "step_ms": STEP,
        "variance": constants.PRIOR_SD**2,
        "range": constants.PRIOR_RANGE,
        "noise_variance": earth.noise_sd**2,
        "contrast": earth.contrast,
        "contrast_sd": earth.contrast_sd,
        "threshold": constants.LEVEL + earth.contrast / 2,
    }
    return template(
        "truth.yaml",
        wavelet=wavelet,
        velocity=velocity,
        autoregression=list(constants.NOISE_AUTOREGRESSION),
        **{name: f"{value:g}" for name, value in numbers.items()},
    )
