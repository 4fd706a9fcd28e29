# Putting the maxima of a pooling back where their indices say.
uses:
  nn/pooling: [new_pooled]
  nn/windows: [require_at_least, require_filled, require_length]

helpers: |
  def unpooled(self, indices, axes, output_size):
      require_dtype(indices, (torch.int64,), "the indices")
      require_rank(self, (axes + 1, axes + 2))
      require_filled(self, 1)
      require_shape(indices, self.shape, "the indices")
      require_length(output_size, axes, "output_size")
      result = new_pooled(self, output_size)
      if not known(result.numel() == 0):
          require_dtype(self, FLOATS)
          require_indices(indices, math.prod(output_size))
      return result

  def unpooled_sizes(input, axes, kernel_size, stride, padding, output_size):
      """The sizes that pool to those of `input`. `output_size` chooses among those within a stride."""
      require_rank(input, (axes + 1, axes + 2))
      for what, values in {"kernel_size": kernel_size, "stride": stride, "padding": padding}.items():
          require_length(values, axes, what)
      windows = zip(input.shape[-axes:], kernel_size, stride, padding)
      usual = [(size - 1) * step + kernel - 2 * pad for size, kernel, step, pad in windows]
      if output_size is None:
          return usual
      sizes = output_size[2:] if len(output_size) == axes + 2 else output_size
      require_length(sizes, axes, "output_size")
      for size, middle, step in zip(sizes, usual, stride):
          require(middle - step < size < middle + step,
                  f"output_size {sizes} must be less than a stride of {stride} from {usual}",
                  raises="ValueError")
      return sizes

ops:
  - schema: aten::max_unpool2d(Tensor self, Tensor indices, SymInt[2] output_size) -> Tensor
    saves: indices
    meta: |
      return unpooled(self, indices, 2, output_size)
    examples:
      - aten.max_unpool2d(f32[c, 2, 2], i64[c, 2, 2], [h, w]) -> f32[c, h, w]
      - aten.max_unpool2d(f32[c, 2, 2], i32[c, 2, 2], [h, w]) -> dtype-mismatch

  - schema: aten::max_unpool3d(Tensor self, Tensor indices, SymInt[3] output_size, int[3] stride,
      int[3] padding) -> Tensor
    saves: indices
    meta: |
      require_length(stride, 3, "stride")
      require_length(padding, 3, "padding")
      require_at_least(stride, 1, "stride")
      return unpooled(self, indices, 3, output_size)
    examples:
      - aten.max_unpool3d(f32[c, 2, 2, 2], i64[c, 2, 2, 2], [4, 4, 4], [2, 2, 2], [0, 0, 0])
          -> f32[c, 4, 4, 4]
      - aten.max_unpool3d(f32[c, 2, 2, 2], i64[c, 2, 2, 2], [4, 4, 4], [0, 2, 2], [0, 0, 0])
          -> invalid-argument

  - each:
      - {n: 1, rest: "", doubled: ""}
      - {n: 2, rest: ", 2", doubled: ", 4"}
      - {n: 3, rest: ", 2, 2", doubled: ", 4, 4"}
    schema: functional::max_unpool${n}d(Tensor input, Tensor indices, int[$n] kernel_size,
      int[$n]? stride=None, int[$n] padding=0, SymInt[]? output_size=None) -> Tensor
    python: ["F.max_unpool${n}d"]
    saves: indices
    untraceable: |
      asks(same_sizes(input, indices), input.shape[0] > 0)
      windows = zip(input.shape[-$n:], kernel_size, stride or kernel_size, padding, (output_size or [])[-$n:])
      for size, kernel, step, pad, wanted in windows:
          usual = (size - 1) * step + kernel - 2 * pad
          asks(usual - step < wanted, wanted < usual + step)
    meta: |
      stride = kernel_size if stride is None else stride
      sizes = unpooled_sizes(input, $n, kernel_size, stride, padding, output_size)
      if $n == 1:  # it runs on images of one column
          return unpooled(input.unsqueeze(-1), indices.unsqueeze(-1), 2, [*sizes, 1]).squeeze(-1)
      if $n == 3:
          return aten.max_unpool3d(input, indices, sizes, stride, padding)
      return aten.max_unpool2d(input, indices, sizes)
    examples:
      - F.max_unpool${n}d(f32[b, c, n$rest], i64[b, c, n$rest], 2) -> f32[b, c, 2 * n$doubled]
      - F.max_unpool${n}d(f32[b, c, n$rest], i64[b, c, n$rest], 2, output_size=[b, c, 2 * n + 1$doubled])
          -> f32[b, c, 2 * n + 1$doubled]
      - F.max_unpool${n}d(f32[b, c, 2$rest], i64[b, c, 2$rest], 2, output_size=[6$doubled]) -> shape-mismatch
