"""The names of `F` that are not ops."""

from enum import Enum

import torch

__all__ = ["ScalingType", "SwizzleType", "scaled_mm"]


class ScalingType(Enum):
    TensorWise, RowWise, BlockWise1x16, BlockWise1x32, BlockWise1x128, BlockWise128x128 = range(6)


class SwizzleType(Enum):
    NO_SWIZZLE, SWIZZLE_32_4_4 = range(2)


def _listed(value):
    return value if isinstance(value, list) else [] if value is None else [value]


def scaled_mm(
    mat_a, mat_b, scale_a, scale_recipe_a, scale_b, scale_recipe_b, swizzle_a=None, swizzle_b=None, bias=None,
    output_dtype=torch.bfloat16, contraction_dim=(), use_fast_accum=False,
):  # fmt: skip
    scaling = []
    for scale, *choices in ((scale_a, scale_recipe_a, swizzle_a), (scale_b, scale_recipe_b, swizzle_b)):
        scaling += [_listed(scale), *[[member.value for member in _listed(given)] for given in choices]]
    return torch._scaled_mm_v2(mat_a, mat_b, *scaling, bias, output_dtype, contraction_dim, use_fast_accum)
