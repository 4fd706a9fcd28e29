"""Running averages of a model's weights."""

import math
from copy import deepcopy

import torch
from torch._switch import unmodelled
from torch.optim.lr_scheduler import LRScheduler, _per_group

__all__ = [
    "SWALR", "AveragedModel", "get_ema_avg_fn", "get_ema_multi_avg_fn", "get_swa_avg_fn",
    "get_swa_multi_avg_fn", "update_bn",
]  # fmt: skip


def get_swa_avg_fn():
    return torch.no_grad()(lambda average, new, count: (average * count + new) / (count + 1))


def get_ema_avg_fn(decay=0.999):
    if not 0 <= decay <= 1:
        raise ValueError(f"`decay` must be between 0 and 1, not {decay}")
    return torch.no_grad()(lambda average, new, count: new + (average - new) * decay)


def _for_lists(combine):
    @torch.no_grad()
    def update(averages, news, count):
        for average, new in zip(averages, news):
            average.copy_(combine(average, new, count))

    return update


def get_swa_multi_avg_fn():
    return _for_lists(get_swa_avg_fn())


def get_ema_multi_avg_fn(decay=0.999):
    return _for_lists(get_ema_avg_fn(decay))


class AveragedModel(torch.nn.Module):
    def __init__(self, model, device=None, avg_fn=None, multi_avg_fn=None, use_buffers=False):
        super().__init__()
        assert avg_fn is None or multi_avg_fn is None, "give `avg_fn` or `multi_avg_fn`, not both"
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers
        self.module = deepcopy(model) if device is None else deepcopy(model).to(device)
        self.register_buffer("n_averaged", torch.zeros((), dtype=torch.int64, device=device))
        self._has_average = False  # what `n_averaged` would tell, if its value were known

    def forward(self, *args, **kwargs):
        return self.module(*args, **kwargs)

    def update_parameters(self, model):
        averaged = list(zip(self.module.parameters(), model.parameters()))
        buffers = list(zip(self.module.buffers(), model.buffers(), strict=not self.use_buffers))
        averaged, copied = (averaged + buffers, []) if self.use_buffers else (averaged, buffers)
        if not self._has_average:
            averaged, copied = [], averaged + copied
        for own, new in copied:
            own.detach().copy_(new.detach())
        kinds = {}
        for own, new in averaged:
            kinds.setdefault((own.device, own.dtype), []).append((own.detach(), new.detach().to(own.device)))
        for (device, _), pairs in kinds.items():
            update = self.multi_avg_fn or _for_lists(self.avg_fn or get_swa_avg_fn())
            update([own for own, _ in pairs], [new for _, new in pairs], self.n_averaged.to(device))
        self.n_averaged.add_(1)
        self._has_average = True


@torch.no_grad()
def update_bn(loader, model, device=None):
    if not any(isinstance(inner, torch.nn.modules.batchnorm._BatchNorm) for inner in model.modules()):
        return
    mode = model.training
    model.train()
    for batch in loader:
        first = batch[0] if isinstance(batch, (list, tuple)) else batch
        model(first if device is None else first.to(device))
    model.train(mode)


class SWALR(LRScheduler):
    def __init__(self, optimizer, swa_lr, anneal_epochs=10, anneal_strategy="cos", last_epoch=-1):
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(f"`anneal_strategy` is 'cos' or 'linear', not {anneal_strategy!r}")
        if not isinstance(anneal_epochs, int) or anneal_epochs < 0:
            raise ValueError(f"`anneal_epochs` must be an int of at least 0, not {anneal_epochs}")
        self.optimizer, self.anneal_epochs, self._anneal_strategy = optimizer, anneal_epochs, anneal_strategy
        if groups := self._groups():
            for group, rate in zip(groups, _per_group(swa_lr, optimizer)):
                group["swa_lr"] = rate
        super().__init__(optimizer, last_epoch)

    def _gap(self, steps):
        """The share of the way to `swa_lr` that is left after so many steps."""
        if steps >= self.anneal_epochs:
            return 0
        done = max(steps, 0) / self.anneal_epochs
        return 1 - done if self._anneal_strategy == "linear" else (1 + math.cos(math.pi * done)) / 2

    def get_lr(self):
        now = self._gap(self._step_count - 1)
        kept = now and now / self._gap(self._step_count - 2)
        return [group["swa_lr"] + (group["lr"] - group["swa_lr"]) * kept for group in self._groups()]


__getattr__ = unmodelled(__name__)
