"""Checking the functions of a Python file against their jaxtyping annotations, with no program."""

UNCHECKED_FUNCTION = "unchecked-function"
