# Checks of arguments that are numbers, which may be symbolic or depend on data.
helpers: |
  LARGEST_FLOAT = {
      torch.float16: 65504.0,
      torch.bfloat16: 3.3895313892515355e38,
      torch.float32: 3.4028234663852886e38,
  }

  def is_constant(number):
      return not isinstance(number, (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool))

  def is_comparable(number):
      """Whether a rule can put a condition on a number argument: a computed float may depend on data."""
      if isinstance(number, torch.SymFloat):
          return typical(number) is not None
      return not isinstance(number, (torch.Tensor, complex))

  def require_not_below(number, least, what):
      if is_comparable(number) and is_comparable(least):
          require_argument(number >= least, f"{what} must be at least {least}, not {number}")

  def require_above(number, limit, what):
      if is_comparable(number):
          require_argument(number > limit, f"{what} must be above {limit}, not {number}")

  def require_probability(p, what="a probability", raises=""):
      require_argument(not is_comparable(p) or 0 <= p <= 1, f"{what} must be from 0 to 1, not {p}",
                       raises=raises)

  def require_fits(number, dtype, what="the value"):
      """Kernels refuse a number that overflows their dtype. Sizes are taken to fit in 32 bits."""
      if number is None or dtype == torch.bool:
          return
      if isinstance(number, complex):
          require(dtype.is_complex or number.imag == 0,
                  f"{what} {number} cannot be stored as {dtype}", "dtype-mismatch")
          fits = True
      elif isinstance(number, (torch.Tensor, torch.SymFloat)):
          fits = True
      elif isinstance(number, torch.SymInt) and dtype.itemsize >= 4:
          fits = True
      elif dtype.is_integer:
          low, high = dtype.integer_limits
          low = -high if low == 0 and isinstance(number, int) else low  # negative ints wrap around
          fits = (number >= low) & (number <= high)
      else:
          largest = LARGEST_FLOAT.get(dtype.to_real())
          endless = is_constant(number) and not math.isfinite(number)
          fits = (
              largest is None
              or endless
              or (not is_constant(number) and largest > 1e9)
              or abs(number) <= int(largest)
          )
      require_argument(fits, f"{what} {number} is out of the range of {dtype}")
