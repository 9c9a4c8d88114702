"""Nothing is lost, nothing stale is left, and names stay text."""

import errno
import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import seisinv
from seisinv.io.runs import fingerprint
from seisinv.io.runs.folder import OutputFolder, read_manifest
from tests.helpers import DATA, read_csv, snapshot, write

pytestmark = pytest.mark.usefixtures("small_ensemble")


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


def test_a_rerun_replaces_its_own_files_and_no_others(cli):
    cli("posterior seis00.txt -o run --realisations 1 --no-figures")
    write("run/notes.txt", "mine")
    cli.record("posterior seis01.txt -o run")
    assert names("run") == {"config.yaml", "run.json", "summary.csv", "profile.csv", "notes.txt"}


def test_a_report_of_replaced_results_is_set_aside(cli):
    cli.record("zones seis01.txt -o run")
    cli("report run")
    page = Path("run/report.html").read_bytes()
    cli.record("zones seis02.txt -o run")
    assert "report.html" not in names("run")
    assert Path("run/report.earlier-1.html").read_bytes() == page


def test_another_commands_results_are_never_replaced(cli):
    cli("synth --exercise -o made")
    before = snapshot("made")
    assert "`synth`" in cli.refusal("info seis01.txt -o made")
    assert snapshot("made") == before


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


@pytest.mark.parametrize("name", ["config.yaml", "zones.csv"])
def test_an_edited_file_is_kept(cli, name):
    cli.record("zones seis01.txt -o run")
    for number in (1, 2):
        edited = Path("run", name).read_text().replace("0", str(number), 1)
        write(f"run/{name}", edited)
        cli.record("zones seis01.txt -o run")
        kept = Path("run", name.replace(".", f".edited-{number}."))
        assert kept.read_text() == edited
        assert str(kept) in cli.err


def test_an_edit_between_the_sampled_pieces_of_a_large_file_is_kept(cli, monkeypatch):
    monkeypatch.setattr(fingerprint, "SMALL_FILE_BYTES", 10_000)
    monkeypatch.setattr(fingerprint, "_PIECES", 1)
    cli.record("zones seis01.txt -o run")
    cli.record("zones seis02.txt -o run")
    shutil.copytree("run", "copy", copy_function=shutil.copyfile)
    cli.record("zones seis02.txt -o copy")
    assert names("copy") == names("run") and len(names("run")) == 5
    edited = bytearray(Path("run/zones.csv").read_bytes())
    edited[len(edited) // 2] ^= 1
    os.utime(write("run/zones.csv", bytes(edited)), (1, 1))
    cli.record("zones seis02.txt -o run")
    assert Path("run/zones.earlier-1.csv").read_bytes() == edited


def test_a_failed_tie_leaves_the_good_model(cli, demo):
    command = f"calibrate {demo}/survey.sgy -c {demo}/survey.yaml -o model --no-figures"
    command += " --set survey.learn=false"
    cli(command)
    before = snapshot("model")
    noise = np.random.default_rng(0).normal(size=200)
    settings = seisinv.info(demo / "survey.sgy").record
    axis = f"--set axis.step_ms=4 --set axis.start_ms={settings['start_ms']}"
    np.save("noise.npy", noise)
    well = f"--well {demo}/well.las --time-depth {demo}/time_depth.txt"
    assert "ties" in cli(f"calibrate noise.npy {well} {axis} -o model", status=2)
    assert before.items() < snapshot("model").items()
    assert "model/failed" in cli.err
    assert read_csv("model/failed/summary.csv")["ties"][0] == "false"
    assert list(Path("model/failed").glob("*.png"))
    cli(command)
    assert snapshot("model") == before


def test_the_manifest_has_the_words_that_were_typed(cli):
    cli("zones seis01.txt --prior uniform -o run --no-figures")
    words = "seisinv zones seis01.txt --prior uniform -o run --no-figures"
    assert read_manifest(Path("run")).command_line == words.split()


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


def test_a_saved_run_repeats_after_its_model_is_replaced(cli):
    operator = np.loadtxt(DATA / "A.txt")
    seisinv.calibrate("seis00.txt", operator=operator, out="model", figures=False)
    first = cli.record("zones seis01.txt -c model/config.yaml -o run")
    seisinv.calibrate("seis00.txt", operator=2 * operator, out="model", figures=False)
    assert cli.record("zones seis01.txt -c run/config.yaml") == first
    assert "changed" not in cli.err


@pytest.mark.parametrize("name", ["A.txt", "seis01.txt"])
def test_a_saved_run_says_which_input_has_changed(cli, name):
    cli.record("zones seis01.txt -o run")
    np.savetxt(f"data/{name}", 1.01 * np.loadtxt(DATA / name))
    cli.record("zones seis01.txt -c run/config.yaml")
    assert f"{name} has changed since run/config.yaml" in cli.err


def test_a_project_works_after_a_move_and_so_does_a_run_alone(cli, monkeypatch):
    shutil.copytree("data", "here/data")
    monkeypatch.chdir("here")
    first = cli.record("zones seis01.txt")
    shutil.copytree("out/seis01-zones", "alone")
    assert cli.record("zones seis01.txt -c alone/config.yaml -o again") == first
    monkeypatch.chdir("..")
    Path("here").rename("there")
    monkeypatch.chdir("there")
    assert cli.record("zones seis01.txt -c out/seis01-zones/config.yaml -o again") == first
    assert cli.err == "Results are in again\n"
    cli.record("zones seis01.txt")
    assert names("out") == {"seis01-zones"}


@pytest.mark.parametrize("stored", sorted(DATA.glob("format-*")), ids=lambda path: path.name)
def test_a_folder_of_each_format_opens_and_loses_no_edit(cli, stored):
    shutil.copytree(stored, "stored")
    assert cli.record("decide seis01.txt -c stored/config.yaml")["invest"] is False
    assert "changed" not in cli.err
    cli("report stored -o page")
    assert "Do not invest" in Path("page/report.html").read_text()
    write("stored/marginals.csv", "mine")
    cli.record("decide seis02.txt -o stored")
    assert b"mine" in snapshot("stored").values()
    assert read_csv("stored/summary.csv")["trace"][0] == "seis02"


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


def test_a_run_that_another_overtakes_says_so():
    traces, options = np.ones((20, 101)), {"operator": "data/A.txt", "out": "run", "figures": False}

    def overtake(done, total):
        if not Path("run/run.json").exists():
            seisinv.check("seis00.txt", **options)

    with pytest.raises(seisinv.SeisinvError, match="Another run finished in run"):
        seisinv.posterior(traces, progress=overtake, **options)
    assert read_csv("run/summary.csv")["trace"].tolist() == ["seis00"]


@pytest.mark.parametrize("first", [True, False])
def test_a_demo_survey_and_the_exercise_do_not_replace_each_other(first):
    options = {"out": "demo", "inlines": 3, "crosslines": 4}
    for _ in range(2):
        seisinv.synth(exercise=first, **options)
    before = snapshot("demo")
    with pytest.raises(seisinv.SeisinvError, match="would delete"):
        seisinv.synth(exercise=not first, **options)
    assert snapshot("demo") == before
