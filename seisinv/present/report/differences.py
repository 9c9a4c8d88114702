"""How the settings of several runs differ."""

import filecmp
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from seisinv.config.schema import Settings
from seisinv.config.settings import to_plain
from seisinv.errors import printable
from seisinv.present.numbers import number
from seisinv.present.report.runs import Run, by_dotted_key

_CHANGE_NO_RESULT = ("title", "note", "run")
_NAMED_RUNS = 3


@dataclass
class Choice:
    """One value of a setting, and the runs that have it."""

    value: Any
    runs: list[str]

    @property
    def text(self) -> str:
        return "not set" if self.value is None else printable(_text(self.value))


def _text(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, float):
        return f"{value:.10g}"
    return number(value)


def _settings(run: Run) -> dict[str, Any]:
    """With the defaults that an earlier version did not save, and each file as a path."""
    values = by_dotted_key(to_plain(Settings(), lambda key, source: None)) | run.settings
    return {
        key: (run.folder / value).resolve() if _names_a_file(run, value) else value
        for key, value in values.items()
        if key.partition(".")[0] not in _CHANGE_NO_RESULT
    }


def _names_a_file(run: Run, value: Any) -> bool:
    return isinstance(value, str) and (run.folder / value).is_file()


def _are_same(one: Any, other: Any) -> bool:
    """Files are the same if their contents are."""
    if isinstance(one, Path) and isinstance(other, Path):
        return one == other or filecmp.cmp(one, other, shallow=False)
    return one == other


def _choices(values: dict[str, Any]) -> list[Choice]:
    """Group runs by their value. The commonest value comes last."""
    choices: list[Choice] = []
    for run, value in values.items():
        same = next((each for each in choices if _are_same(each.value, value)), None)
        if same:
            same.runs.append(run)
        else:
            choices.append(Choice(value, [run]))
    choices.sort(key=lambda choice: len(choice.runs))
    if len(choices[-1].runs) > _NAMED_RUNS:
        choices[-1].runs = ["the others"]
    return choices


def differences(runs: list[Run]) -> dict[str, list[Choice]]:
    """The values of each key on which the runs disagree."""
    settings = {run.name: _settings(run) for run in runs}
    keys = dict.fromkeys(key for each in settings.values() for key in each)
    found = {key: _choices({run: each.get(key) for run, each in settings.items()}) for key in keys}
    return {key: choices for key, choices in found.items() if len(choices) > 1}
