# How a loss is reduced. ATen numbers the choices; `torch.nn.functional` names them.
helpers: |
  LOSS_REDUCTIONS = ("none", "mean", "sum")

  def reduction_number(reduction, size_average=None, reduce=None):
      """The deprecated `size_average` and `reduce` win over `reduction`."""
      if size_average is not None or reduce is not None:
          reduction = "none" if reduce is False else "sum" if size_average is False else "mean"
      if reduction == "elementwise_mean":
          reduction = "mean"
      require_choice(reduction, LOSS_REDUCTIONS, "reduction")
      return LOSS_REDUCTIONS.index(reduction)

  def new_loss(like, shape, reduction):
      """For kernels that reduce as they go: contiguous losses of that shape, or one number."""
      return new_like(like, shape if reduction == 0 else ())

  def reduced_loss(losses, reduction):
      """For losses made of pointwise ops, which keep their strides if they are not reduced."""
      return losses.mean() if reduction == 1 else losses.sum() if reduction == 2 else losses

  def require_positive_option(number, what):
      require(not is_comparable(number) or number > 0, f"{what} must be positive, not {number}", "invalid-argument")
