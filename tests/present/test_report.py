import html
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import seisinv
from tests.helpers import write

PROBE = """<script>addEventListener("load", () => { document.body.textContent = [
  "images", [...document.images].filter(image => image.naturalWidth > 0).length,
  "overflow", document.documentElement.scrollWidth > innerWidth,
  "requests", performance.getEntriesByType("resource").length,
  "injected", document.querySelectorAll("blink").length].join(" "); })</script>"""


@pytest.fixture
def page(cli):
    write("titled.yaml", "title: '<blink>Mine'\nnote: '<blink>a & b'")
    cli("zones seis02.txt -c titled.yaml -o runs/a/deep")
    cli("decide seis01.txt seis02.txt -o runs/b")
    return Path(cli("report runs --title '<blink>Wells'").strip())


def test_the_answer_comes_first_and_the_rest_is_there(page):
    text = page.read_text()
    answer = text[text.index('id="answer"') : text.index("<img")]
    for words in ("seis01: Invest", "seis02: Do not invest", "samples thick", "model fits"):
        assert words in answer
    assert "p_no_zone" in text and "&lt;blink&gt;a &amp; b" in text
    assert not re.search(r'(src|href)="(?!data:|#)', text)


def test_it_says_how_the_runs_differ_and_nothing_twice(cli):
    shutil.copy("data/A.txt", "copy.txt")
    cli("zones seis02.txt -o runs/plain")
    cli("zones seis02.txt -o runs/same --operator copy.txt")
    cli("zones seis02.txt -o runs/noisy --set noise.variance=0.05 --no-figures")
    text = Path(cli("report runs").strip()).read_text()
    table = text[text.index('id="differences"') : text.index('id="part-1"')]
    assert re.findall("<t[hd]>(.*?)</t[hd]>", table)[3:] == [
        *("noise.variance", "0.05", "noisy"),
        *("", "0.04", "plain, same"),
    ]
    assert text.count("<img") == text.count("The model fits the data") == 1


def test_varied_runs_and_unknown_commands_are_shown(cli):
    cli("decide seis02.txt --vary zones.prior=0.1,0.9 -o runs/varied")
    cli.record("svd -o runs/new")
    manifest = Path("runs/new/run.json")
    manifest.write_text(manifest.read_text().replace('"command": "svd"', '"command": "drill"'))
    text = Path(cli("report runs").strip()).read_text()
    assert "<th>zones.prior</th><td>0.1</td><td>0.9</td>" in text and "<img" in text
    assert "<h2>Results of drill</h2>" in text


def test_a_run_with_no_command_line_gets_one_that_repeats_it(cli):
    result = seisinv.zones(
        ["data/seis01.txt", "data/seis02.txt"], prior="uniform", out="my runs/a", figures=False
    )
    text = Path(cli("report 'my runs'").strip()).read_text()
    (command,) = re.findall('class="command">seisinv (.*?)</pre>', text)
    assert cli.records(html.unescape(command)) == list(result)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_in_a_browser(page, tmp_path):
    def chromium(path, *options):
        quiet = (
            "disable-gpu disable-quic no-first-run disable-background-networking "
            "disable-component-update disable-sync"
        )
        flags = [
            f"--{flag}"
            for flag in ["headless", *quiet.split(), *["no-sandbox"] * (os.geteuid() == 0)]
        ]
        command = [
            "chromium",
            *flags,
            f"--user-data-dir={tmp_path}/profile",
            *options,
            path.resolve().as_uri(),
        ]
        return subprocess.run(
            command, capture_output=True, text=True, check=True, timeout=120
        ).stdout

    # The page forbids scripts, so the probe goes into a copy that allows them.
    probed = write(
        "probed.html",
        page.read_text().replace("default-src 'none'", "script-src 'unsafe-inline'") + PROBE,
    )
    assert "images 3 overflow false requests 0 injected 0" in chromium(
        probed, "--dump-dom", "--window-size=600,900"
    )
    chromium(page, "--print-to-pdf=page.pdf")
    assert len(re.findall(rb"/Subtype\s*/Image", Path("page.pdf").read_bytes())) >= 3


def test_refusals(cli):
    cli("report data", status=2)
    assert "finished runs" in cli.err
    cli.record("svd -o runs/a")
    write("runs/report.html", "mine")
    cli("report runs", status=2)
    assert Path("runs/report.html").read_text() == "mine"
