"""Layers that take their input size from their first call."""

from _interpreter import unsupported

from torch.nn.modules import batchnorm, conv, instancenorm, linear

_SIZES = ("in_features", "in_channels", "num_features")


class LazyModuleMixin:
    cls_to_become = None

    def __init__(self, *args, **kwargs):
        unsupported("a lazy layer other than PyTorch's own")

    def has_uninitialized_params(self):
        return "_arguments" in vars(self)

    def initialize_parameters(self, *args, **kwargs):
        raise NotImplementedError(f"{type(self).__name__} does not say how to make its parameters")


def _mark_uninitialized(module, mark):
    """All that waits for a size is empty."""
    for name, table in (
        ("_is_uninitialized", module._parameters),
        ("_is_uninitialized_buffer", module._buffers),
    ):
        for tensor in table.values():
            if tensor is not None and tensor.ndim:
                setattr(tensor, name, mark)


def _lazy(layer, size_of, **defaults):
    class Lazy(LazyModuleMixin, layer):
        cls_to_become = layer

        def __init__(self, *args, **kwargs):
            kwargs = (defaults if len(args) < 3 else {}) | kwargs
            # Until the first call its parameters are empty, and only carry a dtype and a device.
            layer.__init__(self, 0, *args, **kwargs)
            self._arguments = args, kwargs
            _mark_uninitialized(self, True)

        def initialize_parameters(self, input, *args, **kwargs):
            if self.has_uninitialized_params():
                arguments, options = self.__dict__.pop("_arguments")
                _mark_uninitialized(self, False)
                sized = layer(size_of(self, input), *arguments, **options)
                for table in ("_parameters", "_buffers"):
                    for name, tensor in vars(self)[table].items():
                        if tensor is not None:
                            tensor.data = tensor.new_empty(getattr(sized, name).shape)
                vars(self).update({name: size for name, size in vars(sized).items() if name in _SIZES})

        def forward(self, input, *args, **kwargs):
            Lazy.initialize_parameters(self, input)
            if type(self) is Lazy:
                self.__class__ = layer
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
    _lazy(
        getattr(instancenorm, f"InstanceNorm{rank}d"),
        lambda layer, input: input.shape[1],
        affine=True,
        track_running_stats=True,
    )
    for rank in (1, 2, 3)
)
