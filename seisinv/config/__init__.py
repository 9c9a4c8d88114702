"""YAML and options in; validated, frozen settings out."""
