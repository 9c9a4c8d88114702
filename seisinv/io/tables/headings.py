"""The one rule for what a column's heading means, and for the units that a file states."""

import math
import re
from typing import Literal, NamedTuple

FOOT = 0.3048

Role = Literal["inline", "crossline", "x", "y", "time", "z", "depth", "attribute", "other"]
Unit = Literal["ms", "s", "length", "angle"]

_NUMBER = r"(?: ?(?:no|nr|num|number|id|index|3d))?"
_AXIS = r"(?:(?:cdp|cmp|utm|map|world) ?)?{0}(?: ?(?:coord\w*|utm[en]?|pos\w*|{1}ing))?"
_TIME = r"twtt?|(?:(?:two|2) ?way )?(?:travel ?)?time|tid"
_DEPTH = r"depths?|dept|dybde|dyp|djup|tiefe|md|(?:ss)?tvd\w*"
_ATTRIBUTE = (
    r"amp|ampl\w*|rms|envelope|phase|frequency|correlation|coherenc[ey]|similarity|confidence"
    r"|quality|velocity|impedance|porosity|thickness|isochron\w*|dip|azimuth|seed|tracking"
    r"|owt|one ?way"
)
_ROLES: list[tuple[Role, bool, str]] = [
    ("inline", True, rf"(?:in ?lines?|i ?line|il|inl){_NUMBER}"),
    ("crossline", True, rf"(?:cross ?lines?|x ?line|xl|crl){_NUMBER}"),
    ("inline", False, rf"line{_NUMBER}"),
    ("crossline", False, rf"(?:cdp|cmp|trace){_NUMBER}"),
    ("x", True, rf"{_AXIS.format('x', 'east')}|east(?:ing)?"),
    ("y", True, rf"{_AXIS.format('y', 'north')}|north(?:ing)?"),
    ("time", True, rf"(?:{_TIME}|t|ms)(?: picked| auto)?"),
    ("z", True, r"z(?: value)?"),
    ("depth", True, r"(?:measured|(?:true )?vertical) depth"),
    ("other", True, r"(?:well|formation|top|surface) name"),
    ("attribute", False, rf"(?:.* )?(?:{_ATTRIBUTE})(?: .*)?"),
    ("time", False, rf"(?:.* )?(?:{_TIME})"),
    ("depth", False, rf"(?:.* )?(?:{_DEPTH}|sub ?sea)(?: .*)?"),
]
"""The first that matches the whole of a heading, less its notes and unit, and whether plainly."""

_KINDS = {
    "foreign depth": r"\b(?:base|bottom|water|total|md ?(?:msl|ss))\b|^(?:r?kb|ground|datum) elev"
    r"|(?:tvd|dep|vertical).*(?:\bgl\b|ml\b|ground|mud ?line|sea ?(?:bed|floor))",
    "owt": r"owt|\b(?:one|1) ?way",
    "twt": r"twt|^time|\b(?:two|2) ?way",
    "tvdss": r"(?:tvd|dep).*(?:ss\b|msl|srd|sea level)|sub ?sea|ss ?tvd|^(?:top )?(?:z|ss)\b"
    r"|^(?:top )?(?:elev|t?v?d? ?msl)",
    "tvd": r"\bm?tvd(?:r?kb|rt|t|df)?\b|true vert|vert\w* depth",
    "md": r"\bm?md(?:r?kb|rt|df)?\b|^meas|\bahd|along hole",
    "depth": r"\b(?:dept|dyb|dyp|djup|tiefe)",
    "inclination": r"^(?:hole )?(?:inc|ink|dev|drift)",
    "true azimuth": r"^az.*(?:true|tn?\b|mag|mn\b)|^(?:true|mag\w*) (?:north )?az",
    "grid azimuth": r"^az.*(?:grid|gn?\b)|^grid (?:north )?az",
    "azimuth": r"^(?:hole |h)?az",
    "east": r"^(?:e|d ?x|ew|east west|(?:x|ew?|east\w*) ?off\w*|(?:local|delta) [ex].*)$",
    "north": r"^(?:n|d ?y|ns|north south|(?:y|ns?|north\w*) ?off\w*|(?:local|delta) [ny].*)$",
    "degrees": r"^(?:lat|latitude|lon|long|longitude)\b",
    "well": r"^(?:(?:common )?well ?(?:bore)?|bore ?hole|hole|br.nn|wlb|uwi|api)"
    r" ?(?:name|id\w*|no|num\w*|label|uwi)?$",
    "top": r"^(?:top|tops|pick|picks)$",
    "name": r"^(?:surface|form|fm|horizon|marker|pick|strat|lithostrat|unit|zone|name|top ?name)",
    "ring": rf"^(?:poly(?:gon)?|part|ring|seg(?:ment)?|shape){_NUMBER}$|^(?:seg i d|f?id)$"
    r"|^(?:prospect|lead|block|licen[cs]e|field)(?: name| id| no)?$",
}
"""What the tables of wells and polygons tell apart. The first found in a heading or its notes."""
DEPTH_KINDS = ("md", "depth", "tvd", "tvdss")

_UNITS: dict[str, tuple[Unit, float]] = {
    r"ms|msecs?|millisec\w*": ("ms", 1.0),
    r"s|secs?|seconds?": ("s", 1000.0),
    r"m|met(?:er|re)s?|mtrs?": ("length", 1.0),
    r"(?:us ?)?(?:ft|feet|foot)(?: ?us)?": ("length", FOOT),
    r"km": ("length", 1000.0),
    r"deg|degs|degrees?|°": ("angle", math.pi / 180),
    r"rad|radians?": ("angle", 1.0),
}
_LONE_LENGTHS = {"f|'": FOOT, r"0?\.?1 ?in": FOOT / 120, "in|inch(?:es)?": FOOT / 12, "cm": 0.01}
"""These are units only where nothing but a unit can stand."""
ANY_UNIT = rf"(?:{'|'.join(_UNITS)})(?: ?(?:b?r?kb|b?rt|df|md|tvd\w*|ss|[ab]?msl))?"
"""Perhaps with its datum, as in mRKB."""


class Heading(NamedTuple):
    name: str = ""
    role: Role = "other"
    unit: Unit | None = None
    is_plain: bool = False
    """Whether it is the role's own name, like "TWT", or only suggests it, like "Top time"."""
    kind: str | None = None
    size: float | None = None
    """Of its unit, in metres, ms or radians."""

    @property
    def is_known(self) -> bool:
        return self.role != "other" or self.kind is not None


def unit_in(note: str) -> tuple[Unit | None, float | None]:
    """The unit among a few words, and its size. A ratio such as m/s is none.

    >>> [unit_in(note) for note in (" ft RKB ", "ftUS", "mMD", "TWT, s", "m/s")]
    [('length', 0.3048), ('length', 0.3048), ('length', 1.0), ('s', 1000.0), (None, None)]
    """
    note = note.strip(" ()[]").lower()
    for form, size in _LONE_LENGTHS.items():
        if re.fullmatch(form, note):
            return "length", size
    found = re.search(rf"(?<![\w/])(?:{ANY_UNIT})(?![\w/])", note.replace("_", " "))
    units = (unit for form, unit in _UNITS.items() if found and re.match(form, found[0]))
    is_above_sea = found and re.fullmatch("mss|msl|mmsl", found[0])  # Not milliseconds.
    return ("length", 1.0) if is_above_sea else next(units, (None, None))


def metres_in(unit: str) -> float | None:
    """`None` if the unit is no length."""
    quantity, size = unit_in(unit)
    return size if quantity == "length" else None


def heading(name: str) -> Heading:
    """What a column of this name holds, whatever its case, punctuation and unit.

    >>> [heading(name)[1:3] for name in ("Two-way time [s]", "CDP_X", "Z (m)", "top_ms")]
    [('time', 's'), ('x', None), ('depth', 'length'), ('time', 'ms')]
    >>> [heading(name).kind for name in ("MDRKB", "Depth (ft MSL)", "AZIM_TN", "+N/-S")]
    ['md', 'tvdss', 'true azimuth', 'north']
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name[:200]).lower()
    spaced = re.sub(r"\b(md|tvd|tvdss|depth)(ft|m)\b", r"\1 \2", spaced)
    spaced = re.sub(r"\b(md|tvd|tvdss|depth?)[ _.]f$", r"\1 ft", spaced)
    outside, *notes = re.split(r"[(\[{]", spaced)
    outside = " ".join(re.findall(r"[^\W_]+", re.sub(r"\b([ne])\W{0,3}([sw])\b", r"\1\2", outside)))
    words, last = re.findall(rf"^(.*?)(?: (?:in )?({ANY_UNIT}))?$", outside)[0]
    units = map(unit_in, [last, *(note.rstrip("} ") for note in notes), "ms" * (words == "ms")])
    unit, size = next((each for each in units if each[0]), (None, None))
    said = " ".join(re.findall(r"[^\W_]+", " ".join([words, last, *notes])))
    kinds = (k for k, form in _KINDS.items() if re.search(form, words if "$" in form else said))
    kind = next(kinds, None)
    role, is_plain, _ = next((r for r in _ROLES if re.fullmatch(r[2], words)), ("other", False, ""))
    if role in ("z", "other"):
        if unit == "length" or any(re.search(rf"\b(?:{_DEPTH})\b", note) for note in notes):
            role, is_plain = "depth", False
        elif unit in ("ms", "s") and role == "other":
            role, is_plain = "time", False
    if kind in (*DEPTH_KINDS, "top") and unit in ("ms", "s"):
        kind = "twt"
    return Heading(name, role, unit, is_plain, kind, size)


def remarked_unit(remarks: str, subject: str, units: tuple[Unit, ...] = ("length",)) -> Heading:
    """The unit that the text around a table gives a subject, named by the words that give it.

    >>> remarked_unit("KB depth (m): 24\\nDEPTH (Z, tvd_z) GIVEN IN ft-UNITS", "depth").size
    0.3048
    """
    words = r"units?|given|measured|us(?= survey)|survey|international|are|is|in"
    filler = rf"(?:\([^()\n]*,[^()\n]*\)|[^\w\n]|_|{words}){{1,20}}?"
    form = rf"(?im)(?<![a-z])(?:{subject}){filler}(?<![a-z])({ANY_UNIT})(?![a-z/])(?![^\w\n]*\d)"
    for found in re.finditer(form, remarks):
        unit, size = unit_in(found[1])
        if unit in units:
            return Heading(found[0], unit=unit, size=size)
    return Heading()


def names_depth(name: str) -> bool:
    """Whether a surface's name, such as "top_depth", has a word for depth and none for time."""
    roles = {heading(word).role for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+", name)}
    return "depth" in roles and "time" not in roles


def first_with(headings: list[Heading], *meanings: str) -> int | None:
    """The column with the first of these roles or kinds that any has, by choice a plain one."""
    for meaning in meanings:
        held = [each.kind if meaning in _KINDS else each.role for each in headings]
        if columns := [number for number, each in enumerate(held) if each == meaning]:
            return min(columns, key=lambda number: not headings[number].is_plain)
    return None
