"""Finding a project's models, and how it builds and calls them."""
