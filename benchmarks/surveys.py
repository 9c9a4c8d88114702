"""Maps of earths that the model does not describe, and of sands planted in real lines.

The constants of learning and coupling were tuned on seeds below 500, and on sands planted at other
times than `PLANTED`. Figures are reported on later seeds.
"""

import os
import tempfile
from itertools import count, islice
from pathlib import Path

import numpy as np
import polars as pl

import seisinv
from benchmarks import planted
from benchmarks.common import heading, row
from seisinv.config.schema import Settings
from seisinv.core.arrays import rms
from seisinv.io.inputs import open_traces

SANDS = ("lobe", "channels", "sheet", "blanket")
FIRST_SEED, EACH = 700, 6
PLANTED = (1900, 2900)
ALONE = {"survey.learn": False, "survey.couple": False}
WIDER = {"zones.top": [-36, 36], "zones.base": [-40, 104]}


class Case:
    """A synthetic survey, calibrated from its own wells."""

    def __init__(self, folder, earth, seed, size=(90, 120), **options):
        self.folder = Path(tempfile.mkdtemp(dir=folder)) / earth
        seisinv.synth(
            out=self.folder, earth=earth, seed=seed, inlines=size[0], crosslines=size[1], **options
        )
        self.seismic = sorted(self.folder.glob("*.sgy"))
        self.calibration = seisinv.calibrate(self.seismic, self.folder / "survey.yaml")
        self.truth = pl.read_csv(self.folder / "truth.csv", infer_schema_length=None)
        self.thickness = self.truth["thickness"].to_numpy()

    def decide(self, changes=None):
        return seisinv.decide(self.seismic, self.calibration.settings, set=changes or {})


def measures(result, thickness):
    """Against the true thickness in ms, over the live traces. No recommendation counts as dry."""
    live = result["status"] == "ok"
    advised = ~np.ma.getmaskarray(result["invest"])
    found, truth = np.where(advised, result["expected_thickness"], 0)[live], thickness[live]
    scores = {"error": rms(found - truth), "invest": np.ma.filled(result["invest"], False).mean()}
    if not (sand := truth > 0).any():
        return scores
    low, high = (result[f"thickness_q{level}"][live][sand] for level in (10, 90))
    return scores | {
        "volume": found.sum() / truth.sum(),
        "sites": truth[np.argsort(-found)[:20]].mean() / truth.max(),
        "coverage": np.mean((low <= truth[sand]) & (truth[sand] <= high)),
    }


def windows_at_picks(case, lags):
    """Give which traces are live and picked, and their first stack at lags from the pick."""
    file = open_traces(case.seismic[0], Settings(), None)
    rows = np.arange(file.count)
    traces = file.store.cut(rows, np.zeros_like(rows), file.samples)()
    picked = {(i, j): t for i, j, t in np.loadtxt(case.folder / "horizon.dat")}
    picks = np.array([picked.get(place, np.nan) for place in zip(*file.lines, strict=True)])
    live = np.isfinite(picks) & traces.any(axis=1)
    fine = np.fft.irfft(np.fft.rfft(traces[live]), 4 * file.samples) * 4
    columns = np.round(picks[live, None] - file.start_ms[0] + lags).astype(int)
    return live, np.take_along_axis(fine, columns, axis=1)


def tuning_curve_error(case):
    """An interpreter's map: trough-to-peak time above tuning and amplitude below it.

    It is given the true wavelet and contrast, and the amplitude cut-off that suits it best.
    """
    lags = np.arange(-16, 70.0)
    live, windows = windows_at_picks(case, lags)

    def trough_to_peak(windows):
        trough = windows[:, :28].argmin(axis=1)
        peak = np.where(lags > lags[trough, None], windows, -np.inf).argmax(axis=1)
        each = np.arange(len(windows))
        return peak - trough, windows[each, peak] - windows[each, trough]

    wavelet, wedge = np.loadtxt(case.folder / "wavelet.txt").T, np.arange(0, 60.0)
    echoes = np.interp(lags, *wavelet) - np.interp(lags - wedge[:, None], *wavelet)
    curve = trough_to_peak(case.truth["contrast"].mean() / 2 * echoes)[1]
    tuning = curve.argmax()
    time, amplitude = trough_to_peak(windows)
    thin = np.interp(amplitude, curve[: tuning + 1], wedge[: tuning + 1])
    mapped = np.where(time > 1.15 * tuning, time, thin)
    cuts = np.linspace(0, curve.max(), 40)
    return min(rms(mapped * (amplitude > cut) - case.thickness[live]) for cut in cuts)


def spread(values, form):
    low, middle, high = (form.format(each) for each in np.quantile(values, [0, 0.5, 1]))
    return f"{middle} ({low} to {high})"


def maps(folder):
    seeds = count(FIRST_SEED)
    heading(
        f"Surveys of 90 × 120, a seed each from {FIRST_SEED}; median (least to most)",
        "Sand",
        "Rms error, ms",
        "Each trace alone",
        "Tuning curve",
        "Volume / truth",
        "20 best sites / maximum",
        "In `q10`–`q90`",
        "Wider ranges move the volume",
    )
    for dim in (False, True):
        every = []
        for earth in SANDS:
            found = []
            for seed in islice(seeds, EACH):
                case = Case(folder, earth, seed, dim=dim)
                if not case.calibration.has_model:
                    print(f"{earth}, seed {seed}: no model. {case.calibration.findings[0]}")
                    continue
                result = case.decide()
                if "withheld" in result.digest:
                    print(f"{earth}, seed {seed}: no maps. {result.digest['withheld']}")
                    continue
                scores = measures(result, case.thickness)
                wider = measures(case.decide(WIDER), case.thickness)["volume"]
                scores["moved"] = abs(wider / scores["volume"] - 1)
                scores["alone"] = measures(case.decide(ALONE), case.thickness)["error"]
                found.append(scores | {"tuning": tuning_curve_error(case)})
            every += found
            _row(f"{earth}, dim" if dim else earth, found)
        _row("**All dim**" if dim else "**All bright**", every)
    dry = [Case(folder, "none", seed) for seed in islice(seeds, EACH)]
    most = max(measures(case.decide(), case.thickness)["invest"] for case in dry)
    print(f"\nWith no sand, 'invest' at most at {most:.3%} of traces.")


def _row(name, found):
    forms = {"error": "{:.1f}", "alone": "{:.1f}", "tuning": "{:.1f}", "volume": "{:.2f}"}
    forms |= {"sites": "{:.2f}", "coverage": "{:.0%}", "moved": "{:.1%}"}
    row(name, *(spread([each[key] for each in found], form) for key, form in forms.items()))


def planted_sands(field, times=PLANTED):
    heading(
        "Sands planted in Penobscot",
        "Time",
        "Rms error, ms",
        "Each trace alone",
        "Volume / truth",
        "In `q10`–`q90`",
        '"Invest" with no sand planted',
    )
    line = planted.read_line(field / planted.LINES["Penobscot"])
    for time_ms in times:
        traces, config, thickness = planted.plant(line, time_ms)
        found = measures(seisinv.decide(traces, config), thickness)
        alone = measures(seisinv.decide(traces, config, set=ALONE), thickness)
        dry = measures(seisinv.decide(line, config), 0 * thickness)
        row(
            f"{time_ms} ms",
            f"{found['error']:.1f}",
            f"{alone['error']:.1f}",
            f"{found['volume']:.2f}",
            f"{found['coverage']:.0%}",
            f"{dry['invest']:.1%}",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        maps(scratch)
    if public := os.environ.get("SEISINV_PUBLIC_DATA"):
        planted_sands(Path(public) / "field")
