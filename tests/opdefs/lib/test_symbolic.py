"""The library with symbolic sizes, and where it must say that it does not know."""

import textwrap

import pytest

from tests.support import codes, guards, infer_text, shapes


def run(body, x="f32[b, s, 8]"):
    inputs = f"inputs:\n  x: {x}\n  n: i64[b]\n"
    return infer_text(f"{inputs}body: |\n{textwrap.indent(textwrap.dedent(body), '  ')}\noutputs: [out]\n")


@pytest.mark.parametrize(
    ("body", "shape", "needs"),
    [
        ("out = nn.TransformerEncoderLayer(8, 2, batch_first=True).eval()(x)", "f32[b, s, 8]", []),
        ("out = nn.LSTM(8, 5, 2, bidirectional=True)(x)[1][1]", "f32[4, s, 5]", []),
        ("out = nn.LazyLinear(3)(x.flatten(1))", "f32[b, 3]", []),
        ("out = nn.Conv1d(8, 4, 3)(x.mT)", "f32[b, 4, s - 2]", ["s >= 3"]),
        ("out = nn.Upsample(scale_factor=2)(x.mT)", "f32[b, 8, 2 * s]", []),
        (
            "import einops; out = einops.rearrange(x, 'b (h w) c -> b h (w c)', w=2)",
            "f32[b, s // 2, 16]",
            ["s % 2 == 0"],
        ),
        ("out = torch.distributions.Categorical(logits=x).sample([3])", "i64[3, b, s]", []),
        ("out = torch.vmap(lambda row: row @ row.T)(x)", "f32[b, s, s]", []),
        ("out = torch.vmap(lambda i: x[i, :, i])(n)", "f32[b, s]", []),
        ("with torch.autocast('cuda'): out = nn.Linear(8, 2).cuda()(x.cuda())", "f16[b, s, 2]", []),
    ],
)
def test_formulas_and_guards(body, shape, needs):
    report = run(body)
    assert (shapes(report)["out"], guards(report)) == (shape, needs)


def test_packing_by_unknown_lengths():
    report = run("""
        packed = nn.utils.rnn.pack_padded_sequence(x, n, batch_first=True, enforce_sorted=False)
        output, state = nn.GRU(8, 5)(packed)
        out = nn.utils.rnn.pad_packed_sequence(output, batch_first=True, total_length=s)[0], state
    """)
    assert shapes(report)["out"] == "[f32[b, s, 5], f32[1, b, 5]]"


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ("out = x.sum().backward()", "autograd"),
        ("out = torch.vmap(lambda row: row * row.sum().item())(x)", "unsupported"),
        ("out = torch.vmap(lambda row: torch.zeros(s, 8).add_(row))(x)", "unsupported"),
        ("with torch.autocast('cpu'): out = torch.linalg.pinv(x)", "unsupported"),
        ("with torch.autocast('cuda'): out = nn.BCELoss()(x.cuda(), x.cuda())", "invalid-argument"),
        ("out = x if torch.backends.mkldnn.is_available() else x[0]", "unsupported"),
        ("out = torch.distributions.Normal(x, 1).perplexity()", "unsupported"),
        ("out = nn.GRU(8, 2).get_expected_hidden_size(x, None)", "unsupported"),
        ("out = nn.GRU(8, 2).no_such_method(x)", "invalid-argument"),
        ("out = nn.UninitializedParameter()", "unsupported"),
    ],
)
def test_refusals(body, code):
    assert codes(run(body)) == [code]


def test_loading_forgets_known_values():
    body = """
        model = nn.Module()
        model.register_buffer("count", torch.tensor(3))
        before = model.count.item()
        model.load_state_dict(model.state_dict())
        out = before, model.count.item()
    """
    assert shapes(run(body))["out"] == "[3, u0]"


@pytest.mark.parametrize(("size", "found"), [("count", []), ("count + 1", ["unbacked-leak"])])
def test_a_custom_ops_fake_rule_is_one_step(size, found):
    report = run(f"""
        @torch.library.custom_op("mine::pick", mutates_args=())
        def pick(x, width=2): ...

        @pick.register_fake
        def _(tensor, columns):
            count = torch.library.get_ctx().new_dynamic_size()
            return tensor.new_empty({size}, columns)

        out = pick(x).shape[1]
    """)
    assert (codes(report), str(report.outputs["out"])) == (found, "2")
    assert report.symbols["u0"].maker == "mine.pick"


def test_a_custom_op_writes_what_it_declares():
    report = run("""
        @torch.library.custom_op("mine::bump", mutates_args=["target"])
        def bump(other, target): ...

        bump.register_fake(lambda other, target: None)
        out = bump(n, x)
    """)
    assert (report.ok, report.written) == (True, ("x",))


def test_what_a_layer_derives_can_be_overwritten():
    report = run("""
        conv = nn.Conv1d(8, 4, 1, padding_mode="replicate")
        conv._reversed_padding_repeated_twice = [3, 0]
        out = conv(x.mT)
    """)
    assert shapes(report)["out"] == "f32[b, 4, s + 3]"
