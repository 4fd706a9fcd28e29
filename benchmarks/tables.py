"""Time tables that are filled one number at a time, against Python computing the same numbers.

    python benchmarks/tables.py [ROWS]

Times are processor time, of whole processes, and each is the best of several.
"""

from __future__ import annotations

import sys
import tempfile
import textwrap
from pathlib import Path

from timing import SHAPECLI, best

ROUNDS = 3
NUMBER = "math.sin(p / 10000 ** (2 * (k // 2) / 512))"
ROWS = f"[[{NUMBER} for k in range(512)] for p in range(rows)]"
BODIES = {
    "comprehension": f"table = torch.tensor({ROWS})",
    "loop": "table = torch.zeros(rows, 512)\n"
    f"for p in range(rows):\n  for k in range(512):\n    table[p, k] = {NUMBER}",
}


def main(rows: int) -> None:
    unit = best(ROUNDS, [sys.executable, "-c", f"import math; rows = {rows}; {ROWS}"]).cpu
    print(f"{rows} rows of 512; Python itself computes the numbers in {unit:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name, body in BODIES.items():
            path = Path(folder, f"{name}.yaml")
            path.write_text(f"inputs: {{}}\nbody: |\n  rows = {rows}\n{textwrap.indent(body, '  ')}\n")
            cpu, _, megabytes = best(ROUNDS, [*SHAPECLI, "infer", "--format", "json", path])
            print(f"{name:14} {cpu:5.2f} s {cpu / unit:5.1f} times, {megabytes:3} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5000)
