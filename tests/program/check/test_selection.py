import pytest

from tests.support import run_cli, write

PROGRAM = "inputs:\n  x: f32[n]\nbody: out = x\noutputs: [out]\n"
OPS = "ops:\n  - schema: my::op(Tensor x) -> Tensor\n    meta: return x.clone()\n"


def test_what_counts_as_a_program(project, check):
    files = {
        "plain.YML": PROGRAM,
        "flow.yaml": "{symbols: {n: 1}, body: pass}",
        "broken.yaml": PROGRAM + "guards: [\n",
        "named.shapes.yaml": "anything: 1\n",
        "form.yaml": "name: Bug\nbody:\n  - type: input\n",
        "action.yaml": "inputs:\n  body: {required: true}\noutputs: {}\n",
        "template.yaml": "{{ body }} inputs: {% if\n",
        "documents.yaml": "body: a\n---\ninputs: b\n",
        "ops.yaml": OPS,
        "notes.txt": PROGRAM,
    }
    for name, text in files.items():
        write(project / name, text)
    (project / "wide.yaml").write_bytes(PROGRAM.encode("utf-16"))
    (project / "binary.yaml").write_bytes(bytes(range(256)))
    invalid = ["invalid-program"]
    expected = {
        "plain.YML": [],
        "flow.yaml": [],
        "wide.yaml": [],
        "broken.yaml": invalid,
        "named.shapes.yaml": invalid,
    }
    assert check() == expected
    assert check(*files, "wide.yaml", "binary.yaml") == expected


def test_gitignore(project, check, monkeypatch):
    for name in ("a", "a.tmp", "build/b", "sub/c.tmp", "sub/keep.tmp", "sub/d", "sub/e", "env/f"):
        write(project / f"{name}.yaml", PROGRAM)
    write(project / ".gitignore", "# comment\nbuild/\n*.tmp.yaml\n/d.yaml\n\\\n")
    write(project / "sub/.gitignore", "!keep.tmp.yaml\n")
    write(project / ".git/info/exclude", "e.yaml\n")
    write(project / "env/pyvenv.cfg", "")
    (project / "sub/loop").symlink_to(project)
    assert list(check()) == ["a.yaml", "sub/d.yaml", "sub/keep.tmp.yaml"]
    assert list(check("build", "a.tmp.yaml")) == ["build/b.yaml", "a.tmp.yaml"]
    monkeypatch.chdir("sub")
    assert list(check()) == ["d.yaml", "keep.tmp.yaml"]


def test_excluded_files_are_skipped_even_by_name(project, check):
    write(project / "pyproject.toml", '[tool.shapecli]\nexclude = ["old/"]\n')
    write(project / "old/a.yaml", PROGRAM)
    write(project / "b.yaml", PROGRAM)
    assert check() == check("old/a.yaml", "b.yaml", "./b.yaml") == {"b.yaml": []}
    assert "Skipped 1 program that pyproject.toml excludes." in run_cli("check", "old/a.yaml").stdout


def test_a_missing_path_is_an_error(check):
    assert check("gone") == {"gone": ["invalid-program"]}


@pytest.mark.parametrize(
    ("changed", "expected"),
    [
        ("ops/mine.yaml", {"first.yaml", "deep/second.yaml"}),
        ("first.yaml", {"first.yaml", "deep/second.yaml"}),
        ("net/layers.py", {"python.yaml"}),
        ("unused.py", set()),
        ("pyproject.toml", {"first.yaml", "deep/second.yaml", "python.yaml", "alone.yaml"}),
    ],
)
def test_dependents(project, check, changed, expected):
    write(project / "ops/mine.yaml", OPS)
    write(project / "first.yaml", PROGRAM + "opdefs: [ops]\n")
    write(project / "deep/second.yaml", PROGRAM.replace("f32[n]", "{from: ../first.yaml}"))
    write(project / "python.yaml", PROGRAM.replace("out = x", "from net import f; out = f(x)"))
    write(project / "net/__init__.py", "from .layers import f\n")
    write(project / "net/layers.py", "def f(x):\n    return x\n")
    write(project / "unused.py", "")
    write(project / "alone.yaml", PROGRAM)
    write(project / "pyproject.toml", "[tool.shapecli]\n")
    for _cold_then_cached in range(2):
        assert check(changed) == {name: [] for name in expected}


def test_dependents_are_found_from_a_subfolder_and_through_settings(project, check, monkeypatch):
    write(project / "pyproject.toml", '[tool.shapecli]\nopdefs = ["ops"]\n')
    write(project / "ops/mine.yaml", OPS.replace("Tensor x", "Tensr x"))
    write(project / "a.yaml", PROGRAM)
    monkeypatch.chdir("ops")
    assert check("mine.yaml") == {"../a.yaml": ["invalid-opdef"]}
