"""What a run costs, as plain data and as JSON. An amount is an int, or a Python expression of the symbols."""

from __future__ import annotations

from typing import Any, NamedTuple

from shapecli.program.report.data import Place

FIGURES = ("parameters", "flops", "saved_bytes", "peak_bytes")
# How text calls those, and the parts of a peak.
NAMES = {
    **{"flops": "FLOPs", "saved_bytes": "saved for backward", "peak_bytes": "peak memory"},
    **{name: name for name in ("parameters", "buffers", "gradients", "activations")},
    "optimizer": "optimiser state",
}


class Held(NamedTuple):
    """Like tensors that are alive at the peak."""

    tensor: str
    copies: int
    bytes: int  # of them all
    kind: str
    name: str  # of the first, if it is an input, a member of a module or the gradient of one
    op: str  # that made them
    place: Place


class Peak(NamedTuple):
    """The moment that holds the most at some sizes."""

    bytes: int
    op: str
    backward: bool
    module: str
    place: Place
    parts: dict[str, int]
    largest: tuple[Held, ...]


class Fit(NamedTuple):
    memory: int
    symbol: str | None  # without one, the question is whether the hints fit
    size: int | None  # None if no size fits, or every one does
    fits: bool
    message: str
    peak: Peak | None
    shown_at: int | None = None  # the size of that peak: the largest that fits, or else the smallest


class Cost(NamedTuple):
    parameters: int | str
    flops: int | str
    saved_bytes: int | str
    peak_bytes: int | str
    sizes: dict[str, int] | None = None  # the hints; only their path has this and what follows
    at_hints: dict[str, int | None] | None = None
    peak: Peak | None = None
    fit: Fit | None = None
    unhinted: tuple[str, ...] | None = None  # the symbols among `sizes` for which shapecli chose a value
    has_backward: bool | None = None

    @property
    def formulas(self) -> dict[str, int | str]:
        return {figure: getattr(self, figure) for figure in FIGURES}


def cost_to_json(data: Any) -> Any:
    """Of a `Cost`, or of any part of one. A place is spread out, as elsewhere in a report."""
    if not hasattr(data, "_fields"):
        return list(map(cost_to_json, data)) if type(data) is tuple else data
    fields = {name: cost_to_json(value) for name, value in data._asdict().items()}
    if type(data) is Cost:
        return {name: value for name, value in fields.items() if value is not None}
    return fields | fields.pop("place", {})


def cost_from_json(data: dict[str, Any]) -> Cost:
    """The formulas, which is all that a comparison needs."""
    return Cost(
        **{name: data[name] for name in FIGURES}, sizes=data.get("sizes"), at_hints=data.get("at_hints")
    )
