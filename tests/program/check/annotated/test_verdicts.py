"""The functions in `verdicts.py.txt`: shapecli and jaxtyping must give the verdict that each name says."""

import ast
import inspect
import itertools
import random
import types
import typing
from pathlib import Path

import pytest

from shapecli.files import Files
from shapecli.program import Options
from shapecli.program.check.annotated.checking import check_functions

TEXT = Path(__file__).with_name("verdicts.py.txt").read_text()
FUNCTIONS = [node for node in ast.parse(TEXT).body if isinstance(node, ast.FunctionDef)]
BAD = {node.name for node in FUNCTIONS if node.name.startswith("bad_")}


def test_shapecli_gives_these_verdicts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("functions.py").write_text(TEXT)
    report = check_functions("functions.py", Options(), Files())
    lines = [(d.stack[0] if d.stack else d).place.line for d in report.diagnostics if d.severity == "error"]
    blamed = {node.name for node in FUNCTIONS for line in lines if node.lineno <= line <= node.end_lineno}
    assert blamed == BAD
    assert (report.unchecked, len(lines)) == ((), len(report.diagnostics))


def test_jaxtyping_gives_these_verdicts():
    jaxtyping, beartype = pytest.importorskip("jaxtyping"), pytest.importorskip("beartype")
    torch = pytest.importorskip("torch")
    tree = ast.parse(TEXT)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        for position, node in reversed(list(enumerate(function.body, 1))):
            if isinstance(node, ast.AnnAssign):  # which beartype checks only under its import hook
                check = f"assert isinstance({node.target.id}, {ast.unparse(node.annotation)})"
                function.body[position:position] = ast.parse(check).body
    names = {}
    exec(compile(tree, "functions.py", "exec"), names)
    for node in FUNCTIONS:
        plain = names[node.name]
        plain.__annotations__ = typing.get_type_hints(plain)
        names[node.name] = jaxtyping.jaxtyped(plain, typechecker=beartype.beartype)
    failing = set()
    for node, seed in itertools.product(FUNCTIONS, range(40)):
        if node.name in failing:
            continue
        function, draw = names[node.name], Draw(torch, random.Random(seed))
        arguments = [draw.value(p.annotation) for p in inspect.signature(function).parameters.values()]
        try:
            function(*arguments)
        except (TypeError, RuntimeError, ValueError, IndexError, AssertionError, jaxtyping.AnnotationError):
            failing.add(node.name)
    assert failing == BAD


class Draw:
    """Random values for real annotations."""

    def __init__(self, torch, generator):
        self.torch, self.random, self.sizes = torch, generator, {}

    def value(self, annotation):
        if typing.get_origin(annotation) in (typing.Union, types.UnionType):
            return self.value(self.random.choice(typing.get_args(annotation)))
        plain = {int: self.random.randint(1, 5), bool: self.random.random() < 0.5, type(None): None}
        if annotation in plain:
            return plain[annotation]
        admitted = annotation.dtypes if isinstance(annotation.dtypes, tuple) else ["float32"]
        dtype = next(name for name in ("float32", "int64", "int32", "uint8", "bool") if name in admitted)
        shape = [size for word in annotation.dim_str.split() for size in self.axis(word)]
        return (self.torch.randn(shape) * 3).to(getattr(self.torch, dtype))

    def axis(self, word):
        name = word.lstrip("*#").rpartition("=")[2]
        rank = self.random.randint(0, 3) if word[0] in "*." else 1
        sizes = [self.random.randint(1, 12) for _ in range(rank)]
        if name.isidentifier() and name[0] != "_":
            sizes = self.sizes.setdefault(name, sizes)
        elif name[0] not in "_.":
            sizes = [eval(name, {key: size for key, (size,) in self.sizes.items()})]
        return [1 if "#" in word and self.random.random() < 0.5 else size for size in sizes]
