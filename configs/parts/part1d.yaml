# The model is the default one; see ../exercise.yaml.
title: "Part 1(d): the exceedance volume"
note: >-
  How much of the profile lies below a threshold, and how sure can we be of that amount?
exceedance: {threshold: -1, draws: 10000}
