"""diffusers: `from_pretrained` of configs, models and pipelines, without weights."""

from _pretrained import later, loading_with


def _with_local_configs(cls):
    cls.load_config = classmethod(later("_diffusers", "load_config"))
    return cls


ADAPTED = {
    "AutoModel": loading_with(later("_diffusers", "any_model")),
    "ConfigMixin": _with_local_configs,
    "DiffusionPipeline": loading_with(later("_diffusers", "pipeline")),
    "ModelMixin": loading_with(later("_diffusers", "model")),
}
