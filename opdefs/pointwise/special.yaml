# torch.special, and the functions of torch that take a parameter and have a twin there.
tags: [pointwise]
uses:
  pointwise/operands: [pointwise, updated]

ops:
  - each:
      - {name: airy_ai, input: x}
      - bessel_j0
      - bessel_j1
      - bessel_y0
      - bessel_y1
      - modified_bessel_i0
      - modified_bessel_i1
      - modified_bessel_k0
      - modified_bessel_k1
      - {name: scaled_modified_bessel_k0, input: x}
      - {name: scaled_modified_bessel_k1, input: x}
      - {name: spherical_bessel_j0, input: x}
      - {name: erfcx, saves: [self, result]}
      - {name: log_ndtr, saves: [self, result]}
      - {name: ndtri, saves: result}
      - {name: digamma, dtypes: FLOATS, saves: self}
      - {name: psi, dtypes: FLOATS, saves: self}
      - {name: gammaln, dtypes: FLOATS, saves: self}
      - {name: entr, dtypes: FLOATS, saves: self}
      - {name: erf, dtypes: FLOATS, saves: self}
      - {name: erfc, dtypes: FLOATS, saves: self}
      - {name: erfinv, dtypes: FLOATS, saves: self}
      - {name: ndtr, dtypes: FLOATS, saves: new_preserving(result)}
      - {name: i0, dtypes: FLOATS, saves: self}
      - {name: i0e, dtypes: FLOATS, saves: [self, result]}
      - {name: i1, dtypes: FLOATS, saves: [self, result]}
      - {name: i1e, dtypes: FLOATS, saves: [self, result]}
      - {name: exp2, dtypes: INEXACT, saves: result}
      - {name: expit, dtypes: INEXACT, saves: result}
      - {name: expm1, dtypes: INEXACT, saves: result}
      - {name: log1p, dtypes: INEXACT, saves: self}
      - {name: sinc, dtypes: INEXACT, saves: self}
    defaults: {dtypes: FULL_FLOATS, input: self}
    schema: aten::special_$name(Tensor $input) -> Tensor
    python: [torch.special.$name]
    out: true
    out_casts: true
    no_gradient: result
    meta: |
      return pointwise([$input], $dtypes, to_float=True)
    examples:
      - torch.special.$name(i64[a, b]) -> f32[a, b]
      - torch.special.$name(c32[a]) -> dtype-mismatch

  - each:
      - chebyshev_polynomial_t
      - chebyshev_polynomial_u
      - chebyshev_polynomial_v
      - chebyshev_polynomial_w
      - shifted_chebyshev_polynomial_t
      - shifted_chebyshev_polynomial_u
      - shifted_chebyshev_polynomial_v
      - shifted_chebyshev_polynomial_w
      - hermite_polynomial_h
      - hermite_polynomial_he
      - laguerre_polynomial_l
      - legendre_polynomial_p
    schema:
      - aten::special_$name(Tensor x, Tensor n) -> Tensor
      - aten::special_$name.x_scalar(Scalar x, Tensor n) -> Tensor
      - aten::special_$name.n_scalar(Tensor x, Scalar n) -> Tensor
    python: [torch.special.$name]
    out: true
    out_casts: true
    no_gradient: result
    meta: |
      return pointwise([x, n], FULL_FLOATS, to_float=True)
    examples:
      - torch.special.$name(f64[a, 1], i64[b]) -> f64[a, b]
      - torch.special.$name(f16[a], 2) -> dtype-mismatch

  - each:
      - {name: xlogy, dtypes: FLOATS}
      - {name: xlog1py, dtypes: FLOATS}
      - {name: zeta, dtypes: FULL_FLOATS, saves: [self, other], no_derivative: self}
    schema:
      - aten::special_$name(Tensor self, Tensor other) -> Tensor
      - aten::special_$name.self_scalar(Scalar self, Tensor other) -> Tensor
      - aten::special_$name.other_scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.special.$name]
    out: true
    out_casts: true
    saves: self, other
    meta: |
      return pointwise([self, other], $dtypes, to_float=True)
    examples:
      - torch.special.$name(2, i64[a]) -> f32[a]
      - torch.special.$name(f32[2], f32[3]) -> shape-mismatch

  - each: [gammainc, gammaincc]
    schema: aten::special_$name(Tensor self, Tensor other) -> Tensor
    python: [torch.special.$name]
    out: true
    out_casts: true
    saves: self, other
    no_derivative: self
    meta: |
      return pointwise([self, other], FLOATS)
    examples:
      - torch.special.$name(f32[a, 1], f32[b]) -> f32[a, b]
      - torch.special.$name(i64[a], i64[a]) -> dtype-mismatch

  - schema: aten::special_round(Tensor self, *, int decimals=0) -> Tensor
    python: [torch.special.round]
    out: true
    meta: |
      return self.round(decimals=decimals)
    examples:
      - torch.special.round(f32[a], decimals=1) -> f32[a]
      - torch.special.round(c64[a]) -> dtype-mismatch

  - each:
      - {name: logit, python: [torch.logit, Tensor.logit], inplace: [torch.logit_]}
      - {name: special_logit, python: [torch.special.logit]}
    schema: aten::$name(Tensor self, float? eps=None) -> Tensor
    out: true
    out_casts: true
    saves: self
    meta: |
      return pointwise([self], FLOATS, to_float=True)
    examples:
      - aten.$name(i64[a], 1e-6) -> f32[a]
      - aten.$name(c64[a]) -> dtype-mismatch

  - each:
      - {name: polygamma, python: [torch.polygamma]}
      - {name: special_polygamma, python: [torch.special.polygamma]}
    schema: aten::$name(int n, Tensor self) -> Tensor
    out: true
    out_casts: true
    saves: self
    meta: |
      require_not_below(n, 0, "the order")
      return pointwise([self], FLOATS, to_float=True)
    examples:
      - aten.$name(2, i64[a]) -> f32[a]
      - aten.$name(-1, f32[a]) -> invalid-argument

  - schema: python::polygamma(Tensor self, int n) -> Tensor
    python: [Tensor.polygamma]
    composite: true
    meta: |
      return torch.polygamma(n, self)
    examples:
      - f16[a].polygamma(1) -> f16[a]

  - schema: aten::polygamma_(Tensor(a!) self, int n) -> Tensor(a!)
    python: [Tensor.polygamma_]
    saves: self
    meta: |
      return updated(self, torch.polygamma(n, self))
    examples:
      - f32[a].polygamma_(1) -> f32[a]
      - i64[a].polygamma_(1) -> dtype-mismatch

  - each:
      - {name: mvlgamma, python: [torch.mvlgamma, Tensor.mvlgamma], inplace: true}
      - {name: special_multigammaln, python: [torch.special.multigammaln]}
    schema: aten::$name(Tensor self, int p) -> Tensor
    out: true
    out_casts: true
    saves: self
    meta: |
      require_dtype(self, REALS)
      require_not_below(p, 1, "p")
      return new_like(self, dtype=float_type(self.dtype))
    examples:
      - aten.$name(i64[a, b], 2) -> f32[a, b]
      - aten.$name(f32[a], 0) -> invalid-argument
