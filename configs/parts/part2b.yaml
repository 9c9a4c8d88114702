# Half of the prior goes to no zone, and the rest is shared by the grid.
title: "Part 2(b): allowing for no zone"
note: >-
  Is there a zone at all, and what prior probability should its absence get?
zones: {prior: half-zero}
