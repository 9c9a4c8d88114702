# The model is the default one; see ../exercise.yaml.
title: "Part 1(d): exceedance volume"
note: >-
  The volume adds up how far the profile lies below −1. It is not linear in the profile, so the
  volume of the mean profile understates the mean volume.
exceedance: {threshold: -1, draws: 10000}
