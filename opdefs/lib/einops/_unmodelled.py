"""The members that einops' classes have and shapecli does not model."""

MEMBERS = {"EinMix": "initialize_einmix", "Rearrange": "multirecipe", "Reduce": "multirecipe"}
