# The same elements under another shape.
tags: [view]
helpers: |
  def viewed(self, size):
      shape = complete_shape(self, size)
      strides = view_strides(self, shape)
      if strides is None:
          require_of_layout(False,
                            f"cannot view {self} with strides {list(self.stride())} as {list(shape)}: "
                            "a new dimension would span elements that are not evenly spaced", "invalid-view",
                            "use `.reshape(...)`, which copies when it must")
      return make_view(self, shape, strides)

  def reshaped(self, size):
      shape = complete_shape(self, size)
      strides = reshape_strides(self, shape)
      if strides is not None:
          return view_or_copy(make_view(self, shape, strides), self)
      copy = with_same_range(with_values(new_like(self, shape), known_values(self)), self)
      return view_or_copy(copy, self)

  def without_dims(self, dims):
      kept = [dim for dim in range(self.ndim) if dim not in dims]
      return make_view(self, [self.shape[dim] for dim in kept], [self.stride(dim) for dim in kept])

  def squeeze_of_ones(self, dims):
      """The call that names those of the dimensions which are certainly 1, if the data decides another."""
      ones = [d for d in dims if known(self.shape[d] == 1)] if any(map(is_unbacked, self.shape)) else []
      return f"<self>.squeeze({ones[0] if len(ones) == 1 else tuple(ones)})" if ones else None

  def reinterpreted(self, dtype):
      old, new = self.dtype.itemsize, dtype.itemsize
      if old == new:
          return make_view(self, self.shape, self.stride(), dtype=dtype)
      require(self.ndim > 0, f"cannot view the 0-d {self} as {dtype}, which has another size", "invalid-view")
      read_layout(self)
      require(self.stride(-1) == 1,
              f"to view {self} as {dtype}, its last stride must be 1, not {self.stride(-1)}", "invalid-view")
      counts = [self.shape[-1], self.storage_offset(), *self.stride()[:-1]]
      for count in counts:
          require(count * old % new == 0,
                  f"to view {self} as {dtype}, its last size, "
                  f"offset and strides must be multiples of {new // old}, but one is {count}", "invalid-view")
      last, offset, *strides = [count * old // new for count in counts]
      return make_view(self, [*self.shape[:-1], last], [*strides, 1], offset, dtype)

ops:
  - schema:
      - aten::view(Tensor(a) self, SymInt[] size) -> Tensor(a)
      - aten::view.dtype(Tensor(a) self, ScalarType dtype) -> Tensor(a)
    python: [Tensor.view]
    no_gradient: None if dtype is None else result
    meta: |
      return viewed(self, size) if dtype is None else reinterpreted(self, dtype)
    examples:
      - f32[b, s, 768].view(b, s // 2, 1536) -> f32[b, s // 2, 1536] if s % 2 == 0
      - f32[b, s, 64].view(b, -1, 8) -> f32[b, 8 * s, 8]
      - f32[a, b, 4].transpose(0, 1).view(b, a, 2, 2).stride() -> (4, 4 * b, 2, 1)
      - f32[a, 6].view(torch.float64) -> f64[a, 3]
      - f32[b, s, 64].view(b, s, 65) -> shape-mismatch
      - f32[a, b].t().view(-1) -> invalid-view
      - f32[a, 3].view(torch.float64) -> invalid-view
      - f32[a, b].view(-1, -1) -> invalid-argument

  - schema:
      - aten::view_copy(Tensor self, SymInt[] size) -> Tensor
      - aten::view_copy.dtype(Tensor self, ScalarType dtype) -> Tensor
    python: [torch.view_copy]
    out: true
    tags: []
    no_gradient: None if dtype is None else result
    meta: |
      if dtype is None:
          return new_like(self, complete_shape(self, size))
      return new_like(reinterpreted(self, dtype))
    examples:
      - torch.view_copy(f32[a, b].t(), [-1]) -> f32[a * b]
      - torch.view_copy(f32[2, 3], [4]) -> shape-mismatch

  - schema: aten::_unsafe_view(Tensor self, SymInt[] size) -> Tensor
    may_alias: true
    meta: |
      return viewed(self, size)
    examples:
      - aten._unsafe_view(f32[a, b], [a * b]) -> f32[a * b]

  - schema: aten::view_as(Tensor(a) self, Tensor other) -> Tensor(a)
    python: [Tensor.view_as]
    mixed_devices: true
    no_gradient: other
    meta: |
      return viewed(self, other.shape)
    examples:
      - f32[a, b].view_as(i64[b, a]) -> f32[b, a]
      - f32[2, 3].view_as(f32[5]) -> shape-mismatch

  - schema: aten::reshape(Tensor(a) self, SymInt[] shape) -> Tensor(a)
    python: [torch.reshape, Tensor.reshape]
    may_alias: true
    meta: |
      return reshaped(self, shape)
    examples:
      - f32[a, b, 4].reshape(-1, 4) -> f32[a * b, 4]
      - f32[a, b].reshape(-1, 2) -> f32[a * b // 2, 2] if a * b % 2 == 0
      - (x := f32[a, b]).t().reshape(-1).is_alias_of(x) -> False
      - (x := f32[a, b]).reshape(-1).is_alias_of(x) -> True
      - f32[0, 3].reshape(0, -1) -> shape-mismatch

  - schema: aten::reshape_as(Tensor(a) self, Tensor other) -> Tensor(a)
    python: [Tensor.reshape_as]
    may_alias: true
    mixed_devices: true
    no_gradient: other
    meta: |
      return reshaped(self, other.shape)
    examples:
      - (x := f32[a, b]).reshape_as(i64[a * b]).is_alias_of(x) -> True
      - f32[a, b].t().reshape_as(i64[a * b]) -> f32[a * b]

  - schema: aten::flatten.using_ints(Tensor(a) self, int start_dim=0, int end_dim=-1) -> Tensor(a)
    python: [torch.flatten, Tensor.flatten]
    may_alias: true
    meta: |
      first, last = wrap_dim(start_dim, self.ndim), wrap_dim(end_dim, self.ndim)
      require_argument(first <= last, f"start_dim {start_dim} comes after end_dim {end_dim}")
      if first == last and self.ndim:
          return self
      return reshaped(
          self, [*self.shape[:first], math.prod(self.shape[first : last + 1]), *self.shape[last + 1 :]]
      )
    examples:
      - f32[a, b, c].flatten(1) -> f32[a, b * c]
      - f32[()].flatten() -> f32[1]
      - f32[a, b].flatten(1, 0) -> invalid-argument

  - schema: aten::ravel(Tensor(a) self) -> Tensor(a)
    python: [torch.ravel, Tensor.ravel]
    may_alias: true
    meta: |
      return self.contiguous().view(-1)
    examples:
      - (x := f32[a, b]).ravel().is_alias_of(x) -> True
      - f32[a, b].t().ravel() -> f32[a * b]

  - schema: aten::unflatten.int(Tensor(a) self, int dim, SymInt[] sizes) -> Tensor(a)
    python: [torch.unflatten, Tensor.unflatten]
    meta: |
      require_min_rank(self, 1)
      require_argument(len(sizes) > 0, "sizes must not be empty")
      dim = wrap_dim(dim, self.ndim)
      parts = complete_shape(new_like(self, [self.shape[dim]]), sizes)
      shape = replaced(self.shape, dim, *parts)
      steps = [step * self.stride(dim) for step in strides_for(parts)]
      return make_view(self, shape, with_unit_strides(self, shape, replaced(self.stride(), dim, *steps)))
    examples:
      - f32[a, d].unflatten(1, (4, -1)) -> f32[a, 4, d // 4] if d % 4 == 0
      - f32[a, 6].unflatten(1, (4, 2)) -> shape-mismatch

  - schema:
      - aten::squeeze(Tensor(a) self) -> Tensor(a)
      - aten::squeeze.dim(Tensor(a) self, int dim) -> Tensor(a)
      - aten::squeeze.dims(Tensor(a) self, int[] dim) -> Tensor(a)
    python: [torch.squeeze, Tensor.squeeze]
    inplace: true
    copy: true
    untraceable:
      backward: |
        dims = dims_or_all(dim, self.ndim) if self.ndim else []
        asks([known(self.shape[d] == 1) or self.shape[d] > 1 for d in dims],
             instead=squeeze_of_ones(self, dims))
    meta: |
      dims = dims_or_all(dim, self.ndim)
      other = squeeze_of_ones(self, dims)
      ones = [d for d in dims if self.ndim and not tracer_assumes(self.shape[d] != 1, other)]
      return without_dims(self, ones)
    examples:
      - f32[a, 1, 3].squeeze(1) -> f32[a, 3]
      - f32[a, 1, 3].squeeze() -> f32[a, 3] if a != 1
      - f32[1, a, 1].squeeze_((0, 2)) -> f32[a]
      - f32[a].squeeze(1) -> invalid-argument

  - schema: aten::unsqueeze(Tensor(a) self, int dim) -> Tensor(a)
    python: [torch.unsqueeze, Tensor.unsqueeze]
    inplace: true
    copy: true
    meta: |
      dim = wrap_dim(dim, self.ndim + 1)
      step = self.shape[dim] * self.stride(dim) if dim < self.ndim else 1
      return make_view(self, inserted(self.shape, dim, 1), inserted(self.stride(), dim, step))
    examples:
      - f32[a, b].unsqueeze(-1) -> f32[a, b, 1]
      - f32[a].unsqueeze(2) -> invalid-argument

  - schema: aten::view_as_real(Tensor(a) self) -> Tensor(a)
    python: [torch.view_as_real]
    copy: true
    meta: |
      require_dtype(self, COMPLEX + COMPLEX32)
      strides = [2 * step for step in self.stride()]
      return make_view(self, [*self.shape, 2], [*strides, 1], 2 * self.storage_offset(), self.dtype.to_real())
    examples:
      - torch.view_as_real(c64[a, b]) -> f32[a, b, 2]
      - torch.view_as_real(f32[a]) -> dtype-mismatch

  - schema: aten::view_as_complex(Tensor(a) self) -> Tensor(a)
    python: [torch.view_as_complex]
    copy: true
    meta: |
      require_dtype(self, (torch.float16, *FULL_FLOATS))
      require_min_rank(self, 1)
      require(self.shape[-1] == 2, f"the last size of {self} must be 2, not {self.shape[-1]}")
      read_layout(self)
      *outer, inner = self.stride()
      even = [(n == 1) | (step % 2 == 0) for n, step in zip(self.shape, outer)]
      require(inner == 1 and all(even),
              f"{self} needs a last stride of 1 and even others, not {list(self.stride())}", "invalid-view")
      require(self.storage_offset() % 2 == 0,
              f"the offset of {self} must be even, not {self.storage_offset()}", "invalid-view")
      strides, offset = [step // 2 for step in outer], self.storage_offset() // 2
      return make_view(self, self.shape[:-1], strides, offset, self.dtype.to_complex())
    examples:
      - torch.view_as_complex(f32[a, b, 2]) -> c64[a, b]
      - torch.view_as_complex(f32[a, 3]) -> shape-mismatch
      - torch.view_as_complex(f32[2, 4].t()) -> invalid-view
