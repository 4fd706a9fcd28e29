"""Time a long straight-line body with and without sharing the compiled form of lines that are alike.

    python benchmarks/long_body.py [LAYERS]

Times are processor time of `infer` within this process, and each is the best of several.
"""

from __future__ import annotations

import sys
import tempfile
import time
from pathlib import Path

from shapecli.lang import bodies
from shapecli.program import infer

ROUNDS = 3
LAYER = """\
  flat_{n} = aten.view.default(x_{n}, [batch * seq, 64])
  weight_{n} = aten.permute.default(w, [1, 0])
  product_{n} = aten.mm.default(flat_{n}, weight_{n})
  update_{n} = aten.view.default(product_{n}, [batch, seq, 64])
  x_{next} = aten.add.Tensor(x_{n}, update_{n})
"""


def seconds(program: Path, long_body: int) -> float:
    bodies.LONG_BODY = long_body
    start = time.process_time()
    if not infer(str(program)).ok:
        sys.exit("the program has errors")
    return time.process_time() - start


def main(layers: int) -> None:
    body = "".join(LAYER.format(n=n, next=n + 1) for n in range(layers))
    inputs = 'inputs: {x_0: "f32[batch, seq, 64]", w: "f32[64, 64]"}'
    thresholds = {"shared": bodies.LONG_BODY, "each line": sys.maxsize}
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder) / "long.yaml"
        program.write_text(f"{inputs}\nbody: |\n{body}outputs: [x_{layers}]\n")
        best = {
            name: min(seconds(program, lines) for _ in range(ROUNDS)) for name, lines in thresholds.items()
        }
    print(f"{5 * layers:,} statements")
    for name, taken in best.items():
        print(f"{name:10} {taken:6.3f} s  {taken / best['shared']:4.1f}x")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
