"""timm: its registry, where asking about one model registers that one alone, and `pretrained=True`."""

from functools import wraps

from _interpreter import import_module, is_opaque, with_tables_as_they_are
from _pretrained import later

_registered_elsewhere = set()


def _is_known(name):
    """Looking an entry point up in `timm.models` defines it, which registers it."""
    if not isinstance(name, str):
        return False
    architecture = name.partition(".")[0]
    if architecture in _registered_elsewhere:
        return True
    found = getattr(import_module("timm.models"), architecture, None)
    return callable(found) and getattr(found, "__name__", None) == architecture


def _about_one_model(question):
    @wraps(question)
    def ask(model_name, *args, **kwargs):
        if _is_known(model_name):
            return with_tables_as_they_are(lambda: question(model_name, *args, **kwargs))
        return question(model_name, *args, **kwargs)

    return ask


def _for_any_package(register):
    @wraps(register)
    def register_model(fn):
        if not fn.__module__.startswith("timm."):
            _is_known(fn.__name__)  # timm's own must come first, to be overridden
            _registered_elsewhere.add(fn.__name__)
        return with_tables_as_they_are(lambda: register(fn))

    return register_model


def _from_the_cache(load):
    """Its own code adapts the weights, if their header is in the local cache."""

    @wraps(load)
    def load_pretrained(model, pretrained_cfg=None, *args, cache_dir=None, **kwargs):
        config = pretrained_cfg or getattr(model, "pretrained_cfg", None) or {}
        state = import_module("_pretrained._hub").timm_state(config, cache_dir)
        if is_opaque(state):
            return import_module("_reporting").take_to_fit(state)
        return load(
            model, config if state is None else {**config, "source": "", "state_dict": state}, *args, **kwargs
        )

    return load_pretrained


_QUESTIONS = ("is_model", "model_entrypoint", "get_pretrained_cfg", "is_model_pretrained")
REPLACED = {"download_from_hf": later("_hub", "timm_file"), "has_hf_hub": lambda necessary=False: True}
ADAPTED = {
    "load_pretrained": _from_the_cache,
    "register_model": _for_any_package,
    **dict.fromkeys(_QUESTIONS, _about_one_model),
}
