"""einops calls as modules."""

from einops import reduce
from torch.nn.modules.module import Module


class Reduce(Module):
    def __init__(self, pattern, reduction, **axes_lengths):
        super().__init__()
        self.pattern, self.reduction, self.axes_lengths = pattern, reduction, axes_lengths

    def forward(self, input):
        return reduce(input, self.pattern, self.reduction, **self.axes_lengths)


class Rearrange(Reduce):
    def __init__(self, pattern, **axes_lengths):
        super().__init__(pattern, "rearrange", **axes_lengths)
