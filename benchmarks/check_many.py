"""Time `shapecli check` on many different programs, cold and cached, as multiples of one `infer`.

    python benchmarks/check_many.py [PROGRAMS]

Times are wall-clock, of whole processes, and each is the best of several. Memory is the peak of the
largest process.
"""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
PROGRAM = """\
symbols:
  batch: {{max: 64}}
  seq: {{max: {longest}}}
inputs:
  x: f32[batch, seq, {width}]
  w_qkv: f32[3 * {width}, {width}]
  w_out: f32[{width}, {width}]
body: |
  projected = F.linear(x, w_qkv).split({width}, dim=-1)
  q, k, v = [t.view(batch, seq, {heads}, {size}).transpose(1, 2) for t in projected]
  weights = (q @ k.transpose(-2, -1) / {size} ** 0.5).softmax(-1)
  mixed = (weights @ v).transpose(1, 2).reshape(batch, seq, {width})
  out = F.linear(mixed, w_out)
outputs: [out]
"""


def write_programs(folder: Path, count: int) -> None:
    for number in range(count):
        heads, size = 2 + number % 40, 8 * (1 + number // 40)
        text = PROGRAM.format(longest=512 + number, heads=heads, size=size, width=heads * size)
        (folder / f"{number}.yaml").write_text(text)


def measure(folder: Path, cache: Path, *arguments: str) -> tuple[float, int]:
    """Seconds and megabytes."""
    call = [sys.executable, "-m", "shapecli", *arguments]
    env = {**os.environ, "SHAPECLI_CACHE_DIR": str(cache)}
    start = time.perf_counter()
    with subprocess.Popen(call, cwd=folder, env=env, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"shapecli {' '.join(arguments)} failed")
    return time.perf_counter() - start, usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)


def main(count: int) -> None:
    calls = {"one infer": ("infer", "0.yaml"), "check, cold": ("check",), "check, cached": ("check",)}
    samples: dict[str, list[tuple[float, int]]] = {name: [] for name in calls}
    with tempfile.TemporaryDirectory() as programs:
        write_programs(Path(programs), count)
        for _ in range(ROUNDS):
            with tempfile.TemporaryDirectory() as cache:
                measure(Path(programs), Path(cache), "infer", "0.yaml")  # indexes the op library
                for name, arguments in calls.items():
                    samples[name].append(measure(Path(programs), Path(cache), *arguments))
    unit = min(samples["one infer"])[0]
    print(f"{count} programs, {os.cpu_count()} cores")
    for name, found in samples.items():
        seconds, megabytes = min(found)
        print(f"{name:14} {seconds:6.2f} s {seconds / unit:5.1f} times {megabytes:4} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
