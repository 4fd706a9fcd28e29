"""The symbolic values: sizes, conditions and floats, with their evaluation and their text."""
