operator: ../data/A.txt
prior: {variance: 1, correlation: exponential, range: 20, mean_variance: 0, mean_follows_horizon: false,
  relative: false}
noise: {variance: 0.04}
zones:
  top: [30, 60]
  base: [40, 70]
  contrast: -5
  contrast_sd: 0
  prior: half-zero
decision: {break_even: 20}
scale: {prior_shape: 2.5, prior_scale: 1.5, integrate: false}
exceedance: {threshold: -1, draws: 1000}
posterior: {zones: false, realisations: 0}
check: {permutations: 10000, operator_orientation: true}
segy: {inline_byte: 189, crossline_byte: 193, x_byte: 181, y_byte: 185}
calibration: {max_shift_ms: 40, force: false}
seed: 0
run:
  format: 1
  version: 0.1.0
  command: decide
  inputs: [seis01.txt]
