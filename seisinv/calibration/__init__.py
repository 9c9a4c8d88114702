"""Data in, a model out: wells, their ties, and the seismic's own spectrum."""
