"""A well beside its seismic: its logs in time, its path and its place."""
