"""Time `shapecli infer --cost` against `infer`.

    python benchmarks/cost.py [PROGRAM...]

By default the programs are the sample's GPT and its training step. Times are processor times of whole
processes, and each is the best of several.
"""

from __future__ import annotations

import sys
from pathlib import Path

from timing import SHAPECLI, best

ROUNDS = 9
SAMPLE = Path(__file__).resolve().parent.parent / "samples" / "model"


def main() -> None:
    for program in sys.argv[1:] or [str(SAMPLE / "gpt.yaml"), str(SAMPLE / "train.yaml")]:
        call = [*SHAPECLI, "infer", program, "--format", "json"]
        plain, metered = best(ROUNDS, call).cpu, best(ROUNDS, [*call, "--cost"]).cpu
        print(
            f"{Path(program).name:20} {plain:5.2f} s, {metered:5.2f} s: {metered / plain:.2f} times as long"
        )


if __name__ == "__main__":
    main()
