# Mathematical functions of one tensor.
tags: [pointwise]
uses:
  pointwise/arithmetic: [power]
  pointwise/operands: [ORDERED, computed, pointwise, updated]

helpers: |
  def magnitude(self):
      result = pointwise([self], NUMBERS + COMPLEX32, result=self.dtype.to_real(), on_gpu=BOOL)
      return computed(result, abs, [self])

ops:
  # These turn integers and bools into floats.
  - each:
      - sin
      - cos
      - {name: tan, saves: result}
      - sinh
      - cosh
      - {name: tanh, saves: result}
      - asin
      - acos
      - atan
      - {name: asinh, saves: self, no_derivative: self if in_place else None}
      - {name: acosh, saves: self, no_derivative: self if in_place else None}
      - {name: atanh, saves: self, no_derivative: self if in_place else None}
      - arcsin
      - arccos
      - arctan
      - {name: arcsinh, saves: self, no_derivative: self if in_place else None}
      - {name: arccosh, saves: self, no_derivative: self if in_place else None}
      - {name: arctanh, saves: self, no_derivative: self if in_place else None}
      - {name: rsqrt, saves: result, backward_temporaries: [self, self]}
      - {name: sigmoid, saves: result}
      - {name: exp2, on_gpu: (), saves: result}
      - {name: expm1, on_gpu: (), saves: result}
      - {name: log10, on_gpu: ()}
      - {name: log1p, on_gpu: (), backward_temporaries: self}
      - {name: sinc, on_gpu: ()}
      - {name: erf, dtypes: FLOATS, on_gpu: (), backward_temporaries: "[self] * 4"}
      - {name: erfc, dtypes: FLOATS, on_gpu: ()}
      - {name: i0, dtypes: FLOATS, on_gpu: ()}
      - {name: deg2rad, dtypes: FLOATS, on_gpu: (), saves: []}
      - {name: rad2deg, dtypes: FLOATS, on_gpu: (), saves: []}
      - {name: erfinv, dtypes: FLOATS, on_gpu: (), inplace: true}
      - {name: digamma, dtypes: FLOATS, on_gpu: (), inplace: true}
      - {name: lgamma, dtypes: FLOATS, on_gpu: (), inplace: true}
    defaults: {dtypes: INEXACT, on_gpu: COMPLEX32}
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    out_casts: true
    saves: self
    meta: |
      return pointwise([self], $dtypes, to_float=True, on_gpu=$on_gpu)
    examples:
      - torch.$name(bf16[a, b]) -> bf16[a, b]
      - i64[a].$name() -> f32[a]
      - i64[a].${name}_() -> dtype-mismatch

  # So do these, which are computed since they size networks. The last three may be off in a last bit.
  - each:
      - {name: sqrt, value: math.sqrt(a) if a >= 0 else None, on_gpu: COMPLEX32, backward_temporaries: self}
      - {name: reciprocal, value: 1 / a if a else None, on_gpu: (), backward_temporaries: [self, self]}
      - {name: exp, value: math.exp(a) if a < 80 else None, on_gpu: COMPLEX32, one: 2}
      - {name: log, value: math.log(a) if a > 0 else None, on_gpu: COMPLEX32, saves: self, one: 0}
      - {name: log2, value: math.log2(a) if a > 0 else None, on_gpu: (), saves: self, one: 0}
    defaults: {saves: result, one: 1}
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    out_casts: true
    meta: |
      return computed(pointwise([self], INEXACT, to_float=True, on_gpu=$on_gpu), lambda a: $value, [self])
    examples:
      - torch.$name(i32[a, b]) -> f32[a, b]
      - int(torch.tensor(1).$name()) -> $one
      - i64[a].${name}_() -> dtype-mismatch

  - each:
      - {name: neg, python: [torch.neg, Tensor.neg, Tensor.__neg__]}
      - negative
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    meta: |
      require(self.dtype != torch.bool, f"cannot negate {self}: use `~` to invert a mask", "dtype-mismatch")
      return computed(with_linear(pointwise([self]), (-1, self)), lambda a: -a, [self])
    examples:
      - torch.arange(n).$name()[-1].item() -> 1 - n
      - bool[a].$name() -> dtype-mismatch

  - schema: aten::positive(Tensor(a) self) -> Tensor(a)
    python: [torch.positive, Tensor.positive, Tensor.__pos__]
    meta: |
      require_dtype(self, NUMBERS + COMPLEX32)
      return self
    examples:
      - (+(x := f32[a])).is_alias_of(x) -> True
      - +bool[a] -> dtype-mismatch

  - each:
      - {name: abs, python: [torch.abs, Tensor.abs, Tensor.__abs__]}
      - absolute
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    saves: self
    backward_temporaries: self
    meta: |
      return magnitude(self)
    examples:
      - c64[a, b].$name() -> f32[a, b]
      - torch.tensor(-3).$name().item() -> 3
      - bool[a].$name() -> dtype-mismatch

  - each:
      - {name: abs_, python: [torch.abs_, Tensor.abs_]}
      - absolute_
    schema: aten::$name(Tensor(a!) self) -> Tensor(a!)
    python: [Tensor.$name]
    saves: self
    meta: |
      require(not self.dtype.is_complex,
              f"the magnitudes of {self} are real and cannot be taken in place", "dtype-mismatch")
      return updated(self, magnitude(self))
    examples:
      - i32[a].$name() -> i32[a]
      - c64[a].$name() -> dtype-mismatch

  - each:
      - {name: floor, function: math.floor}
      - {name: ceil, function: math.ceil}
      - {name: trunc, function: math.trunc}
      - {name: fix, function: math.trunc}
      - {name: round, function: round}
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    meta: |
      result = pointwise([self], REALS)
      if self.dtype.is_integer:
          return with_values_of(result, self)
      return computed(result, lambda a: $function(a) if math.isfinite(a) else a, [self])
    examples:
      - i32[a].$name() -> i32[a]
      - int(torch.tensor(2.5).$name()) == $function(2.5) -> True
      - c64[a].$name() -> dtype-mismatch

  - schema: aten::round.decimals(Tensor self, *, int decimals) -> Tensor
    python: [torch.round, Tensor.round]
    inplace: [torch.round_]
    out: true
    meta: |
      return pointwise([self], FLOATS)
    examples:
      - f32[a].round(decimals=2) -> f32[a]
      - i64[a].round(decimals=2) -> dtype-mismatch

  - each:
      - {name: sign, dtypes: ORDERED}
      - {name: sgn, dtypes: ALL_DTYPES, saves: [self, result]}
      - {name: frac, dtypes: FLOATS, inplace: [torch.frac_]}
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    untraceable:
      backward: |
        if "$name" == "sgn" and not self.is_complex():
            needs_plain(self.shape, instead="<self>.sign()")
    meta: |
      return pointwise([self], $dtypes)
    examples:
      - f16[a, b].$name() -> f16[a, b]

  - schema: aten::square(Tensor self) -> Tensor
    python: [torch.square, Tensor.square]
    inplace: [torch.square_]
    out: true
    out_casts: true
    saves: self
    backward_temporaries: self, self
    meta: |
      return power(self, 2)
    examples:
      - bool[a].square() -> i64[a]
      - bool[a].square_() -> dtype-mismatch

  - schema: aten::angle(Tensor self) -> Tensor
    python: [torch.angle, Tensor.angle]
    saves: self
    meta: |
      result = pointwise([self], INEXACT, to_float=True, on_gpu=COMPLEX32)
      return new_like(self, dtype=self.dtype.to_real()) if self.dtype.is_complex else result
    examples:
      - c128[a].angle() -> f64[a]
      - c64[a, b].t().angle().stride() -> (a, 1)
      - i64[a].angle() -> f32[a]

  - schema: aten::conj_physical(Tensor self) -> Tensor
    python: [torch.conj_physical, Tensor.conj_physical]
    may_alias: true
    meta: |
      return aten._conj_physical(self) if self.dtype.is_complex else self
    examples:
      - c64[a, b].conj_physical() -> c64[a, b]
      - (x := f32[a]).conj_physical().is_alias_of(x) -> True

  - schema: aten::_conj_physical(Tensor self) -> Tensor
    meta: |
      return new_preserving(self)
    examples:
      - aten._conj_physical(c64[a, b].t()).stride() -> (1, b)

  - schema: aten::conj_physical.out(Tensor self, *, Tensor(a!) out) -> Tensor(a!)
    python: [torch.conj_physical]
    meta: |
      out_form(out, pointwise([self]), [self], apart=False, casts=False)
      return out
    examples:
      - torch.conj_physical(c64[a], out=c64[0]) -> c64[a];
          other gradients because PyTorch refuses them only in the backward pass
      - torch.conj_physical(c64[a], out=f32[a]) -> dtype-mismatch

  - schema: aten::conj_physical_(Tensor(a!) self) -> Tensor(a!)
    python: [torch.conj_physical_, Tensor.conj_physical_]
    meta: |
      return updated(self, self) if self.dtype.is_complex else self
    examples:
      - c64[a].conj_physical_() -> c64[a]
      - c64[1].expand(3).conj_physical_() -> overlapping-write

  - schema: aten::nan_to_num(Tensor self, float? nan=None, float? posinf=None, float? neginf=None) -> Tensor
    python: [torch.nan_to_num, Tensor.nan_to_num]
    inplace: [torch.nan_to_num_]
    out: true
    saves: self
    meta: |
      require_dtype(self, BOOL + NUMBERS)
      return new_preserving(self)
    examples:
      - f32[a, b].nan_to_num(posinf=1.0) -> f32[a, b]

  - schema: aten::frexp.Tensor(Tensor self) -> (Tensor mantissa, Tensor exponent)
    python: [torch.frexp, Tensor.frexp]
    out: true
    saves: result[1]
    meta: |
      require_dtype(self, FLOATS)
      return new_preserving(self), new_preserving(self, torch.int32)
    examples:
      - torch.frexp(f16[a, b]) -> (f16[a, b], i32[a, b])
      - torch.frexp(i64[a]) -> dtype-mismatch
