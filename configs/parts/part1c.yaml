# The model is the default one; see ../exercise.yaml.
title: "Part 1(c): the posterior"
note: >-
  What does one trace tell us about the profile? Show the posterior's mean, band and draws, and
  compare its covariance with the prior's.
