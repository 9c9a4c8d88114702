"""Nothing is lost, nothing stale is left, and names stay text."""

import errno
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.io.folder import OutputFolder
from tests.helpers import DATA, read_csv, snapshot, write


def test_a_rerun_replaces_its_own_files_and_no_others(cli):
    cli("posterior seis00.txt -o run")
    cli("report run")
    write("run/notes.txt", "mine")
    write("run/sketch.png", "mine")
    cli.record("svd -o run")
    kept = {"config.yaml", "run.json", "summary.csv", "svd.csv", "notes.txt", "sketch.png"}
    assert {path.name for path in Path("run").iterdir()} == kept


@pytest.mark.parametrize("name", ["summary.csv", "config.yaml", "zones.csv", "run.json"])
def test_a_users_file_is_never_overwritten(cli, name):
    write(f"run/{name}", "mine")
    assert name in cli.refusal("zones seis01.txt -o run")
    assert snapshot("run") == {Path("run", name): b"mine"}


def test_an_input_is_never_replaced(cli):
    cli("synth --exercise -o made")
    before = snapshot("made")
    assert "is an input" in cli.refusal("zones made/seis01.txt -o made")
    assert snapshot("made") == before


def test_an_edited_config_is_kept(cli):
    cli.record("zones seis01.txt -o run")
    write("run/config.yaml", "# my changes\n")
    cli.record("zones seis01.txt -o run")
    assert Path("run/config.edited-1.yaml").read_text() == "# my changes\n"


def test_a_manifest_cannot_reach_outside_its_folder(cli):
    cli.record("zones seis01.txt -o run")
    manifest = json.loads(Path("run/run.json").read_text())
    manifest["files"] += ["../data/seis00.txt", ".."]
    write("run/run.json", json.dumps(manifest))
    cli.record("zones seis01.txt -o run")
    assert Path("data/seis00.txt").exists()


def test_inputs_with_one_stem_do_not_collide(cli):
    for folder, source in (("a", "seis01.txt"), ("b", "seis02.txt")):
        write(f"{folder}/trace.txt", (DATA / source).read_text())
        cli.record(f"zones {folder}/trace.txt")
    assert sorted(read_csv(path)["map_top"][0] for path in Path("out").glob("*/summary.csv")) == [
        43,
        50,
    ]
    assert [record["trace"] for record in cli.records("zones a/trace.txt b/trace.txt")] == [
        "a/trace",
        "b/trace",
    ]


def test_the_saved_config_repeats_the_run(cli):
    first = cli.record("simulate seis02.txt --draws 50 --seed 7 --set prior.range=9")
    assert cli.record("simulate seis02.txt -c out/seis02-simulate/config.yaml") == first
    assert f"version: {seisinv.__version__}" in Path("out/seis02-simulate/config.yaml").read_text()
    operator = np.loadtxt(DATA / "A.txt") * 1.1
    first = seisinv.zones("seis02.txt", operator=operator, out="arrays", figures=False).record
    assert cli.record("zones seis02.txt -c arrays/config.yaml") == first


def test_a_folder_of_format_1_still_opens(cli):
    shutil.copytree(DATA / "format-1", "stored")
    assert cli.record("decide seis01.txt -c stored/config.yaml")["invest"] is False
    cli("report stored")
    assert "Do not invest" in Path("stored/report.html").read_text()
    cli.record("svd -o stored")
    assert not Path("stored/marginals.csv").exists()


@pytest.mark.parametrize(
    "failure", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")]
)
@pytest.mark.parametrize(
    ("owner", "method", "calls"),
    [(OutputFolder, "append", 3), (Path, "rename", 3), (Path, "rename", 9)],
)
def test_a_failed_run_leaves_the_earlier_one_whole(cli, monkeypatch, failure, owner, method, calls):
    cli.record("zones seis01.txt -o run")
    before, real, count = snapshot("run"), getattr(owner, method), iter(range(1, 99))

    def failing(*arguments):
        if next(count) == calls:
            raise failure
        return real(*arguments)

    monkeypatch.setattr(owner, method, failing)
    cli("zones seis02.txt -o run --no-figures", status=2 if isinstance(failure, OSError) else 130)
    assert snapshot("run") == before


@pytest.mark.parametrize(
    "name", ["=SUM(1)", "[m] [bold]x", r"$\frac$ _x", "<b>&", "\x1b[31mred", ":smile: 地震"]
)
def test_names_stay_text(cli, name):
    write(f"data/{name}.txt", (DATA / "seis01.txt").read_text())
    shown = name.replace("\x1b", "?")
    assert shown in cli(f"decide 'data/{name}.txt' -o run")
    assert read_csv("run/summary.csv")["trace"][0] == "'" * name.startswith("=") + shown
    assert cli.record(f"decide 'data/{name}.txt'")["trace"] == shown
    cli("report run")
    assert "<b>" not in Path("run/report.html").read_text()
