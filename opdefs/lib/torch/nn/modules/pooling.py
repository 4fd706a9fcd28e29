"""Pooling and unpooling."""

from torch.nn.modules.stateless import NEEDED, Stateless
from torch.nn.modules.utils import _ntuple

_WINDOW = {"kernel_size": NEEDED, "stride": None, "padding": 0}
_AVERAGE = _WINDOW | {"ceil_mode": False, "count_include_pad": True}


class _Windowed(Stateless):
    """Some layers keep their options as given. Those with a `_rank` keep one number for each dimension."""

    _rank = None

    def _keep(self, name, value):
        value = self.kernel_size if name == "stride" and value is None else value
        is_geometry = name in (*_WINDOW, "output_size", "output_ratio") and value is not None
        super()._keep(name, _ntuple(self._rank)(value) if self._rank and is_geometry else value)


class _MaxUnpoolNd(_Windowed, **_WINDOW):
    def forward(self, input, indices, output_size=None):
        return self._call(input, indices, output_size=output_size)


class _FractionalMaxPoolNd(
    _Windowed, kernel_size=NEEDED, output_size=None, output_ratio=None, return_indices=False,
    _random_samples=None,
):  # fmt: skip
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        if (self.output_size is None) == (self.output_ratio is None):
            raise ValueError(f"{type(self).__name__} takes either an output_size or an output_ratio")


# fmt: off
class _MaxPoolNd(_Windowed, **_WINDOW, dilation=1, return_indices=False, ceil_mode=False): ...
class _LPPoolNd(Stateless, norm_type=NEEDED, kernel_size=NEEDED, stride=None, ceil_mode=False): ...
class _AdaptiveMaxPoolNd(Stateless, output_size=NEEDED, return_indices=False): ...
class _AdaptiveAvgPoolNd(Stateless, output_size=NEEDED): ...

class MaxPool1d(_MaxPoolNd, calls="max_pool1d"): ...
class MaxPool2d(_MaxPoolNd, calls="max_pool2d"): ...
class MaxPool3d(_MaxPoolNd, calls="max_pool3d"): ...
class AvgPool1d(_Windowed, calls="avg_pool1d", **_AVERAGE):
    _rank = 1
class AvgPool2d(_Windowed, calls="avg_pool2d", **_AVERAGE, divisor_override=None): ...
class AvgPool3d(_Windowed, calls="avg_pool3d", **_AVERAGE, divisor_override=None): ...
class MaxUnpool1d(_MaxUnpoolNd, calls="max_unpool1d"):
    _rank = 1
class MaxUnpool2d(_MaxUnpoolNd, calls="max_unpool2d"):
    _rank = 2
class MaxUnpool3d(_MaxUnpoolNd, calls="max_unpool3d"):
    _rank = 3
class LPPool1d(_LPPoolNd, calls="lp_pool1d"): ...
class LPPool2d(_LPPoolNd, calls="lp_pool2d"): ...
class LPPool3d(_LPPoolNd, calls="lp_pool3d"): ...
class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd, calls="adaptive_max_pool1d"): ...
class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd, calls="adaptive_max_pool2d"): ...
class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd, calls="adaptive_max_pool3d"): ...
class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd, calls="adaptive_avg_pool1d"): ...
class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd, calls="adaptive_avg_pool2d"): ...
class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd, calls="adaptive_avg_pool3d"): ...
class FractionalMaxPool2d(_FractionalMaxPoolNd, calls="fractional_max_pool2d"):
    _rank = 2
class FractionalMaxPool3d(_FractionalMaxPoolNd, calls="fractional_max_pool3d"):
    _rank = 3
