# Products of matrices and vectors. Their results are contiguous whatever the operands' strides.
uses:
  linalg/product_parts: [as_rows, product_in_parts]
  pointwise/operands: [updated]

helpers: |
  def require_factors(left, right):
      """The last dimension of `left` is contracted with the rows of `right`, or with all of a vector."""
      dim = -2 if right.ndim > 1 else -1
      require(left.shape[-1] == right.shape[dim],
              f"cannot multiply {left} by {right}: dimension -1 of the first is {left.shape[-1]}, "
              f"but dimension {dim} of the second is {right.shape[dim]}")
      require_factor_dtypes(left, right)

  def require_factor_dtypes(left, right):
      require(left.dtype == right.dtype,
              f"cannot multiply {left} by {right}: their dtypes differ", "dtype-mismatch")
      if left.dtype not in NUMBERS:
          empty = left.ndim + right.ndim > 2 and (left.numel() == 0) | (right.numel() == 0)
          require_kernel_unless(empty, left, NUMBERS, on_gpu=COMPLEX32)

  def fixed_rank_product(left, right, left_rank, right_rank):
      """The shape of a product that does not broadcast."""
      require(left.ndim == left_rank and right.ndim == right_rank,
              f"the factors must be {left_rank}-d and {right_rank}-d, "
              f"not {left} and {right}; `matmul` takes other ranks")
      if left_rank == 3:
          require(left.shape[0] == right.shape[0],
                  f"the batch sizes of {left} and {right} differ; `matmul` broadcasts them")
      require_factors(left, right)
      return left.shape[:-1] + right.shape[-1:] if right_rank > 1 else left.shape[:-1]

  def product_dtype(factor, out_dtype):
      if out_dtype is None:
          return factor.dtype
      require_argument(factor.device.type != "cpu", "`out_dtype` is not available on the CPU",
                       raises="NotImplementedError")
      widens = factor.dtype in HALVES and out_dtype == torch.float32
      require(out_dtype == factor.dtype or widens,
              f"a product of {factor.dtype} cannot be given as {out_dtype}", "dtype-mismatch")
      return out_dtype

  def scaled_sum(addend, factor, shape, beta, alpha, out_dtype=None):
      """`beta * addend + alpha * product`, where the product has the given shape."""
      dtype = product_dtype(factor, out_dtype)
      if addend.dtype != dtype:
          require_same_dtype(addend, factor)
      require_expandable(addend, shape)
      for what, weight in (("beta", beta), ("alpha", alpha)):
          require_fits(weight, torch.float32 if dtype in HALVES else dtype, what)
      return make_tensor(shape, dtype, factor.device)

  def matrix_product(left, right):
      require(left.ndim > 0 and right.ndim > 0,
              f"cannot multiply {left} by {right}: both must be at least 1-d")
      require_factors(left, right)
      if right.ndim == 1:
          shape = left.shape[:-1]
      elif right.ndim == 2:
          shape = left.shape[:-1] + right.shape[-1:]
      else:
          shape = (*broadcast_shapes(left.shape[:-2], right.shape[:-2]), *left.shape[-2:-1], right.shape[-1])
      return make_tensor(shape, left.dtype, left.device)

  def require_features(input, weight, count):
      require(input.shape[-1] == count,
              f"the input {input} has {input.shape[-1]} features, but the weight {weight} takes {count}")

  def require_unusual_bias(input, weight, bias, shape):
      """A contiguous bias vector joins the product of the flattened input; any other is added afterwards."""
      same_either_way = bias.ndim == 1 and weight.ndim == 2 and bias.dtype == input.dtype
      is_vector = bias.ndim == 1 or len([size for size in bias.shape if size != 1]) == 1
      if same_either_way or input.ndim == 2 or (is_vector and bias.is_contiguous() and input.is_contiguous()):
          require_rank(weight, 2, "with this bias, the weight")
          require(bias.dtype == input.dtype,
                  f"the bias {bias} must have the dtype of the input {input}", "dtype-mismatch")
          shape = (math.prod(shape[:-1]), shape[-1])
      require_castable(bias.dtype, input.dtype)
      if bias.ndim and shape and not hinted(bias.shape[-1] == 1):
          count = bias.shape[-1]
          require(count == shape[-1],
                  f"the bias {bias} has {count} features, but the weight {weight} gives {shape[-1]}")
      require_expandable(bias, shape)

  def asked_of_factors(left, right, is_transposed=False):
      """The backward pass of a product of matrices asks whether each is column-major. A batch is folded."""
      if min(left.ndim, right.ndim) != 2:
          return []
      matrices, asked = (left, right.t() if is_transposed else right), []
      matrix_product(*matrices)  # by then the tracer knows that the inner sizes agree
      depth = left.shape[-1]
      for factor, matrix, other in zip((left, right), matrices, (right, left)):
          if factor.requires_grad and factor.ndim == 2:
              down, across = matrix.stride()
              asked.append(across > 0 if known(down == 1) else down > 1)
          elif factor.requires_grad and (other.requires_grad or known(depth > 0)):
              asked.append(depth > 1)
      return asked

ops:
  - schema: aten::matmul(Tensor self, Tensor other) -> Tensor
    python: [torch.matmul, Tensor.matmul, Tensor.__matmul__]
    out: true
    composite: |
      return product_in_parts(self, other)
    untraceable:
      backward: asks(asked_of_factors(self, other))
    meta: |
      return matrix_product(self, other)
    examples:
      - f32[b, h, s, 64] @ f32[b, h, 64, t] -> f32[b, h, s, t]
      - f32[b, 1, s, k] @ f32[h, k, 8] -> f32[b, h, s, 8]
      - f32[b, s, k] @ f32[768, n] -> f32[b, s, n] if k == 768
      - i64[k] @ i64[b, k, n] -> i64[b, n]
      - f32[k] @ f32[k] -> f32[()]
      - f32[b, s, 512] @ f32[768, n] -> shape-mismatch
      - f32[2, s, k] @ f32[3, k, n] -> shape-mismatch
      - f32[()] @ f32[k] -> shape-mismatch
      - i64[m, k] @ f32[k, n] -> dtype-mismatch

  - schema: aten::linalg_matmul(Tensor self, Tensor other) -> Tensor
    python: [torch.linalg.matmul]
    out: true
    composite: |
      return product_in_parts(self, other)
    untraceable:
      backward: asks(asked_of_factors(self, other))
    meta: |
      return matrix_product(self, other)
    examples:
      - torch.linalg.matmul(f32[b, m, k], f32[k]) -> f32[b, m]
      - torch.linalg.matmul(f32[m, 2], f32[3]) -> shape-mismatch

  - schema: python::rmatmul(Tensor self, Tensor other) -> Tensor
    python: [Tensor.__rmatmul__]
    composite: |
      return product_in_parts(other, self)
    untraceable:
      backward: asks(asked_of_factors(other, self))
    meta: |
      return matrix_product(other, self)
    examples:
      - f32[k, n].__rmatmul__(f32[m, k]) -> f32[m, n]
      - f32[2, 3].__rmatmul__(f32[3, 4]) -> shape-mismatch

  - schema: aten::linear(Tensor input, Tensor weight, Tensor? bias=None) -> Tensor
    python: [F.linear]
    out: true
    saves: {input: weight, weight: as_rows(input)}
    flops: product_flops(result, input.shape[-1])
    backward_flops: input, weight
    untraceable:
      backward: asks(asked_of_factors(input, weight, True))
    meta: |
      require(input.ndim > 0, f"the input must be at least 1-d, not {input}")
      require(weight.ndim in (1, 2), f"the weight must be [out_features, in_features], not {weight}")
      require_features(input, weight, weight.shape[-1])
      require_factor_dtypes(input, weight)
      shape = input.shape[:-1] + weight.shape[:-1]
      if bias is not None and not (
          weight.ndim == 2 and bias.dtype == input.dtype and known(bias.shape == shape[-1:])
      ):
          require_unusual_bias(input, weight, bias, shape)
      return make_tensor(shape, input.dtype, input.device)
    examples:
      - F.linear(f32[b, s, 768], f32[n, 768], f32[n]) -> f32[b, s, n]
      - F.linear(f32[b, s, k], f32[n, k], f32[m]) -> f32[b, s, n] if m == n
      - F.linear(f32[b, k], f32[k]) -> f32[b]
      - F.linear(f32[5, 2, k], f32[4, k], f32[2, 4]) -> f32[5, 2, 4]
      - F.linear(f32[5, 2, 3].transpose(0, 1), f32[4, 3], f64[4]) -> f32[2, 5, 4]
      - F.linear(f32[b, 768], f32[768, 3072]) -> shape-mismatch
      - F.linear(f32[b, k], f32[4, k], f32[5]) -> shape-mismatch
      - F.linear(f32[b, k], f16[n, k]) -> dtype-mismatch
      - F.linear(f32[b, s, k], f32[n, k], f64[n]) -> dtype-mismatch

  - each:
      - {name: mm, ranks: "2, 2", batch: "", python: [torch.mm, Tensor.mm, torch.spmm, torch.dsmm]}
      - {name: bmm, ranks: "3, 3", batch: "b, "}
    schema:
      - aten::$name(Tensor self, Tensor mat2) -> Tensor
      - aten::$name.dtype(Tensor self, Tensor mat2, ScalarType out_dtype) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    saves: {self: mat2, mat2: self}
    flops: product_flops(result, self.shape[-1])
    untraceable:
      backward: asks(asked_of_factors(self, mat2))
    meta: |
      return make_tensor(fixed_rank_product(self, mat2, $ranks), product_dtype(self, out_dtype), self.device)
    examples:
      - torch.$name(f32[${batch}m, k], f32[${batch}j, n]) -> f32[${batch}m, n] if j == k
      - torch.$name(f16[${batch}m, k].cuda(), f16[${batch}k, n].cuda(), torch.float32) -> f32[${batch}m, n]
      - torch.$name(f32[${batch}m, 3], f32[${batch}4, n]) -> shape-mismatch
      - torch.$name(f32[${batch}m, k], f32[k]) -> shape-mismatch
      - torch.$name(f32[${batch}m, k], f64[${batch}k, n]) -> dtype-mismatch

  - each:
      - {name: mv, other: vec, rank: 2, rows: "m, ", result: m}
      - {name: dot, other: tensor}
      - {name: vdot, other: other}
    defaults: {rank: 1, rows: "", result: ()}
    schema: aten::$name(Tensor self, Tensor $other) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    saves: {self: $other, $other: self}
    flops: product_flops(result, self.shape[-1])
    meta: |
      return new_like(self, fixed_rank_product(self, $other, $rank, 1))
    examples:
      - torch.$name(c64[${rows}k], c64[j]) -> c64[$result] if j == k
      - torch.$name(f32[${rows}k], f32[k, 1]) -> shape-mismatch
      - torch.$name(f32[${rows}k], i64[k]) -> dtype-mismatch

  - each:
      - {name: addmm, left: mat1, right: mat2, ranks: "2, 2", batch: ""}
      - {name: baddbmm, left: batch1, right: batch2, ranks: "3, 3", batch: "b, "}
    schema: aten::$name(Tensor self, Tensor $left, Tensor $right, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    python: [torch.$name, Tensor.$name]
    inplace: true
    out: true
    saves: {$left: $right, $right: $left}
    flops: product_flops(result, $left.shape[-1])
    backward_flops: $left, $right
    untraceable:
      backward: asks(asked_of_factors($left, $right))
    meta: |
      return scaled_sum(self, $left, fixed_rank_product($left, $right, $ranks), beta, alpha)
    examples:
      - torch.$name(f32[n], f32[${batch}m, k], f32[${batch}k, n], beta=0.5) -> f32[${batch}m, n]
      - torch.$name(f32[5], f32[${batch}m, k], f32[${batch}k, 4]) -> shape-mismatch
      - f32[n].${name}_(f32[${batch}m, k], f32[${batch}k, n]) -> shape-mismatch
      - torch.$name(f64[n], f32[${batch}m, k], f32[${batch}k, n]) -> dtype-mismatch
      - torch.$name(f32[n], f32[${batch}m, k], f32[${batch}k, n], alpha=1j) -> dtype-mismatch

  - each:
      - {name: addmm, left: mat1, right: mat2, ranks: "2, 2", batch: ""}
      - {name: baddbmm, left: batch1, right: batch2, ranks: "3, 3", batch: "b, "}
    schema: aten::$name.dtype(Tensor self, Tensor $left, Tensor $right, ScalarType out_dtype,
      *, Scalar beta=1, Scalar alpha=1) -> Tensor
    python: [torch.$name]
    out: true
    saves: {$left: $right, $right: $left}
    flops: product_flops(result, $left.shape[-1])
    backward_flops: $left, $right
    meta: |
      return scaled_sum(self, $left, fixed_rank_product($left, $right, $ranks), beta, alpha, out_dtype)
    examples:
      - torch.$name(f32[n].cuda(), f16[${batch}m, k].cuda(), f16[${batch}k, n].cuda(), torch.float32)
          -> f32[${batch}m, n]
      - torch.$name(f32[n], f16[${batch}m, k], f16[${batch}k, n], torch.float32) -> invalid-argument

  - schema: aten::_addmm_activation(Tensor self, Tensor mat1, Tensor mat2,
      *, Scalar beta=1, Scalar alpha=1, bool use_gelu=False) -> Tensor
    python: [torch._addmm_activation]
    out: true
    no_derivative: true
    flops: product_flops(result, mat1.shape[-1])
    meta: |
      require_dtype(mat1, FLOATS if use_gelu else REALS)
      return aten.addmm(self, mat1, mat2, beta=beta, alpha=alpha)
    examples:
      - torch._addmm_activation(f32[n], f32[m, k], f32[k, n]) -> f32[m, n]
      - torch._addmm_activation(c64[n], c64[m, k], c64[k, n]) -> dtype-mismatch

  - schema: aten::addmv(Tensor self, Tensor mat, Tensor vec, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    python: [torch.addmv, Tensor.addmv]
    out: true
    saves: {mat: vec, vec: mat}
    untraceable: asks([size > 0 for size in mat.shape])
    flops: 2 * mat.numel()
    backward_flops: mat, vec
    meta: |
      result = scaled_sum(self, mat, fixed_rank_product(mat, vec, 2, 1), beta, alpha)
      if not known(self.shape == result.shape) and mat.numel() == 0 and beta != 0:
          return new_like(self)  # with nothing to multiply, PyTorch scales `self` and forgets to broadcast it
      return result
    examples:
      - torch.addmv(f32[1], f32[m, k], f32[k]) -> f32[m]
      - torch.addmv(f32[()], f32[3, 0], f32[0]) -> f32[()]
      - torch.addmv(f32[1, m], f32[m, k], f32[k]) -> shape-mismatch

  - schema: aten::addmv_(Tensor(a!) self, Tensor mat, Tensor vec,
      *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
    python: [torch.addmv_, Tensor.addmv_]
    saves: {mat: vec, vec: mat}
    untraceable: asks(mat.shape[0] > 0)
    flops: 2 * mat.numel()
    backward_flops: mat, vec
    meta: |
      return updated(self, scaled_sum(self, mat, fixed_rank_product(mat, vec, 2, 1), beta, alpha), mat, vec)
    examples:
      - f32[m].addmv_(f32[m, k], f32[k]) -> f32[m];
          stricter in overlapping-write because the kernel sums into shared elements
      - f32[1].addmv_(f32[3, 0], f32[0]) -> shape-mismatch

  - schema: aten::addbmm(Tensor self, Tensor batch1, Tensor batch2,
      *, Scalar beta=1, Scalar alpha=1) -> Tensor
    python: [torch.addbmm, Tensor.addbmm]
    out: true
    saves: {batch1: batch2, batch2: batch1}
    flops: product_flops(batch1, batch2.shape[-1])
    backward_flops: batch1, batch2
    meta: |
      return scaled_sum(self, batch1, fixed_rank_product(batch1, batch2, 3, 3)[1:], beta, alpha)
    examples:
      - torch.addbmm(c64[n], c64[b, m, k], c64[b, k, n]) -> c64[m, n]
      - torch.addbmm(f32[n], f32[2, m, k], f32[3, k, n]) -> shape-mismatch
      - torch.addbmm(f32[b, m, n], f32[b, m, k], f32[b, k, n]) -> shape-mismatch

  - schema: aten::addbmm_(Tensor(a!) self, Tensor batch1, Tensor batch2,
      *, Scalar beta=1, Scalar alpha=1) -> Tensor(a!)
    python: [Tensor.addbmm_]
    saves: {batch1: batch2, batch2: batch1}
    flops: product_flops(batch1, batch2.shape[-1])
    backward_flops: batch1, batch2
    meta: |
      # Unlike other in-place ops, it resizes a `self` that needs broadcasting.
      out_form(self, aten.addbmm(self, batch1, batch2, beta=beta, alpha=alpha), [batch1, batch2], casts=False)
      return self
    examples:
      - f32[m, n].addbmm_(f32[b, m, k], f32[b, k, n]) -> f32[m, n]
      - f32[5].addbmm_(f32[b, 3, k], f32[b, k, 5]) -> f32[3, 5];
          stricter in overlapping-write because the kernel resizes an expanded tensor over its old storage
      - f32[3].addbmm_(f32[b, 3, k], f32[b, k, 5]) -> shape-mismatch

  - schema: aten::_int_mm(Tensor self, Tensor mat2) -> Tensor
    python: [torch._int_mm]
    flops: product_flops(result, self.shape[-1])
    meta: |
      require_dtype(self, (torch.int8, torch.uint8), "the first factor")
      require_dtype(mat2, (torch.int8,), "the second factor")
      return new_like(self, fixed_rank_product(new_like(self, dtype=torch.int8), mat2, 2, 2), torch.int32)
    examples:
      - torch._int_mm(i8[m, k], i8[k, n]) -> i32[m, n]
      - torch._int_mm(i32[m, k], i32[k, n]) -> dtype-mismatch
