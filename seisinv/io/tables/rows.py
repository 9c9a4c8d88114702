"""Finding the rows of numbers in a text, among its titles, comments and remarks."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from seisinv.core.arrays import Indices
from seisinv.errors import InputError, printable
from seisinv.io.tables.dialect import MISSING

_COMMENT = re.compile(
    rf'^\s*(?:[@!%]|//).*|^\s*"#.*|(?:^|(?<=[\s,;])(?!#[\d,;\t]))(?!{MISSING})#.*'
)
_NUMBERS = re.compile(rf"""(?:[-+\d.,;\s"']++|(?<=[\d.,])[eEdD]|{MISSING})++""")
_LABEL = re.compile(r'\s*(?:"[^"]*"|[^\W\d][^,;\t]*+(?=[,;\t])|[^\W\d][^\s,;]*+)(?=[\s,;])')
WORD = re.compile(r"[^\W_]")
HEADER_BLOCK = re.compile(
    r"(?m)^BEGIN HEADER\n(?P<petrel>(?:.*\n)+?)END HEADER$"
    r"|^@.*, *(?:DATA|VERTEX|CONTOUR|FAULT|CNTR|VERT|FALT) *,.*\n(?P<zmap>(?:[^@\n].*\n)+)@$"
)
"""The lines in which Petrel and ZMAP list their columns."""
_ROW_NAME = re.compile(r'\s*"\d+"(?=[^"]*$)(?=[\s,;]+\S)')


@dataclass(frozen=True)
class Rows:
    text: list[str]
    """Each row, without its comment or remark."""
    lines: Indices
    """The line of the file that each is on, from 1."""
    are_labelled: bool
    """Whether each opens with a name."""
    headings: list[str]
    """The lines above them that are neither comments nor rules."""
    heading_line: int
    """Of the last of these."""
    original: list[str]
    """All lines of the file."""

    @property
    def numbers(self) -> list[str]:
        """The rows, with 0 in place of any name."""
        if not self.are_labelled:
            return self.text
        return [_LABEL.sub("0", row, count=1) for row in self.text]

    @property
    def preamble(self) -> list[str]:
        return self.original[: self.lines[0] - 1]

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @property
    def comments(self) -> list[str]:
        """The lines above the rows that are more than a rule, without their comment marks."""
        return [line.lstrip("#% ") for line in self.preamble if WORD.search(line)]

    @property
    def gaps(self) -> list[int]:
        """Empty lines between the rows, unless they are between all."""
        before = self.lines[np.flatnonzero(np.diff(self.lines) > 1)]
        gaps = [int(line) + 1 for line in before if not self.original[line].strip()]
        return gaps if len(gaps) < len(self.text) - 1 else []

    def under_first(self) -> "Rows":
        """With the first row as the heading."""
        return replace(
            self,
            text=self.text[1:],
            lines=self.lines[1:],
            headings=self.text[:1],
            heading_line=int(self.lines[0]),
        )


def content(text: str) -> tuple[list[str], list[str], list[int]]:
    """All lines; the same without comments or a block of names; and which of those are filled."""
    text = _plain(text)
    original = text.splitlines()
    # Comments are mostly at the top, and a horizon can have millions of lines below them.
    marked = len(text[: max(map(text.rfind, "#@!%/")) + 1].splitlines())
    lines = [
        _COMMENT.sub("", line) if "#" in line or line.lstrip()[:1] in "@!%/" else line
        for line in original[:marked]
    ]
    lines += original[marked:]
    head = "\n".join(line.strip() for line in original[:200])
    if block := HEADER_BLOCK.search(head):
        end = head.count("\n", 0, block.end()) + 1
        lines[:end] = [""] * end
    filled = [number for number, line in enumerate(lines) if line.strip(" \t,;")]
    while filled and lines[filled[-1]].strip() in ("EOD", "EOB"):
        filled.pop()
    return original, lines, filled


def find_rows(text: str, source: str) -> Rows:
    original, lines, filled = content(text)
    if "END HEADER" in text[:20_000]:  # Petrel puts quoted text in any column.
        lines = [re.sub(r'"[^"]*"', "nan", line) for line in lines]
    _strip_remarks(lines, filled)
    rows = [lines[number] for number in filled]
    first, are_labelled = _first_row(rows, source)
    above = [number for number in filled[:first] if WORD.search(lines[number])]
    return Rows(
        text=rows[first:],
        lines=np.array(filled[first:]) + 1,
        are_labelled=are_labelled,
        headings=[lines[number] for number in above],
        heading_line=above[-1] + 1 if above else 0,
        original=original,
    )


def _plain(text: str) -> str:
    """Without typographic spaces and minus signs, and marks that do not show."""
    if not text.isascii():
        text = re.sub("(?<=[0-9])[\u00a0\u202f](?=[0-9]{3}(?![0-9]))", "", text)
        text = re.sub("[\u00a0\u202f]", " ", re.sub("[\u2212\u2013]", "-", text))
        text = re.sub("[\ufeff\u200b]", "", text)
    return text.rstrip("\x1a")


def _strip_remarks(lines: list[str], filled: list[int]) -> None:
    """Take off a last column that has words and never a number."""
    for delimiter in ";\t,":
        last_cell = re.compile(rf'{delimiter} *("(?:[^"]|"")*"|[^{delimiter}"]*) *$')

        def are_remarks(numbers: list[int], last_cell: re.Pattern[str] = last_cell) -> bool:
            cells = [found[1] for n in numbers if (found := last_cell.search(lines[n][-500:]))]
            words = [cell for cell in cells if cell.strip('" ')]
            return (
                2 * len(cells) > len(numbers)
                and bool(words)
                and not any(map(_NUMBERS.fullmatch, words))
            )

        if are_remarks(filled[-50:]) and are_remarks(filled):  # The first test is the quick one.
            lines[:] = [last_cell.sub("", line) for line in lines]
            return


def _first_row(lines: list[str], source: str) -> tuple[int, bool]:
    """Where the numbers start, and whether each row opens with a name."""

    def kind(line: str) -> bool | None:
        if _NUMBERS.fullmatch(line):
            return bool(_ROW_NAME.match(line))
        name = _LABEL.match(line)
        return True if name and _NUMBERS.fullmatch(line, name.end()) else None

    kinds = Counter(kind(line) for line in lines[-40:])
    labelled = kinds[True] > kinds[False]
    for number, line in enumerate(lines):
        # A spreadsheet writes "" for an empty cell, and also for an empty row under a title.
        is_empty_cell = line == '""' and kind("".join(lines[number + 1 : number + 2])) is not None
        if kind(line) is labelled and (is_empty_cell or re.search(rf"\d|{MISSING}", line)):
            return number, labelled
    raise no_rows(source, lines, "plain numbers")


def no_rows(source: str, lines: list[str], wanted: str) -> InputError:
    seen = f"its last line is {printable(lines[-1][:60])!r}" if lines else "it is empty"
    return InputError(f"{source} holds no row of {wanted}: {seen}. Check the file.")
