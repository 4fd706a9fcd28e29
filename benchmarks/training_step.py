"""Time `shapecli infer` on a training step of the sample's GPT against its forward pass.

    python benchmarks/training_step.py

The step adds the loss, the backward pass, clipping and AdamW. Times are processor times of whole processes,
and each is the best of several. Exits with 1 if the step takes more than twice as long.
"""

from __future__ import annotations

import sys
from pathlib import Path

from timing import SHAPECLI, best

ROUNDS = 9
MOST_RATIO = 2
SAMPLE = Path(__file__).resolve().parent.parent / "samples" / "model"


def main() -> None:
    forward, step = (
        best(ROUNDS, [*SHAPECLI, "infer", name, "--format", "json"], cwd=SAMPLE)
        for name in ("gpt.yaml", "train.yaml")
    )
    for name, cost in (("forward", forward), ("step", step)):
        print(f"{name:8} {cost.cpu:5.2f} s {cost.megabytes:4} MB")
    print(f"{step.cpu / forward.cpu:.2f} times as long")
    sys.exit(step.cpu > MOST_RATIO * forward.cpu)


if __name__ == "__main__":
    main()
