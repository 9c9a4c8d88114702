"""How the answer depends on the setting that was varied."""

from itertools import groupby
from math import isclose

from seisinv.io.records import Record
from seisinv.present.numbers import number
from seisinv.present.words import name_of
from seisinv.results.varied import Turn, VariedResult


def findings(result: VariedResult) -> list[str]:
    """A line for each of a few traces, or the findings on a survey for each value."""
    if not result.is_shown_by_trace:
        return [
            f"With {result.key}={number(outcome.value)}: {' '.join(outcome.findings)}"
            for outcome in result.outcomes
        ]
    return [f"{name_of(records[0])}: {_sentences(result, records)}" for records in by_trace(result)]


def warnings(result: VariedResult) -> list[str]:
    """Each once, with the values that it holds for unless it holds for all."""
    holds_for: dict[str, list[str]] = {}
    for outcome in result.outcomes:
        for line in outcome.warnings:
            holds_for.setdefault(line, []).append(number(outcome.value))
    return [
        line
        if len(values) == len(result.outcomes)
        else f"With {result.key}={_listed(values)}: {line}"
        for line, values in holds_for.items()
    ]


def by_trace(result: VariedResult) -> list[list[Record]]:
    """The records of each trace, in the order of the values."""
    groups: dict[tuple[object, int], list[Record]] = {}
    for outcome in result.outcomes:
        names = [record["trace"] for record in outcome.records]
        for index, record in enumerate(outcome.records):
            namesakes = names[:index].count(record["trace"])
            labelled = {**record, result.key: outcome.value}
            groups.setdefault((record["trace"], namesakes), []).append(labelled)
    return list(groups.values())


def _listed(words: list[str]) -> str:
    return f"{', '.join(words[:-1])} and {words[-1]}" if words[1:] else words[0]


def _sentences(result: VariedResult, records: list[Record]) -> str:
    values = _listed([number(record[result.key]) for record in records])
    answers = [
        f"{name} is {_listed([number(record.get(name)) or 'empty' for record in records])}"
        for name in result.headlines
        if any(record.get(name) is not None for record in records)
    ]
    sentences = [f"With {result.key} at {values}, {'; '.join(answers) or 'there is no result'}."]
    if any(record.get("verdict") for record in records):
        sentences.insert(0, _verdicts(result, records))
    return " ".join(sentences)


def _verdicts(result: VariedResult, records: list[Record]) -> str:
    stretches = [
        (verdict or "none", _listed([number(record[result.key]) for record in group]))
        for verdict, group in groupby(records, lambda record: record["verdict"])
    ]
    if len(stretches) == 1:
        return f'The verdict is "{stretches[0][0]}" at every value of {result.key} that was tried.'
    turns = [_turn(result.key, each) for each in result.turns if each.trace == records[0]["trace"]]
    listed = "; ".join(f'"{verdict}" at {values}' for verdict, values in stretches)
    return " ".join([*turns, f"The verdict is {listed}."])


def _turn(key: str, turn: Turn) -> str:
    low, high = turn.between
    place = f"at {key} = {number(turn.value)}"
    if not isclose(low, high, rel_tol=1e-3, abs_tol=1e-9):
        place = f"where {key} is between {number(low)} and {number(high)}"
    return f'The verdict turns from "{turn.below}" to "{turn.above}" {place}.'
