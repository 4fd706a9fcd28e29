"""The sizes that can vary, as Python for `torch.export`."""

from __future__ import annotations

import json

from shapecli.program.dims.dimensions import Dimension, Dimensions
from shapecli.symbolic.choices import Plain


def _limits(low: int, high: int | None, least: int) -> list[str]:
    return [f"min={low}"] * (low > least) + [f"max={high}"] * (high is not None)


def _automatic(size: Dimension) -> str:
    """Export takes every dynamic size to be at least 2."""
    limits = _limits(size.low, size.high, 2)
    return f"Dim.AUTO({', '.join(limits)})" if limits else "Dim.AUTO"


def _declaration(name: str, size: Dimension) -> str:
    step = size.multiple
    limits = _limits(-(-size.low // step), None if size.high is None else size.high // step, 1)
    arguments = ", ".join([json.dumps(name if step == 1 else f"{name}_over_{step}"), *limits])
    return f"{name} = {f'{step} * ' * (step > 1)}Dim({arguments})"


def _named(size: Dimension) -> str:
    if size.line is None:
        return _automatic(size)
    name, factor, addend = size.line
    return (
        f"{factor} * " * (factor > 1) + name + f" {'-' if addend < 0 else '+'} {abs(addend)}" * bool(addend)
    )


def _remark(size: Dimension) -> str:
    return size.size + f" (a multiple of {size.multiple})" * (size.multiple > 1)


def dynamic_shapes_text(found: Dimensions, *, named: bool) -> str:
    lines = ["from torch.export import Dim", ""]
    if named:
        lines += [_declaration(name, size) for name, size in found.variables.items()]
    lines.append("dynamic_shapes = {")
    for name, sizes in found.inputs.items():
        entries = ", ".join(
            f"{dim}: {(_named if named else _automatic)(size)}" for dim, size in sizes.items()
        )
        remark = f"  # {', '.join(map(_remark, sizes.values()))}" if sizes and not named else ""
        lines.append(f"    {json.dumps(name)}: {f'{{{entries}}}' if sizes else None},{remark}")
    lines.append("}")
    if found.fixed:
        lines.append(
            f"# The code fixes {', '.join(f'{name} at {size}' for name, size in found.fixed.items())}."
        )
    lines += [_plain_remark(each) for each in found.plain]
    lines += [f"# Guard: {guard}" for guard in found.guards if not _is_pin(guard, found)]
    lines += [f"# Path: {turn}; `--hint` chooses another." for turn in found.turns]
    if any(found.inputs.values()):
        more = "".join(f", {name} at least {size}" for name, size in found.least.items() if size > 2)
        lines.append(f"# Export with an example in which each of these sizes is at least 2{more}.")
    return "\n".join(lines)


def _plain_remark(plain: Plain) -> str:
    span = plain.origin.span
    place = f" at {span.source.path}:{span.line}" if span else ""
    return f"# Export keeps {plain.size} as it is in the example, because of {plain.cause}{place}."


def _is_pin(guard: str, found: Dimensions) -> bool:
    return any(guard == f"{name} == {size}" for name, size in found.fixed.items())
