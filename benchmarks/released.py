"""This commit beside version 0.3.0: `python -m benchmarks.released [survey|wide]`. It needs git."""

import json
import subprocess
import sys

import numpy as np

from benchmarks.common import (
    CROSSLINES,
    FIELD,
    ROOT,
    field_cube,
    field_model,
    field_traces,
    heading,
    in_turns,
    machine,
    row,
    run_parts,
    write_cube,
)

RELEASE = "f8a1c9d"
WIDE_ZONES = {"top": [100, 1364], "base": [104, 1368]}
SAND_CONTRAST = -0.5


def check_out(folder):
    """The code of this commit, and that of the release."""
    trees = [folder / "HEAD", folder / RELEASE]
    for tree in trees:
        tree.mkdir()
        archive = subprocess.check_output(["git", "archive", tree.name, "seisinv"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        subprocess.run([sys.executable, "-m", "compileall", "-q", tree], check=True)
    return trees


def seconds(trees, *commands, repeats=1):
    """The time of some commands in each tree, whose code Python finds first."""
    script = " && ".join(f"{sys.executable} -m seisinv {each} --no-figures" for each in commands)
    return in_turns(*[("sh", "-c", f"cd {tree} && {script}") for tree in trees], repeats=repeats)


def compared(work, times, target):
    now, then = times
    row(work, f"{now:.1f} s", f"{then:.1f} s", f"{now / then:.2f}", target)


def survey(folder):
    trees = check_out(folder)
    seconds(trees, "synth --inlines 600 --crosslines 600 -o demo")
    calibrate = "calibrate demo/survey.sgy -c demo/survey.yaml -o model"
    times = seconds(trees, calibrate, "decide demo/survey.sgy -c model/config.yaml", repeats=2)
    compared("`calibrate` and `decide`, 600 × 600", times, 2)


def with_sand(path, count):
    """The same background, with a sand of up to 50 ms on a structure with 100 ms of relief."""
    model, times, first = field_model(500), 4.0 * np.arange(-25, 525), iter(range(0, count, 10_000))

    def make(traces, rng):
        i, j = np.divmod(next(first) + np.arange(traces)[:, None], CROSSLINES)
        top = 700 + 40 * np.sin(j / 90) + 0.2 * i
        base = top + np.maximum(40 * np.sin(j / 60 + i / 40) + 10, 0)
        sand = np.clip((times - top) / 4 + 0.5, 0, 1) - np.clip((times - base) / 4 + 0.5, 0, 1)
        return field_traces(model, traces, rng)[0] + SAND_CONTRAST * sand @ model[0].T

    return write_cube(path, count, make)


def wide(folder):
    trees, config = check_out(folder), folder / "field.yaml"
    for ground, cube, contrast in (
        ("a bright sand", with_sand(folder / "sand.sgy", 50_000), SAND_CONTRAST),
        ("barren", field_cube(folder / "field.sgy", 50_000, 500), -0.2),
    ):
        config.write_text(json.dumps(FIELD | {"zones": WIDE_ZONES | {"contrast": contrast}}))
        times = seconds(trees, f"zones {cube} -c {config}", repeats=2)
        compared(f"`zones`, 50,000 × 500, ranges of 1,264 ms, {ground}", times, 0.2)


if __name__ == "__main__":
    heading(f"Beside version 0.3.0 ({machine()})", "Work", "Now", "0.3.0", "Ratio", "Target")
    run_parts(survey, wide)
