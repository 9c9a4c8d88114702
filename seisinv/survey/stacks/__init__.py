"""Angle stacks, joined by position into one file of traces."""
