# The distinct elements or slices of a tensor. How many there are depends on the data.
helpers: |
  def count_of_distinct(count, most=None):
      if known(count <= 1):
          return count
      return new_dynamic_size(min(count, 1), count if most is None else min(count, most))

  def distinct_elements(self, with_inverse, with_counts, is_consecutive=False):
      """The values, and the inverse and the counts; those two are empty unless asked for."""
      require_dtype(self, BOOL + REALS)
      given = known_values(self) if not is_consecutive else None
      found = sorted(set(given)) if given and all(is_constant(v) and v == v for v in given) else None
      most = 2 if self.dtype == torch.bool and not is_consecutive else None
      count = len(found) if found else count_of_distinct(self.numel(), most)
      values = with_same_range(with_values(new_like(self, [count]), found), self)
      inverse = new_like(self, self.shape if with_inverse else [0], torch.int64)
      counts = new_like(self, [count if with_counts else 0], torch.int64)
      return values, inverse, with_values(counts, found and [given.count(value) for value in found])

  def distinct_slices(self, dim):
      require_min_rank(self, 1)
      require_dtype(self, BOOL + REALS)
      dim = wrap_dim(dim, self.ndim)
      others = [d for d in range(self.ndim) if d != dim]
      for other in others:
          require(self.shape[other] > 0,
                  f"the slices of {self} along dimension {dim} are empty, so they cannot be compared")
      count = count_of_distinct(self.shape[dim])
      shape = replaced(self.shape, dim, count)
      values = make_tensor(shape, self.dtype, self.device, strides_in_order(shape, [*reversed(others), dim]))
      return values, new_like(self, [self.shape[dim]], torch.int64), new_like(self, [count], torch.int64)

  def asked_for(results, return_inverse, return_counts):
      kept = [result for result, wanted in zip(results, (True, return_inverse, return_counts)) if wanted]
      return tuple(kept) if len(kept) > 1 else kept[0]

ops:
  - schema: python::unique(Tensor self, bool sorted=True, bool return_inverse=False, bool return_counts=False,
      int? dim=None) -> Any
    python: [torch.unique, Tensor.unique]
    no_derivative: true
    meta: |
      results = aten._unique2(self, sorted, True, True) if dim is None else aten.unique_dim(self, dim)
      return asked_for(results, return_inverse, return_counts)
    examples:
      - i64[a, b].unique() -> i64[u0]
      - torch.unique(f32[a, b], return_inverse=True, return_counts=True) -> (f32[u0], i64[a, b], i64[u0])
      - i64[a, b].unique(dim=1, return_counts=True) -> (i64[a, u0], i64[u0])
      - 1 <= i64[a, b].unique().numel() <= a * b -> True
      - bool[a].unique().numel() <= 2 -> True
      - f32[()].unique() -> f32[1]
      - torch.tensor([3, 1, 3]).unique().tolist() -> [1, 3]
      - torch.tensor([3, 1, 3]).unique(return_counts=True)[1].tolist() -> [1, 2]
      - c64[a].unique() -> dtype-mismatch

  - schema: python::unique_consecutive(Tensor self, bool return_inverse=False, bool return_counts=False,
      int? dim=None) -> Any
    python: [torch.unique_consecutive, Tensor.unique_consecutive]
    no_derivative: true
    meta: |
      return asked_for(aten.unique_consecutive(self, True, True, dim), return_inverse, return_counts)
    examples:
      - bool[a].unique_consecutive(return_counts=True) -> (bool[u0], i64[u0])
      - torch.unique_consecutive(f32[a, b], dim=0) -> f32[u0, b]

  - schema: aten::_unique(Tensor self, bool sorted=True, bool return_inverse=False) -> (Tensor, Tensor)
    python: [torch._unique]
    no_derivative: true
    meta: |
      return distinct_elements(self, return_inverse, False)[:2]
    examples:
      - aten._unique(f32[a, b], True, True) -> (f32[u0], i64[a, b])

  - schema: aten::_unique2(Tensor self, bool sorted=True, bool return_inverse=False, bool return_counts=False)
      -> (Tensor, Tensor, Tensor)
    python: [torch._unique2]
    no_derivative: true
    meta: |
      return distinct_elements(self, return_inverse, return_counts)
    examples:
      - aten._unique2(f32[a, b], True, False, True) -> (f32[u0], i64[0], i64[u0])
      - aten._unique2(f32[0, b], True, True) -> (f32[0], i64[0, b], i64[0])

  - schema: aten::unique_consecutive(Tensor self, bool return_inverse=False, bool return_counts=False,
      int? dim=None) -> (Tensor, Tensor, Tensor)
    no_derivative: true
    meta: |
      if dim is None or (dim == 0 and self.ndim == 1):
          return distinct_elements(self, return_inverse, return_counts, is_consecutive=True)
      return distinct_slices(self, dim)
    examples:
      - aten.unique_consecutive(i32[a, b], True) -> (i32[u0], i64[a, b], i64[0])
      - aten.unique_consecutive(i32[a], dim=0) -> (i32[u0], i64[0], i64[0])
      - aten.unique_consecutive(i32[a, b], dim=1) -> (i32[a, u0], i64[b], i64[u0])

  - each: [{name: unique_dim, sorted: "bool sorted=True, "}, {name: unique_dim_consecutive, sorted: ""}]
    schema: aten::$name(Tensor self, int dim, ${sorted}bool return_inverse=False, bool return_counts=False)
      -> (Tensor, Tensor, Tensor)
    no_derivative: true
    meta: |
      return distinct_slices(self, dim)
    examples:
      - aten.$name(f32[a, b, c], 1) -> (f32[a, u0, c], i64[b], i64[u0])
      - aten.$name(f32[0, b], 1) -> shape-mismatch
