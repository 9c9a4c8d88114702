"""This commit beside version 0.3.0, in turns: `python -m benchmarks.released`. It needs git."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import ROOT, heading, machine, row, timed

RELEASE = "f8a1c9d"
LINE_MODEL = "--set wavelet.ricker_hz=25 --set prior.variance=0.01 --set prior.range=30"
DEMO = "demo/survey.sgy -c model/config.yaml --no-figures"


def check_out(commit, folder):
    """With a stand-in for its environment, which runs its own code on this Python."""
    (folder / ".venv/bin").mkdir(parents=True)
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", folder / "seisinv"], check=True)
    for name, module in (("python", ""), ("seisinv", "-m seisinv")):
        script = folder / ".venv/bin" / name
        script.write_text(f'#!/bin/sh\nPYTHONPATH={folder} exec {sys.executable} {module} "$@"\n')
        script.chmod(0o755)
    (folder / ".venv/installed").touch()
    return folder


def seconds(tree, commands):
    return timed("sh", "-c", f"cd {tree} && PATH={tree}/.venv/bin:$PATH && {commands}", repeats=1)


def compare(trees, name, commands, repeats=3):
    times = [[seconds(tree, commands) for tree in trees] for _ in range(repeats)]
    now, then = np.min(times, axis=0)
    row(name, f"{now:.2f} s", f"{then:.2f} s", f"{now / then:.2f}")


def main(folder):
    trees = [check_out(commit, folder / commit) for commit in ("HEAD", RELEASE)]
    heading(f"Beside version 0.3.0 ({machine()})", "Work", "Now", "0.3.0", "Ratio")
    compare(trees, "`make all`", "make all", 2)
    compare(trees, "`zones seis01.txt`, with figures", "seisinv zones seis01.txt", 7)
    compare(trees, "`make survey`", "make survey", 2)
    if public := os.environ.get("SEISINV_PUBLIC_DATA"):
        line = Path(public) / "field/penobscot/penobscot_xl1155.sgy"
        gain = "--set wavelet.gain=5e4 --set noise.variance=1e6"
        compare(trees, "`posterior`, Penobscot", f"seisinv posterior {line} {LINE_MODEL} {gain}", 5)

    for tree in trees:
        seconds(tree, "seisinv synth --inlines 600 --crosslines 600 -o demo")
    calibrate = "seisinv calibrate demo/survey.sgy -c demo/survey.yaml -o model --no-figures"
    compare(trees, "`calibrate` and `decide`, 600 × 600", f"{calibrate} && seisinv decide {DEMO}")
    prospect, decide = (
        min(seconds(trees[0], f"seisinv {command} {DEMO}") for _ in range(2))
        for command in ("prospect", "decide")
    )
    print(f"\nThere `prospect` takes {prospect:.2f} s, {prospect / decide:.2f} times `decide`.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
