"""Forward-mode derivatives are not modelled, so a tensor that is known has no tangent."""

from collections import namedtuple

from _interpreter import is_opaque

from torch._switch import unmodelled

UnpackedDualTensor = namedtuple("UnpackedDualTensor", "primal tangent")
__getattr__ = unmodelled(__name__)


def unpack_dual(tensor, *, level=None):
    return tensor if is_opaque(tensor) else UnpackedDualTensor(tensor, None)
