"""How much longer `shapecli infer` or `check` takes on ten times as much of one thing.

    python benchmarks/growth.py [NAME...]

Times are processor time of whole processes. The last column takes away the time of an empty program
first, so that start-up cannot hide growth.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from textwrap import indent
from typing import NamedTuple

from programs import Program, attention, decoder
from timing import SHAPECLI, best

ROUNDS = 3
MODEL = """\
from torch import nn

class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.norm = nn.LayerNorm(64)
        self.mlp = nn.Sequential(nn.Linear(64, 256), nn.GELU(), nn.Linear(256, 64))

    def forward(self, x):
        return x + self.mlp(self.norm(x))
"""
HEADER = "import torch\nfrom jaxtyping import Float\nfrom torch import Tensor\n"
FUNCTION = """

def scores{n}(q: Float[Tensor, "b n d"], k: Float[Tensor, "b m d"]) -> Float[Tensor, "b n m+{n}"]:
    weights = (q @ k.mT).softmax(-1)
    return torch.nn.functional.pad(weights, (0, {n}))
"""
DECORATOR = """
import functools

def logged(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)

    return wrapper
"""


class Call(NamedTuple):
    files: dict[str, str]  # the text of each
    arguments: list[str]


def inferring(make: Callable[[int], list[Program]]) -> Callable[[int], Call]:
    def call(count: int) -> Call:
        programs = {f"{number}.yaml": program.yaml() for number, program in enumerate(make(count))}
        return Call({"model.py": MODEL, **programs}, ["infer", "--format", "json", *programs])

    return call


def checking(make: Callable[[int], dict[str, str]]) -> Callable[[int], Call]:
    return lambda count: Call(make(count), ["check", "--no-cache"])


def model_files(count: int) -> dict[str, str]:
    def program(n: int) -> str:
        return Program({"x": "f32[batch, 64]"}, [f"from m{n} import Block", "out = Block()(x)"], "out").yaml()

    return {
        name: text for n in range(count) for name, text in ((f"m{n}.py", MODEL), (f"{n}.yaml", program(n)))
    }


def functions(count: int) -> dict[str, str]:
    return {"model.py": HEADER + "".join(FUNCTION.format(n=n) for n in range(count))}


def annotated_files(count: int) -> dict[str, str]:
    return {f"m{n}.py": HEADER + FUNCTION.format(n=n) for n in range(count)}


def methods(count: int) -> dict[str, str]:
    body = "".join(FUNCTION.format(n=n).replace("(q:", "(self, q:") for n in range(count))
    return {"model.py": f"{HEADER}\nclass Scores(torch.nn.Module):{indent(body, '    ')}"}


def decorated(count: int) -> dict[str, str]:
    body = "".join(FUNCTION.format(n=n).replace("def ", "@logged\ndef ") for n in range(count))
    return {"model.py": HEADER + DECORATOR + body}


def package(count: int) -> dict[str, str]:
    imports = "".join(f"from .m{n} import scores{n}\n" for n in range(count))
    return {"net/__init__.py": imports} | {
        f"net/{name}": text for name, text in annotated_files(count).items()
    }


def paths(count: int) -> list[Program]:
    """The length picks one of so many buckets. Each gives another shape, so no paths are joined."""
    body = [
        "from model import Block",
        f"low, high = 0, {count}",
        "while high - low > 1:",
        "  middle = (low + high) // 2",
        "  low, high = (low, middle) if x.shape[1] < 16 * middle else (middle, high)",
        "out = Block()(x).repeat(1, 1, high)",
    ]
    return [Program({"x": "f32[batch, seq, 64]"}, body, "out")]


def branches(count: int) -> list[Program]:
    body = [f"for n in range({count}):", "  x = x.relu() if x.abs().max() > n else x * 0.5"]
    return [Program({"x": "f32[batch, seq, 64]"}, body, "x", target="eager")]


def symbols(count: int) -> list[Program]:
    inputs = {f"t{n}": f"f32[s{n}, 8]" for n in range(count)}
    return [
        Program(
            inputs,
            [*(f"r{t} = {t}.relu()" for t in inputs), f"out = torch.cat([r{', r'.join(inputs)}])"],
            "out",
        )
    ]


def guards(count: int) -> list[Program]:
    inputs = {f"t{n}": f"f32[s{n}]" for n in range(count // 2)}
    return [Program(inputs, [f"out = {t}.view(-1, 2)[3]" for t in inputs], "out")]


def unbacked(count: int) -> list[Program]:
    write = ["  u = positions[k].item()", "  cache[u] += 1"]
    return [
        Program(
            {"cache": "f32[n, 8]", "positions": f"i64[{count}]"},
            [f"for k in range({count}):", *write],
            "cache",
        )
    ]


def leaks(count: int) -> list[Program]:
    body = [line for n in range(count) for line in (f"u = positions[{n}].item()", "cache[u] += 1")]
    return [Program({"cache": "f32[n, 8]", "positions": f"i64[{count}]"}, body, "cache")]


def inputs(count: int) -> list[Program]:
    return [Program({f"w{n}": f"f32[batch, {n + 1}]" for n in range(count)}, ["out = w0 + 1"], "out")]


def layers(count: int) -> list[Program]:
    body = ["from model import Block", f"out = nn.Sequential(*[Block() for _ in range({count})]).eval()(x)"]
    return [Program({"x": "f32[batch, seq, 64]"}, body, "out")]


def rounds(count: int) -> list[Program]:
    body = [f"for _ in range({count}):"]
    for multiple in (7, 3):
        padding = f"(0, -x.shape[3] % {multiple}, 0, -x.shape[2] % {multiple})"
        body += ["  x = x[:, :, 1:, 2:-2]", f"  x = F.pad(x, {padding})"]
    return [Program({"x": "f32[b, 3, h, w]"}, body, "x")]


# Each comes with the smaller of its two counts.
KINDS: dict[str, tuple[Callable[[int], Call], int]] = {
    "statements": (inferring(lambda count: [decoder(count // 43)]), 10_000),
    "symbols": (inferring(symbols), 500),
    "guards": (inferring(guards), 500),
    "unbacked": (inferring(unbacked), 1_000),
    "leaks": (inferring(leaks), 1_000),
    "inputs": (inferring(inputs), 5_000),
    "files": (inferring(lambda count: [attention(heads) for heads in range(1, count + 1)]), 100),
    "layers": (inferring(layers), 100),
    "rounds": (inferring(rounds), 3),
    "paths": (inferring(paths), 6),
    "branches": (inferring(branches), 100),
    "model-files": (checking(model_files), 100),
    "functions": (checking(functions), 100),
    "typed-files": (checking(annotated_files), 100),
    "methods": (checking(methods), 20),
    "decorated": (checking(decorated), 100),
    "package": (checking(package), 20),
}


def seconds(call: Call) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in call.files.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_text(text)
        return best(ROUNDS, [*SHAPECLI, *call.arguments], cwd=Path(folder)).cpu


def main(names: list[str]) -> None:
    start_up = seconds(inferring(inputs)(1))
    print(f"{'of':11} {'count':>7} {'time':>8} {'ten times':>10} {'ratio':>6} {'less start-up':>14}")
    for name in names or KINDS:
        make, count = KINDS[name]
        small, large = seconds(make(count)), seconds(make(10 * count))
        net = (large - start_up) / (small - start_up)
        print(
            f"{name:11} {count:7,} {small:6.2f} s {large:8.2f} s {large / small:5.1f}x {net:13.1f}x",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
