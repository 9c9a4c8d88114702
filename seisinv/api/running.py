"""What surrounds every workflow: checking inputs, putting the result in words, and saving it."""

import os
import zlib
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from seisinv import __version__
from seisinv.api.arguments import Config, Options, Traces, as_inputs, config_file, resolve_settings
from seisinv.config.parsing import format_yaml
from seisinv.config.schema import Settings
from seisinv.config.settings import named_files, to_plain
from seisinv.config.values import Source
from seisinv.config.version import FORMAT_VERSION
from seisinv.engine.execution import Execution
from seisinv.engine.run import Context
from seisinv.errors import InputError, OutputError, printable
from seisinv.io.files import STANDARD_INPUT, require_files
from seisinv.io.folder import CONFIG, SUMMARY, Manifest, OutputFolder, read_manifest
from seisinv.io.records import csv_bytes
from seisinv.model.inputs import Inputs
from seisinv.model.operator_file import with_operator
from seisinv.present import words
from seisinv.results.base import Result
from seisinv.results.calibration import Calibration
from seisinv.results.tools import SynthResult
from seisinv.survey.blocks import file_name

_R = TypeVar("_R", bound=Result)

_WITHOUT_MODEL = ("calibrate", "info", "synth")
_WITHOUT_TRACES = ("simulate", "svd", "synth")


def execute(
    command: str,
    workflow: Callable[[Inputs, Settings, Context], _R],
    traces: Traces | None,
    config: Config,
    own: Mapping[str, Any],
    options: Options,
) -> _R:
    """Run a workflow. `own` holds the command's own options, by dotted key."""
    settings, inputs = resolve_settings(config, own, options), as_inputs(traces)
    if not inputs and command not in _WITHOUT_TRACES:
        raise InputError(f"{command} needs traces. Give a file or an array.")
    paths = [each for each in inputs if isinstance(each, Path)]
    files = {
        f"input {n}" if len(paths) > 1 else "the input": path for n, path in enumerate(paths, 1)
    }
    named = named_files(settings) if command != "info" else {}
    require_files(
        files | {k: p for k, p in named.items() if command == "calibrate" or "wells" not in k}
    )
    if command not in _WITHOUT_MODEL:
        settings = with_operator(settings, paths)
    execution = Execution(options.get("workers"), options.get("scheduler"), options.get("progress"))

    names = [_input_name(each) for each in inputs]
    protected = [*paths, *named_files(settings).values(), *filter(None, [config_file(config)])]
    out = options.get("out")
    folder = None
    if out is True:
        folder = _default_folder(command, inputs, names, settings, protected)
    elif out:
        folder = OutputFolder(Path(out), protected)
    context = Context(folder, execution, options.get("figures", folder is not None))
    with folder or nullcontext():
        result = workflow(inputs, settings, context)
        result.findings, result.warnings = words.findings(result), words.warnings(result)
        manifest = Manifest(product="seisinv", command=command, inputs=names)
        manifest.command_line = [printable(word) for word in options.get("command_line", ())]
        if context.wants_figures:
            _draw(result, folder, manifest)
        if folder:
            _save(result, folder, manifest)
    return result


def _input_name(given: object) -> str:
    if not isinstance(given, Path):
        return "array"
    return "-" if given == STANDARD_INPUT else printable(given.resolve())


def _default_folder(
    command: str, inputs: Inputs, names: list[str], settings: Settings, protected: list[Path]
) -> OutputFolder:
    """`out/INPUT-COMMAND`, marked further if that holds results for other inputs, or an input."""
    stems = [each.stem if isinstance(each, Path) else "array" for each in inputs]
    words = ["+".join("stdin" if stem == "-" else stem for stem in stems[:3]), command]
    for key in ("trace", "inline", "crossline"):
        if (chosen := getattr(settings.select, key)) is not None:
            words.append(key + "_".join(map(str, dict.fromkeys(np.ravel(chosen).tolist()))))
    path = Path("out", "-".join(file_name(word) for word in words if word))
    earlier = read_manifest(path)
    if earlier is None or earlier.inputs == names:
        try:
            return OutputFolder(path, protected)
        except OutputError:
            names = [*names, *map(str, protected)]
    mark = zlib.crc32(os.fsencode("\n".join(names)))
    return OutputFolder(path.with_name(f"{path.name}-{mark:08x}"), protected)


def _draw(result: Result, folder: OutputFolder | None, manifest: Manifest) -> None:
    from seisinv.present.figures import draw

    for picture in draw(result):
        if folder is None:
            result.figures[picture.name] = picture.figure
        else:
            picture.save(folder.new_file(f"{picture.name}.png"))
            manifest.figures[f"{picture.name}.png"] = picture.caption


def _save(result: Result, folder: OutputFolder, manifest: Manifest) -> None:
    if not folder.has(SUMMARY):
        folder.append(SUMMARY, csv_bytes(next(iter(result.store))))
    if result.is_shown_by_trace:
        for name, table in result.tables.items():
            folder.append(f"{name}.csv", csv_bytes(table))
    if isinstance(result, SynthResult):
        manifest.settings = result.config_text
    elif not isinstance(result, Calibration) or result.has_model:
        manifest.settings = _config_text(result, folder, manifest)
    if manifest.settings:
        folder.append(CONFIG, manifest.settings.encode())
    manifest.title, manifest.note = result.settings.title, result.settings.note
    manifest.findings, manifest.warnings = result.findings, result.warnings
    manifest.digest = result.digest
    folder.commit(manifest)
    result.folder = folder.path


def _config_text(result: Result, folder: OutputFolder, manifest: Manifest) -> str:
    """The resolved settings. Arrays become files beside them, and other files get full paths."""

    def store(key: str, source: Source) -> Any:
        if source.path:
            return str(source.path.resolve())
        if isinstance(source.value, float):
            return source.value
        name = {"wavelet.file": "wavelet", "prior.mean": "background"}.get(key, key) + ".txt"
        np.savetxt(folder.new_file(name), source.value.reshape(len(source.value), -1), fmt="%s")
        return name

    values = to_plain(result.settings, store)
    values["run"] = {
        "format": FORMAT_VERSION,
        "version": __version__,
        "command": manifest.command,
        "inputs": manifest.inputs,
    }
    return format_yaml(values)
