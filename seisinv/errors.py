"""The errors that seisinv raises on purpose. Each message gives the cause and the remedy."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class SeisinvError(Exception):
    """The root of every error that a user can put right."""


class ConfigError(SeisinvError):
    """A setting is missing, unknown or out of range."""


class InputError(SeisinvError):
    """A file or array cannot be read, or could be read in more than one way."""


class ModelError(SeisinvError):
    """The model is not a valid distribution, or gives the data no probability."""


class OutputError(SeisinvError):
    """Results cannot be written without loss."""


def printable(text: object) -> str:
    """Users' text on one line, with no character that a terminal would act on.

    >>> printable("a\\x1b[2Jb")
    'a?[2Jb'
    """
    return _UNPRINTABLE.sub("?", str(text))
