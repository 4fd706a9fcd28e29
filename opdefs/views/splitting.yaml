# Cutting a tensor into several views.
tags: [view]
uses:
  views/slicing: [offset_at, sliced]

helpers: |
  def parts_of(self, dim, lengths):
      parts, shape, strides, offset = [], list(self.shape), self.stride(), self.storage_offset()
      for length in lengths:
          shape[dim] = length
          parts.append(make_view(self, shape, strides, offset))
          offset += length * strides[dim]
      return parts

  def split_by_sizes(self, sizes, dim):
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      require_argument(all(n >= 0 for n in sizes), f"the sizes {sizes} must not be negative")
      require(sum(sizes) == self.shape[dim],
              f"the sizes {sizes} add up to {sum(sizes)}, but dimension {dim} has {self.shape[dim]}")
      return parts_of(self, dim, sizes)

  def split_evenly(self, length, dim, most=None):
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      size = self.shape[dim]
      require_argument((length > 0) | ((length == 0) & (size == 0)),
                       f"cannot split {size} elements into parts of {length}")
      count = 1 if known(size <= length) else max(ceil_div(size, max(length, 1)), 1)
      count = count if most is None else concrete(min(count, most))
      parts = on_demand(self, count, lambda n: self.narrow(dim, n * length, min(length, size - n * length)))
      if parts is not None:
          return parts
      count = concrete(count)
      return parts_of(self, dim, [length] * (count - 1) + [size - length * (count - 1)])

  def chunked(self, chunks, dim):
      require_min_rank(self, 1)
      require_argument(chunks > 0, f"the number of chunks must be positive, not {chunks}")
      dim, chunks = wrap_dim(dim, self.ndim), concrete(chunks)
      size = self.shape[dim]
      length = ceil_div(size, chunks)
      last = size - length * (chunks - 1)
      # Rounding the length up can use up the elements before the chunks.
      if (last > 0) | (size == 0):
          return parts_of(self, dim, [length] * (chunks - 1) + [last])
      return split_evenly(self, length, dim, chunks)

  def chunks_by_indices(chunks, dim):
      """The same chunks, and empty ones for those that are lacking, from an op that asks nothing."""
      length = f"((<self>.size({dim}) + {chunks - 1}) // {chunks})"
      return f"<self>.tensor_split([k * {length} for k in range(1, {chunks})], {dim})"

  def split_in_sections(self, sections, indices, dim):
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      if indices is not None:
          return [sliced(self, dim, start, end) for start, end in zip([0, *indices], [*indices, None])]
      require_argument(sections > 0, f"the number of sections must be positive, not {sections}")
      count = concrete(sections)
      return parts_of(self, dim, [ceil_div(self.shape[dim] - n, count) for n in range(count)])

ops:
  - schema:
      - aten::split.Tensor(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]
    copy: true
    meta: |
      return split_evenly(self, split_size, dim)
    examples:
      - aten.split.Tensor(f32[a, 10], 4, 1) -> (f32[a, 4], f32[a, 4], f32[a, 2])
      - aten.split.Tensor(f32[3 * d], d) -> (f32[d], f32[d], f32[d])
      - aten.split.Tensor(f32[3], 0) -> invalid-argument

  - schema:
      - aten::split.sizes(Tensor(a -> *) self, SymInt[] split_size, int dim=0) -> Tensor(a)[]
      - python::split(Tensor(a -> *) self, SymInt split_size, int dim=0) -> Tensor(a)[]
    python: [Tensor.split]
    meta: |
      return (split_by_sizes if isinstance(split_size, list) else split_evenly)(self, split_size, dim)
    examples:
      - f32[a, s].split([1, s - 1], -1) -> (f32[a, 1], f32[a, s - 1])
      - f32[6].split(3) -> (f32[3], f32[3])

  - schema: python::split.function(Tensor(a -> *) tensor, Any split_size_or_sections, int dim=0)
      -> Tensor(a)[]
    python: [torch.split]
    meta: |
      if isinstance(split_size_or_sections, int):
          return split_evenly(tensor, split_size_or_sections, dim)
      return tensor.split(split_size_or_sections, dim)
    examples:
      - torch.split(f32[a, 6], [2, 4], dim=1) -> (f32[a, 2], f32[a, 4])

  - schema: aten::split_with_sizes(Tensor(a -> *) self, SymInt[] split_sizes, int dim=0) -> Tensor(a)[]
    python: [torch.split_with_sizes, Tensor.split_with_sizes]
    copy: true
    meta: |
      return split_by_sizes(self, split_sizes, dim)
    examples:
      - f32[n].split_with_sizes([2, 3]) -> (f32[2], f32[3]) if n == 5
      - f32[4].split_with_sizes([2, 3]) -> shape-mismatch

  - schema: aten::chunk(Tensor(a -> *) self, int chunks, int dim=0) -> Tensor(a)[]
    python: [torch.chunk, Tensor.chunk]
    untraceable: needs_plain(self.shape[dim], instead=chunks_by_indices(chunks, dim))
    meta: |
      return chunked(self, chunks, dim)
    examples:
      - f32[a, 3 * d].chunk(3, -1) -> (f32[a, d], f32[a, d], f32[a, d])
      - f32[s].chunk(2) -> (f32[(s + 1) // 2], f32[s // 2]) if s >= 2
      - f32[4].chunk(3) -> (f32[2], f32[2])
      - f32[4].chunk(0) -> invalid-argument

  - each:
      - {name: unsafe_split, overload: .Tensor, argument: SymInt split_size,
         call: "split_evenly(self, split_size", given: 2}
      - {name: unsafe_split_with_sizes, argument: "SymInt[] split_sizes",
         call: "split_by_sizes(self, split_sizes", given: "[2, 2]"}
      - {name: unsafe_chunk, argument: int chunks, call: "chunked(self, chunks", given: 2}
    defaults: {overload: ""}
    schema: aten::$name$overload(Tensor self, $argument, int dim=0) -> Tensor[]
    python: [torch.$name, Tensor.$name]
    may_alias: true
    meta: |
      return $call, dim)
    examples:
      - f32[4, a].$name($given) -> (f32[2, a], f32[2, a])

  - schema:
      - aten::tensor_split.sections(Tensor(a -> *) self, SymInt sections, int dim=0) -> Tensor(a)[]
      - aten::tensor_split.indices(Tensor(a -> *) self, SymInt[] indices, int dim=0) -> Tensor(a)[]
      - aten::tensor_split.tensor_indices_or_sections(Tensor(a -> *) self, Tensor tensor_indices_or_sections,
          int dim=0) -> Tensor(a)[]
    python: [torch.tensor_split, Tensor.tensor_split]
    mixed_devices: true
    consumes_unbacked: true
    composite: true
    untraceable: asks(sections is None or self.shape[dim] % sections == 0)
    meta: |
      given = tensor_indices_or_sections
      if given is not None:
          require_dtype(given, (torch.int64,), "the indices")
          require_rank(given, (0, 1), "the indices")
          sections, indices = (None, given.tolist()) if given.ndim else (given.item(), None)
      return split_in_sections(self, sections, indices, dim)
    examples:
      - f32[s].tensor_split(2) -> (f32[(s + 1) // 2], f32[s // 2])
      - f32[8].tensor_split([1, 6]) -> (f32[1], f32[5], f32[2])
      - f32[8].tensor_split(torch.tensor([3])) -> (f32[3], f32[5])
      - f32[8].tensor_split(0) -> invalid-argument

  - each:
      - {name: hsplit, rank: 1, dim: "min(1, self.ndim - 1)", part: "4, 2, 4"}
      - {name: vsplit, rank: 2, dim: 0, part: "2, 4, 4"}
      - {name: dsplit, rank: 3, dim: 2, part: "4, 4, 2"}
    schema:
      - aten::$name.int(Tensor(a -> *) self, int sections) -> Tensor(a)[]
      - aten::$name.array(Tensor(a -> *) self, int[] indices) -> Tensor(a)[]
    python: [torch.$name, Tensor.$name]
    composite: true
    untraceable: asks(sections is None or self.shape[$dim] % sections == 0)
    meta: |
      require_min_rank(self, $rank)
      dim = $dim
      if sections is not None:
          require(sections > 0 and self.shape[dim] % sections == 0,
                  f"cannot split {self.shape[dim]} elements into {sections} equal parts")
      return split_in_sections(self, sections, indices, dim)
    examples:
      - f32[4, 4, 4].$name(2) -> (f32[$part], f32[$part])
      - f32[4, 4, 4].$name(3) -> shape-mismatch

  - schema: aten::unbind.int(Tensor(a -> *) self, int dim=0) -> Tensor(a)[]
    python: [torch.unbind, Tensor.unbind]
    copy: true
    meta: |
      require_min_rank(self, 1)
      dim = wrap_dim(dim, self.ndim)
      parts = on_demand(self, self.shape[dim], lambda n: self.select(dim, n), True)
      if parts is not None:
          return parts
      shape, strides = replaced(self.shape, dim), replaced(self.stride(), dim)
      return [make_view(self, shape, strides, offset_at(self, dim, n)) for n in list(range(self.shape[dim]))]
    examples:
      - f32[a, 2].unbind(1) -> (f32[a], f32[a])
      - f32[()].unbind() -> shape-mismatch
