"""The figures of docs/accuracy.md. SEISINV_PUBLIC_DATA names the folder that holds `field/`."""

import os
import tempfile
import warnings
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import seisinv
from benchmarks import experiments, peers
from benchmarks.common import heading, row
from seisinv.core.arrays import rms
from seisinv.present.figures.style import GREY, SERIES, styled

TRACES = 40_000


def calibration():
    heading(
        f"Simulation-based calibration, {TRACES:,} traces each",
        "Scale",
        "Contrast",
        "50%",
        "80%",
        "95%",
        "Largest gap in `p_no_zone`",
    )
    figure = Figure(figsize=(5, 4.6), layout="constrained")
    ax = figure.subplots()
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.8)
    cases = [(integrate, sd) for integrate in (False, True) for sd in (0.0, 1.5)]
    for (integrate, sd), colour, marker in zip(cases, SERIES, "os^D", strict=False):
        coverage, counts, stated, seen = experiments.calibration(TRACES, sd, integrate)
        names = "integrated" if integrate else "known", "uncertain" if sd else "fixed"
        errors = np.abs(seen - stated) / np.sqrt(stated * (1 - stated) / counts)
        gap = f"{np.abs(seen - stated).max():.3f}; {errors.max():.1f} standard errors"
        row(*names, *(f"{value:.1%}" for value in coverage.values()), gap)
        ax.plot(
            stated, seen, marker, color=colour, ms=5, label="{} scale, {} contrast".format(*names)
        )
    ax.set(
        xlabel="Stated probability of no zone",
        ylabel="Share of traces with no zone",
        title="Reliability",
    )
    ax.legend()
    Path("out").mkdir(exist_ok=True)
    figure.savefig("out/reliability.png", dpi=110)


def wedge():
    heading(
        "Wedge; errors in samples",
        "Data",
        "Thickness",
        "Rms error",
        "Bias",
        "In the 80% interval",
        "Trough-to-peak error",
    )
    cases = {
        "as assumed": {},
        "gain +20%": {"gain": 1.2},
        "gain −20%": {"gain": 0.8},
        "phase +20°": {"phase_deg": 20},
    }
    for thicknesses in (range(1, experiments.TUNING), range(experiments.TUNING, 21)):
        for name, fault in cases.items():
            found = experiments.wedge(thicknesses=thicknesses, **fault)
            span = f"{thicknesses[0]}–{thicknesses[-1]}"
            row(
                name,
                span,
                f"{found['error']:.1f}",
                f"{found['bias']:+.1f}",
                f"{found['coverage']:.0%}",
                f"{found['picking_error']:.1f}",
            )


def wells(folder):
    heading(
        "Synthetic wells, the worst of five each",
        "Phase",
        "Shift",
        "Phase error",
        "Shift error",
        "Gain error",
    )
    for phase, shift in [(0, 9), (180, -14), (45, 5), (-45, -7), (90, 12)]:
        errors = []
        for seed in range(5):
            trace, las = experiments.synthetic_well(folder, 1e4, shift, phase, seed=seed)
            record = seisinv.calibrate(trace, wells=[{"las": las}]).record
            errors.append(
                [
                    (record["phase_deg"] - phase + 180) % 360 - 180,
                    record["shift_ms"] - shift,
                    record["gain"] / 1e4 - 1,
                ]
            )
        worst = np.abs(errors).max(axis=0)
        row(f"{phase}°", f"{shift} ms", f"{worst[0]:.1f}°", f"{worst[1]:.1f} ms", f"{worst[2]:.1%}")


def demo(folder):
    found = {}
    for seed in range(5):
        seisinv.synth(out=folder, seed=seed)
        calibrated = seisinv.calibrate(folder / "survey.sgy", folder / "survey.yaml").settings
        found[seed] = [
            experiments.demo_survey(folder, config)
            for config in (calibrated, folder / "config.yaml")
        ]
    heading(
        "Demo survey",
        "Measure",
        "Calibrated, seed 0",
        "Calibrated, seeds 0–4",
        "True model, seed 0",
    )
    for name, value in found[0][0].items():
        form = "{:.1f} ms" if "error" in name else "{:.1%}"
        every = [each[0][name] for each in found.values()]
        row(
            name,
            form.format(value),
            f"{form.format(min(every))} to {form.format(max(every))}",
            form.format(found[0][1][name]),
        )


def real_wells(field):
    folder = field / "torosa1"
    trace, log, background = (
        np.loadtxt(folder / f"{name}.txt")[:, 1] for name in ("trace", "well_log", "background")
    )
    heading(
        "Torosa-1; rms error of ln impedance",
        "Method",
        "Fitted on the whole window",
        "Fitted on the other half",
    )
    row("Background alone", f"{rms(background - log):.4f}", "")
    with warnings.catch_warnings(action="ignore"):
        errors = np.array(
            [
                peers.pylops_inversion(
                    trace / 224_000, peers.ricker(), "explicit", damping, background
                )
                - log
                for damping in np.geomspace(1e-4, 10, 51)
            ]
        )
    best = [
        errors[(part**2).sum(axis=1).argmin()] for part in (errors, errors[:, :62], errors[:, 62:])
    ]
    row(
        "PyLops, Ricker, best damping",
        f"{rms(best[0]):.4f}",
        f"{rms(np.append(best[2][:62], best[1][62:])):.4f}",
    )
    plain = seisinv.posterior(folder / "trace.txt", folder / "config.yaml").cubes["mean"][0]
    row("seisinv, Ricker, white noise", f"{rms(plain - log):.4f}", "")
    record, *results = experiments.torosa(field)
    row(
        "seisinv, calibrated",
        *(f"{error:.4f} (80% interval covers {covered:.0%})" for error, covered in results),
    )
    print(f"\nTorosa-1's own record: {record}\n\n{experiments.f3(field).findings[0]}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, styled():
        calibration()
        wedge()
        wells(Path(scratch))
        demo(Path(scratch) / "demo")
    if public := os.environ.get("SEISINV_PUBLIC_DATA"):
        real_wells(Path(public) / "field")
    else:
        print("\nSet SEISINV_PUBLIC_DATA for the real wells; see docs/accuracy.md.")
