"""The mathematics: arrays in, arrays out. Indices are 0-based and nothing has a unit.

Modules that every run loads write `scipy.special.f` in full, so that scipy loads it on first use.
"""
