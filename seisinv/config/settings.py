"""Settings from a config and the options that override it, and back to plain values."""

import difflib
import os
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from seisinv.config.schema import ALTERNATIVES, Settings, Wavelet
from seisinv.config.values import Source
from seisinv.config.version import FORMAT_VERSION
from seisinv.config.wells import Well
from seisinv.errors import ConfigError, printable

Locate = Callable[[Path], Path]
"""Turns a path as the user wrote it into the file that it means."""


def convert(values: Any, source: str, locate: Locate) -> Settings:
    """Validate nested plain values."""

    def as_source(kind: type, value: Any) -> Source:
        if isinstance(value, Source):
            return value
        if isinstance(value, str | os.PathLike):
            return Source(locate(Path(value)))
        if isinstance(value, bool | dict):
            raise TypeError("Expected a file name or numbers")
        numbers = np.array(value, dtype=float)
        if numbers.ndim == 0 and not abs(numbers) < 1e60:
            raise ValueError("Expected a finite number")
        return Source(numbers if numbers.ndim else float(numbers))

    values = _plain(values or {})
    saved_by = _get(values, "run.format")
    if isinstance(saved_by, int) and saved_by > FORMAT_VERSION:
        raise ConfigError(f"{source} was saved by a later seisinv. Upgrade seisinv to use it.")
    try:
        settings = msgspec.convert(values, Settings, strict=False, dec_hook=as_source)
    except msgspec.ValidationError as error:
        raise ConfigError(f"{source}: {_explain(str(error), values)}") from None
    for one, other in ALTERNATIVES:
        if _get(values, one) is not None and _get(values, other) is not None:
            raise ConfigError(f"{source}: {one} and {other} are both given. Keep one of them.")
    return settings


def override(settings: Settings, changes: Mapping[str, Any], locate: Locate) -> Settings:
    """Replace the values at dotted keys. A `None` restores the default."""
    values = to_plain(settings, lambda key, source: source)
    flat = dict(_flattened(changes))
    for pair in ALTERNATIVES:
        for given, replaced in (pair, pair[::-1]):
            if any(f"{key}.".startswith(f"{given}.") and flat[key] is not None for key in flat):
                _set(values, replaced, None)
    for key, value in flat.items():
        _set(values, key, value)
    return convert(values, "Options", locate)


def to_plain(settings: Settings, store: Callable[[str, Source], Any]) -> dict[str, Any]:
    """Nested plain values, with each source as `store(key, source)` gives it."""

    def plain(value: Any, key: str) -> Any:
        if isinstance(value, Source):
            return store(key, value)
        if isinstance(value, msgspec.Struct):
            names = zip(value.__struct_encode_fields__, msgspec.structs.astuple(value), strict=True)
            items = ((name, plain(item, f"{key}.{name}".lstrip("."))) for name, item in names)
            return {name: item for name, item in items if not _is_unset(item)}
        if isinstance(value, list | tuple):
            return [plain(item, f"{key}.{number}") for number, item in enumerate(value, start=1)]
        return (
            int(value)
            if isinstance(value, float) and abs(value) < 1e9 and value % 1 == 0
            else value
        )

    return plain(settings, "")


def named_files(settings: Settings) -> dict[str, Path]:
    """The files that the settings refer to, by key."""
    sources: dict[str, Source] = {}
    to_plain(settings, sources.setdefault)
    return {key: source.path for key, source in sources.items() if source.path}


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, dict | list) and not value)


def _plain(value: Any) -> Any:
    """Without the known keys that are left empty, and with numpy's scalars as Python's."""
    if isinstance(value, Mapping):
        known = {key.rpartition(".")[2] for key in all_keys()}
        return {
            key: _plain(item) for key, item in value.items() if item is not None or key not in known
        }
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _get(values: Any, key: str) -> Any:
    for part in key.split("."):
        values = values.get(part) if isinstance(values, dict) else None
    return values


def _set(values: dict[str, Any], key: str, value: Any) -> None:
    *sections, last = key.split(".")
    for section in sections:
        if not isinstance(values.get(section), dict):
            if value is None and section in Settings.__struct_fields__:
                return
            values[section] = {}
        values = values[section]
    values[last] = value


@cache
def all_keys() -> list[str]:
    """Every dotted key that a config may hold."""
    keys = [f"calibration.wells.{name}" for name in Well.__struct_encode_fields__]
    for name, default in msgspec.structs.asdict(Settings(wavelet=Wavelet())).items():
        keys += [
            name,
            *(f"{name}.{key}" for key in getattr(default, "__struct_encode_fields__", ())),
        ]
    return keys


def _explain(message: str, values: Any) -> str:
    """msgspec's complaint in the config's own terms."""
    cause, _, place = message.partition(" - at `")
    key = re.sub(r"^.*\$\.?|\[\d+\]|`", "", place)
    if unknown := re.match(r"Object contains unknown field `(.*)`", cause, re.DOTALL):
        key = f"{key}.{unknown[1]}".lstrip(".")
        known = all_keys()
        near = difflib.get_close_matches(key, known, 1, 0.8)
        near = near or [each for each in known if each.endswith(f".{unknown[1]}")]
        near = near or difflib.get_close_matches(key, known, 1, 0.6)
        remedy = f"Did you mean {' or '.join(near)}?" if near else "Remove it."
        if key in known:
            remedy = "In a file, indent the key under its section instead of joining them by a dot."
        return f"unknown key {printable(key)}. {remedy}"
    value = _get(values, key) if key else values
    shown = "" if value is None else f" is {printable(repr(value))[:60]}"
    cause = printable(cause).replace("`", "").replace(" | null", "").replace("float", "a number")
    cause = cause.replace("array", "a list like [a, b]").replace("object", "`key: value` lines")
    if place.startswith("key"):
        return (
            f"{key or 'the config'} has a number for a key. Write decimals with a point, not a "
            "comma."
        )
    if "enum" in cause:
        cause = f"Expected {_choices(key)}"
    return f"{key or 'the config'}{shown}. {cause}. Correct that value."


def _choices(key: str) -> str:
    """The words that a key accepts."""
    kinds: list[Any] = [msgspec.inspect.type_info(Settings)]
    parts = key.split(".")
    words: list[str] = []
    while kinds:
        kind = kinds.pop()
        words += getattr(kind, "values", ())
        kinds += [*getattr(kind, "types", ()), *filter(None, [getattr(kind, "item_type", None)])]
        if hasattr(kind, "fields"):
            name = parts.pop(0)
            kinds += [each.type for each in kind.fields if each.encode_name == name]
    return "one of " + ", ".join(words)
