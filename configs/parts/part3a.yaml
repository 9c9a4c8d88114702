# A common mean with variance 0.25 is integrated out.
title: "Part 3(a): an uncertain common mean"
note: >-
  An unknown level adds the same amount to every element of the profile's covariance. The
  operator cannot see a constant, so the data's covariance and the posterior over zones stay as
  they were.
prior: {mean_variance: 0.25}
zones: {prior: uniform}
