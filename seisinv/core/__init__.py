"""The mathematics: arrays in, arrays out. Indices are 0-based and nothing has a unit."""
