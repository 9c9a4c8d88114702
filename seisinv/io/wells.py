"""LAS logs through lasio, and time-depth relations from a table, a curve or a second LAS."""

import io
import logging
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from seisinv.config.wells import Well
from seisinv.core.arrays import Array
from seisinv.errors import InputError, printable
from seisinv.io.files import label, read_text

FOOT = 0.3048
_SUFFIX = r"([_\W].*|\d*)"
_NAMES = {
    "sonic": rf"(DTCO|DTC|DTP|DT4P|DT24|DTLF|DTLN|DTL|BATC|DT|AC|SONIC|SON|SLOWNESS){_SUFFIX}",
    "velocity": rf"(VP|VELP|PVEL|VEL|VELOCITY|P[-_]?WAVE){_SUFFIX}",
    "density": rf"(RHOB|RHOZ|RHOM|RHO|ZDEN|ZDNC|DENSITY|DENS|DENB|DEN|BDCX|BDEN|SBD){_SUFFIX}",
    "impedance": r"(AI|AIMP|IMP|IP|ZP|IMPEDANCE)(:\d+|_(?!REL).*)?",
    "time": rf"(TWTT|TWT|TIME|OWT){_SUFFIX}",
}
_NOT_THE_LOG = re.compile(r"(?i)shear|stoneley|correction|[_\W](S|SH|QC|FLAG|CORR|MA|FL)$")
_VELOCITIES, _DENSITIES = (1000, 10_000), (900, 4000)
"""What rock can have, in m/s and kg/m³. Anything else is a null, declared or not."""


@dataclass(frozen=True)
class Logs:
    """Curves by rising depth, in SI units, with NaN where there is no reading."""

    name: str
    source: str
    depth_m: Array
    metres_per_unit: float
    """Of the depths in the file."""
    velocity: Array | None
    density: Array | None
    impedance: Array | None
    time_ms: Array | None
    curves: dict[str, str]
    """The mnemonic that was used for each quantity."""


def is_las(path: Path) -> bool:
    if path.suffix.lower() == ".las":
        return True
    with path.open("rb") as file:
        return bool(re.search(rb"(?im)^\s*~V", file.read(4000).replace(b"\0", b"")))


def _parse(path: Path) -> Any:
    import lasio

    text, name = "\n".join(read_text(path).rstrip("\x1a").splitlines()), label(path)
    start = re.search(r"(?im)^[ \t]*~A.*\n", text)
    if start is None or not re.search(r"(?im)^[ \t]*~C", text):
        raise InputError(f"{name} is not a LAS file with ~Curve and ~ASCII sections. Check it.")
    logging.getLogger("lasio").setLevel(logging.CRITICAL)
    try:
        heading = lasio.read(io.StringIO(text), ignore_data=True, ignore_header_errors=True)
        _require_whole_rows(text, start.end(), heading, name)
        return lasio.read(io.StringIO(text.replace("\u2212", "-")), ignore_header_errors=True)
    except InputError:
        raise
    except Exception as error:  # lasio has no exception root, and lets its own slips through.
        cause = printable(str(error).strip().rpartition("\n")[2])[:200]
        raise InputError(
            f"{name} cannot be read as LAS 1.2 or 2.0 ({cause}). Export it again."
        ) from None


def _require_whole_rows(text: str, start: int, heading: Any, name: str) -> None:
    """lasio would shift the columns after a missing value, and say so only in its log."""
    curves, line = len(heading.curves), text.count("\n", 0, start)
    wrapped = "WRAP" in heading.version and str(heading.version["WRAP"].value).upper() == "YES"
    waiting = 0
    for row in text[start:].split("\n"):
        line += 1
        if row.lstrip().startswith("~"):
            break
        if not row.strip() or row.lstrip().startswith("#"):
            continue
        count = len(row.split())
        if count != curves:
            count = len(re.findall(r'"[^"]*"|\S+', re.sub(r"(?<=\d)-(?=\d)", " -", row)))
        waiting = (waiting or curves) - count
        if waiting < 0 or (waiting and not wrapped):
            break
    if waiting:
        raise InputError(
            f"{name}, line {line}: the values do not match the {curves} curves of the ~Curve "
            "section, so columns would shift. Write the null value for a missing reading."
        )


def _numbers(curve: Any, source: str) -> Array:
    try:
        values = np.array(curve.data, float)
    except ValueError:
        raise InputError(
            f"{source}: the curve {printable(curve.mnemonic)} holds text. Replace it with numbers "
            "or the null value."
        ) from None
    return np.where((values > -999) & (values < 1e20), values, np.nan)


def _find(las: Any, quantity: str, chosen: str | None, source: str) -> Any:
    """The user's choice, or else the fullest curve with one of the usual names."""
    if chosen is not None:
        found = [curve for curve in las.curves if curve.mnemonic.upper() == chosen.upper()]
        if not found:
            names = printable(", ".join(curve.mnemonic for curve in las.curves))
            raise InputError(f"{source} has no curve {printable(chosen)}. Choose among {names}.")
        return found[0]
    readings = {
        curve.mnemonic: int((_numbers(curve, source) > 0).sum())
        for curve in las.curves
        if re.fullmatch(_NAMES[quantity], curve.mnemonic.upper())
        and not _NOT_THE_LOG.search(curve.mnemonic)
        and not re.search("(?i)shear", curve.descr)
    }
    if not any(readings.values()):
        return None
    best = las.curves[max(readings, key=lambda name: readings[name])]
    for other in (las.curves[name] for name, count in readings.items() if count):
        is_twin = other.original_mnemonic == best.original_mnemonic
        if is_twin and np.nanmax(
            np.abs(_numbers(other, source) - _numbers(best, source)), initial=0
        ):
            raise InputError(
                f"{source} has two different curves named {printable(best.original_mnemonic)}. "
                f"Choose {printable(best.mnemonic)} or {printable(other.mnemonic)} with "
                f"--{quantity} NAME."
            )
    return best


def _within(values: Array, bounds: tuple[float, float], curve: Any, source: str) -> Array:
    plausible = (values >= bounds[0]) & (values <= bounds[1])
    if 2 * plausible.sum() <= (values > 0).sum():
        raise InputError(
            f"{source}: in the unit {printable(curve.unit)!r}, most of {printable(curve.mnemonic)} "
            "is impossible for rock. Correct the unit in the ~Curve section."
        )
    return np.where(plausible, values, np.nan)


def _velocity(curve: Any, source: str) -> Array:
    values, unit = _numbers(curve, source), curve.unit.lower()
    values[~(values > 0)] = np.nan
    typical = float(np.median(values[values > 0])) if (values > 0).any() else 0.0
    if re.match(r"(km|m|ft?)/s", unit):
        velocity = values * {"k": 1000, "m": 1, "f": FOOT}[unit[0]]
    elif per := re.search(r"(?:/|sp)(f|m)", unit):
        velocity = 1e6 / values * (FOOT if per[1] == "f" else 1)
    elif typical < 130 or 210 < typical < 1000:
        velocity = 1e6 / values * (FOOT if typical < 130 else 1)
    else:
        raise InputError(
            f"{source}: {printable(curve.mnemonic)} has no known unit, and its values fit both "
            "feet and metres. Write us/ft, us/m or m/s for it in the ~Curve section."
        )
    return _within(velocity, _VELOCITIES, curve, source)


def _density(curve: Any, source: str) -> Array:
    """g/cm³ and kg/m³ are a thousand apart, so the values show the unit better than its label."""
    values = _numbers(curve, source)
    in_grams = 2 * ((values > 0) & (values < 20)).sum() > (values > 0).sum()
    return _within(values * (1000 if in_grams else 1), _DENSITIES, curve, source)


def _impedance(curve: Any, source: str) -> Array:
    values = _numbers(curve, source)
    typical = np.median(values[values > 0])
    scale = 1e6 if typical < 100 else 1 if typical > 1e5 else 1000
    scale *= FOOT if re.search(r"ft?/s", curve.unit.lower()) else 1
    return _within(values * scale, (1e6, 4e7), curve, source)


def _time(curve: Any, source: str) -> Array:
    values, unit = _numbers(curve, source), curve.unit.lower()
    in_seconds = unit in ("s", "sec") or (unit not in ("ms", "msec") and not (values > 20).any())
    one_way = curve.mnemonic.upper().startswith("OWT") or re.search("(?i)one.way", curve.descr)
    return values * (1000 if in_seconds else 1) * (2 if one_way else 1)


def read_logs(path: Path, well: Well | None = None, only_time: bool = False) -> Logs:
    """`well` may name the curves to use. A file given for its times need have no sound others."""
    las, source = _parse(path), label(path)
    if len(las.curves) < 2 or len(las.curves[0].data) < 2:
        raise InputError(f"{source} holds no curves with two or more readings. Check the file.")
    depth = _numbers(las.curves[0], source)
    order = np.argsort(depth, kind="stable")[: np.isfinite(depth).sum()]
    if len(order) < 2:
        raise InputError(f"{source}: its first curve holds no depths. Check the file.")
    unit = las.curves[0].unit or (las.well["STRT"].unit if "STRT" in las.well else "")
    metres = FOOT if unit.lower().startswith("f") else 1.0
    sonic, density, time = (well.sonic, well.density, well.time) if well else (None,) * 3
    found = {"time": _find(las, "time", time, source)}
    if not only_time:
        found["velocity"] = _find(las, "sonic", sonic, source)
        found["density"] = _find(las, "density", density, source)
        for substitute in ("velocity", "impedance"):
            if found["velocity"] is None:
                found[substitute] = _find(las, substitute, None, source)
    readers = {"velocity": _velocity, "density": _density, "time": _time, "impedance": _impedance}
    used = {key: curve for key, curve in found.items() if curve is not None}
    logs = {key: readers[key](curve, source)[order] for key, curve in used.items()}
    name = str(las.well["WELL"].value).strip() if "WELL" in las.well else ""
    return Logs(
        printable(name or path.stem),
        source,
        depth[order] * metres,
        metres,
        logs.get("velocity"),
        logs.get("density"),
        logs.get("impedance"),
        logs.get("time"),
        {key: printable(curve.mnemonic) for key, curve in used.items()},
    )
