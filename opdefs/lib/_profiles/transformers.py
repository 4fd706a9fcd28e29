"""transformers: docstrings, logging, settings, finding and loading weights, and `generate`'s loop."""

from functools import wraps

import torch
from _interpreter import import_module, opaque, unchecked, unsupported
from _pretrained import later, loading_with
from torch._cost import hold_beside, leave_out

from _profiles import documenting, nothing, quiet_logger, unchanged

_PREPROCESSORS = """AutoFeatureExtractor AutoImageProcessor AutoProcessor AutoTokenizer AutoVideoProcessor
    FeatureExtractionMixin ImageProcessingMixin PreTrainedTokenizerBase ProcessorMixin"""
_turns_left = []  # of each decoding loop that is running


def _auto_docstring(obj=None, **texts):
    return unchanged if obj is None else obj


def _preprocessor(cls, *args, **kwargs):
    return opaque(f"transformers.{cls.__name__}.from_pretrained")()


def _model_base(cls):
    return loading_with(later("_transformers", "from_pretrained"))(_with_config_class(_without_values(cls)))


def _with_config_class(cls):
    """Some releases take a model's `config_class` from an annotation, which is kept as text."""
    notice = vars(cls).get("__init_subclass__")

    def __init_subclass__(subclass, **kwargs):
        notice.__get__(None, subclass)(**kwargs)
        if type(name := subclass.config_class) is str and subclass.__module__ != "__program__":
            subclass.config_class = getattr(import_module(subclass.__module__), name, name)

    if notice is not None:
        cls.__init_subclass__ = classmethod(__init_subclass__)
    return cls


def _without_values(cls):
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
    return _with_the_cause_kept(cls)


def _with_the_cause_kept(cls):
    """The library would replace the parser's error by one without the line and the cause."""
    if not hasattr(cls, "_dict_from_json_file"):
        return cls
    parse = cls._dict_from_json_file.__func__

    def _dict_from_json_file(cls, json_file):
        try:
            return parse(cls, json_file)
        except ValueError as error:
            raise OSError(str(error)) from None

    cls._dict_from_json_file = classmethod(_dict_from_json_file)
    return cls


def _set_up_on_first_use(cls):
    """The library has a table of such objects for all its models, and a run needs those of one."""
    set_up, assign = cls.__init__, cls.__setattr__

    def is_finished_now(self):
        arguments = vars(self).pop("_arguments", None)
        return arguments is not None and set_up(self, *arguments[0], **arguments[1]) is None

    def __init__(self, *args, **kwargs):
        vars(self)["_arguments"] = args, kwargs
        if type(self) is not cls:
            is_finished_now(self)

    def __getattr__(self, name):
        if name.startswith("__") or not is_finished_now(self):
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return getattr(self, name)

    def __setattr__(self, name, value):
        is_finished_now(self)
        assign(self, name, value)

    cls.__init__, cls.__getattr__, cls.__setattr__ = __init__, __getattr__, __setattr__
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
        leave_out("all of `generate` after its second token, but for the growth of the KV cache")
        cache = kwargs.get("cache", kwargs.get("past_key_values"))
        hold_beside(lambda: _later_entries(cache, room - 2))
        if len(stopping_criteria) > 1:  # the data may end it at any token
            room = 1 + len(torch.empty(room - 1, dtype=torch.bool).nonzero())
        return _with_length(result, input_ids.shape[1] + room)

    return decode_briefly


def _later_entries(cache, count):
    """What so many more tokens add to a cache that grows, and the copy that adding one makes of a tensor."""
    entries, copy = [], None
    for layer in getattr(getattr(cache, "self_attention_cache", cache), "layers", ()):
        if not hasattr(layer, "max_cache_len") and getattr(layer, "keys", None) is not None:
            *outer, length, _ = layer.keys.shape
            added = count
            if getattr(layer, "is_sliding", False):
                added = torch.sym_max(torch.sym_min(count, layer.sliding_window - length), 0)
            entries += [part.new_empty(*outer, added, part.shape[-1]) for part in (layer.keys, layer.values)]
            copy = layer.keys, (*outer, length + added, layer.keys.shape[-1])
    return copy and (entries, copy[0].new_empty(copy[1]))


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
    "cached_file": later("_hub", "cached_file"),
    "extract_commit_hash": nothing,
    "find_adapter_config_file": later("_hub", "refuse_adapter"),
    "get_class_from_dynamic_module": lambda *args, **kwargs: unsupported("a model that brings its own code"),
    "is_remote_url": lambda name: False,
    "resolve_revision": lambda name, revision=None, **options: revision,
    "resolve_trust_remote_code": lambda trusted, name, is_known, *args, **kwargs: trusted or not is_known,
}
ADAPTED = {
    "PreTrainedModel": _model_base,
    "PreTrainedConfig": _config_base,
    "PretrainedConfig": _with_the_cause_kept,
    "GenerationMixin": _generation,
    **dict.fromkeys(["WeightConverter", "WeightRenaming"], _set_up_on_first_use),
    **dict.fromkeys(_PREPROCESSORS.split(), loading_with(_preprocessor)),
}
