# The prior in the worked solution's text, with mean 1.
title: "Part 3(b): an uncertain scale"
note: >-
  If the size of the variances is unknown, what does a trace tell us about it?
scale: {prior_shape: 2.5, prior_scale: 1.5}
