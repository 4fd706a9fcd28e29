"""Time `shapecli infer` against FakeTensor, as whole processes.

    python benchmarks/speed.py [PYTHON_WITH_TORCH]

Times are processor time. The first run has no op index yet, as after an install. Without a Python that
has torch, only shapecli is measured.
"""

from __future__ import annotations

import importlib.util
import json
import sys
import tempfile
from pathlib import Path

from programs import attention, decoder, resnet
from timing import SHAPECLI, Cost, best, measure

ROUNDS, BASELINE_ROUNDS = 7, 2
PROGRAMS = {"attention": attention(), "resnet-152": resnet(), "decoder": decoder(layers=230)}


def shown(cost: Cost) -> str:
    return f"{cost.cpu:6.2f} s {cost.megabytes:3} MB"


def main(python: str | None) -> None:
    print("program     statements        shapecli  first run      FakeTensor  ratio")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for name, program in PROGRAMS.items():
            (as_yaml := folder / f"{name}.yaml").write_text(program.yaml())
            (as_json := folder / f"{name}.json").write_text(
                json.dumps([program.inputs, program.body, program.output])
            )
            infer = [*SHAPECLI, "infer", "--format", "json", str(as_yaml)]
            ours = best(ROUNDS, infer)
            first = min(measure(infer, cache=folder / f"{name}-{n}").cpu for n in range(ROUNDS))
            row = f"{name:11} {len(program.body):10,} {shown(ours)} {first / ours.cpu:9.1f}x"
            if python:
                peer = best(BASELINE_ROUNDS, [python, Path(__file__).with_name("fake_tensor.py"), as_json])
                row += f" {shown(peer)} {peer.cpu / ours.cpu:5.0f}x"
            print(row)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else sys.executable if importlib.util.find_spec("torch") else None)
