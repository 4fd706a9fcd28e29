"""What all distributions share."""

from _interpreter import opaque, require, unchecked, unsupported
from _shapecli import inherit_gradient

import torch


class Distribution:
    has_rsample = _has_classes = False

    def __init__(self, batch_shape=(), event_shape=(), validate_args=None):
        self._batch_shape, self._event_shape = torch.Size(batch_shape), torch.Size(event_shape)

    @property
    def batch_shape(self):
        return self._batch_shape

    @property
    def event_shape(self):
        return self._event_shape

    @staticmethod
    def set_default_validate_args(value):
        pass

    def log_prob(self, value):
        raise NotImplementedError(f"{type(self).__name__} has no log_prob")

    def entropy(self):
        raise NotImplementedError(f"{type(self).__name__} has no entropy")

    def __getattr__(self, name):
        if not torch._unmodelled.is_listed("torch.distributions.Distribution", name):
            raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")
        return opaque(f"torch.distributions.{type(self).__name__}.{name}")

    def _extended_shape(self, sample_shape=()):
        return torch.Size([*sample_shape, *self._batch_shape, *self._event_shape])

    def _validate_sample(self, value):
        if not torch.is_tensor(value):
            raise ValueError(f"the value must be a tensor, not {value!r}")
        event = value.shape[value.ndim - len(self._event_shape) :]
        require(
            event == self._event_shape,
            f"{value} must end in the event's shape, {list(self._event_shape)}",
            raises="ValueError",
        )

    def sample(self, sample_shape=()):
        with torch.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape=()):
        raise NotImplementedError(f"{type(self).__name__} has no rsample")

    def expand(self, batch_shape, _instance=None):
        unsupported("Distribution.expand")

    @property
    def stddev(self):
        return self.variance.sqrt()


class Family(Distribution):
    """`_like` has the shape and dtype of the parameters, and nothing is known of its values.

    A gradient goes through it to all parameters, and through `_spread` to those that the entropy depends on.
    """

    has_rsample = True

    def __init__(self, like, event_rank=0, *others):
        self._like = self._spread = inherit_gradient(torch.empty_like(like), like, others)
        if self._like.requires_grad:
            unchecked("gradient", "a distribution's parameters are taken not to be written before `backward`")
        batch_rank = like.ndim - event_rank
        super().__init__(like.shape[:batch_rank], like.shape[batch_rank:])

    def _draw(self, sample_shape):
        return self._like.new_empty(self._extended_shape(sample_shape))

    def sample(self, sample_shape=()):
        return self._draw(sample_shape)

    def rsample(self, sample_shape=()):
        if not self.has_rsample:
            return super().rsample(sample_shape)
        return inherit_gradient(self._draw(sample_shape), self._like)

    def log_prob(self, value):
        self._validate_sample(value)
        density = value + self._like
        return density.sum(-1) if self._event_shape else density

    def entropy(self):
        return inherit_gradient(self._like.new_empty(self._batch_shape), self._spread)

    @property
    def mean(self):
        return self._like

    mode = mean

    @property
    def variance(self):
        return inherit_gradient(self._like.detach(), self._spread)
