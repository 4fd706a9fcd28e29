# Norms of vectors and matrices.
helpers: |
  def norm_dtype(self, dtype):
      """The real dtype of a norm that is computed in `dtype`, which may only widen the input."""
      require_dtype(self, INEXACT + COMPLEX32)
      if dtype is None:
          return self.dtype.to_real()
      widens = dtype.is_complex == self.dtype.is_complex and promote_types(self.dtype, dtype) == dtype
      require(widens, f"the norm of {self} cannot be computed in {dtype}, only in a wider dtype of the same kind", "dtype-mismatch")
      return dtype.to_real()

  def norm_shape(self, dims, keepdim):
      return [1 if dim in dims else size for dim, size in enumerate(self.shape) if keepdim or dim not in dims]

  def require_real_order(ord):
      require(not isinstance(ord, complex), f"the order of a norm must be real, not {ord}", "invalid-argument")

ops:
  - schema: aten::linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False, *, ScalarType? dtype=None) -> Tensor
    python: [torch.linalg.vector_norm]
    out: true
    meta: |
      require_real_order(ord)
      dims = wrap_dims(dim, self.ndim) if dim else range(self.ndim)
      if ord < 0 or ord == inf:
          for d in dims:
              require(size_at(self, d) > 0, f"there is no {ord}-norm of no elements, and dimension {d} of {self} is empty")
      return new_like(self, norm_shape(self, dims, keepdim), norm_dtype(self, dtype))
    examples:
      - torch.linalg.vector_norm(c64[a, b, c], dim=(0, -1), keepdim=True) -> f32[1, b, 1]
      - torch.linalg.vector_norm(f16[a, 0], dtype=torch.float32) -> f32[()]
      - torch.linalg.vector_norm(f32[a, 0], inf) -> shape-mismatch
      - torch.linalg.vector_norm(i64[a]) -> dtype-mismatch
      - torch.linalg.vector_norm(f64[a], dtype=torch.float32) -> dtype-mismatch
