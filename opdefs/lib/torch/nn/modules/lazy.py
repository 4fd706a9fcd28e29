"""Layers that take their input size from their first call."""

from torch.nn.modules import batchnorm, conv, instancenorm, linear


def _lazy(layer, size_of):
    class Lazy(layer):
        def __init__(self, *args, **kwargs):
            # Until then its parameters are empty, and only carry a dtype and a device.
            layer.__init__(self, 0, *args, **kwargs)
            self._arguments = args, kwargs

        def forward(self, input, *args, **kwargs):
            if self._arguments is not None:
                arguments, options = self._arguments
                sized = layer(size_of(self, input), *arguments, **options)
                for tensor in [*self.parameters(), *self.buffers()][:1]:
                    sized.to(tensor.device, tensor.dtype)
                kept = ("training", "_forward_pre_hooks", "_forward_hooks")
                self.__dict__.update(
                    {name: value for name, value in sized.__dict__.items() if name not in kept}
                )
                self._arguments = None
            return layer.forward(self, input, *args, **kwargs)

    Lazy.__name__ = f"Lazy{layer.__name__}"
    return Lazy


LazyLinear = _lazy(linear.Linear, lambda layer, input: input.shape[-1])
LazyConv1d, LazyConv2d, LazyConv3d, LazyConvTranspose1d, LazyConvTranspose2d, LazyConvTranspose3d = (
    _lazy(getattr(conv, f"{name}{rank}d"), lambda layer, input: input.shape[-layer._rank - 1])
    for name in ("Conv", "ConvTranspose")
    for rank in (1, 2, 3)
)
LazyBatchNorm1d, LazyBatchNorm2d, LazyBatchNorm3d = (
    _lazy(getattr(batchnorm, f"BatchNorm{rank}d"), lambda layer, input: input.shape[1]) for rank in (1, 2, 3)
)
LazyInstanceNorm1d, LazyInstanceNorm2d, LazyInstanceNorm3d = (
    _lazy(getattr(instancenorm, f"InstanceNorm{rank}d"), lambda layer, input: input.shape[-layer._ranks[0]])
    for rank in (1, 2, 3)
)
