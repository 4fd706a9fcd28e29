"""A report as JSON data, and back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from shapecli.findings import Sizes
from shapecli.program.report.data import (
    Diagnostic,
    Guard,
    ModuleCall,
    Path,
    Place,
    Remark,
    Report,
    Step,
    Symbol,
    Unchecked,
    Value,
)

if TYPE_CHECKING:
    from shapecli.program.report.costs import Cost

REPORT_VERSION = 1
Json = dict[str, Any]


def report_to_json(report: Report) -> Json:
    data = {
        "version": REPORT_VERSION,
        "program": report.program,
        "ok": report.ok,
        "symbols": {name: _symbol(symbol) for name, symbol in report.symbols.items()},
        "inputs": _values(report.inputs),
        "outputs": _values(report.outputs),
        "aliases": report.aliases,
        "written": report.written,
        "guards": _guards(report.guards),
        "paths": [_path(other) for other in report.on_each_path()[1:]],
        "path_count": report.path_count,
        "diagnostics": [diagnostic_to_json(diagnostic) for diagnostic in report.diagnostics],
        "unchecked": [unchecked_to_json(entry) for entry in report.unchecked],
    }
    data |= _without_gradient(report) | _cost(report.cost)
    if report.paths:
        data |= {"when": report.when, "requires": _guards(report.requires)}
    if report.requirement:
        data["requirement"] = report.requirement
    if report.worked_out:
        data["worked_out"] = report.worked_out
    for key, steps in (("trace", report.trace), ("inner_trace", report.inner_trace)):
        if steps:
            data[key] = [{**step.place._asdict(), "values": _values(step.values)} for step in steps]
    if report.modules:
        data["modules"] = list(map(_module_call, report.modules))
    return data


def diagnostic_to_json(diagnostic: Diagnostic) -> Json:
    return {
        "severity": diagnostic.severity,
        "code": diagnostic.code,
        "message": diagnostic.message,
        **diagnostic.place._asdict(),
        "notes": diagnostic.notes,
        "fix": diagnostic.fix,
        "labels": [{**label.place._asdict(), "text": label.text} for label in diagnostic.labels],
        "stack": [{**call.place._asdict(), "text": call.text} for call in diagnostic.stack],
        "module": diagnostic.module,
        "witness": diagnostic.witness,
    }


def _path(report: Report) -> Json:
    data: Json = {
        "when": report.when,
        "guards": _guards(report.guards),
        "outputs": _values(report.outputs),
        "aliases": report.aliases,
        "symbols": {name: _symbol(symbol) for name, symbol in report.symbols.items()},
    }
    return data | _without_gradient(report) | _cost(report.cost)


def _module_call(call: ModuleCall) -> Json:
    data = {name: value for name, value in call._asdict().items() if name != "cost"}
    return data | {"output": _value(call.output)} | _cost(call.cost)


def _cost(cost: Cost | None) -> Json:
    if cost is None:
        return {}
    from shapecli.program.report.costs import cost_to_json

    return {"cost": cost_to_json(cost)}


def _read_cost(data: Json) -> Cost | None:
    if "cost" not in data:
        return None
    from shapecli.program.report.costs import cost_from_json

    return cost_from_json(data["cost"])


def _without_gradient(report: Report) -> Json:
    data = {
        "without_gradient": report.without_gradient,
        "without_gradient_when": report.without_gradient_when,
    }
    return {key: value for key, value in data.items() if value is not None}


def _guards(guards: tuple[Guard, ...]) -> list[Json]:
    def evidence(guard: Guard) -> Json:
        if guard.failure is None:
            return {}
        return {
            "witness": guard.witness,
            "failure": {**guard.failure.place._asdict(), "text": guard.failure.text},
        }

    return [{"expr": g.expr, "kind": g.kind, **g.place._asdict(), "op": g.op, **evidence(g)} for g in guards]


def unchecked_to_json(entry: Unchecked) -> Json:
    return {"reason": entry.reason, "message": entry.message, **entry.place._asdict()}


def _symbol(symbol: Symbol) -> Json:
    data: Json = {"kind": symbol.kind, "min": symbol.min, "max": symbol.max}
    if symbol.kind == "backed":
        return data | {"hint": symbol.hint}
    return (
        data | {"fate": symbol.fate, "maker": symbol.maker} | (symbol.place._asdict() if symbol.place else {})
    )


def _values(values: dict[str, Value]) -> Json:
    return {name: _value(value) for name, value in values.items()}


def _value(value: Value) -> Json:
    if value.type == "tensor":
        data = dict(zip(Value._fields, value[: Value._fields.index("layout")]))
        data["requires_grad"] = value.requires_grad
        if value.stride_if:
            data["stride_if"] = value.stride_if
        if value.values and value.offsets:
            data |= {"layout": value.layout, "values": _value(value.values), "offsets": _value(value.offsets)}
        return data
    if isinstance(value.items, dict):
        return {"type": "dict", "items": _values(value.items)}
    if value.type == "list":
        return {"type": "list", "items": [_value(item) for item in value.items]}
    return {"type": value.type} if value.value is None else {"type": value.type, "value": value.value}


def report_from_json(data: Json) -> Report:
    """Raises `KeyError`, `TypeError` or `AttributeError` if the data is not shaped like a report."""
    path = data["program"]
    return Report(
        path,
        {name: _read_symbol(symbol, path) for name, symbol in data["symbols"].items()},
        _read_values(data["inputs"]),
        _read_values(data["outputs"]),
        _read_guards(data["guards"], path),
        tuple(diagnostic_from_json(diagnostic) for diagnostic in data["diagnostics"]),
        tuple(data.get("written", ())),
        _read_steps(data.get("trace", ()), path),
        tuple(
            ModuleCall(**call | {"output": _read_value(call["output"]), "cost": _read_cost(call)})
            for call in data.get("modules", ())
        ),
        tuple(Unchecked(u["reason"], u["message"], _read_place(u, path)) for u in data.get("unchecked", ())),
        without_gradient=tuple(data["without_gradient"]) if "without_gradient" in data else None,
        without_gradient_when=data.get("without_gradient_when"),
        paths=tuple(_read_path(other, path) for other in data.get("paths", ())),
        when=data.get("when", ""),
        requires=_read_guards(data.get("requires", ()), path),
        path_count=data.get("path_count", int(data.get("ok") is not False)),
        requirement=data.get("requirement", ""),
        worked_out=data.get("worked_out", ""),
        inner_trace=_read_steps(data.get("inner_trace", ()), path),
        cost=_read_cost(data),
    )


def _read_steps(steps: Iterable[Json], path: str) -> tuple[Step, ...]:
    return tuple(Step(_read_place(step, path), _read_values(step["values"])) for step in steps)


def _read_path(data: Json, path: str) -> Path:
    return Path(
        _read_guards(data["guards"], path),
        _read_values(data["outputs"]),
        {name: _read_symbol(symbol, path) for name, symbol in data["symbols"].items()},
        data["when"],
        tuple(data["without_gradient"]) if "without_gradient" in data else None,
        data.get("without_gradient_when"),
        _read_cost(data),
    )


def _read_guards(guards: Iterable[Json], path: str) -> tuple[Guard, ...]:
    def read(data: Json) -> Guard:
        failure = data.get("failure") and Remark(_read_place(data["failure"], path), data["failure"]["text"])
        return Guard(
            data["expr"], data["kind"], _read_place(data, path), data.get("op"), _read_witness(data), failure
        )

    return tuple(map(read, guards))


def _read_witness(data: Json) -> Sizes | None:
    return Sizes(data["witness"].items()) if data.get("witness") else None


def diagnostic_from_json(data: Json) -> Diagnostic:
    labels, stack = (
        tuple(Remark(_read_place(remark, ""), remark["text"]) for remark in data.get(key, ()))
        for key in ("labels", "stack")
    )
    head = (data["severity"], data["code"], data["message"], _read_place(data, ""))
    return Diagnostic(
        *head,
        tuple(data.get("notes", ())),
        data.get("fix"),
        labels,
        stack,
        data.get("module"),
        _read_witness(data),
    )


def _read_place(data: Json, path: str) -> Place:
    return Place(path)._replace(**{field: data[field] for field in Place._fields if field in data})


def _read_symbol(data: Json, path: str) -> Symbol:
    place = _read_place(data, path) if "line" in data else None
    return Symbol(
        data["kind"], data["min"], data["max"], data.get("hint"), data.get("fate"), data.get("maker"), place
    )


def _read_values(data: Json) -> dict[str, Value]:
    return {name: _read_value(value) for name, value in data.items()}


def _read_value(data: Json) -> Value:
    if data["type"] == "tensor":
        shape, stride = tuple(data["shape"]), tuple(data["stride"])
        value = Value("tensor", data["dtype"], shape, stride, data["offset"], data["device"], data["storage"])
        value = value._replace(
            requires_grad=data.get("requires_grad") is True, stride_if=tuple(data.get("stride_if", ()))
        )
        if data.get("layout") != "jagged":
            return value
        return value._replace(
            layout="jagged", values=_read_value(data["values"]), offsets=_read_value(data["offsets"])
        )
    if data["type"] == "dict":
        return Value("dict", items=_read_values(data["items"]))
    if data["type"] == "list":
        return Value("list", items=tuple(map(_read_value, data["items"])))
    return Value(data["type"], value=data.get("value"))
