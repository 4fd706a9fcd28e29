# `t[key]` and `t[key] = value`: views for numbers and slices, then one `index` or `index_put` for tensors.
uses:
  core/copying: [require_fill_value]
  factories/data: [is_array, is_sequence]
  indexing/advanced: [indexed_shape, is_mask]
  views/permuting: [aliased, expanded]
  views/reshaping: [without_dims]

helpers: |
  def as_subscript_item(item):
      if is_sequence(item) or is_array(item):
          tensor = torch.tensor(item, device="cpu")
          return tensor if tensor.dtype == torch.bool else tensor.long()
      return item

  def as_position(item):
      return read_in_own_step(item) if is_tensor(item) and item.dtype.is_integer else item

  def flag_index(flag):
      """A bool in a subscript adds a dimension of one element, or of none."""
      if is_tensor(flag):
          return flag.reshape(1)
      return torch.tensor([bool(flag)], device="cpu")

  def apply_views(self, key):
      """The view that a subscript's numbers and slices give, and the tensors that then index it."""
      view, indices, indexed = self, [], 0
      for kind, dim, item in plan_subscript(self, [as_subscript_item(item) for item in subscript_items(key)]):
          if kind == "position":
              view = aten.select.int(view, dim, as_position(item))
          elif kind == "slice":
              if item.start is not None or item.stop is not None or item.step is not None:
                  step = 1 if item.step is None else as_position(item.step)
                  if item.step is not None and isinstance(step, int):
                      require_argument(step > 0, f"a slice's step must be positive, not {step}",
                                       raises="ValueError")
                  view = aten.slice.Tensor(view, dim, as_position(item.start), as_position(item.stop), step)
          elif kind != "tensor":
              view = view.unsqueeze(dim)
          if kind in ("tensor", "flag"):
              index = item if kind == "tensor" else flag_index(item)
              indices += [None] * (dim - indexed) + [index]
              indexed = dim + (index.ndim if is_mask(index) else 1)
      return view, indices

  def plain_positions(key, with_bounds=False):
      """What Python's own reading of a subscript makes plain ints of. A slice may keep a symbolic bound."""
      items = subscript_items(key)
      found = [item for item in items if isinstance(item, int) or (is_tensor(item) and not item.ndim)]
      found += [part for item in items if isinstance(item, list) for part in item if isinstance(part, int)]
      slices = [item for item in items if with_bounds and isinstance(item, slice)]
      return found + [end for item in slices for end in (item.start, item.stop, item.step) if is_tensor(end)]

  def has_only_views(key):
      """Whether `torch.export` reads this subscript itself, as one view after another."""
      return all(item is None or item is ... or isinstance(item, (int, slice))
                 or (is_tensor(item) and not item.ndim and item.dtype.is_integer)
                 for item in subscript_items(key))

  def without_leading_ones(value, rank):
      extra = max(value.ndim - rank, 0)
      require(all(n == 1 for n in value.shape[:extra]), f"cannot assign {value} to {rank} dimensions")
      return without_dims(value, range(extra))

  def assign(target, value):
      if is_tensor(value) and value.ndim:
          target.copy_(expanded(without_leading_ones(value, target.ndim), target.shape))
      else:
          require_no_self_overlap(target.fill_(value))

  def set_item(self, key, value):
      if key is False:
          return
      view, indices = apply_views(self, None if key is True else key)
      if not indices:
          return assign(view, value)
      if not is_tensor(value):
          require_fill_value(self, value)
          value = new_like(self, [])
      aten.index_put_(
          view, indices, without_leading_ones(value, len(indexed_shape(view, indices, counted=False)))
      )

ops:
  - schema: python::getitem(Tensor(a) self, Any key) -> Tensor(a)
    python: [Tensor.__getitem__]
    may_alias: true
    mixed_devices: true
    tags: [view]
    composite: true
    untraceable:
      compile: needs_plain([] if isinstance(key, int) else plain_positions(key))
      export-2.13: needs_plain([] if has_only_views(key) else plain_positions(key, True))
    meta: |
      view, indices = apply_views(self, key)
      return aten.index.Tensor(view, indices) if indices else aliased(view)
    examples:
      - f32[a, b, c][0, ..., None, 1::2] -> f32[b, 1, c // 2]
      - f32[a, b, c][:, i64[n, 1], [0, 0]] -> f32[a, n, 2]
      - f32[a, b, c][i64[n], :, i64[n]] -> f32[n, b]
      - f32[a, b][bool[a]] -> f32[_, b]
      - (x := torch.tensor([[1, -2], [5, 6]]))[x > 0].tolist() -> [1, 5, 6]
      - f32[a][True] -> f32[1, a]
      - f32[a][0, 0] -> invalid-argument
      - f32[a][f32[b]] -> dtype-mismatch
      - f32[a][::-1] -> invalid-argument

  - schema: python::setitem.Tensor(Tensor(a!) self, Any key, Tensor value) -> ()
    python: [Tensor.__setitem__]
    mixed_devices: true
    consumes_unbacked: [torch-2.13]
    composite: true
    untraceable:
      all: |
        needs_plain([] if isinstance(key, int) else plain_positions(key))
        if has_only_views(key) and any(map(is_unbacked, value.shape)):
            asks([size == 1 for size in value.shape[:max(value.ndim - self[key].ndim, 0)]])
      export-2.13: needs_plain([] if isinstance(key, int) else plain_positions(key, True))
    meta: |
      set_item(self, key, value)
    examples:
      - f32[a, b].__setitem__(0, f32[1, 1, b]) -> None
      - f32[a, b].__setitem__(bool[a], f32[b]) -> None
      - (x := f32[4, 3]).__setitem__(..., x[0]) -> None
      - f32[a, 3].__setitem__(0, f32[4]) -> shape-mismatch
      - f32[a].__setitem__(i64[b], f64[b]) -> dtype-mismatch

  - schema: python::setitem.Scalar(Tensor(a!) self, Any key, Scalar value) -> ()
    python: [Tensor.__setitem__]
    mixed_devices: true
    consumes_unbacked: true
    composite: true
    untraceable:
      all: needs_plain([] if isinstance(key, int) else plain_positions(key))
      export-2.13: needs_plain([] if isinstance(key, int) else plain_positions(key, True))
    meta: |
      set_item(self, key, value)
    examples:
      - f32[8, b].__setitem__(i32[()].item(), 1.5) -> None
      - f32[3].__setitem__(3, 0) -> invalid-argument
      - f32[1].expand(3).__setitem__(..., 0) -> overlapping-write
