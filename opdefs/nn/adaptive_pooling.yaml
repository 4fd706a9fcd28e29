# Pooling to a given size.
uses:
  nn/pooling: [new_pooled, require_pooling_gradient]
  nn/windows: [new_feature_map, require_at_least, require_filled, require_gradient, require_length]

helpers: |
  def require_adaptive_pool(self, axes, output_size):
      require_rank(self, (axes + 1, axes + 2))
      require_length(output_size, axes, "output_size")
      require_at_least(output_size, 0, "output_size")
      require_filled(self, 1 if axes == 3 else self.ndim - axes)

  def adaptively_averaged(self, axes, output_size):
      require_adaptive_pool(self, axes, output_size)
      result = new_pooled(self, output_size)
      require_kernel_unless(axes < 3 and result.numel() == 0, self, FLOATS)
      return result

  def averaged_to(self, axes, output_size):
      """Pooling to a single element is a mean, which takes more kinds of input."""
      require_length(output_size, axes, "output_size")
      if not all(known(size == 1) for size in output_size):
          return adaptively_averaged(self, axes, output_size)
      require_dtype(self, INEXACT)
      require_min_rank(self, axes)
      return new_feature_map(self, output_size)

  def asked_of_channels(self, axes):
      """What a tracer asks where it chooses the layout of the result."""
      return self.ndim == axes + 2 and is_unbacked(self.shape[1]) and self.shape[1] > 1

  def asked_of_mean(self, axes, output_size):
      is_mean = all(known(size == 1) for size in output_size) and self.ndim == axes + 2
      least = 1 if known(self.stride(-1) == 1) else 2
      return is_mean and (asked_of_channels(self, axes), self.shape[-1] >= least)

  def asked_of_maximum(self, axes):
      return [size > 0 for size in self.shape[1:]] if axes == 1 else axes == 2 and asked_of_channels(self, 2)

  def sizes_or_unchanged(input, axes, output_size):
      """In the `output_size` of the Python functions, None keeps a size as it is."""
      if not isinstance(output_size, (list, tuple)):
          return [output_size] * axes
      require_min_rank(input, len(output_size) + 1)
      return [old if new is None else new for old, new in zip(input.shape[-len(output_size):], output_size)]

ops:
  - each: [{n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: aten::_adaptive_avg_pool${n}d(Tensor self, SymInt[$n] output_size) -> Tensor
    python: ["torch._adaptive_avg_pool${n}d"]
    saves: self
    meta: |
      return adaptively_averaged(self, $n, output_size)
    examples:
      - aten._adaptive_avg_pool${n}d(f32[b, c, n$rest], [7$rest]) -> f32[b, c, 7$rest]
      - aten._adaptive_avg_pool${n}d(f32[b, c, 0$rest], [7$rest]) -> shape-mismatch

  - schema: aten::adaptive_avg_pool1d(Tensor self, int[1] output_size) -> Tensor
    python: [torch.adaptive_avg_pool1d, F.adaptive_avg_pool1d]
    saves: None if all(known(n == 1) for n in output_size) else self
    untraceable:
      all: asks(asked_of_mean(self, 1, output_size))
      backward: asks(asked_of_channels(self, 1), self.shape[-1] > 0)
    meta: |
      require_rank(self, (2, 3))
      return averaged_to(self, 1, output_size)
    examples:
      - F.adaptive_avg_pool1d(f32[b, c, n], m) -> f32[b, c, m]
      - F.adaptive_avg_pool1d(i64[0, c, n], 5) -> i64[0, c, 5]
      - F.adaptive_avg_pool1d(f32[n], 1) -> shape-mismatch

  - each: [{n: 2, rest: ", 1"}, {n: 3, rest: ", 1, 1"}]
    schema: aten::adaptive_avg_pool${n}d(Tensor self, SymInt[$n] output_size) -> Tensor
    saves: None if all(known(n == 1) for n in output_size) else self
    meta: |
      return averaged_to(self, $n, output_size)
    examples:
      - aten.adaptive_avg_pool${n}d(c64[b, c, n$rest], [1$rest]) -> c64[b, c, 1$rest]
      - aten.adaptive_avg_pool${n}d(c64[b, c, n$rest], [2$rest]) -> dtype-mismatch

  - each: [{n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: functional::adaptive_avg_pool${n}d(Tensor input, Any output_size) -> Tensor
    python: ["F.adaptive_avg_pool${n}d"]
    composite: true
    untraceable:
      all: |
        sizes = sizes_or_unchanged(input, $n, output_size)
        asks(asked_of_mean(input, $n, sizes), not is_unbacked(sizes[0]) or sizes[0] > 1)
      backward: asks($n == 3 or (asked_of_channels(input, 2), input.shape[-1] > 0))
    meta: |
      return aten.adaptive_avg_pool${n}d(input, sizes_or_unchanged(input, $n, output_size))
    examples:
      - F.adaptive_avg_pool${n}d(f32[b, c, n$rest], 4) -> f32[b, c, 4$rest]
      - F.adaptive_avg_pool${n}d(f32[b, c, n$rest], (None$rest)) -> f32[b, c, n$rest]
      - F.adaptive_avg_pool${n}d(f32[b, c, n$rest], (4,)) -> invalid-argument

  - each: [{n: 1, rest: "", python: [torch.adaptive_max_pool1d]}, {n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: aten::adaptive_max_pool${n}d(Tensor self, int[$n] output_size) -> (Tensor, Tensor)
    saves: self, result[1]
    untraceable: asks(asked_of_maximum(self, $n))
    meta: |
      require_adaptive_pool(self, $n, output_size)
      require_filled(self, 1)
      require_dtype(self, FLOATS)
      return new_pooled(self, output_size), new_pooled(self, output_size, torch.int64)
    examples:
      - aten.adaptive_max_pool${n}d(f32[b, c, n$rest], [2$rest]) -> (f32[b, c, 2$rest], i64[b, c, 2$rest])
      - aten.adaptive_max_pool${n}d(f32[2, 4$rest, 3].movedim(-1, 1), [2$rest])[0].is_contiguous() -> $n == 3
      - aten.adaptive_max_pool${n}d(f32[b, 0, n$rest], [2$rest]) -> shape-mismatch

  - each: [{n: 1, rest: ""}, {n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: functional::adaptive_max_pool${n}d(Tensor input, Any output_size,
      bool return_indices=False) -> Any
    python: ["F.adaptive_max_pool${n}d"]
    composite: true
    untraceable: asks(asked_of_maximum(input, $n))
    meta: |
      results = F.adaptive_max_pool${n}d_with_indices(input, output_size)
      return results if return_indices else results[0]
    examples:
      - F.adaptive_max_pool${n}d(f32[b, c, n$rest], 4) -> f32[b, c, 4$rest]
      - F.adaptive_max_pool${n}d(i64[b, c, n$rest], 4) -> dtype-mismatch

  - each: [{n: 1, rest: ""}, {n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: functional::adaptive_max_pool${n}d_with_indices(Tensor input, Any output_size,
      bool return_indices=False) -> (Tensor, Tensor)
    python: ["F.adaptive_max_pool${n}d_with_indices"]
    composite: true
    untraceable: asks(asked_of_maximum(input, $n))
    meta: |
      return aten.adaptive_max_pool${n}d(
          input, output_size if $n == 1 else sizes_or_unchanged(input, $n, output_size)
      )
    examples:
      - F.adaptive_max_pool${n}d_with_indices(f32[c, n$rest], 4) -> (f32[c, 4$rest], i64[c, 4$rest])

  - each: [{n: 2, rest: ", 4"}, {n: 3, rest: ", 4, 4"}]
    schema: aten::_adaptive_avg_pool${n}d_backward(Tensor grad_output, Tensor self) -> Tensor
    meta: |
      require_rank(grad_output, self.ndim, "the gradient")
      require_filled(grad_output, 1)
      result = aten._adaptive_avg_pool${n}d(self, grad_output.shape[-$n:])
      require_gradient(grad_output, result)
      return new_pooled(self, self.shape[-$n:])
    examples:
      - aten._adaptive_avg_pool${n}d_backward(f32[b, c, 2$rest], f32[b, c, n$rest]) -> f32[b, c, n$rest]
      - aten._adaptive_avg_pool${n}d_backward(f32[c, 2$rest], f32[b, c, n$rest]) -> shape-mismatch

  - each:
      - {n: 2, rest: ", 4", mark: ""}
      - {n: 3, rest: ", 4, 4",
         mark: "; stricter in invalid-argument because the kernel reads expanded indices as if dense"}
    schema: aten::adaptive_max_pool${n}d_backward(Tensor grad_output, Tensor self, Tensor indices) -> Tensor
    saves: indices
    meta: |
      require_rank(grad_output, self.ndim, "the gradient")
      require_filled(grad_output, 1)
      result, _ = aten.adaptive_max_pool${n}d(self, grad_output.shape[-$n:])
      require_pooling_gradient(grad_output, indices, result)
      if $n == 3:
          require_not_expanded(indices, "the indices")
      return new_pooled(self, self.shape[-$n:])
    examples:
      - aten.adaptive_max_pool${n}d_backward(f32[c, 2$rest], f32[c, n$rest], i64[c, 2$rest])
          -> f32[c, n$rest]$mark; stricter in shape-mismatch because the forward op refuses an empty input
      - aten.adaptive_max_pool${n}d_backward(f32[c, 2$rest], f32[c, n$rest], i64[c, 3$rest]) -> shape-mismatch
