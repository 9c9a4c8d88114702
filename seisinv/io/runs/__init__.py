"""The output folder of a run, and its record."""
