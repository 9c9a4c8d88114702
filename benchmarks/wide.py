"""Time and memory over a range of sizes: `python -m benchmarks.wide [traces|surveys]`."""

import json
import shutil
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
from seisinv.io.inputs import open_traces
from seisinv.io.surfaces.grids import zmap_bytes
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
        for command in commands[:2] if count > 100_000 else commands:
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
        work = post_stack_work(here)
        if side < 1000:
            time_and_memory(SEISINV, "synth", "-o", here / "angles", "--angles", "8,20,32", *size)
            work |= gather_work(here)
        for name, (command, call) in work.items():
            if side == 1000 and name not in AT_FULL_SIZE:
                continue
            for row_name, process in ((name, command), ("   from Python", call)):
                cell = "{:.1f} s, {:.0f} MB".format(*time_and_memory(*process))
                found.setdefault((name, row_name), []).append(cell)
        shutil.rmtree(here)
    for (_, name), cells in found.items():
        row(name.strip(), *cells, *[""] * (3 - len(cells)))


def both_ways(name, seismic, config, out, *options, **keywords):
    """The command, and a process that makes the same call from Python."""
    code = f"import seisinv; seisinv.{name}({str(seismic)!r}, {str(config)!r}, **{keywords!r})"
    return (SEISINV, name, seismic, "-c", config, "-o", out, *options), (sys.executable, "-c", code)


def post_stack_work(here):
    seismic, runs, grid = here / "data/survey.sgy", here / "runs", here / "horizon.zmap"
    write_grid(here / "data/horizon.dat", seismic, grid)

    def run(name, *options, config=runs / "calibrate/config.yaml", **keywords):
        return both_ways(name, seismic, config, runs / name, *options, **keywords)

    report = f"import seisinv; seisinv.report({str(runs)!r})"
    return {
        "`calibrate`, ten wells": run("calibrate", config=here / "data/survey.yaml"),
        "`decide`, three values of `--vary`": run(
            "decide", "--vary", "zones.prior=0.2,0.5,0.8", vary={"zones.prior": [0.2, 0.5, 0.8]}
        ),
        "`decide`, a ZMAP horizon": run(
            "decide", "--set", f"window.horizon={grid}", set={"window.horizon": str(grid)}
        ),
        "`decide`": run("decide"),
        "`posterior`": run("posterior"),
        "`prospect`": run("prospect"),
        "`report` of these": ((SEISINV, "report", runs), (sys.executable, "-c", report)),
    }


def gather_work(here):
    gathers, ranges = here / "gathers.sgy", [(5, 11), (17, 23), (29, 35)]
    write_gathers(sorted(here.glob("angles/stack*.sgy")), ranges, gathers)

    def run(name, config=here / "of-gathers/calibrate/config.yaml"):
        out, option = here / "of-gathers" / name, ",".join(f"{a}:{b}" for a, b in ranges)
        return both_ways(name, gathers, config, out, "--angles", option, angles=ranges)

    return {
        "`calibrate`, gathers of 12": run("calibrate", here / "angles/survey.yaml"),
        "`decide`, those gathers": run("decide"),
        "`posterior`, those gathers": run("posterior"),
    }


def write_gathers(stacks, ranges, path):
    """Each stack's trace stands at four angles of its range."""
    stores = [open_traces(each, Settings(), None).segy.store for each in stacks]
    angles = np.concatenate([np.linspace(*each, 4) for each in ranges]).astype(">i4")
    with path.open("wb") as file, stacks[0].open("rb") as first:
        file.write(first.read(stores[0].offset))
        for start in range(0, stores[0].count, 1000):
            stop = min(start + 1000, stores[0].count)
            traces = [each.records(start, stop, each.record) for each in stores]
            gathers = np.repeat(np.stack(traces, axis=1, dtype=stores[0].record), 4, axis=1)
            gathers["header"][..., 36:40] = angles.view(np.uint8).reshape(-1, 4)
            file.write(gathers)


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
