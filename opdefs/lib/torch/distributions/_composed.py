"""Distributions that are made of others."""

from _interpreter import require, unsupported
from _shapecli import inherit_gradient

import torch
from torch.distributions._base import Distribution


class Independent(Distribution):
    def __init__(self, base_distribution, reinterpreted_batch_ndims, validate_args=None):
        self.base_dist = base = base_distribution
        self.reinterpreted_batch_ndims, self.has_rsample = reinterpreted_batch_ndims, base.has_rsample
        kept = len(base.batch_shape) - reinterpreted_batch_ndims
        require(
            kept >= 0,
            f"the batch {list(base.batch_shape)} has too few dimensions",
            "invalid-argument",
            raises="ValueError",
        )
        super().__init__(base.batch_shape[:kept], base.batch_shape[kept:] + base.event_shape)

    def _joint(self, values):
        return (
            values.flatten(-self.reinterpreted_batch_ndims).sum(-1)
            if self.reinterpreted_batch_ndims
            else values
        )

    def sample(self, sample_shape=()):
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape=()):
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value):
        return self._joint(self.base_dist.log_prob(value))

    def entropy(self):
        return self._joint(self.base_dist.entropy())

    mean = property(lambda self: self.base_dist.mean)
    mode = property(lambda self: self.base_dist.mode)
    variance = property(lambda self: self.base_dist.variance)


class MixtureSameFamily(Distribution):
    def __init__(self, mixture_distribution, component_distribution, validate_args=None):
        self.mixture_distribution, self.component_distribution = mixture_distribution, component_distribution
        weights, parts = mixture_distribution.logits, component_distribution.batch_shape
        require(
            weights.shape[-1:] == parts[-1:],
            f"the weights {weights} do not fit the components {list(parts)}",
            raises="ValueError",
        )
        if weights.ndim > len(parts):
            unsupported("a mixture whose weights have a larger batch than its components")
        weights.expand(parts)
        super().__init__(parts[:-1], component_distribution.event_shape)

    def sample(self, sample_shape=()):
        like = self.component_distribution.sample()
        return like.new_empty(self._extended_shape(sample_shape))

    def log_prob(self, x):
        self._validate_sample(x)
        each = self.component_distribution.log_prob(x.unsqueeze(-1 - len(self._event_shape)))
        return (each + self.mixture_distribution.logits).logsumexp(-1)

    def _mixed(self, *moments):
        mixed = moments[0].sum(-1 - len(self._event_shape))
        return inherit_gradient(mixed.detach(), *moments, self.mixture_distribution.logits)

    @property
    def mean(self):
        return self._mixed(self.component_distribution.mean)

    @property
    def variance(self):
        return self._mixed(self.component_distribution.mean, self.component_distribution.variance)


class _Elementwise:
    def __init__(self, cache_size=0):
        pass

    def __call__(self, x):
        return x.tanh()

    def log_abs_det_jacobian(self, x, y):
        return self(x)

    @property
    def inv(self):
        return self


# fmt: off
class TanhTransform(_Elementwise): ...
class SigmoidTransform(_Elementwise): ...
class ExpTransform(_Elementwise): ...
# fmt: on


class AffineTransform(_Elementwise):
    def __init__(self, loc, scale, event_dim=0, cache_size=0):
        if event_dim:
            unsupported("an AffineTransform with an event_dim")
        self.loc, self.scale = loc, scale

    def __call__(self, x):
        return self.loc + self.scale * inherit_gradient(torch.empty_like(x), x)


class TransformedDistribution(Distribution):
    def __init__(self, base_distribution, transforms, validate_args=None):
        self.base_dist, self.has_rsample = base_distribution, base_distribution.has_rsample
        self.transforms = transforms if isinstance(transforms, list) else [transforms]
        if not all(isinstance(transform, _Elementwise) for transform in self.transforms):
            unsupported("a transform other than the affine, exp, sigmoid and tanh ones")
        shape = self._transformed(base_distribution.sample()).shape
        batch_rank = len(shape) - len(base_distribution.event_shape)
        super().__init__(shape[:batch_rank], shape[batch_rank:])

    def _transformed(self, x):
        for transform in self.transforms:
            x = transform(x)
        return x

    def sample(self, sample_shape=()):
        return self._transformed(self.base_dist.sample()).new_empty(self._extended_shape(sample_shape))

    def rsample(self, sample_shape=()):
        if not self.has_rsample:
            return super().rsample(sample_shape)
        return inherit_gradient(self.sample(sample_shape), self._transformed(self.base_dist.rsample()))

    def log_prob(self, value):
        self._validate_sample(value)
        return self.base_dist.log_prob(self._transformed(value))
