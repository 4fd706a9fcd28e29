"""Convolutions and their transposes."""

from _interpreter import require

import torch.nn.functional as F
from torch.nn.modules.module import Layer
from torch.nn.modules.utils import _ntuple, derived

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Layer):
    def __init__(
        self, in_channels, out_channels, kernel_size, stride, padding, dilation, transposed, output_padding,
        groups, bias, padding_mode="zeros", device=None, dtype=None,
    ):  # fmt: skip
        super().__init__()
        require(groups > 0, f"groups must be positive, not {groups}", "invalid-argument", raises="ValueError")
        for channels in (in_channels, out_channels):
            require(
                channels % groups == 0,
                f"{channels} channels do not divide into {groups} groups",
                raises="ValueError",
            )
        if padding_mode not in _PADDING_MODES[: 1 if transposed else None]:
            raise ValueError(f"{type(self).__name__} has no padding mode {padding_mode!r}")
        if isinstance(padding, str) and padding != "valid" and (padding != "same" or set(stride) != {1}):
            raise ValueError(f"the padding {padding!r} does not go with the stride {stride}")
        self.__dict__.update(in_channels=in_channels, out_channels=out_channels, kernel_size=kernel_size)
        self.__dict__.update(stride=stride, padding=padding, dilation=dilation, groups=groups)
        self.__dict__.update(transposed=transposed, output_padding=output_padding, padding_mode=padding_mode)
        outer, inner = (in_channels, out_channels) if transposed else (out_channels, in_channels)
        self._optional("weight", True, outer, inner // groups, *kernel_size, device=device, dtype=dtype)
        self._optional("bias", bias, out_channels, device=device, dtype=dtype)

    @derived
    def _reversed_padding_repeated_twice(self):
        if self.padding == "same":
            totals = [spread * (size - 1) for spread, size in zip(self.dilation, self.kernel_size)]
        else:
            totals = [0 if self.padding == "valid" else 2 * n for n in self.padding[: len(self.kernel_size)]]
        return [side for total in reversed(totals) for side in (total // 2, total - total // 2)]


class _Conv(_ConvNd):
    def __init__(
        self, in_channels, out_channels, kernel_size, stride=1, padding=0, dilation=1, groups=1, bias=True,
        padding_mode="zeros", device=None, dtype=None,
    ):  # fmt: skip
        each = _ntuple(self._rank)
        padding = padding if isinstance(padding, str) else each(padding)
        geometry = each(kernel_size), each(stride), padding, each(dilation), False, each(0)
        _ConvNd.__init__(
            self, in_channels, out_channels, *geometry, groups, bias, padding_mode, device, dtype
        )

    def _conv_forward(self, input, weight, bias):
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._reversed_padding_repeated_twice, mode=self.padding_mode), 0
        convolve = getattr(F, f"conv{self._rank}d")
        return convolve(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def forward(self, input):
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTransposeNd(_ConvNd):
    def __init__(
        self, in_channels, out_channels, kernel_size, stride=1, padding=0, output_padding=0, groups=1,
        bias=True, dilation=1, padding_mode="zeros", device=None, dtype=None,
    ):  # fmt: skip
        each = _ntuple(self._rank)
        geometry = each(kernel_size), each(stride), each(padding), each(dilation), True, each(output_padding)
        _ConvNd.__init__(
            self, in_channels, out_channels, *geometry, groups, bias, padding_mode, device, dtype
        )

    def _output_padding(
        self, input, output_size, stride, padding, kernel_size, num_spatial_dims, dilation=None
    ):
        """What must be added to the least possible output to give `output_size`."""
        if output_size is None:
            return self.output_padding
        if len(output_size) not in (num_spatial_dims, input.ndim):
            raise ValueError(f"output_size {list(output_size)} does not fit {input}")
        extras = []
        for dim in range(-num_spatial_dims, 0):
            reach = (dilation[dim] if dilation else 1) * (kernel_size[dim] - 1) + 1
            least = (input.shape[dim] - 1) * stride[dim] - 2 * padding[dim] + reach
            wanted, most = output_size[dim], least + stride[dim] - 1
            require(
                least <= wanted <= most,
                f"from {input}, the output has {least} to {most}, not {wanted}",
                raises="ValueError",
            )
            extras.append(wanted - least)
        return extras

    def forward(self, input, output_size=None):
        geometry = self.stride, self.padding, self.kernel_size, self._rank, self.dilation
        extra = self._output_padding(input, output_size, *geometry)
        convolve = getattr(F, f"conv_transpose{self._rank}d")
        return convolve(
            input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation
        )


class Conv1d(_Conv):
    _rank = 1


class Conv2d(_Conv):
    _rank = 2


class Conv3d(_Conv):
    _rank = 3


class ConvTranspose1d(_ConvTransposeNd):
    _rank = 1


class ConvTranspose2d(_ConvTransposeNd):
    _rank = 2


class ConvTranspose3d(_ConvTransposeNd):
    _rank = 3
