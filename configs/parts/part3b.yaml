# The prior in the worked solution's text, with mean 1.
title: "Part 3(b): an uncertain scale"
note: >-
  An unknown factor s multiplies both covariances. With an inverse-gamma prior its posterior is
  inverse-gamma too; the shape grows by half the number of samples, and the scale b_M by half of
  what the candidate leaves unexplained.
scale: {prior_shape: 2.5, prior_scale: 1.5}
