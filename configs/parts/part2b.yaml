# Half of the prior goes to no zone, and the rest is shared by the grid.
title: "Part 2(b): allowing for no zone"
note: >-
  No zone gets half of the prior. As one candidate among 752, its weight would depend on how
  finely the others happen to be gridded.
zones: {prior: half-zero}
