"""Each key's default and meaning, as the schema states them."""

import ast
import inspect
import json
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from seisinv.config.keys import all_keys
from seisinv.config.schema import Settings, with_exercise_defaults
from seisinv.config.settings import flattened, to_plain


class DescribedKey(NamedTuple):
    name: str
    default: str
    """A trailing * marks a default that holds only with a matrix operator."""
    meaning: str


def described_keys() -> list[DescribedKey]:
    """List the keys whose fields have a docstring, in the order of the schema."""
    exercise = to_plain(with_exercise_defaults(Settings()), lambda key, source: source)
    defaults = {name: f"{_spelled(value)}*" for name, value in flattened(exercise)}
    described = []
    for name, key in all_keys().items():
        default = defaults.get(name, "") if key.default in (None, ()) else key.default
        if meaning := _field_docstrings(key.section).get(key.field):
            described.append(DescribedKey(name, _spelled(default), meaning))
    return described


def _spelled(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value).removesuffix(".0")


@cache
def _field_docstrings(section: type) -> dict[str, str]:
    """Read the docstring under each field from the source, since Python does not keep it."""
    if not getattr(section, "__struct_fields__", ()):
        return {}
    docstrings = dict(_field_docstrings(section.__bases__[0]))
    (definition,) = ast.parse(inspect.getsource(section)).body
    for pair in pairwise(ast.iter_child_nodes(definition)):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                docstrings[name] = " ".join(text.split())
    return docstrings
