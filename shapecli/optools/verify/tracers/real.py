"""In the process that has PyTorch: giving an example's call to `torch.compile` or `torch.export`.

The text is never executed. It is walked on proxies, and the tracer gets the graph of the calls.
"""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from shapecli.ops.definitions.targets import EXPORT
from shapecli.optools.examples import MAKE_TENSOR
from shapecli.optools.verify.eager import message_of, predefined_names
from shapecli.optools.verify.observations import MOST_ROWS, UNBACKED, Refused, Returned, TraceProbe
from shapecli.optools.verify.reach import OutOfReach, attribute
from shapecli.optools.verify.walking import Walker


class _Compiled(BaseException):
    """Ends a call once it is traced: its made-up data may not suit the kernels."""


def _graph_of(probe: TraceProbe) -> Any:
    import torch

    tracer = torch.fx.proxy.GraphAppendingTracer(torch.fx.Graph())
    mask, seed = (tracer.create_proxy("placeholder", name, (), {}) for name in ("mask", "seed"))

    def make(number: int, shape: Sequence[Any]) -> Any:
        dtype = probe.call.dtypes[number]
        ones = tracer.create_proxy(
            "call_function", torch.ones, (shape,), {"dtype": getattr(torch, dtype.name)}
        )
        return ones * seed if dtype.is_floating_point else ones  # a gradient reaches it through `seed`

    def member(value: Any, name: str) -> Any:
        if not isinstance(value, torch.fx.Proxy):
            return attribute(value, name)
        if not hasattr(torch.Tensor, name):
            raise OutOfReach(f"PyTorch has no Tensor.{name}")
        attribute(torch.ones(1, 1), name)  # the same names are in reach as of a real tensor
        return getattr(value, name)

    names = predefined_names() | {MAKE_TENSOR: make, **probe.sizes, UNBACKED: mask.nonzero().size(0)}
    result = Walker(names, member).visit(probe.call.tree)
    tracer.create_node("output", "output", (tracer.create_arg(result),), {})
    if "cuda" in ast.unparse(probe.call.tree) and not torch.cuda.is_available():
        raise OutOfReach("there is no GPU")
    given = torch.utils._pytree.tree_leaves([(node.args, dict(node.kwargs)) for node in tracer.graph.nodes])
    if any(isinstance(value, torch.Tensor) for value in given):
        raise OutOfReach("a graph cannot hold a tensor that is computed beforehand")
    return torch.fx.GraphModule(torch.nn.Module(), tracer.graph)


def _compile(graph: Any, inputs: Sequence[Any]) -> None:
    import torch

    def backend(captured: Any, examples: Any) -> Any:
        torch._dynamo.lookup_backend("aot_eager")(captured, examples)
        raise _Compiled

    torch._dynamo.reset()
    with torch._dynamo.config.patch(capture_scalar_outputs=True, capture_dynamic_output_shape_ops=True):
        torch.compile(graph, fullgraph=True, backend=backend)(*inputs)


def trace(probe: TraceProbe) -> Returned | Refused:
    import torch

    try:
        graph = _graph_of(probe)
    except Exception as error:
        return Refused(message_of(error), "unavailable")
    inputs = torch.ones(MOST_ROWS, dtype=torch.bool), torch.ones((), requires_grad=probe.with_gradients)
    try:
        if probe.target == EXPORT:
            torch.export.export(graph, inputs, strict=False)
        else:
            _compile(graph, inputs)
    except _Compiled:
        pass
    except Exception as error:
        return Refused(message_of(getattr(error, "inner_exception", error)))
    return Returned(None)
