"""Working out what a model accepts."""
