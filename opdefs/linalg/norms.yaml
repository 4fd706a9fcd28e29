# Norms of vectors and matrices.
uses:
  linalg/matrices: [LAPACK_DTYPES, matrix_parts, require_lapack_dtype, square_parts]
  reductions/reducing: [new_reduced, reduced_dims]

helpers: |
  MATRIX_ORDERS = ("fro", "nuc", 1, -1, 2, -2, inf, -inf)

  def norm_dtype(self, dtype):
      """The real dtype of a norm that is computed in `dtype`, which may only widen the input."""
      require_dtype(self, INEXACT + COMPLEX32)
      if dtype is None:
          return self.dtype.to_real()
      widens = dtype.is_complex == self.dtype.is_complex and promote_types(self.dtype, dtype) == dtype
      require(widens,
              f"the norm of {self} cannot be computed in {dtype}, only in a wider dtype of the same kind",
              "dtype-mismatch")
      return dtype.to_real()

  def require_real_number(number, what):
      require_argument(not isinstance(number, complex), f"{what} must be real, not {number}")

  def sizes_of_candidates(self, ord, dims):
      """Of the singular values, or the sums of columns or rows, of which a matrix norm takes an extreme."""
      if len(dims) != 2 or ord in (None, "fro", "nuc"):
          return []
      rows, columns = [self.shape[d] for d in dims]
      batch = [size for d, size in enumerate(self.shape) if d not in wrap_dims(dims, self.ndim)]
      return [*batch, min(rows, columns) if abs(ord) == 2 else columns if abs(ord) == 1 else rows]

ops:
  - schema: aten::linalg_vector_norm(Tensor self, Scalar ord=2, int[1]? dim=None, bool keepdim=False,
      *, ScalarType? dtype=None) -> Tensor
    python: [torch.linalg.vector_norm]
    out: true
    saves: self, result
    backward_temporaries: self
    meta: |
      require_real_number(ord, "the order")
      dims = reduced_dims(self, dim)
      if ord < 0 or ord == inf:
          for d in dims:
              require(size_at(self, d) > 0,
                      f"there is no {ord}-norm of no elements, and dimension {d} of {self} is empty")
      return new_reduced(self, dims, keepdim, norm_dtype(self, dtype))
    examples:
      - torch.linalg.vector_norm(c64[a, b, c], dim=(0, -1), keepdim=True) -> f32[1, b, 1]
      - torch.linalg.vector_norm(f16[a, 0], dtype=torch.float32) -> f32[()]
      - torch.linalg.vector_norm(f32[a, 0], inf) -> shape-mismatch
      - torch.linalg.vector_norm(i64[a]) -> dtype-mismatch
      - torch.linalg.vector_norm(f64[a], dtype=torch.float32) -> dtype-mismatch

  - schema:
      - aten::linalg_matrix_norm.str_ord(Tensor self, str ord="fro", int[] dim=[-2, -1], bool keepdim=False,
          *, ScalarType? dtype=None) -> Tensor
      - aten::linalg_matrix_norm(Tensor self, Scalar ord, int[] dim=[-2, -1], bool keepdim=False,
          *, ScalarType? dtype=None) -> Tensor
    python: [torch.linalg.matrix_norm]
    out: true
    composite: |
      if ord == "fro":
          return aten.linalg_vector_norm(self, 2, dim)
      if ord in (2, -2, "nuc"):
          values = aten.linalg_svdvals(self.movedim(dim, [-2, -1]))
      else:
          values = aten.linalg_vector_norm(self, 1, dim[:1] if ord in (1, -1) else dim[1:], True)
      return values.sum(-1) if ord == "nuc" else values.amax(-1 if ord in (2, -2) else dim)
    untraceable:
      all: needs_plain(sizes_of_candidates(self, ord, dim))
      backward: asks(ord != "nuc" or is_tall(self.movedim(dim, [-2, -1]), True))
    meta: |
      matrix_parts(self)
      require_choice(ord, MATRIX_ORDERS, "the order of a matrix norm")
      require_argument(len(dim) == 2, f"a matrix norm is taken over 2 dimensions, not {dim}")
      dims = wrap_dims(dim, self.ndim)
      rows, columns = [self.shape[d] for d in dims]
      result = new_reduced(self, dims, keepdim, norm_dtype(self, dtype))
      if ord in (2, -2, "nuc"):
          require_dtype(self, LAPACK_DTYPES, "for singular values, the input")
      if ord in (-1, -2, -inf):
          candidates = columns if ord == -1 else rows if ord == -inf else min(rows, columns)
          require(candidates > 0, f"the {ord}-norm is a minimum, and {self} leaves nothing to take it of")
      return result
    examples:
      - torch.linalg.matrix_norm(c64[b, m, n]) -> f32[b]
      - torch.linalg.matrix_norm(f32[m, b, n], inf, (0, 2), keepdim=True) -> f32[1, b, 1]
      - torch.linalg.matrix_norm(f32[m, 0], -1) -> shape-mismatch
      - torch.linalg.matrix_norm(f32[m, n], 3) -> invalid-argument
      - torch.linalg.matrix_norm(f16[m, n], "nuc") -> dtype-mismatch

  - schema:
      - aten::linalg_norm(Tensor self, Scalar? ord=None, int[1]? dim=None, bool keepdim=False,
          *, ScalarType? dtype=None) -> Tensor
      - aten::linalg_norm.ord_str(Tensor self, str ord, int[1]? dim=None, bool keepdim=False,
          *, ScalarType? dtype=None) -> Tensor
    python: [torch.linalg.norm]
    out: true
    composite: true
    untraceable: needs_plain(sizes_of_candidates(self, ord, range(self.ndim) if dim is None else dim))
    meta: |
      if dim is not None:
          require_argument(len(dim) in (1, 2), f"a norm is taken over 1 or 2 dimensions, not {dim}")
      elif ord is not None:
          require_rank(self, (1, 2), "with an order and no `dim`, the input")
          dim = list(range(self.ndim))
      if isinstance(ord, str) or (ord is not None and len(dim) == 2):
          return aten.linalg_matrix_norm(self, ord, dim, keepdim, dtype=dtype)
      return aten.linalg_vector_norm(self, 2 if ord is None else ord, dim, keepdim, dtype=dtype)
    examples:
      - torch.linalg.norm(f32[a, b, c]) -> f32[()]
      - torch.linalg.norm(f32[a, b, c], 3, dim=-1) -> f32[a, b]
      - torch.linalg.norm(f32[a, b], 3) -> invalid-argument
      - torch.linalg.norm(f32[a, b, c], 2) -> shape-mismatch

  - schema:
      - aten::norm.Scalar(Tensor self, Scalar p=2) -> Tensor
      - aten::norm.ScalarOpt_dim(Tensor self, Scalar? p, int[1] dim, bool keepdim=False) -> Tensor
      - aten::norm.ScalarOpt_dtype(Tensor self, Scalar? p, *, ScalarType dtype) -> Tensor
      - aten::norm.ScalarOpt_dim_dtype(Tensor self, Scalar? p, int[1] dim, bool keepdim,
          *, ScalarType dtype) -> Tensor
    out: {ScalarOpt_dim: out, ScalarOpt_dim_dtype: dtype_out}
    saves: self, result
    meta: |
      return aten.linalg_vector_norm(self, 2 if p is None else p, dim, bool(keepdim), dtype=dtype)
    examples:
      - aten.norm(c64[a, b], 1, [1], True) -> f32[a, 1]
      - aten.norm(i64[a]) -> dtype-mismatch

  - schema: python::norm(Tensor self, Any p="fro", int[1]? dim=None, bool keepdim=False,
      *, ScalarType? dtype=None) -> Tensor
    python: [torch.norm, Tensor.norm]
    out: true
    composite: true
    meta: |
      if p == "fro" and (dim is None or len(dim) <= 2):
          p = 2
      if isinstance(p, str):
          return aten.linalg_matrix_norm(
              self, p, list(range(self.ndim)) if dim is None else dim, keepdim, dtype=dtype
          )
      return aten.linalg_vector_norm(self, 2 if p is None else p, dim, keepdim, dtype=dtype)
    examples:
      - f32[a, b, c].norm(dim=-1, keepdim=True) -> f32[a, b, 1]
      - torch.norm(f32[a, b, c], 1.5) -> f32[()]
      - torch.norm(c64[a, b, c], "nuc", (0, 2)) -> f32[b]
      - torch.norm(f32[a, b, c], "nuc") -> invalid-argument

  - schema: aten::frobenius_norm.dim(Tensor self, int[1] dim, bool keepdim=False) -> Tensor
    python: [torch.frobenius_norm]
    out: {dim: out}
    saves: self, result
    meta: |
      require_argument(len(dim) <= 2, f"the norm is taken over at most 2 dimensions, not {dim}")
      return aten.linalg_vector_norm(self, 2, dim, keepdim)
    examples:
      - torch.frobenius_norm(f32[a, b, c], [1, 2]) -> f32[a]
      - torch.frobenius_norm(f32[a, b, c], [0, 1, 2]) -> invalid-argument

  - schema:
      - aten::nuclear_norm(Tensor self, bool keepdim=False) -> Tensor
      - aten::nuclear_norm.dim(Tensor self, int[2] dim, bool keepdim=False) -> Tensor
    python: [torch.nuclear_norm]
    out: true
    composite: true
    untraceable:
      backward: asks(is_tall(self.movedim(dim or [0, 1], [-2, -1]), True))
    meta: |
      return aten.linalg_matrix_norm(self, "nuc", [-2, -1] if dim is None else dim, keepdim)
    examples:
      - torch.nuclear_norm(f32[a, b]) -> f32[()]
      - torch.nuclear_norm(f32[a]) -> shape-mismatch

  - schema:
      - aten::linalg_cond(Tensor self, Scalar? p=None) -> Tensor
      - aten::linalg_cond.p_str(Tensor self, str p) -> Tensor
    python: [torch.linalg.cond]
    out: true
    saves: None if p in (None, 2, -2, "nuc") else self, ...
    untraceable: asks(self.numel() > 0)
    meta: |
      p = 2 if p is None else p
      require_choice(p, MATRIX_ORDERS, "the order of a matrix norm")
      batch = (matrix_parts if p in (2, -2) else square_parts)(self)[0]
      require_lapack_dtype(self, if_empty=ALL_DTYPES)
      return new_like(self, batch, self.dtype.to_real())
    examples:
      - torch.linalg.cond(c64[b, m, n]) -> f32[b]
      - torch.linalg.cond(f32[3, 4], "fro") -> shape-mismatch

  - schema: aten::renorm(Tensor self, Scalar p, int dim, Scalar maxnorm) -> Tensor
    python: [torch.renorm, Tensor.renorm]
    inplace: true
    out: true
    saves: self
    meta: |
      require_min_rank(self, 2)
      require_dtype(self, INEXACT)
      require_real_number(p, "p")
      require_argument(p > 0, f"p must be positive, not {p}")
      require_real_number(maxnorm, "maxnorm")
      require_not_below(maxnorm, 0, "maxnorm")
      kept = wrap_dim(dim, self.ndim)
      aten.linalg_vector_norm(self, p, [d for d in range(self.ndim) if d != kept])
      return new_like(self)
    examples:
      - torch.renorm(f32[a, b], 2, 0, 1.0) -> f32[a, b]
      - torch.renorm(f32[a], 2, 0, 1.0) -> shape-mismatch
      - torch.renorm(f32[a, b], 0, 0, 1.0) -> invalid-argument
