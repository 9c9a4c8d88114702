# The prior in the worked solution's code, with mean 3.
title: "Part 3(b): an uncertain scale"
note: >-
  The same with the prior IG(11, 30), which expects three times the variance.
scale: {prior_shape: 11, prior_scale: 30}
