"""What commands return, and what `present` reads: a type for each kind of result."""
