"""The tensors with which a project is seen to call a model, as in `net(torch.randn(1, 3, 32, 32))`."""

from __future__ import annotations

import ast
from itertools import takewhile
from typing import NamedTuple

from shapecli.scan.models.builders import Construction
from shapecli.scan.models.project import Project, Site, last_name
from shapecli.scan.models.settings.lookup import Settings
from shapecli.scan.models.variables import calls_of_result
from shapecli.static.examples import TensorText
from shapecli.tensor import dtype_named

_MAKERS = {"randint": "i64", **dict.fromkeys(("randn", "rand", "zeros", "ones", "empty"), "f32")}
_KEEPING_SHAPE = ("requires_grad_", "uniform_", "normal_")


class Example(NamedTuple):
    tensors: dict[int | str, TensorText]  # by position or keyword
    place: str
    is_whole: bool  # there are no other arguments


def example_at(project: Project, settings: Settings, site: Site) -> Example | None:
    """For the model that is made at `site`."""
    for call in calls_of_result(site):
        values = Construction(project, settings).values
        arguments: dict[int | str, ast.expr] = dict(enumerate(call.args))
        arguments |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
        plain = takewhile(lambda entry: not isinstance(entry[1], ast.Starred), arguments.items())
        texts = {key: values.text(site.scope, node) for key, node in plain}
        found = {key: _tensor(ast.parse(text, mode="eval").body) for key, text in texts.items() if text}
        if tensors := {key: tensor for key, tensor in found.items() if tensor}:
            span = site.scope.file.span(call)
            return Example(tensors, f"{span.source.path}:{span.line}", len(tensors) == len(arguments))
    return None


def _tensor(node: ast.expr) -> TensorText | None:
    if not isinstance(node, ast.Call):
        return None
    name, keywords = last_name(node.func), {keyword.arg: keyword.value for keyword in node.keywords}
    if name not in _MAKERS:
        dtype = dtype_named(name)
        is_method = isinstance(node.func, ast.Attribute) and (dtype or name in _KEEPING_SHAPE)
        inner = _tensor(node.func.value) if is_method and isinstance(node.func, ast.Attribute) else None
        return inner._replace(dtype=dtype.short) if inner and dtype else inner
    sizes = [keywords["size"]] if "size" in keywords else node.args[-1:] if name == "randint" else node.args
    if len(sizes) == 1 and isinstance(sizes[0], ast.Tuple | ast.List):
        sizes = sizes[0].elts
    dtype = dtype_named(last_name(keywords["dtype"])) if "dtype" in keywords else None
    if not all(isinstance(size, ast.Constant) and type(size.value) is int for size in sizes):
        return None
    return TensorText(dtype.short if dtype else _MAKERS[name], tuple(map(ast.unparse, sizes)))
