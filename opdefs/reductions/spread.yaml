# Variance, covariance and their relatives.
uses:
  reductions/reducing: [new_reduced, reduced_dims]

helpers: |
  def spread_of(self, dim, keepdim, correction):
      require_dtype(self, INEXACT + COMPLEX32)
      require_argument(not isinstance(correction, complex), f"correction must be real, not {correction}")
      return new_reduced(self, reduced_dims(self, dim), keepdim, self.dtype.to_real())

  def has_freedom(self, unbiased, correction):
      return self.numel() > (int(unbiased is not False) if correction is None else int(correction))

  CHECKS_FREEDOM = "it reads a tensor's value to check its degrees of freedom"

  def of_centred_rows(self, formula):
      """Another way to write a call on a matrix of floats, from a formula in its centred rows `d`."""
      if self.is_floating_point() and self.ndim == 2 and not known(self.shape[0] == 1):
          return f"(lambda d: {formula})(<self> - <self>.mean(1, True))"

ops:
  - each:
      - {name: var, saves: self}
      - {name: std, saves: [self, result]}
    schema:
      - aten::$name.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> Tensor
      - aten::$name.correction(Tensor self, int[1]? dim=None,
          *, Scalar? correction=None, bool keepdim=False) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: {dim: out}
    out_casts: true
    untraceable: {backward: "asks(dim is not None or has_freedom(self, unbiased, correction))"}
    backward_temporaries: self
    meta: |
      return spread_of(self, dim, keepdim, correction)
    examples:
      - f32[a, b].$name(-1, unbiased=False, keepdim=True) -> f32[a, 1]
      - c64[a, b, c].$name((0, 1), correction=0) -> f32[c]
      - i64[a].$name() -> dtype-mismatch

  - each:
      - {name: var, saves: self}
      - {name: std, saves: [self, result]}
    schema: aten::$name(Tensor self, bool unbiased=True) -> Tensor
    python: [torch.$name, Tensor.$name]
    untraceable: {backward: "asks(has_freedom(self, unbiased, None))"}
    backward_temporaries: self
    meta: |
      return spread_of(self, None, False, None)
    examples:
      - f32[a, b].$name(False) -> f32[()]

  - each:
      - {name: var_mean, saves: self}
      - {name: std_mean, saves: "self, result[0]"}
    schema:
      - aten::$name(Tensor self, bool unbiased=True) -> (Tensor, Tensor)
      - aten::$name.dim(Tensor self, int[1]? dim, bool unbiased=True, bool keepdim=False) -> (Tensor, Tensor)
      - aten::$name.correction(Tensor self, int[1]? dim=None, *, Scalar? correction=None, bool keepdim=False)
          -> (Tensor, Tensor)
    python: [torch.$name]
    untraceable: {backward: "asks(dim is not None or has_freedom(self, unbiased, correction))"}
    backward_temporaries: self
    meta: |
      spread = spread_of(self, dim, keepdim, correction)
      return spread, new_like(self, spread.shape)
    examples:
      - torch.$name(c64[a, b], 1) -> (f32[a], c64[a])
      - torch.$name(i64[a]) -> dtype-mismatch

  - schema: aten::cov(Tensor self, *, int correction=1, Tensor? fweights=None,
      Tensor? aweights=None) -> Tensor
    python: [torch.cov, Tensor.cov]
    saves: {self: ..., aweights: [self, fweights, aweights, ...]}
    untraceable: |
      by_rows = of_centred_rows(self, f"d @ d.T / (d.size(1) - {correction})")
      refuse(CHECKS_FREEDOM, by_rows if fweights is None and aweights is None else None)
    flops: ...
    meta: |
      require_rank(self, (0, 1, 2))
      require_dtype(self, NUMBERS)
      count = size_at(self, -1)
      for name, weights, dtypes in (("fweights", fweights, INTEGERS), ("aweights", aweights, FLOATS)):
          if weights is not None:
              require_rank(weights, (0, 1), name)
              require_dtype(weights, dtypes, name)
              require(weights.numel() == count > 0,
                      f"{name} must weigh each of the {count} observations in {self}, but is {weights}")
      dtype = float_type(result_type(self if self.ndim else self[None], aweights))
      return new_like(self, [self.shape[0]] * 2 if self.ndim == 2 and self.shape[0] != 1 else [], dtype)
    examples:
      - i64[a, b].cov() -> f32[a, a] if a != 1
      - f32[3, b].cov(fweights=i64[b], aweights=f64[b]) -> f64[3, 3]
      - f32[1, b].cov() -> f32[()]
      - f32[3, 4].cov(fweights=i64[3]) -> shape-mismatch
      - f32[3, 4].cov(fweights=f32[4]) -> dtype-mismatch

  - schema: aten::corrcoef(Tensor self) -> Tensor
    python: [torch.corrcoef, Tensor.corrcoef]
    saves: ...
    untraceable: |
      refuse(CHECKS_FREEDOM, of_centred_rows(self, "d @ d.T / d.norm(dim=1).outer(d.norm(dim=1))"))
    flops: ...
    meta: |
      return self.cov()
    examples:
      - c64[3, b].corrcoef() -> c64[3, 3]
      - f32[a, b, c].corrcoef() -> shape-mismatch
