"""The private questions that model code puts to PyTorch."""

from torch._switch import nothing, unmodelled

_log_api_usage_once = _get_tracing_state = nothing
__getattr__ = unmodelled(__name__)
