# The model that made the demo survey. survey.yaml holds only what an interpreter would know.
# Times are in ms, and count from the horizon. Paths are relative to this file.
wavelet: {ricker_hz: $PEAK_HZ, phase_deg: $PHASE_DEG, gain: $GAIN}
axis: {start_ms: $start_ms, step_ms: $STEP}
window: {horizon: horizon.dat, from: -120, to: 160}

prior:                      # of ln impedance
  mean: background.txt
  mean_follows_horizon: true
  variance: $variance
  range: $PRIOR_RANGE

noise: {variance: $noise_variance, autoregression: $autoregression, autoregression_step_ms: $STEP}

zones:
  top: [-24, 24]
  base: [-16, 80]
  contrast: $CONTRAST
  contrast_sd: $CONTRAST_SD
  velocity: $velocity

decision: {break_even_m: 20}
exceedance: {threshold: $threshold}
