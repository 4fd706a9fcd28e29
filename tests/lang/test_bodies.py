"""A body's findings: their places, and how a failure spreads no further than it must."""

import pytest

from shapecli import codes
from shapecli.findings import Failure
from shapecli.lang import UNKNOWN, Native
from shapecli.source import Snippet, Source
from tests.lang.support import new_interpreter, run, snippet


def test_every_independent_error_is_reported_and_nothing_that_follows_from_one():
    result = run("""
        p = 1 // 0
        q = [p + 1, len(p), p.shape[0], p(), -p, f"{p}", sum(p), [n for n in p], p if p else 0, (*p,)]
        r, s = p
        assert p == 2
        fine = 3
        t = {}["key"]
    """)
    assert [(f.span.line, f.span.text) for f in result.findings] == [(2, "1 // 0"), (7, '{}["key"]')]
    assert result.names["q"] == [UNKNOWN] * 10
    assert (result.names["r"], result.names["t"], result.names["fine"]) == (UNKNOWN, UNKNOWN, 3)


def test_a_branch_on_an_unknown_value_makes_unknown_what_it_might_change():
    result = run("""
        class Box: ...
        p = missing
        box, items, kept = Box(), [], [1]
        if p:
            q = box.size = 1
            items.append(2)
        def choose(flag):
            for n in range(3):
                if flag:
                    return n
            raise ValueError("not reached")
        show(q, box.size, items, kept, choose(p))
    """)
    assert result.finding.span.text == "missing"
    assert result.shown == ["<unknown> <unknown> <unknown> [1] <unknown>"]


@pytest.mark.parametrize(
    ("text", "fix"),
    [
        ("hidden = 1\nhiden + 1", "hidden"),
        ("lne([])", "len"),
        ("[].apend(1)", "append"),
        ("(lambda width: 0)(widht=1)", "width"),
        ("{'heads': 1}['head']", "heads"),
        ("class C:\n  size = 1\nC().sise", "size"),
    ],
)
def test_a_misspelling_gets_a_suggestion(text, fix):
    assert run(text).finding.fix == f"did you mean `{fix}`?"


def test_a_finding_has_the_calls_that_led_to_it():
    finding = run("""
        class Model:
            def forward(self):
                return [sum(inner(n) for n in [0]) for _ in [1]]
        def inner(n):
            return 1 // n
        Model().forward()
    """).finding
    assert finding.span.text == "1 // n"
    assert [(c.span.text, c.function) for c in finding.stack] == [
        ("Model().forward()", "<body>"),
        ("inner(n)", "Model.forward"),
    ]


def test_the_module_path_is_asked_for_with_the_stack_of_the_failure():
    it = new_interpreter()
    it.module_path = lambda: ".".join(it.frame_selves())
    it.run_body(snippet("def f(p): g('inner')\ndef g(p): 1 // 0\nf('outer')"), {})
    assert it.findings[0].module == "outer.inner"


@pytest.mark.parametrize("text", ["    x = 1\n\n    # é\n    y = 'é' + x\n", "\tx = 1\n\n\n\ty = 'é' + x"])
def test_a_body_may_be_indented_as_a_whole(text):
    span = run(text, dedent=False).finding.span
    assert (span.line, span.text) == (4, "'é' + x")


def test_positions_are_those_of_the_file_around_the_body():
    source = Source("p.yaml", "body: |\n  x = 1\n  y = x.nope\n")
    it = new_interpreter()
    it.run_body(Snippet(source, "x = 1\ny = x.nope\n", 2, 2), {})
    assert (str(it.findings[0].span), it.findings[0].span.text) == ("p.yaml:3:7", "x.nope")


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x = 1\ny = (x", 2),
        ("x = 1\n\ny = x +* 2", 3),
        ("return 1", 1),
        ("x = 1\nbreak", 2),
        ("yield 1", 1),
        ("f(k=1, k=2)", 1),
        ("x = *[1]", 1),
        ("def f(p, p): pass", 1),
        ("x = '\0'", 1),
    ],
)
def test_a_syntax_error_is_an_invalid_program(text, line):
    with pytest.raises(Failure) as caught:
        run(text)
    assert (caught.value.finding.code.name, caught.value.finding.span.line) == ("invalid-program", line)


def test_the_observer_sees_each_simple_statement():
    seen = []
    text = "p, q = 1, 2\nfor n in range(2):\n    p += n\n"
    new_interpreter().run_body(snippet(text), {}, lambda span, names: seen.append((span.line, names)))
    assert seen == [(1, {"p": 1, "q": 2}), (3, {"p": 1}), (3, {"p": 2})]


@pytest.mark.parametrize(("code", "caught"), [("shape-mismatch", True), ("unsupported", False)])
def test_only_the_errors_of_eager_pytorch_can_be_caught(code, caught):
    it = new_interpreter()

    def fail():
        assert it.catching
        raise Failure(codes.named(code), "no")

    names = {"fail": Native(fail, "fail")}
    it.run_body(snippet("try:\n  fail()\nexcept RuntimeError as error:\n  text = str(error)"), names)
    assert names["text"] == ("no" if caught else UNKNOWN)
    assert [f.code.name for f in it.findings] == ([] if caught else [code])
    assert not it.catching


def test_a_context_ends_even_if_its_body_is_unsupported():
    result = run("""
        class Mode:
            active = False
            def __enter__(self): Mode.active = True
            def __exit__(self, *error): Mode.active = False; return True
        with Mode():
            open("file")
        show(Mode.active)
    """)
    assert (result.finding.code.name, result.shown) == ("unsupported", ["False"])


def test_a_fault_of_the_host_is_not_blamed_on_the_program():
    names = {"broken": Native(lambda value: value + None, "broken")}
    with pytest.raises(TypeError):
        new_interpreter().run_body(snippet("list(map(broken, [1]))"), names)
