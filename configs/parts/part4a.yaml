# The model is the default one; see ../exercise.yaml.
title: "Part 4(a): singular values and vectors"
note: >-
  Which patterns in the profile does the operator pass on to the trace, and how strongly?
