"""Nothing is ever being exported to ONNX."""

from torch._switch import never

is_in_onnx_export = never
