"""Time `shapecli diff-envs` on a deep CNN and a copy with one stride changed, as a multiple of one `infer`.

    python benchmarks/diff_envs.py [BEFORE.yaml AFTER.yaml]

Times are wall-clock, of whole processes, and each is the best of several.
"""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 7
BLOCKS = (3, 8, 36, 3)  # the stages of ResNet-152


def network(last_stride: int) -> str:
    """A residual network written out call by call, as an export would be."""
    inputs, body, width = ["x: f32[batch, 64, height, width]"], ["h = x"], 64

    def convolve(source: str, channels: int, out: int, kernel: int, stride: int) -> str:
        name = f"c{len(inputs)}"
        inputs.extend([f"{name}_w: f32[{out}, {channels}, {kernel}, {kernel}]", f"{name}_m: f32[{out}]"])
        body.append(f"{name} = F.conv2d({source}, {name}_w, None, {stride}, {kernel // 2})")
        body.append(f"{name} = F.batch_norm({name}, {name}_m, {name}_m)")
        return name

    for stage, blocks in enumerate(BLOCKS):
        for block in range(blocks):
            inner = 64 << stage
            stride = 1 if block else last_stride if stage == len(BLOCKS) - 1 else 2
            skip = "h" if block else convolve("h", width, 4 * inner, 1, stride)
            path = convolve("h", width, inner, 1, 1)
            path = convolve(f"{path}.relu()", inner, inner, 3, stride)
            path = convolve(f"{path}.relu()", inner, 4 * inner, 1, 1)
            body.append(f"h = ({path} + {skip}).relu()")
            width = 4 * inner
    body.append("h = F.max_pool2d(h, 2)")
    lines = ["inputs:", *[f"  {line}" for line in inputs], "body: |", *[f"  {line}" for line in body]]
    return "\n".join([*lines, "outputs: [h]", ""])


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "shapecli", *arguments], stdout=subprocess.DEVNULL)
    if done.returncode > 1:
        sys.exit(f"shapecli {' '.join(arguments)} failed")
    return time.perf_counter() - start


def measure(before: str, after: str) -> None:
    rounds = [(seconds("infer", before), seconds("diff-envs", before, after)) for _ in range(ROUNDS)]
    infer, diff = map(min, zip(*rounds))
    print(f"infer     {infer:5.2f} s\ndiff-envs {diff:5.2f} s {diff / infer:4.1f} times")


def main(paths: list[str]) -> None:
    if paths:
        measure(*paths)
        return
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.yaml"), Path(folder, "after.yaml")
        before.write_text(network(last_stride=2))
        after.write_text(network(last_stride=4))
        measure(str(before), str(after))


if __name__ == "__main__":
    main(sys.argv[1:])
