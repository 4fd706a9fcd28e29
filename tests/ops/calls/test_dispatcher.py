import pytest

from shapecli.ops.calls.invocation import Invoker
from tests.ops.support import only_finding, rule, run
from tests.support import codes, guards, shapes


def test_defaults_come_from_the_schema_and_one_number_fills_a_list():
    header = rule(
        "my::op(Tensor x, int[2] size=3, *, int extra=1) -> Tensor", "return x.new_empty(size + [extra])"
    )
    report = run("out = torch.ops.my.op(x), torch.ops.my.op(x, 5, extra=2)", header, x="f32[1]")
    assert shapes(report) == {"out": "[f32[3, 3, 1], f32[5, 5, 2]]"}


def test_python_names_take_the_liberties_of_the_python_api():
    body = (
        "out = torch.sum(input=x, axis=0, keepdims=True), x.view(2, -1), torch.zeros(2, requires_grad=True)"
    )
    assert shapes(run(body, x="f32[4, 3]")) == {"out": "[f32[1, 3], f32[2, 6], f32[2]]"}


def test_results_can_be_read_by_name():
    assert shapes(run("out = x.max(0).indices", x="f32[a, b]")) == {"out": "i64[b]"}


def test_an_override_reaches_the_python_names_and_the_derived_forms():
    header = rule("aten::sin(Tensor self) -> Tensor", "require(self.ndim == 9, 'mine')\nreturn self.clone()")
    report = run("a = x.sin()\nb = torch.sin(x)\nout = x.sin_()", header, x="f32[2]")
    assert [d.message for d in report.diagnostics] == ["mine"] * 3


def test_the_body_of_register_fake_pastes_in():
    meta = (
        "ctx = torch.library.get_ctx()\nreturn x.new_empty(ctx.new_dynamic_size(), x.dim(), dtype=torch.long)"
    )
    report = run("out = torch.ops.my.op(x)", rule("my::op(Tensor x) -> Tensor", meta), x="f32[a, b]")
    assert shapes(report) == {"out": "i64[u0, 2]"}


@pytest.mark.parametrize(
    ("schema", "meta", "cause"),
    [
        ("(Tensor x) -> Tensor", "return 3", "returns int"),
        ("(Tensor x) -> Tensor", "return x[0]", "promises a new tensor"),
        ("(Tensor(a) x) -> Tensor(a)", "return x.clone()", "does not return a view"),
        ("(Tensor x) -> (Tensor, Tensor)", "return x.clone()", "should return 2 results"),
        ("(Tensor x) -> ()", "return x.clone()", "should return nothing"),
    ],
)
def test_a_result_must_fit_its_schema(schema, meta, cause):
    finding = only_finding(run("out = torch.ops.my.op(x)", rule("my::op" + schema, meta), x="f32[2]"))
    assert finding.code == "invalid-opdef" and cause in finding.message
    assert any(":3:" in note for note in finding.notes)


def test_a_fault_in_a_rule_points_into_the_rule_and_notes_the_call():
    header = rule("my::op(Tensor x) -> Tensor", "n = 2\nreturn x.new_empty(m)")
    finding = only_finding(run("out = torch.ops.my.op(x)", header, x="f32[2]"))
    assert (finding.code, finding.place.line) == ("invalid-opdef", 9)
    assert any(":3:" in note for note in finding.notes)


def test_an_error_silences_what_depends_on_it_and_nothing_else():
    report = run("a = x @ x\nb = a.t() + 1\nout = x.view(7)", x="f32[2, 3]")
    assert [(d.code, d.place.line) for d in report.diagnostics] == [
        ("shape-mismatch", 3),
        ("shape-mismatch", 5),
    ]


def test_a_failed_call_leaves_no_guard_behind():
    header = rule("my::op(Tensor x) -> ()", "require(x.shape[0] > 4, 'short')\nrequire(False, 'never')")
    assert guards(run("out = torch.ops.my.op(x)", header, x="f32[n]")) == []


def test_an_eager_error_can_be_caught():
    body = """
        try:
            out = x.view(7)
        except RuntimeError:
            out = x
    """
    assert shapes(run(body, x="f32[2, 3]")) == {"out": "f32[2, 3]"}


def test_tensors_must_share_a_device_except_0_d_ones_on_the_cpu():
    gpu = "{dtype: f32, shape: [2], device: cuda}"
    assert codes(run("out = x + y", x=gpu, y="f32[2]")) == ["device-mismatch"]
    assert run("out = y + x", x=gpu, y="f32[]").outputs["out"].device == "cuda"


@pytest.mark.parametrize(
    "body", ["out = x[i]", "out = x[i > 0, :]", "x[i] = 0; out = x", "x[i > 0] = x[0] * 2; out = x"]
)
def test_an_index_on_the_cpu_serves_any_device_but_not_the_reverse(body):
    on_gpu = run(body, x="{dtype: f32, shape: [2, 3], device: cuda}", i="i64[2]")
    assert on_gpu.ok and on_gpu.outputs["out"].device == "cuda"
    on_cpu = run(body, x="f32[2, 3]", i="{dtype: i64, shape: [2], device: cuda}")
    assert codes(on_cpu) == ["device-mismatch"]


@pytest.mark.parametrize("device", ["cpu", "cuda", "meta", "lazy"])
def test_views_alias_and_copies_do_not_on_every_device(device):
    body = """
        assert x[1:].t().unsqueeze(0).expand(2, -1, -1).is_alias_of(x)
        assert not x.clone().is_alias_of(x) and not x.t().reshape(-1).is_alias_of(x)
        out = x
    """
    assert run(body, x=f"{{dtype: f32, shape: [4, 3], device: {device}}}").diagnostics == ()


def test_only_writes_to_the_data_count_as_writes():
    report = run("x[0].zero_()\ny.unsqueeze_(0)\nout = z + 1", x="f32[2]", y="f32[2]", z="f32[2]")
    assert report.written == ("x",)


class TestRememberedCalls:
    def test_each_result_has_its_own_storage_and_each_view_its_own_base(self):
        report = run("out = x + 1, x + 1, x.t(), y.t()", x="f32[2, 2]", y="f32[2, 2]")
        first, second, *views = (value.storage for value in report.outputs["out"].items)
        assert first != second and views == ["x", "y"]

    def test_equal_numbers_of_other_types_are_other_calls(self):
        assert shapes(run("out = x * True, x * 1, x * 1.0", x="bool[2]")) == {
            "out": "[bool[2], i64[2], f32[2]]"
        }

    def test_aliasing_is_part_of_the_call(self):
        assert codes(run("x[1:].add_(y[:-1])\nout = x[1:].add_(x[:-1])", x="f32[4]", y="f32[4]")) == [
            "overlapping-write"
        ]

    def test_a_repeated_write_is_still_a_write(self):
        assert run("x.add_(1)\nout = y.add_(1)", x="f32[2]", y="f32[2]").written == ("x", "y")

    def test_a_new_default_dtype_is_honoured(self):
        body = "a = torch.ones(2)\ntorch.set_default_dtype(torch.float64)\nout = a, torch.ones(2)"
        assert shapes(run(body)) == {"out": "[f32[2], f64[2]]"}

    def test_a_call_within_a_branch_of_cond_is_guarded_again_after_it(self):
        body = "torch.cond(n > 4, lambda: x[3].sum(), lambda: x.sum())\nout = x[3]"
        assert "n >= 4" in guards(run(body, x="f32[n]"))

    def test_a_question_about_a_layout_that_may_be_empty_leaves_calls_remembered(self, monkeypatch):
        invoked, invoke = [], Invoker.invoke

        def counted(invoker, op, values):
            invoked.append(str(op))
            return invoke(invoker, op, values)

        monkeypatch.setattr(Invoker, "invoke", counted)
        body = "y = x[:, 3:]\nfor _ in range(3):\n    out = y.contiguous().relu(), x.tanh()"
        assert run(body, x="f32[b, s, 8]").ok
        assert (invoked.count("aten.contiguous"), invoked.count("aten.tanh")) == (1, 1)

    @pytest.mark.parametrize(
        ("state", "change"),
        [
            ("x.requires_grad", "x.requires_grad_()"),
            ("torch.is_autocast_enabled('cpu')", "torch.autocast('cpu').__enter__()"),
        ],
    )
    def test_a_users_rule_may_read_more_than_metadata(self, state, change):
        header = rule("my::op(Tensor x) -> Tensor", f"return x.new_empty(2 if {state} else 1)")
        body = f"before = torch.ops.my.op(x)\n{change}\nout = before, torch.ops.my.op(x)"
        assert shapes(run(body, header, x="f32[4]")) == {"out": "[f32[1], f32[2]]"}

    def test_the_size_of_the_storage_is_not_taken_from_an_earlier_call(self):
        body = "x[:2].as_strided([8], [1])\nout = y.as_strided([8], [1])"
        assert len(codes(run(body, x="f32[8]", y="f32[2]"))) == 1


def test_gpu_is_taken_for_a_slip_for_cuda():
    assert only_finding(run("out = x.to('gpu')", x="f32[2]")).fix == "did you mean `cuda`?"


def test_a_users_rule_cannot_alter_the_built_in_helpers_of_later_runs():
    header = rule("my::op(Tensor x) -> Tensor", "LEGACY_TYPES.clear()\nreturn x.clone()")
    assert run("out = torch.ops.my.op(x)", header, x="f32[2]").ok
    assert shapes(run("out = x.type('torch.LongTensor')", x="f32[2]")) == {"out": "i64[2]"}


@pytest.mark.parametrize("meta", ["return make_view(x)", "return make_view(1, [2], [1])"])
def test_a_misused_primitive_is_the_rules_fault(meta):
    report = run("out = torch.ops.my.op(x)", rule("my::op(Tensor x) -> Tensor", meta), x="f32[2]")
    assert codes(report) == ["invalid-opdef"]
