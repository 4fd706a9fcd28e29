# The functional collectives, as one process sees them. The others are taken to give what it expects.
helpers: |
  def require_reduction(reduce_op):
      require_choice(reduce_op, ("sum", "avg", "product", "min", "max", "band", "bor", "bxor"), "reduce_op")

  def gathered_rows(tensor, group_size):
      require_above(group_size, 0, "group_size")
      require_min_rank(tensor, int(tensor.is_complex()))
      return new_like(tensor, [group_size * size_at(tensor, 0), *tensor.shape[1:]])

  def scattered_rows(tensor, reduce_op, group_size):
      require_reduction(reduce_op)
      require_above(group_size, 0, "group_size")
      require_min_rank(tensor, 1)
      rows = tensor.shape[0]
      require(rows % group_size == 0, f"the {rows} rows of {tensor} do not split into {group_size} parts")
      return new_like(tensor, [rows // group_size, *tensor.shape[1:]])

ops:
  - schema: _c10d_functional::wait_tensor(Tensor tensor) -> Tensor
    may_alias: true
    meta: |
      return tensor
    examples:
      - torch.ops._c10d_functional.wait_tensor(x := f32[a, b]).is_alias_of(x) -> True

  - schema:
      - _c10d_functional::all_reduce(Tensor input, str reduce_op, Any group_name) -> Tensor
      - _c10d_functional::broadcast(Tensor input, int src, Any group_name) -> Tensor
    meta: |
      require_reduction(reduce_op or "sum")
      return new_like(input)
    examples:
      - torch.ops._c10d_functional.all_reduce(f32[a, b].t(), "sum", "0") -> f32[b, a]
      - torch.ops._c10d_functional.all_reduce(f32[a], "mean", "0") -> invalid-argument
      - torch.ops._c10d_functional.broadcast(f32[a, b], 0, "0") -> f32[a, b]

  - schema:
      - _c10d_functional::all_reduce_(Tensor(a!) input, str reduce_op, Any group_name) -> Tensor(a!)
      - _c10d_functional::broadcast_(Tensor(a!) input, int src, Any group_name) -> Tensor(a!)
    meta: |
      require_reduction(reduce_op or "sum")
      return input
    examples:
      - torch.ops._c10d_functional.all_reduce_(f32[a, b], "max", "0") -> f32[a, b]
      - torch.ops._c10d_functional.broadcast_(f32[a, b], 0, "0") -> f32[a, b]

  - schema: _c10d_functional::all_reduce_coalesced(Tensor[] inputs, str reduce_op, Any group_name) -> Tensor[]
    meta: |
      require_reduction(reduce_op)
      return [new_like(tensor) for tensor in inputs]
    examples:
      - torch.ops._c10d_functional.all_reduce_coalesced([f32[a], f32[a, b]], "avg", "0")
          -> [f32[a], f32[a, b]]

  - schema:
      - _c10d_functional::all_gather_into_tensor(Tensor input, int group_size, Any group_name) -> Tensor
      - _c10d_functional_autograd::all_gather_into_tensor(Tensor input, int group_size, Any group_name)
          -> Tensor
    meta: |
      return gathered_rows(input, group_size)
    examples:
      - torch.ops._c10d_functional.all_gather_into_tensor(f32[a, b], 4, "0") -> f32[4 * a, b]
      - torch.ops._c10d_functional.all_gather_into_tensor(f32[()], 4, "0") -> f32[4]

  - schema: _c10d_functional::all_gather_into_tensor_coalesced(Tensor[] inputs, int group_size,
      Any group_name) -> Tensor[]
    meta: |
      return [gathered_rows(tensor, group_size) for tensor in inputs]
    examples:
      - torch.ops._c10d_functional.all_gather_into_tensor_coalesced([f32[a], f32[2, b]], 4, "0")
          -> [f32[4 * a], f32[8, b]]

  - schema:
      - _c10d_functional::reduce_scatter_tensor(Tensor input, str reduce_op, int group_size, Any group_name)
          -> Tensor
      - _c10d_functional_autograd::reduce_scatter_tensor(Tensor input, str reduce_op, int group_size,
          Any group_name) -> Tensor
    meta: |
      return scattered_rows(input, reduce_op, group_size)
    examples:
      - torch.ops._c10d_functional.reduce_scatter_tensor(f32[a, 3], "sum", 4, "0")
          -> f32[a // 4, 3] if a % 4 == 0
      - torch.ops._c10d_functional.reduce_scatter_tensor(f32[6], "sum", 4, "0") -> shape-mismatch

  - schema: _c10d_functional::reduce_scatter_tensor_coalesced(Tensor[] inputs, str reduce_op, int group_size,
      Any group_name) -> Tensor[]
    meta: |
      return [scattered_rows(tensor, reduce_op, group_size) for tensor in inputs]
    examples:
      - torch.ops._c10d_functional.reduce_scatter_tensor_coalesced([f32[4 * a], f32[8, b]], "sum", 4, "0")
          -> [f32[a], f32[2, b]]

  - each: [_c10d_functional, _c10d_functional_autograd]
    schema: $name::all_to_all_single(Tensor input, SymInt[] output_split_sizes, SymInt[] input_split_sizes,
      Any group_name) -> Tensor
    meta: |
      require_min_rank(input, 1)
      sent = total(input_split_sizes)
      require(sent == input.shape[0], f"the parts {input_split_sizes} have {sent} rows, unlike {input}")
      return new_like(input, [total(output_split_sizes), *input.shape[1:]])
    examples:
      - torch.ops.$name.all_to_all_single(f32[a + 2, b], [1, c, 0, 3], [a, 2, 0, 0], "0") -> f32[c + 4, b]
      - torch.ops.$name.all_to_all_single(f32[6, b], [1, 1, 1, 1], [1, 1, 1, 1], "0") -> shape-mismatch
