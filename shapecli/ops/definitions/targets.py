"""The PyTorch versions whose tracers shapecli models, oldest first."""

TARGETS = ("torch-2.9", "torch-2.13")
EAGER = "eager"  # no tracer at all
ALL_TARGETS = (EAGER, *TARGETS)
