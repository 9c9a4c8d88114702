"""YAML read by the rules of version 1.2, so that `4e-2` is a number and `30:59` is not."""

import re
from typing import Any, ClassVar

import yaml

from seisinv import limits
from seisinv.errors import ConfigError, printable


class _Loader(yaml.SafeLoader):
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode) and key.value != "<<":
                if key.value in seen:
                    problem = f"the key {key.value} is given twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)

    def construct_decimal(self, node: yaml.ScalarNode) -> int:
        return int(node.value)


class _Dumper(yaml.SafeDumper):
    """Quotes any text that either version of YAML would take for something else."""

    def ignore_aliases(self, data: Any) -> bool:
        return True


for _tag, _pattern in [
    ("null", r"~|null|Null|NULL|"),
    ("bool", r"true|True|TRUE|false|False|FALSE"),
    ("int", r"[-+]?[0-9]{1,30}"),
    ("float", r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?"),
    ("merge", "<<"),
]:
    for _kind in (_Loader, _Dumper):
        _kind.add_implicit_resolver(
            f"tag:yaml.org,2002:{_tag}", re.compile(rf"({_pattern})\Z"), None
        )
_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_decimal)


def _count_values(node: yaml.Node, source: str) -> None:
    """Walk the document with its aliases expanded, and stop at the limit."""
    waiting, count = [node], 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.MappingNode):
            waiting += [part for pair in node.value for part in pair]
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
        count += 1
        limits.require_within(
            count + len(waiting),
            limits.CONFIG_VALUES,
            f"{source}: values, with aliases expanded",
            "Put large arrays in files, and use fewer aliases.",
        )


def parse_yaml(text: str, source: str) -> Any:
    """One document as plain Python values."""
    try:
        loader = _Loader(re.sub("\u2212(?=[0-9.])", "-", text).replace("\u00a0", " "))
        node = loader.get_single_node()
        if node is None:
            return None
        _count_values(node, source)
        return loader.construct_document(node)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise ConfigError(
            f"{source}{line}: {printable(error.problem)}. Correct the YAML there: indent with "
            "spaces, close each bracket, and put Windows paths in single quotes."
        ) from None
    except RecursionError:
        raise ConfigError(f"{source} is nested too deeply. A config has two levels.") from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError, TypeError) as error:
        # Explicit tags reach PyYAML's constructors, which raise whatever they meet.
        cause = printable(str(error).partition("\n")[0])
        raise ConfigError(f"{source} is not a YAML config ({cause}). Check the file.") from None


def format_yaml(values: dict[str, Any]) -> str:
    """Text that `parse_yaml` reads back to the same values."""
    return yaml.dump(
        values, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )
