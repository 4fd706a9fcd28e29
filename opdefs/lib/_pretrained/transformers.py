"""transformers: finding a model's files, and `from_pretrained` without weights."""

from _interpreter import import_module, opaque, unsupported
from _profiles import nothing

from _pretrained import later, loading_with

_PREPROCESSORS = """AutoFeatureExtractor AutoImageProcessor AutoProcessor AutoTokenizer AutoVideoProcessor
    FeatureExtractionMixin ImageProcessingMixin PreTrainedTokenizerBase ProcessorMixin"""


def _preprocessor(cls, *args, **kwargs):
    return opaque(f"transformers.{cls.__name__}.from_pretrained")()


def _model_base(cls):
    """Some releases take a model's `config_class` from an annotation, which is kept as text."""
    notice = vars(cls).get("__init_subclass__")

    def __init_subclass__(subclass, **kwargs):
        notice.__get__(None, subclass)(**kwargs)
        if type(name := subclass.config_class) is str and subclass.__module__ != "__program__":
            subclass.config_class = getattr(import_module(subclass.__module__), name, name)

    if notice is not None:
        cls.__init_subclass__ = classmethod(__init_subclass__)
    return loading_with(later("_transformers", "from_pretrained"))(cls)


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


REPLACED = {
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
    **dict.fromkeys(["PreTrainedConfig", "PretrainedConfig"], _with_the_cause_kept),
    **dict.fromkeys(["WeightConverter", "WeightRenaming"], _set_up_on_first_use),
    **dict.fromkeys(_PREPROCESSORS.split(), loading_with(_preprocessor)),
}
