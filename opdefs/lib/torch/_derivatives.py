"""The transforms of `torch.func` and `torch.autograd.functional` that differentiate a function."""

from _interpreter import is_opaque, require, take_on_trust
from _shapecli import autograd, inherit_gradient

import torch
from torch._cost import leave_out, repeated
from torch.utils._pytree import tree_flatten, tree_leaves, tree_map, tree_unflatten


class _Trace:
    """A call of a function on operands that require a gradient for its duration."""

    def __init__(self, function, primals, has_aux=False):
        self.is_within = torch.is_grad_enabled()
        self.own = set()  # the leaves that are such only here
        with torch.enable_grad():
            self.primals = tree_map(self._tracked, primals)
            self.output = function(*self.primals)
        self.aux = ()
        if has_aux:
            if not (isinstance(self.output, tuple) and len(self.output) == 2):
                raise RuntimeError("with has_aux, the function must return a pair")
            self.output, self.aux = self.output[0], (self.released(self.output[1]),)
        for output in tree_leaves(self.output):
            if not (torch.is_tensor(output) or is_opaque(output)):
                raise RuntimeError(f"the function must return tensors, not {type(output).__name__}")

    def _tracked(self, primal):
        if not torch.is_tensor(primal):
            raise ValueError(f"a derivative is taken by tensors, not by {type(primal).__name__}")
        if primal.requires_grad and self.is_within:
            return primal.view_as(primal)
        leaf = primal.detach().requires_grad_()
        self.own.add(leaf)
        return leaf

    def released(self, tree):
        """Outside, a result has a history only if something there requires a gradient."""

        def release(value):
            if not (torch.is_tensor(value) and value.requires_grad):
                return value
            return (
                value
                if self.is_within and not self.own.issuperset(autograd().leaves_under(value))
                else value.detach()
            )

        return tree_map(release, tree)

    def pull(self, outputs, starts):
        """A gradient for each primal. Where the outputs do not depend on one, it is zeros."""
        primals, layout = tree_flatten(self.primals)
        pairs = []
        for output, start in zip(outputs, starts):
            if is_opaque(output) or output.requires_grad:
                pairs.append((output, start))
        found = [None] * len(primals)
        if pairs:
            outputs, starts = zip(*pairs)
            found = torch.autograd.grad(outputs, primals, starts, True, self.is_within, allow_unused=True)
        found = [torch.zeros_like(primal) if one is None else one for one, primal in zip(found, primals)]
        return self.released(tree_unflatten(found, layout))

    def jacobians(self, choose=lambda blocks: blocks):
        """For each output and primal, a tensor with the dimensions of both."""

        def rows(output):
            def block(row):
                return inherit_gradient(row.new_empty((*output.shape, *row.shape)), row)

            def pull():
                return self.pull([output], [torch.empty_like(output)])

            count = output.numel() if torch.is_tensor(output) else 1
            return choose(tree_map(block, repeated(count, pull, at_once=True)))

        return tree_map(rows, self.output)


def _trace_of(function, args, kwargs, argnums, has_aux):
    """The trace by the chosen arguments, and what picks the results as `argnums` has them."""
    numbers = [number % len(args) for number in (argnums if isinstance(argnums, tuple) else [argnums])]

    def of_chosen(*chosen):
        given = dict(zip(numbers, chosen))
        return function(*[given.get(number, value) for number, value in enumerate(args)], **kwargs)

    trace = _Trace(of_chosen, tuple([args[number] for number in numbers]), has_aux)
    return trace, lambda found: found if isinstance(argnums, tuple) else found[0]


def grad_and_value(func, argnums=0, has_aux=False):
    def differentiated(*args, **kwargs):
        trace, choose = _trace_of(func, args, kwargs, argnums, has_aux)
        output = trace.output
        is_scalar = torch.is_tensor(output) and output.ndim == 0
        if is_opaque(output):
            take_on_trust(output, "to be a 0-d tensor")
            is_scalar = True
        require(is_scalar, f"`grad` takes a function that returns a 0-d tensor, not {output}", "autograd")
        value = trace.released(output)
        return choose(trace.pull([output], [None])), (value, *trace.aux) if has_aux else value

    return differentiated


def grad(func, argnums=0, has_aux=False):
    def differentiated(*args, **kwargs):
        gradient, value = grad_and_value(func, argnums, has_aux)(*args, **kwargs)
        return (gradient, value[1]) if has_aux else gradient

    return differentiated


def vjp(func, *primals, has_aux=False):
    trace = _Trace(func, primals, has_aux)

    def pull(cotangents, retain_graph=True, create_graph=None):
        outputs, starts = tree_leaves(trace.output), tree_leaves(cotangents)
        require(len(outputs) == len(starts), f"{len(outputs)} outputs take as many cotangents", "autograd")
        return trace.pull(outputs, starts)

    return (trace.released(trace.output), pull, *trace.aux)


def jacrev(func, argnums=0, *, has_aux=False, chunk_size=None, randomness="error"):
    def differentiated(*args, **kwargs):
        trace, choose = _trace_of(func, args, kwargs, argnums, has_aux)
        return (trace.jacobians(choose), *trace.aux) if has_aux else trace.jacobians(choose)

    return differentiated


def jacfwd(func, argnums=0, has_aux=False, *, randomness="error"):
    leave_out("that `jacfwd` goes forward once for each element; it counts as `jacrev`")
    return jacrev(func, argnums, has_aux=has_aux)


def hessian(func, argnums=0):
    return jacrev(jacrev(func, argnums), argnums)


def jvp(func, primals, tangents, *, strict=False, has_aux=False):
    for primal, tangent in zip(tree_leaves(primals), tree_leaves(tangents), strict=True):
        require(primal.shape == tangent.shape, f"{tangent} cannot be the tangent of {primal}", "autograd")
    leave_out("the tangents of `jvp`")
    trace = _Trace(func, primals, has_aux)
    output = trace.released(trace.output)
    return (
        output,
        tree_map(lambda one: inherit_gradient(torch.empty_like(one), one, tangents), output),
        *trace.aux,
    )
