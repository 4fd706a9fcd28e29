"""Custom ops. A call runs the fake rule as one step, so the symbols that it makes can leak."""

import _shapecli

import torch
from torch._switch import nothing, unchanged, unmodelled

_ops = {}


class _Context:
    def new_dynamic_size(self, *, min=0, max=None):
        return _shapecli.new_dynamic_size(min, max)

    create_unbacked_symint = new_dynamic_size


get_ctx = _Context


def _layout(values):
    """Which values are lists, and how long, without holding on to their tensors."""
    return [[None] * len(value) if isinstance(value, list) else None for value in values]


def _flat(values, layout):
    """One None may stand for a whole list."""
    pairs = zip(values, [*layout, *[None] * len(values)])
    parts = [(value or [None] * len(like)) if isinstance(like, list) else [value] for value, like in pairs]
    return [item for part in parts for item in part]


def _nested(items, layout):
    items = iter(items)
    return [[next(items) for _ in like] if isinstance(like, list) else next(items) for like in layout]


def _flat_backward(backward, inputs, layouts):
    def flat(context, *gradients):
        given = backward(context, *_nested(gradients, layouts[0]))
        return tuple(_flat(given if isinstance(given, tuple) else [given], inputs))

    return flat


class CustomOpDef:
    """Without a fake rule, the kernel itself is interpreted."""

    register_autocast = nothing
    register_vmap = register_torch_dispatch = staticmethod(unchanged)

    def __init__(self, name, mutates_args=()):
        self.name, self.mutates_args = name, mutates_args
        self.kernel = self.fake = self.backward = self.setup_context = None
        self.default, self.has_python_signature = self, False
        namespace, _, short = name.partition("::")
        setattr(getattr(torch.ops, namespace), short, self)
        _ops[name] = self

    def register_fake(self, fn):
        self.fake = fn
        return fn

    def register_kernel(self, device_types, fn=None):
        if fn is None:
            return lambda function: self.register_kernel(device_types, function)
        self.kernel = self.kernel or fn
        return fn

    def register_autograd(self, backward, /, *, setup_context=None):
        self.backward, self.setup_context = backward, setup_context

    def __call__(self, *args, **kwargs):
        # A fake rule may name its parameters otherwise, so it gets by position all that it can.
        is_recorded = torch.is_grad_enabled() and (self.has_python_signature or self.backward is not None)
        if self.has_python_signature and (self.fake is not None or is_recorded):
            args, kwargs = torch.autograd.function.by_position(self.kernel, args, kwargs)
        return self._record(args, kwargs) if is_recorded else self._run(*args, **kwargs)

    def _record(self, args, kwargs):
        """As a Function, which takes and gives lists of tensors item by item."""
        layouts = []

        def forward(context, *_):
            output = self._run(*args, **kwargs)
            needs = any(context.needs_input_grad)
            context.needs_input_grad = tuple(_nested(context.needs_input_grad, args))
            if self.setup_context is not None and needs:
                extra = {"keyword_only_inputs": kwargs} if kwargs else {}
                self.setup_context(ctx=context, inputs=tuple(args), output=output, **extra)
            outputs = output if isinstance(output, tuple) else [output]
            layouts.extend([_layout(outputs), isinstance(output, tuple)])
            return tuple(_flat(outputs, outputs))

        backward = self.backward and _flat_backward(self.backward, _layout(args), layouts)
        outputs = torch.autograd.function.apply(self.name, forward, None, backward, _flat(args, args), {})
        outputs = _nested(outputs, layouts[0])
        return tuple(outputs) if layouts[1] else outputs[0]

    def _run(self, *args, **kwargs):
        if self.fake is None and self.kernel is None:
            _shapecli.unsupported(f"{self.name} has neither a fake rule nor a kernel in Python")
        if self.fake is None:
            return self.kernel(*args, **kwargs)
        written = self._written(args, kwargs)
        return torch.ops.library.custom_op(self.fake, list(args), kwargs, written, self.name)

    def _written(self, args, kwargs):
        if not self.mutates_args:
            return []
        import inspect

        given = dict(zip(inspect.signature(self.kernel or self.fake).parameters, args)) | kwargs
        chosen = [
            value
            for name, value in given.items()
            if self.mutates_args == "unknown" or name in self.mutates_args
        ]
        listed = [value if isinstance(value, (list, tuple)) else [value] for value in chosen]
        return [tensor for values in listed for tensor in values if torch.is_tensor(tensor)]


def _op(name):
    if isinstance(name, CustomOpDef):
        return name
    return _ops[name] if name in _ops else CustomOpDef(name)


def custom_op(name, fn=None, /, *, mutates_args, device_types=None, schema=None, tags=None):
    if fn is None:
        return lambda function: custom_op(name, function, mutates_args=mutates_args)
    op = CustomOpDef(name, mutates_args)
    op.kernel, op.has_python_signature = fn, True
    return op


def define(qualname, schema, *, lib=None, tags=()):
    arguments = [part.split("=")[0].split() for part in schema.partition("->")[0].strip("() ").split(",")]
    _op(qualname).mutates_args = [words[-1] for words in arguments if words and "!" in words[0]]


def impl(qualname, types, func=None, *, lib=None):
    if isinstance(qualname, Library):
        qualname, types, func = f"{qualname.ns}::{types}", func, None
    return register_fake(qualname, func) if types == "Meta" else _op(qualname).register_kernel(types, func)


def register_fake(op, func=None, /, **options):
    return _op(op).register_fake if func is None else _op(op).register_fake(func)


def register_kernel(op, device_types, func=None, /, *, lib=None):
    return _op(op).register_kernel(device_types, func)


def register_autograd(op, backward, /, *, setup_context=None, lib=None):
    _op(op).register_autograd(backward, setup_context=setup_context)


class Library:
    def __init__(self, ns, kind, dispatch_key=""):
        self.ns, self.dispatch_key = ns, dispatch_key

    def define(self, schema, alias_analysis="", *, tags=()):
        name, bracket, rest = schema.partition("(")
        define(f"{self.ns}::{name.rpartition('::')[2].strip()}", bracket + rest)

    def impl(self, op_name, fn, dispatch_key="", **options):
        impl(f"{self.ns}::{op_name.rpartition('::')[2]}", dispatch_key or self.dispatch_key, fn)


triton_op = custom_op


def impl_abstract(qualname, func=None, **options):
    return register_fake(qualname, func)


register_autocast = opcheck = nothing
register_vmap = register_torch_dispatch = wrap_triton = unchanged
__getattr__ = unmodelled(__name__)
