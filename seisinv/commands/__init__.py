"""One module for each command: a model and traces in, a typed result out."""
