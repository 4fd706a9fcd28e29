"""Batch normalisation."""

from _interpreter import require

import torch
import torch.nn.functional as F
from torch.nn.modules.module import Layer


class _NormBase(Layer):
    _ranks = range(2, 65)

    def __init__(
        self, num_features, eps=1e-5, momentum=0.1, affine=True, track_running_stats=True, device=None,
        dtype=None, *, bias=True,
    ):  # fmt: skip
        super().__init__()
        self.__dict__.update(num_features=num_features, eps=eps, momentum=momentum, affine=affine)
        self.track_running_stats = track_running_stats
        self._optional("weight", affine, num_features, device=device, dtype=dtype)
        self._optional("bias", affine and bias, num_features, device=device, dtype=dtype)
        for name, shape, kind in (
            ("running_mean", [num_features], dtype),
            ("running_var", [num_features], dtype),
            ("num_batches_tracked", [], torch.int64),
        ):
            self._buffers[name] = (
                torch.empty(shape, device=device, dtype=kind) if track_running_stats else None
            )

    def reset_running_stats(self):
        pass

    def _check_input_dim(self, input):
        require(
            input.ndim in self._ranks,
            f"{type(self).__name__} does not take the {input.ndim}-d {input}",
            raises="ValueError",
        )


class _BatchNorm(_NormBase):
    def forward(self, input):
        self._check_input_dim(input)
        tracks = self.track_running_stats or not self.training
        statistics = (self.running_mean, self.running_var) if tracks else (None, None)
        from_batch = self.training or (self.running_mean is None and self.running_var is None)
        return F.batch_norm(
            input, *statistics, self.weight, self.bias, from_batch, self.momentum or 0.0, self.eps
        )


class BatchNorm1d(_BatchNorm):
    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    _ranks = (5,)


class SyncBatchNorm(_BatchNorm):
    def __init__(
        self, num_features, eps=1e-5, momentum=0.1, affine=True, track_running_stats=True, process_group=None,
        device=None, dtype=None, *, bias=True,
    ):  # fmt: skip
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype, bias=bias)
        self.process_group = process_group

    @classmethod
    def convert_sync_batchnorm(cls, module, process_group=None):
        for inner in module.modules():
            if isinstance(inner, _BatchNorm):
                inner.__class__, inner.process_group = SyncBatchNorm, process_group
        return module
