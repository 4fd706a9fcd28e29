"""The tracers that shapecli models."""

TARGETS = ("torch-2.9", "torch-2.13")  # `torch.compile`, oldest first
EXPORT = "export-2.13"  # non-strict `torch.export`
TRACERS = (*TARGETS, EXPORT)
EAGER = "eager"  # no tracer at all
ALL_TARGETS = (EAGER, *TRACERS)
# What the code under `untraceable` may be for, beside one tracer: every tracer, either `torch.compile`, and
# that when it traces the op's backward pass.
EVERY, COMPILE, BACKWARD = "all", "compile", "backward"
AUDIENCES = (EVERY, COMPILE, BACKWARD, *TRACERS)


def tracer_of(target: str) -> str:
    return "torch.export" if target == EXPORT else "torch.compile"
