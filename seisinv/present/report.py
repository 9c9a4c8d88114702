"""One self-contained HTML page of the runs in a folder."""

import base64
import csv
import os
import shlex
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path

import jinja2

from seisinv import __version__, limits
from seisinv.errors import InputError, OutputError, printable
from seisinv.io.files import label
from seisinv.io.folder import (
    CONFIG,
    MANIFEST,
    REPORT,
    REPORT_MARK,
    SUMMARY,
    Manifest,
    is_our_report,
    read_manifest,
)
from seisinv.present.numbers import number
from seisinv.results.base import is_few

_HEADINGS = {
    "decide": "Invest or not",
    "zones": "Top, base and thickness of the zone",
    "posterior": "The inverted profile",
    "simulate": "Simulations",
    "calibrate": "Where the model comes from",
    "check": "Checks of the model",
    "scale": "The scale of the variances",
    "svd": "What the operator can see",
    "info": "The input",
}
"""In the order in which a reader needs them. Runs that have a title go by that instead."""


@dataclass(frozen=True)
class _Run:
    folder: Path
    manifest: Manifest

    @property
    def heading(self) -> str:
        return printable(self.manifest.title or _HEADINGS[self.manifest.command])

    @property
    def input_names(self) -> str:
        return ", ".join(Path(name).name for name in self.manifest.inputs)

    @property
    def command_line(self) -> str:
        words = ["seisinv", self.manifest.command, *self.manifest.inputs]
        return printable(shlex.join([*words, "-c", str(self.folder / CONFIG)]))

    @property
    def figures(self) -> list[tuple[str, str]]:
        """Each figure's PNG in base64, and its caption."""
        return [
            (base64.b64encode((self.folder / name).read_bytes()).decode(), caption)
            for name, caption in self.manifest.figures.items()
            if name in self.manifest.files and (self.folder / name).is_file()
        ]

    @property
    def tables(self) -> list[list[list[str]]]:
        """The records with a row for each field, or their ranges; then the top of `svd.csv`."""
        digest = self.manifest.digest
        if not is_few(digest.get("traces", 0)):
            ranges = (
                [name, *map(number, each.values())] for name, each in digest["fields"].items()
            )
            return [[["field", "min", "mean", "max"], *ranges]]
        fields = zip(*self._rows(SUMMARY, limits.DETAILED_TRACES), strict=False)
        tables = [[list(row) for row in fields if any(row[1:])], self._rows("svd.csv", 10)]
        return [table for table in tables if table]

    def _rows(self, name: str, count: int) -> list[list[str]]:
        """A table's heading and first rows, with all but the traces' names rounded for reading."""
        if name not in self.manifest.files or not (self.folder / name).is_file():
            return []
        with (self.folder / name).open(encoding="utf-8", errors="replace", newline="") as file:
            return [
                [*row[:1], *map(_readable, row[1:])] for row in islice(csv.reader(file), count + 1)
            ]


def _readable(cell: str) -> str:
    try:
        return number(float(cell))
    except ValueError:
        return {"true": "yes", "false": "no"}.get(cell, cell)


def _runs(folder: Path) -> list[_Run]:
    runs = []
    for parent, children, files in os.walk(folder):
        children[:] = sorted(name for name in children if not name.startswith("."))
        manifest = read_manifest(Path(parent)) if MANIFEST in files else None
        if manifest and manifest.command in _HEADINGS:
            runs.append(_Run(Path(parent), manifest))
    order = list(_HEADINGS)
    return sorted(
        runs, key=lambda run: (run.manifest.title or "", order.index(run.manifest.command))
    )


def write_report(folder: Path, out: Path, title: str | None, with_figures: bool) -> Path:
    runs = _runs(folder)
    if not runs:
        raise InputError(
            f"{label(folder)} is not a folder with finished runs of seisinv. "
            "Give one that a command wrote with --out, or a folder above it."
        )
    target = out / REPORT
    if target.exists() and not is_our_report(target):
        raise OutputError(
            f"{label(target)} exists, and seisinv did not write it. Move it, or use --out."
        )
    answering = [run for run in runs if run.manifest.command == "decide"]
    answering = answering or [run for run in runs if run.manifest.command == "zones"] or runs
    ties = [run for run in runs if run.manifest.command == "calibrate" and run not in answering]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("seisinv"), autoescape=True, trim_blocks=True
    )
    page = environment.get_template("report.html").render(
        mark=REPORT_MARK,
        title=printable(title or f"Seismic inversion: {folder.resolve().name}"),
        version=__version__,
        answering=answering,
        ties=ties,
        answered=[run.manifest.findings for run in answering + ties],
        with_figures=with_figures,
        sections=[
            (heading, list(group)) for heading, group in groupby(runs, lambda run: run.heading)
        ],
    )
    out.mkdir(parents=True, exist_ok=True)
    unfinished = out / f".{REPORT}.{os.getpid()}"
    try:
        unfinished.write_text(page, "utf-8")
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
    return target
