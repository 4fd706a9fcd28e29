"""Everything random is opaque, and so is what `shuffle` leaves in a list."""

from _interpreter import opaque


def shuffle(x):
    x[:] = [opaque("random.shuffle")] * len(x)


def seed(a=None):
    return None
