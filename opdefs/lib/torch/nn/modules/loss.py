"""Losses."""

import math

import torch
import torch.nn.functional as F
from torch.nn.modules.stateless import Stateless

_LEGACY = {"size_average": None, "reduce": None, "reduction": "mean"}
_WEIGHTED = {"weight": None, **_LEGACY}
_CLASSES = {"weight": None, "size_average": None, "ignore_index": -100, "reduce": None, "reduction": "mean"}


class _Loss(Stateless, **_LEGACY):
    _operands = ("input", "target")

    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        # The two flags of early releases overrule the reduction.
        averages, reduces = [self.__dict__.pop(name, None) for name in ("size_average", "reduce")]
        if averages is not None or reduces is not None:
            self.reduction = "none" if reduces is False else "sum" if averages is False else "mean"

    def _keep(self, name, value):
        if name in ("weight", "pos_weight"):
            self.register_buffer(name, value)
        else:
            super()._keep(name, value)

    def forward(self, *args, **kwargs):
        if len(args) + len(kwargs) != len(self._operands):
            raise TypeError(f"{type(self).__name__} takes the arguments {', '.join(self._operands)}")
        names = [name for name in self._options if name not in ("size_average", "reduce")]
        return getattr(F, self._function)(*args, **kwargs, **{name: getattr(self, name) for name in names})


class _PairLoss(_Loss):
    _operands = ("input1", "input2", "target")


class _TripletLoss(_Loss):
    _operands = ("anchor", "positive", "negative")


class CTCLoss(_Loss, calls="ctc_loss", blank=0, reduction="mean", zero_infinity=False):
    _operands = ("log_probs", "targets", "input_lengths", "target_lengths")


class GaussianNLLLoss(_Loss, calls="gaussian_nll_loss", full=False, eps=1e-6, reduction="mean"):
    _operands = ("input", "target", "var")


class LinearCrossEntropyLoss(
    _Loss, weight=None, reduction="mean", ignore_index=None, label_smoothing=0.0, options=None
):
    def __init__(
        self, in_features, num_classes, *, out_features=(), bias=False, device=None, dtype=None, **options
    ):
        super().__init__(**options)
        self.num_classes, self.out_features = num_classes, out_features
        self.linear = torch.nn.Linear(
            in_features, math.prod([num_classes, *out_features]), bias, device, dtype
        )

    def forward(self, input, target):
        outputs, linear = [self.num_classes, *self.out_features], self.linear
        bias = None if linear.bias is None else linear.bias.view(outputs)
        options = {name: getattr(self, name) for name in self._options}
        weight = linear.weight.view(*outputs, linear.in_features)
        return F.linear_cross_entropy(input, weight, target, linear_bias=bias, **options)


# fmt: off
class _WeightedLoss(_Loss, **_WEIGHTED): ...
class L1Loss(_Loss, calls="l1_loss"): ...
class MSELoss(_Loss, calls="mse_loss"): ...
class SmoothL1Loss(_Loss, calls="smooth_l1_loss", **_LEGACY, beta=1.0): ...
class HuberLoss(_Loss, calls="huber_loss", reduction="mean", delta=1.0): ...
class CrossEntropyLoss(_WeightedLoss, calls="cross_entropy", **_CLASSES, label_smoothing=0.0): ...
class NLLLoss(_WeightedLoss, calls="nll_loss", **_CLASSES): ...
class NLLLoss2d(NLLLoss): ...
class BCELoss(_WeightedLoss, calls="binary_cross_entropy"): ...
class BCEWithLogitsLoss(_Loss, calls="binary_cross_entropy_with_logits", **_WEIGHTED, pos_weight=None): ...
class KLDivLoss(_Loss, calls="kl_div", **_LEGACY, log_target=False): ...
class SoftMarginLoss(_Loss, calls="soft_margin_loss"): ...
class MarginRankingLoss(_PairLoss, calls="margin_ranking_loss", margin=0.0, **_LEGACY): ...
class HingeEmbeddingLoss(_Loss, calls="hinge_embedding_loss", margin=1.0, **_LEGACY): ...
class CosineEmbeddingLoss(_PairLoss, calls="cosine_embedding_loss", margin=0.0, **_LEGACY): ...
class MultiMarginLoss(_WeightedLoss, calls="multi_margin_loss", p=1, margin=1.0, **_WEIGHTED): ...
class MultiLabelMarginLoss(_Loss, calls="multilabel_margin_loss"): ...
class MultiLabelSoftMarginLoss(_WeightedLoss, calls="multilabel_soft_margin_loss"): ...
class TripletMarginLoss(
    _TripletLoss, calls="triplet_margin_loss", margin=1.0, p=2.0, eps=1e-6, swap=False, **_LEGACY
): ...
# fmt: on


class PoissonNLLLoss(
    _Loss, calls="poisson_nll_loss", log_input=True, full=False, size_average=None, eps=1e-8, reduce=None,
    reduction="mean",
):  # fmt: skip
    def forward(self, log_input, target):
        return super().forward(log_input, target)


class TripletMarginWithDistanceLoss(
    _TripletLoss, calls="triplet_margin_with_distance_loss", distance_function=None, margin=1.0, swap=False,
    reduction="mean",
):  # fmt: skip
    def __init__(self, *, distance_function=None, **options):
        super().__init__(**options)
        self.distance_function = distance_function or torch.nn.PairwiseDistance()
