"""Traces in bulk: their picks, their windows, and the blocks that they are read in."""
