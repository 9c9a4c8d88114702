"""What surrounds every workflow: checking inputs, putting the result in words, and saving it."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast

from msgspec.structs import replace

from seisinv.api.arguments import (
    Config,
    Options,
    Traces,
    as_inputs,
    config_file,
    require_files_or_suggest,
    resolve,
)
from seisinv.api.relevance import Run, unused_settings, why_not_varied
from seisinv.api.run_model import with_settings
from seisinv.api.saving import default_folder, input_name, save
from seisinv.config.schema import Settings
from seisinv.config.settings import named_files
from seisinv.engine.execution import Execution
from seisinv.engine.run import Context
from seisinv.errors import ConfigError, InputError, printable
from seisinv.io.runs.folder import Manifest, OutputFolder
from seisinv.model.inputs import Inputs
from seisinv.model.operator_file import with_operator
from seisinv.present import words
from seisinv.results.base import Result
from seisinv.results.inversion import Inversion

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
    """Run a workflow. `own` holds the command's own options, by dotted key.

    With `vary`, the result is a `VariedResult` in place of the workflow's own kind.
    """
    request, inputs = resolve(command, config, own, options), as_inputs(traces)
    paths = [each for each in inputs if isinstance(each, Path)]
    if not inputs and command not in _WITHOUT_TRACES:
        raise InputError(f"{command} needs traces. Give a file or an array.")
    settings = request.settings
    _require_files(command, paths, settings)
    runs = _runs(command, settings, inputs)
    notes = list(unused_settings(runs, request.option_keys))
    if settings.vary and (reason := why_not_varied(next(iter(settings.vary)), runs)):
        if "vary" in request.option_keys:
            raise ConfigError(f"--vary: {reason}")
        notes.append(f"The config's `vary` is left out: {reason}")
        settings = replace(settings, vary=None)
    if command not in _WITHOUT_MODEL and not _varies_operator(settings):
        settings = with_operator(settings, paths)
    used = [*paths, *named_files(settings).values()]
    if request.config_files:
        notes += request.config_files.changes(used)
    execution = Execution(options.get("workers"), options.get("scheduler"), options.get("progress"))
    if not inputs and command != "synth" and (execution.workers or execution.scheduler):
        notes.append("--workers and --scheduler have no effect without traces.")

    protected, out = [*used, *filter(None, [config_file(config)])], options.get("out")
    folder = None
    if out is True:
        folder = default_folder(command, inputs, settings, protected)
    elif out:
        folder = OutputFolder(Path(out), command, protected)
    manifest = Manifest(
        product="seisinv",
        command=command,
        command_line=[printable(word) for word in options.get("command_line", ())],
        inputs=[input_name(each) for each in inputs],
    )
    with folder or nullcontext():
        with execution.connected() as connected:
            context = Context(folder, connected, options.get("figures", folder is not None))
            result = _worded(command, workflow, inputs, settings, context)
        result.warnings = [*notes, *result.warnings]
        if folder:
            save(result, folder, manifest, context.wants_figures)
        elif context.wants_figures:
            from seisinv.present import figures

            result.figures = {each.name: each.figure for each in figures.draw(result)}
    if isinstance(result, Inversion):
        result.model = with_settings(result.model, result.settings)
    return cast(_R, result)


def _require_files(command: str, paths: list[Path], settings: Settings) -> None:
    files = {
        f"input {n}" if len(paths) > 1 else "the input": path for n, path in enumerate(paths, 1)
    }
    named = named_files(settings) if command != "info" else {}
    require_files_or_suggest(
        files | {k: p for k, p in named.items() if command == "calibrate" or "wells" not in k}
    )


def _varies_operator(settings: Settings) -> bool:
    return any(key.startswith(("operator", "wavelet")) for key in settings.vary or ())


def _runs(command: str, settings: Settings, inputs: Inputs) -> list[Run]:
    """One for each varied value, all of which are thus checked before any is run."""
    if not settings.vary:
        return [Run(command, settings, inputs)]
    from seisinv.api.varying import with_value

    ((key, values),) = settings.vary.items()
    return [Run(command, with_value(settings, key, each), inputs) for each in values]


def _worded(
    command: str,
    workflow: Callable[[Inputs, Settings, Context], Result],
    inputs: Inputs,
    settings: Settings,
    context: Context,
) -> Result:
    if not settings.vary:
        result = workflow(inputs, settings, context)
        result.findings, result.warnings = words.findings(result), words.warnings(result)
        return result
    from seisinv.api.varying import run_varied
    from seisinv.present.words.varied import findings, warnings

    varied = run_varied(command, workflow, inputs, settings, context)
    varied.findings, varied.warnings = findings(varied), warnings(varied)
    if command == "calibrate" and context.folder and varied.has_model:
        varied.findings.append("The model for the Nth value is in value-N.config.yaml.")
    return varied
