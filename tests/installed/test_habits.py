"""What libraries ask of Python about their own code. Python is the judge."""

import pytest

from tests.installed.support import agrees_with_python, run
from tests.support import codes, shapes

CASES = {
    "the arguments of the running constructors": """
        --- pkg.py
        import inspect, sys, types
        class Base:
            def save(self):
                frame, found = inspect.currentframe().f_back, []
                while isinstance(frame, types.FrameType) and frame.f_code.co_name == "__init__":
                    args, star, stars, values = inspect.getargvalues(frame)
                    found.append((args, star, stars, "__class__" in values, values["width"]))
                    frame = frame.f_back
                self.saved = found, sys._getframe(1).f_globals["__name__"]
        class Inner(Base):
            def __init__(self, width, *, depth=2, **more):
                [self.save for _ in "a"][0]()
        class Outer(Inner):
            def __init__(self, width, *rest):
                super().__init__(width + 1)
        --- main
        out = pkg.Outer(3).saved
    """,
    "the parts of a function, and a copy of it": """
        --- pkg.py
        import functools, types
        def f(a, b=1, *rest, c=2, **more):
            local = a + b + c
            return local
        def copy(f):
            g = types.FunctionType(f.__code__, f.__globals__, name=f.__name__, argdefs=f.__defaults__)
            g.__kwdefaults__ = f.__kwdefaults__
            return functools.update_wrapper(g, f)
        g = copy(f)
        g.__doc__ = "Another."
        --- main
        code = pkg.f.__code__
        out = (code.co_varnames, code.co_argcount, pkg.f.__defaults__, pkg.f.__kwdefaults__)
        out += (pkg.g(1), pkg.f.__doc__)
    """,
    "annotations that name classes": """
        --- pkg.py
        import inspect, typing
        class Config: pass
        class Base:
            config: Config
            size: "int"
        class Model(Base):
            other: Base
        --- main
        import inspect, typing
        hints = typing.get_type_hints(pkg.Model)
        out = ({name: cls.__name__ for name, cls in hints.items()}, list(inspect.get_annotations(pkg.Model)))
    """,
    "annotations that are unions": """
        --- pkg.py
        class Text: pass
        class Image: pass
        class Model:
            config: Text | Image | None
        --- main
        import typing
        hint = typing.get_type_hints(pkg.Model)["config"]
        out = [isinstance(value, hint) for value in (pkg.Text(), pkg.Image(), None, 3)]
    """,
    "protocols": """
        --- pkg.py
        import typing
        @typing.runtime_checkable
        class Sized(typing.Protocol):
            def size(self): ...
        class Box:
            def size(self): return 1
        --- main
        import typing
        out = [isinstance(value, pkg.Sized) for value in (pkg.Box(), 1)]
        out += [isinstance(value, typing.SupportsFloat) for value in (2.0, 1, "a")]
    """,
    "optional imports by name": """
        --- pkg/__init__.py
        import importlib, traceback
        def optional(name):
            try:
                __import__(name)
                return importlib.import_module(name).__name__
            except Exception as error:
                return bool("".join(traceback.format_exception(error)))
        found = [optional("pkg.part"), optional("not_installed"), optional("einops")]
        --- pkg/part.py
        --- main
        out = pkg.found
    """,
    "its own source, JSON, views and context variables": """
        --- pkg.py
        import contextvars, inspect, json, re, sys, threading
        class Attention: pass
        has_it = bool(re.search(r"^class \\w*Attention", inspect.getsource(sys.modules[__name__]), re.M))
        text = json.dumps({"b": (1, None), "a": 0.5}, indent=2, sort_keys=True)
        table = {"a": "b"}
        names = sorted(table.keys() | table.values())
        level = contextvars.ContextVar("level", default=0)
        with threading.RLock():
            token = level.set(1)
            levels = [level.get()]
            level.reset(token)
        --- main
        import json
        out = (pkg.has_it, pkg.text, json.loads(pkg.text), pkg.names, pkg.levels, pkg.level.get())
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_answers_are_pythons(tmp_path, name):
    agrees_with_python(tmp_path, CASES[name])


@pytest.mark.parametrize(
    "claim",
    [
        "sorted(['1.0', '1.0.post1', '1.0rc1', '1.0a2', '1.0.dev3', '1.0b1', '1.0a2.dev1'], key=Version) "
        "== ['1.0.dev3', '1.0a2.dev1', '1.0a2', '1.0b1', '1.0rc1', '1.0', '1.0.post1']",
        "(Version('2.1rc3+cpu').pre, Version('2.1.dev4').dev, Version('2.1').dev) == (('rc', 3), 4, None)",
        "[v in Requirement('a[b]>=1.2,!=1.5.*,<2').specifier for v in ('1.1', '1.2', '1.5.3', '2.0')] "
        "== [False, True, False, False]",
        "[SpecifierSet('~=2.2').contains(v) for v in ('2.1', '2.9', '3.0')] == [False, True, False]",
    ],
)
def test_versions(tmp_path, claim):
    import_all = "\n".join(
        f"from packaging.{module} import {name}"
        for module, name in [
            ("version", "Version"),
            ("requirements", "Requirement"),
            ("specifiers", "SpecifierSet"),
        ]
    )
    exec(f"{import_all}\nassert {claim}", {})
    assert run(tmp_path, "", f"{import_all}\nassert {claim}\nout = x").ok


def test_a_progress_bar_gives_its_items(tmp_path):
    body = "from tqdm.auto import trange\nout = torch.cat([x for _ in trange(3, desc='steps')], 1)"
    assert shapes(run(tmp_path, "", body)) == {"out": "f32[b, 24]"}


TRACKER = """
    --- tracker.py
    import socket
    def start():
        return 1 if socket.gethostname() else 2
    --- layers.py
    import socket, torch, tracker
    def widen(x):
        tracker.start()
        return torch.cat([x, x], 1)
    def guess(x):
        return x.repeat(1, tracker.start())
    def stuck(x):
        return x if socket.gethostname() else x.T
"""


def test_a_package_without_tensors_that_cannot_be_followed_stops_nothing(tmp_path):
    report = run(tmp_path, TRACKER, "import layers\nout = layers.widen(x)")
    assert (shapes(report), report.unchecked) == ({"out": "f32[b, 16]"}, ())


@pytest.mark.parametrize("call", ["guess", "stuck"])
def test_what_depends_on_it_is_unsupported_and_says_why(tmp_path, call):
    report = run(tmp_path, TRACKER, f"import layers\nout = layers.{call}(x)")
    assert codes(report) == ["unsupported"]
    assert "socket.gethostname" in str((report.diagnostics[0].message, report.diagnostics[0].notes))
