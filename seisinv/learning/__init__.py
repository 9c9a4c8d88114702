"""From single traces to a survey: learn its model, check it, and couple the neighbours."""
