# Mathematical functions of two or three tensors, beyond arithmetic.
tags: [pointwise]
uses:
  pointwise/arithmetic: [power]
  pointwise/operands: [BITS, ORDERED, pointwise, pointwise_with, updated]

helpers: |
  def wide_power(self, exponent):
      dtype = torch.complex128 if result_type(self, exponent).is_complex else torch.float64
      return power(
          *[new_preserving(t, dtype) if is_tensor(t) and t.dtype != dtype else t for t in (self, exponent)]
      )

ops:
  - each:
      - {name: atan2, to_float: "True"}
      - {name: arctan2, to_float: "True"}
      - {name: hypot, saves: {self: [self, result], other: [other, result]}}
      - {name: nextafter, saves: {self: [self, other]}}
      - {name: igamma, saves: [self, other], no_derivative: self}
      - {name: igammac, saves: [self, other], no_derivative: self}
      - {name: logaddexp, dtypes: INEXACT, inplace: false}
      - {name: logaddexp2, inplace: false}
    defaults: {dtypes: FLOATS, to_float: "False"}
    schema: aten::$name(Tensor self, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    out_casts: true
    saves: self, other
    meta: |
      return pointwise([self, other], $dtypes, to_float=$to_float)
    examples:
      - torch.$name(f32[a, 1], f64[b]) -> f64[a, b]
      - torch.$name(f32[2], f32[3]) -> shape-mismatch

  - each: [gcd, lcm]
    schema: aten::$name(Tensor self, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: ["torch.${name}_"]
    out: true
    out_casts: true
    meta: |
      return pointwise([self, other], INTEGERS)
    examples:
      - torch.$name(i32[a, 1], i64[b]) -> i64[a, b]
      - torch.$name(f32[a], i64[a]) -> dtype-mismatch

  - schema:
      - aten::copysign.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::copysign.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.copysign, Tensor.copysign]
    inplace: true
    out: {Tensor: out}
    out_casts: true
    saves: {self: [self, result], other: result}
    meta: |
      return pointwise([self, other], FLOATS, to_float=True)
    examples:
      - torch.copysign(i64[a], -1) -> f32[a]
      - torch.copysign(c64[a], f32[a]) -> dtype-mismatch

  - schema:
      - aten::xlogy.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::xlogy.Scalar_Other(Tensor self, Scalar other) -> Tensor
      - aten::xlogy.Scalar_Self(Scalar self, Tensor other) -> Tensor
    python: [torch.xlogy, Tensor.xlogy]
    inplace: [torch.xlogy_]
    out: {Tensor: OutTensor, Scalar_Other: OutScalar_Other, Scalar_Self: OutScalar_Self}
    out_casts: true
    saves: self, other
    meta: |
      return pointwise([self, other], FLOATS, to_float=True)
    examples:
      - torch.xlogy(2, i64[a, b]) -> f32[a, b]
      - torch.xlogy(f32[2], f32[3]) -> shape-mismatch

  - schema: aten::heaviside(Tensor self, Tensor values) -> Tensor
    python: [torch.heaviside, Tensor.heaviside]
    inplace: true
    out: true
    no_derivative: true
    meta: |
      require_same_dtype(self, values)
      return pointwise([self, values], ORDERED)
    examples:
      - torch.heaviside(i32[a, b], i32[1]) -> i32[a, b]
      - torch.heaviside(f32[a], f64[()]) -> dtype-mismatch

  - schema: aten::ldexp.Tensor(Tensor self, Tensor other) -> Tensor
    python: [torch.ldexp, Tensor.ldexp]
    out: {Tensor: out}
    saves: {self: [other, result], other: result}
    meta: |
      if self.dtype.is_floating_point and other.dtype in BITS:
          require_dtype(other, INTEGERS, "the exponent")
          result = elementwise([self, other], self.dtype)
          return new_preserving(self) if known(result.shape == self.shape) else result
      two = 2.0 if self.dtype in BITS or self.dtype == torch.float32 else self.new_full([], 2)
      return self * torch.pow(two, other)
    examples:
      - torch.ldexp(f16[()], i32[a]) -> f16[a]
      - torch.ldexp(i64[a], i64[a]) -> f32[a]
      - torch.ldexp(c128[()], i32[a]) -> c128[a]
      - torch.ldexp(f32[2], i64[3]) -> shape-mismatch

  - schema: aten::ldexp_(Tensor(a!) self, Tensor other) -> Tensor(a!)
    python: [torch.ldexp_, Tensor.ldexp_]
    saves: {self: [other, result], other: result}
    meta: |
      return updated(self, self.ldexp(other), other)
    examples:
      - f32[a, b].ldexp_(i64[b]) -> f32[a, b]
      - i64[a].ldexp_(i64[a]) -> dtype-mismatch

  - schema:
      - aten::float_power.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor
      - aten::float_power.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor
      - aten::float_power.Scalar(Scalar self, Tensor exponent) -> Tensor
    python: [torch.float_power, Tensor.float_power]
    out: true
    composite: |
      wide = torch.complex128 if result_type(self, exponent).is_complex else torch.float64
      return torch.pow(*[value.to(wide) if is_tensor(value) else value for value in (self, exponent)])
    meta: |
      return wide_power(self, exponent)
    examples:
      - torch.float_power(i32[a], -2) -> f64[a]
      - torch.float_power(1j, f16[a]) -> c128[a]
      - torch.float_power(f32[2], f32[3]) -> shape-mismatch

  - schema:
      - aten::float_power_.Tensor(Tensor(a!) self, Tensor exponent) -> Tensor(a!)
      - aten::float_power_.Scalar(Tensor(a!) self, Scalar exponent) -> Tensor(a!)
    python: [Tensor.float_power_]
    composite: true
    meta: |
      require_dtype(self, (wide_power(self, exponent).dtype,))
      return self.pow_(exponent)
    examples:
      - f64[a].float_power_(2) -> f64[a]
      - f32[a].float_power_(2) -> dtype-mismatch

  - each:
      - {name: complex, first: real, second: imag, dtypes: "(torch.float16, *FULL_FLOATS)",
         saves: {real: real, imag: imag}}
      - {name: polar, first: abs, second: angle, dtypes: FULL_FLOATS, saves: result}
    schema: aten::$name(Tensor $first, Tensor $second) -> Tensor
    python: [torch.$name]
    out: true
    meta: |
      require_dtype($first, $dtypes, "$first")
      require_same_dtype($first, $second)
      return elementwise([$first, $second], $first.dtype.to_complex())
    examples:
      - torch.$name(f64[a, 1], f64[b]) -> c128[a, b]
      - torch.$name(f32[a], f64[a]) -> dtype-mismatch
      - torch.$name(bf16[a], bf16[a]) -> dtype-mismatch

  - schema: aten::lerp.Scalar(Tensor self, Tensor end, Scalar weight) -> Tensor
    python: [torch.lerp, Tensor.lerp]
    inplace: true
    out: true
    out_casts: true
    meta: |
      require_same_dtype(self, end)
      return pointwise_with([self, end], [weight], INEXACT)
    examples:
      - torch.lerp(f32[a, 1], f32[b], 0.5) -> f32[a, b]
      - torch.lerp(f32[a], f64[a], 0.5) -> dtype-mismatch

  - schema: aten::lerp.Tensor(Tensor self, Tensor end, Tensor weight) -> Tensor
    python: [torch.lerp, Tensor.lerp]
    inplace: true
    out: true
    saves: {self: weight, end: weight, weight: [self, end, weight]}
    meta: |
      require_same_dtype(self, end, weight if weight.ndim else None)
      return pointwise([self, end, weight], INEXACT)
    examples:
      - torch.lerp(f32[a], f32[a], f64[()]) -> f32[a]
      - torch.lerp(f32[a], f32[a], f64[a]) -> dtype-mismatch

  - schema:
      - aten::addcmul(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor
      - python::addcmul.value_first(Tensor self, Scalar value, Tensor tensor1, Tensor tensor2) -> Tensor
    python: [torch.addcmul, Tensor.addcmul]
    inplace: true
    out: true
    out_casts: true
    keeps_tensors: [value]
    saves: {tensor1: tensor2, tensor2: tensor1}
    meta: |
      return pointwise_with([self, tensor1, tensor2], [value], NUMBERS + COMPLEX32)
    examples:
      - torch.addcmul(f32[a, 1], f64[b], i64[b], value=2) -> f64[a, b]
      - f32[3].addcmul_(f32[2, 3], f32[3]) -> shape-mismatch

  - schema:
      - aten::addcdiv(Tensor self, Tensor tensor1, Tensor tensor2, *, Scalar value=1) -> Tensor
      - python::addcdiv.value_first(Tensor self, Scalar value, Tensor tensor1, Tensor tensor2) -> Tensor
    python: [torch.addcdiv, Tensor.addcdiv]
    inplace: true
    out: true
    out_casts: true
    keeps_tensors: [value]
    saves: {self: tensor2, tensor1: tensor2, tensor2: [tensor1, tensor2]}
    meta: |
      require(tensor1.dtype not in BITS or tensor2.dtype not in BITS,
              f"one of {tensor1} and {tensor2} must hold floats", "dtype-mismatch")
      return pointwise_with([self, tensor1, tensor2], [value], INEXACT)
    examples:
      - torch.addcdiv(i64[a], i64[a], f32[a]) -> f32[a]
      - torch.addcdiv(f32[a], i64[a], i64[a]) -> dtype-mismatch
