"""What `--cost` must be told, where the library runs less than PyTorch does."""

from _shapecli import meter


def repeated(count, work, at_once=False):
    """One call that stands for so many: one after the other, or as a batch."""
    return meter().repeat(count, at_once, work) if meter() else work()


def leave_out(what):
    if meter():
        meter().leave_out(what)


def hold_beside(make):
    """Tensors that PyTorch would have made by now."""
    if meter():
        make()
