# The model is the default one; see ../exercise.yaml.
title: "Part 4(b, c): independent equations"
note: >-
  Can the problem be split into one equation for each pattern, and which patterns do the data then
  determine?
