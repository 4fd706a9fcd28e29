"""Noting in the journal what is about to happen to a tensor."""

from __future__ import annotations

from shapecli.lang.journal import Journal
from shapecli.tensor import FakeTensor, JaggedTensor
from shapecli.tensor.either import family_of


def note_tensor(journal: Journal, tensor: FakeTensor | JaggedTensor) -> None:
    """Its metadata, its memory or its place in the graph of gradients may change."""
    if tensor.mode.history:
        tensor.mode.history.version(tensor)  # all arms share its count of writes
    variable = tensor.variable
    journal.whole(tensor)
    for storage in family_of(tensor.storage):
        journal.whole(storage)
    if variable is not None:
        journal.whole(variable)
        if variable.view:
            journal.whole(variable.view.base.own_variable())
