"""The arguments that all functions share, and the settings and inputs that they come to."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypedDict

from numpy.typing import ArrayLike

from seisinv import limits
from seisinv.config.parsing import parse_yaml
from seisinv.config.schema import Settings
from seisinv.config.settings import convert, override
from seisinv.io.files import label, locate, read_text, require_files

FilePath = str | os.PathLike[str]

Traces = FilePath | Sequence[FilePath] | ArrayLike
"""One or more files, or an array with a trace in each row."""

Config = FilePath | Mapping[str, Any] | Settings | None
"""A YAML file, the same as nested dicts (with arrays for files), or a result's `settings`."""


class Options(TypedDict, total=False):
    """Keyword arguments of every function. They override the config."""

    set: Mapping[str, Any]
    """Values by dotted key, such as `{"noise.variance": 0.1}`."""
    operator: FilePath | ArrayLike | None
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
        return [locate(Path(each)) for each in given]
    return [given]


def config_file(config: Config) -> Path | None:
    return locate(Path(config)) if isinstance(config, str | os.PathLike) else None


def resolve_settings(config: Config, own: Mapping[str, Any], options: Options) -> Settings:
    """The config, then `set`, then the named options. `own` are a command's, by dotted key."""
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"Unexpected keyword arguments: {', '.join(sorted(unknown))}")
    if path := config_file(config):
        require_files({"the config": path})
        values = parse_yaml(read_text(path, limits.CONFIG_BYTES), label(path))
        settings = convert(values, label(path), lambda each: path.parent / each.expanduser())
    else:
        settings = config if isinstance(config, Settings) else convert(config, "The config", locate)

    def span(lines: int | tuple[int, int] | None) -> Any:
        return lines if isinstance(lines, Sequence | None) else (lines, lines)

    named = {
        "operator": options.get("operator"),
        "seed": options.get("seed"),
        "select.trace": options.get("trace"),
        "select.inline": span(options.get("inline")),
        "select.crossline": span(options.get("crossline")),
        **own,
    }
    changes = {**options.get("set", {}), **{k: v for k, v in named.items() if v is not None}}
    return override(settings, changes, lambda each: locate(each.expanduser()))
