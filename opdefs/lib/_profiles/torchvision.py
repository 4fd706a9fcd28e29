"""torchvision: its telemetry, its registry, and the loading of its compiled ops, which have rules."""

from functools import wraps

from _interpreter import import_module, with_tables_as_they_are

from _profiles import nothing, unchanged


def _for_one_model(get_builder):
    """Looking a builder up in `torchvision.models` defines it, which registers it."""

    @wraps(get_builder)
    def get_model_builder(name):
        if isinstance(name, str) and callable(getattr(import_module("torchvision.models"), name, None)):
            try:
                return with_tables_as_they_are(lambda: get_builder(name))
            except ValueError:
                pass
        return get_builder(name)

    return get_model_builder


REPLACED = {"_log_api_usage_once": nothing, "_get_extension_path": unchanged}
ADAPTED = {"get_model_builder": _for_one_model}
