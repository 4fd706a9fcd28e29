"""The common distributions: the shapes of their samples, densities and moments."""

from _interpreter import unsupported

import torch
from torch.distributions._base import Distribution
from torch.distributions._composed import (
    AffineTransform,
    ExpTransform,
    Independent,
    MixtureSameFamily,
    SigmoidTransform,
    TanhTransform,
    TransformedDistribution,
)
from torch.distributions._families import (
    Bernoulli,
    Beta,
    Categorical,
    Cauchy,
    Dirichlet,
    Exponential,
    Gamma,
    Gumbel,
    Laplace,
    LogNormal,
    MultivariateNormal,
    Normal,
    OneHotCategorical,
    OneHotCategoricalStraightThrough,
    Poisson,
    Uniform,
)

__all__ = [
    "AffineTransform", "Bernoulli", "Beta", "Categorical", "Cauchy", "Dirichlet", "Distribution",
    "ExpTransform", "Exponential", "Gamma", "Gumbel", "Independent", "Laplace", "LogNormal",
    "MixtureSameFamily", "MultivariateNormal", "Normal", "OneHotCategorical",
    "OneHotCategoricalStraightThrough", "Poisson", "SigmoidTransform", "TanhTransform",
    "TransformedDistribution", "Uniform", "kl_divergence",
]  # fmt: skip

_SUBMODULES = """
    bernoulli beta categorical cauchy dirichlet distribution exponential gamma gumbel independent kl laplace
    log_normal mixture_same_family multivariate_normal normal one_hot_categorical poisson
    transformed_distribution transforms uniform
"""


def kl_divergence(p, q):
    kind = type(p)
    if (
        kind is not type(q)
        or kind.__name__ not in __all__
        or kind in (MixtureSameFamily, TransformedDistribution)
    ):
        unsupported(f"the divergence of a {kind.__name__} from a {type(q).__name__}")
    if kind is Independent:
        if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
            raise NotImplementedError("the two Independent distributions differ in the rank of their events")
        return p._joint(kl_divergence(p.base_dist, q.base_dist))
    both = p._like + q._like
    return both.sum(-1) if p._has_classes or p.event_shape else both


def __getattr__(name):
    return torch.distributions if name in _SUBMODULES.split() else torch._unmodelled.member(__name__, name)
