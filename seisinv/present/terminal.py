"""Results on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from seisinv.io.records import Columns, Record, csv_pieces, json_bytes
from seisinv.present.numbers import number
from seisinv.results.base import Result
from seisinv.results.varied import VariedResult

if TYPE_CHECKING:
    from rich.console import Console
    from rich.table import Table

    from seisinv.config.meanings import DescribedKey

_SIDE_BY_SIDE = 3


def print_blocks(blocks: Iterable[Columns], as_json: bool) -> None:
    """Records as JSON Lines or CSV."""
    for text in map(json_bytes, blocks) if as_json else csv_pieces(blocks):
        sys.stdout.buffer.write(text)


def print_tables(result: Result) -> None:
    """Fields down the page, for a few traces side by side or as a digest of many."""
    console = _console()
    if isinstance(result, VariedResult):
        _show_varied(console, result)
    elif result.is_shown_by_trace:
        _show_records(console, list(result), "trace")
    else:
        ranges = {name: list(values.values()) for name, values in result.digest["fields"].items()}
        headings = [f"{result.digest['live_traces']:,} live traces", "min", "mean", "max"]
        _show(console, headings, ranges)
    for line in result.findings:
        console.print(line, soft_wrap=not console.is_terminal)


def print_keys(keys: Iterable["DescribedKey"]) -> None:
    from rich.padding import Padding

    console = _console()
    for name, default, meaning in keys:
        console.print(f"{name} (default {default})" if default else name, style="bold")
        console.print(Padding.indent(meaning.replace("`", ""), 4))
    console.print("\nA default marked * holds only with a matrix operator.")
    console.print("Keys under a list of wells, angles or classes belong to each of its entries.")


def _console() -> "Console":
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    console.on_broken_pipe = _raise_broken_pipe  # type: ignore[method-assign]
    return console


def _table() -> "Table":
    from rich import box
    from rich.table import Table

    return Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def _show_varied(console: "Console", result: VariedResult) -> None:
    """The values side by side: for each of a few traces, or for the survey's totals."""
    from seisinv.present.words.varied import by_trace

    for records in by_trace(result) if result.is_shown_by_trace else [result.rows]:
        _show_records(console, records, result.key)


def _show_records(console: "Console", records: list[Record], heading: str) -> None:
    names = dict.fromkeys(name for record in records for name in record)
    for start in range(0, len(records), _SIDE_BY_SIDE):
        some = records[start : start + _SIDE_BY_SIDE]
        rows = {name: [record.get(name) for record in some] for name in names}
        _show(console, [heading, *rows.pop(heading)], rows)


def _show(console: "Console", headings: list[Any], rows: dict[str, list[Any]]) -> None:
    table = _table()
    for index, heading in enumerate(headings):
        justify: Any = "right" if index else "left"
        table.add_column(str(heading), justify=justify, overflow="fold", no_wrap=not index)
    for name, values in rows.items():
        if any(value not in (None, "ok") for value in values):
            table.add_row(name, *map(number, values))
    console.print(table)
    console.print()


def _raise_broken_pipe() -> None:
    """Rich would exit with status 1; a closed pipe is handled in one place, for all formats."""
    raise BrokenPipeError


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[int, int], None] | None]:
    """On a terminal, a bar that appears with the first of several blocks."""
    bar = None

    def update(done: int, total: int) -> None:
        nonlocal bar
        if bar is None:
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            bar = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            bar.add_task(description, total=total)
            bar.start()
        bar.update(bar.task_ids[0], completed=done, total=total)

    try:
        yield update if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.stop()
