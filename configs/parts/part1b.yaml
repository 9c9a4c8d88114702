# The model is the default one; see ../exercise.yaml.
title: "Part 1(a, b): the model and its prior"
note: >-
  The trace is d = Am + e, with a Gaussian profile m and independent Gaussian noise e. So m and d
  are jointly Gaussian: d has mean Aμ and covariance S = AΣmAᵀ + Σe, and their cross-covariance is
  ΣmAᵀ. Before any data, every sample is standard normal and neighbours are strongly correlated.
