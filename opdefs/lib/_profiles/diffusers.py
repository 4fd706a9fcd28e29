"""diffusers: docstrings and logging."""

from _profiles import documenting, quiet_logger

REPLACED = {"replace_example_docstring": documenting, "get_logger": quiet_logger}
