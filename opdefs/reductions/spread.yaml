# Variance and its relatives.
helpers: |
  def spread_of(self, dim, keepdim, correction):
      require_dtype(self, INEXACT + COMPLEX32)
      require(not isinstance(correction, complex), f"correction must be real, not {correction}", "invalid-argument")
      return new_reduced(self, reduced_dims(self, dim), keepdim, self.dtype.to_real())

ops:
  - each: [var, std]
    schema:
      - aten::$name.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor
      - aten::$name.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: {dim: out}
    out_casts: true
    meta: |
      return spread_of(self, dim, keepdim, correction)
    examples:
      - f32[a, b].$name(-1, unbiased=False, keepdim=True) -> f32[a, 1]
      - c64[a, b, c].$name((0, 1), correction=0) -> f32[c]
      - i64[a].$name() -> dtype-mismatch

  - each: [var, std]
    schema: aten::$name(Tensor self, bool unbiased=True) -> Tensor
    python: [torch.$name, Tensor.$name]
    meta: |
      return spread_of(self, None, False, None)
    examples:
      - f32[a, b].$name(False) -> f32[()]

  - each: [var_mean, std_mean]
    schema:
      - aten::$name(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
      - aten::$name.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
      - aten::$name.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False) -> (Tensor, Tensor)
    python: [torch.$name]
    meta: |
      spread = spread_of(self, dim, keepdim, correction)
      return spread, new_like(self, spread.shape)
    examples:
      - torch.$name(c64[a, b], 1) -> (f32[a], c64[a])
      - torch.$name(i64[a]) -> dtype-mismatch
