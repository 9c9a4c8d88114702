"""Traces in bulk: their windows, their blocks, and running one function over the blocks."""
