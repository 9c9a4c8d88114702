"""The one rule for what a column's heading means."""

import re
from typing import Literal, NamedTuple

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
ANY_UNIT = "|".join(_UNITS.values())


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
    words, last = re.findall(rf"^(.*?)(?: (?:in )?({ANY_UNIT}))?$", outside)[0]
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
