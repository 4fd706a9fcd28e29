import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from shapecli.findings import Failure
from shapecli.source import Source
from shapecli.yamltree import Mapping, Sequence, parse_yaml
from shapecli.yamltree.fields import as_bool, as_int, as_list, as_mapping


def parse(text):
    return parse_yaml(Source("a.yaml", text))


def data(node):
    if isinstance(node, Mapping):
        return {key: data(value) for key, value in node.entries.items()}
    return [data(item) for item in node.items] if isinstance(node, Sequence) else node.text


def fault(action, *args):
    with pytest.raises(Failure) as raised:
        action(*args)
    return raised.value.finding


TEXTS = st.text(st.characters(min_codepoint=32, max_codepoint=0x2000, exclude_categories=["Cc"]), max_size=8)
TREES = st.recursive(TEXTS, lambda inner: st.lists(inner) | st.dictionaries(TEXTS, inner), max_leaves=12)


@given(TREES, st.booleans())
def test_reads_back_what_pyyaml_writes(tree, flow):
    assert data(parse(yaml.safe_dump([tree], default_flow_style=flow, allow_unicode=True))) == [tree]


def test_scalars_stay_text():
    assert data(parse("on: [no, 010, 1e3, ~]")) == {"on": ["no", "010", "1e3", "~"]}


def test_own_keys_win_over_merged_ones():
    assert data(parse("a: &a {x: 1, y: 2}\nb: {y: 3, <<: *a}"))["b"] == {"x": "1", "y": "3"}


def test_a_closing_document_marker_is_harmless():
    assert data(parse("---\na: 1\n---\n")) == {"a": "1"}


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("a: 1\nb: 2\na: 3", 3, "duplicate key `a`"),
        ("a:\n\tb: 1", 2, "tab"),
        ("a: {x: f32[b, 2]}", 1, "needs quotes"),
        ("a: 1\n---\nb: 2", 2, "more than one"),
        ("# nothing", 1, "empty"),
        ("a: &a [*a]", 1, "no earlier anchor"),
        ("a: !!python/name:os.system x", 1, "tag"),
        ("a: 1\nb: \x1b", 2, "U+001B"),
        ("a: 1\n# \u2028b: 2", 2, "U+2028"),
        ("a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2", 2, "merge conflict"),
        ("a:\n  b:\xa01\n  c: 2", 2, "U+00A0"),
        ("```yaml\na: 1\n```", 1, "Markdown"),
        ("[a]: 1", 1, "key must be a name"),
        ("a: {<<: 3}", 1, "merges mappings"),
    ],
)
def test_faults_have_a_line_and_a_cause(text, line, says):
    finding = fault(parse, text)
    assert (finding.code.name, finding.span.line) == ("invalid-program", line)
    assert says in finding.message


@pytest.mark.parametrize(
    "text",
    [
        "[" * 100_000,
        "- " * 100_000 + "a",
        "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 10}]\n" for n in range(12)),
        "a0: &a0 {x: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [{f'*a{n},' * 10}]}}\n" for n in range(12)),
        "a0: &a0 x\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(100)),
    ],
    ids=["flow", "block", "aliases", "merges", "deep aliases"],
)
def test_excess_is_a_limit(text):
    assert fault(parse, text).code.name == "limit"


@pytest.mark.parametrize(
    "text",
    [
        "a: |\n  p = q\n",
        "a: |2\n\n      p = q\n",
        "a: p = q",
        "a: 'p = q'",
        'é: "p = q"',
        "a: &x |-\n # c\n p = q",
    ],
)
def test_code_keeps_its_place_in_the_file(text):
    (scalar,) = parse(text).entries.values()
    snippet = scalar.snippet()
    line = snippet.text.split("\n").index("p = q") + 1
    assert snippet.span(line, 4, line, 5).text == "q"


def test_code_with_escapes_is_placed_at_its_scalar():
    scalar = parse('a: "p = 1\\nq = 2"').entries["a"]
    assert scalar.snippet().span(2, 0, 2, 1) == scalar.span


def test_typed_readers():
    assert [as_int(node, "n") for node in parse("[2_048, '7', -1, 0x10]").items] == [2048, 7, -1, 16]
    assert "octal" in fault(as_int, parse("010"), "n").fix
    assert as_bool(parse("True"), "b") is True
    assert [len(as_list(parse(text), "l")) for text in ("a", "[a, b]", "~")] == [1, 2, 0]
    assert fault(as_mapping, parse("mx: 1"), "m", ("min", "max")).fix == "did you mean `max`?"
    assert fault(as_mapping, parse("{max:1}"), "m", ("min", "max")).fix == "put a space after `:`"
