# Joining several tensors into one.
uses:
  views/permuting: [at_least, expanded, listed]

helpers: |
  def joined_values(result, tensors, dim):
      """What is known of the parts' values. Their order is known only along the first dimension."""
      if dim == 0 and all(known_values(tensor) is not None for tensor in tensors):
          return with_values(result, [value for tensor in tensors for value in known_values(tensor)])
      if result.dtype.is_integer and all(value_range(t) and known(t.numel() > 0) for t in tensors):
          lows, highs = zip(*[value_range(tensor) for tensor in tensors])
          return with_range(result, (min(lows), max(highs)))
      return result

  def concatenated(tensors, dim):
      require_argument(len(tensors) > 0, "there are no tensors to join", raises="ValueError")
      require(all(tensor.ndim for tensor in tensors),
              f"a 0-d tensor has no dimension to join along: {tensors}")
      dtype = result_type(*tensors)
      # An empty vector joins anything, from the days when it was the only empty tensor.
      parts = [tensor for tensor in tensors if not (tensor.ndim == 1 and known(tensor.shape[0] == 0))]
      if not parts:
          return new_like(tensors[0], dtype=dtype)
      first = parts[0]
      dim = wrap_dim(dim, first.ndim)
      for part in parts[1:]:
          require(part.ndim == first.ndim, f"cannot join {first} and {part}: they differ in rank")
          for d, (ours, theirs) in enumerate(zip(first.shape, part.shape)):
              require(d == dim or ours == theirs,
                      f"cannot join {first} and {part} along dimension {dim}: "
                      f"dimension {d} is {ours} in one and {theirs} in the other")
      format = suggested_format(first)
      if format != torch.contiguous_format and any(suggested_format(tensor) != format for tensor in tensors):
          format = torch.contiguous_format
      shape = replaced(first.shape, dim, total([part.shape[dim] for part in parts]))
      return joined_values(new_like(first, shape, dtype, format), parts, dim)

  def by_positions(r, with_replacement):
      """`combinations`, as the rising ones among all tuples of positions."""
      tuples = f"torch.cartesian_prod(*[torch.arange(<self>.size(0), device=<self>.device)] * {r})"
      rising = f"(i[:, 1:] {'>=' if with_replacement else '>'} i[:, :-1]).all(1)"
      return f"<self>[(lambda i: i[{rising}])({tuples})]" if r > 1 else "<self>[:, None].clone()"

ops:
  - each: [cat, concat, concatenate]
    schema: aten::$name(Tensor[] tensors, int dim=0) -> Tensor
    python: [torch.$name]
    writes_apart: true
    out: true
    out_casts: true
    passes_gradient: tensors
    meta: |
      return concatenated(tensors, dim)
    examples:
      - torch.$name([f32[a, d], i64[b, d]]) -> f32[a + b, d]
      - torch.$name([f32[a, c], f32[0], f32[b, d]], -1) -> f32[a, c + d] if a == b
      - torch.$name([f32[a, 2], f32[a, 3]]) -> shape-mismatch
      - torch.$name([]) -> invalid-argument

  - schema: aten::stack(Tensor[] tensors, int dim=0) -> Tensor
    python: [torch.stack]
    writes_apart: true
    out: true
    out_casts: true
    passes_gradient: tensors
    meta: |
      require_argument(len(tensors) > 0, "there are no tensors to stack")
      first = tensors[0]
      dim = wrap_dim(dim, first.ndim + 1)
      for tensor in tensors[1:]:
          require(tensor.shape == first.shape, f"cannot stack {first} and {tensor}: their shapes differ")
      if dim < first.ndim:
          # Eager joins along the existing dimension and splits it, which keeps channels-last.
          return concatenated(tensors, dim).unflatten(dim, (len(tensors), first.shape[dim]))
      return concatenated([tensor.unsqueeze(dim) for tensor in tensors], dim)
    examples:
      - torch.stack([f32[a, b], f64[a, b]], -1) -> f64[a, b, 2]
      - torch.stack([f32[2], f32[3]]) -> shape-mismatch

  - each:
      - {name: hstack, part: "at_least(tensor, 1)", dim: "int(tensors[0].ndim > 1)", result: 2 * a}
      - {name: vstack, part: "at_least(tensor, 2)", dim: 0, result: "2, a"}
      - {name: row_stack, part: "at_least(tensor, 2)", dim: 0, result: "2, a"}
      - {name: dstack, part: "at_least(tensor, 3)", dim: 2, result: "1, a, 2"}
      - {name: column_stack, part: "tensor if tensor.ndim > 1 else tensor.reshape(tensor.numel(), 1)", dim: 1,
         result: "a, 2"}
    schema: aten::$name(Tensor[] tensors) -> Tensor
    python: [torch.$name]
    writes_apart: true
    out: true
    out_casts: true
    meta: |
      require_argument(len(tensors) > 0, "there are no tensors to stack")
      return concatenated([$part for tensor in tensors], $dim)
    examples:
      - torch.$name([f32[a], f32[a]]) -> f32[$result]
      - torch.$name([f32[2, 2, 2], f32[3, 3, 3]]) -> shape-mismatch

  - schema: aten::_chunk_cat(Tensor[] tensors, int dim, int num_chunks) -> Tensor
    python: [torch._chunk_cat]
    out: true
    no_derivative: true
    meta: |
      require_argument(len(tensors) > 0 and num_chunks > 0, "there must be at least one tensor and one chunk")
      require_same_dtype(*tensors)
      if all(tensor.ndim == tensors[0].ndim for tensor in tensors):
          dim = wrap_dim(dim, tensors[0].ndim)
      outer = tensors[0].shape[:dim]
      for tensor in tensors:
          require_argument(0 <= dim < tensor.ndim, f"{tensor} has no dimension {dim} to count from the front")
          require(tensor.numel() > 0 and tensor.shape[:dim] == outer,
                  f"{tensor} must not be empty, and must start with the sizes {list(outer)}")
      width = sum(
          ceil_div(tensor.shape[dim], num_chunks) * math.prod(tensor.shape[dim + 1 :]) for tensor in tensors
      )
      return new_like(tensors[0], [*outer, num_chunks, width])
    examples:
      - torch._chunk_cat([f32[a, 3], f32[4]], 0, 2) -> f32[2, 3 * ((a + 1) // 2) + 2]
      - torch._chunk_cat([f32[2, 3], f32[3, 3]], 1, 2) -> shape-mismatch

  - schema:
      - aten::block_diag(Tensor[] tensors) -> Tensor
      - python::block_diag(Tensor *tensors) -> Tensor
    python: [torch.block_diag]
    untraceable:
      backward: needs_plain([t.shape for t in tensors])
    meta: |
      if not tensors:
          return make_tensor([1, 0], default_dtype(), default_device())
      for tensor in tensors:
          require_rank(tensor, (0, 1, 2), "a block")
      blocks = [at_least(tensor, 2) for tensor in tensors]
      return new_like(
          blocks[0], [sum(block.shape[dim] for block in blocks) for dim in (0, 1)], result_type(*blocks)
      )
    examples:
      - torch.block_diag(f32[a, b], i64[c]) -> f32[a + 1, b + c]
      - torch.block_diag(f32[a, b, c]) -> shape-mismatch

  - schema:
      - aten::meshgrid(Tensor[] tensors) -> Tensor[]
      - aten::meshgrid.indexing(Tensor[] tensors, *, str indexing) -> Tensor[]
      - python::meshgrid(Any *tensors, str? indexing=None) -> Tensor[]
    python: [torch.meshgrid]
    may_alias: true
    tags: [view]
    composite: true
    meta: |
      tensors = listed(tensors)
      require_argument(len(tensors) > 0, "a grid needs at least one tensor")
      require_choice("ij" if indexing is None else indexing, ("ij", "xy"), "indexing")
      require_same_dtype(*tensors)
      for tensor in tensors:
          require_rank(tensor, (0, 1), "each tensor")
      places = list(range(len(tensors)))
      if indexing == "xy":
          places[:2] = places[:2][::-1]
      shape = [tensors[place].numel() for place in places]
      return [
          expanded(t.view([n if dim == place else 1 for dim, n in enumerate(shape)]), shape)
          for t, place in zip(tensors, places)
      ]
    examples:
      - torch.meshgrid(f32[a], f32[b], indexing="xy") -> (f32[b, a], f32[b, a])
      - torch.meshgrid([f32[a], f32[b]])[0].stride() -> (1, 0)
      - torch.meshgrid(f32[a], i64[b]) -> dtype-mismatch

  - schema:
      - aten::cartesian_prod(Tensor[] tensors) -> Tensor
      - python::cartesian_prod(Tensor *tensors) -> Tensor
    python: [torch.cartesian_prod]
    may_alias: true
    meta: |
      for tensor in tensors:
          require_rank(tensor, 1, "each tensor")
      grid = torch.meshgrid(tensors)[0]
      return tensors[0] if len(tensors) == 1 else new_like(grid, [grid.numel(), len(tensors)])
    examples:
      - torch.cartesian_prod(i64[a], i64[b]) -> i64[a * b, 2]
      - torch.cartesian_prod(i64[a, b]) -> shape-mismatch

  - schema: aten::combinations(Tensor self, int r=2, bool with_replacement=False) -> Tensor
    python: [torch.combinations]
    saves: self if r else None, ...
    untraceable: |
      if r > 0:
          refuse("it selects by a mask, whose count it then drops", by_positions(r, with_replacement))
    meta: |
      require_rank(self, 1)
      require_argument(r >= 0, f"r must not be negative, but is {r}")
      n = self.shape[0] + (r - 1) * with_replacement
      return new_like(self, [math.prod(n - k for k in range(r)) // math.factorial(r), r] if r else [0])
    examples:
      - torch.combinations(f32[n]) -> f32[n * (n - 1) // 2, 2]
      - torch.combinations(f32[3], 2, True) -> f32[6, 2]
      - torch.combinations(f32[a, b]) -> shape-mismatch
