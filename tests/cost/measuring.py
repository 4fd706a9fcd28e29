"""Small programs, and what they cost in real PyTorch. `python -m tests.cost.measuring` records that anew."""

import json
import weakref
from pathlib import Path
from unittest.mock import patch

HERE = Path(__file__).parent
SIZES = [{"b": 4, "s": 16}, {"b": 24, "s": 40}]
HEAD = """
from torch.utils.checkpoint import checkpoint
def mlp(depth):
    block = lambda: (nn.Linear(64, 256), nn.GELU(), nn.Linear(256, 64), nn.LayerNorm(64))
    return nn.Sequential(*[layer for _ in range(depth) for layer in block()])
def train(net, batch):
    with torch.enable_grad():
        net(batch).square().mean().backward()
"""
PROGRAMS = dict(part.split("\n", 1) for part in f"\n{(HERE / 'programs.txt').read_text()}".split("\n== ")[1:])


def _run(body, sizes):
    import torch

    names = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, **sizes}
    names |= {"x": torch.ones(*sizes.values(), 64), "ids": torch.ones(*sizes.values(), dtype=torch.int64)}
    with torch.no_grad():
        exec(HEAD + body, names)


def _saved_bytes(body, sizes):
    import torch

    class Held:
        def __init__(self, tensor):
            self.tensor, self.is_parameter = tensor.detach(), id(tensor.untyped_storage()) in parameters

    def pack(tensor):
        base = tensor if tensor._base is None else tensor._base
        parameters.update([id(base.untyped_storage())] if isinstance(base, torch.nn.Parameter) else [])
        alive.add(held := Held(tensor))
        return held

    def backward(*args, **kwargs):
        storages = {held.tensor.untyped_storage() for held in alive if not held.is_parameter}
        totals.append(sum(storage.nbytes() for storage in storages))
        del storages
        return real(*args, **kwargs)

    alive, parameters, totals, real = weakref.WeakSet(), set(), [], torch.autograd.backward
    hooks = torch.autograd.graph.saved_tensors_hooks(pack, lambda held: held.tensor)
    with hooks, patch("torch.autograd.backward", backward):
        _run(body, sizes)
    return totals[0] if totals else 0


def measured(body, sizes):
    from shapecli.optools.verify.costs.real import Watch

    watch = Watch()
    watch.run(lambda: _run(body, sizes))
    return {"flops": watch.flops, "saved_bytes": _saved_bytes(body, sizes), "peak_bytes": watch.most}


if __name__ == "__main__":
    rows = (
        f"{json.dumps(name)}: {json.dumps([measured(body, s) for s in SIZES])}"
        for name, body in PROGRAMS.items()
    )
    (HERE / "measured.json").write_text("{\n" + ",\n".join(rows) + "\n}\n")
