"""timm: `pretrained=True`. Its own code adapts the weights, if their header is in the local cache."""

from functools import wraps

from _interpreter import import_module, is_opaque

from _pretrained import later


def _from_the_cache(load):
    @wraps(load)
    def load_pretrained(model, pretrained_cfg=None, *args, cache_dir=None, **kwargs):
        config = pretrained_cfg or getattr(model, "pretrained_cfg", None) or {}
        state = import_module("_pretrained._hub").timm_state(config, cache_dir)
        if is_opaque(state):
            return import_module("_files").take_to_fit(state)
        return load(
            model, config if state is None else {**config, "source": "", "state_dict": state}, *args, **kwargs
        )

    return load_pretrained


REPLACED = {"download_from_hf": later("_hub", "timm_file"), "has_hf_hub": lambda necessary=False: True}
ADAPTED = {"load_pretrained": _from_the_cache}
