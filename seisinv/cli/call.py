"""What a command line asks of the API: making that call, and printing its result."""

import sys
from enum import StrEnum
from typing import Any, NamedTuple

import seisinv
from seisinv.errors import printable
from seisinv.helper import Helper


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class Call(NamedTuple):
    function: str
    arguments: tuple[Any, ...]
    options: dict[str, Any]
    format: Format

    def make(self, words: list[str], helper: Helper | None) -> int:
        """Gives the exit status."""
        from seisinv.present import terminal
        from seisinv.results.varied import has_succeeded

        with terminal.progress_bar(self.function) as progress:
            result = getattr(seisinv, self.function)(
                *self.arguments,
                **self.options,
                progress=progress,
                command_line=words,
                helper=helper,
            )
        if self.format is Format.TABLE:
            terminal.print_tables(result)
        else:
            terminal.print_blocks(result.store, as_json=self.format is Format.JSON)
        sys.stdout.flush()
        for line in result.warnings:
            print(f"seisinv: {line}", file=sys.stderr)
        print(f"Results are in {printable(result.folder)}", file=sys.stderr)
        return 0 if has_succeeded(result) else 2
