"""Horizons, grids and polygons."""
