"""diffusers: docstrings, logging, and `from_pretrained` of configs, models and pipelines."""

from _pretrained import later, loading_with

from _profiles import documenting, quiet_logger


def _with_local_configs(cls):
    cls.load_config = classmethod(later("_diffusers", "load_config"))
    return cls


REPLACED = {"replace_example_docstring": documenting, "get_logger": quiet_logger}
ADAPTED = {
    "AutoModel": loading_with(later("_diffusers", "any_model")),
    "ConfigMixin": _with_local_configs,
    "DiffusionPipeline": loading_with(later("_diffusers", "pipeline")),
    "ModelMixin": loading_with(later("_diffusers", "model")),
}
