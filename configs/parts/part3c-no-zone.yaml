# The scale is integrated out, and no zone has half of the prior.
title: "Part 3(c): zones with the scale integrated out"
zones: {prior: half-zero}
scale: {integrate: true}
