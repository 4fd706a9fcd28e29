# What the factorizations and solvers share. Each takes a batch of matrices in its last two dimensions.
helpers: |
  LAPACK_DTYPES = FULL_FLOATS + COMPLEX

  def matrix_parts(matrices, what="the input"):
      """The batch shape, the rows and the columns."""
      require(matrices.ndim >= 2, f"{what} must be a matrix or a batch of them, not {matrices}")
      return matrices.shape[:-2], matrices.shape[-2], matrices.shape[-1]

  def square_parts(matrices, what="the input"):
      """The batch shape and the side."""
      batch, rows, columns = matrix_parts(matrices, what)
      require(rows == columns, f"{what} must be square, but {matrices} has {rows} rows and {columns} columns")
      return batch, columns

  def require_lapack_dtype(matrices, if_empty=()):
      """`if_empty` lists further dtypes that pass when there is nothing to compute."""
      require_kernel_unless(matrices.dtype in if_empty and matrices.numel() == 0, matrices, LAPACK_DTYPES)

  def column_major(like, shape=None, dtype=None):
      """New matrices that lie in memory column by column, as LAPACK leaves them."""
      shape = like.shape if shape is None else shape
      order = list(reversed(range(len(shape))))
      return make_tensor(
          shape, dtype or like.dtype, like.device, strides_in_order(shape, order[:2][::-1] + order[2:])
      )

  def new_status(like, *shape):
      """Pivots, or the error code of each matrix."""
      return new_like(like, shape, torch.int32)

  def not_computed(like, dtype=None):
      """What stands for a result that the caller did not ask for."""
      return new_like(like, [0], dtype)

ops:
  - schema: aten::_linalg_check_errors(Tensor info, str api_name, *, bool is_matrix) -> ()
    python: [torch._linalg_check_errors]
    meta: |
      require_dtype(info, (torch.int32,), "info")
      require_contiguous(info, "info")
    examples:
      - aten._linalg_check_errors(i32[b], "linalg.inv", is_matrix=False) -> None
      - aten._linalg_check_errors(i64[b], "linalg.inv", is_matrix=False) -> dtype-mismatch

  - schema: aten::linalg_diagonal(Tensor(a) A, *, int offset=0, int dim1=-2, int dim2=-1) -> Tensor(a)
    python: [torch.linalg.diagonal]
    tags: [view]
    meta: |
      return A.diagonal(offset, dim1, dim2)
    examples:
      - torch.linalg.diagonal(f32[b, m, n]) -> f32[b, min(m, n)]
      - torch.linalg.diagonal(f32[n]) -> invalid-argument
