# The model of the STK4021 exercise. With a matrix operator these values are also the defaults.
# Positions are sample numbers, counted from 1. Paths are relative to this file.
# operator: A.txt           # by default, A.txt beside the traces

prior:
  mean: 0                   # a number, or a file with one value for each sample
  variance: 1
  correlation: exponential  # or gaussian, matern32, matern52
  range: 20                 # the distance at which the correlation falls to exp(-3)
  mean_variance: 0          # variance of an unknown common mean

noise:
  variance: 0.04

zones:
  top: [30, 60]             # first sample of the zone, both ends included
  base: [40, 70]            # last sample of the zone
  contrast: -5              # added to the profile inside the zone
  contrast_sd: 0            # above 0, the contrast is uncertain and integrated out
  prior: half-zero          # or uniform, or the prior probability of no zone

decision:
  break_even: 10            # profit is thickness less this

scale:                      # inverse-gamma prior of a factor on both covariances
  prior_shape: 2.5
  prior_scale: 1.5

exceedance:
  threshold: -1
