"""Random chains of numpy calls give the same dtypes, shapes, strides, values and errors as in numpy."""

import os
import random
import warnings

import pytest

from shapecli.ops import Registry, Runtime
from shapecli.source import Snippet, Source
from shapecli.symbolic import ShapeEnv
from shapecli.tensor import FakeMode

STARTS = """
    np.arange(24).reshape(2, 3, 4); np.arange(12.0).reshape(3, 4); np.arange(6, dtype=$type)
    np.eye(3, 4, $int); np.ones((3, 1, 2), $type, $order); np.linspace(0, 2, 5)
    np.array([[3, 1], [2, 5]], $type); np.mgrid[:2, 1:4]; np.full((2, 2), $number)
    torch.arange(12).view(3, 4).t().numpy(); torch.ones(2, 3, 4)[:, 1:, ::2].numpy(); np.arange(1, 2, 0.25)
    np.array([$number, $number]); np.zeros((0, 3)); np.tri(3)
"""
STEPS = """
    a.T; a[$slice]; a[:, $slice]; a[..., $slice]; a[$int]; a[..., $int]; a[None]; a[:, None]; a[[1, 0]]
    a[:, [0, 1]]; a[[0, 1], ..., [1, 0]]; a[0, :, [1, 0]]; a[a > 1]; a[..., [[0], [1]]]; a.reshape(-1)
    a.reshape(2, -1); a.reshape(-1, 2, 1); a.reshape(-1, order=$order); a.ravel($order); a.flatten()
    a.squeeze(); a.copy($order); np.copy(a); np.array(a); np.ascontiguousarray(a); np.asfortranarray(a)
    a.astype($type); a.astype(dtype=$type, order=$order); a $op $number; $number $op a; a $op a; a $op a[0]
    a $op a.T; -a; ~a; abs(a); a $op np.ones(a.shape, $type); np.$unary(a); np.$binary(a, $number)
    np.$binary(a, a[..., :1]); a.$total($axis); a.$total($axis, $type)
    np.$total(a, axis=(0, -1), keepdims=True); a.$extreme($axis); a.$extreme(axis=$int, keepdims=True)
    a.std($axis); np.median(a, $axis); a.cumsum($axis); np.cumprod(a, $axis); np.sort(a, $axis)
    np.argsort(a, $axis, 'stable'); a.clip(min=1); np.clip(a, $number, 4); a.round($int)
    np.where(a > 1, a, $number); np.where(a)[0]; np.argwhere(a); np.unique(a); np.flip(a, $axis)
    np.rot90(a); np.roll(a, 1, $axis); np.moveaxis(a, 0, $int); a.swapaxes(0, $int); np.expand_dims(a, $int)
    np.tile(a, 2); np.tile(a, (2, 1, 1)); a.repeat(2, $axis); np.concatenate([a, a], $axis)
    np.stack([a, a], $int); np.vstack([a, a]); np.hstack([a, a]); np.dstack([a, a]); np.append(a, $number)
    np.array([a, a]); np.diag(a, $int); np.broadcast_to(a, (2, *a.shape)); np.pad(a, 1); np.triu(a, $int)
    np.diff(a, 1, $int); a.diagonal(); a @ a.T; np.zeros_like(a); np.full_like(a, $number)
    a.take([1, 0], $axis); np.array_split(a, 2, $int)[1]; np.outer(a, a); np.dot(a, a.T)
    np.einsum('ij,kj->ik', a, a); np.meshgrid(a, [1, 2])[$int]; np.delete(a, 0, $axis); np.add.reduce(a)
    np.multiply.outer(a, [1, 2]); torch.from_numpy(a).numpy(); torch.tensor(a).numpy()
    torch.as_tensor(a).t().numpy(); torch.FloatTensor(a[...]).numpy(); np.count_nonzero(a, 0); np.r_[a, a]
"""
WRITES = """
    a[$int] = $number; a[..., $slice] = a[..., :1]; a $op= $number; a[a > 1] = 0; a.T[0] = 7
    a.reshape(-1)[0] = 9; np.copyto(a, $number); np.add.at(a := a.copy(), [0, 0], 1); a.sort(); a.fill(1)
    np.add(a, 1, out=a); a[[1, 0]] += 1
"""
CHOICES = {
    "type": "bool np.uint8 np.int8 np.int32 int np.float16 np.float32 float",
    "number": "2 3 0.5 True np.int64(2) np.float32(1.5) np.float64(2) np.uint8(3)",
    "int": "0 1 -1 2",
    "axis": "0 1 -1 None",
    "slice": "1: :2 ::2 ::-1 -1: 5: 1::-1",
    "order": "'C' 'F'",
    "op": "+ - * / // % ** &",
    "unary": "sqrt floor square sign logical_not rint exp",
    "binary": "maximum less equal logical_and power",
    "total": "sum prod mean",
    "extreme": "max min argmax any all",
}
SHOW = """
import numpy as np, torch
def show(a):
    if not isinstance(a, np.ndarray):
        return type(a).__name__, None, None, [a]
    strides = [stride for stride, size in zip(a.strides, a.shape) if size > 1 and a.size]
    return str(a.dtype), a.shape, strides, a.flatten().tolist()
"""
ERRORS = "ValueError", "IndexError", "TypeError", "OverflowError", "AttributeError", "RuntimeError"


def chain(seed):
    draw = random.Random(seed)

    def one_of(texts):
        text = draw.choice([part.strip() for line in texts.strip().split("\n") for part in line.split("; ")])
        for name, choices in CHOICES.items():
            while f"${name}" in text:
                text = text.replace(f"${name}", draw.choice(choices.split()), 1)
        return text

    lines = [f"a = first = {one_of(STARTS)}"]
    for _ in range(draw.randint(1, 3)):
        lines += [one_of(WRITES) if draw.random() < 0.15 else f"a = {one_of(STEPS)}"]
        lines += ["if not isinstance(a, np.ndarray) or not a.shape: return [show(a)]"]
    body = "".join(f"    {line}\n" for line in [*lines, "return [show(a), show(first)]"])
    handlers = "".join(f"except {error}: result = '{error}'\n" for error in ERRORS)
    return f"def run():\n{body}try: result = run()\n{handlers}"


def agree(ours, real):
    if isinstance(ours, str) or isinstance(real, str):
        return ours == real
    for (*layout, values), (*real_layout, real_values) in zip(ours, real, strict=True):
        if layout != real_layout and isinstance(layout[0], str):
            return False
        numbers = [getattr(value, "payload", value) for value in values] if type(values) is list else [None]
        is_known = all(isinstance(number, (int, float)) for number in numbers)
        if is_known and numbers != pytest.approx(list(map(float, real_values)), rel=5e-3, nan_ok=True):
            return False
    return True


def test_numpy_agrees():
    pytest.importorskip("torch", minversion="2.13")
    pytest.importorskip("numpy", minversion="2.4")
    runtime, real = Runtime(FakeMode(ShapeEnv()), Registry()), {}
    scope, faults, undecided = runtime.scope(), [], 0
    runtime.interpreter.run_body(Snippet(Source("show", SHOW), SHOW), scope)
    exec(SHOW, real)
    seeds = range(int(os.environ.get("SHAPECLI_CHAINS", 1500)))
    for text in dict.fromkeys(map(chain, seeds)):
        with warnings.catch_warnings(action="ignore"):
            exec(text, real)
        runtime.interpreter.steps_left = 10**7
        earlier = len(runtime.findings)
        runtime.interpreter.run_body(Snippet(Source(text, text), text), scope)
        if runtime.findings[earlier:] and all(found.code.undecided for found in runtime.findings[earlier:]):
            undecided += 1
        elif runtime.findings[earlier:] or not agree(scope["result"], real["result"]):
            faults.append((text, runtime.findings[earlier:] or scope["result"], real["result"]))
    assert faults == []
    assert undecided < len(seeds) / 20
