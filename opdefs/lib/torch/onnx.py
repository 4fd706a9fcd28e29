"""Nothing is ever being exported to ONNX."""

from torch._switch import never, unmodelled

is_in_onnx_export = never
__getattr__ = unmodelled(__name__)
