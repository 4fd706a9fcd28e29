"""A JSON Schema of programs and op files, for editors. The readers remain the authority."""

from __future__ import annotations

from typing import Any

from shapecli.ops import ALL_TARGETS, TRACERS
from shapecli.ops.definitions.opfile import EXCEPTIONS, FLAGS, TAGS
from shapecli.program.model import BUILT_IN_ENVS

Schema = dict[str, Any]

_TEXT: Schema = {"type": "string"}
_NOTHING: Schema = {"type": "null"}
_SWITCH: Schema = {"type": "boolean"}
_INTEGER: Schema = {"type": "integer"}
# An editor that follows YAML 1.1 reads the names `y` and `on` as booleans.
_NAME: Schema = {"type": ["string", "boolean"]}
_SIZE: Schema = {"type": ["integer", "string", "boolean"], "minimum": 0}


def _either(*choices: Schema) -> Schema:
    return {"anyOf": list(choices)}


def _list(item: Schema) -> Schema:
    return {"type": "array", "items": item}


def _some(item: Schema) -> Schema:
    return _either(item, _list(item), _NOTHING)


def _table(value: Schema) -> Schema:
    return {"type": ["object", "null"], "additionalProperties": value}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _record(fields: dict[str, tuple[Schema, str]], *required: str) -> Schema:
    properties = {key: {**schema, "description": text} for key, (schema, text) in fields.items()}
    record = {"type": "object", "properties": properties, "additionalProperties": False}
    return {**record, "required": list(required)} if required else record


def _symbols() -> Schema:
    bound = _either(_INTEGER, _NOTHING)
    fields = {
        "min": (bound, "The smallest size; 1 by default."),
        "max": (bound, "The largest size; none by default."),
        "hint": (bound, "A typical size, which decides branches."),
    }
    return _table(_either(_INTEGER, _NOTHING, _record(fields)))


def _tensor() -> Schema:
    fields = {
        "dtype": (_TEXT, "Such as f32, bf16, i64 or bool."),
        "shape": (_list(_SIZE), "Numbers, symbols, or expressions over symbols."),
        "stride": (_list(_SIZE), "One for each dimension; contiguous by default."),
        "offset": (_SIZE, "The storage offset; 0 by default."),
        "device": (_TEXT, "Such as cpu, cuda, cuda:1 or meta."),
        "layout": ({"enum": ["strided", "jagged"]}, "With jagged, the second size is ragged."),
        "storage": (_NAME, "The input whose storage this one shares."),
        "requires_grad": (_SWITCH, "Whether it is a leaf that requires a gradient."),
    }
    short = {"type": "string", "pattern": r"^\s*[\w.]+\s*\[[\s\S]*\]\s*$", "examples": ["f32[batch, 768]"]}
    return _either(short, _record(fields, "dtype", "shape"))


def _program() -> Schema:
    link = {
        "from": (_TEXT, "Another program, relative to this one."),
        "output": (_NAME, "Which of its outputs."),
        "env": (
            {"enum": list(BUILT_IN_ENVS)},
            "Whether its symbols and guards hold here; shared by default.",
        ),
    }
    target = (
        {"enum": list(ALL_TARGETS)},
        "The PyTorch whose tracer must accept the program, or `eager` for none.",
    )
    variation = _record({"symbols": (_symbols(), "Changes to the symbols."), "target": target})
    contracts = _table(_ref("contract"))
    fields = {
        "symbols": (_symbols(), "Ranges and hints of sizes that vary, and constants."),
        "inputs": (_table(_either(_ref("tensor"), _record(link, "from"))), "The tensors that the body gets."),
        "body": ({"type": ["string", "null"]}, "PyTorch statements, interpreted and never executed."),
        "outputs": (
            _either(_NAME, _list(_either(_NAME, contracts)), contracts),
            "Names, or their contracts.",
        ),
        "guards": (_some(_NAME), "The only guards that the program may need."),
        "target": target,
        "grad": (_SWITCH, "Whether gradients are on, as in plain PyTorch; off by default."),
        "opdefs": (_some(_TEXT), "Op files or folders, relative to the program."),
        "ops": (_either(_list(_ref("op")), _NOTHING), "Op definitions."),
        "envs": (_table(_either(variation, _NOTHING)), "Named variations, chosen with --env."),
        "path": (_some(_TEXT), "The folders in which `import` finds Python source."),
        "stubs": (_table({"type": ["string", "number", "boolean"]}), "Stand-ins for missing Python names."),
        "version": ({"const": 1}, "The version of the format."),
    }
    return _record(fields, "body")


def _op() -> Schema:
    names = _some(_TEXT)
    counts = _some(_either(_TEXT, _INTEGER))
    fields = {
        "schema": (names, "The op's signature in PyTorch's schema syntax, or several."),
        "meta": (_TEXT, "The rule: Python that returns the op's result."),
        "python": (names, "Python spellings, such as torch.add or Tensor.add."),
        "property": (names, "Spellings that are read without a call."),
        "examples": (names, "Examples that `shapecli ops test` runs."),
        "each": (_some({"type": ["string", "boolean", "object"]}), "The members of a family of ops."),
        "defaults": ({"type": "object"}, "What the members of the family leave out."),
        "inplace": (_either(_SWITCH, names), "Also define the in-place form."),
        "out": (_either(_SWITCH, _table(_TEXT)), "Also define the out= form."),
        "keeps_tensors": (names, "Number arguments whose 0-d tensors are not read."),
        "tags": (_some({"enum": list(TAGS)}), "What kind of op it is."),
        "raises": (_some({"enum": list(EXCEPTIONS)}), "The class of its errors, if not RuntimeError."),
        "consumes_unbacked": (_either(_SWITCH, _some({"enum": list(TRACERS)})), "It may drop its symbols."),
        "untraceable": (
            _either(_TEXT, _table(_TEXT)),
            "Code that says what tracers refuse, or that by target.",
        ),
        "saves": (_either(names, _table(names)), "What it keeps for the backward pass, or that by operand."),
        "composite": (_either(_SWITCH, _TEXT), "It has the gradients of the ops in this code, or its rule."),
        "no_gradient": (names, "The operands and results that take no part in gradients."),
        "no_derivative": (_either(_SWITCH, names), "The operands for which a backward pass fails."),
        "refuses_gradient": (names, "The operands that must not require a gradient."),
        "once_differentiable": (_SWITCH, "Its gradients have no derivative of their own."),
        "flops": (counts, "How many FLOPs one call takes."),
        "backward_flops": (counts, "The operands whose gradient takes as many again, or a count."),
        "temporaries": (names, "Tensors like those that a call holds besides its results."),
        "backward_temporaries": (names, "Tensors like those that its backward holds meanwhile."),
        "passes_gradient": (names, "The operands whose gradients are views of the result's."),
    }
    record = _record(fields, "schema", "meta")
    record["properties"] |= dict.fromkeys(FLAGS, _SWITCH)
    return record


def _op_file() -> Schema:
    fields = {
        "ops": (_either(_list(_ref("op")), _NOTHING), "Op definitions."),
        "tags": (_some({"enum": list(TAGS)}), "The tags of every op that has none of its own."),
        "uses": (_table(_some(_TEXT)), "The helpers that it takes from other files, by file."),
        "helpers": (_TEXT, "Python functions and constants that rules share."),
        "version": ({"const": 1}, "The version of the format."),
    }
    return _record(fields)


def json_schema() -> Schema:
    contract = _either(_SIZE, _INTEGER, _NOTHING, _list(_ref("contract")), _table(_ref("contract")))
    has = {key: {"required": [key]} for key in ("ops", "helpers", "body", "inputs")}
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A shapecli program or op file",
        "if": {**_either(has["ops"], has["helpers"]), "not": _either(has["body"], has["inputs"])},
        "then": _ref("opFile"),
        "else": _ref("program"),
        "definitions": {
            "program": _program(),
            "opFile": _op_file(),
            "op": _op(),
            "tensor": _tensor(),
            "contract": contract,
        },
    }
