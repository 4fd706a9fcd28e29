# Views of a part of a tensor.
tags: [view]
uses:
  views/reshaping: [without_dims]

helpers: |
  # Exported graphs spell "to the end" as the largest int64.
  FAR_END = 2**62

  def has_unknown_sign(position):
      if not is_unbacked(position) or known(position < 0):
          return False
      return not known(position >= 0) or tracer_doubts(position >= 0)

  def from_front(position, size):
      return position if position >= 0 else position + size

  def offset_at(self, dim, position):
      """Where the element at `position` along `dim` lies; a new symbol if it may count from either end."""
      if has_unknown_sign(position):
          return new_dynamic_size(
              role="the storage offset of a view at a position of unknown sign", avoided_by=[position >= 0]
          )
      return self.storage_offset() + from_front(position, self.shape[dim]) * self.stride(dim)

  def selected_dim(self, dim, index):
      require_argument(self.ndim > 0, f"cannot select from the 0-d {self}", raises="IndexError")
      dim = wrap_dim(dim, self.ndim)
      size = self.shape[dim]
      require_argument(-size <= index < size,
                       f"index {index} is out of range for dimension {dim}, whose size is {size}",
                       raises="IndexError")
      return dim

  def selected(self, dim, index):
      dim = selected_dim(self, dim, index)
      return make_view(
          self, replaced(self.shape, dim), replaced(self.stride(), dim), offset_at(self, dim, index)
      )

  def sliced_dim(self, dim, step):
      require_argument(self.ndim > 0, f"cannot slice the 0-d {self}", raises="IndexError RuntimeError")
      require_argument(step > 0, f"a slice's step must be positive, not {step}")
      return wrap_dim(dim, self.ndim)

  def slice_length(size, start, end, step):
      first = 0 if start is None else start if start >= 0 else max(start + size, 0)
      last = size if end is None or known(end >= FAR_END) else min(end, size) if end >= 0 else end + size
      return ceil_div(max(last - first, 0), step)

  def sliced(self, dim, start, end, step=1):
      dim = sliced_dim(self, dim, step)
      size = self.shape[dim]
      unsigned = [bound >= 0 for bound in (start, end) if has_unknown_sign(bound)]
      if unsigned:
          length = new_dynamic_size(
              0, ceil_div(size, step), "the length of a slice with a bound of unknown sign", unsigned
          )
      else:
          length = slice_length(size, start, end, step)
      start = 0 if start is None else start
      if not has_unknown_sign(start):
          start = min(start, size) if start >= 0 else max(start + size, 0)
      strides = replaced(self.stride(), dim, self.stride(dim) * step)
      return make_view(self, replaced(self.shape, dim, length), strides, offset_at(self, dim, start))

  def diagonal_of(self, offset, dim1, dim2):
      dim1, dim2 = wrap_dim(dim1, self.ndim), wrap_dim(dim2, self.ndim)
      require_argument(dim1 != dim2, f"a diagonal of {self} needs two different dimensions, not {dim1} twice")
      down, right = max(-offset, 0), max(offset, 0)
      length = max(min(self.shape[dim1] - down, self.shape[dim2] - right), 0)
      others = without_dims(self, (dim1, dim2))
      start = self.storage_offset() + down * self.stride(dim1) + right * self.stride(dim2)
      start = self.storage_offset() if known(length == 0) else start
      return make_view(
          self, [*others.shape, length], [*others.stride(), self.stride(dim1) + self.stride(dim2)], start
      )

  def strided(self, size, stride, offset):
      require_argument(len(size) == len(stride), f"the size {size} and the stride {stride} differ in length")
      require_argument(all(n >= 0 for n in [*size, *stride, offset or 0]),
                       f"the size {size}, stride {stride} and offset {offset} must not be negative")
      read_layout(self)
      view = make_view(self, size, stride, offset)
      require(fits_in_storage(view),
              f"the size {size} with stride {stride} at offset "
              f"{view.storage_offset()} runs past the storage of {self}", "invalid-view")
      return view

ops:
  - schema: aten::select.int(Tensor(a) self, int dim, SymInt index) -> Tensor(a)
    python: [torch.select, Tensor.select]
    copy: true
    meta: |
      return selected(self, dim, index)
    examples:
      - f32[a, b].select(1, -1).storage_offset() -> b - 1
      - f32[a, b].select(0, 3) -> f32[b] if a >= 4
      - f32[8, b].select(0, i64[()].item()) -> f32[b]
      - f32[3].select(0, 3) -> invalid-argument

  - schema: aten::slice.Tensor(Tensor(a) self, int dim=0, SymInt? start=None, SymInt? end=None,
      SymInt step=1) -> Tensor(a)
    copy: true
    meta: |
      return sliced(self, dim, start, end, step)
    examples:
      - aten.slice(f32[s], 0, None, 4) -> f32[min(4, s)]
      - aten.slice(f32[s], 0, 1, 9223372036854775807, 2) -> f32[s // 2]
      - aten.slice(f32[s], 0, -3) -> f32[min(3, s)]
      - aten.slice(f32[s], 0, 0, 1, 0) -> invalid-argument

  - schema:
      - aten::narrow(Tensor(a) self, int dim, SymInt start, SymInt length) -> Tensor(a)
    python: [torch.narrow, Tensor.narrow]
    meta: |
      dim = sliced_dim(self, dim, 1)
      size = self.shape[dim]
      require_argument(length >= 0, f"the length must not be negative, but is {length}")
      require_argument(-size <= start <= size,
                       f"start {start} is out of range for dimension {dim}, whose size is {size}")
      fits = (start + length <= size) & ((start >= 0) | (start + length <= 0))
      require(fits,
              f"{length} elements from {start} run past the end of dimension {dim}, whose size is {size}")
      return make_view(self, replaced(self.shape, dim, length), self.stride(), offset_at(self, dim, start))
    examples:
      - f32[a, b].narrow(1, 1, 3) -> f32[a, 3] if b >= 4
      - f32[a, 5].narrow(1, -2, 2).storage_offset() -> 3
      - f32[5].narrow(0, -2, 3) -> shape-mismatch

  - schema: aten::narrow.Tensor(Tensor(a) self, int dim, Tensor start, SymInt length) -> Tensor(a)
    python: [torch.narrow, Tensor.narrow]
    mixed_devices: true
    meta: |
      require_rank(start, 0, "start")
      return aten.narrow.default(self, dim, start, length)
    examples:
      - aten.narrow.Tensor(f32[a, 5], 1, torch.tensor(2), 3) -> f32[a, 3]
      - aten.narrow.Tensor(f32[5], 0, i64[1], 3) -> shape-mismatch

  - schema: aten::narrow_copy(Tensor self, int dim, SymInt start, SymInt length) -> Tensor
    python: [torch.narrow_copy, Tensor.narrow_copy]
    out: true
    consumes_unbacked: true
    tags: []
    meta: |
      return new_like(self.narrow(dim, start, length))
    examples:
      - f32[a, 5].narrow_copy(1, 1, 3).stride() -> (3, 1)

  - schema: aten::diagonal(Tensor(a) self, int offset=0, int dim1=0, int dim2=1) -> Tensor(a)
    python: [torch.diagonal, Tensor.diagonal]
    copy: true
    meta: |
      return diagonal_of(self, offset, dim1, dim2)
    examples:
      - f32[a, b, c].diagonal(1) -> f32[c, min(a, b - 1)]
      - f32[a, b].diagonal(0, 1, 1) -> invalid-argument

  - schema: aten::unfold(Tensor(a) self, int dimension, int size, int step) -> Tensor(a)
    python: [Tensor.unfold]
    copy: true
    meta: |
      dim = wrap_dim(dimension, self.ndim)
      length = size_at(self, dim)
      require_argument(size >= 0, f"the window's size must not be negative, but is {size}")
      require_argument(step > 0, f"the step must be positive, not {step}")
      require(size <= length, f"a window of {size} does not fit in dimension {dim}, whose size is {length}")
      if self.ndim == 0:
          return make_view(self, [size], [1])
      shape = replaced(self.shape, dim, (length - size) // step + 1)
      return make_view(
          self, [*shape, size], [*replaced(self.stride(), dim, step * self.stride(dim)), self.stride(dim)]
      )
    examples:
      - f32[a, s].unfold(1, 4, 2) -> f32[a, s // 2 - 1, 4] if s >= 4
      - f32[3].unfold(0, 4, 1) -> shape-mismatch

  - schema: aten::as_strided(Tensor(a) self, SymInt[] size, SymInt[] stride,
      SymInt? storage_offset=None) -> Tensor(a)
    python: [torch.as_strided, Tensor.as_strided]
    inplace: [torch.as_strided_]
    copy: true
    untraceable:
      backward: asks([length > 1 for length in self.shape])
    meta: |
      return strided(self, size, stride, storage_offset)
    examples:
      - f32[n].as_strided((2, 2), (1, 2), 1) -> f32[2, 2] if n >= 5
      - f32[4].as_strided((2, 2), (2, 2)) -> invalid-view
      - f32[4].as_strided((2,), (-1,)) -> invalid-argument

  - schema: aten::resize_(Tensor(a!) self, SymInt[] size, *, MemoryFormat? memory_format=None) -> Tensor(a!)
    python: [Tensor.resize_]
    tags: []
    refuses_gradient: self
    untraceable:
      compile: refuse("it does not follow a change of size in place", fix="make a new tensor")
      export-2.13: needs_plain(self.shape, size)
    meta: |
      if memory_format is None and len(size) == self.ndim and layout_choice(self.shape == tuple(size)):
          return resize(self, size, self.stride())
      return resize(self, size, strides_for(size, memory_format))
    examples:
      - f32[a, b].resize_(c) -> f32[c]
      - f32[a].resize_(-1) -> invalid-argument

  - schema: aten::resize_as_(Tensor(a!) self, Tensor the_template,
      *, MemoryFormat? memory_format=None) -> Tensor(a!)
    python: [torch.resize_as_, Tensor.resize_as_]
    mixed_devices: true
    tags: []
    refuses_gradient: self
    no_gradient: the_template
    untraceable:
      compile: refuse("it does not follow a change of size in place", fix="make a new tensor")
      export-2.13: |
        asks(same_sizes(self, the_template))
        needs_plain(self.ndim == the_template.ndim or (self.shape, the_template.shape))
    meta: |
      format = suggested_format(the_template) if memory_format == torch.preserve_format else memory_format
      return self.resize_(the_template.shape, memory_format=format)
    examples:
      - f32[a].resize_as_(f32[b, c]) -> f32[b, c]

  - schema:
      - aten::set_(Tensor(a!) self) -> Tensor(a!)
      - aten::set_.source_Tensor(Tensor(a!) self, Tensor source) -> Tensor(a!)
    python: [Tensor.set_]
    tags: []
    no_derivative: true
    meta: |
      require_same_dtype(self, source)
      return become(self, new_like(self, [0]) if source is None else source)
    examples:
      - f32[a].set_(x := f32[b, c]).is_alias_of(x) -> True
      - f32[a].set_(i64[b]) -> dtype-mismatch
