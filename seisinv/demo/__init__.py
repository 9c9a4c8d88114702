"""Synthetic earths, and the files that an interpreter would hold of them."""
