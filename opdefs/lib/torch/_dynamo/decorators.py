"""The marks on the sizes of a compiled function's inputs."""

from _shapecli import mark_size

from torch._switch import nothing, unmodelled

mark_static = nothing
__getattr__ = unmodelled(__name__)


def _mark(t, index, *mark):
    for dim in index if isinstance(index, (list, tuple)) else [index]:
        for number in (dim, *mark[1:3]):
            if not isinstance(number, (int, type(None))):
                raise TypeError(f"a mark takes ints, not {number!r}")
        mark_size(t, dim, *mark)


def mark_dynamic(t, index, *, hint_override=None, min=None, max=None, specialize_on=None):
    _mark(t, index, "dynamic", min, max)


def maybe_mark_dynamic(t, index):
    _mark(t, index, "maybe")


def mark_unbacked(
    t, index, hint_override=None, strict=False, specialize_on=None, shape_id=None, min=None, max=None
):
    _mark(t, index, *(["dynamic"] if strict else ["unbacked", min, max, shape_id]))
