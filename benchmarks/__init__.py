"""Speed and accuracy, measured beside other ways of doing the same work."""
