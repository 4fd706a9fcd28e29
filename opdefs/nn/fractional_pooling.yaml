# Max pooling over windows at random positions, to a given size.
uses:
  nn/pooling: [require_pooling_gradient]
  nn/windows: [require_at_least, require_feature_map, require_filled, require_length]

helpers: |
  def fractionally_pooled(self, axes, kernel_size, output_size):
      require_dtype(self, FLOATS)
      require_rank(self, (axes + 1, axes + 2))
      require_filled(self, 1)
      require_length(kernel_size, axes, "kernel_size")
      require_length(output_size, axes, "output_size")
      require_at_least(kernel_size, 1, "kernel_size")
      spare = 1 if axes == 3 else 0  # the 3-d kernel refuses an exact fit
      for size, kernel, count in zip(self.shape[-axes:], kernel_size, output_size):
          require(count + kernel - 1 + spare <= size,
                  f"{count} windows of {kernel} do not fit in a size of {size}")
      shape = [*self.shape[:-axes], *output_size]
      return new_like(self, shape), new_like(self, shape, torch.int64)

  def require_window_samples(self, axes, samples):
      require_same_dtype(self, samples)
      require_rank(samples, 3, "the random samples")
      batch, channels = math.prod(self.shape[:-axes - 1]), self.shape[-axes - 1]
      require(samples.shape[0] >= batch and samples.shape[1:] == (channels, axes),
              f"{self} needs random samples of the shape {[batch, channels, axes]}, not {samples}")

ops:
  - each: [{n: 2, rest: ", 8", halved: ", 4"}, {n: 3, rest: ", 8, 8", halved: ", 4, 4"}]
    schema: aten::fractional_max_pool${n}d(Tensor self, int[$n] kernel_size, int[$n] output_size,
      Tensor random_samples) -> (Tensor, Tensor)
    saves: self, result[1]
    refuses_gradient: random_samples
    meta: |
      results = fractionally_pooled(self, $n, kernel_size, output_size)
      require_window_samples(self, $n, random_samples)
      return results
    examples:
      - aten.fractional_max_pool${n}d(f32[c, 8$rest], [2] * $n, [4$halved], f32[1, c, $n])
          -> (f32[c, 4$halved], i64[c, 4$halved])
      - aten.fractional_max_pool${n}d(f32[c, 8$rest], [2] * $n, [8$halved], f32[1, c, $n]) -> shape-mismatch

  - each:
      - {n: 2, rest: ", 8", halved: ", 4", ratio: "float[]"}
      - {n: 3, rest: ", 8, 8", halved: ", 4, 4", ratio: "float[3]"}
    schema: functional::fractional_max_pool${n}d_with_indices(Tensor input, int[$n] kernel_size,
      int[$n]? output_size=None, $ratio? output_ratio=None, bool return_indices=False,
      Tensor? _random_samples=None) -> (Tensor, Tensor)
    python: ["F.fractional_max_pool${n}d_with_indices"]
    saves: input, result[1]
    refuses_gradient: _random_samples
    meta: |
      if output_size is None:
          require_argument(output_ratio is not None, "give output_size or output_ratio", raises="ValueError")
          require_length(output_ratio, $n, "output_ratio")
          output_size = [math.floor(size * ratio) for size, ratio in zip(input.shape[-$n:], output_ratio)]
      if _random_samples is None:
          return fractionally_pooled(input, $n, kernel_size, output_size)
      return aten.fractional_max_pool${n}d(input, kernel_size, output_size, _random_samples)
    examples:
      - F.fractional_max_pool${n}d_with_indices(f32[c, 8$rest], 2, 4) -> (f32[c, 4$halved], i64[c, 4$halved])
      - F.fractional_max_pool${n}d_with_indices(f32[c, 8$rest], 2) -> invalid-argument

  - each: [{n: 2, rest: ", 8", halved: ", 4"}, {n: 3, rest: ", 8, 8", halved: ", 4, 4"}]
    schema: functional::fractional_max_pool${n}d(Tensor input, int[$n] kernel_size, int[$n]? output_size=None,
      Any output_ratio=None, bool return_indices=False, Tensor? _random_samples=None) -> Any
    python: ["F.fractional_max_pool${n}d"]
    composite: true
    raises: [RuntimeError, ValueError]
    meta: |
      results = F.fractional_max_pool${n}d_with_indices(
          input, kernel_size, output_size, output_ratio, True, _random_samples
      )
      return results if return_indices else results[0]
    examples:
      - F.fractional_max_pool${n}d(f32[b, c, 2 * n$rest], 1, output_ratio=(0.5,) * $n) -> f32[b, c, n$halved]

  - each: [{n: 2, rest: ", 8", halved: ", 4"}, {n: 3, rest: ", 8, 8", halved: ", 4, 4"}]
    schema: aten::fractional_max_pool${n}d_backward(Tensor grad_output, Tensor self, int[$n] kernel_size,
      int[$n] output_size, Tensor indices) -> Tensor
    saves: indices
    meta: |
      require_feature_map(self, $n)
      require_pooling_gradient(grad_output, indices, new_like(self, [*self.shape[:-$n], *output_size]))
      require_not_expanded(indices, "the indices")
      return new_like(self)
    examples:
      - aten.fractional_max_pool${n}d_backward(f32[c, 4$halved], f32[c, 8$rest], [2] * $n, [4$halved],
          i64[c, 4$halved]) -> f32[c, 8$rest];
          stricter in shape-mismatch because the forward op refuses an input without channels;
          stricter in invalid-argument because the kernel reads expanded indices as if they were dense
      - aten.fractional_max_pool${n}d_backward(f32[c, 3$halved], f32[c, 8$rest], [2] * $n, [4$halved],
          i64[c, 4$halved]) -> shape-mismatch
