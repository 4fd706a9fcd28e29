"""Does the size of an archive's weights change the time or memory that `shapecli import` takes?

    python benchmarks/import_weights.py [ARCHIVE] [--gigabytes 1]

Makes two copies of an archive that differ only in the length of their weight files, imports them
in turns, and prints the ratios. Needs no PyTorch, but a Unix and room for the large copy.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import zipfile
from pathlib import Path

from timing import SHAPECLI, measure

DEFAULT_ARCHIVE = Path(__file__).resolve().parent.parent / "tests/importers/fixtures/pairs.pt2"
MEGABYTE = bytes(1 << 20)


def copy_with_padding(source: Path, target: Path, megabytes: int) -> None:
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        weights = [name for name in old.namelist() if "/weights/weight_" in name]
        if not weights:
            raise SystemExit(f"{source} has no weights")
        for name in old.namelist():
            with new.open(name, "w", force_zip64=True) as member:
                member.write(old.read(name))
                for _ in range(-(-megabytes // len(weights)) if name in weights else 0):
                    member.write(MEGABYTE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("archive", nargs="?", type=Path, default=DEFAULT_ARCHIVE)
    parser.add_argument("--gigabytes", type=float, default=1.0)
    parser.add_argument("--runs", type=int, default=15)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        small, large = Path(folder, "small.pt2"), Path(folder, "large.pt2")
        copy_with_padding(args.archive, small, 0)
        copy_with_padding(args.archive, large, round(args.gigabytes * 1024))
        turns = [[measure([*SHAPECLI, "import", path]) for path in (small, large)] for _ in range(args.runs)]
        medians = []
        for archive, runs in zip((small, large), zip(*turns)):
            _, seconds, memory = map(statistics.median, zip(*runs))
            medians.append((seconds, memory))
            print(
                f"{archive.stat().st_size / (1 << 20):9.2f} MB archive: {seconds:.3f} s, {memory:.0f} MB peak"
            )
    time_ratio, memory_ratio = (after / before for before, after in zip(*medians))
    print(f"large / small: time {time_ratio:.2f}, memory {memory_ratio:.2f}")


if __name__ == "__main__":
    main()
