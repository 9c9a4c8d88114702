# The model is the default one; see ../exercise.yaml.
title: "Part 4(b, c): independent equations"
note: >-
  In the vectors' coordinates the problem is one scalar equation for each singular value, with
  independent noise of the same variance. Large values give well-observed directions; along the
  rest the prior decides.
