"""A SEG-Y file as a `TraceFile`: which traces are live, and their times and places."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from seisinv.config.files import Axis, FloatFormat, Segy
from seisinv.core.arrays import Array, Mask
from seisinv.errors import ConfigError, InputError, printable
from seisinv.io.files import label
from seisinv.io.segy import floats, text
from seisinv.io.segy.coordinates import find_coordinates, find_unit
from seisinv.io.segy.fields import (
    COORDINATES,
    LINES,
    STANDARD,
    TIME_SCALARS,
    Field,
    Pair,
    scaled,
)
from seisinv.io.segy.gathers import Gathers
from seisinv.io.segy.layout import (
    IBM,
    IEEE,
    SAMPLE_FORMATS,
    FileHeader,
    locate_traces,
    read_file_header,
)
from seisinv.io.segy.lines import (
    Numbering,
    evidence_of_gathers,
    find_numbering,
    require_distinct_lines,
)
from seisinv.io.segy.store import Placement, SegyStore, compact, distinct, spread_rows
from seisinv.io.traces import Headers, TraceFile

_NOT_SEISMIC = [*range(2, 11), *range(18, 23)]
"""Trace codes: dead, dummy, and auxiliary channels such as the time break and the sweep."""
_DEPTH_CODE = 25
_AS_RECORDED = 1
_FLOAT_CODES: dict[FloatFormat, int] = {"ibm": IBM, "ieee": IEEE}
_LARGEST_WEIGHT = 64
"""Byte 169 holds something other than an exponent of two if it exceeds this."""


def open_segy(path: Path, settings: Segy, axis: Axis) -> TraceFile:
    """A file that must be stacked."""
    found = open_stack_or_gathers(path, settings, axis)
    if isinstance(found, Gathers):
        raise found.refusal()
    return found


def open_stack_or_gathers(path: Path, settings: Segy, axis: Axis) -> TraceFile | Gathers:
    """Read the headers of every trace, and check the format on the samples of a few."""
    name = label(path)
    header = read_file_header(path)
    format_code = header.format_code
    if settings.sample_format and format_code in _FLOAT_CODES.values():
        format_code = _FLOAT_CODES[settings.sample_format]
    store = locate_traces(path, header, format_code)
    wanted = _wanted_fields(settings)
    displaced = _displaced_fields(wanted, settings)
    fields = store.scan({key: field for key, field in wanted.items() if key not in displaced})
    fields |= dict.fromkeys(displaced, np.broadcast_to(np.int32(0), store.count))

    dead = np.broadcast_to(np.isin(compact(fields["kind"]), _NOT_SEISMIC), store.count).copy()
    live = dead if dead.all() else ~dead  # With no live trace, all still describe the file.
    _require_one_length(name, header, store, fields, live)
    numbering = find_numbering(store, fields, live)
    if numbering is not None:
        dead, live = dead | numbering.padding, live & ~numbering.padding
    evidence = not settings.stacked and evidence_of_gathers(fields, live, numbering, header.sorting)
    if evidence:
        inline, crossline = (fields[key].astype(np.int32) for key in ("inline", "crossline"))
        numbering = Numbering(inline, crossline, dead, by_cdp=False)
    elif numbering is None:
        require_distinct_lines(name, fields, live, settings)
    if settings.domain is None:
        _require_time_domain(name, header, distinct(fields["kind"], live))
    if settings.sample_format is None:
        _require_stated_floats(name, header, store, live)

    coordinates = find_coordinates(name, fields, live, settings)
    unit = find_unit(header, fields, live, coordinates, settings)
    by_cdp = numbering is not None and numbering.by_cdp
    placement = Placement(
        lines=Pair(settings.inline_byte, settings.crossline_byte),
        by_cdp=by_cdp,
        coordinates=coordinates.pair,
        coordinate_format=coordinates.format,
        unit=unit.stated,
        reference_system=text.reference_system(header.text, unit.stated),
        displaced=tuple(key for key in displaced if key in STANDARD),
    )
    if numbering is None or by_cdp:
        placement = replace(placement, lines=None)
    is_weighted = _is_weighted(store, distinct(fields["weight"], live))
    store = replace(store, is_weighted=is_weighted, placement=placement)
    endian = "big" if store.order == ">" else "little"
    file = TraceFile(
        name=printable(path.stem),
        source=name,
        path=path,
        store=store,
        count=store.count,
        samples=store.samples,
        start_ms=_starts(fields, live),
        step_ms=_interval(name, header, distinct(fields["interval"], live), axis),
        inline=None if numbering is None else numbering.inline,
        crossline=None if numbering is None else numbering.crossline,
        x=coordinates.x,
        y=coordinates.y,
        metres_per_unit=unit.metres,
        marked_dead=dead,
        states_times=True,
        segy=Headers(store),
        facts={
            "format": f"SEG-Y, {SAMPLE_FORMATS[format_code].name}, {endian}-endian",
            "line_numbers": placement.where_numbered,
            "coordinates": coordinates.found_at,
            "coordinate_unit": unit.stated,
        },
    )
    if evidence:
        offsets = np.round(fields["offset"] * settings.angle_scale, 6)
        return Gathers(file, offsets, fields["cdp"].astype(np.int32), evidence)
    return file


def _wanted_fields(settings: Segy) -> dict[str, Field]:
    return STANDARD | {
        "inline": Field(settings.inline_byte),
        "crossline": Field(settings.crossline_byte),
        "x": Field(settings.x_byte),
        "y": Field(settings.y_byte),
        "offset": Field(settings.angle_byte, "i2" if 89 <= settings.angle_byte < 181 else "i4"),
    }


def _displaced_fields(wanted: dict[str, Field], settings: Segy) -> list[str]:
    """The fields that count as unset, because the settings give their bytes another meaning."""
    lines = Pair(settings.inline_byte, settings.crossline_byte)
    coordinates = Pair(settings.x_byte, settings.y_byte)
    displaced = [
        key for key in STANDARD if lines.covers(wanted[key]) or coordinates.covers(wanted[key])
    ]
    if "source_x" in displaced or "source_y" in displaced:
        displaced += ["source_x", "source_y"]
    if lines.overlaps(coordinates):
        if coordinates != COORDINATES and lines != LINES:
            raise ConfigError(
                f"segy.inline_byte and segy.crossline_byte give {lines}, and segy.x_byte and "
                f"segy.y_byte give {coordinates}. Each field takes four bytes, so they overlap: "
                "correct one pair."
            )
        displaced += ["x", "y"] if coordinates == COORDINATES else ["inline", "crossline"]
    # A line numbered by CDP alone is still found when a setting points at byte 21.
    return [key for key in dict.fromkeys(displaced) if key != "cdp"]


def _require_one_length(
    name: str, header: FileHeader, store: SegyStore, fields: dict[str, NDArray[Any]], live: Mask
) -> None:
    """One wrong count in every trace is harmless: cropping often leaves the old one."""
    counts = fields["samples"]
    if len(set(distinct(counts, live)) - {0}) < 2:
        return
    # After a trace of another length, samples are taken for headers and the interval varies too.
    is_aligned = len(distinct(fields["interval"], live)) == 1
    if header.fixed_length and header.samples == store.samples and is_aligned:
        return
    odd = int((live & (counts != 0) & (counts != store.samples)).argmax())
    raise InputError(
        f"{name}: its traces differ in length. Trace {odd + 1} states {counts[odd]} samples, and "
        f"the file {store.samples}. Export it again with one length for all."
    )


def _require_time_domain(name: str, header: FileHeader, kinds: list[int]) -> None:
    evidence = None
    if _DEPTH_CODE in kinds:
        evidence = f"its traces have code {_DEPTH_CODE}"
    elif statement := text.depth_statement(header.text):
        evidence = f"its text header says {statement!r}"
    if evidence:
        raise InputError(
            f"{name} is in depth, not time: {evidence}. Convert it to two-way time or, if it is "
            "in time, use --set segy.domain=time."
        )


def _require_stated_floats(name: str, header: FileHeader, store: SegyStore, live: Mask) -> None:
    stated = next((kind for kind, code in _FLOAT_CODES.items() if code == header.format_code), None)
    # Recorders, unlike processing software, may leave IBM floats unnormalised.
    is_lone_field_trace = header.sorting == _AS_RECORDED and store.count == 1
    if stated is None or is_lone_field_trace:
        return
    rows = spread_rows(live, max(4, 4000 // store.samples))
    words = store.raw(rows).view(f"{store.order}i4").astype(np.int32)
    if floats.contradicts(words, stated):
        other = "ieee" if stated == "ibm" else "ibm"
        raise InputError(
            f"{name}: its format code, {header.format_code}, says {stated.upper()} floats, but its "
            f"samples look like {other.upper()} floats. Say which with "
            f"--set segy.sample_format={other} or --set segy.sample_format={stated}."
        )


def _is_weighted(store: SegyStore, weights: list[int]) -> bool:
    """Floats need no weight, and the programs that write them leave stale ones."""
    holds_integers = np.dtype(store.sample_type).kind in "iu" and not store.is_ibm
    return holds_integers and 0 < max(map(abs, weights)) <= _LARGEST_WEIGHT


def _starts(fields: dict[str, NDArray[Any]], live: Mask) -> Array:
    """In ms. A dead trace starts with the first live one, whatever its header says."""
    scalar = compact(fields["time_scalar"])
    starts = scaled(compact(fields["delay"]), scalar * np.isin(scalar, TIME_SCALARS))
    if len(starts) > 1:
        starts[~live] = starts[live.argmax()]
    return starts if np.ptp(starts) else np.broadcast_to(starts[0], len(live))


def _interval(name: str, header: FileHeader, in_traces: list[int], axis: Axis) -> float:
    """In ms."""
    if header.overrules_traces:
        return header.interval_us / 1000
    stated = sorted({header.interval_us, *in_traces} - {0})
    if len(stated) == 1:
        return stated[0] / 1000
    if axis.step_ms is not None:
        return axis.step_ms
    found = " and ".join(f"{value / 1000:g} ms" for value in stated[:3])
    cause = f"disagree on the sample interval ({found})" if stated else "give no sample interval"
    raise InputError(f"{name}: the headers {cause}. State it with --set axis.step_ms=VALUE.")
