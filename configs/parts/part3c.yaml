# The scale is integrated out under IG(2.5, 1.5), with a zone for certain.
title: "Part 3(c): zones with the scale integrated out"
note: >-
  Integrating over s turns each candidate's Gaussian likelihood into a Student one, which
  forgives a large residual more readily.
zones: {prior: uniform}
scale: {integrate: true}
