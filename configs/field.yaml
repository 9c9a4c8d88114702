# A starting point for a SEG-Y cube. `seisinv calibrate` fills in wavelet, prior, noise and
# contrast from a well; the values here only show the form. Times and lengths are in ms.
wavelet: {ricker_hz: 30, phase_deg: 0, gain: 50000}  # or {file: wavelet.txt}

window:
  # horizon: top.dat        # with a horizon, window and zones count from it
  from: 1080
  to: 1360

prior:                      # of ln impedance
  mean: 0                   # 0 gives relative impedance; or a (time, value) file, or a SEG-Y cube
  variance: 0.002
  range: 24

noise: {variance: 500000}   # in the seismic's amplitudes, squared

zones:
  top: [1140, 1260]
  base: [1160, 1300]
  contrast: -0.2            # in ln impedance; negative is a soft zone
  contrast_sd: 0.05
  velocity: 2500            # m/s in the zone; adds thickness in metres

decision: {break_even_m: 20}  # or break_even, in ms
