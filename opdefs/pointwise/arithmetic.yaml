# Sums, products, quotients and powers, with their Python operators.
tags: [pointwise]
uses:
  pointwise/operands: [BITS, computed, pointwise, uniform_value, updated, with_monotonic_range,
    with_operation]

helpers: |
  def require_factor(factor, dtype, what):
      """A number that scales an operand must not be of a higher kind than the result."""
      kind = result_type(factor)
      require(kind != torch.bool or dtype == torch.bool,
              f"{what} cannot be a bool for a {dtype} result", "dtype-mismatch")
      require(kind.is_integer or can_cast(kind, dtype),
              f"{what} cannot be {factor} for a {dtype} result", "dtype-mismatch")
      require_fits(factor, dtype, what)

  def sum_with_alpha(self, other, alpha, sign):
      result = pointwise([self, other])
      if isinstance(alpha, int) and not isinstance(alpha, bool) and known(alpha == 1):
          factor = sign
      else:
          require_factor(alpha, result.dtype, "alpha")
          if not result.dtype.is_integer or is_tensor(alpha):
              return result
          factor = sign * alpha
      if result.dtype == torch.bool:
          return computed(result, lambda a, b: a | b, [self, other])
      with_linear(result, (1, self), (factor, other))
      if not result.ndim and result.dtype.is_integer and isinstance(other, int):
          with_operation(result, self, "+", factor * other)
      return result if known_values(result) else computed(result, lambda a, b: a + factor * b, [self, other])

  def difference(self, other, alpha):
      for operand in (self, other):
          require(result_type(operand) != torch.bool,
                  f"cannot subtract with the bool operand {operand}: "
                  "use `~` to invert a mask, or `^` to compare two", "dtype-mismatch")
      return sum_with_alpha(self, other, alpha, -1)

  def require_nonzero_divisor(divisor, result):
      if result.dtype.is_integer:
          values = (known_values(divisor) or value_range(divisor) or []) if is_tensor(divisor) else [divisor]
          for value in values:
              require_argument(result.numel() == 0 or value != 0,
                               f"integer division by zero: the divisor is {divisor}")

  def integer_division(self, other, function):
      """The result of a rounded quotient or a remainder; `function` computes it on integers."""
      result = pointwise([self, other], REALS)
      require_nonzero_divisor(other, result)
      return computed(result, function, [self, other]) if result.dtype.is_integer else result

  def truncated_quotient(a, b):
      return max(a, 0) // b - max(-a, 0) // b if known(b > 0) else None

  def quotient(self, other, rounding_mode=None):
      if rounding_mode is None:
          result = pointwise([self, other], INEXACT, to_float=True, on_gpu=COMPLEX32)
          return computed(result, lambda a, b: a / b if b else None, [self, other])
      require_choice(rounding_mode, (None, "floor", "trunc"), "rounding_mode")
      divide = truncated_quotient if rounding_mode == "trunc" else lambda a, b: a // b
      result = integer_division(self, other, divide)
      divisor = uniform_value(other)
      if divisor is not None and known(divisor > 0):
          with_monotonic_range(result, lambda a: divide(a, divisor), self)
      return result

  def small_power(base, exponent):
      if isinstance(base, float):
          is_tame = is_constant(base) and is_constant(exponent) and 1 <= base <= 16 and abs(exponent) <= 16
          return base * base if exponent == 2 else base**exponent if is_tame else None
      highest = 64 if is_constant(base) else 4
      return base**exponent if is_constant(exponent) and 0 <= exponent <= highest else None

  def power(self, exponent):
      dtype = result_type(self, exponent)
      if not is_tensor(exponent):
          if self.dtype in BITS and isinstance(exponent, int):
              require_argument(exponent >= 0,
                               f"the integers of {self} cannot be raised to the negative power {exponent}")
          if is_constant(exponent) and exponent in (0, 1):  # a fill or a copy, which every dtype has
              return computed(new_preserving(self, dtype), small_power, [self, exponent])
          if dtype.is_integer or dtype in HALVES:
              require_fits(exponent, dtype, "the exponent")
      result = pointwise([self, exponent], NUMBERS, on_gpu=COMPLEX32)
      if not is_tensor(exponent):  # unlike the number in `x * 2`, it has no say in the strides
          result = elementwise([self], dtype, dtype)
      return computed(result if is_tensor(self) else new_like(result), small_power, [self, exponent])

ops:
  - schema:
      - aten::add.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
      - aten::add.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
      - python::add.alpha_first(Tensor self, Scalar alpha, Tensor other) -> Tensor
    python: [torch.add, Tensor.add, Tensor.__add__, Tensor.__radd__]
    inplace: [Tensor.__iadd__]
    out: {Tensor: out, Scalar: none}
    out_casts: true
    scalars: true
    keeps_tensors: [alpha]
    passes_gradient: not_broadcast(result, self, other)
    meta: |
      return sum_with_alpha(self, other, alpha, 1)
    examples:
      - f32[a, 1] + i64[b] -> f32[a, b]
      - f32[a] + f32[b] -> f32[a] if a == b
      - f16[a] + f64[()] -> f16[a]
      - 1.5 + i32[a] -> f32[a]
      - (f32[a, b].t() + 1).stride() -> (1, b)
      - (torch.arange(n) + 2)[-1].item() -> n + 1
      - f32[2, 3] + f32[2] -> shape-mismatch
      - f32[3].add_(f32[2, 3]) -> shape-mismatch
      - i64[a].add_(0.5) -> dtype-mismatch
      - torch.add(i64[a], 1, alpha=0.5) -> dtype-mismatch
      - f32[1].expand(3).add_(1) -> overlapping-write

  - each:
      - {name: sub, python: [torch.sub, Tensor.sub, Tensor.__sub__], inplace: [Tensor.__isub__]}
      - subtract
    schema:
      - aten::$name.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
      - aten::$name.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: {Tensor: out, Scalar: none}
    out_casts: true
    scalars: true
    keeps_tensors: [alpha]
    meta: |
      return difference(self, other, alpha)
    examples:
      - torch.$name(u8[a, 1], i8[b]) -> i16[a, b]
      - torch.$name(f32[a], bool[a]) -> dtype-mismatch

  - schema:
      - aten::rsub.Tensor(Tensor self, Tensor other, *, Scalar alpha=1) -> Tensor
      - aten::rsub.Scalar(Tensor self, Scalar other, Scalar alpha=1) -> Tensor
    python: [torch.rsub, Tensor.__rsub__]
    meta: |
      return difference(other, self, alpha)
    examples:
      - 1.0 - i64[a] -> f32[a]
      - (10 - torch.tensor(3)).item() -> 7
      - 1 - bool[a] -> dtype-mismatch

  - each:
      - {name: mul, python: [torch.mul, Tensor.mul, Tensor.__mul__, Tensor.__rmul__],
         inplace: [Tensor.__imul__]}
      - multiply
    schema:
      - aten::$name.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::$name.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: {Tensor: out, Scalar: none}
    out_casts: true
    scalars: true
    saves: {self: other, other: self}
    backward_temporaries: before_summing(result, self, other)
    meta: |
      result = pointwise([self, other])
      if result.dtype == torch.bool:
          return computed(result, lambda a, b: a & b, [self, other])
      if result.dtype.is_integer:
          with_linear(result, (uniform_value(other), self))
          with_linear(result, (uniform_value(self), other))
      elif not is_tensor(other):
          with_linear(result, (other, self))
      return result if known_values(result) else computed(result, lambda a, b: a * b, [self, other])
    examples:
      - torch.$name(bool[a, b], bf16[b]) -> bf16[a, b]
      - torch.$name(f64[a], 1j) -> c128[a]
      - torch.arange(n).$name(3)[-1].item() -> 3 * n - 3
      - torch.$name(f32[2], f32[3]) -> shape-mismatch

  - each:
      - name: div
        python: [torch.div, Tensor.div, Tensor.__truediv__, Tensor.__div__]
        inplace: [Tensor.__itruediv__, Tensor.__idiv__]
      - divide
    schema:
      - aten::$name.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::$name.Tensor_mode(Tensor self, Tensor other, *, str? rounding_mode) -> Tensor
      - aten::$name.Scalar(Tensor self, Scalar other) -> Tensor
      - aten::$name.Scalar_mode(Tensor self, Scalar other, *, str? rounding_mode) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: {Tensor: out, Tensor_mode: out_mode, Scalar: none, Scalar_mode: none}
    out_casts: true
    scalars: true
    saves: {self: other, other: [self, other]}
    backward_temporaries: before_summing(result, other), [result] * 2 if is_tensor(other) and
      other.requires_grad else None
    meta: |
      return quotient(self, other, rounding_mode)
    examples:
      - torch.$name(i64[a], i64[a]) -> f32[a]
      - torch.$name(i32[a], 2, rounding_mode="floor") -> i32[a]
      - torch.$name(torch.tensor(-7), 2, rounding_mode="trunc").item() -> -3
      - i64[a].${name}_(2) -> dtype-mismatch
      - torch.$name(f32[a], 2, rounding_mode="up") -> invalid-argument

  - schema:
      - aten::true_divide.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::true_divide.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.true_divide, Tensor.true_divide]
    inplace: true
    out: {Tensor: out, Scalar: none}
    out_casts: true
    scalars: true
    saves: {self: other, other: [self, other]}
    meta: |
      return quotient(self, other)
    examples:
      - torch.true_divide(bool[a], 2) -> f32[a]
      - torch.true_divide(f32[2], f32[3]) -> shape-mismatch

  - schema:
      - aten::floor_divide(Tensor self, Tensor other) -> Tensor
      - aten::floor_divide.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.floor_divide, Tensor.floor_divide, Tensor.__floordiv__]
    out: {Scalar: none}
    out_casts: true
    scalars: true
    no_derivative: true
    meta: |
      return quotient(self, other, "floor")
    examples:
      - i32[a] // 2 -> i32[a]
      - (torch.tensor([n, 7]) // 2).tolist() -> (n // 2, 3)
      - i64[a] // 0 -> invalid-argument
      - c64[a] // 2 -> dtype-mismatch

  - schema:
      - aten::floor_divide_.Tensor(Tensor(a!) self, Tensor other) -> Tensor(a!)
      - aten::floor_divide_.Scalar(Tensor(a!) self, Scalar other) -> Tensor(a!)
    python: [Tensor.floor_divide_, Tensor.__ifloordiv__]
    scalars: true
    no_derivative: true
    meta: |
      return updated(self, quotient(self, other, "floor"), other)
    examples:
      - i32[a, b].floor_divide_(i64[b]) -> i32[a, b]
      - i32[a].floor_divide_(0.5) -> dtype-mismatch

  - schema:
      - aten::remainder.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::remainder.Scalar(Tensor self, Scalar other) -> Tensor
      - aten::remainder.Scalar_Tensor(Scalar self, Tensor other) -> Tensor
    python: [torch.remainder, Tensor.remainder, Tensor.__mod__]
    inplace: [Tensor.__imod__]
    out: {Scalar_Tensor: none}
    out_casts: true
    saves: {other: [self, other]}
    no_derivative: None if is_tensor(self) else other
    meta: |
      return integer_division(self, other, lambda a, b: a % b)
    examples:
      - i64[a] % 2.5 -> f32[a]
      - (torch.tensor(-7) % 4).item() -> 1
      - i64[a] % 0 -> invalid-argument

  - schema:
      - aten::fmod.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::fmod.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.fmod, Tensor.fmod]
    inplace: true
    out: true
    out_casts: true
    saves: {other: [self, other]}
    meta: |
      return integer_division(self, other, lambda a, b: max(a, 0) % abs(b) - max(-a, 0) % abs(b))
    examples:
      - torch.fmod(torch.tensor(-7), 4).item() -> -3
      - torch.fmod(bool[a], bool[a]) -> dtype-mismatch

  - schema:
      - aten::pow.Tensor_Tensor(Tensor self, Tensor exponent) -> Tensor
      - aten::pow.Tensor_Scalar(Tensor self, Scalar exponent) -> Tensor
      - aten::pow.Scalar(Scalar self, Tensor exponent) -> Tensor
    python: [torch.pow, Tensor.pow, Tensor.__pow__]
    out: true
    out_casts: true
    saves: self, exponent, result if is_tensor(exponent) else None
    backward_temporaries: result, result
    meta: |
      return power(self, exponent)
    examples:
      - i64[a] ** 0.5 -> f32[a]
      - torch.pow(2, f32[a, b].t()).stride() -> (a, 1)
      - (f32[1, 4, 3, 1].permute(3, 2, 1, 0) ** 2).stride() -> (12, 1, 3, 3)
      - (torch.tensor(3) ** 2).item() -> 9
      - i64[a] ** -1 -> invalid-argument
      - bool[a] ** bool[a] -> dtype-mismatch

  - schema:
      - aten::pow_.Tensor(Tensor(a!) self, Tensor exponent) -> Tensor(a!)
      - aten::pow_.Scalar(Tensor(a!) self, Scalar exponent) -> Tensor(a!)
    python: [Tensor.pow_, Tensor.__ipow__]
    saves: self, exponent, result if is_tensor(exponent) else None
    meta: |
      return updated(self, power(self, exponent), exponent)
    examples:
      - f32[a, b].pow_(i64[b]) -> f32[a, b]
      - i64[a].pow_(0.5) -> dtype-mismatch

  # The reflected operators: `2 / x` calls `x.__rtruediv__(2)`.
  - each:
      - {name: rtruediv, result: self.reciprocal() * other, example: "2 / i64[a] -> f32[a]"}
      - {name: rdiv, result: self.reciprocal() * other, example: "f16[a].__rdiv__(f32[a]) -> f32[a]"}
      - {name: rfloordiv, result: "torch.floor_divide(other, self)", example: "7 // i32[a] -> i32[a]"}
      - {name: rmod, result: "torch.remainder(other, self)", example: "2.5 % i32[a] -> f32[a]"}
      - {name: rpow, result: "torch.pow(other, self)", example: "2 ** bool[a] -> i64[a]"}
    schema: python::__${name}__(Tensor self, Tensor other) -> Tensor
    python: ["Tensor.__${name}__"]
    scalars: true
    composite: true
    meta: |
      return $result
    examples:
      - $example
      - f32[2].__${name}__(f32[3]) -> shape-mismatch
