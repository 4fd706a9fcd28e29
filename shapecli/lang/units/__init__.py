"""Each role that source text can play: a program's body, an op rule, an imported module."""
