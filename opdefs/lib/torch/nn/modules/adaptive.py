"""A softmax over many classes, in clusters."""

from collections import namedtuple
from itertools import pairwise

from _interpreter import require
from _shapecli import inherit_gradient

import torch
from torch.nn.modules.container import ModuleList, Sequential
from torch.nn.modules.linear import Linear
from torch.nn.modules.module import Layer

_Output = namedtuple("_Output", ["output", "loss"])


class AdaptiveLogSoftmaxWithLoss(Layer):
    def __init__(
        self, in_features, n_classes, cutoffs, div_value=4.0, head_bias=False, device=None, dtype=None
    ):
        super().__init__()
        self.in_features, self.n_classes, self.cutoffs = in_features, n_classes, [*cutoffs, n_classes]
        if not cutoffs or any(low >= high for low, high in pairwise([0, *self.cutoffs])):
            raise ValueError(f"the cutoffs {list(cutoffs)} must rise from above 0 to below {n_classes}")
        self.div_value, self.head_bias, self.n_clusters = div_value, head_bias, len(cutoffs)
        self.shortlist_size, self.head_size = cutoffs[0], cutoffs[0] + len(cutoffs)
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for number, (low, high) in enumerate(pairwise(self.cutoffs), 1):
            width = int(in_features // div_value**number)
            sizes = (in_features, width), (width, high - low)
            self.tail.append(Sequential(*[Linear(*size, False, device, dtype) for size in sizes]))

    def forward(self, input_, target_):
        require(
            target_.ndim <= 1 and input_.shape[:-1] == target_.shape,
            f"{input_} needs one target a row, not {target_}",
        )
        require(target_.dtype == torch.int64, f"the targets must be int64, not {target_}", "dtype-mismatch")
        output = self._scores(input_, target_.shape, input_.dtype)  # autocast does not lower it
        return _Output(output, output.mean())

    def log_prob(self, input):
        require(input.ndim == 2, f"the input must be 2-d, not {input}")
        return self._scores(input, (input.shape[0], self.n_classes))

    def _scores(self, input, shape, dtype=None):
        """A cluster in which no target lies gets no gradient, but that depends on the data."""
        parts = [self.head(input), *[cluster(input) for cluster in self.tail]]
        return inherit_gradient(parts[0].new_empty(shape, dtype=dtype), parts)

    def predict(self, input):
        return torch.argmax(self.log_prob(input), 1)
