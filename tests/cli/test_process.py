"""What only a real process shows: signals, pipes, locales, limits and imports."""

import os
import pty
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import DATA, FIELD, SEISINV, snapshot, write

COMMANDS = [
    "posterior",
    "simulate",
    "zones",
    "decide",
    "scale",
    "svd",
    "check",
    "info",
    "calibrate",
    "synth",
    "report",
]


def run(*arguments, env=None, **options):
    return subprocess.run(
        [*SEISINV, *arguments], capture_output=True, env=os.environ | (env or {}), **options
    )


@pytest.fixture
def many():
    np.save("data/many.npy", np.random.default_rng(0).normal(0, 0.3, (20_000, 101)))
    return "many.npy"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_that_looks_finished(cli, many, number):
    cli.record("check seis00.txt -o run")
    before = snapshot("run")
    process = subprocess.Popen(
        [*SEISINV, "check", many, "-o", "run"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: [
            signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)
        ],
    )
    while process.poll() is None and not list(Path("run").glob(".*/summary.csv")):
        time.sleep(0.02)
    process.send_signal(number)
    assert process.communicate()[1] == b""
    if number == signal.SIGKILL:
        assert before.items() <= snapshot("run").items()
        cli.record("check seis00.txt -o run")
    else:
        assert process.returncode == 130
    assert snapshot("run") == before


def test_a_full_disk_is_named(cli, many):
    cli.record("posterior seis00.txt -o run")
    before = snapshot("run")
    ended = run(
        "posterior",
        many,
        "-o",
        "run",
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6,) * 2),
    )
    assert (ended.returncode, snapshot("run")) == (2, before)
    assert (
        b"Earlier results there are unchanged" in ended.stderr and b"Traceback" not in ended.stderr
    )


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments", ["many.npy --format csv", "seis01.txt --format json", "seis01.txt"]
)
def test_a_closed_pipe_ends_quietly(many, arguments, unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    command = [*SEISINV, "zones", *arguments.split(), "--no-figures", "-o", "run"]
    ended = subprocess.run(
        command,
        stdout=writer,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
    )
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert Path("run/summary.csv").exists()


@pytest.mark.parametrize("closed", [1, 2])
def test_a_closed_stream_loses_only_its_own_text(closed):
    arguments = ["zones", "seis01.txt", "--no-figures", "--format", "csv", "-o", "run"]
    ended = run(*arguments, preexec_fn=lambda: os.close(closed))
    saved = Path("run/summary.csv").read_bytes()
    expected = (b"", b"Results are in run\n") if closed == 1 else (saved, b"")
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, *expected)


def test_a_saved_config_does_not_take_a_pipe_for_a_file():
    operator, common = (DATA / "A.txt").read_bytes(), ["zones", "seis01.txt", "--no-figures"]
    first = run(*common, "--operator", "/dev/stdin", "-o", "run", input=operator)
    assert first.returncode == 0 and b"operator came through a pipe" in first.stderr
    assert "operator: /dev/stdin\n" in Path("run/config.yaml").read_text()
    assert run(*common, "-c", "run/config.yaml", input=operator).stdout == first.stdout


def test_a_folder_that_cannot_be_written_is_named(cli, monkeypatch):
    def refuse(path, mode):  # Permissions do not bind root, who may be running the tests.
        raise PermissionError(13, "Permission denied", path)

    monkeypatch.setattr(os, "mkdir", refuse)
    assert "Cannot write to the folder data: Permission denied" in cli.refusal(
        "zones seis01.txt -o data"
    )


@pytest.mark.parametrize("strict", [{}, {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}])
def test_non_ascii_paths_under_the_c_locale(demo, strict):
    write("brønn/spår.txt", (DATA / "seis01.txt").read_text())
    write("brønn/A.txt", (DATA / "A.txt").read_text())
    write("brønn/kube-å.sgy", (demo / "survey.sgy").read_bytes())
    for arguments in (
        "decide brønn/spår.txt -o økt/1",
        "decide brønn/spår.txt -c økt/1/config.yaml --format json --no-figures",
        "info brønn/kube-å.sgy --no-figures",
        "report økt",
    ):
        ended = run(*arguments.split(), env={"LC_ALL": "C", **strict})
        assert ended.returncode == 0, ended.stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "posterior long.npy --set window.from=0 --set window.to=200000",
        "zones long.npy --set window.from=0 --set window.to=19000 --set zones.top=[4,18000] "
        "--set zones.base=[4,18000]",
        "simulate long.npy --draws 1000000",
        "check long.npy --permutations 1000000",
        "posterior long.npy --set wavelet.ricker_hz=0.0001",
        "zones seis01.txt -c aliases.yaml",
    ],
)
def test_limits_hold_under_a_memory_cap(arguments):
    np.save("long.npy", np.ones(100_000))
    write("field.yaml", FIELD + "axis: {step_ms: 4}")
    write(
        "aliases.yaml",
        "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
    )
    command, *rest = arguments.split()
    ended = run(
        command,
        "-c",
        "field.yaml",
        *rest,
        env={"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600 * 2**20,) * 2),
    )
    assert ended.returncode == 2 and b"limit of" in ended.stderr, ended.stderr


def test_progress_goes_to_a_terminal_on_standard_error(many):
    screen, terminal = pty.openpty()
    command = [*SEISINV, "zones", many, "--no-figures", "--format", "csv"]
    ended = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    assert b"20000/20000" in os.read(screen, 100_000)
    assert len(ended.stdout.splitlines()) == 20_001


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("zones --help", {"numpy"}),
        (
            "zones seis01.txt --no-figures",
            {"scipy.stats", "scipy.optimize", "scipy.ndimage", "matplotlib", "lasio", "distributed"}
            | {"seisinv.learning.study", "seisinv.io.surfaces.horizons"}
            | {"seisinv.commands.posterior"},
        ),
    ],
)
def test_a_command_loads_only_what_it_uses(arguments, unwanted):
    code = "import sys; from seisinv.cli import main; main.run(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code, *arguments.split()], capture_output=True, text=True
    ).stdout.split()
    assert "typer" in loaded and not unwanted & set(loaded)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example(cli, command):
    assert f"Example: seisinv {command}" in cli(f"{command} --help")


def test_version_and_completion(cli):
    assert cli("--version").startswith("seisinv 0.")
    completing = {
        "_SEISINV_COMPLETE": "complete_bash",
        "COMP_WORDS": "seisinv zones --inte",
        "COMP_CWORD": "2",
    }
    assert run(env=completing).stdout.split() == [b"--integrate-scale"]


def test_tables_fit_80_columns_without_colour():
    lines = run(
        "decide", "seis00.txt", "seis01.txt", "seis02.txt", "--no-figures", env={"COLUMNS": "80"}
    ).stdout.decode()
    table = lines[: lines.index("seis00: ")]
    assert max(map(len, table.splitlines())) <= 80 and "\x1b" not in lines and "…" not in table
