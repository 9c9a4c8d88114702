"""Choosing a run's folder, and saving its result there."""

import os
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from seisinv.api.saved_config import config_text
from seisinv.config.schema import Settings
from seisinv.errors import OutputError, printable
from seisinv.helper import Helper
from seisinv.io.files import STANDARD_INPUT, label
from seisinv.io.records import Columns, csv_files, csv_pieces
from seisinv.io.runs.folder import CONFIG, SUMMARY, Manifest, OutputFolder, read_manifest
from seisinv.io.runs.manifest import relative_path
from seisinv.model.inputs import Inputs
from seisinv.present.drawing import Png, as_shown, pngs
from seisinv.results.base import Result, is_few
from seisinv.results.tools import SynthResult
from seisinv.results.varied import has_succeeded
from seisinv.survey.blocks import file_name

_NAMED_FILES = 4
_MOST_VALUES_SENT = 4_000_000
"""To a helper, where they take memory a second time."""


def input_name(given: object) -> str:
    if not isinstance(given, Path):
        return "array"
    return "-" if given == STANDARD_INPUT else printable(given.resolve())


def default_folder(
    command: str, inputs: Inputs, settings: Settings, protected: list[Path]
) -> OutputFolder:
    """`out/INPUT-COMMAND`, marked further if that holds results for other inputs, or an input."""
    stems = [each.stem if isinstance(each, Path) else "array" for each in inputs]
    words = ["+".join("stdin" if stem == "-" else stem for stem in stems[:3]), command]
    for key in ("trace", "inline", "crossline"):
        if (chosen := getattr(settings.select, key)) is not None:
            words.append(key + "_".join(map(str, dict.fromkeys(np.ravel(chosen).tolist()))))
    words += settings.vary or ()
    path = Path("out", "-".join(file_name(word) for word in words if word))
    earlier, marking = read_manifest(path), [each for each in inputs if isinstance(each, Path)]
    if earlier is None or earlier.inputs == [input_name(each) for each in inputs]:
        try:
            return OutputFolder(path, command, protected)
        except OutputError:
            marking += protected
    mark = zlib.crc32(os.fsencode("\n".join(relative_path(each, Path()) for each in marking)))
    return OutputFolder(path.with_name(f"{path.name}-{mark:08x}"), command, protected)


def _values_in(result: Result) -> int:
    details = result.details if result.is_shown_by_trace else []
    groups = [group for each in details for group in (each.arrays, *each.tables.values())]
    in_details = sum(np.size(values) for group in groups for values in group.values())
    return len(result) * len(result.fields) + in_details


def _start_tables(
    result: Result, folder: OutputFolder, helper: Helper | None
) -> Callable[[], dict[str, bytes]]:
    tables: dict[str, list[Columns]] = {}
    if is_few(len(result)):
        tables[SUMMARY] = list(result.store)
    elif not folder.has(SUMMARY):
        for text in csv_pieces(result.store):
            folder.append(SUMMARY, text)
    if result.is_shown_by_trace:
        tables |= {f"{name}.csv": [table] for name, table in result.tables.items()}
    texts = partial(csv_files, tables)
    return helper.start(texts) if helper else texts


def save(
    result: Result, folder: OutputFolder, manifest: Manifest, draws: bool, helper: Helper | None
) -> None:
    """The helper draws the figures or, with none to draw, spells the tables of a short run."""
    if helper and _values_in(result) > _MOST_VALUES_SENT:
        helper = None
    figures: Callable[[], list[Png]] = partial(pngs, result) if draws else list
    if helper and draws:
        figures = helper.start(partial(pngs, as_shown(result)))
    tables = _start_tables(result, folder, helper if is_few(len(result)) and not draws else None)
    if isinstance(result, SynthResult):
        manifest.settings = result.config_text
    elif has_succeeded(result):
        manifest.settings = config_text(result.settings, folder, manifest.command, manifest.inputs)
    if manifest.settings:
        folder.append(CONFIG, manifest.settings.encode())
    for name, text in tables().items():
        folder.append(name, text)
    for png in figures():
        folder.append(png.name, png.content)
        manifest.figures[png.name] = png.caption
    manifest.title, manifest.note = result.settings.title, result.settings.note
    manifest.findings, manifest.warnings = result.findings, list(result.warnings)
    manifest.digest = result.digest
    if not has_succeeded(result) and folder.spare_success():
        result.warnings.append(f"The earlier model in {label(folder.path.parent)} is unchanged.")
    if kept := folder.commit(manifest):
        names = ", ".join(label(path) for path in kept[:_NAMED_FILES])
        more = f" and {len(kept) - _NAMED_FILES} more" if kept[_NAMED_FILES:] else ""
        result.warnings.append(
            f"Earlier files that were edited, or may have been, are kept as {names}{more}."
        )
    result.folder = folder.path
