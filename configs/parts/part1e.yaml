# The model is the default one; see ../exercise.yaml.
title: "Part 1, last step: a permutation test"
note: >-
  Does the order of a trace's samples matter, or could they as well be shuffled?
check: {permutations: 10000}
