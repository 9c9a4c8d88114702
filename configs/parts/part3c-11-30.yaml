# The scale is integrated out under IG(11, 30), as in the worked solution's code.
title: "Part 3(c): zones with the scale integrated out"
zones: {prior: uniform}
scale: {integrate: true, prior_shape: 11, prior_scale: 30}
