# The model that made the demo's stacks. survey.yaml holds only what an interpreter would know.
# Times are in ms, and count from the horizon. Paths are relative to this file.
angles: $angles
wavelet:
  by_angle: [$wavelets]
axis: {start_ms: $start_ms, step_ms: $step_ms}
window: {horizon: horizon.dat, from: -120, to: $window_to}

prior:
  mean: background.txt
  mean_follows_horizon: true
  range: $range

elastic:                    # ln Vp, ln Vs and ln density
  sd: $sd
  correlation: $correlation

noise:
  variance_by_angle: $noise_variances
  angle_correlation: $noise_correlation
  autoregression: $autoregression
  autoregression_step_ms: $step_ms

zones:
  top: [-24, 24]
  base: [-16, $deepest_base]
  velocity: $velocity$classes

decision: {break_even_m: 20}
