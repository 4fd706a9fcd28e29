# QR, the singular value decomposition, and eigenvalues.
uses:
  linalg/matrices: [column_major, matrix_parts, not_computed, require_lapack_dtype, square_parts]

helpers: |
  def require_reflector_batch(other, input, what):
      batch = other.shape[:input.ndim - 2]
      require(batch == input.shape[:-2],
              f"{what} {other} must have the batch shape of the reflectors {input}")
      require_same_dtype(input, other)

ops:
  - schema: aten::linalg_qr(Tensor A, str mode="reduced") -> (Tensor Q, Tensor R)
    python: [torch.linalg.qr]
    out: true
    saves: result
    untraceable:
      backward: asks(is_tall(A, mode != "complete"), A.numel() > 0)
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(A)
      require_lapack_dtype(A)
      require_choice(mode, ("reduced", "complete", "r"), "mode")
      inner = rows if mode == "complete" else min(rows, columns)
      Q = not_computed(A) if mode == "r" else column_major(A, (*batch, rows, inner))
      return Q, column_major(A, (*batch, inner, columns))
    examples:
      - torch.linalg.qr(c64[b, m, n]) -> (c64[b, m, min(m, n)], c64[b, min(m, n), n])
      - torch.linalg.qr(f32[m, n], "complete") -> (f32[m, m], f32[m, n])
      - torch.linalg.qr(f32[b, 5, 3], "r") -> (f32[0], f32[b, 3, 3])
      - torch.linalg.qr(f32[m, n], "raw") -> invalid-argument
      - torch.linalg.qr(f32[n]) -> shape-mismatch

  - schema: aten::qr(Tensor self, bool some=True) -> (Tensor Q, Tensor R)
    python: [torch.qr, Tensor.qr]
    out: {default: Q}
    composite: true
    untraceable:
      backward: asks(is_tall(self, some), self.numel() > 0)
    meta: |
      return aten.linalg_qr(self, "reduced" if some else "complete")
    examples:
      - f32[m, n].qr(some=False).Q -> f32[m, m]
      - i64[m, n].qr() -> dtype-mismatch

  - schema: aten::geqrf(Tensor self) -> (Tensor a, Tensor tau)
    python: [torch.geqrf, Tensor.geqrf]
    out: {default: a}
    no_derivative: true
    untraceable: refuse("PyTorch has no fake kernel for it")
    meta: |
      batch, rows, columns = matrix_parts(self)
      require_lapack_dtype(self)
      return column_major(self), new_like(self, (*batch, min(rows, columns)))
    examples:
      - torch.geqrf(f32[b, m, n]) -> (f32[b, m, n], f32[b, min(m, n)])
      - torch.geqrf(f32[n]) -> shape-mismatch

  - each:
      - {name: linalg_householder_product, input: input, tau: tau, python: [torch.linalg.householder_product]}
      - {name: orgqr, input: self, tau: input2, python: [torch.orgqr, Tensor.orgqr],
         saves: [self, input2, result]}
    schema: aten::$name(Tensor $input, Tensor $tau) -> Tensor
    out: true
    saves: input, tau, result
    untraceable:
      all: asks(same_sizes($input.shape[:-2], $tau.shape[:-1]))
      backward: asks($tau.numel() > 0)
    flops: ...
    meta: |
      reflectors, scales = $input, $tau
      batch, rows, columns = matrix_parts(reflectors)
      require_rank(scales, reflectors.ndim - 1, "tau")
      require_reflector_batch(scales, reflectors, "tau")
      require(rows >= columns, f"{reflectors} must have at least as many rows as columns")
      require(scales.shape[-1] <= columns, f"tau {scales} has more entries than {reflectors} has columns")
      require_lapack_dtype(reflectors)
      return column_major(reflectors)
    examples:
      - aten.$name(f32[b, m, n], f32[b, n]) -> f32[b, m, n] if m >= n
      - aten.$name(f32[5, 3], f32[4]) -> shape-mismatch

  - schema: aten::ormqr(Tensor self, Tensor input2, Tensor input3, bool left=True,
      bool transpose=False) -> Tensor
    python: [torch.ormqr, Tensor.ormqr]
    out: true
    saves: self, input2, input3, result
    untraceable: |
      asks(same_sizes(self.shape[:-2], input2.shape[:-1]), same_sizes(self.shape[:-2], input3.shape[:-2]))
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(self)
      require_rank(input2, self.ndim - 1, "tau")
      require_rank(input3, self.ndim, "the other factor")
      require_reflector_batch(input2, self, "tau")
      require_reflector_batch(input3, self, "the other factor")
      require(input2.shape[-1] == min(rows, columns),
              f"tau must have {min(rows, columns)} entries for {self}, not {input2}")
      dim, kind = (-2, "rows") if left else (-1, "columns")
      require(input3.shape[dim] == rows, f"{input3} must have {rows} {kind} to be multiplied by Q")
      require_lapack_dtype(self)
      return column_major(input3)
    examples:
      - torch.ormqr(*torch.geqrf(f32[b, m, n]), f32[b, k, m], left=False) -> f32[b, k, m]
      - torch.ormqr(f32[5, 3], f32[3], f32[4, k]) -> shape-mismatch

  - schema: aten::_linalg_svd(Tensor A, bool full_matrices=False, bool compute_uv=True,
      *, str? driver=None) -> (Tensor U, Tensor S, Tensor Vh)
    out: {default: U}
    saves: result
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(A)
      require_lapack_dtype(A, if_empty=HALVES + COMPLEX32)
      if driver is not None:
          require_argument(A.device.type == "cuda", "`driver` is available only on CUDA")
          require_choice(driver, ("gesvd", "gesvdj", "gesvda"), "driver")
      rank = min(rows, columns)
      values = new_like(A, (*batch, rank), A.dtype.to_real())
      if not compute_uv:
          return not_computed(A), values, not_computed(A)
      # cuSOLVER computes V, so its Vh is row-major.
      new_right = new_like if A.device.type == "cuda" else column_major
      left, right = (rows, columns) if full_matrices else (rank, rank)
      return column_major(A, (*batch, rows, left)), values, new_right(A, (*batch, right, columns))
    examples:
      - aten._linalg_svd(c64[b, m, n], False, False) -> (c64[0], f32[b, min(m, n)], c64[0])
      - aten._linalg_svd(f32[m, n], driver="gesvd") -> invalid-argument

  - schema: aten::linalg_svd(Tensor A, bool full_matrices=True,
      *, str? driver=None) -> (Tensor U, Tensor S, Tensor Vh)
    python: [torch.linalg.svd]
    out: {default: U}
    composite: true
    untraceable:
      backward: asks(is_tall(A))
    meta: |
      return aten._linalg_svd(A, full_matrices, driver=driver)
    examples:
      - torch.linalg.svd(f32[b, m, n]) -> (f32[b, m, m], f32[b, min(m, n)], f32[b, n, n])
      - torch.linalg.svd(f32[m, n], full_matrices=False).Vh -> f32[min(m, n), n]
      - torch.linalg.svd(bf16[m, n]) -> dtype-mismatch

  - schema: aten::linalg_svdvals(Tensor A, *, str? driver=None) -> Tensor
    python: [torch.linalg.svdvals]
    out: true
    composite: |
      return aten._linalg_svd(A).S
    untraceable:
      backward: asks(is_tall(A, True))
    meta: |
      return aten._linalg_svd(A, compute_uv=False, driver=driver).S
    examples:
      - torch.linalg.svdvals(c128[b, m, n]) -> f64[b, min(m, n)]
      - torch.linalg.svdvals(f32[n]) -> shape-mismatch

  - schema: aten::svd(Tensor self, bool some=True, bool compute_uv=True) -> (Tensor U, Tensor S, Tensor V)
    python: [torch.svd, Tensor.svd]
    out: {default: U}
    composite: true
    untraceable:
      backward: asks(is_tall(self))
    meta: |
      left, values, right = aten._linalg_svd(self, not (some and compute_uv))
      if not compute_uv:
          left, right = new_like(left), new_like(right)
      return left, values, right.mH
    examples:
      - torch.svd(f32[m, n]) -> (f32[m, min(m, n)], f32[min(m, n)], f32[n, min(m, n)])
      - torch.svd(f32[m, n], compute_uv=False).V -> f32[n, n]
      - torch.svd(i64[m, n]) -> dtype-mismatch

  - schema: python::svd_lowrank(Tensor A, SymInt? q=6, int? niter=2, Tensor? M=None)
      -> (Tensor, Tensor, Tensor)
    python: [torch.svd_lowrank]
    saves: A, result[1:], ...
    raises: [ValueError, RuntimeError]
    untraceable:
      all: asks(is_tall(A, True))
      backward: asks(A.numel() > 0)
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(A)
      require_lapack_dtype(A)
      require_same_dtype(A, M)
      if M is not None:
          require_expandable(M, A.shape)
      rank = min(6 if q is None else q, rows, columns)
      return (
          new_like(A, (*batch, rows, rank)),
          new_like(A, (*batch, rank), A.dtype.to_real()),
          new_like(A, (*batch, columns, rank)),
      )
    examples:
      - torch.svd_lowrank(f32[b, 100, 50], q=8) -> (f32[b, 100, 8], f32[b, 8], f32[b, 50, 8])
      - torch.svd_lowrank(f32[n]) -> shape-mismatch

  - schema: python::pca_lowrank(Tensor A, SymInt? q=None, bool center=True, int niter=2)
      -> (Tensor, Tensor, Tensor)
    python: [torch.pca_lowrank]
    saves: ...
    raises: [ValueError, RuntimeError]
    untraceable: asks(is_tall(A))
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(A)
      require_argument(q is None or 0 <= q <= min(rows, columns),
                       f"{A} does not have {q} principal components", raises="ValueError")
      require_argument(niter >= 0, f"niter must not be negative, but is {niter}")
      return torch.svd_lowrank(A, q)
    examples:
      - torch.pca_lowrank(f32[n, 50], q=3)[2] -> f32[50, 3] if n >= 3
      - torch.pca_lowrank(f32[n, 50], q=51) -> invalid-argument

  - schema: aten::linalg_eig(Tensor self) -> (Tensor eigenvalues, Tensor eigenvectors)
    python: [torch.linalg.eig]
    out: true
    saves: result
    flops: ...
    meta: |
      batch, side = square_parts(self)
      require_lapack_dtype(self)
      dtype = self.dtype.to_complex()
      return new_like(self, (*batch, side), dtype), column_major(self, dtype=dtype)
    examples:
      - torch.linalg.eig(f32[b, n, n]) -> (c64[b, n], c64[b, n, n])
      - torch.linalg.eig(f32[3, 4]) -> shape-mismatch

  - each:
      - {name: linalg_eigvals, python: [torch.linalg.eigvals], out: true}
      - {name: _linalg_eigvals, no_derivative: true}
    schema: aten::$name(Tensor self) -> Tensor
    composite: true
    meta: |
      return aten.linalg_eig(self).eigenvalues
    examples:
      - aten.$name(f64[b, n, n]) -> c128[b, n]
      - aten.$name(i64[n, n]) -> dtype-mismatch

  - schema: aten::_linalg_eigh(Tensor A, str UPLO="L", bool compute_v=True)
      -> (Tensor eigenvalues, Tensor eigenvectors)
    out: {default: eigenvalues}
    saves: result
    flops: ...
    meta: |
      batch, side = square_parts(A)
      require_choice(UPLO.upper(), ("L", "U"), "UPLO")
      require_lapack_dtype(A, if_empty=ALL_DTYPES)
      return new_like(A, (*batch, side), A.dtype.to_real()), column_major(A) if compute_v else not_computed(A)
    examples:
      - aten._linalg_eigh(c64[b, n, n], "U", False) -> (f32[b, n], c64[0])
      - aten._linalg_eigh(f32[n, n], "lower") -> invalid-argument

  - schema: aten::linalg_eigh(Tensor self, str UPLO="L") -> (Tensor eigenvalues, Tensor eigenvectors)
    python: [torch.linalg.eigh]
    out: {default: "eigvals(eigvals, eigvecs)"}
    composite: true
    meta: |
      return aten._linalg_eigh(self, UPLO)
    examples:
      - torch.linalg.eigh(c64[b, n, n]) -> (f32[b, n], c64[b, n, n])
      - torch.linalg.eigh(f32[3, 4]) -> shape-mismatch

  - schema: aten::linalg_eigvalsh(Tensor self, str UPLO="L") -> Tensor
    python: [torch.linalg.eigvalsh]
    out: true
    composite: true
    meta: |
      return aten._linalg_eigh(self, UPLO).eigenvalues
    examples:
      - torch.linalg.eigvalsh(c128[b, n, n]) -> f64[b, n]
      - torch.linalg.eigvalsh(f16[n, n]) -> dtype-mismatch
