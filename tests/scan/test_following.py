"""What the text of a function says of its parameter `p`."""

import textwrap

import pytest

from shapecli.files import Files
from shapecli.scan.following import usage_of
from shapecli.scan.inputs.containers import container_for
from shapecli.scan.models.routines import Written
from shapecli.source import Snippet, Source
from shapecli.static.names import Names, PythonFile

OTHERS = """
def read(n, given): return given['inner']
def again(p): return again(p)
class Keeper:
    def __init__(self, kept): self.kept = kept
    def later(self): return self.kept.late
"""


def usage(body):
    text = f"def f(p):\n{textwrap.indent(body, '    ')}\n{OTHERS}"
    file = PythonFile(Snippet(Source("f.py", text), text))
    return usage_of(Written(Names(Files(), []), file, file.statements[0]), "p")


@pytest.mark.parametrize(
    ("body", "form"),
    [
        ("return p.shape[0] + p[0]", "p"),
        ("q = p.to(0)\nreturn q['a'], q['b']['c']", "{'a': a, 'b': {'c': c}}"),
        ("return read(0, p), read(0, given=p['b'])", "{'inner': inner, 'b': {'inner': inner}}"),
        ("return Keeper(p)", "SimpleNamespace(late=late)"),
        ("return [t['box'] for t in p]", "[{'box': box}]"),
        ("x, (h, c) = p", "(x, (h, c))"),
        ("return torch.cat(p, 1)", "[p]"),
        ("p['made'] = p['a']\nreturn p['made'], p.get('b')", "{'a': a}"),
        ("if 'b' in p:\n  print(p['b'], p['c'])\nreturn p['a']", "{'a': a}"),
        ("p = g(p)\nreturn p['a']", "p"),
        ("return again(p)", "p"),
        ("return p.layout, p.is_nested, p.grad_fn", "p"),
        ("if isinstance(p, PackedSequence): print(p.batch_sizes)", "p"),
        ("if isinstance(p, dict): print(p['a'])", "{'a': a}"),
        ("return getattr(p, 'a-{')", "p"),
        ("for n in (): pass\nelse: print(p['a'])", "{'a': a}"),
        pytest.param("return (p['a'] + 1)" + "[:, 0]" * 60, "{'a': a}", id="many subscripts"),
        pytest.param("return p['a'], " + " + ".join(["1"] * 900), "{'a': a}", id="a long sum"),
    ],
)
def test_the_form_of_a_value(body, form):
    container = container_for("p", usage(body))
    assert container.form.format(*(name for name, _ in container.leaves)) == form


@pytest.mark.parametrize(
    ("body", "ranks"),
    [
        ("return p + 1", [0, 1, 2, 3, 4]),
        ("b, n, d = p.shape", [3]),
        ("b, n = p.float().size()", [2]),
        ("return p.permute(0, 3, 1, 2)", [4]),
        ("return p.size(2)", [3, 4]),
        ("return p.transpose(-1, -2)", [2, 3, 4]),
        ("return p[..., None, 0, :]", [2, 3, 4]),
    ],
)
def test_the_ranks_that_a_use_allows(body, ranks):
    assert list(filter(usage(body).allows_rank, range(5))) == ranks


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        ("if p: pass", ("False", "True")),
        ("if p in ('a', 'b') or p == 'c': pass", ("'a'", "'b'", "'c'")),
        ("if p: return p + 1", ()),
    ],
)
def test_switches(body, settings):
    assert usage(body).settings == settings
