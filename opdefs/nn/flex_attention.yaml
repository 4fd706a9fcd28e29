# The sizes of FlexAttention. `lib/torch/nn/attention/` runs the functions that it is given.
uses:
  nn/attention: [require_head_groups]

helpers: |
  def new_in_order_of(query, shape):
      """A new 4-d tensor that lies in memory as the query does, but with its features innermost."""
      steps = [math.inf if typical(stride) is None else typical(stride) for stride in query.stride()]
      order = sorted([2, 1, 0], key=lambda dim: steps[dim])
      return make_tensor(shape, query.dtype, query.device, strides_in_order(shape, [3, *order]))

ops:
  - schema: functional::flex_attention(Tensor query, Tensor key, Tensor value) -> (Tensor, Tensor)
    saves: query, key, value, result
    once_differentiable: true
    raises: ValueError
    flops: attention_flops(query, value, key.shape[-2])
    backward_flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      for what, tensor in (("the query", query), ("the key", key), ("the value", value)):
          require_rank(tensor, 4, what, raises="NotImplementedError")
      require(query.shape[3] == key.shape[3],
              f"the query {query} and the key {key} must have the same last size")
      require(key.shape[1:3] == value.shape[1:3],
              f"the key {key} and the value {value} must have the same heads and length",
              raises="ValueError RuntimeError")
      require_head_groups(query, key)
      for tensor in (key, value):
          require(tensor.shape[0] in (query.shape[0], 1),
                  f"the batch of {tensor} must be 1, or that of the query {query}")
      sums = new_like(query, query.shape[:3], promote_types(query.dtype, torch.float32))
      return new_in_order_of(query, [*query.shape[:3], value.shape[3]]), sums
    examples:
      - torch.ops.functional.flex_attention(f16[b, 8, s, d], f16[b, 2, t, d], f16[b, 2, t, e])
          -> (f16[b, 8, s, e], f32[b, 8, s])
      - torch.ops.functional.flex_attention(q := f32[2, 6, 4, 8].transpose(1, 2), q, q)[0].stride()
          -> (192, 8, 32, 1)
      - torch.ops.functional.flex_attention(f32[b, h, s, 8], k := f32[b, h, s, 4], k) -> shape-mismatch
