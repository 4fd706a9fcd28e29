# Distances and similarities between vectors.
uses:
  linalg/matmul: [matrix_product]
  linalg/matrices: [matrix_parts]

helpers: |
  CDIST_MODES = (
      "use_mm_for_euclid_dist_if_necessary",
      "use_mm_for_euclid_dist",
      "donot_use_mm_for_euclid_dist",
  )

  def pair_distances(x1, x2):
      """One distance for each row of `x1` and each row of `x2`."""
      (batch1, rows1, columns1), (batch2, rows2, columns2) = matrix_parts(x1, "x1"), matrix_parts(x2, "x2")
      require(columns1 == columns2,
              f"the vectors of {x1} have {columns1} elements, but those of {x2} have {columns2}")
      require_dtype(x1, FLOATS)
      require_dtype(x2, FLOATS)
      return new_like(x1, (*broadcast_shapes(batch1, batch2), rows1, rows2))

  def uses_product(x1, x2, p, compute_mode):
      """Whether the distances come from a matrix product."""
      if p != 2 or compute_mode:
          return p == 2 and compute_mode == 1
      return (x1.shape[-2] > 25) | (x2.shape[-2] > 25)

ops:
  - each:
      - name: cdist
        parameters: float p=2.0, int? compute_mode=None
        composite: |
          if known(uses_product(x1, x2, p, compute_mode) == False):
              return aten._cdist_forward(x1, x2, p, compute_mode)
          return aten._euclidean_dist(x1, x2)
      - {name: _cdist_forward, parameters: "float p, int? compute_mode",
         saves: [x1, x2, result], once_differentiable: true}
    schema: aten::$name(Tensor x1, Tensor x2, $parameters) -> Tensor
    untraceable:
      all: asks("$name" != "cdist" or (x1.numel() > 0, x2.numel() > 0))
      backward: asks(x1.numel() > 0, x2.numel() > 0)
    meta: |
      result = pair_distances(x1, x2)
      require_not_below(p, 0, "p")
      require_choice(compute_mode or 0, (0, 1, 2), "compute_mode")
      if not known((result.numel() == 0) | (x1.shape[-1] == 0)):
          require_same_dtype(x1, x2)
          require(x1.dtype not in HALVES or uses_product(x1, x2, p, compute_mode),
                  f"{x1.dtype} works only where a matrix product is used: for p=2, "
                  "with over 25 rows or `use_mm_for_euclid_dist`", "dtype-mismatch",
                  raises="NotImplementedError")
      return result
    examples:
      - aten.$name(c64[m, k], c64[n, k], 2.0, None) -> dtype-mismatch
      - aten.$name(f32[a, 1, m, k], f32[b, n, k], 1.0, None) -> f32[a, b, m, n]
      - aten.$name(f16[m, k], f16[n, k], 2.0, 1) -> f16[m, n]
      - aten.$name(f16[5, k], f16[5, k], 2.0, None) -> dtype-mismatch
      - aten.$name(f32[m, k], f32[n, k], -1.0, None) -> invalid-argument

  - schema: python::cdist(Tensor x1, Tensor x2, float p=2.0,
      str compute_mode="use_mm_for_euclid_dist_if_necessary") -> Tensor
    python: [torch.cdist]
    composite: true
    untraceable: asks(x1.numel() > 0, x2.numel() > 0)
    meta: |
      require_choice(compute_mode, CDIST_MODES, "compute_mode")
      return aten.cdist(x1, x2, p, CDIST_MODES.index(compute_mode))
    examples:
      - torch.cdist(f32[b, m, j], f32[n, k]) -> f32[b, m, n] if j == k
      - torch.cdist(f32[m, 3], f32[n, 4]) -> shape-mismatch

  - schema: aten::_euclidean_dist(Tensor x1, Tensor x2) -> Tensor
    python: [torch._euclidean_dist]
    saves: x1, x2, result
    flops: product_flops(result, x1.shape[-1] + 2)
    backward_flops: 2 * product_flops(result, x1.shape[-1])
    meta: |
      require_dtype(x1, FLOATS)
      require_same_dtype(x1, x2)
      require_min_rank(x1, 1, "x1")
      return matrix_product(x1, x2.mT)
    examples:
      - aten._euclidean_dist(f16[b, m, k], f16[n, k]) -> f16[b, m, n]
      - aten._euclidean_dist(f32[m, 3], f32[n, 4]) -> shape-mismatch

  - schema: aten::_cdist_backward(Tensor grad, Tensor x1, Tensor x2, float p, Tensor cdist) -> Tensor
    no_derivative: true
    meta: |
      distances = pair_distances(x1, x2)
      require_dtype(x1, FULL_FLOATS)
      require_same_dtype(x1, x2, grad, cdist)
      require_shape(grad, distances.shape, "the gradient")
      if distances.numel() == 0 or x1.shape[-1] == 0:
          return new_like(x1)
      return new_like(x1, distances.shape[:-2] + x1.shape[-2:])
    examples:
      - aten._cdist_backward(f32[b, m, n], f32[m, k], f32[b, n, k], 2.0, f32[b, m, n]) -> f32[b, m, k]
      - aten._cdist_backward(f32[m, n], f32[m, k], f64[n, k], 2.0, f32[m, n]) -> dtype-mismatch

  - schema: aten::_pdist_forward(Tensor self, float p=2.0) -> Tensor
    saves: self, result
    once_differentiable: true
    meta: |
      require_min_rank(self, 2)
      require_contiguous(self, "the input")
      rows = self.shape[0]
      require_kernel_unless((rows <= 1) | (self.shape[1] == 0), self, FULL_FLOATS)
      return new_like(self, [rows * (rows - 1) // 2])
    examples:
      - aten._pdist_forward(f32[5, k]) -> f32[10]
      - aten._pdist_forward(f32[3, 5].t()) -> invalid-argument

  - schema: aten::pdist(Tensor self, float p=2.0) -> Tensor
    python: [torch.pdist, F.pdist]
    saves: self.contiguous(), result
    once_differentiable: true
    meta: |
      require_rank(self, 2)
      require_dtype(self, FLOATS)
      require_not_below(p, 0, "p")
      return aten._pdist_forward(new_like(self), p)
    examples:
      - F.pdist(f32[n, k]) -> f32[n * (n - 1) // 2]
      - F.pdist(f32[b, n, k]) -> shape-mismatch

  - schema: aten::_pdist_backward(Tensor grad, Tensor self, float p, Tensor pdist) -> Tensor
    no_derivative: true
    meta: |
      require_shape(grad, aten._pdist_forward(self, p).shape, "the gradient")
      require_same_dtype(self, grad, pdist)
      require_contiguous(pdist, "pdist")
      return new_like(self)
    examples:
      - aten._pdist_backward(f32[10], f32[5, k], 2.0, f32[10]) -> f32[5, k]
      - aten._pdist_backward(f64[10], f32[5, k], 2.0, f32[10]) -> dtype-mismatch

  - schema: aten::dist(Tensor self, Tensor other, Scalar p=2) -> Tensor
    python: [torch.dist, Tensor.dist]
    saves: self, other, result
    meta: |
      return aten.linalg_vector_norm(self - other, p)
    examples:
      - torch.dist(f32[a, b], c64[b]) -> f32[()]
      - torch.dist(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::pairwise_distance(Tensor x1, Tensor x2, float p=2.0, float eps=1e-06,
      bool keepdim=False) -> Tensor
    python: [torch.pairwise_distance, F.pairwise_distance]
    composite: |
      return aten.linalg_vector_norm(x1 - x2 + eps, p, -1)
    meta: |
      difference = x1 - x2
      return aten.linalg_vector_norm(new_like(difference, dtype=float_type(difference.dtype)), p, -1, keepdim)
    examples:
      - F.pairwise_distance(i64[b, k], i64[k], keepdim=True) -> f32[b, 1]
      - F.pairwise_distance(f32[b, 3], f32[b, 4]) -> shape-mismatch

  - schema: aten::cosine_similarity(Tensor x1, Tensor x2, int dim=1, float eps=1e-08) -> Tensor
    python: [torch.cosine_similarity, F.cosine_similarity]
    composite: |
      units = [x / aten.linalg_vector_norm(x, 2, dim, True).clone() for x in torch.broadcast_tensors(x1, x2)]
      return (units[0] * units[1]).sum(dim)
    untraceable: asks(matching_sizes(x1.shape, x2.shape))
    meta: |
      dtype = result_type(x1, x2)
      require_kernel(dtype, x1.device, FLOATS)
      require_not_below(eps, 0, "eps")
      if x1.dtype in FLOATS and x2.dtype in FLOATS:
          dtype = promote_types(x1.dtype, x2.dtype)  # a 0-d operand is expanded, so it counts in full
      return aten.linalg_vector_norm(new_like(x1, broadcast_shapes(x1.shape, x2.shape), dtype), 2, dim)
    examples:
      - F.cosine_similarity(f32[a, 1, k], f16[b, k], dim=-1) -> f32[a, b]
      - F.cosine_similarity(f32[k], f32[k]) -> invalid-argument
      - F.cosine_similarity(i64[b, k], i64[b, k]) -> dtype-mismatch
