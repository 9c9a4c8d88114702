"""Blocks of traces become arrays, which go to sinks: on threads or Dask alike."""
