# Sorting, and elements chosen by their rank.
uses:
  reductions/reducing: [new_reduced, reduced_dims, values_and_indices]
  reductions/scans: [scan_is_trivial]

ops:
  - schema:
      - aten::sort(Tensor self, int dim=-1, bool descending=False) -> (Tensor values, Tensor indices)
      - aten::sort.stable(Tensor self, *, bool? stable, int dim=-1, bool descending=False)
          -> (Tensor values, Tensor indices)
    python: [torch.sort, Tensor.sort]
    out: {default: values, stable: values_stable}
    saves: result[1]
    meta: |
      dim = wrap_dim(dim, self.ndim)
      require_dtype(self, BOOL + REALS)
      values = with_same_range(new_preserving(self), self)
      return values, with_range(new_preserving(self, torch.int64), (0, size_at(self, dim) - 1))
    examples:
      - f32[a, b].sort() -> (f32[a, b], i64[a, b])
      - f32[a, b].t().sort(stable=True, dim=0).indices.stride() -> (1, b)
      - c64[a].sort() -> dtype-mismatch
      - f32[a].sort(1) -> invalid-argument

  - schema:
      - aten::argsort(Tensor self, int dim=-1, bool descending=False) -> Tensor
      - aten::argsort.stable(Tensor self, *, bool stable, int dim=-1, bool descending=False) -> Tensor
    python: [torch.argsort, Tensor.argsort]
    out: {default: none}
    meta: |
      return self.sort(dim).indices
    examples:
      - f32[a, b].argsort(dim=0, descending=True, stable=True) -> i64[a, b]
      - f32[m][f32[n].argsort()] -> f32[n] if n <= m
      - torch.argsort(f32[a, b], stable=True, out=i64[0]) -> i64[a, b];
          other gradients because PyTorch refuses them even for an `out` of integers
      - c64[a].argsort() -> dtype-mismatch

  - schema: aten::msort(Tensor self) -> Tensor
    python: [torch.msort, Tensor.msort]
    out: true
    saves: new_like(self, dtype=torch.int64)
    meta: |
      return self.sort(0).values
    examples:
      - i32[a, b].msort() -> i32[a, b]

  - schema: aten::topk(Tensor self, SymInt k, int dim=-1, bool largest=True, bool sorted=True)
      -> (Tensor values, Tensor indices)
    python: [torch.topk, Tensor.topk]
    out: {default: values}
    saves: result[1]
    meta: |
      dim = wrap_dim(dim, self.ndim)
      require_dtype(self, REALS)
      require(0 <= k <= size_at(self, dim), f"cannot take the top {k} along dimension {dim} of {self}")
      shape = replaced(self.shape, dim, k) if self.ndim else ()
      return new_like(self, shape), new_like(self, shape, torch.int64)
    examples:
      - f32[a, b].topk(2) -> (f32[a, 2], i64[a, 2]) if b >= 2
      - f32[a, b].topk(min(a, 5), dim=0).indices -> i64[min(a, 5), b]
      - f32[()].topk(0) -> (f32[()], i64[()])
      - f32[a, 3].topk(4) -> shape-mismatch
      - bool[a].topk(1) -> dtype-mismatch

  - schema: aten::kthvalue(Tensor self, SymInt k, int dim=-1, bool keepdim=False)
      -> (Tensor values, Tensor indices)
    python: [torch.kthvalue, Tensor.kthvalue]
    out: {default: values}
    writes_apart: true
    saves: result[1]
    meta: |
      dim = wrap_dim(dim, self.ndim)
      require(1 <= k <= size_at(self, dim),
              f"dimension {dim} of {self} has no element of rank {k}; ranks start at 1")
      require_kernel_unless(self.ndim == 0, self, REALS)
      return values_and_indices(self, dim, keepdim)
    examples:
      - f32[a, b].kthvalue(3) -> (f32[a], i64[a]) if b >= 3
      - f32[a].kthvalue(0) -> shape-mismatch
      - torch.kthvalue(x := f32[a], 1, out=(x, i64[()])) -> overlapping-write
      - bool[a].kthvalue(1) -> dtype-mismatch

  - each: [median, nanmedian]
    schema:
      - aten::$name(Tensor self) -> Tensor
      - aten::$name.dim(Tensor self, int dim, bool keepdim=False) -> (Tensor values, Tensor indices)
    python: [torch.$name, Tensor.$name]
    out: {default: none, dim: dim_values}
    saves: (self, result) if dim is None else result[1]
    meta: |
      require_kernel_unless(dim is None and self.numel() == 0, self, REALS)
      return new_like(self, []) if dim is None else values_and_indices(self, dim, keepdim)
    examples:
      - i32[a, b].$name() -> i32[()]
      - f32[a, b].$name(0, keepdim=True) -> (f32[1, b], i64[1, b])
      - f32[0, b].$name() -> f32[()]
      - f32[0, b].$name(0) -> shape-mismatch
      - torch.$name(f32[a], out=f32[0]) -> invalid-argument
      - bool[a].$name() -> dtype-mismatch

  - schema: aten::mode(Tensor self, int dim=-1, bool keepdim=False) -> (Tensor values, Tensor indices)
    python: [torch.mode, Tensor.mode]
    out: {default: values}
    saves: result[1]
    meta: |
      require_kernel_unless(scan_is_trivial(self), self, BOOL + REALS)
      return values_and_indices(self, dim, keepdim)
    examples:
      - i64[a, b].mode() -> (i64[a], i64[a])
      - f32[a, 0].mode() -> shape-mismatch

  - each: [quantile, nanquantile]
    schema:
      - aten::$name(Tensor self, Tensor q, int? dim=None, bool keepdim=False,
          *, str interpolation="linear") -> Tensor
      - aten::$name.scalar(Tensor self, float q, int? dim=None, bool keepdim=False,
          *, str interpolation="linear") -> Tensor
    python: [torch.$name, Tensor.$name]
    saves: ...
    no_gradient: None if interpolation == "linear" else q
    meta: |
      require_dtype(self, FULL_FLOATS)
      require_choice(interpolation, ("linear", "lower", "higher", "midpoint", "nearest"), "interpolation")
      require(self.numel() > 0, f"the empty {self} has no quantiles")
      if is_tensor(q):
          require_same_dtype(self, q)
          require_rank(q, (0, 1), "q")
      for fraction in (known_values(q) or ()) if is_tensor(q) else [q]:
          require_argument(0 <= fraction <= 1, f"q must be from 0 to 1, not {fraction}")
      dims = reduced_dims(self, dim)
      count = math.prod(size_at(self, d) for d in dims)
      require(count <= 2**24, f"quantiles take at most {2**24} elements, but {self} has {count} to rank")
      result = new_reduced(self, dims, keepdim)
      return new_like(self, [*result.shape, *q.shape]).movedim(-1, 0) if is_tensor(q) and q.ndim else result
    examples:
      - f32[a, 9].$name(0.5, dim=1, keepdim=True) -> f32[a, 1]
      - f64[a, b, c].$name(f64[n], 1, interpolation="nearest") -> f64[n, a, c] if b <= 2**24
      - f32[a].$name(1.5) -> invalid-argument
      - f32[a].$name(f64[n]) -> dtype-mismatch
      - f32[0].$name(0.5) -> shape-mismatch
