# Copies in which the elements repeat, turn, or move onto and off a diagonal.
uses:
  views/permuting: [expanded, transposed]

helpers: |
  def repeated(self, repeats):
      require(len(repeats) >= self.ndim, f"{self} needs at least {self.ndim} repeat counts, not {repeats}")
      require_argument(all(count >= 0 for count in repeats),
                       f"the repeat counts {repeats} must not be negative")
      sizes = [1] * (len(repeats) - self.ndim) + list(self.shape)
      return with_same_range(new_like(self, [size * count for size, count in zip(sizes, repeats)]), self)

  def total_repeats(repeats, output_size):
      require_dtype(repeats, INDICES, "repeats")
      counts = known_values(repeats)
      require_argument(all(count >= 0 for count in counts or []),
                       f"the repeats {counts} must not be negative")
      if counts is not None:
          require(output_size is None or output_size == sum(counts),
                  f"output_size is {output_size}, but the repeats add up to {sum(counts or [])}")
          return sum(counts)
      if known(repeats.numel() == 0):
          return 0
      if output_size is None:
          return new_dynamic_size(0, None, "the sum of the repeats")
      require(repeats.numel() > 0 or output_size == 0,
              f"output_size is {output_size}, but there is nothing to repeat")
      return output_size

  def flipped(self, dims):
      wrap_dims(dims, self.ndim)
      values = known_values(self) if self.ndim == 1 and dims else None
      return with_same_range(with_values(new_preserving(self), values and values[::-1]), self)

ops:
  - schema: aten::repeat(Tensor self, SymInt[] repeats) -> Tensor
    python: [Tensor.repeat]
    untraceable:
      backward: asks([known(count == 1) or count > 1 for count in repeats])
    meta: |
      return repeated(self, repeats)
    examples:
      - f32[a, b].repeat(n, 2, 1) -> f32[n, 2 * a, b]
      - f32[a, b].repeat(2) -> shape-mismatch

  - schema: aten::tile(Tensor self, SymInt[] dims) -> Tensor
    python: [torch.tile, Tensor.tile]
    untraceable:
      backward: asks([known(count == 1) or count > 1 for count in dims])
    meta: |
      return repeated(self, [1] * (self.ndim - len(dims)) + dims)
    examples:
      - f32[a, b].tile(2) -> f32[a, 2 * b]
      - f32[a].tile(-1) -> invalid-argument

  - schema:
      - aten::repeat_interleave.self_int(Tensor self, SymInt repeats, int? dim=None,
          *, SymInt? output_size=None) -> Tensor
      - aten::repeat_interleave.self_Tensor(Tensor self, Tensor repeats, int? dim=None,
          *, SymInt? output_size=None) -> Tensor
    python: [torch.repeat_interleave, Tensor.repeat_interleave]
    saves: ... if is_tensor(repeats) else None
    meta: |
      shape = [self.numel()] if dim is None else self.shape
      require_argument(len(shape) > 0, f"the 0-d {self} has no dimension {dim}", raises="IndexError")
      dim = wrap_dim(dim or 0, len(shape))
      if is_tensor(repeats):
          require_rank(repeats, (0, 1), "repeats")
          return new_like(
              self, replaced(shape, dim, total_repeats(expanded(repeats, [shape[dim]]), output_size))
          )
      require_argument(repeats >= 0, f"repeats must not be negative, but is {repeats}")
      length = shape[dim] * repeats
      require(output_size is None or output_size == length,
              f"output_size is {output_size}, but the result has {length}")
      return with_same_range(new_like(self, replaced(shape, dim, length)), self)
    examples:
      - f32[a, b].repeat_interleave(3, dim=1) -> f32[a, 3 * b]
      - f32[a, b].repeat_interleave(i64[a], 0) -> f32[_, b]
      - f32[a, b].repeat_interleave(i64[a], 0, output_size=n) -> f32[n, b]
      - f32[2].repeat_interleave(torch.tensor([1, 4])) -> f32[5]
      - f32[3].repeat_interleave(i64[2]) -> shape-mismatch

  - schema: aten::repeat_interleave.Tensor(Tensor repeats, *, SymInt? output_size=None) -> Tensor
    python: [torch.repeat_interleave]
    meta: |
      require_rank(repeats, 1, "repeats")
      return new_like(repeats, [total_repeats(repeats, output_size)])
    examples:
      - torch.repeat_interleave(i32[n]) -> i32[_]
      - torch.repeat_interleave(f32[n]) -> dtype-mismatch

  - schema: aten::flip(Tensor self, int[] dims) -> Tensor
    python: [torch.flip, Tensor.flip]
    meta: |
      return flipped(self, dims)
    examples:
      - f32[a, b].t().flip(0).stride() -> (1, b)
      - f32[a, b].flip(0, 0) -> invalid-argument

  - each: [{name: flipud, dim: 0}, {name: fliplr, dim: 1}]
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    meta: |
      require_min_rank(self, $dim + 1)
      return flipped(self, [$dim])
    examples:
      - f32[a, b].$name() -> f32[a, b]
      - f32[()].$name() -> shape-mismatch

  - schema: aten::rot90(Tensor self, int k=1, int[] dims=[0, 1]) -> Tensor
    python: [torch.rot90, Tensor.rot90]
    meta: |
      require_min_rank(self, 2)
      require_argument(len(dims) == 2, f"a rotation needs two dimensions, not {dims}")
      turned = flipped(self, dims)
      return new_like(self) if k % 4 == 0 else transposed(turned, *dims) if k % 2 else turned
    examples:
      - f32[a, b, c].rot90() -> f32[b, a, c]
      - f32[a, b].rot90(2) -> f32[a, b]
      - f32[a, b].rot90(1, (0, 0)) -> invalid-argument

  - schema: aten::roll(Tensor self, SymInt[1] shifts, int[1] dims=[]) -> Tensor
    python: [torch.roll, Tensor.roll]
    untraceable: asks(self.numel() > 0)
    meta: |
      require_argument(len(shifts) == max(len(dims), 1),
                       f"the shifts {shifts} do not match the dimensions {dims}")
      if not dims:
          return with_same_range(new_like(self), self)
      if known(self.numel() == 0):
          return new_preserving(self)
      require_min_rank(self, 1)
      sizes, format = [self.shape[wrap_dim(dim, self.ndim)] for dim in dims], suggested_format(self)
      # It joins two parts, and an empty one, as after a whole turn, makes the result contiguous.
      if format != torch.contiguous_format and layout_choice(
          any([shift % max(size, 1) == 0 for shift, size in zip(shifts, sizes)]), self.shape
      ):
          format = None
      return with_same_range(new_like(self, format=format), self)
    examples:
      - f32[2, 4, 4, 3].permute(0, 3, 1, 2).roll(4, 2).stride() -> (48, 16, 4, 1)
      - f32[a, b].roll((1, n), (0, 1)) -> f32[a, b]
      - f32[a, b].roll((1, 2)) -> invalid-argument

  - each: [tril, triu]
    schema: aten::$name(Tensor self, SymInt diagonal=0) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    meta: |
      require_min_rank(self, 2)
      return new_like(self)
    examples:
      - bool[a, b].$name(1) -> bool[a, b]
      - f32[a].$name() -> shape-mismatch

  - schema: aten::diag_embed(Tensor self, int offset=0, int dim1=-2, int dim2=-1) -> Tensor
    python: [torch.diag_embed, Tensor.diag_embed]
    meta: |
      require_min_rank(self, 1)
      first, second = sorted(wrap_dims([dim1, dim2], self.ndim + 1))
      side = self.shape[-1] + abs(offset)
      return new_like(self, inserted(inserted(self.shape[:-1], first, side), second, side))
    examples:
      - f32[a, n].diag_embed(-1) -> f32[a, n + 1, n + 1]
      - f32[a, n].diag_embed(0, 0, 2) -> f32[n, a, n]
      - f32[n].diag_embed(0, 1, 1) -> invalid-argument

  - schema: aten::diag(Tensor self, int diagonal=0) -> Tensor
    python: [torch.diag, Tensor.diag]
    out: true
    meta: |
      require_rank(self, (1, 2))
      return self.diag_embed(diagonal) if self.ndim == 1 else new_like(self.diagonal(diagonal))
    examples:
      - f32[n].diag(1) -> f32[n + 1, n + 1]
      - f32[a, b].diag() -> f32[min(a, b)]
      - f32[a, b, c].diag() -> shape-mismatch

  - schema: aten::diagflat(Tensor self, int offset=0) -> Tensor
    python: [torch.diagflat, Tensor.diagflat]
    meta: |
      return new_like(self, [self.numel()]).diag_embed(offset)
    examples:
      - f32[a, b].diagflat() -> f32[a * b, a * b]

  - schema: aten::trace(Tensor self) -> Tensor
    python: [torch.trace, Tensor.trace]
    meta: |
      require_rank(self, 2)
      require_dtype(self, NUMBERS, on_gpu=BOOL + COMPLEX32)
      return new_like(self, [], self.dtype if self.dtype in INEXACT + COMPLEX32 else torch.int64)
    examples:
      - i32[a, b].trace() -> i64[()]
      - f32[a].trace() -> shape-mismatch
