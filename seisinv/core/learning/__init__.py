"""Learning a survey's model from a sample of its traces, by expectation-maximisation."""
