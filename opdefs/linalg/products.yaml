# Products other than those of two matrices: outer, inner, cross, Kronecker, chained and multilinear.
uses:
  linalg/einsum: [SUBSCRIPT_LETTERS, label_sizes]
  linalg/matmul: [matrix_product, require_factor_dtypes, require_factors, require_features]
  linalg/product_parts: [as_rows, cheapest_product, contracted_in_parts]
  reductions/reducing: [new_reduced]

helpers: |
  def contraction(left, right, left_dims, right_dims):
      """Contracts pairs of dimensions, which broadcast. The result has the others of each, in order."""
      require_argument(len(left_dims) == len(right_dims),
                       f"{list(left_dims)} and {list(right_dims)} do not form pairs")
      require_argument(left.ndim and right.ndim or not left_dims,
                       f"{left} and {right} have no dimensions to contract", raises="IndexError")
      left_dims, right_dims = wrap_dims(left_dims, left.ndim), wrap_dims(right_dims, right.ndim)
      for i, j in zip(left_dims, right_dims):
          ours, theirs = left.shape[i], right.shape[j]
          require(
              ours == theirs or (hinted(ours == 1) and ours == 1) or (hinted(theirs == 1) and theirs == 1),
              f"dimension {i} of {left} is {ours}, but dimension {j} of {right} is {theirs}",
          )
      result = new_like(
          left, new_reduced(left, left_dims, False).shape + new_reduced(right, right_dims, False).shape
      )
      # One number from operands that are not contiguous is a sum of products, which bools have too.
      by_sum = left.dtype == right.dtype == torch.bool and known(result.numel() == 1)
      ours, theirs = (left, left_dims), (right, right_dims)
      if not by_sum or (is_flat(*ours, *theirs) and is_flat(*theirs, *ours)):
          require_factor_dtypes(left, right)
      return result

  def is_flat(tensor, dims, other, other_dims):
      """Whether `tensor` is contiguous in the order of `dims`, once summed where `other` broadcasts."""
      for dim, paired in zip(dims, other_dims):
          if other.shape[paired] == 1:
              tensor = new_reduced(tensor, [dim], True)
      return tensor.movedim(dims, list(range(len(dims)))).is_contiguous()

  def chained_product(factors):
      result = factors[0]
      for left, right in zip(factors, factors[1:]):
          require_factors(left, right)
          result = matrix_product(result, right)
      return result

  def require_outer_weight(weight, dtype, what):
      if isinstance(weight, bool):
          require(dtype == torch.bool,
                  f"{what} may be a bool only for a bool result, not for {dtype}", "dtype-mismatch")
      elif dtype not in INEXACT:
          require(isinstance(weight, int),
                  f"{what} must be an integer for a {dtype} result, not {weight}", "dtype-mismatch")
      require_fits(weight, dtype, what)

  def kronecker_blocks(left, right, left_shape, right_shape):
      """Each element of `left` times all of `right`, with their dimensions interleaved."""
      outer = left.view([n for size in left_shape for n in (size, 1)])
      return outer * right.view([n for size in right_shape for n in (1, size)])

ops:
  - each: [outer, ger]
    schema: aten::$name(Tensor self, Tensor vec2) -> Tensor
    python: [torch.$name, Tensor.$name]
    out: true
    out_casts: true
    composite: true
    meta: |
      require(self.ndim == 1 and vec2.ndim == 1, f"the factors must be vectors, not {self} and {vec2}")
      return self.unsqueeze(1) * vec2
    examples:
      - torch.$name(i64[m], f32[n]) -> f32[m, n]
      - torch.$name(f32[m, 1], f32[n]) -> shape-mismatch

  - schema: aten::addr(Tensor self, Tensor vec1, Tensor vec2, *, Scalar beta=1, Scalar alpha=1) -> Tensor
    python: [torch.addr, Tensor.addr]
    inplace: true
    out: true
    out_casts: true
    saves: {vec1: vec2, vec2: vec1}
    meta: |
      require(vec1.ndim == 1 and vec2.ndim == 1, f"the factors must be vectors, not {vec1} and {vec2}")
      addend = self.expand(vec1.shape + vec2.shape)
      dtype = result_type(addend, vec1, vec2)
      require_kernel(dtype, self.device, BOOL + NUMBERS)
      require_outer_weight(beta, dtype, "beta")
      require_outer_weight(alpha, dtype, "alpha")
      return elementwise([addend, vec1.unsqueeze(1), vec2], dtype, dtype)
    examples:
      - torch.addr(f64[n], f32[m], f32[n], alpha=0.5) -> f64[m, n]
      - torch.addr(i64[n], i64[m], i64[n], alpha=0.5) -> dtype-mismatch
      - torch.addr(f32[5], f32[m], f32[4]) -> shape-mismatch

  - schema: aten::inner(Tensor self, Tensor other) -> Tensor
    python: [torch.inner, Tensor.inner]
    out: true
    composite: |
      return self * other if 0 in (self.ndim, other.ndim) else aten.tensordot(self, other, [-1], [-1])
    untraceable: |
      asks(same_sizes(self.shape[-1:], other.shape[-1:]),
           not other.ndim or [more_than_one(n) for n in (math.prod(self.shape[:-1]), *self.shape[-1:])])
    meta: |
      if self.ndim == 0 or other.ndim == 0:
          return self * other
      require(self.shape[-1] == other.shape[-1], f"the last dimensions of {self} and {other} differ")
      return contraction(self, other, [-1], [-1])
    examples:
      - torch.inner(f32[a, b, k], f32[c, k]) -> f32[a, b, c]
      - torch.inner(i64[()], f32[a, k]) -> f32[a, k]
      - torch.inner(bool[6][::2], bool[3]) -> bool[()]
      - torch.inner(f32[a, 1], f32[b, 4]) -> shape-mismatch

  - schema: aten::tensordot(Tensor self, Tensor other, int[] dims_self, int[] dims_other) -> Tensor
    out: true
    composite: |
      return contracted_in_parts(self, other, dims_self, dims_other)
    meta: |
      return contraction(self, other, dims_self, dims_other)
    examples:
      - aten.tensordot(f32[a, 1, k], f32[k, 5, b], [1, 2], [1, 0]) -> f32[a, b]
      - aten.tensordot(f32[a, k], f32[k, b], [1], []) -> invalid-argument

  - schema: python::tensordot(Tensor a, Tensor b, Any dims=2) -> Tensor
    python: [torch.tensordot]
    out: true
    composite: true
    untraceable: |
      pairs = (range(-dims, 0), range(dims)) if isinstance(dims, int) else dims
      for x, y in [(a.shape[i], b.shape[j]) for i, j in zip(*pairs)]:
          asks(known(x == 1) or x > 1, known(y == 1) or y > 1, matching_sizes([x], [y]))
      kept = [size for d, size in enumerate(a.shape) if d not in wrap_dims(pairs[0], a.ndim)]
      asks(more_than_one(math.prod(kept)))
    meta: |
      if is_tensor(dims):
          if known_values(dims) is None:
              unsupported("the dimensions to contract are read from a tensor whose values are not known")
          dims = dims.item() if dims.numel() == 1 else dims.tolist()
      if isinstance(dims, int):
          require_argument(0 <= dims <= min(a.ndim, b.ndim),
                           f"{a} and {b} do not have {dims} dimensions to contract")
          dims = list(range(-dims, 0)), list(range(dims))
      require_argument(isinstance(dims, (list, tuple)) and len(dims) == 2,
                       f"dims must be a count or two lists, not {dims}")
      return aten.tensordot(a, b, *dims)
    examples:
      - torch.tensordot(f32[a, j, k], f32[j, k, b]) -> f32[a, b]
      - torch.tensordot(f32[j, a], f32[b, k], ([0], [1])) -> f32[a, b] if j == k
      - torch.tensordot(f32[a, 3], f32[4, b], 1) -> shape-mismatch
      - torch.tensordot(bool[1, 1], bool[2, 2], ([0, 1], [1, 0])) -> dtype-mismatch
      - torch.tensordot(f32[a], f64[b], 0) -> dtype-mismatch

  - schema: aten::linalg_vecdot(Tensor x, Tensor y, *, int dim=-1) -> Tensor
    python: [torch.linalg.vecdot]
    out: true
    composite: true
    meta: |
      require_dtype(x, INEXACT)
      require_same_dtype(x, y)
      if x.ndim == 1 and y.ndim == 1:
          return aten.vdot(x, y)
      return (x * y).sum(dim)
    examples:
      - torch.linalg.vecdot(c64[a, b, k], c64[b, k], dim=1) -> c64[a, k]
      - torch.linalg.vecdot(f32[3], f32[1]) -> shape-mismatch

  - schema: aten::linalg_cross(Tensor self, Tensor other, *, int dim=-1) -> Tensor
    python: [torch.linalg.cross]
    out: true
    saves: {self: other, other: self}
    meta: |
      require(self.ndim == other.ndim > 0,
              f"{self} and {other} must have the same number of dimensions, at least 1")
      dim = wrap_dim(dim, self.ndim)
      require(self.shape[dim] == 3 and other.shape[dim] == 3,
              f"dimension {dim} of {self} and {other} must be 3")
      require_same_dtype(self, other)
      require_dtype(self, NUMBERS)
      return new_like(self, broadcast_shapes(self.shape, other.shape))
    examples:
      - torch.linalg.cross(f32[a, 1, k], f32[1, b, 3]) -> f32[a, b, 3] if k == 3
      - torch.linalg.cross(f32[a, 3], f32[3]) -> shape-mismatch

  - schema: aten::cross(Tensor self, Tensor other, int? dim=None) -> Tensor
    python: [torch.cross, Tensor.cross]
    out: true
    composite: true
    untraceable: |
      asks(dim is not None or self.shape[0] == other.shape[0], dim is not None or self.shape[0] != 3)
    meta: |
      if dim is None:
          # The first dimension of size 3, which is the batch if that happens to be 3.
          dim = next((d for d, size in enumerate(self.shape[:-1]) if size == 3), -1)
      return aten.linalg_cross(self, other, dim=dim)
    examples:
      - torch.cross(f32[3, a], f32[3, a]) -> f32[3, a]
      - torch.cross(f32[2, 4], f32[2, 4]) -> shape-mismatch

  - schema: aten::kron(Tensor self, Tensor other) -> Tensor
    python: [torch.kron, Tensor.kron]
    out: true
    out_casts: true
    composite: |
      rank = max(self.ndim, other.ndim)
      left, right = [aten._unsafe_view(t, [1] * (rank - t.ndim) + list(t.shape)) for t in (self, other)]
      return kronecker_blocks(left, right, left.shape, right.shape)
    untraceable: needs_plain(self.shape, other.shape)
    meta: |
      rank = max(self.ndim, other.ndim)
      ours, theirs = (1,) * (rank - self.ndim) + self.shape, (1,) * (rank - other.ndim) + other.shape
      blocks = kronecker_blocks(self, other, ours, theirs)
      if not known(contiguity(blocks)):
          # Whether the blocks can be viewed as one tensor then depends on which sizes are 1.
          ours, theirs = [[1 if size == 1 else size for size in shape] for shape in (ours, theirs)]
          blocks = kronecker_blocks(self, other, ours, theirs)
      return blocks.view([a * b for a, b in zip(ours, theirs)])
    examples:
      - torch.kron(f32[a, b], f64[c, d]) -> f64[a * c, b * d]
      - torch.kron(f32[a], f32[2, b]) -> f32[2, a * b]
      - torch.kron(f32[2, 3].t(), f32[2, a].t()) -> f32[3 * a, 4] if a >= 2
      - torch.kron(f32[2, 3].t(), f32[3, 2]) -> invalid-view

  - schema: aten::linalg_multi_dot(Tensor[] tensors) -> Tensor
    python: [torch.linalg.multi_dot]
    out: true
    composite: |
      return cheapest_product(tensors)
    untraceable: needs_plain([t.shape for t in tensors] if len(tensors) > 2 else [])
    meta: |
      require_argument(len(tensors) >= 2, f"there must be at least 2 factors, not {len(tensors)}")
      for n, factor in enumerate(tensors):
          require_rank(factor, (1, 2) if n in (0, len(tensors) - 1) else 2, f"factor {n}")
      return chained_product(tensors)
    examples:
      - torch.linalg.multi_dot([f32[a], f32[a, b], f32[b, c]]) -> f32[c]
      - torch.linalg.multi_dot([f32[a, a], f32[a, a], f32[a, a]]) -> f32[a, a]
      - torch.linalg.multi_dot([f32[a, a], f32[a, a], f32[a, a], f32[a, a]]) -> f32[a, a]
      - torch.linalg.multi_dot([f32[a, b], f32[b], f32[b, c]]) -> shape-mismatch

  - schema: aten::chain_matmul(Tensor[] matrices) -> Tensor
    out: true
    composite: |
      return cheapest_product(matrices)
    untraceable: needs_plain([t.shape for t in matrices] if len(matrices) > 2 else [])
    meta: |
      require_argument(len(matrices) > 0, "there must be at least one matrix")
      for n, factor in enumerate(matrices):
          require_rank(factor, 2, f"factor {n}")
      return chained_product(matrices) if len(matrices) > 1 else new_preserving(matrices[0])
    examples:
      - aten.chain_matmul([f32[a, b]]) -> f32[a, b]
      - aten.chain_matmul([f32[a, b], f32[b]]) -> shape-mismatch

  - schema: python::chain_matmul(Tensor *matrices) -> Tensor
    python: [torch.chain_matmul]
    out: true
    composite: true
    untraceable: needs_plain([t.shape for t in matrices] if len(matrices) > 2 else [])
    meta: |
      return aten.chain_matmul(matrices)
    examples:
      - torch.chain_matmul(f32[a, b], f32[b, c], f32[c, d]) -> f32[a, d]
      - torch.chain_matmul(f32[a, b], f32[b, c], out=f32[0]) -> f32[a, c]
      - torch.chain_matmul(f32[a, 2], f32[3, b]) -> shape-mismatch

  - schema: aten::bilinear(Tensor input1, Tensor input2, Tensor weight, Tensor? bias=None) -> Tensor
    python: [F.bilinear, torch.bilinear]
    composite: |
      rows = [as_rows(input[None]) for input in (input1, input2)]
      product = aten._trilinear(rows[0], weight, rows[1], [1, 3], [0], [1, 2], [2, 3])
      return product if bias is None else product + bias
    untraceable: asks(same_sizes(input1.shape[:-1], input2.shape[:-1]), math.prod(input1.shape[:-1]) > 0)
    meta: |
      require_rank(weight, 3, "the weight")
      require_min_rank(input1, 1)
      require_min_rank(input2, 1)
      require(input1.shape[:-1] == input2.shape[:-1], f"the batch shapes of {input1} and {input2} differ")
      for input, features in zip((input1, input2), weight.shape[1:]):
          require_features(input, weight, features)
          require(features > 0, f"the input {input} has no features")
      require_same_dtype(input1, input2, weight, bias)
      require_factor_dtypes(input1, weight)
      result = new_like(input1, input1.shape[:-1] + weight.shape[:1])
      if bias is None:
          return result
      require(bias.shape[:1] == weight.shape[:1],
              f"the bias {bias} must have the {weight.shape[0]} features that {weight} gives")
      return result + bias
    examples:
      - F.bilinear(f32[b, s, j], f32[b, s, k], f32[n, j, k], f32[n]) -> f32[b, s, n]
      - F.bilinear(f32[b, 3], f32[b, 4], f32[n, 4, 3]) -> shape-mismatch

  - schema: aten::_trilinear(Tensor i1, Tensor i2, Tensor i3, int[] expand1, int[] expand2, int[] expand3,
      int[] sumdim, int unroll_dim=1) -> Tensor
    python: [torch._trilinear]
    saves: {i1: [i2, i3], i2: [i1, i3], i3: [i1, i2]}
    flops: 2 * i1.shape[0] * i2.numel()
    meta: |
      rank = i1.ndim + len(expand1)
      require_argument(0 <= unroll_dim < rank, f"unroll_dim must be from 0 to {rank - 1}, not {unroll_dim}")
      require_same_dtype(i1, i2, i3)
      require_factor_dtypes(i1, i2)
      terms = []
      for operand, absent in ((i1, expand1), (i2, expand2), (i3, expand3)):
          require_rank(operand, rank - len(absent), "an operand")
          terms.append([SUBSCRIPT_LETTERS[dim] for dim in range(rank) if dim not in wrap_dims(absent, rank)])
      sizes = label_sizes(terms, [i1, i2, i3])
      kept = [SUBSCRIPT_LETTERS[dim] for dim in range(rank) if dim not in wrap_dims(sumdim, rank)]
      # The result takes each size from the last operand that has the dimension, so that one cannot broadcast.
      last = dict(zip(sum(terms, []), i1.shape + i2.shape + i3.shape))
      shape = [last.get(label, 1) for label in kept]
      require(shape == [sizes.get(label, 1) for label in kept],
              f"{i1}, {i2} and {i3} broadcast to more than {shape}")
      return new_like(i1, shape)
    examples:
      - aten._trilinear(f32[b, j], f32[n, j, k], f32[b, k], [1, 3], [0], [1, 2], [2, 3]) -> f32[b, n]
      - aten._trilinear(f32[b, 2], f32[n, 3, k], f32[b, k], [1, 3], [0], [1, 2], [2, 3]) -> shape-mismatch
