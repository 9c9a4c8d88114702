# The scale is integrated out under IG(2.5, 1.5), with a zone for certain.
title: "Part 3(c): zones with the scale integrated out"
note: >-
  How does the posterior over zones change when we admit that the scale is unknown?
zones: {prior: uniform}
scale: {integrate: true}
