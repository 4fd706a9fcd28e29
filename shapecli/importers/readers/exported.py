"""Reading the JSON of an exported program (schema 8) into a model."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from shapecli.importers.graph.functions import apply, device_named, global_named
from shapecli.importers.graph.model import (
    Assign,
    Call,
    Function,
    Global,
    Input,
    Member,
    Model,
    Range,
    ScalarType,
    Statement,
    TensorType,
    Value,
    Variable,
)
from shapecli.importers.graph.sizes import parse_size
from shapecli.importers.graph.syntax import Unreadable, excerpt
from shapecli.importers.readers.origins import origin_of_modules, origin_of_stack
from shapecli.importers.readers.signature import add_guards, argument_names, leaf_paths, name_outputs

T = TypeVar("T")
_Writable = dict[tuple[str, str], Variable]

_DTYPES = {
    1: "uint8", 2: "int8", 3: "int16", 4: "int32", 5: "int64", 6: "float16", 7: "float32", 8: "float64",
    9: "complex32", 10: "complex64", 11: "complex128", 12: "bool", 13: "bfloat16", 28: "uint16",
    29: "float8_e4m3fn", 30: "float8_e5m2", 31: "float8_e4m3fnuz", 32: "float8_e5m2fnuz",
    33: "float8_e8m0fnu", 34: "uint32", 35: "uint64",
}  # fmt: skip
_LAYOUTS = {
    1: "sparse_coo", 2: "sparse_csr", 3: "sparse_csc", 4: "sparse_bsr", 5: "sparse_bsc", 6: "_mkldnn",
    7: "strided",
}  # fmt: skip
_MEMORY_FORMATS = {1: "contiguous_format", 2: "channels_last", 3: "channels_last_3d", 4: "preserve_format"}
_ENUMS = {"as_scalar_type": _DTYPES, "as_layout": _LAYOUTS, "as_memory_format": _MEMORY_FORMATS}
_CONSTANTS: dict[str, type] = {"as_int": int, "as_bool": bool, "as_string": str}
_UNIONS = ("as_sym_int", "as_sym_bool", "as_sym_float", "as_optional_tensor")
_LISTS = {
    "as_tensors": "as_tensor", "as_optional_tensors": "as_optional_tensor", "as_nested_tensors": "as_tensors",
    "as_ints": "as_int", "as_floats": "as_float", "as_bools": "as_bool", "as_strings": "as_string",
    "as_sym_ints": "as_sym_int", "as_sym_floats": "as_sym_float", "as_sym_bools": "as_sym_bool",
    "as_int_lists": "as_ints", "as_float_lists": "as_floats",
}  # fmt: skip
_WEIGHTS = ("parameter", "buffer", "tensor_constant")
_MUTATIONS = {
    "buffer_mutation": "buffer_name",
    "parameter_mutation": "parameter_name",
    "user_input_mutation": "user_input_name",
}
_POSITIONAL, _KEYWORD = 1, 2
_SUBGRAPH_DEPTH = 20


def read_exported(document: Any) -> Model:
    """Raises `Unreadable`."""
    with _reading("the graph"):
        module = document["graph_module"]
        graph = _GraphReader(module["graph"])
        model = Model([], [], [])
        arguments, writable = _read_inputs(model, graph, module["signature"]["input_specs"])
        model.body += graph.read_nodes()
        results = _read_outputs(model, graph, module["signature"]["output_specs"], writable)
        for size, bounds in document["range_constraints"].items():
            limits = (bounds.get(key) for key in ("min_val", "max_val"))
            model.ranges[parse_size(size)] = Range(*(n if n is None else _typed(n, int) for n in limits))
        entries = module.get("module_call_graph")
        signature = entries[0].get("signature") if entries else None
        model.outputs = name_outputs(results, leaf_paths(signature["out_spec"]) if signature else ())
        names = []
        if signature:
            names = argument_names(signature["in_spec"], signature.get("forward_arg_names") or ())
        guards = [_typed(guard, str) for guard in document.get("guards_code", ())]
        add_guards(model, guards, dict(zip(names, arguments)))
    return model


@contextmanager
def _reading(what: str) -> Iterator[None]:
    """The JSON is used as if it followed the schema, and this reports the places where it does not."""
    try:
        yield
    except KeyError as error:
        raise Unreadable(f"{what} is malformed: {excerpt(str(error))} is missing") from None
    except (AttributeError, IndexError, TypeError, ValueError, OverflowError, RecursionError) as error:
        raise Unreadable(f"{what} is malformed: {excerpt(str(error), 100)}") from None


def _typed(value: object, kind: type[T]) -> T:
    if not isinstance(value, kind):
        raise TypeError(f"expected {kind.__name__}, found {type(value).__name__}")
    return value


def _variant(union: Any) -> tuple[str, Any]:
    if len(_typed(union, dict)) != 1:
        raise ValueError(f"expected one kind of value, found {len(union)}")
    kind: str = next(iter(union))
    return kind, union[kind]


def _enum(kind: str, number: object) -> str:
    if number not in _ENUMS[kind]:
        raise Unreadable(f"the {kind[3:].replace('_', ' ')} number {excerpt(str(number))} is not known")
    return _ENUMS[kind][_typed(number, int)]


def _size_text(size: Any) -> str:
    kind, content = _variant(size)
    return _typed(content["expr_str"], str) if kind == "as_expr" else str(content)


def _read_inputs(model: Model, graph: _GraphReader, specs: Any) -> tuple[list[Variable], _Writable]:
    """The user's arguments in order, and the inputs by the names under which mutations refer to them."""
    arguments = []
    writable = {}
    for spec in specs:
        kind, content = _variant(spec)
        if kind == "constant_input":
            variable = Variable(_typed(content["name"], str))
            value = excerpt(repr(graph.read(content["value"])))
            model.notes.append(f"The export fixed the argument {excerpt(variable.name)} at {value}.")
            arguments.append(variable)
        elif kind == "token":  # it only orders side effects
            model.body.append(Assign(graph.define(content["arg"]["name"]), None))
        elif kind == "user_input":
            variable = _typed(graph.read(content["arg"], defining=True), Variable)
            graph.check_input(variable, model.hints)
            model.inputs.append(Input(variable))
            arguments.append(variable)
            writable["user_input_name", variable.name] = variable
        elif kind in _WEIGHTS:
            variable = graph.define(content["arg"]["name"])
            graph.check_input(variable, model.hints)
            variable.name = _typed(content[f"{kind}_name"], str)
            model.inputs.append(Input(variable, is_weight=True))
            writable[f"{kind}_name", variable.name] = variable
        else:
            raise Unreadable(f"it has an input of the kind `{excerpt(kind)}`, which a program cannot declare")
    return arguments, writable


def _read_outputs(model: Model, graph: _GraphReader, specs: Any, writable: _Writable) -> list[Value]:
    """The user's results. A functionalised graph returns its writes too, and those become writes again."""
    if len(specs) != len(graph.content["outputs"]):
        raise ValueError("its signature and its outputs differ in number")
    results = []
    for spec, output in zip(specs, graph.content["outputs"]):
        kind, content = _variant(spec)
        if kind in ("user_output", "loss_output"):
            results.append(graph.read(output))
        elif kind in _MUTATIONS:
            written = writable[_MUTATIONS[kind], content[_MUTATIONS[kind]]]
            model.body.append(Assign(None, Call(Member(written, "copy_"), (graph.read(output),))))
    return results


class _GraphReader:
    def __init__(self, content: Any, depth: int = 0) -> None:
        if depth > _SUBGRAPH_DEPTH:
            raise Unreadable(f"its subgraphs are nested more than {_SUBGRAPH_DEPTH} deep")
        self.content = content
        self.depth = depth
        self.variables: dict[str, Variable] = {}

    def define(self, name: object) -> Variable:
        name = _typed(name, str)
        self.variables[name] = variable = Variable(name, self._recorded(name))
        return variable

    def check_input(self, variable: Variable, hints: dict[Value, int]) -> None:
        """Refuse an input that a program cannot declare, and collect the sizes that it was traced with."""
        if isinstance(variable.recorded, ScalarType):
            sizes = [self.content["sym_int_values"][variable.name]]
        else:
            tensor = self.content["tensor_values"][variable.name]
            layout = _enum("as_layout", tensor["layout"])
            if layout != "strided":
                raise Unreadable(f"the input `{excerpt(variable.name)}` has the unsupported layout {layout}")
            sizes = [*tensor["sizes"], *tensor["strides"], tensor["storage_offset"]]
        for size in sizes:
            match size:
                case {"as_expr": {"expr_str": str(text), "hint": {"as_int": int(hint)}}}:
                    hints[parse_size(text)] = hint

    def _recorded(self, name: str) -> TensorType | ScalarType | None:
        if tensor := self.content["tensor_values"].get(name):
            return TensorType(
                _enum("as_scalar_type", tensor["dtype"]),
                tuple(map(_size_text, tensor["sizes"])),
                tuple(map(_size_text, tensor["strides"])),
                _size_text(tensor["storage_offset"]),
                device_named(tensor["device"]["type"], tensor["device"].get("index")),
            )
        for table in ("sym_int_values", "sym_bool_values", "sym_float_values"):
            if scalar := self.content.get(table, {}).get(name):
                return ScalarType(_size_text(scalar))
        return None

    def read_nodes(self) -> list[Statement]:
        statements: list[Statement] = []
        for number, node in enumerate(self.content["nodes"], 1):
            with _reading(f"node {number}"):
                statements.append(self._read_node(node))
        return statements

    def _read_node(self, node: Any) -> Assign:
        function = global_named(_typed(node["target"], str))
        args: list[Value] = []
        kwargs: dict[str, Value] = {}
        for entry in node["inputs"]:
            kind = entry.get("kind")
            if not kind:  # early archives leave out defaults without saying where, so only names are safe
                by_name = args and entry["name"] and node["target"].startswith("torch.ops.")
                kind = _KEYWORD if by_name else _POSITIONAL
            if kind == _KEYWORD:
                kwargs[_typed(entry["name"], str)] = self.read(entry["arg"])
            else:
                args.append(self.read(entry["arg"]))
        targets = [_as_target(self.read(output, defining=True)) for output in node["outputs"]]
        target: Value = tuple(targets) if targets else None
        # A higher-order op returns a tuple even of one tensor, unless the node says otherwise.
        returns_tuple = ".higher_order." in node["target"] and not node.get("is_hop_single_tensor_return")
        if len(targets) == 1 and not (returns_tuple and isinstance(targets[0], Variable)):
            target = targets[0]
        metadata = node.get("metadata", {})
        origin = origin_of_stack(metadata.get("stack_trace", ""))
        origin = origin or origin_of_modules(metadata.get("nn_module_stack", ""))
        return Assign(target, apply(function, tuple(args), kwargs), origin)

    def read(self, argument: Any, defining: bool = False) -> Value:
        return self._read_kind(*_variant(argument), defining)

    def _read_kind(self, kind: str, content: Any, defining: bool) -> Value:
        if kind in ("as_tensor", "as_name"):
            name = content["name"] if kind == "as_tensor" else content
            if defining:
                return self.define(name)
            if name not in self.variables:
                raise Unreadable(f"`{excerpt(name)}` is used, but no node before it makes it")
            return self.variables[name]
        if kind in _CONSTANTS:
            return _typed(content, _CONSTANTS[kind])
        if kind in _UNIONS:
            return self.read(content, defining)
        if kind in _LISTS:
            return [self._read_kind(_LISTS[kind], item, defining) for item in _typed(content, list)]
        if kind in _ENUMS:
            return Global(f"torch.{_enum(kind, content)}")
        match kind:
            case "as_none":
                return None
            case "as_float":
                return float(content)  # infinities and NaN are written as strings
            case "as_complex":
                return complex(float(content["real"]), float(content["imag"]))
            case "as_device":
                return device_named(content["type"], content.get("index"))
            case "as_operator":
                return global_named(_typed(content, str))
            case "as_string_to_argument":
                return {key: self.read(item) for key, item in content.items()}
            case "as_graph":
                return _GraphReader(content["graph"], self.depth + 1).read_function(content["name"])
        raise Unreadable(f"it has an argument of the kind `{excerpt(kind)}`, which a program cannot hold")

    def read_function(self, name: object) -> Function:
        inputs = [self.read(entry, defining=True) for entry in self.content["inputs"]]
        parameters = [entry if isinstance(entry, Variable) else Variable("unused") for entry in inputs]
        body = self.read_nodes()
        results = tuple(map(self.read, self.content["outputs"]))
        single = self.content.get("is_single_tensor_return")
        return Function(_typed(name, str), parameters, body, results[0] if single else results)


def _as_target(output: Value) -> Value:
    if isinstance(output, list):
        return tuple(map(_as_target, output))
    return output if isinstance(output, Variable) else None
