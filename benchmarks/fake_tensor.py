"""The baseline: run a generated program, given as JSON, under FakeTensorMode with symbolic sizes."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Any

import torch
from torch._dispatch.python import enable_python_dispatcher
from torch._dynamo.source import ConstantSource
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv

DTYPES = {"f32": torch.float32, "bf16": torch.bfloat16, "i64": torch.int64}


def main(path: str) -> None:
    inputs, body, output = json.loads(Path(path).read_text())
    env = ShapeEnv(duck_shape=False)
    scope: dict[str, Any] = {"torch": torch, "F": torch.nn.functional, "aten": torch.ops.aten}

    def size(text: str) -> Any:
        if not text.isdigit() and text not in scope:
            hint, source = 32 * len(scope), ConstantSource(text)
            symbol = env.create_symbol(hint, source, DimDynamic.DYNAMIC)
            scope[text] = env.create_symintnode(symbol, hint=hint, source=source)
        return int(text) if text.isdigit() else scope[text]

    with FakeTensorMode(shape_env=env), enable_python_dispatcher(), torch.no_grad():
        for name, spec in inputs.items():
            dtype, *sizes = re.findall(r"\w+", spec)
            scope[name] = torch.empty([size(text) for text in sizes], dtype=DTYPES[dtype])
        exec("\n".join(body), scope)
    print(scope[output].shape)


if __name__ == "__main__":
    main(sys.argv[1])
