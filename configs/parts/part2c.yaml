# Profit is thickness less the break-even.
title: "Part 2(c): the decision"
note: >-
  Investing earns the thickness less 10, and no zone counts as thickness 0. The best action is to
  invest when the expected profit is positive.
decision: {break_even: 10}
