# Powers and exponentials of matrices, and matrices of powers.
uses:
  linalg/matrices: [LAPACK_DTYPES, column_major, square_parts]
  reductions/reducing: [accumulator_type]

ops:
  - each:
      - {name: linalg_matrix_power, python: [torch.linalg.matrix_power]}
      - {name: matrix_power, python: [torch.matrix_power, Tensor.matrix_power]}
    schema: aten::$name(Tensor self, int n) -> Tensor
    out: true
    saves: self if n > 1 else result if n == -1 else None, ... if abs(n) > 1 else None
    flops: ...
    meta: |
      square_parts(self)
      if self.dtype not in LAPACK_DTYPES:
          require(n >= 0,
                  f"a negative power inverts, which needs {dtype_list(LAPACK_DTYPES)}, not {self}",
                  "dtype-mismatch")
      if self.dtype not in NUMBERS and n != 1:
          require_kernel_unless(self.numel() == 0, self, NUMBERS + (BOOL if n == 0 else ()))
      return column_major(self) if layout_choice(n == -1) else new_like(self)
    examples:
      - aten.$name(i64[b, n, n], 3) -> i64[b, n, n]
      - aten.$name(f32[3, 3], -1).stride() -> (1, 3)
      - aten.$name(i64[n, n], -2) -> dtype-mismatch
      - aten.$name(f32[3, 4], 2) -> shape-mismatch

  - each:
      - {name: linalg_matrix_exp, python: [torch.linalg.matrix_exp]}
      - {name: matrix_exp, python: [torch.matrix_exp, Tensor.matrix_exp]}
    schema: aten::$name(Tensor self) -> Tensor
    saves: self
    flops: ...
    meta: |
      square_parts(self)
      require_dtype(self, INEXACT)
      return new_like(self)
    examples:
      - aten.$name(bf16[b, n, n]) -> bf16[b, n, n]
      - aten.$name(i64[n, n]) -> dtype-mismatch

  - schema: aten::linalg_vander(Tensor x, *, SymInt? N=None) -> Tensor
    python: [torch.linalg.vander]
    saves: x, ...
    untraceable: asks(N is not None or x.shape[-1] > 1)
    meta: |
      require_dtype(x, INTEGERS + LAPACK_DTYPES)
      shape = x.shape or (1,)
      columns = shape[-1] if N is None else N
      require_argument(columns > 1, f"there must be at least 2 columns, not {columns}")
      return new_like(x, (*shape, columns), accumulator_type(x, None))
    examples:
      - torch.linalg.vander(i32[b, n], N=4) -> i64[b, n, 4]
      - torch.linalg.vander(f32[n]) -> f32[n, n] if n >= 2
      - torch.linalg.vander(f16[n], N=4) -> dtype-mismatch

  - schema: aten::vander(Tensor x, int? N=None, bool increasing=False) -> Tensor
    python: [torch.vander]
    saves: ...
    untraceable: needs_plain(N is None and x.shape)
    meta: |
      require_rank(x, 1)
      require_dtype(x, BOOL + NUMBERS)
      return new_like(x, (x.shape[0], x.shape[0] if N is None else N), accumulator_type(x, None))
    examples:
      - torch.vander(f32[n]) -> f32[n, n]
      - torch.vander(f32[n], -1) -> invalid-argument
