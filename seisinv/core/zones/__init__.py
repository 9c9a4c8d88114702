"""The candidate zones, their exact likelihood, and the posterior over them."""
