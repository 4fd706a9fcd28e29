"""Does the size of a checkpoint change the time or memory that loading it into a model takes?

    python benchmarks/checkpoints.py [--runs 9]

Needs PyTorch and safetensors to write the files, a Unix, and room for 1 GB.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import SHAPECLI, measure

WIDTHS = {"tiny": 2, "large": 4096}
MODEL = "nn.Sequential(*[nn.Linear({width}, {width}) for _ in range(16)])"
IMPORTS = "import torch; from torch import nn; from safetensors.torch import load_file, save_file"
FORMATS = {
    "zip": ("torch.save(state, path)", "torch.load(path)"),
    "legacy": ("torch.save(state, path, _use_new_zipfile_serialization=False)", "torch.load(path)"),
    "safetensors": ("save_file(state, path)", "load_file(path)"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=9)
    runs = parser.parse_args().runs
    for kind, (save, load) in FORMATS.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            for name, width in WIDTHS.items():
                start = f"{IMPORTS}; path = '{name}.bin'; model = {MODEL.format(width=width)}"
                writing = f"{start}; state = model.state_dict(); {save}"
                subprocess.run([sys.executable, "-c", writing], cwd=folder, check=True)
                (folder / f"{name}.yaml").write_text(f"body: |\n  {start}\n  model.load_state_dict({load})\n")
            calls = [[*SHAPECLI, "infer", f"{name}.yaml"] for name in WIDTHS]
            turns = [[measure(call, cwd=folder) for call in calls] for _ in range(runs)]
            tiny, large = ([min(figures) for figures in zip(*costs)] for costs in zip(*turns))
            megabytes = (folder / "large.bin").stat().st_size >> 20
        print(f"{kind:12} {megabytes} MB: time {large[0] / tiny[0]:.2f}, memory {large[2] / tiny[2]:.2f}")


if __name__ == "__main__":
    main()
