# The Cholesky, LU and LDL factorizations, and the determinants that come from LU.
uses:
  linalg/matrices: [column_major, matrix_parts, new_status, not_computed, require_lapack_dtype, square_parts]

helpers: |
  def lu_factors(matrices, pivot=True):
      batch, rows, columns = matrix_parts(matrices)
      require_lapack_dtype(matrices, if_empty=ALL_DTYPES)
      if not pivot and matrices.device.type == "cpu":
          require_argument(matrices.numel() == 0, "`pivot=False` is not available on the CPU")
      pivots = new_status(matrices, *batch, min(rows, columns))
      return column_major(matrices), pivots, new_status(matrices, *batch)

  def require_pivots(pivots, factors, dtypes=(torch.int32,)):
      require_dtype(pivots, dtypes, "the pivots")
      require_shape(pivots, (*factors.shape[:-2], min(factors.shape[-2:])), f"the pivots of {factors}")

  def signed_logarithm(matrix):
      sign, logarithm = aten.linalg_slogdet(matrix)
      return sign.log() + logarithm if sign.is_complex() else torch.where(sign == -1, nan, logarithm)

ops:
  - schema: aten::linalg_cholesky_ex(Tensor self, *, bool upper=False, bool check_errors=False)
      -> (Tensor L, Tensor info)
    python: [torch.linalg.cholesky_ex]
    out: {default: L}
    saves: result[0]
    untraceable:
      backward: asks(self.numel() > 0)
    flops: ...
    meta: |
      batch, side = square_parts(self)
      require_lapack_dtype(self, if_empty=HALVES + COMPLEX32)
      return column_major(self), new_status(self, *batch)
    examples:
      - torch.linalg.cholesky_ex(c64[b, m, n]) -> (c64[b, n, n], i32[b]) if m == n
      - torch.linalg.cholesky_ex(f32[2, 3, 3], upper=True).L.stride() -> (9, 1, 3)
      - torch.linalg.cholesky_ex(f32[3, 4]) -> shape-mismatch
      - torch.linalg.cholesky_ex(f16[n, n]) -> dtype-mismatch

  - schema: aten::linalg_cholesky(Tensor self, *, bool upper=False) -> Tensor
    python: [torch.linalg.cholesky]
    out: true
    composite: true
    untraceable:
      backward: asks(self.numel() > 0)
    meta: |
      return aten.linalg_cholesky_ex(self).L
    examples:
      - torch.linalg.cholesky(f64[b, n, n]) -> f64[b, n, n]
      - torch.linalg.cholesky(f64[n]) -> shape-mismatch

  - each:
      - {name: cholesky, if_empty: ALL_DTYPES, saves: result}
      - {name: cholesky_inverse, if_empty: (), out: true, saves: [self, result]}
    schema: aten::$name(Tensor self, bool upper=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    untraceable: asks("$name" != "cholesky" or self.numel() > 0)
    flops: ...
    meta: |
      square_parts(self)
      require_lapack_dtype(self, if_empty=$if_empty)
      return column_major(self)
    examples:
      - torch.$name(f32[b, n, n]) -> f32[b, n, n]
      - torch.$name(f32[3, 4]) -> shape-mismatch

  - schema: aten::linalg_lu_factor_ex(Tensor A, *, bool pivot=True, bool check_errors=False)
      -> (Tensor LU, Tensor pivots, Tensor info)
    python: [torch.linalg.lu_factor_ex]
    out: true
    saves: result[:2]
    untraceable:
      backward: asks(is_tall(A), A.numel() > 0)
    flops: ...
    meta: |
      return lu_factors(A, pivot)
    examples:
      - torch.linalg.lu_factor_ex(f32[b, m, n]) -> (f32[b, m, n], i32[b, min(m, n)], i32[b])
      - torch.linalg.lu_factor_ex(f32[m, n], pivot=False) -> invalid-argument

  - schema: aten::linalg_lu_factor(Tensor A, *, bool pivot=True) -> (Tensor LU, Tensor pivots)
    python: [torch.linalg.lu_factor]
    out: true
    saves: result[:2]
    untraceable:
      backward: asks(is_tall(A), A.numel() > 0)
    flops: ...
    meta: |
      return lu_factors(A, pivot)[:2]
    examples:
      - torch.linalg.lu_factor(f32[m, n]) -> (f32[m, n], i32[min(m, n)])
      - torch.linalg.lu_factor(i64[m, n]) -> dtype-mismatch

  - schema: aten::_lu_with_info(Tensor self, bool pivot=True, bool check_errors=True)
      -> (Tensor LU, Tensor pivots, Tensor info)
    python: [torch._lu_with_info]
    saves: result[:2]
    flops: ...
    meta: |
      return lu_factors(self, pivot)
    examples:
      - torch._lu_with_info(f32[n, n]).info -> i32[()]
      - torch._lu_with_info(f32[n]) -> shape-mismatch

  - schema: python::lu(Tensor A, bool pivot=True, bool get_infos=False) -> Tensor[]
    python: [torch.lu, Tensor.lu]
    saves: result[:2]
    untraceable:
      backward: asks(is_tall(A), A.numel() > 0)
    flops: ...
    meta: |
      return lu_factors(A, pivot)[:3 if get_infos else 2]
    examples:
      - f32[b, n, n].lu(get_infos=True) -> (f32[b, n, n], i32[b, n], i32[b])
      - torch.lu(f32[n]) -> shape-mismatch

  - schema: aten::lu_unpack(Tensor LU_data, Tensor LU_pivots, bool unpack_data=True, bool unpack_pivots=True)
      -> (Tensor P, Tensor L, Tensor U)
    python: [torch.lu_unpack]
    out: true
    no_gradient: result[0]
    meta: |
      batch, rows, columns = matrix_parts(LU_data)
      require_kernel_unless(LU_data.numel() == 0, LU_data, BOOL + NUMBERS)
      if unpack_pivots:
          require_pivots(LU_pivots, LU_data)
      rank = min(rows, columns)
      return (
          new_like(LU_data, (*batch, rows, rows)) if unpack_pivots else not_computed(LU_data),
          new_like(LU_data, (*batch, rows, rank)) if unpack_data else not_computed(LU_data),
          new_like(LU_data, (*batch, rank, columns)) if unpack_data else not_computed(LU_data),
      )
    examples:
      - torch.lu_unpack(*torch.linalg.lu_factor(c64[b, 4, 3])) -> (c64[b, 4, 4], c64[b, 4, 3], c64[b, 3, 3])
      - torch.lu_unpack(*torch.linalg.lu_factor(f32[m, n]), unpack_data=False) -> (f32[m, m], f32[0], f32[0])
      - torch.lu_unpack(f32[n, n], i64[n]) -> dtype-mismatch
      - torch.lu_unpack(f32[4, 3], i32[4]) -> shape-mismatch

  - schema: aten::linalg_lu(Tensor A, *, bool pivot=True) -> (Tensor P, Tensor L, Tensor U)
    python: [torch.linalg.lu]
    out: true
    saves: result
    no_gradient: result[0]
    untraceable:
      backward: asks(is_tall(A), A.numel() > 0)
    flops: ...
    meta: |
      return aten.lu_unpack(*lu_factors(A, pivot)[:2], True, pivot)
    examples:
      - torch.linalg.lu(f32[m, n]) -> (f32[m, m], f32[m, min(m, n)], f32[min(m, n), n])
      - torch.linalg.lu(f32[m, n].cuda(), pivot=False).P -> f32[0]
      - torch.linalg.lu(bf16[m, n]) -> dtype-mismatch

  - schema: aten::linalg_ldl_factor_ex(Tensor self, *, bool hermitian=False, bool check_errors=False)
      -> (Tensor LD, Tensor pivots, Tensor info)
    python: [torch.linalg.ldl_factor_ex]
    out: true
    no_derivative: true
    meta: |
      batch, side = square_parts(self)
      require_lapack_dtype(self, if_empty=HALVES + COMPLEX32)
      return column_major(self), new_status(self, *batch, side), new_status(self, *batch)
    examples:
      - torch.linalg.ldl_factor_ex(f32[b, n, n]) -> (f32[b, n, n], i32[b, n], i32[b])
      - torch.linalg.ldl_factor_ex(f32[3, 4]) -> shape-mismatch

  - schema: aten::linalg_ldl_factor(Tensor self, *, bool hermitian=False) -> (Tensor LD, Tensor pivots)
    python: [torch.linalg.ldl_factor]
    out: true
    no_derivative: true
    meta: |
      return aten.linalg_ldl_factor_ex(self)[:2]
    examples:
      - torch.linalg.ldl_factor(c64[n, n], hermitian=True) -> (c64[n, n], i32[n])
      - torch.linalg.ldl_factor(i32[n, n]) -> dtype-mismatch

  - schema: aten::_linalg_det(Tensor A) -> (Tensor result, Tensor LU, Tensor pivots)
    out: {default: result}
    saves: A, result
    no_gradient: result[1]
    untraceable:
      backward: asks(more_than_one(A.shape[-1]), A.numel() > 0)
    meta: |
      batch, side = square_parts(A)
      require_lapack_dtype(A, if_empty=HALVES + COMPLEX32)
      return new_like(A, batch), *lu_factors(A)[:2]
    examples:
      - aten._linalg_det(f32[b, n, n]) -> (f32[b], f32[b, n, n], i32[b, n])
      - aten._linalg_det(i64[n, n]) -> dtype-mismatch

  - schema: aten::_linalg_slogdet(Tensor A) -> (Tensor sign, Tensor logabsdet, Tensor LU, Tensor pivots)
    out: {default: sign}
    saves: A, result[0], result[2:]
    no_gradient: result[2]
    meta: |
      require_lapack_dtype(A)
      sign, factors, pivots = aten._linalg_det(A)
      return sign, new_like(sign, dtype=A.dtype.to_real()), factors, pivots
    examples:
      - aten._linalg_slogdet(c64[b, n, n]) -> (c64[b], f32[b], c64[b, n, n], i32[b, n])
      - aten._linalg_slogdet(f16[0, 0]) -> dtype-mismatch

  - each:
      - {name: linalg_det, input: A, python: [torch.linalg.det], out: true}
      - {name: det}
      - {name: logdet, through: _linalg_slogdet, composite: return signed_logarithm(self)}
    defaults: {input: self, through: _linalg_det}
    schema: aten::$name(Tensor $input) -> Tensor
    python: [torch.$name, Tensor.$name]
    composite: true
    untraceable:
      backward: asks("$name" == "logdet" or more_than_one($input.shape[-1]), $input.numel() > 0)
    meta: |
      return aten.$through($input)[0]
    examples:
      - aten.$name(c128[a, b, n, n]) -> c128[a, b]
      - aten.$name(f32[3, 4]) -> shape-mismatch

  - each:
      - {name: linalg_slogdet, input: A, python: [torch.linalg.slogdet]}
      - {name: slogdet, input: self, python: [torch.slogdet, Tensor.slogdet]}
    schema: aten::$name(Tensor $input) -> (Tensor sign, Tensor logabsdet)
    out: true
    composite: true
    untraceable:
      backward: asks($input.numel() > 0)
    meta: |
      return aten._linalg_slogdet($input)[:2]
    examples:
      - aten.$name(c64[b, n, n]) -> (c64[b], f32[b])
      - aten.$name(f32[n]) -> shape-mismatch
