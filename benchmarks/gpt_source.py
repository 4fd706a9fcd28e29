"""Time `shapecli infer` on the sample's 12-layer GPT against the same file under FakeTensor.

    python benchmarks/gpt_source.py PYTHON_WITH_TORCH

Both sides build the model, run it with a symbolic batch and length, and check the shape of the logits.
Times are wall-clock, of whole processes, and each is the best of several. Exits with 1 unless shapecli is
10 times faster and under 100 MB.
"""

from __future__ import annotations

import os
import sys
from pathlib import Path

from timing import SHAPECLI, best

ROUNDS = 5
LEAST_RATIO, MOST_MEGABYTES = 10, 100
SAMPLE = Path(__file__).resolve().parent.parent / "samples" / "model"
FAKE_TENSOR = """
import sys, torch
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import ShapeEnv

sys.dont_write_bytecode = True
from gpt import GPT, GPTConfig

mode = FakeTensorMode(shape_env=ShapeEnv())
ids = mode.from_tensor(torch.zeros(5, 7, dtype=torch.int64), static_shapes=False)
with mode, torch.no_grad():
    logits = GPT(GPTConfig())(ids)
assert [str(size) for size in logits.shape] == [*map(str, ids.shape), "50257"]
"""


def main(python_with_torch: str) -> None:
    peer = os.path.abspath(python_with_torch) if os.sep in python_with_torch else python_with_torch
    ours = best(ROUNDS, [*SHAPECLI, "infer", "gpt.yaml", "--format", "json"], cwd=SAMPLE)
    theirs = best(ROUNDS, [peer, "-c", FAKE_TENSOR], cwd=SAMPLE)
    for name, cost in (("shapecli", ours), ("FakeTensor", theirs)):
        print(f"{name:10} {cost.wall:6.2f} s {cost.megabytes:4} MB")
    ratio = theirs.wall / ours.wall
    print(f"{ratio:.1f} times faster, on {os.cpu_count()} cores")
    sys.exit(ratio < LEAST_RATIO or ours.megabytes >= MOST_MEGABYTES)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
