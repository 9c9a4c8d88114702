# The scale is integrated out, and no zone has half of the prior.
title: "Part 3(c): zones with the scale integrated out"
note: >-
  The same under IG(2.5, 1.5), now allowing for no zone.
zones: {prior: half-zero}
scale: {integrate: true}
