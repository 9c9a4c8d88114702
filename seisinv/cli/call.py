"""Calling a function of the API for a command line, and printing its result."""

import sys
from enum import StrEnum
from typing import Any

import typer

import seisinv
from seisinv.errors import printable


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def call_and_print(function: str, format: Format, *arguments: Any, **options: Any) -> None:
    """Call the function of this name and print its result. Exit with status 2 if it failed."""
    from seisinv.present import terminal
    from seisinv.results.varied import has_succeeded

    with terminal.progress_bar(function) as progress:
        result = getattr(seisinv, function)(*arguments, **options, progress=progress)
    if format is Format.TABLE:
        terminal.print_tables(result)
    else:
        terminal.print_blocks(result.store, as_json=format is Format.JSON)
    sys.stdout.flush()
    for line in result.warnings:
        print(f"seisinv: {line}", file=sys.stderr)
    print(f"Results are in {printable(result.folder)}", file=sys.stderr)
    if not has_succeeded(result):
        raise typer.Exit(2)
