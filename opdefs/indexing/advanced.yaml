# Indexing by lists of integer tensors and masks, and the other ops that count a mask.
uses:
  indexing/picking: [true_positions, with_indexed]
  views/permuting: [expanded]

helpers: |
  MASKS = (torch.bool, torch.uint8)

  def is_mask(index):
      return index.dtype in MASKS

  def require_index_dtypes(indices, dtypes):
      given = [index for index in indices if index is not None]
      require_argument(len(given) > 0, "at least one index must be a tensor")
      for index in given:
          require(index.dtype in dtypes, f"an index must be {dtype_list(dtypes)}, not {index.dtype}",
                  "dtype-mismatch", raises="RuntimeError" if dtypes == INDICES else "IndexError")

  def unchecked_indices(mask, indices):
      """The indices of a masked op, with nothing known of their values: it clamps them."""
      require_dtype(mask, BOOL, "the mask")
      require_index_dtypes(indices, INDICES)
      return [None if index is None else new_preserving(index) for index in indices]

  def count_of_true(mask):
      values = known_values(mask)
      if values is not None and all(known(value) or known(not value) for value in map(is_set, values)):
          return sum(known(is_set(value)) for value in values)
      if known(mask.numel() == 0):
          return 0
      if is_eager() and sole_value(mask) is not None and is_constant(sole_value(mask)):
          return mask.numel() if sole_value(mask) else 0
      return remembered(
          mask, "nonzero", lambda: new_dynamic_size(0, mask.numel(), "the number of elements that are true")
      )

  def require_source_for_mask(mask, shape, source):
      """Only the data says how many places a mask selects, so only a known mask is checked."""
      if known_values(mask) is not None:
          count = count_of_true(mask) * (math.prod(shape) // max(mask.numel(), 1))
          require(count <= source.numel(),
                  f"the mask selects {count} places, but {source} has fewer elements")

  def is_set(value):
      return value if isinstance(value, bool) else value != 0

  def indices_by_dim(self, indices, counted):
      """One integer tensor for each indexed dimension. A mask selects a single element unless `counted`."""
      found, dim = {}, 0
      for index in indices:
          taken = index.ndim if index is not None and is_mask(index) else 1
          require_argument(dim + taken <= self.ndim, f"too many indices for {self}", raises="IndexError")
          if index is not None:
              require(index.is_cpu or index.device == self.device,
                      f"an index on {index.device} cannot index a tensor on {self.device}", "device-mismatch")
              if is_mask(index):
                  covered = self.shape[dim:dim + taken]
                  require(index.shape == covered,
                          f"the mask {index} must have the shape {list(covered)} "
                          "of the dimensions that it covers", raises="IndexError")
                  count, places = (count_of_true(index), true_positions(index)) if counted else (1, None)
                  for d in range(taken):
                      positions = new_like(self, [count], torch.int64)
                      found[dim + d] = (with_values(positions, places and [at[d] for at in places]), True)
              else:
                  found[dim] = (make_view(index, index.shape, index.stride()), False)
          dim += taken
      return found

  def index_layout(self, indices, counted):
      """The dimensions kept before and after the indexed ones, the indices' common shape, and the indices."""
      found = indices_by_dim(self, indices, counted)
      common = broadcast_shapes(*[index.shape for index, _ in found.values()])
      nothing_kept = any(size == 0 for dim, size in enumerate(self.shape) if dim not in found)
      for dim, (index, from_mask) in found.items():
          if not from_mask:
              require_indices(expanded(index, common), self.shape[dim], negative=True, unread=nothing_kept,
                              raises="IndexError")
      dims = list(found)
      adjacent = not dims or dims[-1] - dims[0] == len(dims) - 1
      before = range(dims[0]) if dims and adjacent else []
      after = [dim for dim in range(self.ndim) if dim not in dims and dim not in before]
      return list(before), common, after, [index for index, _ in found.values()]

  def indexed_shape(self, indices, counted):
      before, common, after, _ = index_layout(self, indices, counted)
      return [*[self.shape[dim] for dim in before], *common, *[self.shape[dim] for dim in after]]

  def is_masked_fill(indices, values, accumulate):
      """Eager turns one value written through one mask into `masked_fill_`, which is more lenient."""
      given = [index for index in indices if index is not None]
      return known(values.numel() == 1) and not accumulate and len(given) == 1 and is_mask(given[0])

  def require_index_values(self, indices, values, accumulate):
      require_index_dtypes(indices, INDICES + MASKS)
      if not is_masked_fill(indices, values, accumulate):
          require_same_dtype(self, values)
      require(values.device == self.device or values.ndim == 0,
              f"{values} is on {values.device}, not {self.device}", "device-mismatch")
      before, common, after, _ = index_layout(self, indices, counted=False)
      shape = indexed_shape(self, indices, counted=False)
      masks = [index for index in indices if index is not None and is_mask(index)]
      place = -len(after) - 1
      if masks and known(common[-1] == 1) and values.ndim >= -place:
          # Only the data says how many places a mask selects, so only a count that is known is checked.
          counted = known_values(masks[0]) is not None or known(masks[0].numel() == 0)
          shape[place] = count_of_true(masks[0]) if counted else values.shape[place]
      require_expandable(values, shape)

ops:
  - each:
      - name: index
        dtypes: INDICES + MASKS
        mark: ; stricter in shape-mismatch because a mask of 2 would have to select exactly one element
      - {name: _unsafe_index, dtypes: INDICES, mark: ""}
    schema: aten::$name.Tensor(Tensor self, Tensor?[] indices) -> Tensor
    mixed_devices: true
    saves: indices
    raises: IndexError
    meta: |
      require_index_dtypes(indices, $dtypes)
      before, common, after, found = index_layout(self, indices, counted=True)
      shape = [*[self.shape[dim] for dim in before], *common, *[self.shape[dim] for dim in after]]
      strides = [*map(self.stride, before), *[0] * len(common), *map(self.stride, after)]
      source = make_view(self, shape, strides)
      found = [index.to(self.device, torch.int64).expand(common) for index in found]
      aligned = [index.view([1] * len(before) + list(common) + [1] * len(after)) for index in found]
      result = elementwise([source, *aligned], self.dtype)
      return with_indexed(result, self, before, after, aligned)
    examples:
      - aten.$name(f32[a, b, c], [None, i64[n, 1], i32[m]]) -> f32[a, n, m]
      - aten.$name(f32[8, b], [torch.arange(n)]) -> f32[n, b] if n <= 8
      - aten.$name(torch.zeros(8), [torch.full([1], n)]) -> f32[1] if n <= 7
      - aten.$name(torch.arange(6).view(2, 3).t(), [None, torch.tensor([-1])]).tolist() -> [[3], [4], [5]]
      - aten.$name(f32[0, 1], [None, torch.arange(2)]) -> f32[0, 2]
      - aten.$name(f32[a, b], [i64[2], i64[3]]) -> shape-mismatch$mark
      - aten.$name(f32[3], [i64[2], i64[2]]) -> invalid-argument

  - each: [{name: index_put, python: [torch.index_put, Tensor.index_put]}, _unsafe_index_put]
    schema: aten::$name(Tensor self, Tensor?[] indices, Tensor values, bool accumulate=False) -> Tensor
    mixed_devices: true
    saves: indices
    raises: [RuntimeError, IndexError]
    meta: |
      require_index_values(self, indices, values, accumulate)
      return new_preserving(self)
    examples:
      - aten.$name(f32[a, b], [i64[n]], f32[n, b]) -> f32[a, b]
      - aten.$name(f32[a, 3], [i64[n]], f32[4]) -> shape-mismatch

  - schema: aten::index_put_(Tensor(a!) self, Tensor?[] indices, Tensor values,
      bool accumulate=False) -> Tensor(a!)
    python: [torch.index_put_, Tensor.index_put_]
    mixed_devices: true
    saves: indices
    meta: |
      require_index_values(self, indices, values, accumulate)
      for source in [] if is_masked_fill(indices, values, accumulate) else [values, *indices]:
          if source is not None:
              require_no_overlap(self, source, identical=True)
      return self
    examples:
      - f32[a, b].index_put_((bool[a],), f32[b]) -> f32[a, b]
      - (x := f32[4]).index_put_((i64[4],), x) -> overlapping-write

  - schema: aten::_unsafe_masked_index(Tensor self, Tensor mask, Tensor?[] indices, Scalar fill) -> Tensor
    saves: indices, mask
    no_gradient: mask
    meta: |
      mask = mask.bool()
      unchecked = unchecked_indices(mask, indices)
      if self.numel() == 0:
          unsupported("a masked index into an empty tensor is not supported")
      return aten.index(self, unchecked).masked_fill(~mask, fill)
    examples:
      - aten._unsafe_masked_index(f32[a, b], bool[n, b], [i64[n]], 0) -> f32[n, b]

  - schema: aten::_unsafe_masked_index_put_accumulate(Tensor self, Tensor mask, Tensor?[] indices,
      Tensor values) -> Tensor
    saves: {self: indices, values: [indices, mask]}
    no_gradient: mask
    meta: |
      if self.numel() == 0:
          return new_preserving(self)
      mask = mask.bool()
      return aten.index_put(self, unchecked_indices(mask, indices), values.masked_fill(~mask, 0), True)
    examples:
      - aten._unsafe_masked_index_put_accumulate(f32[a, b], bool[n, b], [i64[n]], f32[n, b]) -> f32[a, b]

  - each: [{name: nonzero, out: true}, {name: argwhere, python: [torch.argwhere, Tensor.argwhere]}]
    schema: aten::$name(Tensor self) -> Tensor
    meta: |
      count = count_of_true(self)
      result = make_tensor([count, self.ndim], torch.int64, self.device, [1, count])
      if places := true_positions(self):
          return with_values(result, [position for at in places for position in at])
      return with_drawn(result, 0, max(self.numel() - 1, 0)) if is_eager() else result
    examples:
      - aten.$name(f32[a, b]) -> i64[_, 2]
      - aten.$name(torch.tensor([1, 0, 2])) -> i64[2, 1]
      - aten.$name(torch.tensor([[0, 5], [7, 1]])).tolist() -> [[0, 1], [1, 0], [1, 1]]

  - schema: python::nonzero(Tensor self, *, bool as_tuple=False, Tensor? out=None) -> Any
    python: [torch.nonzero, Tensor.nonzero]
    meta: |
      if as_tuple:
          return tuple(aten.nonzero_numpy(self))
      return aten.nonzero(self) if out is None else aten.nonzero(self, out=out)
    examples:
      - f32[a, b].nonzero(as_tuple=True) -> (i64[_], i64[_])
      - (x := bool[a]).nonzero().shape[0] - x.nonzero().shape[0] -> 0

  - each: [{name: nonzero_numpy, argument: self}, {name: where, argument: condition, python: [torch.where]}]
    schema: aten::$name(Tensor $argument) -> Tensor[]
    meta: |
      found = aten.nonzero($argument)
      return list(found.unbind(1)) if $argument.ndim else [new_like(found, found.shape[:1])]
    examples:
      - aten.$name(bool[a, b]) -> (i64[_], i64[_])

  - schema: aten::nonzero_static(Tensor self, *, SymInt size, int fill_value=-1) -> Tensor
    python: [torch.nonzero_static, Tensor.nonzero_static]
    out: true
    meta: |
      return new_like(self, [size, self.ndim], torch.int64)
    examples:
      - f32[a, b].nonzero_static(size=n) -> i64[n, 2]
      - f32[a].nonzero_static(size=-1) -> invalid-argument

  - schema: aten::masked_select(Tensor self, Tensor mask) -> Tensor
    python: [torch.masked_select, Tensor.masked_select]
    writes_apart: true
    out: true
    saves: self, mask
    untraceable:
      backward: needs_plain(self.shape, mask.shape)
    meta: |
      require_dtype(mask, BOOL, "the mask")
      shape = broadcast_shapes(self.shape, mask.shape)
      mask = mask if known(mask.shape == shape) else expanded(mask, shape)
      result = new_like(self, [count_of_true(mask)])
      values = true_positions(mask) and known_values(expanded(self, shape))
      return with_values(result, values and [one for one, flag in zip(values, known_values(mask)) if flag])
    examples:
      - torch.arange(4).view(2, 2).masked_select(torch.tensor([False, True])).tolist() -> [1, 3]
      - f32[a, b].masked_select(bool[b]) -> f32[_]
      - f32[a].masked_select(i64[a]) -> dtype-mismatch
      - f32[2].masked_select(bool[3]) -> shape-mismatch

  - schema: aten::masked_scatter(Tensor self, Tensor mask, Tensor source) -> Tensor
    python: [torch.masked_scatter, Tensor.masked_scatter]
    inplace: true
    saves: mask
    meta: |
      require_dtype(mask, BOOL, "the mask")
      require_same_dtype(self, source)
      shape = broadcast_shapes(self.shape, mask.shape)
      require_source_for_mask(mask, shape, source)
      return new_like(self, shape)
    examples:
      - f32[a, b].masked_scatter(bool[b], f32[n]) -> f32[a, b]
      - f32[a].masked_scatter(bool[a], f64[a]) -> dtype-mismatch
      - f32[3].masked_scatter(torch.ones(3, dtype=torch.bool), f32[2]) -> shape-mismatch

  - schema: aten::masked_scatter_backward(Tensor grad_output, Tensor mask, SymInt[] sizes) -> Tensor
    saves: mask
    meta: |
      require_dtype(mask, BOOL, "the mask")
      result = new_like(grad_output, sizes)
      require_source_for_mask(mask, broadcast_shapes(grad_output.shape, mask.shape), result)
      return result
    examples:
      - aten.masked_scatter_backward(f32[3, 4], torch.tensor(True), [2]) -> shape-mismatch
      - aten.masked_scatter_backward(f32[a, b], bool[b], [a * b]) -> f32[a * b]
