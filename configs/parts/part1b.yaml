# The model is the default one; see ../exercise.yaml.
title: "Part 1(b): the prior"
note: >-
  What do profiles look like before any data? Show the prior's mean, its 95% band and five draws.
