"""The arguments that all functions share, and the settings and inputs that they come to."""

import difflib
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypedDict

import numpy as np
from msgspec.structs import replace
from numpy.typing import ArrayLike

from seisinv import limits
from seisinv.api.run_model import settings_of
from seisinv.api.saved_config import ConfigFiles
from seisinv.config.keys import all_keys
from seisinv.config.mending import value_at
from seisinv.config.parsing import parse_yaml
from seisinv.config.schema import ALTERNATIVES, Settings
from seisinv.config.settings import convert, flattened, override
from seisinv.config.values import unmasked
from seisinv.errors import ConfigError, InputError, printable
from seisinv.io.files import label, locate, read_text, require_files
from seisinv.model.model import Model

BREAK_EVEN = "decision.break_even in the config's unit"
"""The key of `--break-even`, until the config shows whether that is `decision.break_even_m`."""

_MOST_VALUES = 100

FilePath = str | os.PathLike[str]

Traces = FilePath | Sequence[FilePath] | ArrayLike
"""One or more files, or an array with a trace in each row; with `angles`, one for each stack."""

Config = FilePath | Mapping[str, Any] | Settings | Model | None
"""A YAML file, nested dicts (with arrays for files), or a result's `model` or `settings`."""


class Options(TypedDict, total=False):
    """Keyword arguments of every function. They override the config."""

    set: Mapping[str, Any]
    """Values by dotted key, such as `{"noise.variance": 0.1}`."""
    vary: Mapping[str, Iterable[Any]] | None
    """One dotted key and its values, such as `{"zones.prior": [0.1, 0.5]}`. The run is repeated for
    each, and the result is a `seisinv.results.varied.VariedResult`."""
    operator: FilePath | ArrayLike | None
    angles: Sequence[float | tuple[float, float]] | ArrayLike | None
    """In degrees: one for each stack, or the ranges to stack from one file of angle gathers."""
    seed: int | None
    trace: int | None
    """Counted from 1."""
    inline: int | tuple[int, int] | None
    crossline: int | tuple[int, int] | None
    out: FilePath | bool | None
    """A folder for the results, or `True` for one under `out/`. By default nothing is written."""
    figures: bool
    """By default, only with `out`. Without it, they come in `Result.figures`."""
    workers: int | None
    scheduler: str | None
    progress: Callable[[int, int], None] | None
    """Called with the traces done and their total."""
    command_line: Sequence[str]
    """The words that started the run, which its report shows. The command line gives them."""


def as_inputs(traces: Traces | None) -> list[Path | ArrayLike]:
    if traces is None:
        return []
    given: Any = [traces] if isinstance(traces, str | os.PathLike) else traces
    if (
        isinstance(given, Sequence)
        and given
        and all(isinstance(each, str | os.PathLike) for each in given)
    ):
        paths = [locate(Path(each)) for each in given]
        if config := next((path for path in paths if path.suffix in (".yaml", ".yml")), None):
            raise InputError(f"{label(config)} is a config, not traces. Put -c before it.")
        return list(paths)
    if isinstance(given, list | tuple):
        return [unmasked(given)]
    return [given]


def config_file(config: Config) -> Path | None:
    return locate(Path(config)) if isinstance(config, str | os.PathLike) else None


def require_files_or_suggest(paths: Mapping[str, Path]) -> None:
    """`require_files`, with the names nearby that the missing ones resemble."""
    try:
        require_files(paths)
    except InputError as error:
        near = [label(other) for path in paths.values() if (other := _near_file(path))]
        suggestion = f" Did you mean {' and '.join(near)}?" if near else ""
        raise InputError(f"{error}{suggestion}") from None


def _near_file(path: Path) -> Path | None:
    if path.exists():
        return None
    folders = [Path("data"), path.parent] if len(path.parts) == 1 else [path.parent]
    files = {each.name.lower(): each for folder in folders for each in folder.glob("*")}
    near = difflib.get_close_matches(path.name.lower(), files, 1, 0.72)
    return files[near[0]] if near else None


class Request(NamedTuple):
    """The settings of a run, and where they came from."""

    settings: Settings
    option_keys: list[str]
    """The keys that options gave a value."""
    config_files: ConfigFiles | None


def resolve(command: str, config: Config, own: Mapping[str, Any], options: Options) -> Request:
    """The config, then `set`, then the named options. `own` are a command's, by dotted key."""
    _require_known(options)
    files = None
    if path := config_file(config):
        require_files_or_suggest({"the config": path})
        values = parse_yaml(read_text(path, limits.CONFIG_BYTES), label(path))
        files = ConfigFiles(path, value_at(values, "run"))
        settings = convert(values, label(path), files.locate)
    elif isinstance(config, Model):
        settings = settings_of(config)
    else:
        settings = config if isinstance(config, Settings) else convert(config, "The config", locate)

    changes = _changes(settings, own, options)
    saved_by = value_at(settings.run, "command") or command
    if saved_by != command or _fixed_by(changes, settings.vary or ()):
        settings = replace(settings, vary=None)
    settings = override(settings, changes, lambda each: locate(each.expanduser()))
    if settings.vary:
        _require_variable(settings.vary, changes)
    return Request(settings, [key for key in changes if _is_given(changes[key])], files)


def _is_given(value: Any) -> bool:
    """Switching something off, or back to its default, asks for no effect."""
    return value is not None and value is not False


def _require_known(options: Options) -> None:
    known = [*Options.__annotations__]
    for name in sorted(options.keys() - set(known)):
        near = difflib.get_close_matches(name, known, 1)
        remedy = f"Did you mean {near[0]}?" if near else "A setting goes in set={KEY: VALUE}."
        if keys := [
            key for key in all_keys() if name in (key.replace(".", "_"), key.split(".")[-1])
        ]:
            remedy = f'As a setting, it is set={{"{keys[-1]}": VALUE}}.'
        raise TypeError(f"Unexpected keyword argument {name}. {remedy}")


def _changes(settings: Settings, own: Mapping[str, Any], options: Options) -> dict[str, Any]:
    """What the options say, by dotted key."""

    def span(lines: int | tuple[int, int] | None) -> Any:
        return lines if isinstance(lines, Sequence | None) else (lines, lines)

    assigned = options.get("set") or {}
    if not isinstance(assigned, Mapping):
        raise ConfigError('set is not a dict. Give one such as {"noise.variance": 0.1}.')
    named = {
        "operator": options.get("operator"),
        "angles": _angles(options.get("angles")),
        "seed": options.get("seed"),
        "select.trace": options.get("trace"),
        "select.inline": span(options.get("inline")),
        "select.crossline": span(options.get("crossline")),
        "vary": _listed(options.get("vary")),
        **own,
    }
    changes = dict(flattened(assigned))
    in_metres = changes.get("decision.break_even_m", settings.decision.break_even_m) is not None
    named["decision.break_even" + "_m" * in_metres] = named.pop(BREAK_EVEN, None)
    return changes | {key: value for key, value in named.items() if value is not None}


def _angles(given: Any) -> Any:
    """In a list, whether they came as one number, an array or any other iterable."""
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if given is None or isinstance(given, str):
        return given
    return list(given) if isinstance(given, Iterable) else [given]


def _listed(vary: Any) -> dict[str, list[Any]] | None:
    """The values in a list, whether they came as a range, an array or any other iterable."""
    if vary is None:
        return None
    if not isinstance(vary, Mapping) or not all(
        isinstance(each, Iterable) and not isinstance(each, str) for each in vary.values()
    ):
        raise ConfigError('vary needs a key and a list, such as {"zones.prior": [0.1, 0.5]}.')

    def plain(value: Any) -> Any:
        return unmasked(value).tolist() if isinstance(value, np.ndarray) else value

    return {
        key: [
            each if key in all_keys() and all_keys()[key].takes_files else plain(each)
            for each in values
        ]
        for key, values in vary.items()
    }


def _fixed_by(changes: Mapping[str, Any], keys: Iterable[str]) -> bool:
    """Whether an option sets one of these keys, or its alternative."""
    same = {*keys, *(each for pair in ALTERNATIVES if {*keys} & {*pair} for each in pair)}
    return any(changes.get(key) is not None for key in same)


def _require_variable(vary: Mapping[str, list[Any]], changes: Mapping[str, Any]) -> None:
    if len(vary) > 1:
        raise ConfigError(f"--vary takes one key, not {printable(' and '.join(vary))}. Run each.")
    ((key, values),) = vary.items()
    name = f"--vary {printable(key)}"
    if not values:
        raise ConfigError(f"{name} has no values. Give them as KEY=a,b,c.")
    if key.partition(".")[0] in ("vary", "run", "title", "note"):
        raise ConfigError(f"{name}: it changes no result. Choose another of `seisinv keys`.")
    if key in ("operator", "wavelet") and any(each is None for each in values):
        raise ConfigError(f"{name}: a value is null. Give the {key} for each run.")
    limits.require_within(len(values), _MOST_VALUES, f"{name}: values", "Give fewer.")
    if _fixed_by(changes, vary):
        raise ConfigError(f"{name}: another option gives it a single value. Leave out one of them.")
