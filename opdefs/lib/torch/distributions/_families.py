"""Distributions that are given by their parameters."""

import _shapecli
from _interpreter import require

import torch
from torch.distributions._base import Distribution, Family


def _broadcast(*values):
    """Numbers take the dtype and the device of the first tensor."""
    tensors = [value for value in values if torch.is_tensor(value)]
    like = tensors[0] if tensors else torch.empty(())
    return torch.broadcast_tensors(*[v if torch.is_tensor(v) else like.new_full((), v) for v in values])


def _either(probs, logits):
    if (probs is None) == (logits is None):
        raise ValueError("give either `probs` or `logits`")
    return logits if probs is None else probs


class _Scalar(Family):
    def _keep(self, **parameters):
        tensors = _broadcast(*parameters.values())
        self.__dict__.update(zip(parameters, tensors))
        for tensor in tensors[1:]:
            if tensor.dtype != tensors[0].dtype:
                _shapecli.unsupported(
                    f"a {type(self).__name__} whose parameters differ in dtype is not supported"
                )
        if not tensors[0].is_floating_point():
            _shapecli.unsupported(f"a {type(self).__name__} with integer parameters is not supported")
        Family.__init__(self, tensors[0], 0, *tensors[1:])


class _Located(_Scalar):
    def __init__(self, loc, scale, validate_args=None):
        self._keep(loc=loc, scale=scale)
        self._spread = self._like if type(self) is LogNormal else self.scale

    def cdf(self, value):
        return value + self._like

    icdf = cdf


class _Symmetric(_Located):
    mean = mode = property(lambda self: self.loc)


# fmt: off
class Normal(_Symmetric): ...
class LogNormal(_Located): ...
class Laplace(_Symmetric): ...
class Cauchy(_Located): ...
class Gumbel(_Located): ...
# fmt: on


class Uniform(_Located):
    def __init__(self, low, high, validate_args=None):
        self._keep(low=low, high=high)

    def log_prob(self, value):
        return super().log_prob(value).to(self._like.dtype)


class Exponential(_Located):
    def __init__(self, rate, validate_args=None):
        self._keep(rate=rate)


class Gamma(_Scalar):
    def __init__(self, concentration, rate, validate_args=None):
        self._keep(concentration=concentration, rate=rate)

    def log_prob(self, value):
        return super().log_prob(torch.as_tensor(value, dtype=self._like.dtype))


class Beta(_Scalar):
    def __init__(self, concentration1, concentration0, validate_args=None):
        self._keep(concentration1=concentration1, concentration0=concentration0)

    def _draw(self, sample_shape):
        return self._like.new_empty(*self._extended_shape(sample_shape), 2).select(-1, 0)


class Poisson(_Scalar):
    has_rsample = False

    def __init__(self, rate, validate_args=None):
        self._keep(rate=rate)

    def entropy(self):
        raise NotImplementedError("Poisson has no entropy")


class Bernoulli(_Scalar):
    has_rsample = False

    def __init__(self, probs=None, logits=None, validate_args=None):
        self._keep(probs=_either(probs, logits))
        self.probs = self.logits = self._like

    def log_prob(self, value):
        self._validate_sample(value)
        pair = torch.broadcast_tensors(self._like, value)
        return torch.nn.functional.binary_cross_entropy_with_logits(*pair, reduction="none")


class Dirichlet(Family):
    def __init__(self, concentration, validate_args=None):
        require(
            concentration.ndim >= 1,
            f"the concentration must not be the 0-d {concentration}",
            raises="ValueError",
        )
        self.concentration = concentration
        super().__init__(concentration, 1)


class OneHotCategorical(Family):
    has_rsample = False

    def __init__(self, probs=None, logits=None, validate_args=None):
        given = _either(probs, logits)
        require(
            given.ndim >= 1,
            f"the classes lie along the last dimension, and {given} has none",
            raises="ValueError",
        )
        super().__init__(given / 1, 1)
        self.probs = self.logits = self._like

    def log_prob(self, value):
        return super().log_prob(value).to(self._like.dtype)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    has_rsample = True


class Categorical(Family):
    has_rsample, _has_classes = False, True

    def __init__(self, probs=None, logits=None, validate_args=None):
        self.probs = self.logits = self._like = self._spread = OneHotCategorical(probs, logits).probs
        Distribution.__init__(self, self._like.shape[:-1])

    def _draw(self, sample_shape):
        return self._like.new_empty(self._extended_shape(sample_shape), dtype=torch.int64)

    def log_prob(self, value):
        self._validate_sample(value)
        shape = torch.broadcast_shapes(value.shape, self._batch_shape)
        return _shapecli.inherit_gradient(self._like.new_empty(shape), self._like)

    @property
    def mean(self):
        return self.entropy()

    variance = mean

    @property
    def mode(self):
        return self._like.argmax(-1)


class MultivariateNormal(Family):
    def __init__(
        self, loc, covariance_matrix=None, precision_matrix=None, scale_tril=None, validate_args=None
    ):
        given = [matrix for matrix in (covariance_matrix, precision_matrix, scale_tril) if matrix is not None]
        if len(given) != 1:
            raise ValueError("give one of covariance_matrix, precision_matrix and scale_tril")
        require(loc.ndim >= 1, f"the mean must not be the 0-d {loc}", raises="ValueError")
        matrix, width = given[0], loc.shape[-1]
        require(
            matrix.shape[-2:] == (width, width),
            f"the mean {loc} does not go with the matrix {matrix}",
            raises="ValueError RuntimeError",
        )
        require(matrix.dtype == loc.dtype, f"{loc} and {matrix} must have one dtype", "dtype-mismatch")
        batch = torch.broadcast_shapes(loc.shape[:-1], matrix.shape[:-2])
        self.loc = loc.expand(*batch, width)
        super().__init__(self.loc, 1, matrix)
        self._spread = _shapecli.inherit_gradient(loc.new_empty(*batch, width, width), matrix)
        self.covariance_matrix = self.precision_matrix = self.scale_tril = self._spread
