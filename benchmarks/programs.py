"""The programs that the benchmarks generate."""

from __future__ import annotations

from typing import NamedTuple

RESNET_152 = (3, 8, 36, 3)


class Program(NamedTuple):
    inputs: dict[str, str]
    body: list[str]
    output: str
    target: str | None = None

    def yaml(self) -> str:
        inputs = "".join(f"  {name}: {spec}\n" for name, spec in self.inputs.items())
        body = "".join(f"  {line}\n" for line in self.body)
        target = f"target: {self.target}\n" if self.target else ""
        return f"{target}inputs:\n{inputs}body: |\n{body}outputs: [{self.output}]\n"


def attention(heads: int = 12, size: int = 64) -> Program:
    """One attention layer, as a person writes it."""
    width = heads * size
    inputs = {
        "x": f"f32[batch, seq, {width}]",
        "w_qkv": f"f32[{3 * width}, {width}]",
        "w_out": f"f32[{width}, {width}]",
    }
    body = [
        f"projected = F.linear(x, w_qkv).split({width}, dim=-1)",
        f"q, k, v = [t.view(batch, seq, {heads}, {size}).transpose(1, 2) for t in projected]",
        f"weights = (q @ k.transpose(-2, -1) / {size} ** 0.5).softmax(-1)",
        f"mixed = (weights @ v).transpose(1, 2).reshape(batch, seq, {width})",
        "out = F.linear(mixed, w_out)",
    ]
    return Program(inputs, body, "out")


def resnet(last_stride: int = 2) -> Program:
    """ResNet-152's residual stages, call by call."""
    inputs, body, width = {"x": "f32[batch, 64, height, width]"}, ["h = x"], 64

    def convolve(source: str, channels: int, out: int, kernel: int, stride: int) -> str:
        name = f"c{len(inputs)}"
        inputs.update(
            {f"{name}_w": f"f32[{out}, {channels}, {kernel}, {kernel}]", f"{name}_m": f"f32[{out}]"}
        )
        body.append(f"{name} = F.conv2d({source}, {name}_w, None, {stride}, {kernel // 2})")
        body.append(f"{name} = F.batch_norm({name}, {name}_m, {name}_m)")
        return name

    for stage, blocks in enumerate(RESNET_152):
        for block in range(blocks):
            inner = 64 << stage
            stride = 1 if block else last_stride if stage == len(RESNET_152) - 1 else 2
            skip = "h" if block else convolve("h", width, 4 * inner, 1, stride)
            path = convolve("h", width, inner, 1, 1)
            path = convolve(f"{path}.relu()", inner, inner, 3, stride)
            path = convolve(f"{path}.relu()", inner, 4 * inner, 1, 1)
            body.append(f"h = ({path} + {skip}).relu()")
            width = 4 * inner
    return Program(inputs, [*body, "h = F.max_pool2d(h, 2)"], "h")


def decoder(layers: int, width: int = 8192, heads: int = 64) -> Program:
    """A transformer decoder as an export prints it: one ATen call a line, 43 a layer."""
    inputs = {"x": f"bf16[batch, seq, {width}]"}
    body: list[str] = []

    def call(op: str, *args: object) -> str:
        name = f"{op.partition('.')[0]}_{len(body)}"
        body.append(f"{name} = aten.{op}({', '.join(map(str, args))})")
        return name

    def weight(*shape: int) -> str:
        inputs[name := f"p_{len(inputs)}"] = f"bf16{list(shape)}"
        return name

    def linear(x: str, before: int, after: int) -> str:
        flat = call("view.default", x, f"[batch * seq, {before}]")
        product = call("mm.default", flat, call("permute.default", weight(after, before), [1, 0]))
        return call("view.default", product, f"[batch, seq, {after}]")

    def norm(x: str) -> str:
        return call("rms_norm.default", x, [width], weight(width))

    def split_heads(x: str) -> str:
        return call("permute.default", call("view.default", x, f"[batch, seq, {heads}, -1]"), [0, 2, 1, 3])

    x = "x"
    for _ in range(layers):
        normed = norm(x)
        mixed = call(
            "scaled_dot_product_attention.default",
            *[split_heads(linear(normed, width, width)) for _ in "qkv"],
        )
        merged = call(
            "reshape.default", call("permute.default", mixed, [0, 2, 1, 3]), f"[batch, seq, {width}]"
        )
        x = call("add.Tensor", x, linear(merged, width, width))
        normed = norm(x)
        gate, up = (linear(normed, width, 4 * width) for _ in range(2))
        x = call(
            "add.Tensor", x, linear(call("mul.Tensor", call("silu.default", gate), up), 4 * width, width)
        )
    return Program(inputs, body, x)
