"""Exact Bayesian inversion of seismic traces."""

__version__ = "0.1.0"
