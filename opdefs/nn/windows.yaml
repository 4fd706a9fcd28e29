# What the ops over spatial dimensions share: their inputs, and the arithmetic of sliding windows.
helpers: |
  def per_axis(values, axes, what, least=None):
      """An argument with one number for each spatial axis; a lone number stands for all."""
      require_argument(len(values) in (1, axes), f"{what} must be one number or {axes}, not {list(values)}")
      if least is not None:
          require_at_least(values, least, what)
      return list(values) * (axes // len(values))

  def require_at_least(values, least, what):
      for value in values:
          require_argument(value >= least, f"{what} must be at least {least}, not {list(values)}")

  def require_length(values, length, what, raises=""):
      require_argument(len(values) == length, f"{what} must have {length} numbers, not {list(values)}",
                       raises=raises)

  def require_filled(tensor, first_dim):
      for dim in range(first_dim, tensor.ndim):
          require(tensor.shape[dim] > 0, f"dimension {dim} of {tensor} must not be empty")

  def require_feature_map(tensor, axes):
      """Channels and `axes` spatial dimensions, none empty, after an optional batch, which may be."""
      require_rank(tensor, (axes + 1, axes + 2))
      require_filled(tensor, tensor.ndim - axes - 1)

  def counts_as_zero(size):
      """A branch, for ops that treat empty inputs apart. A data-dependent size is required not to be 0."""
      if is_unbacked(size) and not known(size == 0):
          require(size > 0, f"the size {size} must not be 0")
      return bool(size == 0)

  def window_span(kernel, dilation):
      return dilation * (kernel - 1) + 1

  def window_count(size, kernel, stride, padding, dilation=1, ceil_mode=False):
      """How many windows fit along an axis; at least one must."""
      span = window_span(kernel, dilation)
      last_start = size + 2 * padding - span
      if ceil_mode:
          # The last window may hang over the end, but may not start in the padding.
          last_start = size + min(2 * padding - span + stride - 1, padding - 1)
      require(last_start >= 0,
              f"a window of {span} does not fit in a size of {size} with a padding of {padding}")
      return last_start // stride + 1

  def new_feature_map(like, sizes, dtype=None):
      """A new tensor with these last sizes, which is channels-last if `like` is."""
      return new_like(like, [*like.shape[:like.ndim - len(sizes)], *sizes], dtype, suggested_format(like))

  def require_not_in_format(tensor, format):
      require_argument(suggested_format(tensor) != format,
                       f"this op cannot read {tensor} as {format}; make it contiguous")

  def require_gradient(grad, result):
      require_shape(grad, result.shape, "the gradient")
      require_same_dtype(result, grad)

  def wanted_gradients(output_mask, *gradients):
      require_argument(len(output_mask) == len(gradients),
                       f"output_mask must have {len(gradients)} entries, not {output_mask}")
      return [gradient if wanted else None for wanted, gradient in zip(output_mask, gradients)]
