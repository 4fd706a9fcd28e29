"""The codes of findings, and what each says about the program."""

from __future__ import annotations

from shapecli.tuples import NamedTuple


class FindingCode(NamedTuple):
    name: str
    catchable: bool = False  # eager PyTorch raises here, so the program's own `except` can catch it
    undecided: bool = False  # shapecli cannot tell what happens here
    aborts: bool = False  # the check broke off
    invalid: bool = False  # a file is malformed
    still_runs: bool = False  # it says nothing against eager PyTorch

    @property
    def gives_up(self) -> bool:
        """Whether an error with this code leaves some of the program unchecked."""
        return self.undecided or self.aborts or self.invalid

    def __str__(self) -> str:
        return self.name


SHAPE_MISMATCH = FindingCode("shape-mismatch", catchable=True)
DTYPE_MISMATCH = FindingCode("dtype-mismatch", catchable=True)
DEVICE_MISMATCH = FindingCode("device-mismatch", catchable=True)
INVALID_ARGUMENT = FindingCode("invalid-argument", catchable=True)
INVALID_VIEW = FindingCode("invalid-view", catchable=True)
OVERLAPPING_WRITE = FindingCode("overlapping-write", catchable=True)
AUTOGRAD = FindingCode("autograd", catchable=True)
DATA_DEPENDENT = FindingCode("data-dependent", undecided=True)
UNTRACEABLE = FindingCode("untraceable", still_runs=True)
UNBACKED_LEAK = FindingCode("unbacked-leak", still_runs=True)
NARROWED = FindingCode("narrowed", still_runs=True)
SILENT_BROADCAST = FindingCode("silent-broadcast", still_runs=True)
SCRAMBLED_AXES = FindingCode("scrambled-axes", still_runs=True)
CONTRACT = FindingCode("contract", still_runs=True)
UNKNOWN_OP = FindingCode("unknown-op", undecided=True)
UNSUPPORTED = FindingCode("unsupported", undecided=True)
LIMIT = FindingCode("limit", aborts=True)
INVALID_PROGRAM = FindingCode("invalid-program", invalid=True)
INVALID_OPDEF = FindingCode("invalid-opdef", invalid=True)
UNUSED_IGNORE = FindingCode("unused-ignore", still_runs=True)
INTERNAL = FindingCode("internal", aborts=True)

BY_NAME = {code.name: code for code in globals().values() if isinstance(code, FindingCode)}


def named(name: str) -> FindingCode:
    """Reports and rules spell codes as text, and a user's rule may coin one of its own."""
    return BY_NAME.get(name) or FindingCode(name)
