"""How much longer `shapecli infer` takes on all paths of a model than on one.

    python benchmarks/paths.py

Each model is run as written, and with every test replaced by a constant, which leaves one path. Then
30 rounds of cropping and padding are held against 3. Times are processor time of whole processes.
The last column takes away the time of an empty program first.
"""

from __future__ import annotations

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import SHAPECLI, best

ROUNDS = 5
PROGRAM = """\
target: eager
symbols: {{batch: {{hint: 2}}, seq: {{hint: 64}}}}
inputs:
  x: f32[batch, seq, 64]
body: |
  import random

  class Block(nn.Module):
      def __init__(self, number):
          super().__init__()
          self.number = number
          self.norm = nn.LayerNorm(64)
          self.attention = nn.MultiheadAttention(64, 4, batch_first=True)
          self.mlp = nn.Sequential(nn.Linear(64, 256), nn.GELU(), nn.Linear(256, 64))

      def forward(self, x):
          h = self.norm(x)
          x = x + self.attention(h, h, h)[0]
          if {test}:
              return x + self.mlp(self.norm(x))
          return x * 0.5

  for block in [Block(number) for number in range({layers})]:
      x = block(x)
  out = x
outputs: [out]
"""
PADDING = """\
inputs:
  x: f32[batch, 8, h, w]
body: |
  for _ in range({rounds}):
      for multiple in (7, 3):
          x = x[:, :, 1:, 1:]
          x = F.pad(x, (0, -x.shape[3] % multiple, 0, -x.shape[2] % multiple))
  out = x
outputs: [out]
"""
MODELS = {
    "30 layers that branch on data": (30, "x.abs().max() > self.number"),
    "30 layers that are dropped at random": (30, "random.random() > 0.1"),
    "12 layers that branch on a size": (12, "x.shape[1] % (self.number + 2) == 0"),
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "program.yaml")
        command = [*SHAPECLI, "infer", "--format", "json", str(file)]

        def seconds(text: str) -> float:
            file.write_text(text)
            return best(ROUNDS, command).cpu

        empty = seconds("body: pass\n")
        pairs = {
            name: [PROGRAM.format(layers=layers, test=text) for text in ("True", test)]
            for name, (layers, test) in MODELS.items()
        }
        pairs["30 rounds of cropping and padding"] = [PADDING.format(rounds=rounds) for rounds in (3, 30)]
        for name, programs in pairs.items():
            one, every = map(seconds, programs)
            report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
            if report["unchecked"] or report["guards"] or report["paths"]:
                sys.exit(f"{name}: the paths were not all checked and joined")
            net = (every - empty) / (one - empty)
            print(f"{name:40}{one:6.2f} s{every:6.2f} s{every / one:6.1f} times{net:6.1f} times")


if __name__ == "__main__":
    main()
