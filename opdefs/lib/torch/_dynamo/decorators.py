"""The marks on the sizes of a compiled function's inputs."""

from _shapecli import mark_size

from torch._switch import nothing, unmodelled

maybe_mark_dynamic = mark_static = nothing
__getattr__ = unmodelled(__name__)


def _each(index):
    return index if isinstance(index, (list, tuple)) else [index]


def mark_dynamic(t, index, *, min=None, max=None, **options):
    for dim in _each(index):
        mark_size(t, dim, False, min, max)


def mark_unbacked(t, index, *args, **options):
    for dim in _each(index):
        mark_size(t, dim, True)
