# Running totals and extremes along a dimension, and differences, which undo them.
uses:
  pointwise/operands: [uniform_value]
  reductions/reducing: [accumulator_type, counts_exactly]

helpers: |
  def scan_is_trivial(self):
      return self.ndim == 0 or self.numel() == 0

  def running_values(self, step):
      values = list(known_values(self) or ())
      for position in range(1, len(values)):
          values[position] = step(values[position - 1], values[position])
      return values or None

  def joined_for_diff(self, dim, prepend, append):
      for name, edge in (("prepend", prepend), ("append", append)):
          if edge is not None:
              require_rank(edge, self.ndim, name)
              along = wrap_dim(dim, self.ndim)
              require_shape(edge, replaced(self.shape, along, edge.shape[along]), name)
      parts = [part for part in (prepend, self, append) if part is not None]
      return torch.cat(parts, dim) if len(parts) > 1 else self

ops:
  - each:
      - {name: cumsum, operator: +, backward_temporaries: [self, self]}
      - {name: cumprod, operator: "*", saves: [self, result]}
    schema: aten::$name(Tensor self, int dim, *, ScalarType? dtype=None) -> Tensor
    python: [torch.$name, Tensor.$name]
    untraceable:
      backward: asks(self.numel() > 1, not self.ndim or self.shape[dim] > 1)
    meta: |
      dim, dtype = wrap_dim(dim, self.ndim), accumulator_type(self, dtype)
      require_kernel_unless(scan_is_trivial(self), self, NUMBERS, dtype, COMPLEX32)
      result = new_like(self, dtype=dtype)
      if counts_exactly(self, dtype) and known(self.numel() == size_at(self, dim)):
          with_values(result, running_values(self, lambda total, value: total $operator value))
      if "$name" == "cumsum" and uniform_value(self) == 1:
          with_range(result, (1, size_at(self, dim)))
      return result
    examples:
      - f32[a, b].$name(1) -> f32[a, b]
      - bool[a, b].t().$name(0) -> i64[b, a]
      - torch.tensor([2, 2]).$name(0).tolist() -> [2, 4]
      - f32[a].$name(0, dtype=torch.bool) -> dtype-mismatch
      - f32[a].$name(1) -> invalid-argument

  # These compute in the dtype of the tensor that they write, so they cannot be derived.
  - each: [cumsum, cumprod]
    schema: aten::$name.out(Tensor self, int dim, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
    python: [torch.$name]
    meta: |
      out_form(out, aten.$name(self, dim, dtype=dtype or out.dtype), [self], False)
      return out
    examples:
      - torch.$name(i32[a, b], 0, out=i32[0]) -> i32[a, b]

  - each:
      - cumsum
      - {name: cumprod, saves: [self, result]}
    schema: aten::${name}_(Tensor(a!) self, int dim, *, ScalarType? dtype=None) -> Tensor(a!)
    python: ["Tensor.${name}_"]
    meta: |
      return aten.$name.out(self, dim, dtype=dtype, out=self)
    examples:
      - i32[a, b].${name}_(1) -> i32[a, b]
      - f32[a].${name}_(0, dtype=torch.float64) -> dtype-mismatch
      - bool[a].${name}_(0) -> dtype-mismatch

  - each: [cummax, cummin]
    schema: aten::$name(Tensor self, int dim) -> (Tensor values, Tensor indices)
    python: [torch.$name, Tensor.$name]
    out: true
    saves: self, result[1]
    untraceable: asks(self.numel() > 0)
    meta: |
      if not known(self.numel() == 0):
          wrap_dim(dim, self.ndim)
      require_kernel_unless(scan_is_trivial(self), self, BOOL + REALS)
      return new_like(self), new_like(self, dtype=torch.int64)
    examples:
      - f32[a, b].$name(1) -> (f32[a, b], i64[a, b])
      - c64[a].$name(0) -> dtype-mismatch

  - schema: aten::logcumsumexp(Tensor self, int dim) -> Tensor
    python: [torch.logcumsumexp, Tensor.logcumsumexp]
    out: true
    saves: self, result
    untraceable:
      backward: asks(self.numel() > 0)
    meta: |
      wrap_dim(dim, self.ndim)
      require_dtype(self, INEXACT)
      return new_like(self)
    examples:
      - f32[a, b].logcumsumexp(0) -> f32[a, b]
      - i64[a].logcumsumexp(0) -> dtype-mismatch

  - schema: aten::diff(Tensor self, int n=1, int dim=-1, Tensor? prepend=None, Tensor? append=None) -> Tensor
    python: [torch.diff, Tensor.diff]
    out: true
    out_casts: true
    untraceable: asks(sum([t.shape[dim] for t in (prepend, self, append) if t is not None]) >= n)
    meta: |
      require_min_rank(self, 1)
      require_argument(n >= 0, f"n must not be negative, but is {n}")
      whole = joined_for_diff(self, dim, prepend, append)
      if n == 0:
          return new_preserving(self)
      dim = wrap_dim(dim, self.ndim)
      shape = replaced(whole.shape, dim, max(whole.shape[dim] - n, 0))
      result = elementwise([make_view(whole, shape, whole.stride())] * 2, whole.dtype)
      values = known_values(whole) if whole.ndim == n == 1 and whole.dtype.is_integer else None
      return with_values(result, values and [after - before for before, after in zip(values, values[1:])])
    examples:
      - f32[a, b].diff() -> f32[a, b - 1]
      - f32[a, b].diff(n=3, dim=0) -> f32[max(a - 3, 0), b]
      - i32[a, b].diff(prepend=f64[a, 1], append=i32[a, c]) -> f64[a, b + c]
      - torch.tensor([0, 3, 7]).diff().tolist() -> [3, 4]
      - f32[3, 4].diff(prepend=f32[1, 4]) -> shape-mismatch
      - f32[()].diff() -> shape-mismatch
