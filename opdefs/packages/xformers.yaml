# The kernels of `xformers.ops` on an Ampere GPU or later, which `lib/_gpu_packages/xformers/` calls.
helpers: |
  def require_aligned(tensor, dims, what):
      """The kernels read 16 bytes at a time."""
      step = 16 // tensor.element_size()
      for dim in dims:
          require(tensor.stride(dim) % step == 0,
                  f"the rows of {what} {tensor} must start at multiples of {step}, "
                  f"but its strides are {list(tensor.stride())}; slice it from a padded tensor",
                  "invalid-argument")
      message = f"the last dimension of {what} {tensor} must be contiguous"
      require_of_layout(tensor.stride(-1) <= 1, message, "invalid-argument", "use `.contiguous()`")

ops:
  - schema: xformers::memory_efficient_attention(Tensor query, Tensor key, Tensor value,
      Tensor? attn_bias=None, float p=0.0) -> Tensor
    saves: query, key, value, attn_bias, result
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[1])
    backward_flops: attention_backward_flops(query, value, key.shape[1])
    meta: |
      require_rank(query, (3, 4, 5), "the query")
      require_rank(key, query.ndim, "the key")
      require_dtype(query, (*HALVES, torch.float32), "the query")
      require_same_dtype(query, key, value, attn_bias)
      require_probability(p, "p")
      (batch, length, *heads, width), keys = query.shape, key.shape[1]
      require_shape(key, [batch, keys, *heads, width], "the key")
      require_shape(value, [batch, keys, *heads, *value.shape[-1:]], "the value")
      step = 16 // query.element_size()
      for what, tensor in (("the query", query), ("the value", value)):
          require(tensor.shape[-1] % step == 0,
                  f"the last size of {what} {tensor} must be a multiple of {step}")
          require_aligned(tensor, [-2] if heads else [], what)
      if attn_bias is not None:
          require_shape(attn_bias, [batch, *heads, length, keys], "the bias")
          require_aligned(attn_bias, range(attn_bias.ndim - 1), "the bias")
      return new_like(query, [batch, length, *heads, value.shape[-1]])
    examples:
      - torch.ops.xformers.memory_efficient_attention(f16[b, s, h, 64], f16[b, t, h, 64], f16[b, t, h, 32])
          -> f16[b, s, h, 32]
      - torch.ops.xformers.memory_efficient_attention(q := f16[b, 8 * n, 64], k := f16[b, t, 64], k,
          f16[b, 8 * n, t]) -> f16[b, 8 * n, 64] if t % 8 == 0
      - torch.ops.xformers.memory_efficient_attention(q := f32[b, 5, 2, 8], q, q, f32[b, 2, 5, 8][..., :5])
          -> f32[b, 5, 2, 8]
      - torch.ops.xformers.memory_efficient_attention(f16[b, s, 8, 64], k := f16[b, s, 2, 64], k)
          -> shape-mismatch
      - torch.ops.xformers.memory_efficient_attention(q := f16[b, 8, 2, 64], q, q, f16[8, 8])
          -> shape-mismatch
