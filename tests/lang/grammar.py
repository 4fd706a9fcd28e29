"""Random programs. Tame ones mean the same to CPython; wild ones add all that only the interpreter knows."""
# ruff: noqa: E501

import random
import re

from shapecli.lang.builtin.tables import BUILTINS, METHODS

PRELUDE = """
class Box:
    def __init__(self, v=0): self.v = v
    def __repr__(self): return "Box"
    def __add__(self, other): return other
    def __rsub__(self, other): return [other]
    def __getitem__(self, key): return [1, 2][key]
    def __enter__(self): return self
    def __exit__(self, kind, error, trace): return self.v == 1
class Items(list): pass
class Table(dict): pass
def shown(v, depth=0):
    if depth > 3: return "deep"
    if isinstance(v, dict): return "dict", shown([*v], depth + 1), shown([*v.values()], depth + 1)
    if isinstance(v, (set, frozenset)): return "set", len(v)
    if isinstance(v, (list, tuple)): return type(v).__name__, [shown(i, depth + 1) for i in v]
    return v if v is None or isinstance(v, (int, float, str, range, Box)) else "other"
def f(p=0, *more, k=1): return p
p, q, r, s = 3, [1, 2, 3], "ab", {"k": 1}
"""
VARIABLES = "p | q | r | s"
TAME = {
    "NAME": VARIABLES,
    "ATOM": f"""{VARIABLES} | {VARIABLES} | 0 | 1 | 2 | -1 | 5 | 1.5 | True | None | 'k' | 'a b' | '' | () | (1, 2) | []
        | [2, 1] | {{}} | {{1, 2}} | range(3) | Box() | Box(1) | Items([1]) | Table(k=2)""",
    "OPERATOR": "+ | + | - | * | // | % | / | & | ^ | >>",
    "COMPARISON": "== | != | < | >= | in | not in",
    "FUNCTION": """f | len | abs | min | max | sum | sorted | list | tuple | dict | int | float | bool | any | all
        | divmod | round | range | Items | Box""",
    "STREAM": "zip | enumerate | reversed | iter",
    "METHOD": """append | extend | pop | insert | index | count | copy | reverse | sort | remove | get | update
        | setdefault | split | join | upper | replace | startswith | strip | add | union""",
    "EXPR": """ATOM | ATOM | ATOM | (EXPR OPERATOR EXPR) | (EXPR COMPARISON EXPR) | (EXPR < EXPR <= EXPR)
        | (EXPR and EXPR) | (EXPR or EXPR) | (not EXPR) | (-EXPR) | (EXPR if EXPR else EXPR) | (EXPR is None)
        | FUNCTION(EXPR) | FUNCTION(EXPR, EXPR) | list(STREAM(EXPR)) | f(*EXPR) | f(k=EXPR) | f(**EXPR) | (EXPR)[EXPR]
        | (EXPR)[EXPR:EXPR] | (EXPR)[::EXPR] | (EXPR).v | (EXPR).METHOD() | (EXPR).METHOD(EXPR)
        | (EXPR).METHOD(EXPR, EXPR) | [EXPR, EXPR] | (EXPR, *EXPR) | {EXPR: EXPR} | {**EXPR, 1: EXPR}
        | [EXPR for NAME in EXPR if EXPR] | {NAME: EXPR for NAME in EXPR} | isinstance(EXPR, (int, list))
        | list(EXPR for NAME in EXPR for NAME in EXPR) | (lambda NAME=EXPR: EXPR)()""",
    "TARGET": "NAME | NAME | NAME | NAME[EXPR] | NAME.v | (NAME, NAME) | [NAME, *NAME] | NAME[1:]",
    "SIMPLE": """TARGET = EXPR | TARGET = EXPR | NAME += EXPR | NAME[EXPR] *= EXPR | show(shown(EXPR)) | EXPR
        | show(shown(EXPR)) | assert EXPR | del NAME[EXPR] | raise KeyError(1) | show(shown(NAME := EXPR))""",
    "STATEMENT": """SIMPLE | SIMPLE | SIMPLE | SIMPLE | if EXPR:BLOCK | if EXPR:BLOCK~elif EXPR:BLOCK~else:BLOCK
        | for TARGET in EXPR:BLOCK~    if EXPR: break~else:BLOCK | with Box(EXPR) as NAME:BLOCK
        | for NAME in range(2):~    if EXPR: continueBLOCK | try:BLOCK~except (TypeError, KeyError):BLOCK~finally:BLOCK
        | def g(p=p, q=q, r=r, s=s):BLOCK~    return EXPR~show(shown(g(EXPR)))
        | def g(p=p, q=q, r=r, s=s):BLOCK~    NAME = [EXPR, (yield EXPR)]BLOCK~    yield from EXPR~show(shown([*g()]))
        | match EXPR:~    case [NAME, *_] if EXPR: SIMPLE~    case {'k': NAME}: SIMPLE~    case int(NAME): SIMPLE""",
}
_MODULES = """math.floor math.log math.prod math.gcd math.comb math.isclose copy.deepcopy copy.copy functools.reduce
    itertools.product itertools.islice collections.OrderedDict collections.namedtuple collections.deque
    dataclasses.dataclass enum.Enum re.match re.sub numpy.array numpy.zeros numpy.arange inspect.signature
    types.MethodType typing.List contextlib.contextmanager operator.index importlib.import_module"""
_SPECIAL = """new init call getattr getattribute setattr delattr get set set_name init_subclass hash eq lt len bool iter
    next index int float repr str format getitem setitem contains missing add radd iadd class dict mro name bases
    instancecheck subclasscheck enter exit reversed func self all package mro_entries class_getitem classcell
    annotations match_args abstractmethods dir"""


def _more(name, options):
    return f"{TAME[name]} | {' | '.join(options)}"


WILD = {
    **TAME,
    "SPECIAL": " | ".join(f"__{name}__" for name in _SPECIAL.split()),
    "ATOM": _more("ATOM", [
        "a", "b", "(a > b)", "failed", "absent", "absent.thing()", "10**30", "2**4000", "1e308", "float('nan')", "1j",
        "b'x'", "...", "NotImplemented", "'%s %5d'", "'{} {k!r:>4}'", "slice(1, a)", "C", "C()", "C", "C()", "g", "g()",
        "FUNCTION", "FUNCTION", "KeyError", "KeyError(1)", "math", "s.items()", "iter(q)", "'SPECIAL'", "'\\ud800'",
    ]),
    "OPERATOR": _more("OPERATOR", ["**", "<<", "@"]),
    "FUNCTION": _more("FUNCTION", [*BUILTINS, *_MODULES.split(), "C", "type", "object"]),
    "METHOD": _more("METHOD", [*sorted({name for table in METHODS.values() for name in table}), *["SPECIAL"] * 60]),
    "EXPR": _more("EXPR", [
        "FUNCTION()", "FUNCTION(EXPR, EXPR, EXPR)", "FUNCTION(EXPR, key=EXPR)", "(EXPR).SPECIAL", "(EXPR)(EXPR)",
        "FUNCTION.METHOD(EXPR, EXPR)", "(EXPR).__or__(EXPR)", "(EXPR for NAME in EXPR)", "{EXPR, EXPR}", "super()",
        'f"{NAME!r} {NAME:{NAME}}"', "(EXPR is EXPR)", "super(C, EXPR).METHOD(EXPR)", "(lambda *q, **s: EXPR)",
    ]),
    "TARGET": _more("TARGET", ["NAME.SPECIAL", "C.SPECIAL", "SPECIAL", "vars(NAME)[EXPR]", "globals()[EXPR]"]),
    "SIMPLE": _more("SIMPLE", [
        "raise EXPR", "raise", "del TARGET", "return EXPR", "yield EXPR", "NAME: int = EXPR", "from math import *",
        "from absent import *", "from . import NAME", "global NAME", "NAME = EXPR", "NAME = EXPR",
    ]),
    "STATEMENT": _more("STATEMENT", [
        "while EXPR:BLOCK", "with EXPR:BLOCK", "@EXPR~def g(*q):BLOCK", "class C(EXPR):BLOCK",
        "class C(FUNCTION):~    def SPECIAL(p, *q, **s):~        return EXPR~    SPECIAL = EXPR",
        "class C:~    def SPECIAL(p, *q, **s): return EXPR~    def SPECIAL(p, *q): SIMPLE~NAME = C()",
        "class C(metaclass=EXPR):BLOCK", "try:BLOCK~except EXPR as NAME:BLOCK~else:BLOCK",
        "match EXPR:~    case C(NAME, v=1): SIMPLE~    case {1: _, **NAME}: SIMPLE",
    ]),
}  # fmt: skip
WILD_PRELUDE = f"""
import absent, {", ".join(sorted({name.partition(".")[0] for name in _MODULES.split()}))}
failed = 1 // 0
class C: pass
def g(): yield 1
"""
_ATOMS = [atom for atom in re.split(r"\s+\| ", WILD["ATOM"]) if not re.search("FUNCTION|SPECIAL|thing", atom)]
# Random trees mostly fail at their first step, so this program also applies each operation to odd values directly.
POOL = f"""
def odd(answer, *names, base=object):
    return type("Odd", (base,), {{name: lambda *args, **kwargs: answer for name in names}})
def values():
    return [{", ".join(_ATOMS)}]
specials = {[f"__{name}__" for name in _SPECIAL.split()]}
classes = [object, type, int, float, str, tuple, list, dict, set, bytes, property, classmethod, staticmethod, KeyError]
def match(v):
    match v:
        case [_, *_] | {{1: _}} | C(1) | int(_): pass
def enter(v):
    with v: 1 // 0
def extend(v, w):
    class D(v, metaclass=w): pass
def derive(v, w):
    class D(v): x = w
def throw(v, w):
    try: raise v from w
    except w: pass
def update(v, w):
    v += w
    v |= w
def store(v, w, x):
    v[w] = x
    del v[w]
def stream(v):
    yield from v
functions = [{", ".join([*(name for name in BUILTINS if name != "super"), *_MODULES.split()])}, super, match, enter, extend, derive, throw,
    update, store, stream, lambda v, w: v % w, lambda v, w: v * w, lambda v, w: v | w, lambda v, w: v ** w, lambda v, w: v < w,
    lambda v, w: v == w, lambda v, w: v in w, lambda v, w: v[w], lambda v, w: v[w:], lambda v, w: v(*w), lambda v, w: v(**w),
    lambda v, w: f"{{v:{{w}}}}", lambda v, w: {{v: 1, w: 2}}, lambda v: [-v, ~v], lambda v: v.x, lambda v: [x for x, y in v]]
"""
METHOD_NAMES = sorted(
    {name for table in METHODS.values() for name in table} | {f"__{n}__" for n in _SPECIAL.split()}
)
_SYMBOL = re.compile("|".join(sorted([*WILD, "BLOCK"], key=len, reverse=True)))


class Grammar:
    def __init__(self, rules, seed):
        self.rules = {name: re.split(r"\s+\| ", options) for name, options in rules.items()}
        self.random = random.Random(seed)

    def expand(self, symbol, depth=0):
        if symbol == "BLOCK":
            lines = [self.expand("STATEMENT", depth) for _ in range(self.random.randint(1, 2))]
            return "".join(f"~{line}" for line in lines).replace("~", "~    ")
        if depth > self.random.randint(1, 4):
            symbol = {"EXPR": "ATOM", "STATEMENT": "SIMPLE"}.get(symbol, symbol)
        return _SYMBOL.sub(
            lambda found: self.expand(found[0], depth + 1), self.random.choice(self.rules[symbol])
        )

    def statement(self):
        return self.expand("STATEMENT").replace("~", "\n") + "\n"
