# Every admissible zone is equally probable, and there is one for certain.
title: "Part 2(a): top, base and thickness"
note: >-
  A zone lowers the prior mean by 5 from its top to its base. Each of the 751 candidates gets its
  exact likelihood. An even prior over pairs is uneven over tops, bases and thicknesses. This
  prior forces a zone even on a trace that has none.
zones: {prior: uniform}
