"""The version of what runs store."""

FORMAT_VERSION = 1
"""Of saved configs and output folders."""
