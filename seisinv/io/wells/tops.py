"""Formation tops: rows of a name and a depth, for one well or several."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seisinv.errors import InputError, printable
from seisinv.io.files import label, read_text
from seisinv.io.tables.dialect import is_number
from seisinv.io.tables.sheet import Sheet, parse_sheet
from seisinv.io.wells import tables
from seisinv.io.wells.logs import Logs

_LAS_SECTION = re.compile(r"(?ims)^[ \t]*~Tops?\b.*?$(.*?)(?=^[ \t]*~|\Z)")
_REMEDY = "Head the columns Formation, and MD, TVD or TVDSS, with commas or tabs between."


@dataclass(frozen=True)
class Tops:
    source: str
    kind: tables.DepthKind
    sheet: Sheet
    names: list[str]
    column: int
    metres_per_unit: float

    def depth_m(self, name: str) -> float:
        own = np.array([tables.same_name(each, name) for each in self.names])
        # All depths that can be read show their sign and their decimal mark.
        rows = np.flatnonzero(own | [is_number(cell) for cell in self.sheet.words(self.column)])
        depths = tables.depths_or_times(self.sheet.taking(rows), self.column)[own[rows]]
        found = np.unique(depths) * self.metres_per_unit
        if not len(found):
            raise InputError(
                f"{self.source} has no top named {printable(name)!r} in this well. Choose among "
                f"{printable(', '.join(self.names[:40]))}."
            )
        if np.isnan(found[0]):
            raise InputError(
                f"{self.source}, line {self.sheet.lines[own][0]}: the depth of {printable(name)!r} "
                "is empty or a null such as -999. Fill it in, or give the zone with zone_depth."
            )
        if np.isfinite(found).sum() > 1:
            raise InputError(
                f"{self.source} has {printable(name)!r} at both {found[0]:g} and {found[1]:g} m. "
                "Rename one, or give the zone with zone_depth."
            )
        return float(found[0])


def read_tops(path: Path, logs: Logs, decimal: str | None = None) -> Tops:
    """Depths are of the kind and unit that the file states, or else of the logs'."""
    text = "\n".join(read_text(path).splitlines())
    if section := _LAS_SECTION.search(text):
        text = "\n" * text.count("\n", 0, section.start()) + re.sub(":.*", "", section[1])
    sheet = tables.of_well(parse_sheet(text, label(path), decimal), logs.name, logs.aliases)
    depths = tables.depth_columns(sheet)
    kind = next((each for each in (logs.depth_kind, *depths) if each in depths), logs.depth_kind)
    tops = [n for n in sheet.numeric if sheet.headings[n].kind == "top" or not sheet.is_headed]
    at_depth = depths.get(kind, tops[0] if len(tops) == 1 else None)
    words = [n for n in range(len(sheet.headings)) if n not in (*sheet.numeric, at_depth)]
    others = [n for n in words if sheet.headings[n].kind != "well" and any(sheet.words(n))]
    named = [n for n in words if sheet.headings[n].kind in ("name", "top")]
    choices = named or others or [n for n in sheet.numeric if sheet.headings[n].kind == "name"]
    # Of several, such as a unit's rank and its name, the one that tells the rows apart.
    at_name = max(choices, key=lambda n: len(set(sheet.words(n))), default=None)
    if at_depth is None or at_name is None or (len(others) > 1 and not sheet.is_headed):
        is_timed = sheet.column("twt", "owt") is not None
        raise InputError(
            f"{sheet.source} {sheet.described}, but tops need a name and a depth. "
            + ("Give a zone's times with --zone TOP BASE, or export depths. " * is_timed)
            + _REMEDY
        )
    said = re.search(r"(?i)tvd\w*|sub.?sea|twt", " ".join([sheet.remarks, *sheet.rows[0]]))
    is_negative = all(cell.startswith("-") for cell in sheet.words(at_depth))
    if (said or is_negative) and sheet.column("md", "tvd", "tvdss", "twt") is None:
        hint = f"speaks of {said[0]}" if said else "has negative depths"
        raise InputError(f"{sheet.source} {hint}, but no heading says which it holds. {_REMEDY}")
    metres = tables.stated_metres(sheet, at_depth) or logs.metres_per_unit
    return Tops(sheet.source, kind, sheet, sheet.words(at_name), at_depth, metres)
