"""einops calls as modules."""

from torch.nn.modules.module import Module
from torch.nn.parameter import new_parameter

from einops import einsum, rearrange, reduce
from einops._patterns import EinopsError, flat, parse


class Reduce(Module):
    def __init__(self, pattern, reduction, **axes_lengths):
        super().__init__()
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def forward(self, input):
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)


class Rearrange(Reduce):
    def __init__(self, pattern, **axes_lengths):
        super().__init__(pattern, "rearrange", **axes_lengths)


class EinMix(Module):
    """Splits the input's axes, contracts them with a weight, adds a bias, and joins the output's axes."""

    def __init__(self, pattern, weight_shape, bias_shape=None, **axes_lengths):
        super().__init__()
        self.pattern, self.weight_shape, self.bias_shape = pattern, weight_shape, bias_shape
        self.axes_lengths = axes_lengths
        self._before, self._after = [flat(parse(side, {})) for side in pattern.split("->")]
        weighted, biased = weight_shape.split(), (bias_shape or "").split()
        if missing := [axis for axis in weighted + biased if axis not in axes_lengths]:
            raise EinopsError(f"EinMix needs the lengths of {missing}")
        stray = [axis for axis in self._after if axis not in self._before + weighted]
        if stray := stray + [axis for axis in biased if axis not in self._after]:
            raise EinopsError(f"in {pattern!r}, the axes {stray} come from nowhere")
        self.weight = new_parameter(*[axes_lengths[axis] for axis in weighted])
        trailing = self._after[self._after.index("...") + 1 :] if "..." in self._after else self._after
        sizes = [axes_lengths[axis] if axis in biased else 1 for axis in trailing]
        self.bias = None if bias_shape is None else new_parameter(*sizes)

    def _lengths(self, axes):
        return {axis: length for axis, length in self.axes_lengths.items() if axis in axes}

    def forward(self, input):
        left, right = self.pattern.split("->")
        before, after = " ".join(self._before), " ".join(self._after)
        split = rearrange(input, f"{left} -> {before}", **self._lengths(self._before) if "(" in left else {})
        mixed = einsum(split, self.weight, f"{before}, {self.weight_shape} -> {after}")
        if self.bias is not None:
            mixed += self.bias
        return rearrange(mixed, f"{after} -> {right}")
