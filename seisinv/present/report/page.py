"""A page's template and values, and what every template can use."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import jinja2
from jinja2.ext import Extension

from seisinv.config.version import __version__
from seisinv.io.runs.folder import REPORT_MARK
from seisinv.present import numbers

_FORMULA = re.compile(r"\\\((?P<inline>.+?)\\\)|\\\[(?P<display>.+?)\\\]", re.DOTALL)
_SECTION = re.compile(r'<section id="([^"]+)">\s*<h2>(.*?)</h2>', re.DOTALL)
_PASSED_FIT = re.compile(r" ?The model fits the data \([^)]*\)\.")

_SPACING = {
    "<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    "<mi>&#x000B1;</mi>": "<mo>±</mo>",
    "<mo>&#x0002F;</mo>": '<mo lspace="0" rspace="0">/</mo>',
    "&#x00028;</mo><mo>&#x02212;": '&#x00028;</mo><mo form="prefix">&#x02212;',
    '<mn mathvariant="bold">1</mn>': "<mn>𝟏</mn>",
}
"""What the converter writes for a few symbols, and what browsers need to set them as TeX does."""


class _Mathematics(Extension):
    r"""Turns LaTeX between `\( \)` or `\[ \]` into MathML.

    It works on a template's source, before any value is filled in, so a user's text stays text.
    On a narrow screen, a display breaks at each `\qquad`.
    """

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        source = _FORMULA.sub(self._typeset, source)
        for written, wanted in _SPACING.items():
            source = source.replace(written, wanted)
        return source

    @staticmethod
    def _typeset(formula: re.Match[str]) -> str:
        from latex2mathml.converter import convert

        if formula["inline"]:
            return convert(formula["inline"])
        pieces = [convert(each, display="block") for each in formula["display"].split(r"\qquad")]
        return f'<div class="formula">{"".join(pieces)}</div>'


class _Memory:
    """What a page has shown so far, so that it shows nothing twice."""

    def __init__(self) -> None:
        self._shown: set[Hashable] = set()

    def is_new(self, thing: Hashable) -> bool:
        is_new = thing not in self._shown
        self._shown.add(thing)
        return is_new

    def unsaid(self, finding: str) -> str:
        """A finding, which says that the model fits only the first time for each trace."""
        trace = finding.partition(": ")[0]
        if _PASSED_FIT.search(finding) and not self.is_new(("fit", trace)):
            finding = _PASSED_FIT.sub("", finding)
        return "" if finding == f"{trace}:" else finding


@dataclass(frozen=True)
class Page:
    template: str
    """In `templates/report/`. It extends `base.html`, and takes its pieces from `pieces.html`."""
    values: dict[str, Any]
    title: str | None = None
    """Unless the user gives one."""

    def render(self, title: str, with_figures: bool) -> str:
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("seisinv", "templates/report"),
            extensions=[_Mathematics],
            undefined=jinja2.StrictUndefined,
            autoescape=True,
            trim_blocks=True,
        )
        environment.filters.update(
            number=numbers.number, short=numbers.short, chance=numbers.chance, odds=numbers.odds
        )
        environment.filters["headings"] = _SECTION.findall
        environment.globals.update(memory=_Memory(), with_figures=with_figures)
        return environment.get_template(self.template).render(
            self.values, mark=REPORT_MARK, title=title, version=__version__
        )
