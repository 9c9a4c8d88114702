# The prior in the worked solution's code, with mean 3.
title: "Part 3(b): an uncertain scale"
scale: {prior_shape: 11, prior_scale: 30}
