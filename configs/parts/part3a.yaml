# A common mean with variance 0.25 is integrated out.
title: "Part 3(a): an uncertain common mean"
note: >-
  If the profile's mean is itself uncertain, what happens to the covariances, and to the posterior
  over zones?
prior: {mean_variance: 0.25}
zones: {prior: uniform}
