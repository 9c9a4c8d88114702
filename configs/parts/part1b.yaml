# The model is the default one; see ../exercise.yaml.
title: "Part 1(b): the prior"
note: >-
  Before any data, every sample is standard normal and neighbours are strongly correlated, so a
  draw wanders slowly inside the band.
