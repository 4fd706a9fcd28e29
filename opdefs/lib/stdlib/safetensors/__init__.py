"""safetensors, from a file's header alone."""

from os._disk import fspath

import _files
import torch as _torch  # `torch` is the name of a submodule
from _interpreter import is_opaque, opaque

_DTYPES = {
    "BOOL": "bool", "U8": "uint8", "I8": "int8", "U16": "uint16", "I16": "int16", "U32": "uint32",
    "I32": "int32", "U64": "uint64", "I64": "int64", "F16": "float16", "BF16": "bfloat16", "F32": "float32",
    "F64": "float64", "C64": "complex64", "F8_E4M3": "float8_e4m3fn", "F8_E5M2": "float8_e5m2",
}  # fmt: skip


class SafetensorError(Exception):
    pass


def _made(name, entry, make):
    kind, shape = entry
    if kind not in _DTYPES:
        return _files.unread(name, f"holds a tensor of `{kind[:20]}` there")
    return make(getattr(_torch, _DTYPES[kind]), shape)


def tensors_in(name, make):
    """Each is `make(dtype, shape)`."""
    header = _files.header(name, SafetensorError)
    if is_opaque(header):
        return header
    return {key: _made(name, entry, make) for key, entry in header[0].items()}


class _Slice:
    def __init__(self, file, key):
        self._file, self._key = file, key

    def get_shape(self):
        return list(self._file._entries[self._key][1])

    def get_dtype(self):
        return self._file._entries[self._key][0]

    def __getitem__(self, index):
        return self._file.get_tensor(self._key)[index]


class safe_open:
    _is_inert = True

    def __init__(self, filename, framework, device="cpu", **options):
        self._name, self._device = fspath(filename), device or "cpu"
        is_ours = framework in ("pt", "torch", "pytorch")
        header = _files.header(self._name, SafetensorError) if is_ours else opaque("safetensors.safe_open")()
        self._entries, self._metadata = (header, header) if is_opaque(header) else header

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        return None

    def keys(self):
        return sorted(self._entries)

    def offset_keys(self):
        return list(self._entries)

    def metadata(self):
        return self._metadata

    def get_tensor(self, name):
        if is_opaque(self._entries):
            return self._entries
        if name not in self._entries:
            raise SafetensorError(f"{self._name} has no tensor `{name}`")
        return _made(self._name, self._entries[name], self._empty)

    def get_slice(self, name):
        return _Slice(self, name)

    def _empty(self, dtype, shape):
        return _torch.empty(shape, dtype=dtype, device=self._device)
