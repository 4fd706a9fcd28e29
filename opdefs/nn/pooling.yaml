# Pooling over windows of a given size.
uses:
  nn/windows: [new_feature_map, per_axis, require_feature_map, require_gradient, require_length,
               require_not_in_format, window_count]

helpers: |
  AVERAGED = (torch.int64, *FLOATS)
  BY_PADDING = "pad the input at its end, and leave out `ceil_mode`"

  def pooled_sizes(self, axes, kernel_size, stride, padding, dilation, ceil_mode):
      require_feature_map(self, axes)
      kernel_size = per_axis(kernel_size, axes, "kernel_size", 1)
      stride = per_axis(stride, axes, "stride", 1) if stride else kernel_size
      padding, dilation = per_axis(padding, axes, "padding", 0), per_axis(dilation, axes, "dilation", 1)
      for kernel, pad in zip(kernel_size, padding):
          require_argument(2 * pad <= kernel,
                           f"the padding {padding} may be at most half of the kernel {kernel_size}")
      windows = zip(self.shape[-axes:], kernel_size, stride, padding, dilation)
      return [window_count(*window, ceil_mode) for window in windows]

  def rounded_up(self, axes, stride, ceil_mode):
      """The sizes for which a tracer cannot tell whether the last window starts in the padding."""
      pairs = zip(self.shape[-axes:], per_axis(stride, axes, "stride"))
      return [size for size, step in pairs if ceil_mode and step > 1 and is_unbacked(size)]

  def new_pooled(self, sizes, dtype=None):
      """Pooling in one dimension runs on images of one row, and takes its layout from them."""
      if len(sizes) == 1:
          return new_pooled(self.unsqueeze(-2), [1, *sizes], dtype).squeeze(-2)
      if len(sizes) == 3:  # of the 3-d kernels, only that of max pooling knows channels-last
          return new_like(self, [*self.shape[:-3], *sizes], dtype)
      return new_feature_map(self, sizes, dtype)

  def new_max_pooled(self, sizes, dtype=None):
      if len(sizes) < 3:
          return new_pooled(self, sizes, dtype)
      if self.ndim == 4 and not has_format(self) and has_format(self.unsqueeze(0), torch.channels_last_3d):
          return new_like(self, [1, self.shape[0], *sizes], dtype, torch.channels_last_3d).squeeze(0)
      require_not_in_format(self, torch.channels_last)
      return new_feature_map(self, sizes, dtype)

  def require_pooling_gradient(grad_output, indices, result):
      require_dtype(result, FLOATS)
      require_gradient(grad_output, result)
      require_dtype(indices, (torch.int64,), "the indices")
      require_shape(indices, result.shape, "the indices")

ops:
  - each:
      - {n: 1, rest: "", python: [torch.max_pool1d_with_indices]}
      - {n: 2, rest: ", 4"}
      - {n: 3, rest: ", 4, 4"}
    schema: aten::max_pool${n}d_with_indices(Tensor self, int[$n] kernel_size, int[$n] stride=[],
      int[$n] padding=0, int[$n] dilation=1, bool ceil_mode=False) -> (Tensor, Tensor)
    saves: self, result[1]
    untraceable: needs_plain(rounded_up(self, $n, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    meta: |
      require_dtype(self, REALS)
      sizes = pooled_sizes(self, $n, kernel_size, stride, padding, dilation, ceil_mode)
      return new_max_pooled(self, sizes), new_max_pooled(self, sizes, torch.int64)
    examples:
      - aten.max_pool${n}d_with_indices(f32[b, c, n$rest], [1]) -> (f32[b, c, n$rest], i64[b, c, n$rest])
      - aten.max_pool${n}d_with_indices(f32[b, c, n$rest], [2], [2], [2]) -> invalid-argument

  - schema: aten::max_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=0,
      int[1] dilation=1, bool ceil_mode=False) -> Tensor
    python: [torch.max_pool1d]
    saves: self, new_like(result, dtype=torch.int64)
    untraceable: |
      needs_plain(self.shape[-1], fix="call `torch.max_pool1d_with_indices`, and take the first result")
      asks(self.shape[-2] > 0)
    meta: |
      require_dtype(self, FLOATS)
      (size,) = pooled_sizes(self, 1, kernel_size, stride, padding, dilation, ceil_mode)
      return new_like(self, [*self.shape[:-1], size])
    examples:
      - torch.max_pool1d(f32[b, c, n], 2) -> f32[b, c, n // 2] if n >= 2
      - torch.max_pool1d(f32[b, c, n], 2, ceil_mode=True) -> f32[b, c, (n + 1) // 2]
      - torch.max_pool1d(f32[c, n], 2, 2, 1, ceil_mode=True) -> f32[c, n // 2 + 1]
      - torch.max_pool1d(f32[c, 2], 3) -> shape-mismatch

  - each:
      - n: 2
        examples:
          - torch.max_pool2d(f32[b, c, h, w], 3, 2, 1) -> f32[b, c, (h + 1) // 2, (w + 1) // 2]
          - torch.max_pool2d(f32[2, 4, 4, 3].permute(0, 3, 1, 2), 2).stride() -> (12, 1, 6, 3)
          - torch.max_pool2d(bool[b, c, h, w], 1) -> dtype-mismatch
      - n: 3
        examples:
          - torch.max_pool3d(f32[b, c, d, 4, 4], (1, 2, 2)) -> f32[b, c, d, 2, 2]
          - torch.max_pool3d(f32[4, 4, 4, 3].permute(3, 0, 1, 2), 2).stride() -> (1, 12, 6, 3)
          - torch.max_pool3d(f32[2, 4, 4, 3].permute(0, 3, 1, 2), 2) -> invalid-argument
    schema: aten::max_pool${n}d(Tensor self, int[$n] kernel_size, int[$n] stride=[], int[$n] padding=0,
      int[$n] dilation=1, bool ceil_mode=False) -> Tensor
    python: ["torch.max_pool${n}d"]
    saves: self, new_like(result, dtype=torch.int64)
    untraceable: needs_plain(rounded_up(self, $n, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    temporaries: new_like(result, dtype=torch.int64)
    meta: |
      require_dtype(self, REALS)
      return new_max_pooled(self, pooled_sizes(self, $n, kernel_size, stride, padding, dilation, ceil_mode))

  - each: [{n: 1, rest: ""}, {n: 2, rest: ", 1"}, {n: 3, rest: ", 1, 1"}]
    schema: functional::max_pool${n}d(Tensor input, int[$n] kernel_size, int[$n]? stride=None,
      int[$n] padding=0, int[$n] dilation=1, bool ceil_mode=False, bool return_indices=False) -> Any
    python: ["F.max_pool${n}d"]
    composite: true
    untraceable: |
      needs_plain(rounded_up(input, $n, stride or kernel_size, ceil_mode), fix=BY_PADDING)
      if $n == 1 and not return_indices:
          call = f"<callee>(<input>, {kernel_size}, {stride}, {padding}, {dilation}, {ceil_mode}, True)[0]"
          needs_plain(input.shape[-1], instead=call, fix="pass `return_indices=True`, and take `[0]`")
          asks(input.shape[-2] > 0)
    meta: |
      pool = aten.max_pool${n}d_with_indices if return_indices else aten.max_pool${n}d
      return pool(input, kernel_size, stride or [], padding, dilation, ceil_mode)
    examples:
      - F.max_pool${n}d(f32[b, c, n$rest], 1, 2) -> f32[b, c, (n + 1) // 2$rest]
      - F.max_pool${n}d(f32[c, n$rest], 1, return_indices=True) -> (f32[c, n$rest], i64[c, n$rest])
      - F.max_pool${n}d(f32[n$rest], 1) -> shape-mismatch

  - each: [{n: 1, rest: ""}, {n: 2, rest: ", 1"}, {n: 3, rest: ", 1, 1"}]
    schema: functional::max_pool${n}d_with_indices(Tensor input, int[$n] kernel_size, int[$n]? stride=None,
      int[$n] padding=0, int[$n] dilation=1, bool ceil_mode=False, bool return_indices=False)
      -> (Tensor, Tensor)
    python: ["F.max_pool${n}d_with_indices"]
    composite: true
    untraceable: needs_plain(rounded_up(input, $n, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    meta: |
      return aten.max_pool${n}d_with_indices(input, kernel_size, stride or [], padding, dilation, ceil_mode)
    examples:
      - F.max_pool${n}d_with_indices(f32[c, n$rest], 1) -> (f32[c, n$rest], i64[c, n$rest])

  - schema: aten::avg_pool1d(Tensor self, int[1] kernel_size, int[1] stride=[], int[1] padding=0,
      bool ceil_mode=False, bool count_include_pad=True) -> Tensor
    python: [torch.avg_pool1d, F.avg_pool1d]
    saves: self
    untraceable: needs_plain(rounded_up(self, 1, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    meta: |
      require_dtype(self, AVERAGED)
      return new_pooled(self, pooled_sizes(self, 1, kernel_size, stride, padding, [1], ceil_mode))
    examples:
      - F.avg_pool1d(f32[b, c, n], 3, 1) -> f32[b, c, n - 2] if n >= 3
      - F.avg_pool1d(f32[2, 6, 4].transpose(1, 2), 2).stride() -> (12, 1, 4)
      - F.avg_pool1d(i32[b, c, n], 1) -> dtype-mismatch

  - schema: aten::avg_pool2d(Tensor self, int[2] kernel_size, int[2] stride=[], int[2] padding=0,
      bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Tensor
    python: [F.avg_pool2d]
    out: true
    saves: self
    untraceable: needs_plain(rounded_up(self, 2, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    meta: |
      require_dtype(self, AVERAGED)
      require_argument(divisor_override != 0, "divisor_override must not be 0")
      return new_pooled(self, pooled_sizes(self, 2, kernel_size, stride, padding, [1], ceil_mode))
    examples:
      - F.avg_pool2d(f32[b, c, h, w], 2, ceil_mode=True) -> f32[b, c, (h + 1) // 2, (w + 1) // 2]
      - F.avg_pool2d(f32[b, c, 4, 4], 2, None) -> f32[b, c, 2, 2]
      - F.avg_pool2d(f32[b, c, 4, 4], 2, out=f32[0]) -> f32[b, c, 2, 2]
      - F.avg_pool2d(f32[b, c, h, w], (h, w)) -> f32[b, c, 1, 1]
      - F.avg_pool2d(f32[b, c, h, w], 1, divisor_override=0) -> invalid-argument

  - schema: aten::avg_pool3d(Tensor self, int[3] kernel_size, int[3] stride=[], int[3] padding=0,
      bool ceil_mode=False, bool count_include_pad=True, int? divisor_override=None) -> Tensor
    python: [F.avg_pool3d]
    out: true
    saves: self
    untraceable: needs_plain(rounded_up(self, 3, stride or kernel_size, ceil_mode), fix=BY_PADDING)
    meta: |
      require_dtype(self, (torch.int64, *FULL_FLOATS), on_gpu=HALVES)
      require_argument(divisor_override != 0, "divisor_override must not be 0")
      sizes = pooled_sizes(self, 3, kernel_size, stride, padding, [1], ceil_mode)
      for size, kernel in zip(self.shape[-3:], per_axis(kernel_size, 3, "kernel_size")):
          require(size >= kernel,
                  f"{self} is smaller than the kernel {kernel_size}, and here padding does not count")
      return new_pooled(self, sizes)
    examples:
      - F.avg_pool3d(f32[b, c, d, 4, 4], 3, 1, 1) -> f32[b, c, d, 4, 4] if d >= 3
      - F.avg_pool3d(f32[b, c, 4, 4, 4], 2, out=f32[0]) -> f32[b, c, 2, 2, 2]
      - F.avg_pool3d(f16[b, c, 4, 4, 4], 2) -> dtype-mismatch

  - each:
      - {n: 2, rest: ", 4", mark: ""}
      - {n: 3, rest: ", 4, 4",
         mark: "; stricter in shape-mismatch because the kernel never works out the pooled sizes"}
    schema: aten::max_pool${n}d_with_indices_backward(Tensor grad_output, Tensor self, int[$n] kernel_size,
      int[$n] stride, int[$n] padding, int[$n] dilation, bool ceil_mode, Tensor indices) -> Tensor
    saves: indices
    meta: |
      result = aten.max_pool${n}d(self, kernel_size, stride, padding, dilation, ceil_mode)
      require_pooling_gradient(grad_output, indices, result)
      return new_max_pooled(self, self.shape[-$n:])
    examples:
      - aten.max_pool${n}d_with_indices_backward(x := f32[c, n$rest], x, [1], [], [0], [1], False, x.long())
          -> f32[c, n$rest]
      - aten.max_pool${n}d_with_indices_backward(x := f32[c, 4$rest], x, [2], [], [0], [1], False, x.long())
          -> shape-mismatch$mark

  - each: [{n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: aten::avg_pool${n}d_backward(Tensor grad_output, Tensor self, int[$n] kernel_size, int[$n] stride,
      int[$n] padding, bool ceil_mode, bool count_include_pad, int? divisor_override) -> Tensor
    meta: |
      result = aten.avg_pool${n}d(
          self, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
      )
      require_gradient(grad_output, result)
      return new_pooled(self, self.shape[-$n:])
    examples:
      - aten.avg_pool${n}d_backward(x := f32[c, n$rest], x, [1], [], [0], False, True, None) -> f32[c, n$rest]
      - aten.avg_pool${n}d_backward(x := f32[c, 4$rest], x, [2], [], [0], False, True, None) -> shape-mismatch

  - each:
      - {n: 1, rest: "", kernel: int}
      - {n: 2, rest: ", 1", kernel: "int[2]"}
      - {n: 3, rest: ", 1, 1", kernel: "int[3]"}
    schema: functional::lp_pool${n}d(Tensor input, float norm_type, $kernel kernel_size, int[$n]? stride=None,
      bool ceil_mode=False) -> Tensor
    python: ["F.lp_pool${n}d"]
    saves: input, ...
    untraceable: |
      steps = stride or (kernel_size if $n > 1 else [kernel_size])
      needs_plain(rounded_up(input, $n, steps, ceil_mode), fix=BY_PADDING)
      if $n == 1 and abs(norm_type) == math.inf:
          needs_plain(input.shape[-1])
          asks(input.shape[-2] > 0)
    meta: |
      require_argument(norm_type != 0, "norm_type must not be 0", raises="ZeroDivisionError")
      if abs(norm_type) == math.inf:
          return F.max_pool${n}d(input.abs(), kernel_size, stride, ceil_mode=ceil_mode)
      require_length(kernel_size if $n > 1 else [kernel_size], $n, "kernel_size")
      means = aten.avg_pool${n}d(input**norm_type, kernel_size, stride or [], [0], ceil_mode)
      return new_preserving(means, float_type(means.dtype))
    examples:
      - F.lp_pool${n}d(f32[b, c, n$rest], 2, 1, 2) -> f32[b, c, (n + 1) // 2$rest]
      - F.lp_pool${n}d(f16[b, c, n$rest], math.inf, 1) -> f16[b, c, n$rest]
      - F.lp_pool${n}d(f32[b, c, 1$rest], 2, 3) -> shape-mismatch
