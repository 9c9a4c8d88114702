# The model that made the demo survey. survey.yaml holds only what an interpreter would know.
# Times are in ms, and count from the horizon. Paths are relative to this file.
wavelet: {$wavelet}
axis: {start_ms: $start_ms, step_ms: $step_ms}
window: {horizon: horizon.dat, from: -120, to: $window_to}

prior:                      # of ln impedance
  mean: background.txt
  mean_follows_horizon: true
  variance: $variance
  range: $range

noise: {variance: $noise_variance, autoregression: $autoregression, autoregression_step_ms: $step_ms}

zones:
  top: [-24, 24]
  base: [-16, $deepest_base]
  contrast: $contrast
  contrast_sd: $contrast_sd
  velocity: $velocity

decision: {break_even_m: 20}
exceedance: {threshold: $threshold}
