"""Results on standard output, and progress on standard error."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from seisinv.io.records import Columns, csv_bytes, json_bytes
from seisinv.present.numbers import number
from seisinv.results.base import Result

_TRACES_SIDE_BY_SIDE = 3


def print_blocks(blocks: Iterable[Columns], as_json: bool) -> None:
    """Records as JSON Lines or CSV."""
    for index, columns in enumerate(blocks):
        text = json_bytes(columns) if as_json else csv_bytes(columns, index == 0)
        sys.stdout.buffer.write(text)


def print_tables(result: Result) -> None:
    """Fields down the page, for a few traces side by side or as a digest of many."""
    from rich import box
    from rich.console import Console
    from rich.table import Table

    console = Console(markup=False, emoji=False, highlight=False)
    console.on_broken_pipe = _raise_broken_pipe  # type: ignore[method-assign]

    def show(headings: list[Any], rows: dict[str, list[Any]]) -> None:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for index, heading in enumerate(headings):
            table.add_column(
                str(heading),
                justify="right" if index else "left",
                overflow="fold",
                no_wrap=not index,
            )
        for name, values in rows.items():
            if any(value not in (None, "ok") for value in values):
                table.add_row(name, *map(number, values))
        console.print(table)
        console.print()

    if not result.is_shown_by_trace:
        ranges = {name: list(values.values()) for name, values in result.digest["fields"].items()}
        show([f"{result.digest['live_traces']:,} live traces", "min", "mean", "max"], ranges)
    else:
        records = list(result)
        for start in range(0, len(records), _TRACES_SIDE_BY_SIDE):
            some = records[start : start + _TRACES_SIDE_BY_SIDE]
            rows = {name: [record[name] for record in some] for name in result.fields}
            show(["trace", *rows.pop("trace")], rows)
    for line in result.findings:
        console.print(line, soft_wrap=not console.is_terminal)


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
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield update if sys.stderr.isatty() else None
    finally:
        if bar is not None:
            bar.stop()
