"""The commands and code that the README and the guides show do run."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seisinv.config.settings import all_keys
from tests.helpers import ROOT, write, write_segy, zone_traces

# `make test` would run itself, and installing is checked by .ci/run.
NOT_RUN = ("make test", "pip install", "dask ")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


@pytest.mark.parametrize("page", ["README.md", "docs/exercise.md", "docs/survey.md"])
def test_commands(page):
    shutil.copy(ROOT / "Makefile", ".")
    shutil.copytree(ROOT / "configs", "configs")
    shutil.copytree("data", "course")
    write("pyproject.toml", "")
    write(".venv/bin/seisinv", f'#!/bin/sh\nexec "{sys.executable}" -m seisinv "$@"\n').chmod(0o755)
    write(".venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"\n').chmod(0o755)
    write(".venv/bin/activate", f'PATH="{Path.cwd()}/.venv/bin:$PATH"')
    write(".venv/installed", "")
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    script = "\n".join(
        [". .venv/bin/activate", *(line for line in lines if not line.startswith(NOT_RUN))]
    )
    clean = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("MAKE", "MFLAGS", "VENV"))
    }
    ended = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", script], capture_output=True, text=True, env=clean
    )
    assert ended.returncode == 0, ended.stderr
    assert list(Path().glob("**/report.html"))
    for shown in blocks(page, "text"):
        assert " ".join(shown.split()) in " ".join(ended.stdout.split())
    for code in blocks(page, "python"):
        exec(code, {})


def test_the_manual_names_every_key():
    text = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    keys = [
        key for key in all_keys() if not any(other.startswith(f"{key}.") for other in all_keys())
    ]
    assert [key for key in keys if f"`{key.removeprefix('calibration.wells.')}`" not in text] == []


def test_the_field_config_runs(cli):
    write_segy("line.sgy", 50 * zone_traces([1198]))
    assert cli.record(f"decide line.sgy -c {ROOT}/configs/field.yaml")["map_top"] == 1198
