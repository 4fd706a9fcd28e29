# Counting elements into bins.
helpers: |
  def require_bin_limits(limits, axes):
      if limits is not None:
          require_argument(len(limits) == 2 * axes, f"range must hold {2 * axes} numbers, not {len(limits)}")
          for low, high in zip(limits[::2], limits[1::2]):
              require_argument(-inf < low <= high < inf, f"{low} to {high} is not a finite range")

  def bin_count(points, bins, limits):
      """`bins` is a count or a tensor of edges. Only counts make use of `limits`."""
      if is_tensor(bins):
          require_same_dtype(points, bins)
          require_rank(bins, 1, "the edges of the bins")
      seeks_limits = not is_tensor(bins) and limits is None and not known(points.numel() == 0)
      require_dtype(points, FULL_FLOATS if seeks_limits else FLOATS)
      count = bins.shape[0] - 1 if is_tensor(bins) else bins
      require_argument(count > 0, f"there must be at least one bin, not {count}")
      return count

  def histogram_of_points(points, bins, limits, weight):
      """The last dimension of `points` holds the coordinates, and `bins` has an entry for each."""
      require_min_rank(points, 2)
      require(len(bins) == points.shape[-1],
              f"the points in {points} need {points.shape[-1]} sets of bins, not {len(bins)}")
      if not any(map(is_tensor, bins)):
          require_bin_limits(limits, len(bins))
      if weight is not None:
          require_same_dtype(points, weight)
          require((weight.shape or (1,)) == points.shape[:-1],
                  f"{weight} must hold one weight for each point in {points}")
      counts = [bin_count(points, entry, limits) for entry in bins]
      return new_like(points, counts), [new_like(points, [count + 1]) for count in counts]

  def by_other_ops(bins, limits):
      """The counts and the edges of `histogram`."""
      if is_tensor(bins):
          places, inside = "torch.bucketize(v, e[1:-1], right=True)", "((v >= e[0]) & (v <= e[-1])).to(v)"
          counts = f"torch.zeros_like(e[1:]).index_add(0, {places}, {inside})"
          return f"(lambda v, e: ({counts}, e))(<self>.flatten(), <bins>)"
      count = "100" if bins == 100 else "<bins>"
      ends = ", ".join(map(str, limits)) if limits else "<self>.min(), <self>.max()"
      counts = f"<self>.histc({count}, {ends})" if limits else f"<self>.histc({count})"
      return f"({counts}, torch.linspace({ends}, {count} + 1).to(<self>))"

ops:
  - schema: aten::histc(Tensor self, int bins=100, Scalar min=0, Scalar max=0) -> Tensor
    python: [torch.histc, Tensor.histc]
    out: true
    no_gradient: result
    meta: |
      require_dtype(self, FLOATS, on_gpu=INTEGERS)
      require_argument(bins > 0, f"there must be at least one bin, not {bins}")
      require_argument(min == max or -inf < min < max < inf, f"{min} to {max} is not a finite range")
      return new_like(self, [bins])
    examples:
      - f32[a, b].histc(n, 0, 1) -> f32[n]
      - f32[a].histc(4, 2, 1) -> invalid-argument
      - i64[a].histc() -> dtype-mismatch

  - schema:
      - aten::histogram.bins_tensor(Tensor self, Tensor bins, *, Tensor? weight=None, bool density=False)
          -> (Tensor hist, Tensor bin_edges)
      - aten::histogram.bin_ct(Tensor self, int bins=100, *, float[]? range=None, Tensor? weight=None,
          bool density=False) -> (Tensor hist, Tensor bin_edges)
    python: [torch.histogram, Tensor.histogram]
    out: true
    no_derivative: true
    untraceable: |
      is_plain = weight is None and not density
      refuse("PyTorch has no fake kernel for it", by_other_ops(bins, range) if is_plain else None)
    meta: |
      weights = None if weight is None else new_like(weight, [weight.numel()])
      hist, edges = histogram_of_points(new_like(self, [self.numel(), 1]), [bins], range, weights)
      return hist, edges[0]
    examples:
      - f32[a, b].histogram(n, range=(0, 1), weight=f32[a, b]) -> (f32[n], f32[n + 1])
      - f32[a].histogram(f32[n]).hist -> f32[n - 1] if n >= 2
      - f32[a].histogram(f64[5]) -> dtype-mismatch
      - f32[a].histogram(4, range=(1, 0)) -> invalid-argument
      - f32[3].histogram(4, weight=f32[2]) -> shape-mismatch

  - schema:
      - aten::histogramdd(Tensor self, int[] bins, float[]? range=None, Tensor? weight=None,
          bool density=False) -> (Tensor hist, Tensor[] bin_edges)
      - aten::histogramdd.int_bins(Tensor self, int bins, float[]? range=None, Tensor? weight=None,
          bool density=False) -> (Tensor hist, Tensor[] bin_edges)
      - aten::histogramdd.TensorList_bins(Tensor self, Tensor[] bins, float[]? range=None,
          Tensor? weight=None, bool density=False) -> (Tensor hist, Tensor[] bin_edges)
    python: [torch.histogramdd]
    may_alias: true
    no_derivative: true
    untraceable: refuse("PyTorch has no fake kernel for it")
    meta: |
      require_min_rank(self, 2)
      bins = bins if isinstance(bins, list) else [bins] * concrete(self.shape[-1])
      hist, edges = histogram_of_points(self, bins, range, weight)
      return hist, (bins if any(map(is_tensor, bins)) else edges)
    examples:
      - torch.histogramdd(f32[a, b, 2], [m, n], weight=f32[a, b]) -> (f32[m, n], [f32[m + 1], f32[n + 1]])
      - torch.histogramdd(f32[a, 3], 4).hist -> f32[4, 4, 4]
      - torch.histogramdd(f32[a, 1], [f32[5]]) -> (f32[4], [f32[5]])
      - torch.histogramdd(f32[a, 2], [3]) -> shape-mismatch

  - each:
      - {name: _histogramdd_from_bin_cts, result: Tensor, position: 0, gives: "f32[3, 4]"}
      - {name: _histogramdd_bin_edges, result: "Tensor[]", position: 1, gives: "[f32[4], f32[5]]"}
    schema: aten::$name(Tensor self, int[] bins, *, float[]? range=None, Tensor? weight=None,
      bool density=False) -> $result
    python: [torch.$name]
    no_derivative: true
    meta: |
      return histogram_of_points(self, bins, range, weight if $position == 0 else None)[$position]
    examples:
      - aten.$name(f32[a, 2], [3, 4]) -> $gives
      - aten.$name(f32[a], [3]) -> shape-mismatch

  - schema: aten::_histogramdd_from_bin_tensors(Tensor self, Tensor[] bins,
      *, Tensor? weight=None, bool density=False) -> Tensor
    python: [torch._histogramdd_from_bin_tensors]
    no_derivative: true
    meta: |
      return histogram_of_points(self, bins, None, weight)[0]
    examples:
      - aten._histogramdd_from_bin_tensors(f32[a, 2], [f32[3], f32[4]]) -> f32[2, 3]

  - schema: aten::bincount(Tensor self, Tensor? weights=None, SymInt minlength=0) -> Tensor
    python: [torch.bincount, Tensor.bincount]
    no_derivative: true
    meta: |
      require_dtype(self, INTEGERS)
      require_rank(self, 1)
      require_argument(minlength >= 0, f"minlength must not be negative, but is {minlength}")
      count, bounds, dtype = self.shape[0], value_range(self), torch.int64
      # An empty input gives integers even with weights.
      if known(count == 0) or (weights is not None and count == 0):
          return new_like(self, [minlength], dtype)
      if weights is not None:
          require_shape(weights, self.shape, "weights")
          dtype = torch.float32 if weights.dtype == torch.float32 else torch.float64
      if bounds is not None:
          require_argument(count == 0 or bounds[0] >= 0,
                           f"cannot count negative values, but {self} reaches {bounds[0]}")
          return new_like(self, [max(min(count, 1) * (bounds[1] + 1), minlength)], dtype)
      most = max(self.dtype.integer_limits[1] + 1, minlength) if self.dtype.itemsize < 4 else None
      return new_like(self, [new_dynamic_size(max(minlength, min(count, 1)), most)], dtype)
    examples:
      - i64[a].bincount() -> i64[u0]
      - i32[a].bincount(f16[a]) -> f64[u0]
      - i64[a].bincount(minlength=n).numel() >= n -> True
      - u8[a].bincount().numel() <= 256 -> True
      - torch.arange(n).bincount(minlength=8) -> i64[max(n, 8)]
      - i64[0].bincount(f32[0], 3) -> i64[3]
      - (torch.arange(n) - 1).bincount() -> invalid-argument
      - f32[a].bincount() -> dtype-mismatch
      - i64[a, b].bincount() -> shape-mismatch
