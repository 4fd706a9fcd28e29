"""`check` of Python files."""

import textwrap

import pytest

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


def test_an_alias_that_is_imported_only_for_type_checkers(project, check):
    write(project / "kinds.py", HEADER + 'Rows = Float[Tensor, "b d"]')
    text = "import typing\nif typing.TYPE_CHECKING:\n    from kinds import Rows\n"
    (project / "model.py").write_text(text + "def f(x: 'Rows') -> 'Rows': return x.T")
    assert check() == {"model.py": ["contract"]}
    assert run_cli("infer", "model.py:f", "--input", "f32[a, 3, 5]").exit_code == 1


@pytest.mark.parametrize("decorator", ["", "@contextlib.contextmanager\n"])
def test_the_body_of_a_generator_runs(project, decorator):
    text = f'import contextlib\n{decorator}def f(x: Float[Tensor, "b d"]):\n    yield x.permute({{}})\n'
    assert checked(project, text.format("1, 0")) == (0, "Checked 1 annotated function: no findings.\n")
    assert checked(project, text.format("0, 1, 2"))[0] == 1


@pytest.mark.parametrize(
    "text",
    [
        "def off(f): return lambda x: x\n@off\n" + FLIP.format(""),
        f"if False:\n{textwrap.indent(FLIP.format(''), '    ')}else:\n    def flip(x): return x\n",
    ],
)
def test_a_function_that_a_call_does_not_reach_is_not_counted(project, text):
    status, output = checked(project, text)
    assert (status, "`flip` is not checked: a call of its name does not reach it" in output) == (0, True)


def test_a_guard_that_only_one_kind_of_call_has_is_shown(project):
    text = """
def f(x: Float[Tensor, "*b d"], mask: Float[Tensor, "d"] | None):
    y = x.flatten().view(-1, 3)
    return x.unflatten(-1, (-1, 2)) if mask is None else x
"""
    lines = [line for line in checked(project, text)[1].splitlines() if "requires" in line]
    assert lines == ["model.py:6: requires (b * d) % 3 == 0", "model.py:7: requires d % 2 == 0"]


@pytest.mark.parametrize(
    ("parameter", "result"),
    [("x: list[{}]", "x[2]"), ("x: tuple[{}, ...]", "[a for a, _, _ in [x]]"), ("**x: {}", "x['a']")],
)
def test_a_number_of_items_that_was_made_up_is_no_fault(project, parameter, result):
    parameter = parameter.format('Float[Tensor, "n"]')
    status, output = checked(project, f"def f({parameter}):\n    return {result}\n")
    assert (status, "`f` is not checked" in output) == (0, True)


def test_a_number_may_have_the_name_of_its_function(project):
    text = 'def rank(x: Float[Tensor, "n"], rank: int) -> Float[Tensor, "{rank} n"]:\n'
    text += "    return x.expand(rank, -1)\n"
    assert checked(project, text) == (0, "Checked 1 annotated function: no findings.\n")


@pytest.mark.parametrize(
    "base",
    [
        "class Base:\n    def __init_subclass__(cls): ALL.append(cls)",
        "class Meta(type):\n    def __init__(cls, *a): ALL.append(cls)\nclass Base(metaclass=Meta): pass",
    ],
)
def test_a_class_that_its_base_registers_is_there(project, base):
    (project / "base.py").write_text(f"ALL = []\n{base}\n")
    text = """
from base import ALL, Base
class Flat(Base):
    def go(self, x): return x.flatten()
def f(x: Float[Tensor, "a b"]) -> Float[Tensor, "a*b"]:
    return ALL[-1]().go(x)
"""
    assert checked(project, text) == (0, "Checked 1 annotated function: no findings.\n")


def test_each_member_of_an_enum_is_tried(project):
    text = """
import enum
class Mode(enum.Enum):
    SUM = 1
    MEAN = 2
def pool(x: Float[Tensor, "b d"], mode: Mode) -> Float[Tensor, "b"]:
    return x.sum(1) if mode is Mode.SUM else x.mean({})
"""
    assert checked(project, text.format(1)) == (0, "Checked 1 annotated function: no findings.\n")
    assert "the result of `pool` is f32[d]" in checked(project, text.format(0))[1]


METHOD = """
from abc import abstractmethod
class Field:
    def __init__(self{}):
        self.is_ready, self.parts = False, ()
    @abstractmethod
    def density(self, x: Float[Tensor, "b 3"]) -> Float[Tensor, "b 3"]: ...
    def run(self, x: Float[Tensor, "b 3"]) -> Float[Tensor, "b 3"]:
        {}
"""


@pytest.mark.parametrize(
    ("parameter", "body", "why"),
    [
        ("", "return self.density(x)", "it calls `density`, which is abstract"),
        (
            "",
            "if self.is_ready: return x\n        raise RuntimeError('too early')",
            "RuntimeError: too early",
        ),
        (", *parts", "return x", "`Field` needs `*parts`"),
        (", *args", "return self.parts[0] * x", "IndexError"),
    ],
)
def test_a_method_is_not_blamed_for_the_object_that_was_made_up(project, parameter, body, why):
    code, output = checked(project, METHOD.format(parameter, body))
    assert (code, f"`Field.run` is not checked: {why}" in output) == (0, True), output


def test_a_method_of_an_abstract_class_is_blamed_for_its_own_faults(project):
    assert "the result of `run` is f32[3, b]" in checked(project, METHOD.format(", *args", "return x.T"))[1]


def test_a_wrapper_that_fills_in_the_type(project, check):
    wrapper = """
    class OfTensors:
        def __init__(self, kind):
            self.kind = kind
        def __getitem__(self, axes):
            return self.kind[Tensor, axes]
    Float = OfTensors(Float)
    """
    write(project / "kinds.py", HEADER + textwrap.dedent(wrapper))
    flip = "from kinds import Float\ndef f(x: Float['b d']) -> Float['{}']: return x.T"
    write(project / "right.py", flip.format("d b"))
    write(project / "wrong.py", flip.format("b d"))
    assert check() == {"right.py": [], "wrong.py": ["contract"]}


def test_a_union_of_classes_may_have_torchs_and_none(project):
    text = """
class Cache: ...
Source = None | torch.Tensor | Cache
def same(x: Float[Tensor, "b"]) -> Float[Tensor, "b"]:
    return x if isinstance(x, Tensor | nn.Module | None) else x[None]
"""
    assert checked(project, text) == (0, "Checked 1 annotated function: no findings.\n")
