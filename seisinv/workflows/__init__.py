"""One module for each command: settings and traces in, a result out."""
