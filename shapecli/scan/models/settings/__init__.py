"""The values that a project gives its settings, and where they are written."""
