"""The members that einops' classes have and shapecli does not model."""


def members_of(cls):
    return {"EinMix": "initialize_einmix", "Rearrange": "multirecipe", "Reduce": "multirecipe"}.get(cls)
