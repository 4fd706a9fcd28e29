"""The limits of each number type."""

import torch

# The bits of the fraction, the exponent of the least normal number, and the greatest number.
_FLOAT_FORMATS = {
    torch.float16: (10, -14, 65504.0),
    torch.bfloat16: (7, -126, (2 - 2.0**-7) * 2.0**127),
    torch.float32: (23, -126, (2 - 2.0**-23) * 2.0**127),
    torch.float64: (52, -1022, (2 - 2.0**-52) * 2.0**1023),
    torch.float8_e4m3fn: (3, -6, 448.0),
    torch.float8_e4m3fnuz: (3, -7, 240.0),
    torch.float8_e5m2: (2, -14, 57344.0),
    torch.float8_e5m2fnuz: (2, -15, 57344.0),
}


class finfo:
    def __init__(self, type=None):
        dtype = (type or torch.get_default_dtype()).to_real()
        if dtype not in _FLOAT_FORMATS:
            raise TypeError(f"finfo takes a floating-point dtype, not {dtype}")
        fraction, exponent, self.max = _FLOAT_FORMATS[dtype]
        self.min, self.eps, self.bits = -self.max, 2.0**-fraction, 8 * dtype.itemsize
        self.tiny = self.smallest_normal = 2.0**exponent
        self.dtype = str(dtype).removeprefix("torch.")
        self.resolution = 10.0 ** -int(fraction * 0.30103)


class iinfo:
    def __init__(self, type):
        if not type.is_integer:
            raise TypeError(f"iinfo takes an integer dtype, not {type}")
        self.min, self.max = type.integer_limits
        self.bits, self.dtype = 8 * type.itemsize, str(type).removeprefix("torch.")
