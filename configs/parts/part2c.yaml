# Profit is thickness less the break-even.
title: "Part 2(c): the decision"
note: >-
  Should we invest, and what should the person who decides be told besides yes or no?
decision: {break_even: 10}
