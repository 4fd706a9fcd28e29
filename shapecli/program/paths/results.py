"""Whether what one path gives is also right for another."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from shapecli.program.report.data import Path, Report, Value, leaves_in
from shapecli.symbolic import ShapeEnv, Size, either, eq, free_symbols, le, parse_size, symbol

Likeness = Callable[[Report, Report, ShapeEnv], bool]

# Every other field of a path must be equal as it stands.
_COMPARED_BY_MEANING = ("guards", "when", "outputs", "symbols")


def has_same_shapes(mine: Report, theirs: Report, env: ShapeEnv) -> bool:
    """`env` holds the guards of their path."""
    if any(getattr(mine, n) != getattr(theirs, n) for n in Path._fields if n not in _COMPARED_BY_MEANING):
        return False
    ours, others = leaves_in(mine.outputs), leaves_in(theirs.outputs)
    if ours.keys() != others.keys():
        return False
    for name, a in ours.items():
        b = others[name]
        if _kind(a) != _kind(b):
            return False
        for first, second in zip(_sizes(a), _sizes(b)):
            size = _parsed(first)
            if any(_range(mine, name) != _range(theirs, name) for name in free_symbols(size)):
                return False
            if first != second and not env.decide(eq(size, _parsed(second))):
                return False
    return True


def has_same_layout(mine: Report, theirs: Report, env: ShapeEnv) -> bool:
    """Strides and aliasing too. They are promised only where every symbol is at least 2."""
    if not has_same_shapes(mine, theirs, env) or _runtime_needs(mine) != _runtime_needs(theirs):
        return False
    if any(info.backed and env.decide(le(symbol(name), 1)) for name, info in env.symbols.items()):
        return True
    others = leaves_in(theirs.outputs)
    for name, a in leaves_in(mine.outputs).items():
        b = others[name]
        if a.storage != b.storage:
            return False
        for size, first, second in (*zip(b.shape, a.stride, b.stride), (2, a.offset, b.offset)):
            ours = _parsed(first)
            if not free_symbols(ours) <= env.symbols.keys():
                return False
            if first != second and not env.decide_layout(
                either(le(_parsed(size), 1), eq(ours, _parsed(second)))
            ):
                return False
    return True


def with_shapes_of(report: Report, model: Report) -> Report:
    """The report with the formulas of another, for which `has_same_shapes` holds."""

    def restated(value: Value, like: Value) -> Value:
        if isinstance(value.items, dict) and isinstance(like.items, dict):
            theirs = like.items
            return value._replace(
                items={key: restated(item, theirs[key]) for key, item in value.items.items()}
            )
        if not isinstance(value.items, dict) and not isinstance(like.items, dict) and value.items:
            return value._replace(items=tuple(map(restated, value.items, like.items)))
        return value._replace(shape=like.shape, value=like.value)

    outputs = {name: restated(value, model.outputs[name]) for name, value in report.outputs.items()}
    return report if report is model else report._replace(outputs=outputs)


def common_value(values: Sequence[tuple[Value, ShapeEnv]]) -> Value:
    """What holds on every path, each given with its guards. It has `_` where they differ."""
    first, envs = values[0][0], [env for _, env in values]

    def size(column: Sequence[int | str]) -> int | str:
        for mine in dict.fromkeys(column):
            claims = ((env, eq(_parsed(mine), _parsed(theirs))) for theirs, env in zip(column, envs))
            if all(claim is True or (env.is_backed(claim) and env.decide(claim)) for env, claim in claims):
                return mine
        return "_"

    def sizes(rows: Iterable[Sequence[int | str]]) -> tuple[int | str, ...]:
        return tuple(map(size, zip(*rows)))

    if len(values) == 1:
        return first
    if any(_kind(value) != _kind(first) or _keys(value) != _keys(first) for value, _ in values):
        return Value("int", value="_")
    if isinstance(first.items, dict):
        tables = [dict(value.items) for value, _ in values]  # type: ignore[arg-type]
        return first._replace(
            items={key: common_value([(t[key], e) for t, e in zip(tables, envs)]) for key in first.items}
        )
    if first.items:
        rows: Iterable[Sequence[Any]] = zip(*(value.items for value, _ in values))
        return first._replace(items=tuple(common_value(list(zip(row, envs))) for row in rows))
    if first.type == "int":
        return first._replace(value=sizes(_sizes(value) for value, _ in values)[0])
    return first._replace(
        shape=sizes(value.shape for value, _ in values),
        stride=sizes(value.stride for value, _ in values),
        offset=size([value.offset for value, _ in values]),
    )


def _keys(value: Value) -> object:
    return set(value.items) if isinstance(value.items, dict) else len(value.items)


def _kind(value: Value) -> object:
    truth = value.value if value.type == "bool" else None
    return value.type, value.dtype, value.device, value.layout, value.requires_grad, len(value.shape), truth


def _sizes(value: Value) -> tuple[int | str, ...]:
    return (value.value,) if value.type == "int" and value.value is not None else value.shape


def _parsed(size: int | str) -> Size:
    return size if isinstance(size, int) else parse_size(size, symbol)


def _range(report: Report, name: str) -> object:
    info = report.symbols.get(name)
    return info and (info.kind, info.min, info.max)


def _runtime_needs(report: Report) -> set[tuple[str, str | None]]:
    """What ops ask of the data. Each run names its unbacked symbols afresh, so these cannot be united."""
    return {(guard.expr, guard.op) for guard in report.guards if guard.kind == "runtime" and guard.op}
