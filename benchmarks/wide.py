"""Time and memory of every command over a range of sizes: `python -m benchmarks.wide`."""

import json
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

ZONES = {"top": [140, 260], "base": [180, 300], "contrast": -0.2}


def main(folder):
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

    demo = folder / "demo"
    time_and_memory(SEISINV, "synth", "-o", demo, "--inlines", 1000, "--crosslines", 1000)
    on_demo = [demo / "survey.sgy", "-c", demo / "config.yaml"]
    measure(
        "`calibrate`, a well in a demo survey of 1,000 × 1,000",
        "calibrate",
        *on_demo[:2],
        demo / "survey.yaml",
    )
    measure(
        "`decide`, that survey with its horizon, with figures", "decide", *on_demo, figures=True
    )
    measure("`posterior`, the same", "posterior", *on_demo, figures=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
