"""The version of what runs store."""

FORMAT_VERSION = 2
"""Of saved configs and output folders. Format 2 only adds to format 1, which is read as it is."""
