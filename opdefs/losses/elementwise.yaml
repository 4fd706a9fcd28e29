# Losses that compare each element of the input with one of the target.
uses:
  losses/reduction: [LOSS_REDUCTIONS, reduced_loss, reduction_number]

helpers: |
  def regression_loss(input, target, reduction):
      dtype = result_type(input, target)
      require_kernel(dtype, input.device, FLOATS)
      return reduced_loss(elementwise([input, target], dtype, dtype), reduction)

  def require_loss_factor(factor, losses, what):
      """`factor` is multiplied into the losses in place."""
      if factor is not None:
          require(can_cast(factor.dtype, losses.dtype),
                  f"{what} {factor} cannot scale {losses.dtype} losses", "dtype-mismatch")
          require_expandable(factor, losses.shape)

  def weighted_loss(loss, input, target, weight, reduction, *options):
      """What `F` makes of an ATen loss: it broadcasts first, and can weight each element."""
      if weight is None:
          return loss(*torch.broadcast_tensors(input, target), reduction, *options)
      require_shape(weight, input.shape, "the weight", raises="ValueError")
      return reduced_loss(loss(*torch.broadcast_tensors(input, target), 0, *options) * weight, reduction)

  def squared_errors(input, target, reduction):
      """Unlike the kernel of `mse_loss`, this takes integers and complex numbers."""
      return reduced_loss((input - target) ** 2, reduction)

  def require_matching_target(input, target):
      require(input.shape == target.shape, f"the target {target} must have the shape of the input {input}",
              raises="ValueError")

  def gaussian_formula(lacks_a_dim, full, eps, reduction):
      losses = f"(v.log() + (<input> - <target>) ** 2 / v) / 2{' + 0.9189385' * full}"  # log(2 pi) / 2
      variance = f"<var>{'[..., None]' * lacks_a_dim}.clamp(min={eps})"
      return f"(lambda v: {losses})({variance})" + f".{reduction}()" * (reduction != "none")

ops:
  - schema: aten::mse_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
    out: true
    saves: self, target
    meta: |
      return regression_loss(self, target, reduction)
    examples:
      - aten.mse_loss(f32[a, b], i64[b], 0) -> f32[a, b]
      - aten.mse_loss(f32[a], f32[a], -1) -> invalid-argument
      - aten.mse_loss(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::smooth_l1_loss(Tensor self, Tensor target, int reduction=1, float beta=1.0) -> Tensor
    out: true
    saves: self, target
    meta: |
      require_not_below(beta, 0, "beta")
      return regression_loss(self, target, reduction)
    examples:
      - aten.smooth_l1_loss(f16[a, b], f32[b], 0) -> f32[a, b]
      - aten.smooth_l1_loss(c64[a], c64[a]) -> dtype-mismatch

  - schema: aten::l1_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
    composite: true
    meta: |
      return reduced_loss((self - target).abs(), reduction)
    examples:
      - aten.l1_loss(c64[a, b], c64[b], 0) -> f32[a, b]
      - aten.l1_loss(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::huber_loss(Tensor self, Tensor target, int reduction=1, float delta=1.0) -> Tensor
    out: true
    saves: self, target
    no_derivative: None if self.dtype == target.dtype else (self, target, "for operands of two dtypes")
    meta: |
      require_above(delta, 0, "delta")
      require_dtype(self, INEXACT)
      losses = regression_loss(self, target, 0)
      return reduced_loss(
          new_preserving(self if known(self.shape == losses.shape) else losses, self.dtype), reduction
      )
    examples:
      - aten.huber_loss(f16[a, b], f32[b], 0) -> f16[a, b]
      - aten.huber_loss(f32[a], f32[a], 1, 0.0) -> invalid-argument

  - each: [{name: mse_loss, weighted: squared_errors}, {name: l1_loss, weighted: aten.l1_loss}]
    schema: functional::$name(Tensor input, Tensor target, bool? size_average=None, bool? reduce=None,
      str reduction="mean", Tensor? weight=None) -> Tensor
    python: [F.$name]
    composite: true
    untraceable: asks(same_sizes(input.shape[:target.ndim], target.shape[:input.ndim]))
    meta: |
      loss = aten.$name if weight is None else $weighted
      return weighted_loss(loss, input, target, weight, reduction_number(reduction, size_average, reduce))
    examples:
      - F.$name(f32[a, b], f32[a, b]) -> f32[()]
      - F.$name(f32[n, 1], f32[n], reduction="none") -> f32[n, n]
      - F.$name(f32[a, 3], f32[a, 4]) -> shape-mismatch
      - F.$name(f32[a, 3], f32[a, 3], weight=f32[3]) -> shape-mismatch

  - schema: functional::smooth_l1_loss(Tensor input, Tensor target, bool? size_average=None,
      bool? reduce=None, str reduction="mean", float beta=1.0) -> Tensor
    python: [F.smooth_l1_loss]
    composite: true
    untraceable: asks(same_sizes(input.shape[:target.ndim], target.shape[:input.ndim]))
    meta: |
      reduction = reduction_number(reduction, size_average, reduce)
      if known(beta == 0):
          return weighted_loss(aten.l1_loss, input, target, None, reduction)
      return weighted_loss(aten.smooth_l1_loss, input, target, None, reduction, beta)
    examples:
      - F.smooth_l1_loss(f32[a, 4], f64[4], reduction="none") -> f64[a, 4]
      - F.smooth_l1_loss(f32[a], f32[a], beta=-1.0) -> invalid-argument

  - schema: functional::huber_loss(Tensor input, Tensor target, str reduction="mean", float delta=1.0,
      Tensor? weight=None) -> Tensor
    python: [F.huber_loss]
    composite: true
    untraceable: asks(same_sizes(input.shape[:target.ndim], target.shape[:input.ndim]))
    meta: |
      return weighted_loss(aten.huber_loss, input, target, weight, reduction_number(reduction), delta)
    examples:
      - F.huber_loss(f32[a, b], f32[b], "none", weight=f64[a, b]) -> f64[a, b]
      - F.huber_loss(i64[a], f32[a]) -> dtype-mismatch

  - schema: aten::soft_margin_loss(Tensor self, Tensor target, int reduction=1) -> Tensor
    out: true
    saves: self, target
    refuses_gradient: target
    meta: |
      require_dtype(self, INEXACT)
      losses = elementwise([self], self.dtype)
      require_loss_factor(target, losses, "the target")
      return reduced_loss(losses, reduction)
    examples:
      - aten.soft_margin_loss(f32[a, b], i64[b], 0) -> f32[a, b]
      - aten.soft_margin_loss(f32[b], f32[a, b]) -> shape-mismatch

  - schema: functional::soft_margin_loss(Tensor input, Tensor target, bool? size_average=None,
      bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.soft_margin_loss]
    composite: true
    meta: |
      return aten.soft_margin_loss(input, target, reduction_number(reduction, size_average, reduce))
    examples:
      - F.soft_margin_loss(f32[a, b], f32[a, b]) -> f32[()]
      - F.soft_margin_loss(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::binary_cross_entropy(Tensor self, Tensor target, Tensor? weight=None,
      int reduction=1) -> Tensor
    out: true
    saves: self, target, weight
    refuses_gradient: weight
    meta: |
      require_dtype(self, FLOATS)
      require_same_dtype(self, target)
      if not known(self.shape == target.shape):
          require_expandable(target.squeeze(), self.squeeze().shape)
      require_loss_factor(weight, self, "the weight")
      return reduced_loss(new_preserving(self), reduction)
    examples:
      - aten.binary_cross_entropy(f32[4, 1], f32[4], None, 0) -> f32[4, 1]
      - aten.binary_cross_entropy(f32[a], i64[a]) -> dtype-mismatch

  - schema: functional::binary_cross_entropy(Tensor input, Tensor target, Tensor? weight=None,
      bool? size_average=None, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.binary_cross_entropy]
    composite: true
    untraceable: asks(same_sizes(input, target))
    meta: |
      require_matching_target(input, target)
      return aten.binary_cross_entropy(
          input, target, weight, reduction_number(reduction, size_average, reduce)
      )
    examples:
      - F.binary_cross_entropy(f32[a, b], f32[a, b], f32[b], reduction="none") -> f32[a, b]
      - F.binary_cross_entropy(f32[n, 1], f32[n]) -> shape-mismatch

  - schema: aten::binary_cross_entropy_with_logits(Tensor self, Tensor target, Tensor? weight=None,
      Tensor? pos_weight=None, int reduction=1) -> Tensor
    out: true
    saves: self, target, weight, pos_weight
    refuses_gradient: weight, pos_weight
    meta: |
      require_dtype(self, FLOATS)
      require_dtype(target, INEXACT, "the target")
      losses = elementwise([target], target.dtype)
      require_loss_factor(self, losses, "the input")
      require_loss_factor(weight, losses, "the weight")
      if pos_weight is not None:
          require_dtype(pos_weight, REALS, "pos_weight")
          require_loss_factor(pos_weight, self, "pos_weight")
          require_loss_factor(target, self, "the target")
      return reduced_loss(losses, reduction)
    examples:
      - aten.binary_cross_entropy_with_logits(f16[a, b], f32[a, b], None, f32[b], 0) -> f32[a, b]
      - aten.binary_cross_entropy_with_logits(f32[a, 3], f32[a, 3], f32[4]) -> shape-mismatch

  - schema: functional::binary_cross_entropy_with_logits(Tensor input, Tensor target, Tensor? weight=None,
      bool? size_average=None, bool? reduce=None, str reduction="mean", Tensor? pos_weight=None) -> Tensor
    python: [F.binary_cross_entropy_with_logits]
    composite: true
    untraceable: asks(same_sizes(input, target))
    meta: |
      require_matching_target(input, target)
      reduction = reduction_number(reduction, size_average, reduce)
      return aten.binary_cross_entropy_with_logits(input, target, weight, pos_weight, reduction)
    examples:
      - F.binary_cross_entropy_with_logits(f32[a, b], f32[a, b], pos_weight=f32[b]) -> f32[()]
      - F.binary_cross_entropy_with_logits(f32[n, 1], f32[n]) -> shape-mismatch
      - F.binary_cross_entropy_with_logits(f32[n], i64[n]) -> dtype-mismatch

  - schema: aten::kl_div(Tensor self, Tensor target, int reduction=1, *, bool log_target=False) -> Tensor
    composite: |
      return target.exp() * (target - self) if log_target else target.xlogy(target) - target * self
    meta: |
      require_dtype(self, FLOATS)
      require_dtype(target, FLOATS, "the target")
      return reduced_loss(target.exp() * (target - self), reduction)
    examples:
      - aten.kl_div(f16[a, b], f32[b], 0) -> f32[a, b]
      - aten.kl_div(f32[a], i64[a]) -> dtype-mismatch

  - schema: functional::kl_div(Tensor input, Tensor target, bool? size_average=None, bool? reduce=None,
      str reduction="mean", bool log_target=False) -> Tensor
    python: [F.kl_div]
    composite: |
      losses = aten.kl_div(input, target, 0, log_target=log_target)
      return losses.sum() / input.shape[0] if reduction == "batchmean" and input.ndim else losses
    meta: |
      reduction = "sum" if reduction == "batchmean" else reduction
      return aten.kl_div(input, target, reduction_number(reduction, size_average, reduce))
    examples:
      - F.kl_div(f32[a, b], f32[a, b], reduction="batchmean") -> f32[()]
      - F.kl_div(f32[a, 3], f32[a, 4]) -> shape-mismatch

  - schema: aten::poisson_nll_loss(Tensor input, Tensor target, bool log_input, bool full, float eps,
      int reduction) -> Tensor
    python: [torch.poisson_nll_loss]
    composite: |
      losses = input.exp() - target * input if log_input else input - target * (input + eps).log()
      if full:
          stirling = target * target.log() - target + (2 * math.pi * target).log() / 2
          return losses + stirling.masked_fill(target <= 1, 0)
      return losses
    meta: |
      losses = input.exp() - target * input if log_input else input - target * input.log()
      if full:
          require_dtype(target, REALS, "with `full`, the target")
      return reduced_loss(losses, reduction)
    examples:
      - torch.poisson_nll_loss(i64[a, b], i64[b], True, False, 1e-8, 0) -> f32[a, b]
      - torch.poisson_nll_loss(f32[a], c64[a], True, True, 1e-8, 0) -> dtype-mismatch

  - schema: functional::poisson_nll_loss(Tensor input, Tensor target, bool log_input=True, bool full=False,
      bool? size_average=None, float eps=1e-08, bool? reduce=None, str reduction="mean") -> Tensor
    python: [F.poisson_nll_loss]
    composite: true
    meta: |
      return aten.poisson_nll_loss(
          input, target, log_input, full, eps, reduction_number(reduction, size_average, reduce)
      )
    examples:
      - F.poisson_nll_loss(f32[a, b], f32[a, b], log_input=False) -> f32[()]
      - F.poisson_nll_loss(f32[3], f32[4]) -> shape-mismatch

  - schema: functional::gaussian_nll_loss(Tensor input, Tensor target, Tensor var, bool full=False,
      float eps=1e-06, str reduction="mean") -> Tensor
    python: [F.gaussian_nll_loss]
    scalars: true
    composite: |
      var = var.clone() if is_tensor(var) else new_like(input)
      var = var.unsqueeze(-1) if var.ndim < input.ndim else var
      return (var.log() + (input - target) ** 2 / var) / 2
    untraceable: |
      if is_tensor(var):
          refuse("it branches on whether `var` has a negative element",
                 gaussian_formula(var.ndim < input.ndim, full, eps, reduction))
    meta: |
      require_choice(reduction, LOSS_REDUCTIONS, "reduction", raises="ValueError")
      if not is_tensor(var):
          require_argument(isinstance(var, float) and var >= 0,
                           f"var must be a tensor or a float of at least 0, not {var}", raises="ValueError")
          var = elementwise([input], float_type(input.dtype))
      require_dtype(var, FLOATS, "var")
      if var.ndim == input.ndim - 1:
          require_shape(var, input.shape[:-1], f"for the input {input}, var", raises="ValueError")
          var = var.unsqueeze(-1)
      require_rank(var, input.ndim, f"for the input {input}, var", raises="ValueError")
      ones = (dim for dim in range(var.ndim) if hinted(var.shape[dim] == 1))
      shared = next((dim for dim in ones if not hinted(input.shape[dim] == 1)), None)
      require(
          var.shape == input.shape or (shared is not None and var.shape == replaced(input.shape, shared, 1)),
          f"var {var} must have the shape of the input {input}, but for one dimension of size 1",
          raises="ValueError"
      )
      return reduced_loss(new_preserving(var) + (input - target) / var, LOSS_REDUCTIONS.index(reduction))
    examples:
      - F.gaussian_nll_loss(f32[a, b], f32[b], f32[a], reduction="none") -> f32[a, b]
      - F.gaussian_nll_loss(f32[a, b], f32[a, b], f64[1, b]) -> f64[()]
      - F.gaussian_nll_loss(f32[a, b], f32[a, b], 0.5) -> f32[()]
      - F.gaussian_nll_loss(f32[a], f32[a], i64[a]) -> dtype-mismatch
      - F.gaussian_nll_loss(f32[2, 3], f32[2, 3], f32[1, 1]) -> shape-mismatch

  - each:
      - {name: mse_loss, options: "", given: ""}
      - {name: smooth_l1_loss, options: ", float beta", given: ", 1.0"}
    schema: aten::${name}_backward(Tensor grad_output, Tensor self, Tensor target,
      int reduction$options) -> Tensor
    out: {default: grad_input(grad_input)}
    saves: grad_output, self, target
    meta: |
      require_dtype(self, REALS)
      require_castable(result_type(self, target, grad_output), self.dtype)
      require(self.dtype in FLOATS or reduction != 1 or self.numel() > 0,
              f"{self} has no mean", "dtype-mismatch")
      gradient = elementwise([self, target, grad_output], self.dtype)
      return new_like(self) if known(gradient.shape == self.shape) else gradient
    examples:
      - aten.${name}_backward(f32[()], f32[a, b], f32[b], 1$given) -> f32[a, b]
      - aten.${name}_backward(f32[()], f32[a, 3], f32[4], 1$given) -> shape-mismatch

  - schema: aten::huber_loss_backward(Tensor grad_output, Tensor self, Tensor target, int reduction,
      float delta) -> Tensor
    out: {default: out(grad_input)}
    saves: grad_output, self, target
    meta: |
      require_dtype(self, FLOATS)
      require_same_dtype(self, target, grad_output)
      return aten.mse_loss_backward(grad_output, self, target, reduction)
    examples:
      - aten.huber_loss_backward(f32[()], f32[a, b], f32[b], 1, 1.0) -> f32[a, b]
      - aten.huber_loss_backward(f64[()], f32[a, b], f32[b], 1, 1.0) -> dtype-mismatch

  - schema: aten::soft_margin_loss_backward(Tensor grad_output, Tensor self, Tensor target,
      int reduction) -> Tensor
    out: {default: grad_input(grad_input)}
    saves: grad_output, self, target
    refuses_gradient: target
    meta: |
      require_dtype(self, INEXACT)
      require_castable(target.dtype, self.dtype)
      gradient = elementwise([target, -target * self], self.dtype)
      require_loss_factor(grad_output, gradient, "the gradient")
      return gradient
    examples:
      - aten.soft_margin_loss_backward(f32[()], f32[a, b], i64[b], 1) -> f32[a, b]
      - aten.soft_margin_loss_backward(f32[3], f32[1], f32[1], 0) -> shape-mismatch

  - schema: aten::binary_cross_entropy_backward(Tensor grad_output, Tensor self, Tensor target,
      Tensor? weight=None, int reduction=1) -> Tensor
    out: {default: grad_input(grad_input)}
    saves: grad_output, self, target, weight
    refuses_gradient: weight
    meta: |
      require_same_dtype(self, grad_output)
      require_expandable(grad_output, self.shape)
      return aten.binary_cross_entropy(self, target, weight, 0)
    examples:
      - aten.binary_cross_entropy_backward(f32[()], f32[a, b], f32[a, b]) -> f32[a, b]
      - aten.binary_cross_entropy_backward(f64[()], f32[a, b], f32[a, b]) -> dtype-mismatch
