"""The one rule for what a column's heading means, and finding the headings of a table."""

import re
from typing import Literal, NamedTuple

import numpy as np

from seisinv.core.arrays import Array
from seisinv.io.dialect import Dialect

Role = Literal["inline", "crossline", "x", "y", "time", "z", "depth", "attribute", "other"]
Unit = Literal["ms", "s", "length"]

_NUMBER = r"(?: ?(?:no|nr|num|number|id|index|3d))?"
_AXIS = r"(?:(?:cdp|cmp|utm|map|world) ?)?{0}(?: ?(?:coord\w*|utm|pos\w*))?"
_TIME = r"twtt?|(?:(?:two|2) ?way )?(?:travel ?)?time|tid"
_DEPTH = r"depths?|dept|dybde|dyp|djup|tiefe|md|(?:ss)?tvd\w*"
_ATTRIBUTE = (
    r"amp|ampl\w*|rms|envelope|phase|frequency|correlation|coherenc[ey]|similarity|confidence"
    r"|quality|velocity|impedance|porosity|thickness|isochron\w*|dip|azimuth|seed|tracking"
    r"|owt|one ?way"
)


class _Meaning(NamedTuple):
    role: Role
    words: str
    is_plain: bool = True


_MEANINGS = [
    _Meaning("inline", rf"(?:in ?lines?|i ?line|il|inl){_NUMBER}"),
    _Meaning("crossline", rf"(?:cross ?lines?|x ?line|xl|crl){_NUMBER}"),
    _Meaning("inline", rf"line{_NUMBER}", is_plain=False),
    _Meaning("crossline", rf"(?:cdp|cmp){_NUMBER}", is_plain=False),
    _Meaning("crossline", rf"trace{_NUMBER}", is_plain=False),
    _Meaning("x", rf"{_AXIS.format('x')}|east(?:ing)?"),
    _Meaning("y", rf"{_AXIS.format('y')}|north(?:ing)?"),
    _Meaning("time", rf"(?:{_TIME}|t|ms)(?: picked| auto)?"),
    _Meaning("z", r"z(?: value)?"),
    _Meaning("attribute", rf"(?:.* )?(?:{_ATTRIBUTE})(?: .*)?", is_plain=False),
    _Meaning("time", rf"(?:.* )?(?:{_TIME})", is_plain=False),
    _Meaning("depth", rf"(?:.* )?(?:{_DEPTH})(?: .*)?", is_plain=False),
]
"""The first that matches the whole of a heading, less its unit, is its meaning."""

_UNITS: dict[Unit, str] = {
    "ms": r"ms|msecs?|millisec\w*",
    "s": r"s|secs?|seconds?",
    "length": r"m|met(?:er|re)s?|ft|feet",
}
_ANY_UNIT = "|".join(_UNITS.values())


class Heading(NamedTuple):
    name: str = ""
    role: Role = "other"
    unit: Unit | None = None
    is_plain: bool = False
    """Whether it is the role's own name, like "TWT", or only suggests it, like "Top time"."""


def heading(name: str) -> Heading:
    """What a column of this name holds, whatever its case, punctuation and unit.

    >>> [heading(name)[1:3] for name in ("Two-way time [s]", "CDP_X", "Z (m)", "top_ms")]
    [('time', 's'), ('x', None), ('depth', 'length'), ('time', 'ms')]
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name[:200]).lower()
    outside, *brackets = (" ".join(re.findall(r"[^\W_]+", s)) for s in re.split(r"[(\[]", spaced))
    words, last = re.findall(rf"^(.*?)(?: (?:in )?({_ANY_UNIT}))?$", outside)[0]
    notes = [last, *brackets, "ms" * (words == "ms")]
    units = (unit for unit, form in _UNITS.items() for note in notes if re.fullmatch(form, note))
    unit = next(units, None)
    meaning = next((each for each in _MEANINGS if re.fullmatch(each.words, words)), None)
    role: Role = meaning.role if meaning else "other"
    if role in ("z", "other"):
        if unit == "length" or any(re.search(rf"\b(?:{_DEPTH})\b", note) for note in brackets):
            role = "depth"
        elif unit is not None and role == "other":
            role = "time"
    return Heading(name, role, unit, bool(meaning and meaning.is_plain and role == meaning.role))


def names_depth(name: str) -> bool:
    """Whether a surface's name, such as "top_depth", has a word for depth and none for time."""
    roles = {heading(word).role for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}
    return "depth" in roles and "time" not in roles


def first_with(headings: list[Heading], role: Role) -> int | None:
    """The column that has a role, preferring one that is plainly named."""
    columns = [number for number, each in enumerate(headings) if each.role == role]
    return min(columns, key=lambda number: not headings[number].is_plain, default=None)


def listed_names(preamble: list[str]) -> list[str]:
    """Names given one to a line, as by Petrel, OpendTect and EarthVision."""
    text = "\n".join(line.strip() for line in preamble)
    if block := re.search(r"(?ms)^BEGIN HEADER\n(.*)\nEND HEADER$", text):
        return [re.sub(r"^[A-Z]+,", "", name) for name in block[1].splitlines()]
    numbered = re.findall(r"(?m)^# *(?:(\d+):|Field: *(\d+)) *(.+)$", text)
    counts_up = all(int(a or b) == n for n, (a, b, _) in enumerate(numbered, 1))
    return [name for _, _, name in numbered] if counts_up else []


def spaced_names(line: str, width: int) -> list[str] | None:
    """`width` names from a line where spaces part both the names and the words within them."""
    apart = [name.strip('"') for name in re.split(r" *\t\s*| {2,}", line.strip())]
    if len(apart) == width:
        return apart
    names = _phrases(re.findall(r"\S+(?:\s*[(\[][^)\]]*[)\]])?", line[:2000]))
    if len(names) <= width:
        return names if len(names) == width else None
    # Past the first unknown name it cannot be told which words belong to which column.
    known = next((n for n, name in enumerate(names) if heading(name).role == "other"), width)
    if known == 0:
        return None
    if known >= width - 1:
        return [*names[: width - 1], " ".join(names[width - 1 :])]
    return [*names[:known], *["?"] * (width - known)]


def _phrases(words: list[str]) -> list[str]:
    """Join the words that make up one plain name, or a name and its unit."""
    phrases: list[str] = []
    while words:
        sizes = (n for n in (4, 3, 2) if heading(" ".join(words[:n])).is_plain)
        size = next(sizes, 1)
        if re.fullmatch(_ANY_UNIT, "".join(words[size : size + 1])):
            size += 1
        phrases.append(" ".join(words[:size]))
        words = words[size:]
    return phrases


def numbers_as_headings(rows: list[str], dialect: Dialect) -> Literal["surely", "perhaps"] | None:
    """Whether the first row names the columns by number, as pandas does.

    Such names rise. They count the columns, or are written as whole numbers above columns whose
    values all have a decimal mark, or rise in equal steps for longer than any trace does.
    """
    first = dialect.split(rows[0])
    counted = [str(number) for number in range(len(first))]
    if len(rows) > 1 and len(first) > 1 and first == ["", *counted[:-1]]:
        return "surely"
    numbers = np.array([dialect.number(cell) for cell in first], float)
    if len(rows) < 3 or not (np.abs(numbers) < 1e9).all() or (np.diff(numbers) <= 0).any():
        return None
    below = [dialect.split(row) for row in rows[1:50]]
    if any(len(row) != len(first) for row in below):
        return None
    down = np.array([dialect.number(row[0]) for row in [first, *below]], float)
    if rises_evenly(down):
        return None  # An axis, of which the first row is a part.
    if len(first) > 8 and rises_evenly(numbers):
        second = np.array([dialect.number(cell) for cell in below[0]], float)
        return None if rises_evenly(second) else "surely"
    if not all(map(_is_whole, first)):
        return None
    is_count = first == counted
    if len(below) < 8 or any(_is_whole(cell) for row in below for cell in row):
        return "perhaps" if is_count and len(first) > 2 else None
    # A program that writes 3.0 among the values would have written 0.0 in the first row.
    keeps_marks = any(re.search(r"[.,]0$", cell) for row in below for cell in row)
    if len(first) > 2 or (is_count and (len(first) == 2 or keeps_marks)):
        return "surely"
    return "perhaps"


def _is_whole(cell: str) -> bool:
    return bool(re.fullmatch(r"-?\d+", cell))


def rises_evenly(numbers: Array) -> bool:
    if not (np.abs(numbers) < 1e9).all():
        return False
    steps = np.diff(numbers)
    return bool(steps[0] > 0 and np.allclose(steps, steps[0], rtol=1e-3, atol=0))
