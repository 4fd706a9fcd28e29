"""transformers: docstrings, logging, reading settings, the first values of weights, and `generate`'s loop."""

from functools import wraps

import torch
from _interpreter import opaque, unchecked

from _profiles import documenting, nothing, quiet_logger, unchanged

_turns_left = []  # of each decoding loop that is running


def _auto_docstring(obj=None, **texts):
    return unchanged if obj is None else obj


def _model_base(cls):
    """The library's initialisers only choose values, and it skips them itself when it loads weights."""
    initialise = getattr(cls, "initialize_weights", None)

    def initialize_weights(self):
        if not self._init_weights.__module__.startswith("transformers."):
            initialise(self)

    if initialise is not None:
        cls.initialize_weights = initialize_weights
    cls.warn_if_padding_and_no_attention_mask = nothing  # it looks at the data only to log
    return cls


def _config_base(cls):
    """Most settings have no other name and hold for all layers. Those are read without the detour."""
    roundabout, stored = cls.__getattribute__, object.__getattribute__

    def __getattribute__(self, key):
        if key in stored(self, "attribute_map") or "_heterogeneity_spec" in stored(self, "__dict__"):
            return roundabout(self, key)
        return stored(self, key)

    cls.__getattribute__ = __getattribute__
    return cls


def _generation(cls):
    """Decoding takes two turns, the prefill and one step with the cache, and then skips to its end."""
    goes_on = getattr(cls, "_has_unfinished_sequences", None)

    def _has_unfinished_sequences(self, *args, **kwargs):
        if not _turns_left:
            return goes_on(self, *args, **kwargs)
        _turns_left[-1] -= 1
        return _turns_left[-1] >= 0

    cls._has_unfinished_sequences = _has_unfinished_sequences
    for name in ("_sample", "_greedy_search", "_beam_search") if goes_on else ():
        if name in vars(cls):
            setattr(cls, name, _in_two_turns(vars(cls)[name]))
    return cls


def _in_two_turns(decode):
    @wraps(decode)
    def decode_briefly(self, input_ids, *args, stopping_criteria, **kwargs):
        room = stopping_criteria.max_length - input_ids.shape[1]
        _turns_left.append(2 if room >= 2 else 1)
        try:
            result = decode(self, input_ids, *args, stopping_criteria=stopping_criteria, **kwargs)
        finally:
            _turns_left.pop()
        if room < 2:
            return result
        unchecked("one-count", "`generate` is checked for the prefill and one more token")
        if len(stopping_criteria) > 1:  # the data may end it at any token
            room = 1 + len(torch.empty(room - 1, dtype=torch.bool).nonzero())
        return _with_length(result, input_ids.shape[1] + room)

    return decode_briefly


def _with_length(result, length):
    if torch.is_tensor(result):
        return result.new_empty(result.shape[0], length)
    for name, part in list(result.items()):
        # The scores, the cache and the like have an entry for each token.
        whole = _with_length(part, length) if name == "sequences" else opaque(f"generate(...).{name}")
        dict.__setitem__(result, name, whole)
        object.__setattr__(result, name, whole)
    return result


REPLACED = {
    "auto_docstring": _auto_docstring,
    "add_code_sample_docstrings": documenting,
    "add_end_docstrings": documenting,
    "add_start_docstrings": documenting,
    "add_start_docstrings_to_model_forward": documenting,
    "replace_list_option_in_docstrings": documenting,
    "replace_return_docstrings": documenting,
    "auto_class_update": lambda cls, *texts, **more: cls,
    "get_logger": quiet_logger,
}
ADAPTED = {"PreTrainedConfig": _config_base, "PreTrainedModel": _model_base, "GenerationMixin": _generation}
