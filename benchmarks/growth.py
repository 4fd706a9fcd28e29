"""How much longer `shapecli infer` takes on ten times as much of one thing.

    python benchmarks/growth.py [NAME...]

Times are processor time of whole processes. The last column takes away the time of an empty program
first, so that start-up cannot hide growth.
"""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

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


# Each makes the programs of one call, and comes with the smaller of its two counts.
KINDS: dict[str, tuple[Callable[[int], list[Program]], int]] = {
    "statements": (lambda count: [decoder(count // 43)], 10_000),
    "symbols": (symbols, 500),
    "guards": (guards, 500),
    "unbacked": (unbacked, 1_000),
    "leaks": (leaks, 1_000),
    "inputs": (inputs, 5_000),
    "files": (lambda count: [attention(heads) for heads in range(1, count + 1)], 100),
    "layers": (layers, 100),
    "rounds": (rounds, 3),
}


def seconds(programs: list[Program]) -> float:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "model.py").write_text(MODEL)
        names = [f"{number}.yaml" for number in range(len(programs))]
        for name, program in zip(names, programs):
            (folder / name).write_text(program.yaml())
        return best(ROUNDS, [*SHAPECLI, "infer", "--format", "json", *names], cwd=folder).cpu


def main(names: list[str]) -> None:
    start_up = seconds(inputs(1))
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
