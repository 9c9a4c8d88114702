"""What the free text at the head of a SEG-Y file states beyond doubt."""

import re

from seisinv.config.files import LengthUnit

_UNITS: dict[LengthUnit, str] = {"m": r"M|MET(?:ER|RE)S?", "ft": r"FT|FTUS|FEET|FOOT"}
_LENGTH = rf"(?:{'|'.join(_UNITS.values())})\b"

_DEPTH = re.compile(
    r"DEPTH[ _-]DOMAIN|DOMAIN\W+(?:IS\W+)?DEPTH|\bTIME[ -]TO[ -]DEPTH\s+CONVERTED"
    r"|(?:CONVERTED|STRETCHED)\s+TO\s+DEPTH|^DEPTH\s+(?:MIN|SURVEY)\s*:"
    rf"|\b(?:Z|VERTICAL|SAMPLE)[ _-](?:AXIS\s+)?UNITS?\W+{_LENGTH}"
    rf"|SAMPLE\s+(?:INTERVAL|RATE)[\s:=]*[\d.]+\s*{_LENGTH}(?!\W*SEC)"
)
_BACK_TO_TIME = re.compile(r"\bTO[ -](?:TIME|TWT)\b|DOMAIN\s*[:=]\s*(?:TIME|TWT)")
_COORDINATE_UNIT = re.compile(
    r"(?:\b(?:COORD\w*|X\W?Y|CRS|MAP|PROJECTION|HORIZONTAL)[ _-](?:UNITS?|(?:ARE\s+)?IN)\b"
    r"|MEASUREMENT\s+SYSTEM)(.*)"
)
_REFERENCE_SYSTEM = re.compile(
    r"\b(?:CRS|EPSG|DATUM|PROJECTION|SPHEROID|ELLIPSOID|MERIDIAN|GEODETIC|STATE\s+PLANE"
    r"|UTM(?![ _-]?[XY]\b)|ZONE|FALSE\s+(?:EAST|NORTH)ING|COORD\w*\s+(?:REFERENCE|SYSTEM)"
    r"|(?:WGS|NAD|ED|ETRS|GDA)[ -]?\d\d)"
)


def text_lines(header: bytes) -> list[str]:
    """The lines of an EBCDIC or ASCII header, without their card numbers."""
    readings = [header.decode(encoding) for encoding in ("cp037", "latin-1")]
    text = max(readings, key=lambda reading: len(re.findall("[A-Za-z0-9 ]", reading)))
    cards = re.findall(r"[^\r\n]{1,80}", text)
    cards = [re.sub(r"[^ -~]", " ", card) for card in cards]
    lines = [re.sub(r"^\s*C ?\d\d?\b", "", card).strip() for card in cards]
    return [line for line in lines if line]


def depth_statement(lines: list[str]) -> str | None:
    """The line which says that the samples are in depth, unless they then went back to time."""
    for line in reversed(lines):
        if _BACK_TO_TIME.search(line.upper()):
            return None
        if _DEPTH.search(line.upper()):
            return line
    return None


def coordinate_unit(lines: list[str]) -> LengthUnit | None:
    """The unit that the lines give for x and y, if they give exactly one."""
    statements = " ".join(_COORDINATE_UNIT.findall("\n".join(lines).upper()))
    named = [unit for unit, words in _UNITS.items() if re.search(rf"\b(?:{words})\b", statements)]
    return named[0] if len(named) == 1 else None


def reference_system(lines: list[str], unit: LengthUnit | None) -> tuple[str, ...]:
    """The lines that describe the map projection, but for any that contradicts `unit`."""
    about_maps = [line for line in lines if _REFERENCE_SYSTEM.search(line.upper())]
    return tuple(line for line in about_maps if coordinate_unit([line]) in (None, unit))
