# The model is the default one; see ../exercise.yaml.
title: "Part 1(a, c): the posterior"
note: >-
  Profile and trace are jointly Gaussian, so the profile given the trace is Gaussian too, with
  mean μ + K(d − Aμ) and covariance Σm − KAΣm, where K = ΣmAᵀ(AΣmAᵀ + Σe)⁻¹.
  The variance falls only for the wavelengths that the operator passes.
