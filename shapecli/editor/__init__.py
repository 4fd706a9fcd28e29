"""A source file as the programs that read it see it, for `annotate` and the language server."""
