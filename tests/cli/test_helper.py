"""The helper process changes no result, and never outlives or holds up its command."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from seisinv.helper import cores
from tests.helpers import SEISINV, write

pytestmark = pytest.mark.skipif(sys.platform != "linux" or cores() < 2, reason="has no helper")

LOADED = """
import sys
from seisinv.cli import main, process
{change}
def run(arguments):
    status = main.run(arguments)
    print("LOADED", *sys.modules)
    return status
main.main(run)
"""


def with_helper(command, change=""):
    """The modules that the command's own process loaded."""
    code = LOADED.format(change=change)
    ended = subprocess.run(
        [sys.executable, "-c", code, *shlex.split(command)], capture_output=True, text=True
    )
    assert ended.returncode == 0 and "Traceback" not in ended.stderr, ended.stderr
    return ended.stdout.partition("LOADED")[2].split()


def results(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.stem != "run"}


@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("zones seis01.txt seis02.txt", "matplotlib"),
        ("zones seis01.txt --no-figures", "polars"),
        ("decide seis01.txt --set noise.variance=0.05 --no-figures", "typer"),
        ("decide seis01.txt --vary zones.prior=0.1,0.9", "matplotlib"),
        ("svd many.npy", "matplotlib"),
        ("posterior {demo}/survey.sgy -c {demo}/config.yaml", "matplotlib"),
        ("prospect {demo}/survey.sgy -c {demo}/config.yaml", "matplotlib"),
        ("calibrate {demo}/survey.sgy -c {demo}/survey.yaml", "matplotlib"),
        ("info {demo}/survey.sgy", "matplotlib"),
    ],
)
def test_the_helper_gives_the_same_files(cli, demo, command, spared):
    np.save("many.npy", np.random.default_rng(0).normal(0, 0.3, (8000, 101)))
    command = command.format(demo=demo)
    assert spared not in with_helper(f"{command} -o helped")
    cli(f"{command} -o alone")
    assert results("helped") == results("alone")


@pytest.mark.parametrize(
    "change",
    [
        "process._load_figures = lambda: 1 / 0",
        "process._load_figures = lambda: process.os._exit(9)",
        "import seisinv.helper as h; h.os.fork = lambda: (_ for _ in ()).throw(BlockingIOError())",
    ],
)
def test_what_the_helper_fails_to_do_is_done_without_it(cli, change):
    assert "matplotlib" in with_helper("zones seis01.txt -o helped", change)
    cli("zones seis01.txt -o alone")
    assert results("helped") == results("alone")


@pytest.mark.parametrize("mistake", ["--prior", "--set noise", "--trace one", "--inline a:b"])
def test_a_mistake_that_the_helper_meets_is_told_once(cli, mistake):
    command = f"zones seis01.txt --no-figures {mistake}"
    ended = subprocess.run([*SEISINV, *command.split()], capture_output=True, text=True)
    cli(command, status=2)
    assert (ended.returncode, ended.stderr.split()) == (2, cli.err.split())


def test_work_side_by_side_keeps_its_order_and_ends_without_any_signal():
    code = """
import signal
from functools import partial
from seisinv.helper import Helper, side_by_side
signal.signal(signal.SIGTERM, signal.SIG_IGN)
helper = Helper(partial(side_by_side, [partial(bytes, 40_000 * n) for n in range(9)]))
print(*map(len, helper.first_value()))
helper.end()
"""
    ended = subprocess.run([sys.executable, "-c", code], capture_output=True, timeout=60)
    assert list(map(int, ended.stdout.split())) == [40_000 * n for n in range(9)]


def test_a_refusal_leaves_no_process_behind():
    write("short.txt", "1 2 3")
    process = subprocess.Popen(
        [*SEISINV, "zones", "short.txt"], stderr=subprocess.PIPE, start_new_session=True
    )
    assert b"Traceback" not in process.communicate()[1] and process.returncode == 2
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
