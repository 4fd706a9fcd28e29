# Einstein summation. A label is a letter, or for a dimension under `...` its negative position there.
uses:
  linalg/matmul: [require_factor_dtypes]

helpers: |
  SUBSCRIPT_LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

  def subscript_labels(term, covered):
      """The labels of one term of an equation, whose `...` covers that many dimensions."""
      before, dots, after = term.partition("...")
      letters = (before + after).replace(" ", "")
      for letter in letters:
          require_argument(letter in SUBSCRIPT_LETTERS,
                           f"{term!r} may hold only letters and one `...`, not {letter!r}")
      return [*before.replace(" ", ""), *(range(-covered, 0) if dots else ()), *after.replace(" ", "")]

  def operand_labels(term, operand):
      labels = subscript_labels(term, operand.ndim - len(subscript_labels(term, 0)))
      require(len(labels) == operand.ndim,
              f"{term.strip()!r} names {len(labels)} dimensions, but {operand} has {operand.ndim}")
      return labels

  def label_sizes(terms, operands):
      """The size of each label. It broadcasts across operands, but not along the diagonal of one."""
      sizes, sources = {}, {}
      for labels, operand in zip(terms, operands):
          for label, size in zip(labels, operand.shape):
              name = label if isinstance(label, str) else "..."
              first = operand.shape[labels.index(label)]
              require(size == first, f"the subscript `{name}` is both {first} and {size} in {operand}")
              earlier = sizes.get(label, 1)
              if hinted(earlier == 1):
                  sources[label] = operand
              elif not hinted(size == 1):
                  require(size == earlier,
                          f"the subscript `{name}` is {earlier} in {sources[label]}, but {size} in {operand}")
              sizes[label] = broadcast_shapes([earlier], [size])[0]
      return sizes

  def output_labels(term, terms):
      """Without a `->`, `term` is None: the result has `...`, then the letters that appear once."""
      used = [label for labels in terms for label in labels]
      covered = len({label for label in used if isinstance(label, int)})
      if term is None:
          term = "..." + "".join(
              sorted(label for label in used if isinstance(label, str) and used.count(label) == 1)
          )
      labels = subscript_labels(term, covered)
      for label in labels:
          require_argument(label in used, f"the output subscript `{label}` is in no operand")
          require_argument(labels.count(label) == 1, f"the output subscript `{label}` appears twice")
      return labels

  def aligned_to_labels(operand, labels, order):
      """A view with one dimension for each label of `order`; a repeated label takes the diagonal."""
      sizes, strides = dict(zip(labels, operand.shape)), {}
      for label, stride in zip(labels, operand.stride()):
          strides[label] = strides.get(label, 0) + stride
      return make_view(
          operand, [sizes.get(label, 1) for label in order], [strides.get(label, 1) for label in order]
      )

  def summed_over(operand, dims):
      return operand.sum(list(dims), keepdim=True) if dims else operand

  def long_dims(operand, exact_from):
      """The dimensions whose size is not 1. Before `exact_from`, only strides depend on the answer."""
      return [
          dim
          for dim, size in enumerate(operand.shape)
          if not (layout_choice(size == 1) if dim < exact_from else size == 1)
      ]

  def contracted_pair(left, right, dims, in_left, in_right, in_parts=False):
      """A batched product over `dims`. In memory come the shared dimensions, those of `left`, the rest."""
      if not dims:
          return left * right if in_parts else elementwise([left, right], result_type(left, right))
      require(left.dtype == right.dtype,
              f"operands of {left.dtype} and {right.dtype} cannot be contracted", "dtype-mismatch")
      require_factor_dtypes(left, right)
      kept = [dim for dim in range(left.ndim) if dim not in dims]
      shared = [dim for dim in kept if dim in in_left and dim in in_right]
      rows = [dim for dim in kept if dim in in_left and dim not in in_right]
      columns = [dim for dim in kept if dim not in in_left]
      if rows and columns and columns[-1] < rows[0]:
          left, right, rows, columns = right, left, columns, rows
      shape = [
          1 if dim in dims else size for dim, size in enumerate(broadcast_shapes(left.shape, right.shape))
      ]
      strides = strides_in_order(shape, (shared + rows + dims + columns)[::-1])
      if in_parts:
          product = aten.bmm(merged_dims(left, shared, rows, dims), merged_dims(right, shared, dims, columns))
          return make_view(product, shape, strides)
      return make_tensor(shape, left.dtype, left.device, strides)

  def merged_dims(operand, *groups):
      """With one dimension for each group. Those in no group have the size 1."""
      order = [dim for group in groups for dim in group]
      operand, shape = operand.movedim(order, list(range(len(order)))), operand.shape
      return operand.reshape([math.prod(shape[dim] for dim in group) for group in groups])

  def contracted_operands(operands, rank, path, in_parts=False):
      """Joins aligned operands in pairs. A dimension from `rank` on is summed once no other has it."""
      # A size of 1 skips a sum or a product, and those widen integers and refuse mixed dtypes.
      dtypes = {operand.dtype for operand in operands}
      steady = len(dtypes) == 1 and operands[0].dtype in INEXACT + (torch.int64,)
      pending = [(operand, long_dims(operand, operand.ndim if steady else rank)) for operand in operands]
      for step in range(len(operands) - 1):
          first, second = sorted(path[2 * step:2 * step + 2]) if path else (0, 1)
          require_argument(0 <= first < second < len(pending),
                           f"the path {path} names no two operands in step {step}")
          (right, in_right), (left, in_left) = pending.pop(second), pending.pop(first)
          done = [dim for dim in range(rank, left.ndim) if not any(dim in dims for _, dims in pending)]
          left = summed_over(left, [dim for dim in done if dim in in_left and dim not in in_right])
          right = summed_over(right, [dim for dim in done if dim in in_right and dim not in in_left])
          common = [dim for dim in done if dim in in_left and dim in in_right]
          in_left = [dim for dim in in_left if dim not in done]
          in_right = [dim for dim in in_right if dim not in done]
          joined = contracted_pair(left, right, common, in_left, in_right, in_parts)
          pending.insert(len(pending) if path else 0, (joined, in_left + in_right))
      return pending[0][0]

  def sublist_term(sublist):
      require_argument(isinstance(sublist, (list, tuple)),
                       f"a list of subscripts must follow each operand, not {sublist}")
      for item in sublist:
          require_argument(item is ... or item in range(52),
                           f"a subscript must be `...` or from 0 to 51, not {item}", raises="ValueError")
      return "".join("..." if item is ... else SUBSCRIPT_LETTERS[item] for item in sublist)

ops:
  - schema: aten::einsum(str equation, Tensor[] tensors, *, int[]? path=None) -> Tensor
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      inputs, arrow, output = equation.partition("->")
      terms = inputs.split(",")
      require_argument(len(terms) == len(tensors),
                       f"{equation!r} describes {len(terms)} operands, but {len(tensors)} are given")
      require_argument(path is None or len(path) == max(2 * len(terms) - 2, 1),
                       f"the path {path} does not join {len(terms)} operands")
      terms = [operand_labels(term, operand) for term, operand in zip(terms, tensors)]
      kept = output_labels(output if arrow else None, terms)
      sizes = label_sizes(terms, tensors)
      order = kept + [label for label in sizes if label not in kept]
      operands = [aligned_to_labels(operand, labels, order) for operand, labels in zip(tensors, terms)]
      if len(operands) == 1:
          result = summed_over(operands[0], range(len(kept), len(order)))
      else:
          result = contracted_operands(operands, len(kept), path, is_followed())
      return make_view(result, [sizes[label] for label in kept], result.stride()[:len(kept)])
    examples:
      - aten.einsum("ij,jk,kl->il", [f32[a, b], f32[b, c], f32[c, d]], path=[1, 2, 0, 1]) -> f32[a, d]
      - aten.einsum("ij->ji", [x := f32[a, b]]).is_alias_of(x) -> True
      - aten.einsum("ij,jk", [f32[a, b]]) -> invalid-argument

  - schema: python::einsum(Any *args) -> Tensor
    python: [torch.einsum]
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      require_argument(len(args) >= 2, "einsum needs an equation and at least one operand")
      if is_tensor(args[0]):
          output = "->" + sublist_term(args[-1]) if len(args) % 2 else ""
          return aten.einsum(",".join(map(sublist_term, args[1::2])) + output, args[:-1:2])
      return aten.einsum(
          args[0], args[1] if len(args) == 2 and isinstance(args[1], (list, tuple)) else args[1:]
      )
    examples:
      - torch.einsum("bhqd,bhkd->bhqk", f32[b, h, q, d], f32[b, h, k, d]) -> f32[b, h, q, k]
      - torch.einsum("bhqd,bhkd->bqhk", f32[2, 3, 4, 5], f32[2, 3, 6, 5]).stride() -> (72, 6, 24, 1)
      - torch.einsum("...ij,...jk", [f32[b, 1, i, j], f32[h, n, k]]) -> f32[b, h, i, k] if j == n
      - torch.einsum(f32[a, b], [0, 1], f32[b], [1], [..., 0]) -> f32[a]
      - torch.einsum("ii", i32[n, n]) -> i64[()]
      - torch.einsum("i,j", i64[a], f32[b]) -> f32[a, b]
      - torch.einsum("ii->i", x := f32[n, n]).is_alias_of(x) -> True
      - torch.einsum("ij,jk", f32[a, 3], f32[4, b]) -> shape-mismatch
      - torch.einsum("ij", f32[a, b, c]) -> shape-mismatch
      - torch.einsum("ij,jk", f32[a, 3], f16[3, b]) -> dtype-mismatch
      - torch.einsum("ij->k", f32[a, b]) -> invalid-argument
