# What pointwise rules share: promoting operands, and computing on known values.
helpers: |
  BITS = BOOL + INTEGERS
  ORDERED = BOOL + REALS

  def pointwise(operands, dtypes=ALL_DTYPES, to_float=False, result=None, on_gpu=()):
      """The result of an op that computes in its operands' common dtype, which must be one of `dtypes`."""
      dtype = result_type(*operands)
      if to_float:
          dtype = float_type(dtype)
      made = elementwise(operands, result or dtype, dtype)
      if dtype not in dtypes:
          require_kernel(
              dtype, made.device, dtypes, "the input" if len(operands) == 1 else "the operands", on_gpu
          )
      return made

  def pointwise_with(operands, numbers, dtypes=FLOATS):
      """The same with `numbers` that take no part in promotion. Kernels for halves hold them as float32."""
      result = pointwise(operands, dtypes)
      for number in numbers:
          require_fits(number, torch.float32 if result.dtype in HALVES else result.dtype)
      return result

  def updated(self, result, *others):
      """An in-place op that cannot be derived, since its overloads or checks differ from the plain op's."""
      return inplace_form(self, result, [other for other in others if is_tensor(other)])

  def stored_as(values, dtype):
      """Numbers after a trip through `dtype`, or None where that is not known."""
      return known_values(with_values(make_tensor([len(values)], dtype, default_device()), values))

  def broadcast_values(operand, shape, dtype):
      if not is_tensor(operand):
          values = stored_as([operand], dtype)
          return values and values * math.prod(shape)
      values = known_values(make_view(operand, shape, expanded_strides(operand, shape)))
      return values if values is None or operand.dtype == dtype else stored_as(values, dtype)

  def is_worth_computing(count, dtype):
      """Tables of indices are checked, but long runs of floats are weights that nobody reads back."""
      return count <= (128 if dtype.is_floating_point else 1024)

  def computed(result, function, operands, dtype=None):
      """Gives `result` its values if those of all operands are known. They are first cast to `dtype`."""
      count, dtype = result.numel(), dtype or result.dtype
      if not is_constant(count) or not is_worth_computing(count, result.dtype) or dtype in HALVES:
          return result
      for operand in operands:
          if is_tensor(operand) and not known_values(operand):
              return result
      columns = [broadcast_values(operand, result.shape, dtype) for operand in operands]
      if not all(columns):
          return result
      return with_values(result, [function(*row) for row in zip(*columns)])

  def with_operation(result, source, operator, number):
      """Where no tracer runs, what is read from `result` agrees with what is read from `source`."""
      is_plain = is_eager() and is_tensor(source) and isinstance(number, int) and not isinstance(number, bool)
      if is_plain and source.dtype == torch.int64 and value_range(source) is None:
          return with_derived(result, source, operator, number)
      return result

  def with_monotonic_range(result, function, source):
      """Carries the least and greatest value of `source` through a function that never decreases."""
      bounds = value_range(source) if is_tensor(source) else None
      return with_range(result, bounds and [function(bound) for bound in bounds])

  def uniform_value(operand):
      """The integer that an operand is, or that all its elements are; else None."""
      if not is_tensor(operand):
          return operand if isinstance(operand, int) and not isinstance(operand, bool) else None
      bounds = value_range(operand)
      return bounds[0] if bounds is not None and known(bounds[0] == bounds[1]) else None
