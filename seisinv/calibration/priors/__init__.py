"""What tied logs say of the rock: its background, layering and zones."""
