"""The versions of seisinv and of what its runs store."""

__version__ = "0.3.0"

FORMAT_VERSION = 2
"""Of saved configs and output folders. Format 2 only adds to format 1, which is read as it is."""
