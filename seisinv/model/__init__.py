"""The model as a frozen value, and its translation from and to settings."""
