"""The seismic-to-well tie, which gives the wavelet and the noise."""
