"""Programs that nobody has to write: a model's inputs worked out, and a project's models found."""
