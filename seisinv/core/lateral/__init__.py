"""What ties neighbouring traces together."""
