# Evenly spaced values.
uses:
  factories/filled: [created]
  pointwise/operands: [is_worth_computing, stored_as]

helpers: |
  def whole_if_possible(number):
      is_whole = isinstance(number, (bool, float)) and is_constant(number) and number == int(number)
      return int(number) if is_whole else number

  def require_span(start, end, step):
      for number in (start, end, step):
          finite = not isinstance(number, complex) and (not is_constant(number) or math.isfinite(number))
          require_argument(finite, f"a range needs finite real numbers, not {number}")
      if is_constant(start) and is_constant(end) and is_constant(step):
          require_direction(start, end, step)  # before an integer dtype truncates them

  def require_direction(start, end, step):
      require_argument(step != 0, f"the step from {start} to {end} must not be 0")
      require_argument((step > 0 and end >= start) or (step < 0 and end <= start),
                       f"steps of {step} do not lead from {start} to {end}")

  def count_steps(start, end, step):
      """How many of `start`, `start + step`, ... lie before `end`."""
      if all(isinstance(number, int) for number in (start, end, step)):
          require_direction(start, end, step)
          return ceil_div(end - start, step) if step > 0 else ceil_div(start - end, -step)
      count = math.ceil((end - start) / step)
      if not is_unbacked(count):
          require_direction(start, end, step)
      return count

  def with_steps(result, start, step):
      if result.dtype in INDICES and isinstance(start, int) and isinstance(step, int):
          return with_progression(result, start, step)
      count = result.shape[0]
      whole = all(isinstance(number, int) and is_constant(number) for number in (count, start, step))
      if whole and is_worth_computing(count, result.dtype):
          with_values(result, [start + n * step for n in range(count)])
      return result

  def spaced(start, end, steps, dtype, layout, device):
      """A vector of `steps` elements between two numbers or 0-d tensors."""
      require_not_below(steps, 0, "steps")
      needs_complex = result_type(start, end).is_complex
      result = created([steps], dtype or result_type(1j if needs_complex else 1.0), layout, device)
      require(result.dtype.is_complex or not needs_complex,
              f"{start} to {end} cannot be stored as {dtype}", "dtype-mismatch")
      for number in (start, end):
          require(not is_tensor(number) or number.ndim == 0,
                  f"an end must be a number or a 0-d tensor, not {number}")
          if not known(steps <= 1):
              require_dtype(result, NUMBERS, "the dtype")
              require_fits(number, result.dtype, "the end")
      return result

  def with_even_spacing(result, start, end):
      """As in the kernel, the first half counts up from `start` and the second down from `end`."""
      count = result.shape[0]
      if result.dtype.is_integer and isinstance(start, int) and isinstance(end, int) and known(count >= 2):
          with_range(result, (min(int(start), int(end)), max(int(start), int(end))))
      fixed = all(is_constant(number) for number in (start, end, count))
      if result.dtype not in FULL_FLOATS or not fixed or not is_worth_computing(count, result.dtype):
          return result
      start, end = stored_as([start, end], result.dtype)
      (step,) = stored_as([stored_as([end - start], result.dtype)[0] / max(count - 1, 1)], result.dtype)
      half = max(count // 2, 1)
      values = [start + n * step if n < half else end - (count - 1 - n) * step for n in range(count)]
      return with_values(result, values)

ops:
  - schema:
      - aten::arange(Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::arange.start(Scalar start, Scalar end, *, ScalarType? dtype=None, Layout? layout=None,
          Device? device=None, bool? pin_memory=None) -> Tensor
      - aten::arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None,
          Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.arange]
    meta: |
      numbers = [0 if start is None else start, end, 1 if step is None else step]
      require_span(*numbers)
      dtype = dtype or result_type(0, *numbers)
      require_kernel(dtype, device or default_device(), REALS, "the dtype")
      start, end, step = [int(n) if dtype == torch.int64 else whole_if_possible(n) for n in numbers]
      return with_steps(created([count_steps(start, end, step)], dtype, layout, device), start, step)
    examples:
      - torch.arange(n) -> i64[n]
      - torch.arange(0, n, 2.0) -> f32[(n + 1) // 2]
      - torch.arange(0, n, 0.5) -> f32[2 * n]
      - torch.arange(n, 0, -3) -> i64[(n + 2) // 3]
      - torch.arange(a, b) -> i64[b - a] if a <= b
      - torch.arange(0, 5, 1.5, dtype=torch.int64) -> i64[5]
      - torch.arange(2, 9, 3).tolist() -> (2, 5, 8)
      - torch.arange(-1) -> invalid-argument
      - torch.arange(0, 5, 0) -> invalid-argument

  - schema: aten::range.step(Scalar start, Scalar end, Scalar step=1,
      *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
    python: [torch.range]
    meta: |
      require_span(start, end, step)
      dtype = dtype or default_dtype()
      require_kernel(dtype, device or default_device(), REALS, "the dtype")
      start, end, step = [int(n) if dtype.is_integer else whole_if_possible(n) for n in (start, end, step)]
      require_direction(start, end, step)
      return with_steps(created([int((end - start) / step + 1)], dtype, layout, device), start, step)
    examples:
      - torch.range(0, n) -> f32[n + 1]
      - torch.range(0, 1, 0.3) -> f32[4]
      - torch.range(1, 0) -> invalid-argument

  - each:
      - {name: linspace, parameters: "", result: "with_even_spacing(result, start, end)"}
      - {name: logspace, parameters: "float base=10.0,", result: result}
    schema:
      - aten::$name(Scalar start, Scalar end, SymInt steps, $parameters *, ScalarType? dtype=None,
          Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
      - aten::$name.Tensor_Tensor(Tensor start, Tensor end,
          SymInt steps, $parameters *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::$name.Tensor_Scalar(Tensor start, Scalar end,
          SymInt steps, $parameters *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
      - aten::$name.Scalar_Tensor(Scalar start, Tensor end,
          SymInt steps, $parameters *, ScalarType? dtype=None, Layout? layout=None, Device? device=None,
          bool? pin_memory=None) -> Tensor
    python: [torch.$name]
    mixed_devices: true
    no_gradient: result
    meta: |
      result = spaced(start, end, steps, dtype, layout, device)
      return $result
    examples:
      - torch.$name(0, 1, n) -> f32[n]
      - torch.$name(f64[()], 1j, 5) -> c64[5]
      - torch.$name(0, 1, -1) -> invalid-argument
      - torch.$name(f32[1], 1, 5) -> shape-mismatch
      - torch.$name(0, 1j, 5, dtype=torch.float32) -> dtype-mismatch
