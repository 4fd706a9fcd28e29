# Evenly spaced values.
helpers: |
  def whole_if_possible(number):
      return int(number) if isinstance(number, (bool, float)) and is_constant(number) and number == int(number) else number

  def require_span(start, end, step):
      for number in (start, end, step):
          finite = not isinstance(number, complex) and (not is_constant(number) or math.isfinite(number))
          require(finite, f"a range needs finite real numbers, not {number}", "invalid-argument")

  def require_direction(start, end, step):
      require(step != 0, f"the step from {start} to {end} must not be 0", "invalid-argument")
      require(
          (step > 0 and end >= start) or (step < 0 and end <= start),
          f"steps of {step} do not lead from {start} to {end}",
          "invalid-argument",
      )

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
      if all(is_constant(number) for number in (count, start, step)) and count <= 1024 and isinstance(step, int):
          with_values(result, [start + n * step for n in range(count)])
      return result

ops:
  - schema:
      - aten::arange(Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
      - aten::arange.start(Scalar start, Scalar end, *, ScalarType? dtype=None, Layout? layout=None, Device? device=None, bool? pin_memory=None) -> Tensor
      - >-
        aten::arange.start_step(Scalar start, Scalar end, Scalar step=1, *, ScalarType? dtype=None, Layout? layout=None,
        Device? device=None, bool? pin_memory=None) -> Tensor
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
