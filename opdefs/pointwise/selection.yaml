# Ops that choose each element from one of their operands: where, masked_fill, clamp, maximum.
tags: [pointwise]
uses:
  pointwise/operands: [ORDERED, computed, pointwise, uniform_value, with_monotonic_range]

helpers: |
  def clamped(self, low, high):
      require_argument(low is not None or high is not None, "clamp needs a min or a max")
      limits = [limit for limit in (low, high) if limit is not None]
      one_tensor = len(limits) == 1 and is_tensor(limits[0])
      result = pointwise([self, *limits], ORDERED if one_tensor else REALS)
      for limit in limits:
          require_fits(limit, result.dtype, "the limit")
      if high is None:
          return extremum(result, max, self, low)
      if low is not None:
          self = extremum(elementwise([self, low], result.dtype), max, self, low)
      return extremum(result, min, self, high)

  def extremum(result, choose, self, other):
      """Gives `result` what is known of `choose(self, other)`. Python's min and max do not carry NaN."""
      if result.dtype != torch.bool:
          computed(result, lambda a, b: choose(a, b) if a == a and b == b else None, [self, other])
      limit = uniform_value(other)
      return result if limit is None else with_monotonic_range(result, lambda a: choose(a, limit), self)

  def require_masked_fill(self, mask, value):
      require(mask.dtype == torch.bool, f"the mask must be bool, not {mask}", "dtype-mismatch")
      require_dtype(self, ALL_DTYPES)
      if is_tensor(value):
          require(value.ndim == 0, f"the value must be a number or a 0-d tensor, not {value}")
      require_fits(value, self.dtype)

  def chosen(result, condition, yes, no):
      return computed(
          result, lambda flag, a, b: (a if flag else b) if is_constant(flag) else None, [condition, yes, no]
      )

ops:
  - schema:
      - aten::where.self(Tensor condition, Tensor self, Tensor other) -> Tensor
      - aten::where.ScalarOther(Tensor condition, Tensor self, Scalar other) -> Tensor
      - aten::where.ScalarSelf(Tensor condition, Scalar self, Tensor other) -> Tensor
      - aten::where.Scalar(Tensor condition, Scalar self, Scalar other) -> Tensor
    python: [torch.where]
    out: {ScalarOther: none, ScalarSelf: none, Scalar: none}
    saves: condition
    meta: |
      require(condition.dtype in (torch.bool, torch.uint8),
              f"the condition must be bool, not {condition}", "dtype-mismatch")
      dtype = result_type(self, other)
      if dtype not in HALVES:
          require_fits(self, dtype)
          require_fits(other, dtype)
      cast = [new_preserving(t, dtype) if is_tensor(t) and t.dtype != dtype else t for t in (self, other)]
      return chosen(elementwise([condition, *cast], dtype), condition, self, other)
    examples:
      - torch.where(bool[a, 1], f16[b], 0.0) -> f16[a, b]
      - torch.where(bool[a], 1, 2.0) -> f32[a]
      - torch.where(torch.arange(2) > 0, 5, n).tolist() -> (n, 5)
      - torch.where(f32[a], 1, 2) -> dtype-mismatch
      - torch.where(bool[2], f32[3], 0) -> shape-mismatch

  - schema: python::where(Tensor self, Tensor condition, Tensor other) -> Tensor
    python: [Tensor.where]
    scalars: true
    composite: true
    meta: |
      return torch.where(condition, self, other)
    examples:
      - i64[a, b].where(bool[b], 0.5) -> f32[a, b]
      - f32[a].where(f32[a], 0) -> dtype-mismatch

  - schema:
      - aten::masked_fill.Scalar(Tensor self, Tensor mask, Scalar value) -> Tensor
      - aten::masked_fill.Tensor(Tensor self, Tensor mask, Tensor value) -> Tensor
    python: [torch.masked_fill, Tensor.masked_fill]
    saves: mask
    meta: |
      require_masked_fill(self, mask, value)
      return chosen(new_like(self, broadcast_shapes(self.shape, mask.shape)), mask, value, self)
    examples:
      - f32[b, 1, s].masked_fill(bool[s, s], -inf) -> f32[b, s, s]
      - f32[a].masked_fill(i64[a], 0) -> dtype-mismatch
      - f16[a].masked_fill(bool[a], -1e9) -> invalid-argument
      - f32[2].masked_fill(bool[3], 0) -> shape-mismatch

  - schema:
      - aten::masked_fill_.Scalar(Tensor(a!) self, Tensor mask, Scalar value) -> Tensor(a!)
      - aten::masked_fill_.Tensor(Tensor(a!) self, Tensor mask, Tensor value) -> Tensor(a!)
    python: [Tensor.masked_fill_]
    saves: mask
    meta: |
      require_masked_fill(self, mask, value)
      require_expandable(mask, self.shape)
      require_no_overlap(self, mask)
      return self
    examples:
      - f32[a, b].masked_fill_(bool[b], 0) -> f32[a, b]
      - f32[1].expand(3).masked_fill_(bool[3], 0) -> f32[3]
      - f32[3].masked_fill_(bool[2, 3], 0) -> shape-mismatch

  - each:
      - clamp
      - clip
      - {name: clamp_min, parameters: Scalar min, limits: "min, None"}
      - {name: clamp_max, parameters: Scalar max, limits: "None, max"}
    defaults: {parameters: "Scalar? min=None, Scalar? max=None", limits: "min, max"}
    schema: aten::$name(Tensor self, $parameters) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    saves: self
    meta: |
      return clamped(self, $limits)
    examples:
      - i64[a].$name(0.5) -> f32[a]
      - torch.tensor(n).clamp(2, 4).item() -> min(max(n, 2), 4)
      - f32[a].$name(None) -> invalid-argument
      - i32[a].${name}_(1e-6) -> dtype-mismatch
      - c64[a].$name(0) -> dtype-mismatch

  - each:
      - clamp
      - clip
      - {name: clamp_min, parameters: Tensor min, limits: "min, None"}
      - {name: clamp_max, parameters: Tensor max, limits: "None, max"}
    defaults: {parameters: "Tensor? min=None, Tensor? max=None", limits: "min, max"}
    schema: aten::$name.Tensor(Tensor self, $parameters) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    out_casts: true
    saves: self, $limits
    meta: |
      return clamped(self, $limits)
    examples:
      - f32[a, 1].$name(f64[b]) -> f64[a, b]
      - f32[2].$name(f32[3]) -> shape-mismatch

  - each:
      - {name: maximum, choose: max}
      - {name: minimum, choose: min}
      - {name: fmax, choose: max}
      - {name: fmin, choose: min}
    schema: aten::$name(Tensor self, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    out_casts: true
    saves: self, other
    meta: |
      return extremum(pointwise([self, other], ORDERED), $choose, self, other)
    examples:
      - torch.$name(i32[a, 1], f16[b]) -> f16[a, b]
      - torch.$name(torch.tensor(n), torch.tensor(4)).item() -> $choose(n, 4)
      - torch.$name(c64[a], f32[a]) -> dtype-mismatch
