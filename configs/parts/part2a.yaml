# Every admissible zone is equally probable, and there is one for certain.
title: "Part 2(a): top, base and thickness"
note: >-
  If a reservoir zone lowers the profile over some stretch, where does it begin and end, and how
  thick is it?
zones: {prior: uniform}
