"""One self-contained HTML page of the runs in a folder."""

import os
from collections.abc import Callable
from pathlib import Path

from seisinv.errors import InputError, OutputError, printable
from seisinv.io.files import label
from seisinv.io.runs.folder import REPORT, is_our_report
from seisinv.present.report.exercise import exercise_page
from seisinv.present.report.overview import overview_page
from seisinv.present.report.page import Page
from seisinv.present.report.prospect import prospect_page
from seisinv.present.report.runs import Run, find_runs

_PAGES: list[Callable[[list[Run]], Page | None]] = [exercise_page, prospect_page, overview_page]
"""The first that gives a page is used. The last suits any runs."""


def write_report(folder: Path, out: Path, title: str | None, with_figures: bool) -> Path:
    runs = find_runs(folder)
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
    page = next(filter(None, (make(runs) for make in _PAGES)))
    title = title or page.title or f"Seismic inversion: {folder.resolve().name}"
    text = page.render(printable(title), with_figures)
    out.mkdir(parents=True, exist_ok=True)
    unfinished = out / f".{REPORT}.{os.getpid()}"
    try:
        unfinished.write_text(text, "utf-8")
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)
    return target
