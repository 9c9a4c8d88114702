# The model is the default one; see ../exercise.yaml.
title: "Part 1(c): the posterior"
note: >-
  Given the trace, the profile is Gaussian with mean μ + K(d − Aμ) and covariance Σm − KAΣm, where
  K = ΣmAᵀS⁻¹. The variance falls only for the wavelengths that the operator passes.
