# Linear systems and inverses.
uses:
  linalg/matrices: [column_major, matrix_parts, new_status, not_computed, require_lapack_dtype, square_parts]
  linalg/triangular_factors: [lu_factors, require_pivots]

helpers: |
  def solution_shape(A, B, left=True):
      """The shape of X in `A @ X = B`, or without `left` in `X @ A = B`."""
      batch, side = square_parts(A, "the coefficients")
      others, rows, columns = matrix_parts(B, "the right-hand side")
      size, kind = (rows, "rows") if left else (columns, "columns")
      require(size == side,
              f"the coefficients {A} need a right-hand side with {side} {kind}, but {B} has {size}")
      return (*broadcast_shapes(batch, others), rows, columns)

  def holds_vectors(A, B):
      """Whether the right-hand side is read as one vector for each matrix."""
      return B.ndim == 1 or (B.ndim == A.ndim - 1 and bool(B.shape == A.shape[:-1]))

  def lstsq_driver(driver, device):
      drivers = ("gelsy", "gels", "gelsd", "gelss") if device.type == "cpu" else ("gels",)
      driver = drivers[0] if driver is None else driver.lower()
      require_choice(driver, drivers, f"on {device.type}, driver")
      return driver

  def lstsq_residuals(A, shape, driver):
      """They exist for tall matrices; the drivers that find the rank drop them unless it is full."""
      dtype = A.dtype.to_real()
      if driver == "gelsy" or A.shape[-2] <= A.shape[-1]:
          return not_computed(A, dtype)
      if driver != "gels" and A.numel() > 0:
          if len(shape) > 1:
              unsupported(f"with the driver {driver}, "
                          "the data decide how many dimensions the residuals of a batch have")
          shape = [new_dynamic_size(0, shape[0])]
      return new_like(A, shape, dtype)

  def tolerance_batch(matrices, hermitian, *tolerances):
      """The batch shape of the matrices, broadcast with the tolerances that are tensors."""
      batch = (square_parts if hermitian else matrix_parts)(matrices)[0]
      require_lapack_dtype(matrices)
      tensors = [tolerance for tolerance in tolerances if is_tensor(tolerance)]
      for tolerance in tensors:
          require_dtype(tolerance, BOOL + REALS, "a tolerance")
      return broadcast_shapes(batch, *[tolerance.shape for tolerance in tensors])

ops:
  - schema: aten::linalg_inv_ex(Tensor A, *, bool check_errors=False) -> (Tensor inverse, Tensor info)
    python: [torch.linalg.inv_ex]
    out: {default: inverse}
    saves: result[0]
    flops: ...
    meta: |
      batch, side = square_parts(A)
      require_lapack_dtype(A)
      return column_major(A), new_status(A, *batch)
    examples:
      - torch.linalg.inv_ex(f32[b, n, n]) -> (f32[b, n, n], i32[b])
      - torch.linalg.inv_ex(f16[n, n]) -> dtype-mismatch

  - each:
      - {name: linalg_inv, input: A, python: [torch.linalg.inv]}
      - {name: inverse, input: self, python: [torch.inverse, Tensor.inverse]}
    schema: aten::$name(Tensor $input) -> Tensor
    out: true
    composite: true
    meta: |
      return aten.linalg_inv_ex($input).inverse
    examples:
      - aten.$name(c64[b, m, n]) -> c64[b, n, n] if m == n
      - aten.$name(f32[3, 3]).stride() -> (1, 3)
      - aten.$name(f32[3, 4]) -> shape-mismatch

  - schema: aten::_linalg_solve_ex(Tensor A, Tensor B, *, bool left=True, bool check_errors=False)
      -> (Tensor result, Tensor LU, Tensor pivots, Tensor info)
    out: {default: result}
    saves: A, result[:3]
    no_gradient: result[1]
    untraceable:
      backward: asks(aten._linalg_solve_ex(A, B, left=left).result.numel() > 0)
    flops: ...
    meta: |
      require_same_dtype(A, B)
      require_lapack_dtype(A, if_empty=HALVES + COMPLEX32)
      if holds_vectors(A, B):
          require(left, f"with left=False the right-hand side must be matrices, but {B} is read as vectors")
          shape = solution_shape(A, B.unsqueeze(-1))[:-1]
      else:
          shape = solution_shape(A, B, left)
      return column_major(B, shape) if left else new_like(B, shape), *lu_factors(A)
    examples:
      - aten._linalg_solve_ex(f32[b, n, n], f32[b, n, k]) -> (f32[b, n, k], f32[b, n, n], i32[b, n], i32[b])
      - aten._linalg_solve_ex(f32[n, n], f32[n], left=False) -> shape-mismatch

  - schema: aten::linalg_solve_ex(Tensor A, Tensor B, *, bool left=True, bool check_errors=False)
      -> (Tensor result, Tensor info)
    python: [torch.linalg.solve_ex]
    out: true
    composite: true
    untraceable:
      backward: asks(aten._linalg_solve_ex(A, B, left=left).result.numel() > 0)
    meta: |
      solved = aten._linalg_solve_ex(A, B, left=left)
      return solved.result, solved.info
    examples:
      - torch.linalg.solve_ex(f32[n, n], f32[b, k, n], left=False) -> (f32[b, k, n], i32[()])
      - torch.linalg.solve_ex(f32[n, n], f64[n]) -> dtype-mismatch

  - schema: aten::linalg_solve(Tensor A, Tensor B, *, bool left=True) -> Tensor
    python: [torch.linalg.solve]
    out: true
    composite: true
    untraceable:
      backward: asks(aten._linalg_solve_ex(A, B, left=left).result.numel() > 0)
    meta: |
      return aten._linalg_solve_ex(A, B, left=left).result
    examples:
      - torch.linalg.solve(f32[b, n, n], f32[b, n]) -> f32[b, n]
      - torch.linalg.solve(f32[2, 3, 3], f32[3, k]) -> f32[2, 3, k]
      - torch.linalg.solve(f32[3, 3], f32[4, k]) -> shape-mismatch

  - schema: aten::linalg_solve_triangular(Tensor self, Tensor B,
      *, bool upper, bool left=True, bool unitriangular=False) -> Tensor
    python: [torch.linalg.solve_triangular]
    out: true
    saves: self, result
    untraceable: asks(self.numel() > 0, B.numel() > 0)
    flops: ...
    meta: |
      shape = solution_shape(self, B, left)
      require_lapack_dtype(self)
      return column_major(self, shape)
    examples:
      - torch.linalg.solve_triangular(f32[b, n, n], f32[k, n], upper=True, left=False) -> f32[b, k, n]
      - torch.linalg.solve_triangular(f32[n, n], f32[n], upper=True) -> shape-mismatch

  - schema: aten::triangular_solve(Tensor self, Tensor A, bool upper=True, bool transpose=False,
      bool unitriangular=False) -> (Tensor solution, Tensor cloned_coefficient)
    python: [torch.triangular_solve, Tensor.triangular_solve]
    out: {default: "X(X, M)"}
    saves: self, A, result[0]
    flops: ...
    meta: |
      shape = solution_shape(A, self)
      require_same_dtype(self, A)
      require_lapack_dtype(A)
      return column_major(self, shape), column_major(A, shape[:-2] + A.shape[-2:])
    examples:
      - torch.triangular_solve(f32[b, n, k], f32[n, n]) -> (f32[b, n, k], f32[b, n, n])
      - torch.triangular_solve(f32[4, k], f32[3, 3]) -> shape-mismatch

  - schema: aten::cholesky_solve(Tensor self, Tensor input2, bool upper=False) -> Tensor
    python: [torch.cholesky_solve, Tensor.cholesky_solve]
    saves: self, input2, result
    flops: ...
    meta: |
      shape = solution_shape(input2, self)
      require_same_dtype(self, input2)
      require_lapack_dtype(self)
      return column_major(self, shape)
    examples:
      - torch.cholesky_solve(f32[n, k], f32[b, n, n]) -> f32[b, n, k]
      - torch.cholesky_solve(f32[n, k], f64[n, n]) -> dtype-mismatch

  - schema: aten::linalg_lu_solve(Tensor LU, Tensor pivots, Tensor B,
      *, bool left=True, bool adjoint=False) -> Tensor
    python: [torch.linalg.lu_solve]
    out: true
    saves: LU, pivots, result
    flops: ...
    meta: |
      shape = solution_shape(LU, B, left)
      require_same_dtype(LU, B)
      require_pivots(pivots, LU)
      result = column_major(B, shape) if left else new_like(B, shape)
      require_lapack_dtype(result, if_empty=HALVES + COMPLEX32)
      return result
    examples:
      - torch.linalg.lu_solve(*torch.linalg.lu_factor(f32[b, n, n]), f32[n, k]) -> f32[b, n, k]
      - torch.linalg.lu_solve(f32[b, n, n], i32[n], f32[n, k]) -> shape-mismatch

  - schema: aten::lu_solve(Tensor self, Tensor LU_data, Tensor LU_pivots) -> Tensor
    python: [torch.lu_solve, Tensor.lu_solve]
    out: true
    composite: true
    meta: |
      return aten.linalg_lu_solve(LU_data, LU_pivots, self)
    examples:
      - torch.lu_solve(f32[b, n, k], *torch.lu(f32[n, n])) -> f32[b, n, k]
      - torch.lu_solve(f32[n, k], f32[n, n], i64[n]) -> dtype-mismatch

  - schema: aten::linalg_ldl_solve(Tensor LD, Tensor pivots, Tensor B, *, bool hermitian=False) -> Tensor
    python: [torch.linalg.ldl_solve]
    out: true
    no_derivative: true
    meta: |
      shape = solution_shape(LD, B)
      require_same_dtype(LD, B)
      require_pivots(pivots, LD, INTEGERS)
      require_lapack_dtype(LD, if_empty=HALVES + COMPLEX32)
      return column_major(B, shape)
    examples:
      - torch.linalg.ldl_solve(*torch.linalg.ldl_factor(f32[b, n, n]), f32[n, k]) -> f32[b, n, k]
      - torch.linalg.ldl_solve(f32[n, n], f32[n], f32[n, k]) -> dtype-mismatch

  - schema: aten::linalg_lstsq(Tensor self, Tensor b, float? rcond=None,
      *, str? driver=None) -> (Tensor solution, Tensor residuals, Tensor rank, Tensor singular_values)
    python: [torch.linalg.lstsq]
    out: true
    saves: self, b, result[0]
    no_gradient: result[2:]
    untraceable: |
      refuse("its fake kernel cannot tell the sizes of its results",
             fix="for the solution, multiply by `torch.linalg.pinv` of the matrix")
    flops: ...
    meta: |
      batch, rows, columns = matrix_parts(self)
      require_rank(b, (self.ndim - 1, self.ndim), f"for {self}, the right-hand side")
      require_same_dtype(self, b)
      require_lapack_dtype(self)
      driver = lstsq_driver(driver, self.device)
      vectors = holds_vectors(self, b)
      b = b.unsqueeze(-1) if vectors else b
      height, count = b.shape[-2:]
      require(height == rows, f"{self} has {rows} rows, but the right-hand side {b} has {height}")
      require(driver != "gelsd" or count > 0 or self.numel() == 0,
              f"the driver gelsd needs a column in the right-hand side {b}")
      common = broadcast_shapes(batch, b.shape[:len(batch)])
      require_expandable(b, (*common, rows, count))
      # The solution overwrites the right-hand side, in a buffer that is tall enough for either.
      solution = column_major(self, (*common, max(rows, columns), count)).narrow(-2, 0, columns)
      singular_shape = (*batch, min(rows, columns)) if driver in ("gelsd", "gelss") else [0]
      return (
          solution.select(-1, 0) if vectors else solution,
          lstsq_residuals(self, (*common, count), driver),
          new_like(self, [0] if driver == "gels" else batch, torch.int64),
          new_like(self, singular_shape, self.dtype.to_real()),
      )
    examples:
      - torch.linalg.lstsq(f32[b, m, n], f32[b, m, k]) -> (f32[b, n, k], f32[0], i64[b], f32[0]);
          other gradients because empty residuals pass none on
      - torch.linalg.lstsq(c64[5, 3], c64[5], driver="gels") -> (c64[3], f32[1], i64[0], f32[0])
      - torch.linalg.lstsq(f32[5, 3], f32[5, k], driver="gelsd") -> (f32[3, k], f32[_], i64[()], f32[3])
      - torch.linalg.lstsq(f32[2, 5, 3], f32[5, 4]) -> shape-mismatch
      - torch.linalg.lstsq(f32[5, 3], f32[4, k]) -> shape-mismatch

  - schema:
      - aten::linalg_pinv.atol_rtol_float(Tensor self, *, float? atol=None, float? rtol=None,
          bool hermitian=False) -> Tensor
      - aten::linalg_pinv.atol_rtol_tensor(Tensor self, *, Tensor? atol=None, Tensor? rtol=None,
          bool hermitian=False) -> Tensor
      - aten::linalg_pinv(Tensor self, float rcond, bool hermitian=False) -> Tensor
      - aten::linalg_pinv.rcond_tensor(Tensor self, Tensor rcond, bool hermitian=False) -> Tensor
    python: [torch.linalg.pinv]
    out: {rcond_tensor: out_rcond_tensor}
    saves: self, result
    refuses_gradient: atol, rtol, rcond
    untraceable: asks(self.numel() > 0)
    flops: ...
    meta: |
      return new_like(
          self, (*tolerance_batch(self, hermitian, atol, rtol, rcond), self.shape[-1], self.shape[-2])
      )
    examples:
      - torch.linalg.pinv(c64[b, m, n], rtol=f32[b]) -> c64[b, n, m]
      - torch.linalg.pinv(f32[3, 4], hermitian=True) -> shape-mismatch

  - schema: aten::pinverse(Tensor self, float rcond=1e-15) -> Tensor
    python: [torch.pinverse, Tensor.pinverse]
    composite: true
    untraceable: asks(self.numel() > 0)
    meta: |
      return aten.linalg_pinv(self)
    examples:
      - f32[b, m, n].pinverse() -> f32[b, n, m]
      - i64[m, n].pinverse() -> dtype-mismatch

  - schema:
      - aten::linalg_matrix_rank.atol_rtol_float(Tensor self, *, float? atol=None, float? rtol=None,
          bool hermitian=False) -> Tensor
      - aten::linalg_matrix_rank.atol_rtol_tensor(Tensor input, *, Tensor? atol=None, Tensor? rtol=None,
          bool hermitian=False) -> Tensor
      - aten::linalg_matrix_rank(Tensor self, float tol, bool hermitian=False) -> Tensor
      - aten::linalg_matrix_rank.tol_tensor(Tensor input, Tensor tol, bool hermitian=False) -> Tensor
    python: [torch.linalg.matrix_rank]
    out: {tol_tensor: out_tol_tensor}
    untraceable: |
      matrices = input if self is None else self
      asks(is_tall(matrices), matrices.numel() > 0)
    meta: |
      matrices = input if self is None else self
      return new_like(matrices, tolerance_batch(matrices, hermitian, atol, rtol, tol), torch.int64)
    examples:
      - torch.linalg.matrix_rank(f32[b, m, n], atol=0.1) -> i64[b]
      - torch.linalg.matrix_rank(f32[n]) -> shape-mismatch

  - schema: aten::linalg_tensorinv(Tensor self, int ind=2) -> Tensor
    python: [torch.linalg.tensorinv]
    composite: |
      return aten.linalg_inv(self.reshape(math.prod(self.shape[:ind]), -1))
    meta: |
      require_argument(0 < ind <= self.ndim, f"ind must be from 1 to {self.ndim} for {self}, not {ind}")
      front, back = self.shape[:ind], self.shape[ind:]
      side = math.prod(back)
      require(math.prod(front) == side,
              f"the dimensions {list(front)} and {list(back)} of {self} must hold equally many elements")
      return aten.linalg_inv(new_like(self, (side, side))).reshape(back + front)
    examples:
      - torch.linalg.tensorinv(f32[4, 6, 8, 3]) -> f32[8, 3, 4, 6]
      - torch.linalg.tensorinv(f32[4, 6, 8, 3], 1) -> shape-mismatch

  - schema: aten::linalg_tensorsolve(Tensor self, Tensor other, int[]? dims=None) -> Tensor
    python: [torch.linalg.tensorsolve]
    out: true
    composite: |
      moved = self.movedim(dims, list(range(-len(dims), 0))) if dims else self
      return aten.linalg_solve(moved.reshape(other.numel(), other.numel()), other.flatten())
    meta: |
      require_min_rank(self, other.ndim, f"for the right-hand side {other}, the coefficients")
      moved = wrap_dims(dims or [], self.ndim)
      sizes = [size for dim, size in enumerate(self.shape) if dim not in moved] + [
          self.shape[dim] for dim in moved if self.ndim
      ]
      front, back = sizes[:other.ndim], sizes[other.ndim:]
      require(math.prod(front) == math.prod(back),
              f"the dimensions {front} and {back} of {self} must hold equally many elements")
      require(other.numel() == math.prod(back),
              f"{self} has {math.prod(back)} equations, but {other} has {other.numel()} elements")
      require_same_dtype(self, other)
      require_lapack_dtype(self, if_empty=HALVES + COMPLEX32)
      return new_like(self, back)
    examples:
      - torch.linalg.tensorsolve(f32[a * b, a, b], f32[a * b]) -> f32[a, b]
      - torch.linalg.tensorsolve(f32[2, 6, 3], f32[6], dims=(0, 2)) -> f32[2, 3]
      - torch.linalg.tensorsolve(f32[6, 2, 2], f32[6]) -> shape-mismatch
