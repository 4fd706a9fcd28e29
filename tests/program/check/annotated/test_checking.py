"""`check` of Python files."""

from tests.support import commit, git, run_cli, write

HEADER = "import torch\nfrom torch import Tensor, nn\nfrom jaxtyping import Float\n"
FLIP = 'def flip(x: Float[Tensor, "b d"]) -> Float[Tensor, "b d"]:\n    return x.T{}\n'


def checked(project, text, *arguments):
    (project / "model.py").write_text(HEADER + text)
    done = run_cli("check", *arguments)
    return done.exit_code, done.output


def test_a_folder_a_file_and_an_ignore(project, check):
    (project / "plain.py").write_text("def f(x: int): return 1 / 0")
    assert checked(project, FLIP.format(""))[0] == 1
    assert check() == check("model.py") == {"model.py": ["contract"]}
    assert check("plain.py") == {}
    assert checked(project, FLIP.format("  # shapecli: ignore[contract]"), "--update") == (
        0,
        "Checked 1 annotated function: no findings.\n",
    )


def test_the_hook_checks_what_a_change_touches(project, check):
    write(project / "kinds.py", HEADER + 'Rows = Float[Tensor, "b d"]')
    write(project / "parts.py", "def step(x): return x")
    write(
        project / "model.py",
        "from kinds import Rows\nimport parts\ndef f(x: Rows) -> Rows: return parts.step(x)",
    )
    write(project / "other.py", HEADER + FLIP.format(""))
    commit()
    assert check("--hook", "parts.py") == {"model.py": []}
    write(project / "parts.py", "def step(x): return x.T")
    git("add", "-A")
    assert check("--hook", "parts.py") == {"model.py": ["contract"]}


def test_methods_are_called_on_an_object_of_any_size(project):
    text = """
class Layer(nn.Module):
    def __init__(self, width: int, wide: int, rate: float):
        super().__init__()
        self.up, self.drop = nn.Linear(width, wide), nn.Dropout(rate)
    def forward(self, x: Float[Tensor, "b d"]) -> Float[Tensor, "b e"]:
        return self.drop(self.up(x))
    def same(self, x: Float[Tensor, "b d"]) -> Float[Tensor, "b d"]:
        return self.up(x)
    def later(self, x: Float[Tensor, "b d"]):
        return x + self.cache
    def abstract(self, x: Float[Tensor, "b d"]) -> Float[Tensor, "b"]: ...
"""
    status, output = checked(project, text, "--format", "concise")
    assert (status, output.count("contract"), "`same` is f32[b, wide]" in output) == (1, 1, True)
    assert "Checked 2 of 3 annotated functions" in output


def test_what_cannot_be_followed_fails_nothing_and_is_named(project):
    text = 'import vendor\ndef f(x: Float[Tensor, "n"]):\n    return x if vendor.on() else x[0]\n'
    status, output = checked(project, text, "--strict")
    assert (status, "model.py:5: `f` is not checked: " in output, "0 of 1" in output) == (0, True, True)


def test_a_loose_variadic_axis_only_warns(project, check):
    checked(project, 'def f(x: Float[Tensor, "..."]):\n    return x.sum(1)\n')
    assert check() == {"model.py": ["narrowed"]}


def test_each_function_sees_all_that_it_needs(project, check):
    write(project / "back.py", "from model import double")
    text = """
TABLE = {}
def register(f):
    TABLE[f.__name__] = f
@register
def flat(x): return x.flatten()
def double(x): return x.repeat(2)
def f(x: Float[Tensor, "a b"]) -> Float[Tensor, "2*a*b"]:
    import back
    return back.double(TABLE["flat"](x))
"""
    assert checked(project, text) == (0, "Checked 1 annotated function: no findings.\n")


def test_a_file_that_does_not_parse_is_an_error(project):
    status, output = checked(project, 'def f(x: Float[Tensor, "n"]:\n')
    assert (status, "syntax error" in output) == (2, True)


def test_annotations_are_found_however_they_are_written(project, check):
    function = "def f(x: Float[{0}]) -> Float[{0}]:\n    return x.T\n"
    (project / "named.py").write_text(HEADER + 'AXES = "b d"\n' + function.format("Tensor, AXES"))
    (project / "wrapped.py").write_text("from named import *\n" + function.format('\n    Tensor, "b d"\n'))
    assert check() == {"named.py": ["contract"], "wrapped.py": ["contract"]}


def test_the_class_that_cannot_be_built_is_named(project):
    text = (
        'class Cache:\n    def __init__(self, keys): pass\ndef f(x: Float[Tensor, "n"], c: Cache): return x\n'
    )
    assert "`f` is not checked: `Cache` needs `keys`, whose" in checked(project, text)[1]


def test_a_stack_gets_two_layers_and_unnamed_axes_get_readable_names(project):
    text = """
class Stack(nn.Module):
    def __init__(self, num_layers: int):
        super().__init__()
        self.layers = nn.Sequential(*[nn.Identity() for _ in range(num_layers)])
    def forward(self, x: Float[Tensor, "... d"]) -> Float[Tensor, "d"]:
        return self.layers(x).repeat(len(self.layers), 1)
"""
    assert "is f32[2 * x_batch, d]" in checked(project, text)[1]
