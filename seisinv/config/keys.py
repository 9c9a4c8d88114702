"""The dotted keys that a config may hold, read off the types of the settings."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import msgspec
from msgspec import inspect

from seisinv.config.schema import Settings
from seisinv.config.values import Source


class Key(NamedTuple):
    kinds: list[Any]
    """msgspec's description of each type that the value, or an item of it, may have."""
    default: Any
    section: type
    """The class that has the key as a field."""
    field: str

    @property
    def words(self) -> list[str]:
        return [word for kind in self.kinds for word in getattr(kind, "values", ())]

    @property
    def takes_files(self) -> bool:
        return any(getattr(kind, "cls", None) is Source for kind in self.kinds)

    @property
    def is_section(self) -> bool:
        return isinstance(self.kinds[0], inspect.StructType)

    @property
    def is_continuous(self) -> bool:
        """Whether a number between two of its values is a value too."""
        return self.takes_files or any(isinstance(each, inspect.FloatType) for each in self.kinds)


def _kinds(kind: Any) -> Iterator[Any]:
    if isinstance(kind, inspect.UnionType):
        for each in kind.types:
            yield from _kinds(each)
        return
    yield kind
    if inner := getattr(kind, "item_type", None) or getattr(kind, "value_type", None):
        yield from _kinds(inner)


def _keys(section: inspect.StructType, prefix: str) -> Iterator[tuple[str, Key]]:
    for field in section.fields:
        kinds, name = list(_kinds(field.type)), prefix + field.encode_name
        default = None if field.default is msgspec.NODEFAULT else field.default
        yield name, Key(kinds, default, section.cls, field.name)
        for kind in kinds:
            if isinstance(kind, inspect.StructType):
                yield from _keys(kind, f"{name}.")


@cache
def all_keys() -> dict[str, Key]:
    """Sections too. The keys of the items in a list follow the list's: `calibration.wells.las`."""
    settings = inspect.type_info(Settings)
    assert isinstance(settings, inspect.StructType)
    return dict(_keys(settings, ""))
