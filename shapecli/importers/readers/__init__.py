"""From an archive, a printed graph or a live module to a model."""
