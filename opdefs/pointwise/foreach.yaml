# The `_foreach` ops apply one op to each tensor of a list. In Python, the in-place ones return that list.
helpers: |
  def each_of(op, tensors, *operands, **options):
      """An operand that is a list has an item for each tensor; any other is shared."""
      require_argument(len(tensors) > 0, "the list of tensors must not be empty")
      columns = [operand if isinstance(operand, list) else [operand] * len(tensors) for operand in operands]
      for column in columns:
          require_argument(len(column) == len(tensors),
                           f"{len(tensors)} tensors cannot be paired with a list of {len(column)}")
      return [op(*row, **options) for row in zip(tensors, *columns)]

  def first_given(*arguments):
      return [argument for argument in arguments if argument is not None][0]

  def each_scaled(op, tensors, first, second, factors):
      if is_tensor(factors):
          require_shape(factors, [len(tensors)], "a tensor of factors")
          require(factors.is_cpu, f"the factors {factors} must be on the CPU", "device-mismatch")
          require_contiguous(factors, "a tensor of factors")
          factors = 1
      return each_of(lambda a, b, c, factor: op(a, b, c, value=factor), tensors, first, second, factors)

ops:
  - each: [abs, acos, asin, atan, ceil, cos, cosh, erf, erfc, exp, expm1, floor, frac, lgamma, log, log10,
           log1p, log2, neg, reciprocal, round, rsqrt, sigmoid, sign, sin, sinh, sqrt, tan, tanh, trunc]
    schema: aten::_foreach_$name(Tensor[] self) -> Tensor[]
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.$name, self)
    examples:
      - torch._foreach_$name([f32[a], f64[2, b]]) -> [f32[a], f64[2, b]];
          other gradients because PyTorch makes one node for the whole list

  - each: [abs, acos, asin, atan, ceil, cos, cosh, erf, erfc, exp, expm1, floor, frac, lgamma, log, log10,
           log1p, log2, neg, reciprocal, round, rsqrt, sigmoid, sign, sin, sinh, sqrt, tan, tanh, trunc, zero]
    schema: python::_foreach_${name}_(Tensor(a!)[] self) -> Any
    python: ["torch._foreach_${name}_"]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.${name}_, self)
    examples:
      - torch._foreach_${name}_([f32[a], f64[2, b]]) -> [f32[a], f64[2, b]]

  # Without `alpha`, Python reads a shared 0-d tensor as a number, so only its kind takes part in promotion.
  - each: [{name: add, list: "Tensor[]"}, {name: add_, list: "Tensor(a!)[]"}]
    schema: python::_foreach_$name.number($list self, Tensor scalar) -> Any
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      require_rank(scalar, 0, "an operand that all tensors share")
      real_kind = float if scalar.is_floating_point() else bool if scalar.dtype in BOOL else int
      kind = complex if scalar.is_complex() else real_kind
      return each_of(aten.$name, self, kind(1))
    examples:
      - torch._foreach_$name([f32[a], f16[()]], f64[()]) -> [f32[a], f16[()]];
          other gradients because PyTorch makes one node for the whole list

  - each:
      - {name: add, space: aten, list: "Tensor[]", result: "Tensor[]", alpha: ", *, Scalar alpha=1",
         passed: ", alpha=alpha"}
      - {name: mul, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: div, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: add_, alpha: ", *, Scalar alpha=1", passed: ", alpha=alpha"}
      - {name: mul_}
      - {name: div_}
    defaults: {space: python, list: "Tensor(a!)[]", result: Any, alpha: "", passed: ""}
    schema: $space::_foreach_$name.Tensor($list self, Tensor other$alpha) -> $result
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      require_rank(other, 0, "an operand that all tensors share")
      return each_of(aten.$name, self, other$passed)
    examples:
      - torch._foreach_$name([f32[a], f16[2, b]], other=f32[()]) -> [f32[a], f16[2, b]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_$name([f32[a]], f32[1]) -> shape-mismatch

  - each:
      - {name: add, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: sub, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: add_}
      - {name: sub_}
    defaults: {space: python, list: "Tensor(a!)[]", result: Any}
    schema:
      - $space::_foreach_$name.List($list self, Tensor[] other, *, Scalar alpha=1) -> $result
      - $space::_foreach_$name.ScalarList($list self, Scalar[] scalars) -> $result
      - $space::_foreach_$name.Scalar($list self, Scalar scalar) -> $result
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(
          aten.$name, self, first_given(other, scalars, scalar), alpha=1 if alpha is None else alpha
      )
    examples:
      - torch._foreach_$name([f32[a], f64[2, b]], [f32[a], f64[b]], alpha=2) -> [f32[a], f64[2, b]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_$name([f32[a], f32[b]], [1, 2.5]) -> [f32[a], f32[b]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_$name([f32[3]], [f32[4]]) -> shape-mismatch
      - torch._foreach_$name([f32[a]], [1, 2]) -> invalid-argument

  - each:
      - {name: mul, op: mul}
      - {name: div, op: div}
      - {name: clamp_min, op: clamp_min}
      - {name: clamp_max, op: clamp_max}
      - {name: maximum, op: clamp_min}
      - {name: minimum, op: clamp_max}
    schema:
      - aten::_foreach_$name.List(Tensor[] self, Tensor[] other) -> Tensor[]
      - aten::_foreach_$name.ScalarList(Tensor[] self, Scalar[] scalars) -> Tensor[]
      - aten::_foreach_$name.Scalar(Tensor[] self, Scalar scalar) -> Tensor[]
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.$op, self, first_given(other, scalars, scalar))
    examples:
      - torch._foreach_$name([f32[a, 1]], [f64[b]]) -> [f64[a, b]];
          other gradients because PyTorch saves all operands
      - torch._foreach_$name([i64[a], f16[b]], 0.5) -> [f32[a], f16[b]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_$name([], 0.5) -> invalid-argument

  - each:
      - {name: mul_, op: mul_}
      - {name: div_, op: div_}
      - {name: clamp_min_, op: clamp_min_}
      - {name: clamp_max_, op: clamp_max_}
      - {name: maximum_, op: clamp_min_}
      - {name: minimum_, op: clamp_max_}
    schema:
      - python::_foreach_$name.List(Tensor(a!)[] self, Tensor[] other) -> Any
      - python::_foreach_$name.ScalarList(Tensor(a!)[] self, Scalar[] scalars) -> Any
      - python::_foreach_$name.Scalar(Tensor(a!)[] self, Scalar scalar) -> Any
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.$op, self, first_given(other, scalars, scalar))
    examples:
      - torch._foreach_$name([f32[a, b]], [f32[b]]) -> [f32[a, b]]
      - torch._foreach_$name([i64[a]], scalar=0.5) -> dtype-mismatch

  - each: [{name: pow, space: aten, list: "Tensor[]", result: "Tensor[]"}, {name: pow_}]
    defaults: {space: python, list: "Tensor(a!)[]", result: Any}
    schema:
      - $space::_foreach_$name.List($list self, Tensor[] exponent) -> $result
      - $space::_foreach_$name.ScalarList($list self, Scalar[] exponent) -> $result
      - $space::_foreach_$name.Scalar($list self, Scalar exponent) -> $result
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.$name, self, exponent)
    examples:
      - torch._foreach_$name([f32[a], f64[b]], 2) -> [f32[a], f64[b]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_$name([f32[2]], [f32[3]]) -> shape-mismatch

  - schema: aten::_foreach_pow.ScalarAndTensor(Scalar self, Tensor[] exponent) -> Tensor[]
    python: [torch._foreach_pow]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(lambda power: aten.pow(self, power), exponent)
    examples:
      - torch._foreach_pow(0.9, [i64[a], f64[()]]) -> [f32[a], f64[()]];
          other gradients because PyTorch makes one node for the whole list

  - each: [{name: lerp, space: aten, list: "Tensor[]", result: "Tensor[]"}, {name: lerp_}]
    defaults: {space: python, list: "Tensor(a!)[]", result: Any}
    schema:
      - $space::_foreach_$name.List($list self, Tensor[] tensors1, Tensor[] weights) -> $result
      - $space::_foreach_$name.ScalarList($list self, Tensor[] tensors1, Scalar[] weight) -> $result
      - $space::_foreach_$name.Scalar($list self, Tensor[] tensors1, Scalar weight) -> $result
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.$name, self, tensors1, first_given(weights, weight))
    examples:
      - torch._foreach_$name([f32[a, b]], [f32[b]], weight=0.1) -> [f32[a, b]]
      - torch._foreach_$name([f32[a, b]], [f32[b]], [f32[a, 1]]) -> [f32[a, b]];
          other gradients because PyTorch saves all operands
      - torch._foreach_$name([f32[a]], [f64[a]], 0.1) -> dtype-mismatch

  - each:
      - {name: addcmul, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: addcdiv, space: aten, list: "Tensor[]", result: "Tensor[]"}
      - {name: addcmul_}
      - {name: addcdiv_}
    defaults: {space: python, list: "Tensor(a!)[]", result: Any}
    schema:
      - $space::_foreach_$name.ScalarList($list self, Tensor[] tensor1, Tensor[] tensor2, Scalar[] scalars)
          -> $result
      - $space::_foreach_$name.Tensor($list self, Tensor[] tensor1, Tensor[] tensor2, Tensor scalars)
          -> $result
      - $space::_foreach_$name.Scalar($list self, Tensor[] tensor1, Tensor[] tensor2, Scalar value=1)
          -> $result
    python: [torch._foreach_$name]
    mixed_devices: true
    composite: true
    meta: |
      return each_scaled(aten.$name, self, tensor1, tensor2, first_given(scalars, value))
    examples:
      - torch._foreach_$name([f32[a, b]], [f32[b]], [f32[a, 1]], value=0.1) -> [f32[a, b]];
          other gradients because PyTorch saves all operands
      - torch._foreach_$name([f32[a]], [f32[a]], [f32[a]], f32[1]) -> [f32[a]];
          other gradients because this overload has no derivative
      - torch._foreach_$name([f32[a]], [f32[a]], [f32[a]], f32[2]) -> shape-mismatch

  - schema: python::_foreach_copy_(Tensor(a!)[] self, Tensor[] src, bool non_blocking=False) -> Any
    python: [torch._foreach_copy_]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.copy_, self, src)
    examples:
      - torch._foreach_copy_([f32[a, b]], [i64[b]]) -> [f32[a, b]];
        other gradients because it is taken as `copy_`, though PyTorch cannot go back through it
      - torch._foreach_copy_([f32[2]], [f32[3]]) -> shape-mismatch

  - schema: aten::_foreach_norm.Scalar(Tensor[] self, Scalar ord=2, ScalarType? dtype=None) -> Tensor[]
    python: [torch._foreach_norm]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.linalg_vector_norm, self, ord, dtype=dtype)
    examples:
      - torch._foreach_norm([f32[a, b], c128[b]]) -> [f32[()], f64[()]];
          other gradients because PyTorch makes one node for the whole list
      - torch._foreach_norm([f32[0]], math.inf) -> shape-mismatch

  - schema: aten::_foreach_max(Tensor[] self) -> Tensor[]
    python: [torch._foreach_max]
    mixed_devices: true
    composite: true
    meta: |
      return each_of(aten.max, self)
    examples:
      - torch._foreach_max([f32[a, b], i64[b]]) -> [f32[()], i64[()]];
          other gradients because PyTorch refuses a list that also holds integers
      - torch._foreach_max([f32[0]]) -> shape-mismatch
