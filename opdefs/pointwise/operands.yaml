# What pointwise rules share: promoting operands, checking numbers, and computing on known values.
helpers: |
  BITS = BOOL + INTEGERS
  ORDERED = BOOL + REALS
  LARGEST_FLOAT = {torch.float16: 65504.0, torch.bfloat16: 3.3895313892515355e38, torch.float32: 3.4028234663852886e38}

  def pointwise(operands, dtypes=ALL_DTYPES, to_float=False, result=None, on_gpu=()):
      """The result of an op that computes in its operands' common dtype, which must be one of `dtypes`."""
      dtype = result_type(*operands)
      if to_float:
          dtype = float_type(dtype)
      made = elementwise(operands, result or dtype, dtype)
      if dtype not in dtypes:
          require_kernel(dtype, made.device, dtypes, "the input" if len(operands) == 1 else "the operands", on_gpu)
      return made

  def pointwise_with(operands, numbers, dtypes=FLOATS):
      """The same for an op whose `numbers` take no part in promotion. Kernels for halves hold them as float32."""
      result = pointwise(operands, dtypes)
      for number in numbers:
          require_fits(number, torch.float32 if result.dtype in HALVES else result.dtype)
      return result

  def updated(self, result, *others):
      """An in-place op that cannot be derived, since its overloads or checks differ from the plain op's."""
      return inplace_form(self, result, [other for other in others if is_tensor(other)])

  def is_constant(number):
      return not isinstance(number, (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool))

  def is_comparable(number):
      """Whether a rule can put a condition on a number argument: a computed float may depend on data."""
      if isinstance(number, torch.SymFloat):
          return typical(number) is not None
      return not isinstance(number, (torch.Tensor, complex))

  def require_not_below(number, least, what):
      if is_comparable(number) and is_comparable(least):
          require(number >= least, f"{what} must be at least {least}, not {number}", "invalid-argument")

  def require_probability(p):
      require(not is_comparable(p) or 0 <= p <= 1, f"a probability must be from 0 to 1, not {p}", "invalid-argument")

  def require_fits(number, dtype, what="the value"):
      """Kernels refuse a number that overflows their dtype. Sizes are taken to fit in 32 bits."""
      if number is None or dtype == torch.bool:
          return
      if isinstance(number, complex):
          require(dtype.is_complex or number.imag == 0, f"{what} {number} cannot be stored as {dtype}", "dtype-mismatch")
          fits = True
      elif isinstance(number, (torch.Tensor, torch.SymFloat)) or (isinstance(number, torch.SymInt) and dtype.itemsize >= 4):
          fits = True
      elif dtype.is_integer:
          low, high = dtype.integer_limits
          low = -high if low == 0 and isinstance(number, int) else low  # negative ints wrap around
          fits = (number >= low) & (number <= high)
      else:
          largest = LARGEST_FLOAT.get(dtype.to_real())
          endless = is_constant(number) and not math.isfinite(number)
          fits = largest is None or endless or (not is_constant(number) and largest > 1e9) or abs(number) <= int(largest)
      require(fits, f"{what} {number} is out of the range of {dtype}", "invalid-argument")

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
