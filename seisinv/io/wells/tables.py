"""What tables about wells share: whose rows they are, and the kind and unit of their depths."""

import re
from typing import Literal

from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.tables.headings import DEPTH_KINDS, Heading, heading, remarked_unit
from seisinv.io.tables.sheet import Sheet
from seisinv.io.tables.table import without_nulls

DepthKind = Literal["md", "tvd", "tvdss"]
"""Along the hole, or straight down from the rig floor, or straight down from sea level."""

_NAMED_ABOVE = re.compile(r"(?im)^\W*well ?name\s*:[ \t'\"]*([^\n\t'\",;]*\w)")


def depth_kind(column: Heading) -> DepthKind:
    return "tvd" if column.kind == "tvd" else "tvdss" if column.kind == "tvdss" else "md"


def depth_columns(sheet: Sheet) -> dict[DepthKind, int]:
    """A bare "Depth" is measured depth, unless another column is."""
    found = (sheet.column(*kinds) for kinds in (["md", "depth"], ["tvd"], ["tvdss"]))
    return {depth_kind(sheet.headings[at]): at for at in found if at is not None}


def stated_metres(sheet: Sheet, column: int) -> float | None:
    """The unit of some depths: by their heading, other depths', a column of units, or remarks."""
    others = [each for each in sheet.headings if each.kind in DEPTH_KINDS]
    subjects = ("depths?|md", r"lengths?|survey|tops|^\W*units?")
    for n, each in enumerate(sheet.headings):
        if re.search("(?i)unit|uom", each.name) and len(units := set(sheet.words(n))) == 1:
            others.append(heading(f"({units.pop()})"))
    said = [sheet.headings[column], *others, *(remarked_unit(sheet.remarks, s) for s in subjects)]
    return next((each.size for each in said if each.unit == "length"), None)


def downwards(values: Array) -> Array:
    """Depths or times that were written as elevations, as Petrel does, with their sign turned."""
    return -values if (values < 0).sum() > (values > 0).sum() else values


def depths_or_times(sheet: Sheet, column: int) -> Array:
    """Downwards in the file's unit, with NaN for nulls."""
    return downwards(without_nulls(sheet.numbers(column)))


def _parts(name: str) -> list[str]:
    return [part.lstrip("0") for part in re.findall(r"\d+|[^\W\d_]+", name.casefold())]


def same_name(one: str, other: str) -> bool:
    """Whatever the case, punctuation and leading zeros, though 1/2-11 is not 1/21-1."""
    joined = [re.sub(r"[\W_]", "", name).casefold() for name in (one, other)]
    are_punctuated = all(re.search(r"\d[\W_]+\d", name) for name in (one, other))
    return _parts(one) == _parts(other) or (joined[0] == joined[1] and not are_punctuated)


def _alike(one: str, other: str) -> bool:
    """Whether one name is the other after more words, such as a country's code."""
    short, long = sorted(map(_parts, (one, other)), key=len)
    return same_name(one, other) or (len(short) > 1 and long[-len(short) :] == short)


def of_well(sheet: Sheet, well: str, aliases: tuple[str, ...] = ()) -> Sheet:
    """The rows of one well. With no `aliases` from its LAS header, its name is only a guess."""
    wells = [n for n, each in enumerate(sheet.headings) if each.kind == "well"]
    unknown = [n for n, each in enumerate(sheet.headings) if not each.is_known]
    for column in wells + [n for n in unknown if n not in sheet.numeric]:
        names = sheet.groups(column)
        own = [name for name in set(names) if any(same_name(name, a) for a in (well, *aliases))]
        alike = [name for name in set(names) if _alike(name, well)]
        if own := own or alike * (len(alike) == 1):
            return sheet.taking(row for row, name in enumerate(names) if name in own)
    listed = sheet.groups(wells[0]) if wells else _NAMED_ABOVE.findall(sheet.remarks)[:1]
    held = list(dict.fromkeys(filter(None, listed)))
    if len(held) < 2 and (not held or not aliases or any(_alike(held[0], a) for a in aliases)):
        return sheet
    raise InputError(
        f"{sheet.source} is of {printable(', '.join(held[:8]))}, but the LAS file calls this well "
        f"{well}. Give this well's file, or make the names agree."
    )
