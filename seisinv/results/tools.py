"""The results of `info` and `synth`."""

from dataclasses import dataclass

from seisinv.results.base import Result, Section


@dataclass(repr=False, eq=False, kw_only=True)
class InfoResult(Result):
    command = "info"
    section: Section | None = None


@dataclass(repr=False, eq=False, kw_only=True)
class SynthResult(Result):
    command = "synth"
    config_text: str
    """The model that made the data, with comments. It is saved in place of the settings."""
