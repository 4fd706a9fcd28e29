"""From the JSON of an export to a program."""

import ast
import copy
import json
import random

import pytest
import yaml

from shapecli.findings import Failure
from shapecli.importers import import_program
from tests.importers.helpers import (
    FIXTURES,
    archive_source,
    document,
    edited,
    nodes,
    program,
    refusal,
    zipped,
)


def test_the_whole_program():
    text = import_program(str(FIXTURES / "pairs.pt2"), renames={"s31": "batch", "s44": "half"}).text
    assert text == (
        "# Imported from pairs.pt2.\n"
        "symbols:\n"
        "  batch: {max: 32, hint: 3}\n"
        "  half: {min: 2, max: 64, hint: 5}\n"
        "inputs:\n"
        "  input: f32[batch, 2 * half, 4]\n"
        "  # parameters, buffers and constants\n"
        "  layers_0_weight: f32[6, 4]\n"
        "  layers_0_bias: f32[6]\n"
        "body: |\n"
        "  # models.py:30: hidden = self.layers(input)\n"
        "  hidden = aten.linear.default(input, layers_0_weight, layers_0_bias)\n"
        "\n"
        "  # models.py:31: pairs = hidden.reshape(input.shape[0], input.shape[1] // 2, -1)\n"
        "  sym_size_int = input.size(1)\n"
        "  pairs = aten.reshape.default(hidden, [batch, sym_size_int // 2, -1])\n"
        "outputs: [pairs, hidden]\n"
    )


def test_nested_constant_and_int_arguments():
    loaded = program("arguments.pt2")
    assert loaded["inputs"] == {"batch_a": "f32[s36, 4]", "batch_b_0": "f32[s36, 4]"}
    assert loaded["symbols"]["rows"] == {"hint": 5}
    assert loaded["outputs"] == ["scaled", "more_0", "more_2", "more_3"]
    assert loaded["code"][-2:] == ["more_2 = s36", "more_3 = batch_a"]
    assert import_program(str(FIXTURES / "arguments.pt2")).notes == [
        "The export fixed the argument scale at 1.5."
    ]


def test_mutations_are_writes_and_not_outputs():
    loaded = program("writes.pt2")
    assert loaded["outputs"] == ["output"]
    assert loaded["code"][-2:] == ["steps.copy_(add)", "x.copy_(mul_2)"]


def test_a_transposed_weight_keeps_its_strides():
    assert program("writes.pt2")["inputs"]["weight"] == {"dtype": "f32", "shape": [4, 3], "stride": [1, 4]}


def test_the_kinds_of_argument_in_a_real_export():
    assert program("kinds.pt2")["code"] == [
        "gt = aten.gt.Scalar(max, 0)",
        "masked_fill = aten.masked_fill.Scalar(x, gt, -inf)",
        "_, getitem_1 = aten.max.dim(masked_fill, 1)",
        "output_0, getitem_3 = aten.split_with_sizes.default(x, [1, 3], 1)",
        "output_1 = aten.index.Tensor(x, [None, getitem_1])",
        "div = aten.div.Tensor_mode(getitem_3, 2, rounding_mode='floor')",
        "output_2 = aten.mul.Tensor(div, complex(0.0, 1.0))",
        "output_3 = aten.arange.default(s77, dtype=torch.int32, device='cpu', pin_memory=False)",
        "output_4 = aten.clone.default(x, memory_format=torch.contiguous_format)",
    ]


@pytest.mark.parametrize(
    ("argument", "text"),
    [
        ({"as_floats": [0.5, "NaN", "-Infinity"]}, "[0.5, nan, -inf]"),
        ({"as_strings": ["a", "b"]}, "['a', 'b']"),
        ({"as_bools": [True]}, "[True]"),
        ({"as_sym_bools": [{"as_bool": False}]}, "[False]"),
        ({"as_sym_floats": [{"as_float": 2}]}, "[2.0]"),
        ({"as_layout": 7}, "torch.strided"),
        ({"as_device": {"type": "cuda", "index": 1}}, "'cuda:1'"),
        ({"as_optional_tensor": {"as_tensor": {"name": "x"}}}, "x"),
        ({"as_nested_tensors": [[{"name": "x"}], []]}, "[[x], []]"),
        ({"as_int_lists": [[1], [2, 3]]}, "[[1], [2, 3]]"),
        ({"as_float_lists": [[1.5]]}, "[[1.5]]"),
        ({"as_string_to_argument": {"k": {"as_int": 1}}}, "{'k': 1}"),
        ({"as_operator": "torch.ops.aten.sin.default"}, "aten.sin.default"),
    ],
)
def test_rarer_kinds_of_argument(tmp_path, argument, text):
    path = edited(tmp_path, "branch.pt2", lambda content: nodes(content)[0]["inputs"][1].update(arg=argument))
    assert program(path)["code"][-1] == f"output = aten.mul.Tensor(x, {text})"


def test_python_keywords_as_overload_and_argument(tmp_path):
    def edit(content):
        nodes(content)[0]["target"] = "torch.ops.aten.random_.from"
        nodes(content)[0]["inputs"][1].update(name="from", kind=2)

    assert program(edited(tmp_path, "branch.pt2", edit))["code"][-1] == (
        "output = getattr(aten.random_, 'from')(x, **{'from': 2})"
    )


def test_arguments_of_unstated_kind_go_by_name(tmp_path):
    path = edited(
        tmp_path, "branch.pt2", lambda content: [e.pop("kind") for e in nodes(content)[0]["inputs"]]
    )
    assert program(path)["code"][-1] == "output = aten.mul.Tensor(x, other=2)"


def test_the_module_path_stands_in_for_a_missing_source_line(tmp_path):
    path = edited(
        tmp_path, "pairs.pt2", lambda c: [node["metadata"].pop("stack_trace", 0) for node in nodes(c)]
    )
    assert "# layers.0 (Linear)\n" in program(path)["body"]


def first_argument(content):
    return nodes(content)[0]["inputs"][0]


def input_meta(content):
    return content["graph_module"]["graph"]["tensor_values"]["x"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda c: first_argument(c).update(arg={"as_hologram": 1}), "argument of the kind `as_hologram`"),
        (lambda c: first_argument(c).update(arg={"as_tensor": {"name": "z"}}), "`z` is used, but no node"),
        (lambda c: first_argument(c).update(arg={"as_int": "1"}), "node 1 is malformed: expected int"),
        (lambda c: nodes(c)[0].pop("outputs"), "node 1 is malformed: 'outputs' is missing"),
        (lambda c: nodes(c)[0].update(target="print(1)"), "not the name of a function"),
        (lambda c: input_meta(c).update(dtype=99), "scalar type number 99"),
        (lambda c: input_meta(c).update(layout=1), "unsupported layout sparse_coo"),
        (lambda c: input_meta(c)["sizes"][0]["as_expr"].update(expr_str="open('f')"), "cannot read the size"),
    ],
)
def test_a_malformed_graph(tmp_path, edit, cause):
    assert cause in refusal(edited(tmp_path, "branch.pt2", edit)).message


def test_text_from_the_file_adds_no_statement(tmp_path):
    text = "x'\")\n\r\x85\u2028\x00extra = 1\noutputs: [] # shapecli: ignore[shape-mismatch]"

    def edit(content):
        content.update(json.loads(json.dumps(content).replace('"x"', json.dumps(text))))
        nodes(content)[0]["inputs"][1] = {"name": text, "arg": {"as_string": text}, "kind": 2}
        nodes(content)[0]["metadata"]["stack_trace"] = f'File "a.py", line 1, in f\n  {text[5:]}'
        content["guards_code"] = [text]

    written = import_program(str(edited(tmp_path, "branch.pt2", edit))).text
    loaded = yaml.safe_load(written)
    assert list(loaded) == ["symbols", "inputs", "body", "outputs"]
    (statement,) = ast.parse(loaded["body"]).body
    assert ast.literal_eval(statement.value.keywords[0].value) == {text: text}
    assert not any("shapecli: ignore" in line.partition("#")[2] for line in written.split("\n"))


def places(node):
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        yield node, key
        if isinstance(child, dict | list):
            yield from places(child)


@pytest.mark.parametrize("fixture", ["arguments.pt2", "regions.pt2", "custom.pt2", "writes.pt2"])
def test_any_damage_gives_a_valid_program_or_a_refusal(tmp_path, fixture):
    chooser = random.Random(0)
    original = document(fixture)
    refused = 0
    for _ in range(60):
        content = copy.deepcopy(original)
        owner, key = chooser.choice(list(places(content)))
        owner[key] = chooser.choice([None, -1, 1.5, "", "a b", [], {}, [[]], {"as_none": True}])
        path = zipped(tmp_path, {"a/models/model.json": json.dumps(content).encode()})
        try:
            text = archive_source(str(path)).text
        except Failure:
            refused += 1
        else:
            assert ast.parse(yaml.safe_load(text)["body"]).body
    assert 0 < refused < 60
