"""A handler sees an op's error with the class that PyTorch 2.13 gives it."""

import pytest

from tests.ops.support import run
from tests.support import codes

CLASSES = ("IndexError", "ValueError", "TypeError", "AssertionError", "ZeroDivisionError", "RuntimeError")


def caught_as(call):
    handlers = "".join(f"except {name}: out = {number}\n" for number, name in enumerate(CLASSES))
    report = run(f"try: {call}\n{handlers}", x="f32[n, 4]")
    return CLASSES[report.outputs["out"].value] if report.ok else codes(report)


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("x.sum(5)", "IndexError"),
        ("x[:, 9]", "IndexError"),
        ("x[0, 0, 0]", "IndexError"),
        ("F.embedding(torch.tensor([9]), x.t())", "IndexError"),
        ("x.view('a')", "TypeError"),
        ("x[:, ::-1]", "ValueError"),
        ("int(x)", "ValueError"),
        ("torch.cat([])", "ValueError"),
        ("F.cross_entropy(x.t(), x.new_zeros(5).long())", "ValueError"),
        ("F.interpolate(x[None], (2, 2))", "ValueError"),
        ("nn.BatchNorm2d(3)(x)", "ValueError"),
        ("nn.MultiheadAttention(8, 3)", "AssertionError"),
        ("torch._check_index(n < 0)", "IndexError"),
        ("1 / (n - n + 0 * n)", "ZeroDivisionError"),
        ("x @ x.new_zeros(5, 2)", "RuntimeError"),
        ("x.long().softmax(0)", "RuntimeError"),
    ],
)
def test_the_class(call, name):
    assert caught_as(call) == name


def test_a_handler_that_depends_on_a_class_that_is_not_known_is_unsupported():
    body = "try: out = x.long().softmax(0)\nexcept NotImplementedError: out = x"
    assert codes(run(body, x="f32[n, 4]")) == ["unsupported"]


STACK = "from contextlib import ExitStack, contextmanager, suppress\nout = 1\n"
JOIN = "stack.enter_context(suppress(IndexError))"
LENIENT = f"@contextmanager\ndef lenient():\n  with ExitStack() as stack:\n    {JOIN}\n    yield\n"


@pytest.mark.parametrize(
    "block",
    [
        f"with ExitStack() as stack:\n  {JOIN}\n  out = x.sum(5)",
        f"with ExitStack() as stack:\n  try: {JOIN}\n  except KeyError: pass\n  out = x.sum(5)",
        f"stack = ExitStack()\n{JOIN}\nwith stack: out = x.sum(5)",
        f"with ExitStack() as stack: {JOIN}; later = stack.pop_all()\nwith later: out = x.sum(5)",
        "def swallow(*error): return True\nwith ExitStack() as stack: stack.push(swallow); out = x.sum(5)",
        LENIENT + "with lenient(): out = x.sum(5)",
    ],
)
def test_an_error_reaches_a_manager_on_an_exit_stack(block):
    report = run(STACK + block, x="f32[n, 4]")
    assert (codes(report), report.outputs["out"].value) == ([], 1)
    # After the block nothing waits for errors, so each is reported and the run goes on.
    later = run(f"{STACK}{block}\nx.sum(6)\nx.sum(7)", x="f32[n, 4]")
    assert codes(later) == ["invalid-argument"] * 2


def test_an_exit_stack_passes_on_what_nothing_suppresses():
    block = f"with ExitStack() as stack: {JOIN}; out = x @ x.new_zeros(5, 2)"
    assert codes(run(STACK + block, x="f32[n, 4]")) == ["shape-mismatch"]


def test_an_error_reaches_a_block_that_suppresses_it():
    body = "import contextlib\nout = 1\nwith contextlib.suppress({}): out = x.sum(5)"
    assert codes(run(body.format("IndexError"), x="f32[n, 4]")) == []
    assert codes(run(body.format("RuntimeError"), x="f32[n, 4]")) == ["invalid-argument"]
