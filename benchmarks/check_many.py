"""Time `shapecli check` on many different programs, cold and cached, as multiples of one `infer`.

    python benchmarks/check_many.py [PROGRAMS]

Times are wall-clock, of whole processes, and each is the best of several. Memory is the peak of the
largest process.
"""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from programs import attention
from timing import SHAPECLI, Cost, measure

ROUNDS = 5
CALLS = {"one infer": ("infer", "0.yaml"), "check, cold": ("check",), "check, cached": ("check",)}


def main(count: int) -> None:
    costs: dict[str, list[Cost]] = {name: [] for name in CALLS}
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for number in range(count):
            program = attention(heads=2 + number % 40, size=8 * (1 + number // 40))
            symbols = f"symbols: {{batch: {{max: 64}}, seq: {{max: {512 + number}}}}}\n"
            (folder / f"{number}.yaml").write_text(symbols + program.yaml())
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as cache:
                measure([*SHAPECLI, "infer", "0.yaml"], cwd=folder, cache=Path(cache))  # indexes the ops
                for name, arguments in CALLS.items():
                    costs[name].append(measure([*SHAPECLI, *arguments], cwd=folder, cache=Path(cache)))
    unit = min(cost.wall for cost in costs["one infer"])
    print(f"{count} programs, {os.cpu_count()} cores")
    for name, found in costs.items():
        cpu, seconds, megabytes = min(found, key=lambda cost: cost.wall)
        print(f"{name:14} {seconds:6.2f} s {seconds / unit:5.1f} times, CPU {cpu:5.2f} s, {megabytes:3} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
