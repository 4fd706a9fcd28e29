"""Schedules of the learning rate. Each gives a group's next rate from its present or its first one."""

import math

from _interpreter import is_opaque, opaque, take_on_trust

from torch._switch import unmodelled
from torch.optim.optimizer import Optimizer


def _per_group(value, optimizer):
    count = len(optimizer.param_groups)
    if isinstance(value, (list, tuple)) and len(value) != count:
        raise ValueError(f"there are {count} groups of parameters, but {len(value)} values")
    return list(value) if isinstance(value, (list, tuple)) else [value] * count


def _cosine(start, end, share):
    return end + (start - end) * (1 + math.cos(math.pi * share)) / 2


def _groups_of(optimizer):
    if is_opaque(optimizer):
        take_on_trust(optimizer, "to be an optimiser that suits this scheduler")
        return []
    return optimizer.param_groups


def _require_momentum(optimizer):
    if any("momentum" not in group and "betas" not in group for group in _groups_of(optimizer)):
        raise ValueError(f"{type(optimizer).__name__} has no momentum to cycle; pass cycle_momentum=False")


def _require_plain(schedulers):
    if any(isinstance(scheduler, ReduceLROnPlateau) for scheduler in schedulers):
        raise ValueError("ReduceLROnPlateau needs a metric, so it cannot be a part of another scheduler")


class LRScheduler:
    def __init__(self, optimizer, last_epoch=-1):
        if not (isinstance(optimizer, Optimizer) or is_opaque(optimizer)):
            raise TypeError(f"a scheduler takes an optimiser, not {type(optimizer).__name__}")
        self.optimizer, self.last_epoch, self._step_count = optimizer, last_epoch, 0
        for group in self._groups() if last_epoch == -1 else ():
            group.setdefault("initial_lr", group["lr"])
        self.base_lrs = [group["initial_lr"] for group in self._groups()]
        self.step()

    def _groups(self):
        return _groups_of(self.optimizer)

    def _rate(self, present, first):
        raise NotImplementedError(f"{type(self).__name__} has no get_lr method")

    def get_lr(self):
        return [self._rate(group["lr"], first) for group, first in zip(self._groups(), self.base_lrs)]

    def get_last_lr(self):
        return [group["lr"] for group in self._groups()]

    def step(self, epoch=None):
        self._step_count += 1
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        for group, rate in zip(self._groups(), self.get_lr()):
            group["lr"] = rate
        self._last_lr = self.get_last_lr()

    def state_dict(self):
        return {name: value for name, value in self.__dict__.items() if name != "optimizer"}

    def load_state_dict(self, state_dict):
        if is_opaque(state_dict):
            take_on_trust(state_dict, "to be the state of such a scheduler")
        else:
            self.__dict__.update(state_dict)


_LRScheduler = LRScheduler


class LambdaLR(LRScheduler):
    def __init__(self, optimizer, lr_lambda, last_epoch=-1):
        self.lr_lambdas = _groups_of(optimizer) and _per_group(lr_lambda, optimizer)
        super().__init__(optimizer, last_epoch)

    def get_lr(self):
        return [first * factor(self.last_epoch) for first, factor in zip(self.base_lrs, self.lr_lambdas)]


class MultiplicativeLR(LambdaLR):
    def get_lr(self):
        pairs = zip(self.get_last_lr(), self.lr_lambdas)
        return [rate * factor(self.last_epoch) if self.last_epoch else rate for rate, factor in pairs]


class _Scaled(LRScheduler):
    """By a factor that depends on the epoch. It applies only the change, so that schedules can be chained."""

    def _rate(self, present, first):
        before = self._factor(self.last_epoch - 1) if self.last_epoch else 1
        return present * self._factor(self.last_epoch) / before if before else present

    def step(self, epoch=None):
        super().step(epoch)
        if epoch is not None:
            for group, first in zip(self._groups(), self.base_lrs):
                group["lr"] = first * self._factor(epoch)
            self._last_lr = self.get_last_lr()


class StepLR(_Scaled):
    def __init__(self, optimizer, step_size, gamma=0.1, last_epoch=-1):
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch):
        return self.gamma ** (epoch // self.step_size)


class ExponentialLR(StepLR):
    def __init__(self, optimizer, gamma, last_epoch=-1):
        super().__init__(optimizer, 1, gamma, last_epoch)


class MultiStepLR(_Scaled):
    def __init__(self, optimizer, milestones, gamma=0.1, last_epoch=-1):
        self.milestones, self.gamma = list(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch):
        return self.gamma ** sum([milestone <= epoch for milestone in self.milestones])


class ConstantLR(_Scaled):
    def __init__(self, optimizer, factor=1 / 3, total_iters=5, last_epoch=-1):
        self.factor, self.total_iters = factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch):
        return self.factor if epoch < self.total_iters else 1


class LinearLR(_Scaled):
    def __init__(self, optimizer, start_factor=1 / 3, end_factor=1.0, total_iters=5, last_epoch=-1):
        if not 0 < start_factor <= 1 or not 0 <= end_factor <= 1:
            raise ValueError("the factors must be at most 1, and the first above 0")
        self.start_factor, self.end_factor, self.total_iters = start_factor, end_factor, total_iters
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch):
        share = min(epoch, self.total_iters) / max(self.total_iters, 1)
        return self.start_factor + (self.end_factor - self.start_factor) * share


class PolynomialLR(_Scaled):
    def __init__(self, optimizer, total_iters=5, power=1.0, last_epoch=-1):
        self.total_iters, self.power = total_iters, power
        super().__init__(optimizer, last_epoch)

    def _factor(self, epoch):
        return (1 - min(epoch, self.total_iters) / self.total_iters) ** self.power


class CosineAnnealingLR(LRScheduler):
    def __init__(self, optimizer, T_max, eta_min=0.0, last_epoch=-1):
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def _rate(self, present, first):
        return _cosine(first, self.eta_min, self.last_epoch / self.T_max) if self.last_epoch else present


class CosineAnnealingWarmRestarts(LRScheduler):
    def __init__(self, optimizer, T_0, T_mult=1, eta_min=0.0, last_epoch=-1):
        if not (isinstance(T_0, int) and isinstance(T_mult, int) and min(T_0, T_mult) >= 1):
            raise ValueError(f"T_0 and T_mult must be positive integers, not {T_0} and {T_mult}")
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        super().__init__(optimizer, last_epoch)

    def _rate(self, present, first):
        epoch, period = self.last_epoch, self.T_0
        while epoch >= period:
            epoch, period = epoch - period, period * self.T_mult
        self.T_cur, self.T_i = epoch, period
        return _cosine(first, self.eta_min, epoch / period)


class CyclicLR(LRScheduler):
    def __init__(
        self,
        optimizer,
        base_lr,
        max_lr,
        step_size_up=2000,
        step_size_down=None,
        mode="triangular",
        gamma=1.0,
        scale_fn=None,
        scale_mode="cycle",
        cycle_momentum=True,
        base_momentum=0.8,
        max_momentum=0.9,
        last_epoch=-1,
    ):
        if cycle_momentum:
            _require_momentum(optimizer)
        heights = {
            "triangular": lambda n: 1,
            "triangular2": lambda n: 2 ** (1 - n),
            "exp_range": lambda n: gamma**n,
        }
        self.height = scale_fn or heights[mode]
        self.by_cycle = scale_mode == "cycle" if scale_fn else mode != "exp_range"
        self.up, self.down = step_size_up, step_size_down or step_size_up
        self.max_lrs = _per_group(max_lr, optimizer)
        for group, rate in zip(optimizer.param_groups, _per_group(base_lr, optimizer)):
            group["lr"] = rate
        super().__init__(optimizer, last_epoch)

    def get_lr(self):
        cycle, step = divmod(self.last_epoch, self.up + self.down)
        share = step / self.up if step <= self.up else 1 - (step - self.up) / self.down
        share *= self.height(cycle + 1 if self.by_cycle else self.last_epoch)
        return [low + (high - low) * share for low, high in zip(self.base_lrs, self.max_lrs)]


class OneCycleLR(LRScheduler):
    def __init__(
        self,
        optimizer,
        max_lr,
        total_steps=None,
        epochs=None,
        steps_per_epoch=None,
        pct_start=0.3,
        anneal_strategy="cos",
        cycle_momentum=True,
        base_momentum=0.85,
        max_momentum=0.95,
        div_factor=25.0,
        final_div_factor=1e4,
        three_phase=False,
        last_epoch=-1,
    ):
        if total_steps is None and None in (epochs, steps_per_epoch):
            raise ValueError("give total_steps, or both epochs and steps_per_epoch")
        if cycle_momentum:
            _require_momentum(optimizer)
        self.total_steps = epochs * steps_per_epoch if total_steps is None else total_steps
        self.is_linear, peak = anneal_strategy == "linear", pct_start * self.total_steps - 1
        # The steps at which the course turns, each with its multiple of the first rate.
        self.turns = [(0, 1), (peak, div_factor)]
        if three_phase:
            self.turns.append((2 * peak, 1))
        self.turns.append((self.total_steps - 1, 1 / final_div_factor))
        for group, rate in zip(optimizer.param_groups, _per_group(max_lr, optimizer)):
            group["initial_lr"] = rate / div_factor
        super().__init__(optimizer, last_epoch)

    def _rate(self, present, first):
        step = self.last_epoch
        if step > self.total_steps:
            raise ValueError(f"the schedule has {self.total_steps} steps, and this is step {step}")
        phases = list(zip(self.turns, self.turns[1:]))
        (begin, start), (finish, end) = next((phase for phase in phases if step <= phase[1][0]), phases[-1])
        share = (step - begin) / (finish - begin)
        return first * (start + (end - start) * share if self.is_linear else _cosine(start, end, share))


class ReduceLROnPlateau(LRScheduler):
    """Whether the metric improves depends on the data. It is taken to, so the rates stay."""

    def __init__(
        self,
        optimizer,
        mode="min",
        factor=0.1,
        patience=10,
        threshold=1e-4,
        threshold_mode="rel",
        cooldown=0,
        min_lr=0,
        eps=1e-8,
    ):
        self.optimizer, self.last_epoch = optimizer, 0
        self.mode, self.factor, self.patience = mode, factor, patience
        self.threshold, self.threshold_mode = threshold, threshold_mode
        self.cooldown, self.eps = cooldown, eps
        self.min_lrs = _groups_of(optimizer) and _per_group(min_lr, optimizer)
        self.num_bad_epochs = self.cooldown_counter = 0
        self.best = opaque("torch.optim.lr_scheduler.ReduceLROnPlateau.best")
        self._last_lr = self.get_last_lr()

    def step(self, metrics, epoch=None):
        float(metrics)
        self.last_epoch += 1


class ChainedScheduler(LRScheduler):
    def __init__(self, schedulers, optimizer=None):
        _require_plain(schedulers)
        self.optimizer, self._schedulers = optimizer or schedulers[0].optimizer, list(schedulers)

    def step(self):
        for scheduler in self._schedulers:
            scheduler.step()


class SequentialLR(LRScheduler):
    def __init__(self, optimizer, schedulers, milestones, last_epoch=-1):
        _require_plain(schedulers)
        if len(milestones) != len(schedulers) - 1:
            raise ValueError(f"{len(schedulers)} schedulers take {len(schedulers) - 1} milestones")
        self.optimizer, self._schedulers, self._milestones = optimizer, schedulers, milestones
        self.last_epoch = last_epoch
        self.step()

    def step(self):
        self.last_epoch += 1
        scheduler = self._schedulers[sum([start <= self.last_epoch for start in self._milestones])]
        if self.last_epoch in (0, *self._milestones):
            scheduler.last_epoch = -1
            for group in self._groups():
                group["lr"] = group["initial_lr"]
        scheduler.step()


__getattr__ = unmodelled(__name__)
