# Before PyTorch 1.5 a factor stood before the tensor that it scales. Python still takes those calls.
ops:
  - each: [add, sub]
    schema: python::$name.factor_first(Tensor self, Scalar alpha, Tensor other) -> Tensor
    python: [torch.$name, Tensor.$name]
    tags: [pointwise]
    composite: true
    meta: |
      return self.$name(other, alpha=alpha)
    examples:
      - f32[a].$name(2, f32[b, a]) -> f32[b, a]
      - torch.$name(f32[2], 2, f32[3]) -> shape-mismatch

  - each: [add_, sub_]
    schema: python::$name.factor_first(Tensor(a!) self, Scalar alpha, Tensor other) -> Tensor(a!)
    python: [Tensor.$name]
    tags: [pointwise]
    composite: true
    meta: |
      return self.$name(other, alpha=alpha)
    examples:
      - f32[b, a].$name(2, f32[a]) -> f32[b, a]
      - i64[a].$name(0.5, i64[a]) -> dtype-mismatch

  - each: [addcmul, addcdiv]
    schema: python::$name.factor_first(Tensor self, Scalar value, Tensor tensor1, Tensor tensor2) -> Tensor
    python: [torch.$name, Tensor.$name]
    tags: [pointwise]
    composite: true
    meta: |
      return self.$name(tensor1, tensor2, value=value)
    examples:
      - torch.$name(f32[a], 2, f32[b, 1], f32[a]) -> f32[b, a]
      - f32[2].$name(2, f32[3], f32[3]) -> shape-mismatch

  - each: [addcmul_, addcdiv_]
    schema: python::$name.factor_first(Tensor(a!) self, Scalar value, Tensor tensor1,
      Tensor tensor2) -> Tensor(a!)
    python: [Tensor.$name]
    tags: [pointwise]
    composite: true
    meta: |
      return self.$name(tensor1, tensor2, value=value)
    examples:
      - f32[b, a].$name(2, f32[b, 1], f32[a]) -> f32[b, a]
      - f32[2].$name(2, f32[3], f32[3]) -> shape-mismatch

  - each:
      - {name: addmm, operands: "f32[m, k], f32[k, n]", result: "f32[m, n]"}
      - {name: addbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[m, n]"}
      - {name: baddbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[b, m, n]"}
      - {name: addmv, operands: "f32[m, k], f32[k]", result: "f32[m]"}
      - {name: addr, operands: "f32[m], f32[n]", result: "f32[m, n]"}
    schema:
      - python::$name.function_factors_first(Scalar beta, Tensor self, Scalar alpha, Tensor left,
          Tensor right) -> Tensor
      - python::$name.function_beta_first(Scalar beta, Tensor self, Tensor left, Tensor right) -> Tensor
    python: ["torch.$name"]
    composite: true
    meta: |
      return self.$name(left, right, beta=beta, alpha=1 if alpha is None else alpha)
    examples:
      - torch.$name(1, $result, -2, $operands) -> $result
      - torch.$name(1, $result, $operands) -> $result
      - torch.$name(1, f32[1, 1, 1, 2], $operands) -> shape-mismatch

  - each:
      - {name: addmm, operands: "f32[m, k], f32[k, n]", result: "f32[m, n]"}
      - {name: addbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[m, n]"}
      - {name: baddbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[b, m, n]"}
      - {name: addmv, operands: "f32[m, k], f32[k]", result: "f32[m]"}
      - {name: addr, operands: "f32[m], f32[n]", result: "f32[m, n]"}
    schema:
      - python::$name.method_factors_first(Tensor self, Scalar beta, Scalar alpha, Tensor left,
          Tensor right) -> Tensor
      - python::$name.method_beta_first(Tensor self, Scalar beta, Tensor left, Tensor right) -> Tensor
    python: ["Tensor.$name"]
    composite: true
    meta: |
      return self.$name(left, right, beta=beta, alpha=1 if alpha is None else alpha)
    examples:
      - $result.$name(1, -2, $operands) -> $result
      - $result.$name(1, $operands) -> $result
      - f32[1, 1, 1, 2].$name(1, $operands) -> shape-mismatch

  - each:
      - {name: addmm, operands: "f32[m, k], f32[k, n]", result: "f32[m, n]"}
      - {name: addbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[m, n]"}
      - {name: baddbmm, operands: "f32[b, m, k], f32[b, k, n]", result: "f32[b, m, n]",
         mark: "; stricter in overlapping-write because the kernel sums into shared elements"}
      - {name: addmv, operands: "f32[m, k], f32[k]", result: "f32[m]",
         mark: "; stricter in overlapping-write because the kernel sums into shared elements"}
      - {name: addr, operands: "f32[m], f32[n]", result: "f32[m, n]"}
    defaults: {mark: ""}
    schema:
      - python::${name}_.method_factors_first(Tensor(a!) self, Scalar beta, Scalar alpha, Tensor left,
          Tensor right) -> Tensor(a!)
      - python::${name}_.method_beta_first(Tensor(a!) self, Scalar beta, Tensor left,
          Tensor right) -> Tensor(a!)
    python: ["Tensor.${name}_"]
    composite: true
    meta: |
      return self.${name}_(left, right, beta=beta, alpha=1 if alpha is None else alpha)
    examples:
      - $result.${name}_(1, -2, $operands) -> $result$mark
      - $result.${name}_(1, $operands) -> $result$mark
      - f32[1, 1, 1, 2].${name}_(1, $operands) -> shape-mismatch
