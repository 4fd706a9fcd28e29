"""Fake tensors: dtypes, devices, layout, storage, and the modes that own them."""

from shapecli.tensor.devices import CPU, Constant, Device, parse_device
from shapecli.tensor.dtypes import DTYPE_NAMES, DType, dtype_named
from shapecli.tensor.fake import FakeTensor, JaggedTensor, Metadata, Shape, Storage, show_shape
from shapecli.tensor.mode import FakeMode

__all__ = [
    "CPU",
    "DTYPE_NAMES",
    "Constant",
    "DType",
    "Device",
    "FakeMode",
    "FakeTensor",
    "JaggedTensor",
    "Metadata",
    "Shape",
    "Storage",
    "dtype_named",
    "parse_device",
    "show_shape",
]
