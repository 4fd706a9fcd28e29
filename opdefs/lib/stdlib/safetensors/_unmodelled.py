"""The members that safetensors' classes have and shapecli does not model."""

MEMBERS = {"safe_open": "get_tensors"}
