"""Every stand-in has the names and the signatures of what it stands for. This needs the real packages.

What a stand-in lacks may be `unsupported` or opaque, but it must never look like a fault of the program.
"""

import importlib
import inspect
import pkgutil
import sys
import warnings

import pytest

from shapecli.lang import MISSING, Class, Function, Instance, Method
from shapecli.ops import Registry, Runtime
from shapecli.ops.host.namespaces import NAMESPACES
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode
from tests.support import ROOT

LIBRARY = ROOT / "opdefs" / "lib"
Kind = inspect.Parameter
STARS = (Kind.VAR_POSITIONAL, Kind.VAR_KEYWORD)
PLAIN = {bool, int, float, str, type(None)}
# Only the library makes these, or ours stands for a whole family.
NOT_FOR_USERS = (
    *("numpy.generic", "numpy.number", "numpy.integer", "numpy.inexact", "numpy.floating", "numpy.ufunc"),
    *("numpy.signedinteger", "numpy.unsignedinteger", "torch.jit.ScriptModule", "omegaconf.Container"),
)
MADE_BY_THE_LIBRARY = ("CustomOpDef", "ParametrizationList", "TreeSpec")
# Values for the arguments that a layer needs; any other is 4.
ARGUMENTS = {
    "cutoffs": [2], "unflattened_size": (2, 2), "num_heads": 2, "nhead": 2, "padding": 1, "mode": "GRU",
    "output_size": 2, "value": 0.0, "bias": True,
}  # fmt: skip


class Ours:
    """The stand-ins, as the user's code meets them."""

    def __init__(self):
        self.runtime = Runtime(FakeMode(ShapeEnv()), Registry(), home=".")

    def value(self, statement, **names):
        """What the statement assigns to `found`; `MISSING` if it fails for want of a name."""
        interpreter = self.runtime.interpreter
        scope, interpreter.steps_left = self.runtime.scope() | names, 10**7
        text = f"try: {statement}\nexcept (AttributeError, ImportError): pass"
        interpreter.run_body(Snippet(Source("probe", text), text), scope)
        return scope.get("found", MISSING)

    def has(self, owner, name):
        return self.value(f"found = hasattr(owner, {name!r})", owner=owner) is not False

    def member(self, owner, name):
        return self.value(f"found = getattr(owner, {name!r})", owner=owner)

    def parameters(self, value):
        """As `inspect.signature` shows them to the program. None if the value is not interpreted."""
        if type(value) is Class and type(value.lookup("__init__")) is not Function:
            value = Method(value.lookup("__new__"), value)
        rows = "[(p.name, p.kind, [] if p.default is p.empty else [p.default]) for p in parameters.values()]"
        text = f"import inspect; parameters = inspect.signature(value).parameters; found = {rows}"
        found = self.value(text, value=value) if type(value) in (Class, Function, Method) else None
        if type(found) is not list:
            return None
        return [
            Kind(name, int(getattr(kind, "payload", kind)), default=[*default, Kind.empty][0])
            for name, kind, default in found
        ]


@pytest.fixture(scope="module")
def ours():
    pytest.importorskip("torch", minversion="2.13")
    with warnings.catch_warnings(action="ignore"):
        yield Ours()


def real_modules():
    """Each real module for which there is a stand-in, by name."""
    paths = [path.relative_to(LIBRARY).with_suffix("").parts for path in sorted(LIBRARY.rglob("*.py"))]
    names = [".".join(part for part in parts if part not in ("stdlib", "__init__")) for parts in paths]
    for name in dict.fromkeys([*names, *(path for path, found in NAMESPACES.items() if not found.kinds)]):
        try:
            yield name, importlib.import_module(name)
        except ImportError:
            continue


def public(owner):
    return [name for name in dir(owner) if name.isidentifier() and not name.startswith("_")]


def real_parameters(value):
    try:
        return list(inspect.signature(value).parameters.values())
    except (TypeError, ValueError):
        return None


def changed_meanings(own, real):
    """Where a call that both functions accept would mean something else."""
    places = {p.name: place for place, p in enumerate(real) if p.kind <= Kind.POSITIONAL_OR_KEYWORD}
    defaults = {p.name: p.default for p in real}
    for place, given in enumerate(own):
        if given.kind <= Kind.POSITIONAL_OR_KEYWORD and places.get(given.name, place) != place:
            yield f"`{given.name}` stands in the wrong place"
        wanted = defaults.get(given.name, Kind.empty)
        if {type(given.default), type(wanted)} <= PLAIN and given.default != wanted:
            yield f"`{given.name}` is {given.default!r} by default, not {wanted!r}"


def refusals(own, real):
    """Where a call that the real function accepts would be refused."""
    kinds = {p.kind for p in own}
    named = {p.name: p for p in own if p.kind in (Kind.POSITIONAL_OR_KEYWORD, Kind.KEYWORD_ONLY)}
    placed = [p for p in own if p.kind <= Kind.POSITIONAL_OR_KEYWORD]
    for place, wanted in enumerate(real):
        if wanted.kind in STARS or wanted.name.startswith("_") or wanted.name == "self":
            continue
        by_place = placed[place] if place < len(placed) and wanted.kind < Kind.KEYWORD_ONLY else None
        found = by_place or named.get(wanted.name)
        if wanted.kind < Kind.KEYWORD_ONLY and not by_place and Kind.VAR_POSITIONAL not in kinds:
            yield f"`{wanted.name}` cannot be passed by position"
        elif (
            wanted.kind != Kind.POSITIONAL_ONLY
            and wanted.name not in named
            and (by_place or Kind.VAR_KEYWORD not in kinds)
        ):
            yield f"`{wanted.name}` cannot be passed by name"
        elif found and found.default is Kind.empty and wanted.default is not Kind.empty:
            yield f"`{wanted.name}` has no default"


def faults_of(ours, path, own, real, seen):
    if id(real) in seen or path in NOT_FOR_USERS or type(own) not in (Class, Function, Method):
        return
    seen[id(real)] = real
    given, wanted = ours.parameters(own), real_parameters(real)
    if given is not None and wanted is not None and not path.endswith(MADE_BY_THE_LIBRARY):
        yield from (f"{path}: {fault}" for fault in changed_meanings(given, wanted))
        # The others answer `unsupported` to such a call.
        if path.startswith(("torch", "einops")):
            yield from (f"{path}: {fault}" for fault in refusals(given, wanted))
    if type(own) is Class and inspect.isclass(real) and not issubclass(real, sys.modules["torch"].Tensor):
        blank = Instance(own, own.payload_type() if own.payload_type else MISSING)
        for name in public(real):
            is_data = not inspect.isroutine(getattr(real, name, None))
            if ours.has(own, name):
                yield from faults_of(
                    ours, f"{path}.{name}", ours.member(own, name), getattr(real, name, None), seen
                )
            elif not is_data and not ours.has(blank, name):
                yield f"{path}: `{name}` is missing"


def module_faults(ours):
    for name, real in real_modules():
        below = [found.name for found in pkgutil.iter_modules(getattr(real, "__path__", []))]
        for member in [*public(real), *below]:
            if ours.value(f"from {name} import {member} as found") is MISSING:
                yield f"{name}: `{member}` is missing"


def member_faults(ours):
    seen = {}
    for name, real in real_modules():
        own = ours.value(f"import {name} as found")
        for member in public(real):
            yield from faults_of(
                ours, f"{name}.{member}", ours.member(own, member), getattr(real, member), seen
            )


def object_faults(ours):
    import torch

    texts = [
        "torch.ones(1)", "torch.float32", "torch.device('cpu')", "torch.Size([1])", "torch.Generator()",
        "torch.finfo(torch.half)", "torch.iinfo(torch.int8)",
    ]  # fmt: skip
    for name in torch.nn.modules.__all__:
        needed = [
            p.name
            for p in real_parameters(getattr(torch.nn, name))
            if p.default is Kind.empty and p.kind not in STARS
        ]
        needed = needed or ["input_size", "hidden_size"] * (name in ("RNN", "LSTM", "GRU"))
        texts.append(f"torch.nn.{name}({', '.join(repr(ARGUMENTS.get(p, 4)) for p in needed)})")
    for text in texts:
        try:
            real = eval(text)
        except (TypeError, ValueError, AttributeError, AssertionError):
            continue
        own = ours.value(f"found = {text}")
        yield from (f"{text}: `{name}` is missing" for name in public(real) if not ours.has(own, name))


def test_every_name_of_a_module_can_be_imported(ours):
    assert list(module_faults(ours)) == []


def test_functions_and_classes_take_the_same_calls(ours):
    assert list(member_faults(ours)) == []


def test_objects_have_the_same_attributes(ours):
    assert list(object_faults(ours)) == []


def unreal_names(ours):
    listed = ours.value("from torch._unmodelled import _NAMES as found")
    numpy = ours.value("import numpy; found = [*numpy.__all__, *numpy._unmodelled._NAMES.split()]")
    modules = dict(real_modules())
    for module, names in [
        *((m, names.split()) for m, names in listed.items() if m in modules),
        ("numpy", numpy),
    ]:
        real = {
            *dir(modules[module]),
            *(m.name for m in pkgutil.iter_modules(getattr(modules[module], "__path__", []))),
        }
        yield from (f"{module}: `{name}` is unreal" for name in names if name not in real and "*" not in name)


def test_no_listed_name_is_made_up(ours):
    assert list(unreal_names(ours)) == []
