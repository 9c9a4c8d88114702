# The model is the default one; see ../exercise.yaml.
title: "Part 1, last step: does the order of the samples matter?"
note: >-
  If the samples were exchangeable, shuffling them would give correlations between neighbours
  like the observed one. The p-value counts the observed order as one of the shuffles, and so is
  never zero.
check: {permutations: 10000}
