"""Coverage and errors on single traces, under the exercise's own model."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks import experiments
from benchmarks.common import heading, row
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


if __name__ == "__main__":
    with styled():
        calibration()
    wedge()
