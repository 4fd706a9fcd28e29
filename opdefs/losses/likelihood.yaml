# Negative log-likelihood and cross entropy over classes, which lie along dimension 1, or 0 without a batch.
uses:
  linalg/matmul: [require_features]
  losses/reduction: [new_loss, reduction_number]

helpers: |
  def asked_to_flatten(input, target):
      """At other ranks the loss takes its operands as images, unless they are empty."""
      return input.ndim in (1, 2, 4) or (target.numel() > 0, input.shape[1] > 0)

  def class_count(scores):
      require_min_rank(scores, 1)
      return scores.shape[min(1, scores.ndim - 1)]

  def require_class_weight(weight, scores):
      if weight is not None:
          classes = class_count(scores)
          require(weight.shape == (classes,),
                  f"the weight {weight} must be a vector with one entry for each of {classes} classes")

  def require_class_indices(target, classes, ignore_index=None, raises=""):
      bounds = value_range(target)
      empty = target.numel() == 0
      require_argument(empty or classes > 0, f"the target {target} cannot name one of {classes} classes")
      for end in bounds or ():
          require_argument(empty or 0 <= end < classes or (ignore_index is not None and end == ignore_index),
                           f"the target holds {end}, but there are {classes} classes", raises=raises)

  def sample_shape(scores):
      return scores.shape[:1] + scores.shape[2:] if scores.ndim > 1 else ()

  def class_of_mismatch(scores, target):
      """PyTorch compares the batch sizes first, with an error of another class."""
      if scores.ndim > 1 and target.ndim and known(scores.shape[0] == target.shape[0]):
          return "RuntimeError"
      is_only_fault = scores.ndim == 2 and target.ndim == 1
      return "ValueError" if is_only_fault else "ValueError RuntimeError IndexError"

  def likelihood_loss(scores, target, weight, reduction, ignore_index, raises=""):
      classes, shape = class_count(scores), sample_shape(scores)
      if scores.ndim == 1 and target.ndim == 1:
          require(target.shape[0] == 1,
                  f"the input {scores} is one sample, but the target {target} has {target.shape[0]}",
                  raises="ValueError")
      else:
          require(target.shape == shape,
                  f"the input {scores} has {classes} classes in dimension {min(1, scores.ndim - 1)}, "
                  f"so the target must have the shape {list(shape)}, not {target}",
                  raises=raises or class_of_mismatch(scores, target))
      require_dtype(scores, FLOATS)
      dtypes = (torch.int64, torch.uint8) if scores.ndim <= 2 else (torch.int64,)
      require_dtype(target, dtypes, "a target of class indices")
      if weight is not None and scores.ndim > 2:
          require(weight.numel() == classes,
                  f"the weight {weight} must have one entry for each of {classes} classes")
      else:
          require_class_weight(weight, scores)
      require_same_dtype(scores, weight)
      require_class_indices(target, classes, ignore_index, raises="IndexError")
      return new_loss(scores, shape, reduction)

  def soft_target_loss(scores, target, weight, reduction, ignore_index):
      require(target.dtype in FLOATS,
              f"the target {target} has the shape of the input, "
              "so it holds probabilities and must be floating-point", "dtype-mismatch")
      require_argument(ignore_index < 0, f"a target of probabilities has no index {ignore_index} to ignore")
      require_min_rank(scores, 1)
      require_dtype(scores, FLOATS)
      require_class_weight(weight, scores)
      return new_like(
          scores, sample_shape(scores) if reduction == 0 else (), result_type(scores, target, weight)
      )

  def cross_entropy_in_parts(scores, target, weight, reduction, label_smoothing):
      dim = min(1, scores.ndim - 1)
      logs = scores.log_softmax(dim)
      smooths = is_comparable(label_smoothing) and label_smoothing > 0
      spread = None if weight is None else weight.view(-1, *[1] * (scores.ndim - dim - 1))
      if target.dtype.is_floating_point:
          losses = logs * (target * label_smoothing if smooths else target)
          losses = losses if weight is None else losses * spread
          return losses.sum() / 1 if reduction == 1 else losses
      losses = aten.nll_loss_nd(logs, target, weight, reduction)
      if not smooths:
          return losses
      even = (logs if weight is None else logs * spread).sum(dim)
      return losses + even.masked_fill(new_like(even, dtype=torch.bool), 0).sum()

ops:
  - schema: aten::cross_entropy_loss(Tensor self, Tensor target, Tensor? weight=None, int reduction=1,
      SymInt ignore_index=-100, float label_smoothing=0.0) -> Tensor
    composite: |
      return cross_entropy_in_parts(self, target, weight, reduction, label_smoothing)
    meta: |
      smooths = is_comparable(label_smoothing) and label_smoothing > 0
      require_argument(not smooths or label_smoothing <= 1,
                       f"label_smoothing must be at most 1, not {label_smoothing}")
      if self.ndim == target.ndim and (
          target.dtype.is_floating_point or self.ndim != 1 or self.shape == target.shape
      ):
          require(self.shape == target.shape,
                  f"for the input {self}, the target must be probabilities of that shape "
                  f"or class indices of the shape {list(sample_shape(self))}, not {target}",
                  raises="RuntimeError ValueError")
          return soft_target_loss(self, target, weight, reduction, ignore_index)
      if smooths:
          require_class_weight(weight, self)
          require(reduction != 0 or target.ndim < self.ndim,
                  f"the target of the one sample {self} must be 0-d, not {target}")
      return likelihood_loss(self, target, weight, reduction, ignore_index)
    examples:
      - aten.cross_entropy_loss(f32[n, c], i64[n], f32[c], 0) -> f32[n]
      - aten.cross_entropy_loss(f32[n, c], i64[n], None, 1, -100, 1.5) -> invalid-argument

  - schema: functional::cross_entropy(Tensor input, Tensor target, Tensor? weight=None,
      bool? size_average=None, SymInt ignore_index=-100, bool? reduce=None, str reduction="mean",
      float label_smoothing=0.0) -> Tensor
    python: [F.cross_entropy]
    composite: true
    untraceable: asks(same_sizes(input, target), input.ndim == target.ndim or asked_to_flatten(input, target))
    meta: |
      reduction = reduction_number(reduction, size_average, reduce)
      return aten.cross_entropy_loss(input, target, weight, reduction, ignore_index, label_smoothing)
    examples:
      - F.cross_entropy(f32[n, c], i64[m]) -> f32[()] if m == n
      - F.cross_entropy(bf16[b, c, s], i64[b, s], reduction="none") -> bf16[b, s]
      - F.cross_entropy(f16[n, c], f32[n, c], reduce=False) -> f32[n]
      - F.cross_entropy(f32[n, c], torch.arange(n)) -> f32[()] if n <= c
      - F.cross_entropy(f32[b, 128, 1000], i64[b, 128]) -> shape-mismatch
      - F.cross_entropy(f32[n, 10], i64[n, 1]) -> shape-mismatch
      - F.cross_entropy(f32[n, 10], i64[n], f32[9]) -> shape-mismatch
      - F.cross_entropy(f32[n, c], i32[n]) -> dtype-mismatch
      - F.cross_entropy(f32[n, c], i64[n, c]) -> dtype-mismatch
      - F.cross_entropy(f32[n, c], i64[n], reduction="max") -> invalid-argument

  - schema: functional::nll_loss(Tensor input, Tensor target, Tensor? weight=None, bool? size_average=None,
      SymInt ignore_index=-100, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.nll_loss]
    composite: true
    untraceable: |
      asks(weight is None or weight.numel() == input.shape[min(1, input.ndim - 1)],
           asked_to_flatten(input, target))
    meta: |
      return aten.nll_loss_nd(
          input, target, weight, reduction_number(reduction, size_average, reduce), ignore_index
      )
    examples:
      - F.nll_loss(f32[n, c, h, w], i64[n, h, w], reduction="none") -> f32[n, h, w]
      - F.nll_loss(f32[c], i64[()], reduction="none") -> f32[()]
      - F.nll_loss(f32[n, c], i64[n], f64[c]) -> dtype-mismatch

  - each:
      - {name: nll_loss, ranks: "(1, 2)", rest: ""}
      - {name: nll_loss2d, ranks: 4, rest: ", h, w"}
    schema: aten::${name}_forward(Tensor self, Tensor target, Tensor? weight, int reduction,
      SymInt ignore_index) -> (Tensor output, Tensor total_weight)
    out: {default: output}
    saves: self, target, weight, result[1]
    no_gradient: result[1]
    refuses_gradient: weight
    meta: |
      require_rank(self, $ranks)
      loss = likelihood_loss(self, target, weight, reduction, ignore_index, raises="RuntimeError")
      return loss, new_like(self, ())
    examples:
      - aten.${name}_forward(f32[n, c$rest], i64[n$rest], None, 0, -100) -> (f32[n$rest], f32[()])
      - aten.${name}_forward(f32[n, c, s], i64[n, s], None, 0, -100) -> shape-mismatch

  - each: [{name: nll_loss, rest: ""}, {name: nll_loss2d, rest: ", h, w"}]
    schema: aten::$name(Tensor self, Tensor target, Tensor? weight=None, int reduction=1,
      SymInt ignore_index=-100) -> Tensor
    out: true
    composite: true
    meta: |
      return aten.${name}_forward(self, target, weight, reduction, ignore_index)[0]
    examples:
      - aten.$name(f32[n, c$rest], i64[n$rest]) -> f32[()]
      - aten.$name(f32[2, c$rest], i64[3$rest]) -> shape-mismatch

  - schema: aten::nll_loss_nd(Tensor self, Tensor target, Tensor? weight=None, int reduction=1,
      SymInt ignore_index=-100) -> Tensor
    saves: (self, target) if self.ndim in (1, 2, 4) else (self.contiguous(), target.contiguous()), weight
    refuses_gradient: weight
    untraceable: asks(asked_to_flatten(self, target))
    meta: |
      return likelihood_loss(self, target, weight, reduction, ignore_index)
    examples:
      - aten.nll_loss_nd(f32[n, c, s], i64[n, s], None, 0) -> f32[n, s]
      - aten.nll_loss_nd(f32[n, c, s], u8[n, s]) -> dtype-mismatch

  - each: [{name: nll_loss, rest: ""}, {name: nll_loss2d, rest: ", h, w"}]
    schema: aten::${name}_backward(Tensor grad_output, Tensor self, Tensor target, Tensor? weight,
      int reduction, SymInt ignore_index, Tensor total_weight) -> Tensor
    out: {default: grad_input(grad_input)}
    saves: target, weight
    refuses_gradient: weight, total_weight
    raises: [RuntimeError, IndexError]
    meta: |
      loss = aten.$name(self, target, weight, reduction, ignore_index)
      if loss.ndim:
          require_shape(grad_output, loss.shape, "the gradient")
      else:
          require(grad_output.ndim <= 1 and grad_output.numel() == 1,
                  f"the gradient must be one number, not {grad_output}")
      require(total_weight.numel() == 1, f"total_weight must be one number, not {total_weight}")
      require_same_dtype(self, grad_output, total_weight)
      require(target.ndim < self.ndim or self.numel() == 1,
              f"the target of the one sample {self} must be 0-d, not {target}")
      if self.ndim == 4:
          require_contiguous(new_preserving(self), "the gradient, which lies in memory as the input does,")
      return new_like(self)
    examples:
      - aten.${name}_backward(f32[()], f32[n, c$rest], i64[n$rest], None, 1, -100, f32[()]) -> f32[n, c$rest]
      - aten.${name}_backward(f32[()], f32[n, c$rest], i64[n$rest], None, 0, -100, f32[()]) -> shape-mismatch

  - schema: functional::linear_cross_entropy(Tensor input, Tensor linear_weight, Tensor target,
      *, Tensor? linear_bias=None, Tensor? weight=None, str reduction="mean", SymInt? ignore_index=None,
      float label_smoothing=0.0, Any options=None) -> Tensor
    python: [F.linear_cross_entropy]
    composite: |
      logits = F.linear(input, linear_weight.flatten(0, -2)).view(input.shape[:-1] + linear_weight.shape[:-1])
      logits = logits if linear_bias is None else logits + linear_bias
      return cross_entropy_in_parts(logits, target, weight, reduction_number(reduction), label_smoothing)
    untraceable: |
      asks(input.shape[-1] == linear_weight.shape[-1])
      if target.dtype.is_floating_point:
          asks(same_sizes(input.shape[:-1], target.shape[:input.ndim - 1]))
      elif linear_weight.ndim not in (2, 4):
          asks(target.numel() > 0)
    meta: |
      require_rank(input, (1, 2))
      require_min_rank(linear_weight, 2, "linear_weight")
      outputs = linear_weight.shape[:-1]
      require(input.ndim == 2 or len(outputs) == 1,
              f"with linear_weight {linear_weight}, the input must be a batch, not {input}")
      require_features(input, linear_weight, linear_weight.shape[-1])
      if linear_bias is not None:
          require_shape(linear_bias, outputs, "linear_bias")
      require_same_dtype(input, linear_weight, linear_bias)
      logits = new_like(input, input.shape[:-1] + outputs)
      if ignore_index is None:
          ignore_index = -100
      else:
          require_argument(not target.dtype.is_floating_point,
                           "a target of probabilities has no index to ignore")
      return aten.cross_entropy_loss(
          logits, target, weight, reduction_number(reduction), ignore_index, label_smoothing
      )
    examples:
      - F.linear_cross_entropy(f32[n, k], f32[c, k], i64[n], linear_bias=f32[c]) -> f32[()]
      - F.linear_cross_entropy(f32[n, k], f32[c, s, k], i64[n, s], reduction="none") -> f32[n, s]
      - F.linear_cross_entropy(f32[b, n, k], f32[c, k], i64[b, n]) -> shape-mismatch
