# The greatest and least elements, and where they are.
uses:
  reductions/reducing: [new_reduced, reduced_dims, require_elements, values_and_indices, with_folded]

helpers: |
  def extreme_of(self, dims, keepdim, choose):
      """`choose` is `min` or `max`."""
      require_elements(self, dims)
      result = new_reduced(self, dims, keepdim)
      require_kernel_unless(result.numel() == 0, self, BOOL + REALS)
      bounds = value_range(self)
      if bounds is not None and len(dims) >= self.ndim:
          return with_values(result, [bounds[choose(0, 1)]])
      has_order = self.dtype.is_integer or (
          self.dtype.is_floating_point and all(value == value for value in known_values(self) or ())
      )
      return with_folded(result, self, dims, choose) if has_order else result

ops:
  - each: [{name: amax, choose: max}, {name: amin, choose: min}]
    schema: aten::$name(Tensor self, int[1] dim=[], bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    saves: self, result
    meta: |
      return extreme_of(self, reduced_dims(self, dim), keepdim, $choose)
    examples:
      - f32[a, b, c].$name((0, 2)) -> f32[b]
      - int(torch.tensor([8.0, 8.5]).$name()) -> 8
      - bool[a, b].$name(keepdim=True) -> bool[1, 1]
      - f32[a - 1, b].$name(0) -> f32[b] if a >= 2
      - f32[0, b].$name(0) -> shape-mismatch
      - c64[a].$name() -> dtype-mismatch

  - each: [{name: amax}, {name: amin}]
    schema: python::$name(Tensor self, Any dim, bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    composite: true
    meta: |
      return aten.$name(self, [] if dim is None else dim, keepdim)
    examples:
      - f32[a, b].$name(None) -> f32[()]

  - schema: aten::aminmax(Tensor self, *, int? dim=None, bool keepdim=False) -> (Tensor min, Tensor max)
    python: [torch.aminmax, Tensor.aminmax]
    out: true
    saves: self, result
    meta: |
      require_dtype(self, BOOL + REALS)
      return [extreme_of(self, reduced_dims(self, dim), keepdim, choose) for choose in (min, max)]
    examples:
      - f32[a, b].aminmax(dim=1) -> (f32[a], f32[a])
      - torch.arange(n).aminmax().max.item() -> n - 1
      - f32[0, b].aminmax() -> shape-mismatch

  - each: [{name: max, outs: "dim_max(max, max_values)"}, {name: min, outs: "dim_min(min, min_indices)"}]
    schema:
      - aten::$name(Tensor self) -> Tensor
      - aten::$name.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
      - aten::$name.other(Tensor self, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: {default: unary_out, dim: $outs, other: out}
    saves: (self, other) if other is not None else (self, result) if dim is None else result[1]
    meta: |
      if other is not None:
          return aten.${name}imum(self, other)
      require_dtype(self, BOOL + REALS)
      values = extreme_of(self, reduced_dims(self, dim), keepdim, $name)
      return values if dim is None else (values, new_like(values, dtype=torch.int64))
    examples:
      - f32[a, b].$name() -> f32[()]
      - f16[a, b].$name(1) -> (f16[a], i64[a])
      - f32[a, b].$name(dim=0, keepdim=True).indices -> i64[1, b]
      - torch.$name(f32[a, 1], i64[b]) -> f32[a, b]
      - torch.tensor([[1, 5], [1, 5]]).$name(0).values.tolist() -> [1, 5]
      - f32[a, 0].$name() -> shape-mismatch
      - c64[a].$name(0) -> dtype-mismatch

  - each: [argmax, argmin]
    schema: aten::$name(Tensor self, int? dim=None, bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    meta: |
      require_dtype(self, REALS)
      return values_and_indices(self, dim, keepdim)[1]
    examples:
      - f32[a, b].$name(-1) -> i64[a]
      - f32[a, b].$name(keepdim=True) -> i64[1, 1]
      - f32[0, b].$name(1) -> i64[0]
      - f32[0, b].$name() -> shape-mismatch
      - bool[a].$name() -> dtype-mismatch
