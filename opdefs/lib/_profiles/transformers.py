"""transformers: docstrings, logging and the first values of weights."""

from _profiles import documenting, nothing, quiet_logger, unchanged


def _auto_docstring(obj=None, **texts):
    return unchanged if obj is None else obj


REPLACED = {
    "auto_docstring": _auto_docstring,
    "add_code_sample_docstrings": documenting,
    "add_end_docstrings": documenting,
    "add_start_docstrings": documenting,
    "add_start_docstrings_to_model_forward": documenting,
    "replace_return_docstrings": documenting,
    "auto_class_update": lambda cls, *texts, **more: cls,
    "replace_list_option_in_docstrings": documenting,
    "get_logger": quiet_logger,
}


def _model_base(cls):
    """The library's initialisers only choose values, and it skips them itself when it loads weights."""
    initialise = getattr(cls, "initialize_weights", None)

    def initialize_weights(self):
        if not self._init_weights.__module__.startswith("transformers."):
            initialise(self)

    cls.warn_if_padding_and_no_attention_mask = nothing  # it looks at the data only to log
    if initialise is not None:
        cls.initialize_weights = initialize_weights
    return cls


ADAPTED = {"PreTrainedModel": _model_base}
