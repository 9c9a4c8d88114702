# The model is the default one; see ../exercise.yaml.
title: "Part 4(a): singular values and vectors"
note: >-
  A = UΛVᵀ pairs each pattern v in the profile with the pattern u that it makes in the trace,
  λ times as strong. The table gives the largest numerical error in A = UΛVᵀ, UᵀU = I and
  VᵀV = I.
