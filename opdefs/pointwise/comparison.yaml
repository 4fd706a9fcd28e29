# Comparisons, and tests of each element.
tags: [pointwise]
uses:
  pointwise/operands: [ORDERED, computed, pointwise, with_operation]

helpers: |
  def require_tolerances(self, other, rtol, atol):
      require_same_dtype(self, other)
      require_not_below(rtol, 0, "rtol")
      require_not_below(atol, 0, "atol")

ops:
  - each:
      - {name: eq, operator: "==", dtypes: ALL_DTYPES, python: [torch.eq, Tensor.eq, Tensor.__eq__]}
      - {name: ne, operator: "!=", dtypes: ALL_DTYPES, python: [torch.ne, Tensor.ne, Tensor.__ne__]}
      - {name: lt, operator: "<", python: [torch.lt, Tensor.lt, Tensor.__lt__]}
      - {name: le, operator: "<=", python: [torch.le, Tensor.le, Tensor.__le__]}
      - {name: gt, operator: ">", python: [torch.gt, Tensor.gt, Tensor.__gt__]}
      - {name: ge, operator: ">=", python: [torch.ge, Tensor.ge, Tensor.__ge__]}
      - {name: not_equal, operator: "!=", dtypes: ALL_DTYPES}
      - {name: less, operator: "<"}
      - {name: less_equal, operator: "<="}
      - {name: greater, operator: ">"}
      - {name: greater_equal, operator: ">="}
    defaults: {dtypes: ORDERED}
    schema:
      - aten::$name.Tensor(Tensor self, Tensor other) -> Tensor
      - aten::$name.Scalar(Tensor self, Scalar other) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    out_casts: true
    meta: |
      result = pointwise([self, other], $dtypes, result=torch.bool)
      computed(result, lambda a, b: a $operator b, [self, other], result_type(self, other))
      return with_operation(result, self, "$operator", other)
    examples:
      - f32[a, 1] $operator i64[b] -> bool[a, b]
      - f32[a].${name}_(0) -> f32[a]
      - torch.$name(torch.tensor(2), 2.5).item() == (2 $operator 2.5) -> True
      - torch.$name(f32[2], f32[3]) -> shape-mismatch

  - each:
      - {name: isnan, test: a != a}
      - {name: isinf, test: abs(a) == inf}
      - {name: isfinite, test: abs(a) < inf}
      - {name: isreal, test: "True"}
      - {name: isposinf, test: a == inf, dtypes: ORDERED, out: true}
      - {name: isneginf, test: a == -inf, dtypes: ORDERED, out: true}
      - {name: signbit, test: "math.copysign(1, a) < 0", dtypes: ORDERED, out: true}
    defaults: {dtypes: ALL_DTYPES}
    schema: aten::$name(Tensor self) -> Tensor
    python: [torch.$name, Tensor.$name]
    meta: |
      return computed(pointwise([self], $dtypes, result=torch.bool), lambda a: $test, [self], torch.float64)
    examples:
      - f16[a, b].$name() -> bool[a, b]

  - schema: aten::isclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08,
      bool equal_nan=False) -> Tensor
    python: [torch.isclose, Tensor.isclose]
    meta: |
      require_tolerances(self, other, rtol, atol)
      return pointwise([self, other], result=torch.bool)
    examples:
      - torch.isclose(f32[a, 1], f32[b]) -> bool[a, b]
      - torch.isclose(f32[a], f64[a]) -> dtype-mismatch
      - torch.isclose(f32[a], f32[a], rtol=-1.0) -> invalid-argument

  - schema: aten::allclose(Tensor self, Tensor other, float rtol=1e-05, float atol=1e-08,
      bool equal_nan=False) -> bool
    tags: []
    python: [torch.allclose, Tensor.allclose]
    untraceable: |
      refuse("its result is a real bool",
             instead=f"torch.isclose(<self>, <other>, {rtol}, {atol}, {equal_nan}).all()")
    meta: |
      require_tolerances(self, other, rtol, atol)
      same = known_values(self == other)
      return True if same is not None and known(all(same)) else new_dynamic_number(torch.bool)
    examples:
      - torch.allclose(torch.ones(2), torch.ones(3, 2)) -> True
      - torch.allclose(f32[2], f32[3]) -> shape-mismatch

  - schema: aten::equal(Tensor self, Tensor other) -> bool
    tags: []
    python: [torch.equal, Tensor.equal]
    untraceable: refuse("its result is a real bool", instead="(<self> == <other>).all()")
    meta: |
      if self.ndim != other.ndim or known(self.shape != other.shape):
          return False
      require_kernel(result_type(self, other), self.device, BOOL + NUMBERS, "the operands", on_gpu=COMPLEX32)
      same = known_values(self == other) if known(self.shape == other.shape) else None
      return new_dynamic_number(torch.bool) if same is None else all(same)
    examples:
      - torch.equal(f32[2], f32[3]) -> False
      - torch.equal(torch.arange(3), torch.tensor([0, 1, 2])) -> True
