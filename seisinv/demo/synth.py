"""`synth`: a seeded demo survey with its truth, or a stand-in for the exercise."""

import io
from dataclasses import dataclass
from importlib import resources
from string import Template

import numpy as np

from seisinv import limits
from seisinv.config.schema import Settings
from seisinv.core import wavelet
from seisinv.core.arrays import Indices
from seisinv.core.covariance import correlation_matrix
from seisinv.demo import earth as demo
from seisinv.engine.execution import map_blocks
from seisinv.engine.run import Context
from seisinv.errors import ConfigError
from seisinv.io import cubes, records
from seisinv.io.folder import OutputFolder
from seisinv.io.records import Record
from seisinv.io.segy import TRACE_HEADER, header_type
from seisinv.results.store import RecordStore
from seisinv.results.tools import SynthResult

_FIRST_INLINE, _FIRST_CROSSLINE, _BIN_M = 100, 300, 25.0
_BLOCK = 4096
_WELL_TIME_ERROR_MS = -6.0


def _template(name: str, **values: object) -> str:
    text = (resources.files("seisinv") / "templates" / name).read_text("utf-8")
    return Template(text).substitute(values)


def _text(values: np.ndarray, heading: str = "") -> bytes:
    buffer = io.BytesIO()
    np.savetxt(buffer, values, fmt="%.8g", header=heading)
    return buffer.getvalue()


def _result(settings: Settings, record: Record, config: str) -> SynthResult:
    return SynthResult(store=RecordStore.of(record), settings=settings, config_text=config)


def synth_exercise(settings: Settings, folder: OutputFolder) -> SynthResult:
    """A Ricker on first differences, and prior draws with no zone, a thick and a thin one."""
    size, rng = 101, np.random.default_rng(settings.seed)
    lags = np.arange(size)[:, None] - np.arange(size - 1) - 0.5
    operator = 0.25 * wavelet.ricker(lags, 24) @ np.diff(np.eye(size), axis=0)
    folder.append("A.txt", _text(operator))
    root = np.linalg.cholesky(correlation_matrix("exponential", size, 20))
    truth: list[Record] = []
    for number, zone in enumerate([None, (42, 57), (49, 52)]):
        profile = root @ rng.standard_normal(size)
        if zone:
            profile[zone[0] - 1 : zone[1]] -= 5
        folder.append(f"seis0{number}.txt", _text(operator @ profile + rng.normal(0, 0.2, size)))
        truth.append({"trace": f"seis0{number}", "top": zone and zone[0], "base": zone and zone[1]})
    folder.append("truth.csv", records.csv_bytes(records.from_rows(truth)))
    return _result(
        settings, {"trace": "exercise", "traces": 3, "samples": size}, _template("exercise.yaml")
    )


@dataclass(frozen=True)
class _Survey:
    earth: demo.Earth
    inlines: int
    crosslines: int
    seed: int

    @property
    def axis(self) -> cubes.CubeAxis:
        return cubes.CubeAxis(float(self.earth.times[0]), demo.STEP, len(self.earth.times))

    def place(self, i: Indices, j: Indices) -> tuple[np.ndarray, np.ndarray]:
        return (j + 0.5) / self.crosslines, (i + 0.5) / self.inlines

    def well(self) -> tuple[int, int]:
        """In the thick part of the channel."""
        j = int(0.25 * self.crosslines)
        return int(
            self.earth.axis_of_channel(np.array((j + 0.5) / self.crosslines)) * self.inlines
        ), j

    def __call__(self, start: int) -> tuple[int, dict[str, object]]:
        """One block's trace count, and what it adds to each file."""
        rng = np.random.default_rng([self.seed, 1, start])
        i, j = np.divmod(
            np.arange(start, min(start + _BLOCK, self.inlines * self.crosslines)), self.crosslines
        )
        u, v = self.place(i, j)
        is_well = (i == self.well()[0]) & (j == self.well()[1])
        inside = is_well | ((u + v > 0.16 + 0.02 * np.sin(40 * v)) & ((1 - u) + 0.6 * v > 0.1))
        i, j, u, v, is_well = (each[inside] for each in (i, j, u, v, is_well))
        inline, crossline = i + _FIRST_INLINE, j + _FIRST_CROSSLINE

        fields = {"kind": (29, "i2"), "scalar": (71, "i2"), "x": (181, "i4"), "y": (185, "i4")}
        headers = np.zeros(
            len(i),
            header_type(">", TRACE_HEADER, **fields, inline=(189, "i4"), crossline=(193, "i4")),
        )
        headers["kind"], headers["scalar"], headers["inline"], headers["crossline"] = (
            1,
            -10,
            inline,
            crossline,
        )
        headers["x"] = np.round(10 * (450_000 + _BIN_M * (0.96 * j - 0.28 * i)))
        headers["y"] = np.round(10 * (6_700_000 + _BIN_M * (0.28 * j + 0.96 * i)))
        live = (rng.random(len(i)) > 0.002) | is_well
        values = self.earth.traces(u, v, rng) * live[:, None]
        raw = headers.view(np.uint8).reshape(-1, TRACE_HEADER)

        unpicked = ((u - 0.72) ** 2 + (v - 0.88) ** 2 < 0.04**2) & ~is_well
        picks = np.where(unpicked, np.nan, self.earth.picks(u, v, rng).round(2))
        truth = self.earth.truth(u, v)
        sand = np.where(truth.thickness > 0, 1, np.nan)
        table = {
            "inline": inline,
            "crossline": crossline,
            "top": truth.top * sand,
            "base": (truth.top + truth.thickness.round(3)).round(3) * sand,
            "thickness": truth.thickness.round(3),
            "contrast": truth.contrast.round(4) * sand,
        }
        return len(i), {
            "survey.sgy": cubes.segy_traces(raw, values, live, self.axis),
            "horizon.dat": records.horizon_bytes(inline, crossline, picks),
            "truth.csv": records.csv_bytes(table, header=start == 0),
        }


def synth_survey(
    settings: Settings, context: Context, inlines: int, crosslines: int, samples: int
) -> SynthResult:
    folder = context.folder
    assert folder is not None
    if min(inlines, crosslines) < 1 or samples < 120:
        raise ConfigError("A survey needs an inline, a crossline and 120 samples. Ask for more.")
    limits.require_within(
        inlines * crosslines, limits.SYNTHETIC_TRACES, "Positions", "Ask for fewer."
    )
    limits.require_within(samples, 500, "Samples in a demo trace", "Ask for fewer.")
    survey = _Survey(demo.Earth(settings.seed, samples), inlines, crosslines, settings.seed)
    folder.append("survey.sgy", cubes.segy_file_header(survey.axis, "synthetic demo survey"))
    folder.append("horizon.dat", b"# inline crossline time_ms\n")
    starts, traces = range(0, inlines * crosslines, _BLOCK), 0
    for done, (count, files) in enumerate(map_blocks(survey, starts, context.execution), start=1):
        traces += count
        for name, content in files.items():
            folder.append(name, content)
        if context.execution.progress:
            context.execution.progress(min(done * _BLOCK, starts.stop), starts.stop)

    i, j = survey.well()
    top_m, base_m, velocity = _write_well(survey, folder)
    well = {"inline": i + _FIRST_INLINE, "crossline": j + _FIRST_CROSSLINE}
    known = _template("survey.yaml", velocity=velocity, top_m=top_m, base_m=base_m, **well)
    folder.append("survey.yaml", known.encode())
    trend = np.array([-400.0, 400.0])
    folder.append(
        "background.txt",
        _text(
            np.column_stack([trend, demo.LEVEL + demo.TREND * trend]),
            "ms_below_horizon ln_impedance",
        ),
    )
    config = _template(
        "truth.yaml",
        velocity=velocity,
        start_ms=f"{survey.axis.start_ms:g}",
        variance=f"{demo.PRIOR_SD**2:g}",
        noise_variance=f"{demo.NOISE_SD**2:g}",
        autoregression=list(demo.NOISE_AUTOREGRESSION),
        threshold=f"{demo.LEVEL + demo.CONTRAST / 2:g}",
        **{name: f"{value:g}" for name, value in vars(demo).items() if isinstance(value, float)},
    )
    record = {
        "trace": "survey",
        "traces": traces,
        "samples": samples,
        **{f"well_{k}": n for k, n in well.items()},
    }
    return _result(settings, record, config)


def _write_well(survey: _Survey, folder: OutputFolder) -> tuple[float, float, int]:
    """Spiky logs and mistimed check shots. Gives the zone's depths and velocity."""
    import lasio

    rng = np.random.default_rng([survey.seed, 2])
    u, v = survey.place(*map(np.array, survey.well()))
    times, log = survey.earth.log(float(u), float(v))
    velocity = 2800 * np.exp(0.7 * (log - demo.LEVEL))
    depths = 1.1 * times[0] + np.cumsum(velocity * np.gradient(times) / 2000)
    first, last = np.ceil(np.interp(survey.earth.times[[8, -8]], times, depths))
    logged = np.arange(first, last, 0.25)
    sonic = 1e6 * 0.3048 / np.interp(logged, depths, velocity)
    density = np.interp(logged, depths, np.exp(log) / velocity) / 1000
    sonic[rng.choice(len(logged), 12, replace=False)] *= 1.6
    density[len(logged) // 6 :][:20] = np.nan
    las = lasio.LASFile()
    las.well["WELL"].value = "DEMO-1"
    las.append_curve("DEPT", logged, unit="m", descr="Measured depth")
    las.append_curve("DT", sonic, unit="us/ft", descr="Sonic")
    las.append_curve("RHOB", density, unit="g/cm3", descr="Bulk density")
    text = io.StringIO()
    las.write(text, version=2.0, fmt="%.4f")
    folder.append("well.las", text.getvalue().encode())
    shots = np.arange(logged[0] - 5, logged[-1] + 10, 5.0)
    table = np.column_stack(
        [shots, (np.interp(shots, depths, times) + _WELL_TIME_ERROR_MS).round(2)]
    )
    folder.append("time_depth.txt", _text(table, "md_m twt_ms"))
    truth = survey.earth.truth(u, v)
    top, base = np.interp([truth.top, truth.top + truth.thickness], times, depths)
    return round(top, 1), round(base, 1), int(round(2000 * (base - top) / truth.thickness, -1))
