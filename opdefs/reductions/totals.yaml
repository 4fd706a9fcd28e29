# Sums, products, means and counts.
uses:
  pointwise/operands: [uniform_value]
  reductions/reducing: [accumulator_type, counts_exactly, new_reduced, reduced_dims, with_folded]

helpers: |
  def summed(self, dims, keepdim, dtype):
      require_kernel_unless(self.numel() == 0, self, BOOL + NUMBERS, dtype, COMPLEX32)
      result = new_reduced(self, dims, keepdim, dtype)
      if not counts_exactly(self, dtype):
          return result
      if uniform_value(self) is not None:
          return with_progression(result, uniform_value(self) * math.prod(size_at(self, dim) for dim in dims))
      with_folded(result, self, dims, sum)
      is_count = self.dtype == torch.bool and dtype == torch.int64 and len(dims) == self.ndim
      return with_derived(result, self, "count") if is_count and is_eager() else result

ops:
  - schema:
      - aten::sum.dim_IntList(Tensor self, int[1]? dim, bool keepdim=False,
          *, ScalarType? dtype=None) -> Tensor
      - aten::sum(Tensor self, *, ScalarType? dtype=None) -> Tensor
    python: [torch.sum, Tensor.sum]
    passes_gradient: self
    meta: |
      return summed(self, reduced_dims(self, dim), keepdim, accumulator_type(self, dtype))
    examples:
      - f32[a, b, c].sum(1) -> f32[a, c]
      - f16[a, b, c].sum((0, -1), keepdim=True) -> f16[1, b, 1]
      - bool[a, b].sum() -> i64[()]
      - i32[a, b].sum((), dtype=torch.float64) -> f64[()]
      - torch.tensor([[1, 2], [3, 4]]).sum(0).tolist() -> [4, 6]
      - torch.ones(a, b, dtype=torch.int64).sum().item() -> a * b
      - f32[a, b].sum((0, -2)) -> invalid-argument
      - f32[a].sum(1) -> invalid-argument

  - schema: aten::nansum(Tensor self, int[1]? dim=None, bool keepdim=False,
      *, ScalarType? dtype=None) -> Tensor
    python: [torch.nansum, Tensor.nansum]
    saves: self
    meta: |
      require_dtype(self, BOOL + REALS, on_gpu=COMPLEX + COMPLEX32)
      dtype = accumulator_type(self, dtype)
      if self.is_floating_point():
          require_kernel_unless(self.numel() == 0, self, BOOL + REALS, dtype, COMPLEX + COMPLEX32)
      return summed(self, reduced_dims(self, dim), keepdim, dtype)
    examples:
      - f32[a, b].nansum(0) -> f32[b]
      - u8[a, b].nansum() -> i64[()]
      - c64[a].nansum() -> dtype-mismatch

  - schema:
      - aten::prod(Tensor self, *, ScalarType? dtype=None) -> Tensor
      - aten::prod.dim_int(Tensor self, int dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    python: [torch.prod, Tensor.prod]
    saves: self, result
    untraceable:
      backward: asks(more_than_one(self.numel() if dim is None else size_at(self, dim)), self.numel() > 0)
    meta: |
      dims, dtype = reduced_dims(self, dim), accumulator_type(self, dtype)
      require_kernel_unless(self.numel() == 0, self, BOOL + NUMBERS, dtype, COMPLEX32)
      result = new_reduced(self, dims, keepdim, dtype)
      return with_folded(result, self, dims, math.prod) if counts_exactly(self, dtype) else result
    examples:
      - i16[a, b].prod(1, True) -> i64[a, 1]
      - torch.tensor([a, 3, b]).prod().item() -> 3 * a * b
      - f32[a, b].prod((0, 1)) -> invalid-argument

  - schema:
      - aten::mean(Tensor self, *, ScalarType? dtype=None) -> Tensor
      - aten::mean.dim(Tensor self, int[1]? dim, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    python: [torch.mean, Tensor.mean]
    meta: |
      require_kernel(dtype or self.dtype, self.device, INEXACT, "dtype" if dtype else "the input", COMPLEX32)
      return new_reduced(self, reduced_dims(self, dim), keepdim, dtype)
    examples:
      - f32[a, b, c].mean(-1, keepdim=True) -> f32[a, b, 1]
      - i64[a, b].mean(dtype=torch.float32) -> f32[()]
      - i64[a].mean() -> dtype-mismatch

  - schema: aten::nanmean(Tensor self, int[1]? dim=None, bool keepdim=False,
      *, ScalarType? dtype=None) -> Tensor
    python: [torch.nanmean, Tensor.nanmean]
    saves: self, new_like(result, dtype=torch.int64)
    meta: |
      require_dtype(self, FLOATS, on_gpu=COMPLEX + COMPLEX32)
      require_kernel(dtype or self.dtype, self.device, FLOATS, "dtype", COMPLEX + COMPLEX32)
      return new_reduced(self, reduced_dims(self, dim), keepdim, dtype)
    examples:
      - bf16[a, b].nanmean(1) -> bf16[a]
      - i64[a].nanmean(dtype=torch.float32) -> dtype-mismatch

  # These compute in the dtype of `out`, so their out forms cannot be derived.
  - each:
      - {name: sum, overload: IntList_out}
      - {name: mean, overload: out}
      - {name: nansum, overload: out, dim: "int[1]? dim=None"}
      - {name: nanmean, overload: out, dim: "int[1]? dim=None"}
      - {name: prod, overload: int_out, dim: int dim}
    defaults: {dim: "int[1]? dim"}
    schema: aten::$name.$overload(Tensor self, $dim, bool keepdim=False,
      *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
    python: [torch.$name]
    meta: |
      if "$name" == "mean" and dtype is None:
          require_dtype(self, INEXACT, on_gpu=COMPLEX32)
      if "$name" == "nansum" and self.is_floating_point():
          require_dtype(out, FLOATS, "out")
      out_form(out, aten.$name(self, dim, keepdim, dtype=dtype or out.dtype), [], False)
      return out
    examples:
      - torch.$name(f32[a, b], 0, out=f64[0]) -> f64[b]
      - torch.$name(f32[a, b], 0, dtype=torch.float32, out=f64[0]) -> dtype-mismatch

  - schema: aten::mean.dtype_out(Tensor self, *, ScalarType? dtype=None, Tensor(a!) out) -> Tensor(a!)
    python: [torch.mean]
    meta: |
      return aten.mean.out(self, None, dtype=dtype or self.dtype, out=out)
    examples:
      - torch.mean(f32[a, b], out=f32[0]) -> f32[()]

  - each: [logsumexp, {name: special_logsumexp, python: [torch.special.logsumexp]}]
    schema: aten::$name(Tensor self, int[1] dim, bool keepdim=False) -> Tensor
    python: [torch.logsumexp, Tensor.logsumexp]
    out: true
    out_casts: true
    saves: self, result
    untraceable: asks(self.numel() > 0)
    meta: |
      require_dtype(self, BOOL + NUMBERS, on_gpu=COMPLEX32)
      if not dim and not keepdim and self.ndim:
          require_argument(known(self.numel() == 0), f"dim must name at least one dimension of {self}")
      return new_reduced(self, reduced_dims(self, dim), keepdim, float_type(self.dtype))
    examples:
      - aten.$name(f32[a, b, c], [0, 2]) -> f32[b]
      - aten.$name(i64[a, b], [1], True) -> f32[a, 1]
      - aten.$name(f32[a, b], []) -> invalid-argument

  - schema:
      - aten::count_nonzero(Tensor self, int? dim=None) -> Tensor
      - aten::count_nonzero.dim_IntList(Tensor self, int[] dim) -> Tensor
    python: [torch.count_nonzero, Tensor.count_nonzero]
    meta: |
      return new_reduced(self, reduced_dims(self, dim), False, torch.int64)
    examples:
      - f32[a, b].count_nonzero() -> i64[()]
      - c64[a, b, c].count_nonzero((0, 2)) -> i64[b]
      - f32[a].count_nonzero(1) -> invalid-argument

  - each: [any, all]
    schema:
      - aten::$name(Tensor self) -> Tensor
      - aten::$name.dim(Tensor self, int dim, bool keepdim=False) -> Tensor
      - aten::$name.dims(Tensor self, int[]? dim=None, bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: {default: all_out, dim: out}
    meta: |
      dims = [] if dim == [] else reduced_dims(self, dim)
      result = new_reduced(self, dims, keepdim, torch.uint8 if self.dtype == torch.uint8 else torch.bool)
      return with_folded(
          result, self, dims, lambda line: $name(v if self.dtype == torch.bool else v != 0 for v in line)
      )
    examples:
      - f32[a, b].$name() -> bool[()]
      - u8[a, b].$name(1, keepdim=True) -> u8[a, 1]
      - bool[a, b].$name(()) -> bool[a, b]
      - bool(torch.tensor([1, 2]).$name()) -> True
      - bool[a, b].$name(2) -> invalid-argument

  - each: [_is_any_true, _is_all_true]
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    meta: |
      require_dtype(self, BOOL)
      return new_like(self, [])
    examples:
      - bool[a, b].$name() -> bool[()]
      - f32[a].$name() -> dtype-mismatch

  - schema: aten::sum_to_size(Tensor self, SymInt[] size) -> Tensor
    python: [Tensor.sum_to_size]
    may_alias: true
    untraceable: |
      asks([have > 1 if known(want == 1) else have == want
            for have, want in zip(self.shape[::-1], size[::-1])])
    meta: |
      require(len(size) <= self.ndim, f"{self} cannot be summed to {size}, which has more dimensions")
      pairs = list(zip(reversed(size), reversed(self.shape)))
      require(all((wanted == 1) | (wanted == n) for wanted, n in pairs),
              f"{self} cannot be summed to {size}: a size can only become 1")
      # With nothing to sum, the input itself comes back, which for an integer one decides the dtype.
      is_same = len(size) == self.ndim > 0 and all(wanted == n for wanted, n in pairs)
      dtype = accumulator_type(self, None)
      if layout_choice(is_same) if dtype == self.dtype else is_same:
          return make_view(self, size, self.stride())
      require_kernel_unless(self.numel() == 0, self, BOOL + NUMBERS, dtype, COMPLEX32)
      return new_like(self, size, dtype)
    examples:
      - f32[a, b, c].sum_to_size(b, 1) -> f32[b, 1]
      - f32[a, b].sum_to_size(1, b) -> f32[1, b]
      - i32[a, b].sum_to_size(a, b) -> i32[a, b]
      - i32[a, b].sum_to_size(1, b) -> i64[1, b] if a != 1
      - f32[2, 3].sum_to_size(2) -> shape-mismatch

  - schema: aten::hash_tensor(Tensor self, int[1] dim=[], *, bool keepdim=False, int mode=0) -> Tensor
    python: [torch.hash_tensor, Tensor.hash_tensor]
    out: true
    untraceable: needs_plain(self.shape)
    meta: |
      require_choice(mode, (0,), "mode")
      return new_like(self.amax(dim, keepdim), dtype=torch.uint64)
    examples:
      - f32[a, b].hash_tensor(0) -> u64[b]
      - f32[a, 0].hash_tensor() -> shape-mismatch
