"""Draw the README's picture from what shapecli really prints.

python docs/make_picture.py
"""

from __future__ import annotations

import io
import os
import re
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.text import Text

DOCS = Path(__file__).resolve().parent
ARGUMENTS = ("annotate", "sentiment.py")
WIDTH = 104


def picture() -> str:
    colour = {"FORCE_COLOR": "1", "NO_COLOR": "", "TERM": "xterm-256color", "COLUMNS": str(WIDTH)}
    printed = subprocess.run(
        [sys.executable, "-m", "shapecli", *ARGUMENTS],
        cwd=DOCS.parent / "samples",
        env=os.environ | colour,
        capture_output=True,
        text=True,
    ).stdout
    console = Console(record=True, width=WIDTH, file=io.StringIO())
    console.print(Text.from_ansi(printed.rstrip()))
    drawing = console.export_svg(title=f"shapecli {' '.join(ARGUMENTS)}", unique_id="shapes")
    # The reader's own monospace font serves, so the picture loads nothing.
    return re.sub(r"\s*@font-face \{.*?\}", "", drawing, flags=re.DOTALL)


if __name__ == "__main__":
    (DOCS / "shapes.svg").write_text(picture(), encoding="utf-8")
