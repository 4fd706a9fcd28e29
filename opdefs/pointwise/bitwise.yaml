# Bitwise and logical ops, with their Python operators.
tags: [pointwise]
uses:
  pointwise/operands: [BITS, computed, pointwise]

helpers: |
  def bitwise(self, other, function, dtypes):
      result = pointwise([self, other], dtypes)
      if result.dtype == torch.bool:
          return computed(result, function, [self, other])
      return computed(
          result, lambda a, b: function(a, b) if is_constant(a) and is_constant(b) else None, [self, other]
      )

ops:
  - each:
      - {name: and, operator: "&"}
      - {name: or, operator: "|"}
      - {name: xor, operator: "^"}
    schema:
      - aten::bitwise_$name.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::bitwise_$name.Scalar(Tensor self, Scalar other) -> Tensor
      - aten::bitwise_$name.Scalar_Tensor(Scalar self, Tensor other) -> Tensor
    python: [torch.bitwise_$name, Tensor.bitwise_$name]
    inplace: true
    out: {Scalar_Tensor: none}
    out_casts: true
    meta: |
      return bitwise(self, other, lambda a, b: a $operator b, BITS)
    examples:
      - bool[a, 1] $operator bool[b] -> bool[a, b]
      - bool[a] $operator 1 -> i64[a]
      - torch.bitwise_$name(bool[a], 1) -> i64[a]
      - (torch.tensor(6) $operator 3).item() == 6 $operator 3 -> True
      - f32[a] $operator bool[a] -> dtype-mismatch

  - each:
      - {name: left, operator: "<<"}
      - {name: right, operator: ">>"}
    schema:
      - aten::bitwise_${name}_shift.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::bitwise_${name}_shift.Tensor_Scalar(Tensor self, Scalar other) -> Tensor
      - aten::bitwise_${name}_shift.Scalar_Tensor(Scalar self, Tensor other) -> Tensor
    python: ["torch.bitwise_${name}_shift", "Tensor.bitwise_${name}_shift"]
    inplace: true
    out: {Scalar_Tensor: none}
    out_casts: true
    meta: |
      return bitwise(self, other, lambda a, b: a $operator b if 0 <= b < 64 else None, INTEGERS)
    examples:
      - u8[a, b] $operator i32[b] -> i32[a, b]
      - torch.bitwise_${name}_shift(1, i32[a]) -> i32[a]
      - f32[a] $operator 1 -> dtype-mismatch

  - each:
      - {name: and, op: bitwise_and}
      - {name: or, op: bitwise_or}
      - {name: xor, op: bitwise_xor}
      - {name: lshift, op: bitwise_left_shift}
      - {name: rshift, op: bitwise_right_shift}
    schema:
      - aten::__${name}__.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::__${name}__.Scalar(Tensor self, Scalar other) -> Tensor
    python: ["Tensor.__${name}__"]
    inplace: ["Tensor.__i${name}__"]
    meta: |
      return aten.$op(self, other)
    examples:
      - i32[a, 1].__${name}__(i64[b]) -> i64[a, b]
      - i32[a, b].__i${name}__(i64[b]) -> i32[a, b]
      - bool[a].__i${name}__(1) -> dtype-mismatch

  # The reflected operators: `1 << x` calls `x.__rlshift__(1)`.
  - each:
      - {name: rand, result: self & other}
      - {name: ror, result: self | other}
      - {name: rxor, result: self ^ other}
      - {name: rlshift, result: "torch.bitwise_left_shift(other, self)"}
      - {name: rrshift, result: "torch.bitwise_right_shift(other, self)"}
    schema: python::__${name}__(Tensor self, Tensor other) -> Tensor
    python: ["Tensor.__${name}__"]
    scalars: true
    meta: |
      return $result
    examples:
      - i32[a].__${name}__(1) -> i32[a]
      - f32[a].__${name}__(1) -> dtype-mismatch

  - schema: aten::bitwise_not(Tensor self) -> Tensor
    python: [torch.bitwise_not, Tensor.bitwise_not, Tensor.__invert__]
    inplace: true
    out: true
    raises: [RuntimeError, TypeError]
    meta: |
      return computed(pointwise([self], BITS), lambda a: a ^ True if self.dtype == torch.bool else ~a, [self])
    examples:
      - ~bool[a, b] -> bool[a, b]
      - (~torch.tensor(True)).item() -> False
      - ~f32[a] -> dtype-mismatch

  - each:
      - {name: logical_and, operator: "&"}
      - {name: logical_or, operator: "|"}
      - {name: logical_xor, operator: "^"}
    schema: aten::$name(Tensor self, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    out_casts: true
    meta: |
      result = pointwise([self, other], BOOL + NUMBERS, result=torch.bool)
      return computed(result, lambda a, b: a $operator b, [self, other])
    examples:
      - torch.$name(f32[a, 1], i64[b]) -> bool[a, b]
      - torch.$name(bool[2], bool[3]) -> shape-mismatch

  - schema: aten::logical_not(Tensor self) -> Tensor
    python: [torch.logical_not, Tensor.logical_not]
    inplace: true
    meta: |
      return computed(pointwise([self], BOOL + NUMBERS, result=torch.bool), lambda a: a ^ True, [self])
    examples:
      - f32[a].logical_not() -> bool[a]
      - f32[a].logical_not_() -> f32[a]
