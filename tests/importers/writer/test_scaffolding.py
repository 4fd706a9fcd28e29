"""Higher-order ops and assertions as plain Python."""

from tests.importers.helpers import edited, nodes, printed, program

X = 'x: "f32[s0, 4]"'
SINE = """
class inner(torch.nn.Module):
    def forward(self, t: "f32[s0, 4]"):
        sin: "f32[s0, 4]" = torch.ops.aten.sin.default(t);  t = None
        return (sin,)
"""


def test_grad_modes_autocast_and_cond():
    assert program("regions.pt2")["code"] == [
        "with torch.no_grad():",
        "    mul = aten.mul.Tensor(x, 2)",
        "    with torch.autocast('cpu', dtype=torch.bfloat16):",
        "        t = aten.t.default(mul)",
        "        output_0 = aten.matmul.default(mul, t)",
        "sum_1 = aten.sum.default(x)",
        "gt = aten.gt.Scalar(sum_1, 0)",
        "def true_graph_0(mul_1):",
        "    sin = aten.sin.default(mul_1)",
        "    return sin",
        "def false_graph_0(mul_2):",
        "    cos = aten.cos.default(mul_2)",
        "    return cos",
        "output_1 = torch.cond(gt, true_graph_0, false_graph_0, (mul,))",
    ]


def test_runtime_assertions_become_checks():
    assert program("unbacked.pt2")["code"][:4] == [
        "item = aten.item.default(count)",
        "torch._check(item >= 0)",
        "torch._check(item <= 32)",
        "torch._check(item <= s77)",
    ]


def test_a_mutating_custom_op_writes_into_a_copy():
    assert program("custom.pt2")["code"][1:3] == [
        "getitem_1 = clone.clone()",
        "torch.ops.mylib.bump.default(x=getitem_1)",
    ]


def test_a_mutation_through_a_view_stays_an_unknown_op(tmp_path):
    view = {"name": "_x_size", "arg": {"as_ints": [2]}, "kind": 2}
    path = edited(tmp_path, "custom.pt2", lambda content: nodes(content)[1]["inputs"].append(view))
    assert "torch.ops.higher_order.auto_functionalized_v2(" in program(path)["code"][1]


def test_an_op_with_effects_loses_its_token(tmp_path):
    def edit(content):
        node = nodes(content)[0]
        extra = [{"as_tensor": {"name": "token"}}, {"as_operator": node["target"]}]
        node["inputs"][:0] = [{"name": "", "arg": argument, "kind": 1} for argument in extra]
        node["outputs"].insert(0, {"as_tensor": {"name": "token_1"}})
        node["target"] = "torch.ops.higher_order.with_effects"
        content["graph_module"]["signature"]["input_specs"].insert(0, {"token": {"arg": {"name": "token"}}})

    assert program(edited(tmp_path, "branch.pt2", edit)) == program("branch.pt2")


def test_a_subgraph_that_is_invoked_twice_is_written_twice(tmp_path):
    body = """
        inner = self.inner
        first = torch.ops.higher_order.invoke_subgraph(inner, 'a', x)
        getitem = first[0]
        second = torch.ops.higher_order.invoke_subgraph(inner, 'a', getitem)
        getitem_1 = second[0]
        return (getitem_1,)
    """
    assert program(printed(tmp_path, X, body, SINE))["code"] == [
        "sin = aten.sin.default(x)",
        "output = aten.sin.default(sin)",
    ]


def test_another_higher_order_op_is_called_with_its_subgraph(tmp_path):
    body = "inner = self.inner\ny = torch.ops.higher_order.map_impl(inner, [x], [])\nreturn (y,)"
    assert program(printed(tmp_path, X, body, SINE))["code"] == [
        "def inner(t):",
        "    sin = aten.sin.default(t)",
        "    return (sin,)",
        "output = torch.ops.higher_order.map_impl(inner, [x], [])",
    ]
