"""The page that a manager decides from: the answer first, and the technical checks last."""

from seisinv.present.report.overview import sections
from seisinv.present.report.page import Page
from seisinv.present.report.runs import Run
from seisinv.present.words import prospect as words

_REPEATED = ("zones", "synth")
"""Beside `decide`, these commands' sections would show the same maps and checks again."""


def prospect_page(runs: list[Run]) -> Page | None:
    """If exactly one of the runs appraised a prospect."""
    found = [run for run in runs if run.manifest.command == "prospect"]
    if (
        len(found) != 1
        or len(found[0].records) != 1
        or "break_even" not in found[0].manifest.digest
    ):
        return None
    run, others = found[0], [each for each in runs if each is not found[0]]
    if any(each.manifest.command == "decide" for each in others):
        others = [each for each in others if each.manifest.command not in _REPEATED]
    record, digest, sites = run.records[0], run.manifest.digest, run.rows("sites.csv")
    values = {
        "run": run,
        "record": record,
        "given": digest,
        "sites": sites,
        "regions": run.rows("volumes.csv"),
        "sources": run.rows("sources.csv"),
        "words": words,
        "recommendation": words.recommendation(record, sites, digest),
        "checks": sections(others),
    }
    return Page("prospect.html", values, f"Prospect review: {run.input_names}")
