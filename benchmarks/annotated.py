"""How much longer `shapecli check` takes on ten times as many annotated functions in one file.

    python benchmarks/annotated.py [COUNT]

Times are processor time of whole processes.
"""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

from timing import SHAPECLI, best

HEADER = "import torch\nfrom jaxtyping import Float\nfrom torch import Tensor\n"
FUNCTION = """

def scores{n}(q: Float[Tensor, "b n d"], k: Float[Tensor, "b m d"]) -> Float[Tensor, "b n m+{n}"]:
    weights = (q @ k.mT).softmax(-1)
    return torch.nn.functional.pad(weights, (0, {n}))
"""


def seconds(count: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "model.py").write_text(HEADER + "".join(FUNCTION.format(n=n) for n in range(count)))
        return best(1, [*SHAPECLI, "check", "--no-cache", "model.py"], cwd=Path(folder)).cpu


def main(count: int) -> None:
    small, large = seconds(count), seconds(10 * count)
    print(f"{count:,} functions: {small:.2f} s; ten times: {large:.2f} s, {large / small:.1f} times as long")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
