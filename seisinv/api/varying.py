"""`vary`: a workflow repeated for each value of one setting."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from seisinv.api.saved_config import config_text
from seisinv.api.saving import input_name
from seisinv.api.turns import find_turns
from seisinv.config.keys import all_keys
from seisinv.config.schema import Settings, with_exercise_defaults
from seisinv.config.settings import override
from seisinv.config.values import Source
from seisinv.engine.run import Context
from seisinv.engine.sinks import Cubes
from seisinv.errors import SeisinvError, printable
from seisinv.io.files import STANDARD_INPUT, locate
from seisinv.io.records import Columns, csv_bytes, from_rows, length
from seisinv.io.runs.folder import CONFIG
from seisinv.model.inputs import Inputs
from seisinv.present import words
from seisinv.results.base import Detail, Held, Result
from seisinv.results.store import RecordStore
from seisinv.results.varied import HEADLINES, Label, Outcome, VariedResult, has_succeeded

Workflow = Callable[[Inputs, Settings, Context], Result]


def with_value(settings: Settings, key: str, value: Any) -> Settings:
    return override(settings, {"vary": None, key: value}, locate)


def run_varied(
    command: str, workflow: Workflow, inputs: Inputs, settings: Settings, context: Context
) -> VariedResult:
    """One run after another. In a folder, the files of the nth start with `value-n.`."""
    assert settings.vary
    ((key, values),) = settings.vary.items()
    gathered, folder = _Gathered(command, key), context.folder
    names = [input_name(each) for each in inputs]
    with _rereadable(inputs) as inputs:
        for number, (value, label) in enumerate(zip(values, _labels(values), strict=True), 1):
            part = folder and folder.part(f"value-{number}.")
            own_context = replace(context, folder=part, wants_figures=False)
            try:
                result = workflow(inputs, with_value(settings, key, value), own_context)
            except SeisinvError as error:
                raise type(error)(f"With {key}={label}: {error}") from None
            gathered.add(label, result, keeps_cubes=result.is_shown_by_trace or folder is None)
            if part and has_succeeded(result):
                part.append(CONFIG, config_text(result.settings, part, command, names).encode())
                part.close_files()
            del result  # Else two runs' arrays would be held at once.
        varied = gathered.result(folder.path if folder else None)

        @cache
        def verdicts_at(value: float) -> list[Any]:
            quiet = Context(execution=context.execution)
            result = workflow(inputs, with_value(settings, key, value), quiet)
            return [record["verdict"] for record in result]

        is_continuous = key in all_keys() and all_keys()[key].is_continuous
        if "verdict" in varied.fields and varied.is_shown_by_trace and is_continuous:
            varied.turns = find_turns(varied.outcomes, verdicts_at)
    is_exercise = settings.operator is not None and command != "calibrate"
    varied.settings = with_exercise_defaults(settings) if is_exercise else settings
    varied.digest = _digest(varied)
    if folder and not varied.is_shown_by_trace:
        folder.append("totals.csv", csv_bytes(from_rows(varied.rows)))
    return varied


@contextmanager
def _rereadable(inputs: Inputs) -> Iterator[Inputs]:
    """Standard input can be read only once, so it is put in a file."""
    with tempfile.TemporaryDirectory() as folder:
        copy, usable = Path(folder, "stdin"), list(inputs)
        for index, each in enumerate(inputs):
            if isinstance(each, Path) and each == STANDARD_INPUT:
                with copy.open("wb") as file:
                    shutil.copyfileobj(sys.stdin.buffer, file)
                usable[index] = copy
        yield usable


def _labels(values: list[Any]) -> list[Label]:
    """Files go by their names, if those differ."""
    paths = [each.path for each in values if isinstance(each, Source) and each.path]
    names_differ = len({path.name for path in paths}) == len(paths)

    def label(number: int, value: Any) -> Label:
        if isinstance(value, Source):
            if value.path:
                return printable(value.path.name if names_differ else value.path)
            return value.value if isinstance(value.value, float) else f"array {number}"
        if isinstance(value, int | float):
            return value
        if isinstance(value, str):
            return printable(value)
        return printable(msgspec.json.format(msgspec.json.encode(value), indent=0).decode())

    return [label(number, value) for number, value in enumerate(values, 1)]


class _Gathered:
    """What is kept of each run. The records of a survey stay where the run spilled them."""

    def __init__(self, command: str, key: str) -> None:
        self._command, self._key, self._unit = command, key, "samples"
        self._outcomes: list[Outcome] = []
        self._stores: list[RecordStore] = []
        self._details: list[Detail] = []
        self._cubes = Cubes()

    def add(self, value: Label, result: Result, keeps_cubes: bool) -> None:
        is_few, self._unit = result.is_shown_by_trace, result.unit
        self._stores.append(result.store)
        self._outcomes.append(
            Outcome(
                value=value,
                records=list(result) if is_few else [],
                totals={} if is_few else self._totals(result.digest),
                findings=words.findings(result),
                warnings=words.warnings(result),
                digest=result.digest,
                has_succeeded=has_succeeded(result),
            )
        )
        for detail in result.details if is_few else []:
            tables = {name: self._labelled(table, value) for name, table in detail.tables.items()}
            self._details.append(Detail(tables, record={**detail.record, self._key: value}))
        if keeps_cubes:
            self._cubes.take(result.cubes)

    def _totals(self, digest: dict[str, Any]) -> dict[str, Any]:
        totals = {name: each for name, each in digest.items() if not isinstance(each, dict | list)}
        for name in HEADLINES.get(self._command, []):
            if name in digest["fields"]:
                totals[f"mean_{name}"] = digest["fields"][name]["mean"]
        return totals

    def _labelled(self, columns: Columns, value: Label) -> Columns:
        labels = np.full(length(columns), value, object if isinstance(value, str) else None)
        first = {"trace": columns["trace"]} if "trace" in columns else {}
        return {**first, self._key: labels, **columns}

    def result(self, spill_to: Path | None) -> VariedResult:
        store, blank = RecordStore(spill_to), _blanks([next(iter(each)) for each in self._stores])
        for outcome, own in zip(self._outcomes, self._stores, strict=True):
            for block in own:
                store.append(self._labelled(_filled(block, blank), outcome.value))
        for name in {name for detail in self._details for name in detail.tables}:
            owners = [detail.tables for detail in self._details if name in detail.tables]
            blank = _blanks([tables[name] for tables in owners])
            for tables in owners:
                tables[name] = _filled(tables[name], blank)
        return VariedResult(
            command=self._command,
            key=self._key,
            outcomes=self._outcomes,
            store=store,
            unit=self._unit,
            extras=Held(self._details, cubes=self._cubes.stacked()),
        )


def _blanks(blocks: list[Columns]) -> dict[str, float | None]:
    """Every field of any block, with what stands for it in the others: a value may add fields."""
    return {
        name: np.nan if values.dtype.kind == "f" else None
        for block in blocks
        for name, values in block.items()
    }


def _filled(block: Columns, blanks: dict[str, float | None]) -> Columns:
    return {
        name: block[name] if name in block else np.full(length(block), blank)
        for name, blank in blanks.items()
    }


def _digest(result: VariedResult) -> dict[str, Any]:
    return {
        "vary": {
            "key": result.key,
            "values": [outcome.value for outcome in result.outcomes],
            "digests": [outcome.digest for outcome in result.outcomes],
            "turns": msgspec.to_builtins(result.turns),
        }
    }
