"""timm: its registry. Asking about one model registers that one, rather than all of them."""

from functools import wraps

from _interpreter import import_module, with_tables_as_they_are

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


_QUESTIONS = ("is_model", "model_entrypoint", "get_pretrained_cfg", "is_model_pretrained")
ADAPTED = {"register_model": _for_any_package, **dict.fromkeys(_QUESTIONS, _about_one_model)}
