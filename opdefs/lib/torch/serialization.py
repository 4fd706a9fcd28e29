"""`torch.load`, from a file's header alone, and `torch.save`, which writes nothing."""

from argparse import Namespace
from collections import OrderedDict

import _files
from _interpreter import import_module, is_opaque, opaque, type_of, unchecked
from _shapecli import see_break
from _streams import File, note_written, text_of

import torch
from torch._switch import Switch, unmodelled

_STORAGES = {
    "Float": "float32", "Double": "float64", "Half": "float16", "BFloat16": "bfloat16", "Long": "int64",
    "Int": "int32", "Short": "int16", "Char": "int8", "Byte": "uint8", "Bool": "bool",
    "ComplexFloat": "complex64", "ComplexDouble": "complex128", "storage.Untyped": "uint8",
}  # fmt: skip
_DTYPES = [*_STORAGES.values(), "uint16", "uint32", "uint64", "float8_e4m3fn", "float8_e5m2"]
_TENSORS = [f"torch._utils._rebuild_tensor{version}" for version in ("", "_v2", "_v3")]
_PARAMETERS = ["torch._utils._rebuild_parameter", "torch._utils._rebuild_parameter_with_state"]
_KEYS = (str, int, float, bool, type(None))

safe_globals = Switch
__getattr__ = unmodelled(__name__)


def save(obj, f, *args, **kwargs):
    see_break("torch.save")
    note_written(f)


def load(f, map_location=None, pickle_module=None, *, weights_only=None, mmap=None, **options):
    return read(f, lambda name: _Tensors(name, map_location, weights_only is not False))


def read(file, make_builder):
    name = file.name if type_of(file) is File else text_of(file)
    if is_opaque(name):
        return name
    if name is None:
        return opaque("torch.load", "lambda *args, **kwargs: <result>")
    _files.try_opening(name)
    builder = make_builder(name)
    if name.endswith(".safetensors"):
        return import_module("safetensors").tensors_in(name, builder.tensor_of)
    return _files.saved(name, builder.constant, builder.build)


def _are_sizes(values):
    is_short = type(values) is tuple and len(values) <= 64
    return is_short and all(type(size) is int and 0 <= size < 2**62 for size in values)


class _Storage:
    def __init__(self, dtype, location, length):
        self.dtype, self.location, self.length = dtype, location, length
        self.first = None  # the first tensor on it


class Builder:
    """Says what the names in a pickle stand for. Any other name, or an odd use of one, is opaque."""

    def __init__(self, name, is_restricted=False):
        self._name, self._is_restricted = name, is_restricted
        self._storages = {}

    def _unread(self, what):
        return _files.unread(self._name, f"holds a `{what}` there")

    def constant(self, name):
        own = name.removeprefix("torch.")
        own = _STORAGES.get(own.removesuffix("Storage"), own)
        found = getattr(torch, own) if name.startswith("torch.") and own in _DTYPES else None
        return found if type(found) is type(torch.float32) else self._unread(name)

    def build(self, maker, args, items, state):
        kinds = [type_of(argument) for argument in args]
        if maker == "persistent" and kinds == [tuple] and len(args[0]) >= 5:
            return self._storage(*args[0][1:5])
        if maker in _TENSORS and kinds[:1] == [_Storage] and len(args) >= 4:
            return self._checked_tensor(maker, *args)
        if maker in _PARAMETERS and len(args) > 1 and kinds[1] is bool:
            return self.parameter(*args[:2])
        if maker == "collections.OrderedDict" and not (args and args[0]):
            if all(type(key) in _KEYS for key in items[::2]):
                return OrderedDict(zip(items[::2], items[1::2]))
        elif maker == "argparse.Namespace" and type_of(state) is dict:
            self._needs_permission(maker)
            return Namespace(**{key: value for key, value in state.items() if type(key) is str})
        elif maker == "torch.Size" and len(args) == 1 and _are_sizes(args[0]):
            return torch.Size(args[0])
        elif maker == "builtins.set" and kinds == [list] and all(type(key) in _KEYS for key in args[0]):
            return set(args[0])
        elif not maker.startswith(("torch._", "torch.device", "collections.", "_codecs.", "persistent")):
            self._needs_permission(maker)
        return self._unread(maker)

    def _needs_permission(self, maker):
        if self._is_restricted:
            self._is_restricted = False
            message = f"`{maker}` in {self._name} is taken to be a safe global, as `weights_only` needs"
            unchecked("unread-file", message)

    def _storage(self, dtype, key, location, length):
        is_known = type(key) is str and type(location) is str and _are_sizes((length,))
        if not is_known or type(dtype) is not type(torch.float32):
            return self._unread("torch.Storage")
        return self._storages.setdefault(key, _Storage(dtype, location, length))

    def _checked_tensor(self, maker, storage, offset, shape, stride, needs_gradient=False, hooks=None, *rest):
        dtype = rest[0] if maker.endswith("3") and rest else storage.dtype
        is_valid = _are_sizes((offset,)) and _are_sizes(shape) and _are_sizes(stride)
        if not is_valid or len(shape) != len(stride) or type(dtype) is not type(torch.float32):
            return self._unread(maker)
        return self.tensor(storage, dtype, offset, shape, stride, needs_gradient is True)


class Shapes(Builder):
    """Gives a dtype and a shape for each tensor, and makes none."""

    def tensor_of(self, dtype, shape):
        return dtype, shape

    def tensor(self, storage, dtype, offset, shape, stride, needs_gradient):
        return dtype, shape

    def parameter(self, data, needs_gradient):
        return data


class _Tensors(Builder):
    def __init__(self, name, map_location, is_restricted):
        super().__init__(name, is_restricted)
        self._map = map_location

    def _device(self, location):
        if is_opaque(self._map):
            unchecked("unread-value", "`map_location` is taken to be the CPU")
            return "cpu"
        if isinstance(self._map, dict):
            return self._map.get(location, location)
        if callable(self._map):
            moved = self._map(torch.empty(0), location)
            return location if moved is None else moved.device
        return location if self._map is None else self._map

    def tensor_of(self, dtype, shape):
        return torch.empty(shape, dtype=dtype, device=self._device("cpu"))

    def tensor(self, storage, dtype, offset, shape, stride, needs_gradient):
        if storage.first is None or storage.first.dtype != dtype:
            length = storage.length * storage.dtype.itemsize // dtype.itemsize
            storage.first = torch.empty(length, dtype=dtype, device=self._device(storage.location))
        made = storage.first.as_strided(shape, stride, offset).detach()
        return made.requires_grad_() if needs_gradient else made

    def parameter(self, data, needs_gradient):
        return torch.nn.Parameter(data, needs_gradient) if torch.is_tensor(data) else data
