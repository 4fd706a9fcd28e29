"""The syntax of Python 3.12 and later: what it does there, and what an older Python says of it."""

import sys

import pytest

from shapecli.findings import Failure
from shapecli.lang import parse
from tests.installed import support as installed
from tests.lang.support import assert_same_as_python, run, snippet
from tests.support import codes, shapes, write

GENERICS = {
    "functions": """
        from typing import cast
        T = 5
        def first[T, *Ts, **P](items: list[T], skip=0) -> T:
            def inner():
                return cast(T, items[skip]), T.__name__
            return inner()
        show(first([1, 2], 1), T, [p.__name__ for p in first.__type_params__], first.__qualname__)
    """,
    "classes": """
        from dataclasses import dataclass
        class Base[T: Later]:
            def name(self):
                return T.__name__
        @dataclass
        class Sub[U, *Ts](Base[U]):
            size: int = 3
            kinds = tuple[U, *Ts]
            def name[V](self):
                return super().name() + U.__name__ + V.__name__
        show(Sub[int, str](4).name(), Sub(4).size, isinstance(Sub(), Base), len(Sub.__type_params__))
    """,
    "a class body around them": """
        def make(width):
            class Outer:
                step = 2
                class Base:
                    depth = 1
                class Inner[T](Base):
                    size = width
                def times[T](self, by=step):
                    return width * by
            return Outer
        show(make(3).Inner.depth, make(3).Inner.size, make(3)().times())
    """,
    "aliases": """
        type Tree[T] = T | list[Tree[T]]
        type Size = Later
        Later = int
        def local():
            type Size = str
            return Size.__value__("4")
        maybe = Tree[int] | None
        show(Tree.__name__, Size.__value__("4"), local(), Size.__value__("5"), len(Tree.__type_params__))
    """,
    "f-strings": """
        d = {"a": 1}
        show(f"{d["a"]:>{2}} {"\\n".join("ab")!r}")
    """,
}
NEWER = [
    ((3, 12), "def f[T](x: T): pass"),
    ((3, 12), "class A:\n    async def f[\n        T,\n    ](x): pass"),
    ((3, 12), "class Sub[T](Base[T]): pass"),
    ((3, 12), "type Pair = tuple[int, int]"),
    ((3, 12), 'x = f"{d["a"]}"'),
    ((3, 12), "x = f\"{'\\n'.join(d)}\""),
    ((3, 13), "class Box[T = int]: pass"),
    ((3, 14), "try: pass\nexcept KeyError, ValueError: pass"),
    ((3, 14), "x = t'{y}'"),
]


@pytest.mark.skipif(sys.version_info < (3, 12), reason="needs the parser of Python 3.12")
@pytest.mark.parametrize("title", GENERICS)
def test_agrees_with_python(title):
    assert_same_as_python(GENERICS[title])


@pytest.mark.parametrize(("version", "text"), NEWER)
def test_an_older_python_names_the_one_that_is_needed(version, text):
    if sys.version_info >= version:
        assert parse(snippet(text))
        return
    with pytest.raises(Failure) as raised:
        parse(snippet(text))
    assert raised.value.finding.code.name == "unsupported"
    assert f"run shapecli with Python 3.{version[1]} or later" in raised.value.finding.fix


@pytest.mark.parametrize(
    "text", ["def f(x[1]): pass", "type x", 'f"{d[1}"', "x = [t 'a']", "class A[]: pass"]
)
def test_a_mistake_is_still_a_syntax_error(text):
    with pytest.raises(Failure, match="syntax error"):
        parse(snippet(text))


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="needs an older parser")
def test_a_file_that_imports_a_newer_one_passes_the_advice_on(tmp_path):
    write(tmp_path / "newer.py", "def same[T](x: T): return x")
    write(tmp_path / "older.py", "from newer import same")
    found = run("from older import same\nsame(1)", paths=[str(tmp_path)]).finding
    assert "Python 3.12" in found.fix
    assert found.labels[0].span.source.path.endswith("newer.py")


def test_a_dependency_in_newer_syntax(tmp_path):
    packages = """
        --- newer.py
        type Width = int
        WIDTH = 3
        def same[T](x: T) -> T:
            return x, T.__name__, Width.__name__
        class Box[T]:
            def wide(self, x):
                return x.new_empty(WIDTH)
    """
    assert installed.run(tmp_path, packages, "from newer import same\nout = x").ok
    report = installed.run(tmp_path, packages, "from newer import *\nout = Box[int]().wide(same(x)[0])")
    if sys.version_info >= (3, 12):
        assert shapes(report) == {"out": "f32[3]"}
    else:
        assert (codes(report), "Python 3.12" in report.diagnostics[0].fix) == (["unsupported"], True)
