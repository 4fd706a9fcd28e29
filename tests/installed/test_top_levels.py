"""A package that is run on demand gives the values that importing it whole does. Python is the judge."""

import pytest

from tests.installed.support import agrees_with_python, run

CASES = {
    "a name is rebound": """
        --- pkg.py
        size = 1
        early = size * 10
        size += 1
        def get(default=size): return default + size
        size = 5
        gone = 3
        kept = gone
        del gone
        --- main
        out = (pkg.size, pkg.early, pkg.get(), pkg.kept, hasattr(pkg, "gone"))
    """,
    "a container is changed after it is copied": """
        --- pkg.py
        sizes = [1]
        before = list(sizes)
        sizes.append(2)
        for n in (3, 4):
            sizes += [n]
        table = {}
        same = table
        same["a"] = 1
        table.update(b=2)
        --- main
        out = (pkg.sizes, pkg.before, pkg.table)
    """,
    "a table is filled from every part of a statement": """
        --- pkg.py
        TABLE = {}
        def register(name):
            TABLE[name] = len(name)
            return name
        ALL = [register(name) for name in ("a", "bb")]
        pair = "c", str(register("d"))
        class Layer:
            key = register("e")
            TABLE["f"] = 0
        if register("g"):
            pass
        for letter in register("h"):
            pass
        assert register("i")
        def build(kind=register("j")): pass
        --- main
        out = sorted(pkg.TABLE.items())
    """,
    "serial numbers are read out of order": """
        --- pkg.py
        count, names, numbers = 0, [], iter(range(9))
        def counted():
            global count
            count += 1
            return count
        def listed(name):
            names.append(name)
            return len(names)
        A = counted()
        B = counted()
        C = listed("c")
        D = listed("d")
        E = next(numbers)
        F = next(numbers)
        --- main
        out = (pkg.B, pkg.A, pkg.D, pkg.C, pkg.F, pkg.E, pkg.count, pkg.names)
    """,
    "an object is read between its changes": """
        --- pkg.py
        sizes = [1]
        class Layer:
            depth = len(sizes)
        if len(sizes) == 1:
            kind = "short"
        else:
            kind = "long"
        sizes.append(2)
        before = Layer.depth
        Layer.depth = 7
        --- main
        out = (pkg.sizes, pkg.Layer.depth, pkg.kind, pkg.before)
    """,
    "a container is changed after another object takes it": """
        --- pkg.py
        class Holder:
            def __init__(self, items): self.items = items
        items = []
        holder = Holder(items)
        items.append(1)
        --- main
        out = pkg.holder.items
    """,
    "a decorator fills a registry from many modules": """
        --- pkg/__init__.py
        from .registry import create, names
        from . import small
        from .large import *
        --- pkg/registry.py
        _ENTRIES = {}
        def _add(name, function):
            _ENTRIES[name] = function
        def register(function):
            _add(function.__name__, function)
            return function
        def create(name): return _ENTRIES[name]()
        def names(): return list(_ENTRIES)
        --- pkg/small.py
        from .registry import register
        @register
        def tiny(): return 1
        --- pkg/large.py
        from pkg.registry import register as entry
        @entry
        def huge(): return 2
        --- pkg/never_imported.py
        from .registry import register
        @register
        def stray(): return 3
        --- main
        first = pkg.huge()
        before = sorted(pkg.names())
        import pkg.never_imported
        out = (first, pkg.create("tiny"), before, pkg.create("stray"))
    """,
    "a registry is an object, and is reached by an alias and by a wrapper": """
        --- pkg/__init__.py
        from .core import MODELS
        from . import a, b, c
        --- pkg/core.py
        class Registry:
            def __init__(self): self.entries = {}
            def register(self, cls):
                self.entries[cls.__name__] = cls
                return cls
        MODELS = Registry()
        add_model = MODELS.register
        def wrapped(cls): return MODELS.register(cls)
        --- pkg/a.py
        from . import core
        @core.MODELS.register
        class A: pass
        --- pkg/b.py
        from .core import add_model
        @add_model
        class B: pass
        --- pkg/c.py
        from .core import MODELS, wrapped
        mine = MODELS.register
        @mine
        class C: pass
        @wrapped
        class D: pass
        --- main
        out = sorted(pkg.MODELS.entries)
    """,
    "a registry is filled by a function of another module": """
        --- pkg/__init__.py
        from .tables import CONFIGS
        from . import lora
        --- pkg/tables.py
        CONFIGS = {}
        --- pkg/methods.py
        def register_method(name, config):
            from pkg.tables import CONFIGS
            CONFIGS[name] = config
        --- pkg/lora.py
        from .methods import register_method
        register_method("lora", 4)
        --- main
        out = pkg.CONFIGS
    """,
    "subclasses register themselves": """
        --- pkg/__init__.py
        from .base import Base, KNOWN, Plain
        from . import kinds
        --- pkg/base.py
        KNOWN = {}
        class Meta(type):
            def __init__(cls, name, bases, namespace):
                KNOWN[name] = cls
        class Root(metaclass=Meta): pass
        class Base:
            kinds = {}
            def __init_subclass__(cls):
                Base.kinds[cls.__name__] = cls
        class Plain: pass
        --- pkg/kinds.py
        from .base import Base, Plain, Root
        class One(Base): pass
        class Two(One): pass
        class Leaf(Root): pass
        class Child(Plain): pass
        --- main
        out = (sorted(pkg.Base.kinds), sorted(pkg.KNOWN), [c.__name__ for c in pkg.Plain.__subclasses__()])
    """,
    "a top level reads a registry that others have filled": """
        --- pkg/__init__.py
        from . import first
        from .registry import ENTRIES
        CHOICES = sorted(ENTRIES)
        --- pkg/registry.py
        ENTRIES = {}
        def register(function):
            ENTRIES[function.__name__] = function
        @register
        def own(): pass
        EARLY = list(ENTRIES)
        --- pkg/first.py
        from .registry import register
        @register
        def other(): pass
        --- main
        out = (pkg.CHOICES, pkg.registry.EARLY)
    """,
    "a loop imports every submodule": """
        --- pkg/__init__.py
        import importlib
        TASKS = {}
        for name in ("one", "two"):
            importlib.import_module(f"pkg.{name}")
        --- pkg/one.py
        from pkg import TASKS
        TASKS["one"] = 1
        --- pkg/two.py
        from pkg import TASKS
        TASKS["two"] = 2
        --- main
        out = pkg.TASKS
    """,
    "another module patches a class and a variable": """
        --- pkg/__init__.py
        from . import core, patches
        --- pkg/core.py
        WIDTH = 1
        class Layer:
            def size(self): return WIDTH
        --- pkg/patches.py
        from . import core
        from .core import Layer
        core.WIDTH = 7
        core.ADDED = 8
        Layer.twice = lambda self: 2 * self.size()
        setattr(Layer, "depth", 3)
        --- main
        out = (pkg.core.Layer().twice(), pkg.core.Layer.depth, pkg.core.ADDED)
    """,
    "functions assign globals": """
        --- pkg.py
        mode = "unset"
        def set_mode(new):
            global mode
            mode = new
        set_mode("fast")
        copied = mode
        flag = False
        default = flag
        def set_flag():
            global flag
            flag = True
        --- main
        pkg.set_flag()
        out = (pkg.copied, pkg.mode, pkg.flag, pkg.default)
    """,
    "names are made through globals()": """
        --- pkg.py
        import sys
        for n in (1, 2):
            globals()[f"net{n}"] = n
        setattr(sys.modules[__name__], "extra", 3)
        def build(name): return globals()[name]
        def late(): return 4
        --- main
        out = (pkg.net2, pkg.extra, pkg.build("late")(), "net1" in vars(pkg), "other" in vars(pkg))
    """,
    "star imports": """
        --- pkg/__init__.py
        shared = 0
        from .a import *
        from .b import *
        from math import *
        --- pkg/a.py
        shared, only_a, _private, hidden = 1, 1, 1, 1
        def a(): return "the function"
        --- pkg/b.py
        from .c import *
        __all__ = ["shared", "deep"]
        shared = hidden = 2
        def export(function):
            __all__.append(function.__name__)
            return function
        @export
        def added(): return 5
        --- pkg/c.py
        deep = 3
        --- main
        out = (pkg.shared, pkg.only_a, pkg.hidden, pkg.deep, pkg.added(), pkg.a(), hasattr(pkg, "_private"))
        out += (pkg.floor(2.5),)
    """,
    "a module defines the name of a builtin": """
        --- pkg.py
        def total(values): return max(values) + len(values)
        def max(values): return 100
        --- main
        out = pkg.total([1, 2])
    """,
    "conditional imports": """
        --- pkg/__init__.py
        import importlib.util
        from .table import TABLE
        HAS = importlib.util.find_spec("not_installed") is not None
        if HAS:
            from .fast import size
        elif TABLE is None:
            size = 0
        else:
            from .slow import size
        try:
            from .needs_more import kernel
        except ImportError:
            kernel = "none"
        try:
            from .refuses import other
        except ImportError:
            other = "refused"
        try:
            from .slow import no_such_name
        except ImportError:
            no_such_name = "absent"
        try:
            import einops
        except ImportError:
            einops = "not installed"
        --- pkg/table.py
        TABLE = {}
        --- pkg/fast.py
        from .table import TABLE
        TABLE["fast"] = size = 1
        --- pkg/slow.py
        from .table import TABLE
        TABLE["slow"] = size = 2
        --- pkg/needs_more.py
        import not_installed
        kernel = 1
        --- pkg/refuses.py
        if 1 + 1 == 2:
            raise ImportError("no")
        other = 1
        --- main
        out = (pkg.TABLE, pkg.size, pkg.kernel, pkg.other, pkg.no_such_name, pkg.einops)
    """,
    "imports form a cycle": """
        --- pkg/__init__.py
        from .a import A
        from .b import B
        --- pkg/a.py
        class A: pass
        from .b import B
        A.sub = B
        --- pkg/b.py
        from .a import A
        class B(A): pass
        --- main
        out = pkg.B.sub.__name__
    """,
    "a package is lazy": """
        --- pkg/__init__.py
        import importlib, sys, types, typing
        if typing.TYPE_CHECKING:
            from .models import *
            from .tools import helper
        else:
            class Lazy(types.ModuleType):
                def __getattr__(self, name):
                    where = {"Net": ".models.net", "helper": ".tools", "unlisted": ".tools"}
                    if name not in where:
                        raise AttributeError(name)
                    return getattr(importlib.import_module(where[name], "pkg"), name)
            lazy = Lazy(__name__)
            lazy.__path__ = __path__
            sys.modules[__name__] = lazy
        --- pkg/tools.py
        helper, unlisted = 1, 2
        --- pkg/models/__init__.py
        from .net import *
        --- pkg/models/net.py
        Net = 3
        --- main
        out = (pkg.Net, pkg.helper, pkg.unlisted, hasattr(pkg, "nothing"))
    """,
    "odd layouts of statements": r'''
        --- pkg.py
        """A docstring.
        fake = 1
        """
        a = 1; b = 2
        text = """
        def a(): pass
        """  # it's a comment
        c = [
        3,
        a
        ]
        d = a + \
        b
        if a: e = 5
        else: e = 6
        (f, g), *h = (1, 2), 3
        i: int
        j: "a=b" = 7
        class K:
          def method(self,
        other=1):
           return other
        --- main
        out = (pkg.a, pkg.b, pkg.c, pkg.d, pkg.e, pkg.g, pkg.h, pkg.j, pkg.K().method())
        out += (hasattr(pkg, "fake"), hasattr(pkg, "i"))
    ''',
    "long bodies, which are parsed by their first call": f'''
        --- pkg.py
        import inspect
        class Long:
            def first(self):
                """The docstring."""
                text = """
        at the margin"""
                {"; ".join(f"v{n} = {n}" for n in range(200))}
                return text, v199
            def second(self):
                {"; ".join(f"v{n} = {n}" for n in range(200))}
                yield v7
        lazy = inspect.isgeneratorfunction(Long.second)
        --- main
        out = (pkg.Long.first.__doc__, pkg.Long().first(), pkg.lazy, list(pkg.Long().second()))
    ''',
    "versions and the standard library": """
        --- pkg-1.2.dist-info/METADATA
        Name: pkg
        Version: 1.2
        --- pkg/__init__.py
        import fnmatch, heapq, os, textwrap
        from importlib.metadata import PackageNotFoundError, version
        own = version("pkg")
        try:
            other = version("not-installed")
        except PackageNotFoundError:
            other = None
        level = os.environ.get("PKG_LEVEL", "usual")
        text = textwrap.dedent("  a\\n   b")
        least = heapq.nsmallest(2, [3, 1, 2])
        matches = fnmatch.filter(["resnet18", "vit"], "res*")
        --- main
        out = (pkg.own, pkg.other, pkg.level, pkg.text, pkg.least, pkg.matches)
    """,
}


@pytest.mark.parametrize("name", CASES)
def test_values_are_those_of_a_real_import(tmp_path, name):
    agrees_with_python(tmp_path, CASES[name])


def test_a_statement_runs_under_the_switches_of_its_import(tmp_path):
    package = """
        --- pkg.py
        import torch
        A = torch.zeros(3)
        B = torch.zeros(3)
        C = torch.zeros(3, 3) @ torch.zeros(3, 3)
        D = torch.zeros(3)
        --- late.py
        import torch
        A = torch.zeros(3)
    """
    body = """
        import pkg
        with torch.device("cuda"):
            assert pkg.A.device.type == "cpu" and torch.zeros(1).is_cuda
        with torch.inference_mode():
            assert not pkg.B.is_inference()
        with torch.autocast("cpu"):
            assert pkg.C.dtype == torch.float32 and (pkg.C @ pkg.C).dtype == torch.bfloat16
        torch.set_default_dtype(torch.float64)
        import late
        assert pkg.D.dtype == torch.float32 and torch.zeros(1).dtype == torch.float64
        torch.set_default_dtype(torch.float32)
        assert late.A.dtype == torch.float64
        out = x
    """
    report = run(tmp_path, package, body)
    assert [found.message for found in (*report.diagnostics, *report.unchecked)] == []


def test_a_package_can_search_a_module_of_pytorch_for_its_layers(tmp_path):
    package = """
        --- pkg.py
        import torch
        members = vars(torch.nn.modules.activation).values()
        LAYERS = {kind.__name__.lower(): kind for kind in members if isinstance(kind, type)}
    """
    report = run(tmp_path, package, "import pkg\nout = pkg.LAYERS['glu']()(x)\nassert out.shape[1] == 4")
    assert [found.message for found in (*report.diagnostics, *report.unchecked)] == []
