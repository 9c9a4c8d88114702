"""Time and memory over a range of sizes: `python -m benchmarks.wide [traces|surveys]`."""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import (
    CROSSLINES,
    FIELD,
    OPERATOR,
    SEISINV,
    exercise_traces,
    field_model,
    field_traces,
    heading,
    machine,
    row,
    time_and_memory,
    write_cube,
)
from seisinv.config.schema import Settings
from seisinv.io.grids import zmap_bytes
from seisinv.io.inputs import open_traces
from seisinv.survey.lattice import lattice_of

AT_FULL_SIZE = ("`calibrate`, ten wells", "`decide`", "`prospect`")
ZONES = {"top": [140, 260], "base": [180, 300], "contrast": -0.2}


def traces(folder):
    config = folder / "field.yaml"
    config.write_text(
        json.dumps(
            {
                **FIELD,
                "zones": ZONES,
                "exceedance": {"threshold": -0.1},
                "decision": {"break_even": 20},
            }
        )
    )

    def measure(name, *arguments, figures=False):
        options = ["-o", folder / "out" / arguments[0], *["--no-figures"] * (not figures)]
        seconds, megabytes = time_and_memory(SEISINV, *arguments, *options)
        row(name, f"{seconds:.2f} s", f"{megabytes:.0f} MB")

    def on_cube(name, *arguments, figures=False):
        measure(name, *arguments, "--operator", OPERATOR, figures=figures)

    def field(count, samples, ibm=False):
        model = field_model(samples)
        return write_cube(
            folder / "field.sgy", count, lambda n, rng: field_traces(model, n, rng)[0], ibm
        )

    heading(f"Every command ({machine()})", "Work", "Time", "Anonymous memory")
    commands = ["posterior", "zones", "decide", "scale", "svd", "simulate", "check"]
    one = OPERATOR.with_name("seis01.txt")
    for command in commands:
        measure(f"`{command}`, one trace", command, one)
    measure("`zones`, one trace, with figures", "zones", one, figures=True)
    measure("`simulate`, one trace, 100,000 draws", "simulate", one, "--draws", 100_000)

    for count in (600, 100_000, 1_000_000):
        cube = write_cube(folder / "cube.sgy", count, exercise_traces)
        for command in commands[: 2 if count > 100_000 else 7 if count == 600 else 6]:
            on_cube(f"`{command}`, {count:,} × 101", command, cube)
        on_cube(f"`zones`, {count:,} × 101, with figures", "zones", cube, figures=True)
        if count == 100_000:
            measure("`info`, the same", "info", cube)
            on_cube(
                "`zones`, the same, uncertain contrast",
                "zones",
                cube,
                "--set",
                "zones.contrast_sd=1",
            )
            on_cube("`zones`, the same, integrated scale", "zones", cube, "--integrate-scale")
            on_cube(
                "`posterior --zones --cube sd`, the same",
                "posterior",
                cube,
                "--zones",
                "--cube",
                "sd",
            )
            on_cube(
                "`posterior --realisations 10`, the same", "posterior", cube, "--realisations", 10
            )
            on_cube("`check`, 10,000 of them", "check", cube, "--inline", "1:20")

    np.savetxt(folder / "traces.txt", exercise_traces(100_000, np.random.default_rng(0)), "%.6f")
    measure(
        "`zones`, 100,000 × 101 as text", "zones", folder / "traces.txt", "--operator", OPERATOR
    )
    for samples in (100, 500, 2000):
        measure(
            f"`posterior`, 50,000 × {samples:,}", "posterior", field(50_000, samples), "-c", config
        )
    measure(
        "`posterior`, 50,000 × 500, IBM floats",
        "posterior",
        field(50_000, 500, ibm=True),
        "-c",
        config,
    )
    for candidates, end in ((5050, 500), (50_086, 1364)):
        grid = ["--set", f"zones.top=[100, {end}]", "--set", f"zones.base=[104, {end + 4}]"]
        measure(
            f"`zones`, 50,000 × 500, {candidates:,} candidates",
            "zones",
            folder / "field.sgy",
            "-c",
            config,
            *grid,
        )
    uncertain = [*grid, "--set", "zones.contrast_sd=0.05", "--inline", f"1:{5000 // CROSSLINES}"]
    measure(
        "the same, 5,000 traces, uncertain contrast",
        "zones",
        folder / "field.sgy",
        "-c",
        config,
        *uncertain,
    )


def surveys(folder):
    """Made earths with their own wells, through the command line and through Python."""
    heading("Surveys", "Work", "100 × 100", "316 × 316", "1,000 × 1,000")
    found = {}
    for side in (100, 316, 1000):
        here = folder / str(side)
        size = ["--inlines", side, "--crosslines", side]
        time_and_memory(SEISINV, "synth", "-o", here / "data", "--wells", 10, *size)
        seismic, config = here / "data/survey.sgy", here / "runs/calibrate/config.yaml"
        write_grid(here / "data/horizon.dat", seismic, here / "horizon.zmap")

        def command(name, *options, config=config, here=here, seismic=seismic):
            return SEISINV, name, seismic, "-c", config, "-o", here / "runs" / name, *options

        def call(name, config=config, seismic=seismic):
            code = f"import seisinv; seisinv.{name}({str(seismic)!r}, {str(config)!r})"
            return sys.executable, "-c", code

        work = {
            "`calibrate`, ten wells": command("calibrate", config=here / "data/survey.yaml"),
            "`decide`, three values of `--vary`": command(
                "decide", "--vary", "zones.prior=0.2,0.5,0.8"
            ),
            "`decide`, a ZMAP horizon": command(
                "decide", "--set", f"window.horizon={here / 'horizon.zmap'}"
            ),
            "`decide`": command("decide"),
            "`posterior`": command("posterior"),
            "`prospect`": command("prospect"),
            "`report` of these": (SEISINV, "report", here / "runs"),
            "`seisinv.decide`": call("decide"),
            "`seisinv.posterior`": call("posterior"),
            "`seisinv.prospect`": call("prospect"),
        }
        for name, each in work.items():
            if side == 1000 and name not in AT_FULL_SIZE:
                found[name].append("")
                continue
            found.setdefault(name, []).append("{:.1f} s, {:.0f} MB".format(*time_and_memory(*each)))
    for name, cells in found.items():
        row(name, *cells)


def write_grid(picks, seismic, path):
    lattice = lattice_of(file := open_traces(seismic, Settings(), None))
    inline, crossline, times = np.loadtxt(picks).T
    values = np.full(lattice.shape, np.nan)
    rows, columns = inline - file.inline.min(), crossline - file.crossline.min()
    values[rows.astype(int), columns.astype(int)] = times
    path.write_bytes(zmap_bytes("top", values, tuple(lattice.origin), lattice.steps))


if __name__ == "__main__":
    for part in (traces, surveys):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
