"""Time `shapecli diff-envs` on a deep CNN and a copy with one stride changed, as a multiple of one `infer`.

    python benchmarks/diff_envs.py [BEFORE.yaml AFTER.yaml]

Times are wall-clock, of whole processes, and each is the best of several.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from programs import resnet
from timing import SHAPECLI, best

ROUNDS = 7


def compare(before: str | Path, after: str | Path) -> None:
    infer = best(ROUNDS, [*SHAPECLI, "infer", before]).wall
    diff = best(ROUNDS, [*SHAPECLI, "diff-envs", before, after], worst_status=1).wall
    print(f"infer     {infer:5.2f} s\ndiff-envs {diff:5.2f} s {diff / infer:4.1f} times")


def main(paths: list[str]) -> None:
    if paths:
        compare(*paths)
        return
    with tempfile.TemporaryDirectory() as folder:
        before, after = Path(folder, "before.yaml"), Path(folder, "after.yaml")
        before.write_text(resnet(last_stride=2).yaml())
        after.write_text(resnet(last_stride=4).yaml())
        compare(before, after)


if __name__ == "__main__":
    main(sys.argv[1:])
