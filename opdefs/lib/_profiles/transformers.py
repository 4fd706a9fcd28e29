"""transformers: docstrings and logging."""

from _profiles import documenting, quiet_logger, unchanged


def _auto_docstring(obj=None, **texts):
    return unchanged if obj is None else obj


REPLACED = {
    "auto_docstring": _auto_docstring,
    "add_code_sample_docstrings": documenting,
    "add_end_docstrings": documenting,
    "add_start_docstrings": documenting,
    "add_start_docstrings_to_model_forward": documenting,
    "replace_return_docstrings": documenting,
    "copy_func": unchanged,  # a method is copied to be given another docstring
    "get_logger": quiet_logger,
}
