# Gathering and scattering along one dimension.
uses:
  core/copying: [require_fill_value]
  indexing/picking: [with_picked]
  views/permuting: [expanded]

helpers: |
  def require_gather_index(self, dim, index, other, what):
      """`index` has the rank of `self`, and is no larger than `other` outside `dim`."""
      if known(index.numel() == 0):
          return
      require_dtype(index, INDICES, "the index")
      require(max(index.ndim, 1) == max(other.ndim, 1),
              f"the index {index} must have as many dimensions as {what} {other}")
      for d in range(max(index.ndim, 1)):
          if d != dim:
              have, most = size_at(index, d), size_at(other, d)
              require(index.numel() == 0 or have <= most,
                      f"the index {index} has {have} in dimension {d}, but {what} {other} only {most}")

  def gathered_dim(self, dim, index):
      dim = wrap_dim(dim, self.ndim)
      require_gather_index(self, dim, index, self, "the input")
      require_indices(index, size_at(self, dim))
      return dim

  def scatter_result(self, dim, index, src):
      gathered_dim(self, dim, index)
      if is_tensor(src):
          require_same_dtype(self, src)
          require_gather_index(self, None, index, src, "src")
      return new_like(self)

  def vector_index(self, dim, index, dtypes=INDICES, negative=False):
      """Checks an index that lists positions along `dim`; gives the wrapped `dim`."""
      dim = wrap_dim(dim, self.ndim)
      require(index.ndim <= 1, f"the index must be a vector, not {index}", raises="IndexError")
      require_dtype(index, dtypes, "the index")
      require_indices(index, size_at(self, dim), negative=negative, raises="IndexError RuntimeError")
      return dim

  def require_slices(self, dim, index, source):
      """`source` holds one slice of `self` for each index."""
      require_same_dtype(self, source)
      if self.ndim and source.ndim:
          require_shape(source, replaced(self.shape, dim, index.numel()), "the source")
      else:
          require(self.ndim <= 1 and source.ndim <= 1, f"the source {source} does not hold slices of {self}",
                  raises="IndexError")
          require(index.numel() == source.numel(),
                  f"the index has {index.numel()} elements, but the source {source} has {source.numel()}")

  INDEX_REDUCTIONS = ("prod", "mean", "amax", "amin")

ops:
  - schema: aten::gather(Tensor self, int dim, Tensor index, *, bool sparse_grad=False) -> Tensor
    python: [torch.gather, Tensor.gather]
    writes_apart: true
    out: true
    saves: self, index
    backward_temporaries: self
    meta: |
      dim = gathered_dim(self, dim, index)
      result = new_like(self, index.shape)
      if not self.ndim or self.ndim != index.ndim:
          return result
      return with_picked(result, self, {d: d for d in range(self.ndim) if d != dim}, {dim: index})
    examples:
      - torch.tensor([[1, 2], [3, 4]]).gather(1, torch.tensor([[1], [0]])).tolist() -> [[2], [3]]
      - f32[a, b].gather(1, i64[a, k]) -> f32[a, k]
      - f32[a, b].gather(1, i64[n, k]) -> f32[n, k] if n <= a
      - f32[a, b].gather(1, i64[k]) -> shape-mismatch
      - f32[a].gather(0, f32[a]) -> dtype-mismatch

  - schema:
      - aten::scatter.src(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
      - aten::scatter.value(Tensor self, int dim, Tensor index, Scalar value) -> Tensor
      - aten::scatter.reduce(Tensor self, int dim, Tensor index, Tensor src, *, str reduce) -> Tensor
      - aten::scatter.value_reduce(Tensor self, int dim, Tensor index, Scalar value, *, str reduce) -> Tensor
    python: [torch.scatter, Tensor.scatter]
    writes_apart: true
    inplace: true
    out: true
    saves: index
    no_derivative: None if reduce is None else (self, src)
    meta: |
      require_choice(reduce or "add", ("add", "multiply"), "reduce")
      return scatter_result(self, dim, index, src)
    examples:
      - f32[a, b].scatter(1, i64[a, k], f32[a, k]) -> f32[a, b]
      - f32[a, b].scatter_(1, i64[a, 1], 1.0) -> f32[a, b]
      - f32[a, b].scatter(1, i64[a, 3], f32[a, 2]) -> shape-mismatch
      - f32[a].scatter(0, i64[a], f64[a]) -> dtype-mismatch

  - schema: aten::scatter_add(Tensor self, int dim, Tensor index, Tensor src) -> Tensor
    python: [torch.scatter_add, Tensor.scatter_add]
    writes_apart: true
    inplace: true
    out: true
    saves: {src: index}
    meta: |
      return scatter_result(self, dim, index, src)
    examples:
      - f32[a].scatter_add(0, i64[n], f32[m]) -> f32[a] if n <= m
      - f32[4].scatter_add(0, torch.arange(5), f32[5]) -> invalid-argument

  - schema: aten::scatter_reduce.two(Tensor self, int dim, Tensor index, Tensor src, str reduce,
      *, bool include_self=True) -> Tensor
    python: [torch.scatter_reduce, Tensor.scatter_reduce]
    writes_apart: true
    inplace: true
    out: true
    saves: self, index, src, result
    meta: |
      require_choice(reduce, ("sum", *INDEX_REDUCTIONS, "max", "min"), "reduce")
      require_dtype(
          self, {"sum": NUMBERS + BOOL, "prod": NUMBERS + BOOL, "mean": NUMBERS}.get(reduce, REALS + BOOL)
      )
      return scatter_result(self, dim, index, src)
    examples:
      - f32[a].scatter_reduce(0, i64[n], f32[n], "amax") -> f32[a]
      - bool[a].scatter_reduce(0, i64[n], bool[n], "amax", include_self=False) -> bool[a]
      - f32[a].scatter_reduce(0, i64[n], f32[n], "median") -> invalid-argument

  - schema: aten::take_along_dim(Tensor self, Tensor indices, int? dim=None) -> Tensor
    python: [torch.take_along_dim, Tensor.take_along_dim]
    writes_apart: true
    out: true
    saves: self, ...
    untraceable: needs_plain(dim is not None and size_at(self, wrap_dim(dim, self.ndim)))
    meta: |
      require_dtype(indices, (torch.int64,), "the indices")
      if dim is None:
          return self.view(-1).gather(0, indices.view(-1))
      require_rank(indices, self.ndim, "the indices")
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      shape = broadcast_shapes(replaced(self.shape, dim, 1), indices.shape)
      require_indices(expanded(indices, shape), self.shape[dim], negative=True)
      return new_like(self, shape)
    examples:
      - f32[a, b].take_along_dim(i64[1, k], 1) -> f32[a, k]
      - f32[a, b].take_along_dim(i64[k], 1) -> shape-mismatch

  - schema: aten::index_select(Tensor self, int dim, Tensor index) -> Tensor
    python: [torch.index_select, Tensor.index_select]
    writes_apart: true
    out: true
    saves: index
    meta: |
      dim = vector_index(self, dim, index)
      require(self.ndim or index.numel() == 1, f"a 0-d tensor takes one index, not {index}")
      result = new_like(self, replaced(self.shape, dim, index.numel()) if self.ndim else [])
      if not self.ndim or not known_values(self) or not known_values(index):
          return result
      aligned = index.view(replaced([1] * self.ndim, dim, index.numel()))
      return with_picked(result, self, {d: d for d in range(self.ndim) if d != dim}, {dim: aligned})
    examples:
      - torch.arange(4).view(2, 2).index_select(1, torch.tensor([1, 0])).tolist() -> [[1, 0], [3, 2]]
      - f32[a, b].index_select(-1, i32[n]) -> f32[a, n]
      - f32[a].index_select(0, i64[n, m]) -> shape-mismatch

  - schema: aten::index_add(Tensor self, int dim, Tensor index, Tensor source, *, Scalar alpha=1) -> Tensor
    python: [torch.index_add, Tensor.index_add]
    writes_apart: true
    inplace: true
    out: true
    saves: {source: [index, source]}
    meta: |
      require_rank(source, self.ndim, "the source")
      require_slices(self, vector_index(self, dim, index), index, source)
      return new_like(self)
    examples:
      - f32[a, b].index_add(0, i64[n], f32[n, b]) -> f32[a, b];
          stricter in invalid-argument because the kernel does not check indices into an empty matrix
      - f32[7, 3].index_add(0, i64[3], f32[3]) -> shape-mismatch

  - schema: aten::index_copy(Tensor self, int dim, Tensor index, Tensor source) -> Tensor
    python: [torch.index_copy, Tensor.index_copy]
    writes_apart: true
    inplace: true
    out: true
    saves: {self: index, source: [index, source]}
    raises: [RuntimeError, IndexError]
    meta: |
      require_slices(self, vector_index(self, dim, index, (torch.int64,)), index, source)
      return new_like(self)
    examples:
      - f32[a, b].index_copy_(1, i64[n], f32[a, n]) -> f32[a, b]
      - f32[a].index_copy(0, i32[n], f32[n]) -> dtype-mismatch

  - schema: aten::index_reduce(Tensor self, int dim, Tensor index, Tensor source, str reduce,
      *, bool include_self=True) -> Tensor
    python: [torch.index_reduce, Tensor.index_reduce]
    writes_apart: true
    inplace: true
    out: true
    saves: self, index, source, result
    meta: |
      require_choice(reduce, INDEX_REDUCTIONS, "reduce")
      by_slices = {"prod": NUMBERS + BOOL, "mean": NUMBERS}.get(reduce, REALS + BOOL)
      require_dtype(self, by_slices if self.ndim > 1 and include_self else REALS)
      return self.index_add(dim, index, source)
    examples:
      - f32[a, b].index_reduce(0, i64[n], f32[n, b], "mean") -> f32[a, b]
      - f32[a].index_reduce(0, i64[n], f32[n], "sum") -> invalid-argument
      - c64[a, b].index_reduce(0, i64[n], c64[n, b], "prod") -> c64[a, b];
          other gradients because PyTorch refuses them for complex numbers
      - c64[a, b].index_reduce(0, i64[n], c64[n, b], "prod", include_self=False) -> dtype-mismatch
      - bool[a].index_reduce(0, i64[n], bool[n], "amax") -> dtype-mismatch

  - each:
      - {name: index_fill, mark: "", result: new_preserving(self),
         python: [torch.index_fill, Tensor.index_fill]}
      - {name: index_fill_, mark: (a!), result: self, python: [Tensor.index_fill_]}
    schema:
      - aten::$name.int_Scalar(Tensor$mark self, int dim, Tensor index, Scalar value) -> Tensor$mark
      - aten::$name.int_Tensor(Tensor$mark self, int dim, Tensor index, Tensor value) -> Tensor$mark
    saves: index
    raises: [RuntimeError, IndexError]
    meta: |
      vector_index(self, dim, index, (torch.int64,), negative=True)
      require_fill_value(self, value)
      require_castable(value.dtype if is_tensor(value) and value.is_complex() else self.dtype, self.dtype)
      return $result
    examples:
      - f32[a, b].$name(1, i64[n], 0) -> f32[a, b]
      - f32[a].$name(0, i64[n], f32[1]) -> shape-mismatch

  - schema: aten::take(Tensor self, Tensor index) -> Tensor
    python: [torch.take, Tensor.take]
    writes_apart: true
    out: true
    saves: self, index
    untraceable: asks(self.numel() > 0)
    meta: |
      require_dtype(index, (torch.int64,), "the index")
      require_indices(index, self.numel(), negative=True, raises="IndexError")
      return new_like(self, index.shape)
    examples:
      - f32[a, b].take(i64[n, m]) -> f32[n, m]
      - f32[0].take(i64[n]) -> invalid-argument

  - schema: aten::put(Tensor self, Tensor index, Tensor source, bool accumulate=False) -> Tensor
    python: [torch.put, Tensor.put]
    writes_apart: true
    inplace: true
    saves: {self: index, source: [index, source]}
    meta: |
      require_same_dtype(self, source)
      require(index.numel() == source.numel(),
              f"the index has {index.numel()} elements, but the source has {source.numel()}",
              raises="IndexError")
      self.take(index)
      return new_preserving(self)
    examples:
      - f32[a, b].put(i64[n], f32[n, 1]) -> f32[a, b]
      - f32[a].put(i64[2], f32[3]) -> shape-mismatch

  - schema: python::unravel_index(Tensor indices, Any shape) -> Tensor[]
    python: [torch.unravel_index]
    raises: TypeError
    meta: |
      require_dtype(indices, INTEGERS, "the indices")
      shape = shape if isinstance(shape, (list, tuple)) else [shape]
      require_argument(all(isinstance(n, int) and n >= 0 for n in shape),
                       f"the shape must be of sizes, not {shape}", raises="ValueError")
      require_argument(indices.numel() == 0 or math.prod(shape) > 0,
                       f"no index points into the empty shape {shape}")
      return list(
          elementwise([indices.unsqueeze(-1), new_like(indices, [len(shape)])], torch.int64).unbind(-1)
      )
    examples:
      - torch.unravel_index(i32[n], (2, 3)) -> (i64[n], i64[n])
      - torch.unravel_index(f32[n], (2, 3)) -> dtype-mismatch
