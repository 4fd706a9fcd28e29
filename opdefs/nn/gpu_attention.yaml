# The attention kernels that graphs traced on a GPU call, with the results that PyTorch's tracer gives them.
uses:
  nn/attention: [new_with_heads_inside, require_fused_attention]

helpers: |
  def require_gpu_attention(query, key, value, attn_bias, dtypes):
      require(not query.is_cpu, f"this kernel does not run on the CPU, where {query} is", "device-mismatch",
              raises="NotImplementedError")
      require_fused_attention(query, key, value)
      require_dtype(query, dtypes, "the query")
      if attn_bias is not None:
          require_same_dtype(query, attn_bias)
          require_expandable(attn_bias, [*query.shape[:3], key.shape[2]])

ops:
  - schema: aten::_scaled_dot_product_flash_attention(Tensor query, Tensor key, Tensor value,
      float dropout_p=0.0, bool is_causal=False, bool return_debug_mask=False, *, float? scale=None)
      -> (Tensor output, Tensor logsumexp, Tensor cum_seq_q, Tensor cum_seq_k, SymInt max_q, SymInt max_k,
      Tensor rng_state, Tensor unused, Tensor debug_attn_mask)
    python: [torch._scaled_dot_product_flash_attention]
    saves: query, key, value, result[:2]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[-2])
    backward_flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      require_gpu_attention(query, key, value, None, HALVES)
      require(query.shape[3] == value.shape[3],
              f"the query {query} and the value {value} must have the same last size")
      if return_debug_mask:
          unsupported("the shape of the debug mask depends on the GPU")
      sums = new_like(query, query.shape[:3], torch.float32)
      random_state = new_like(query, [2], torch.uint64), new_like(query, [], torch.uint64)
      lengths = query.shape[2], key.shape[2]
      return new_preserving(query), sums, None, None, *lengths, *random_state, new_like(query, [0])
    examples:
      - aten._scaled_dot_product_flash_attention(f16[b, h, s, 64].cuda(), k := f16[b, h, t, 64].cuda(),
          k)[1].shape -> (b, h, s)
      - aten._scaled_dot_product_flash_attention(q := f16[b, h, s, 64], q, q) -> device-mismatch

  - schema: aten::_scaled_dot_product_efficient_attention(Tensor query, Tensor key,
      Tensor value, Tensor? attn_bias, bool compute_log_sumexp, float dropout_p=0.0, bool is_causal=False,
      *, float? scale=None) -> (Tensor output, Tensor log_sumexp, Tensor philox_seed, Tensor philox_offset)
    python: [torch._scaled_dot_product_efficient_attention]
    saves: query, key, value, attn_bias, result[:2]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[-2])
    backward_flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      require_gpu_attention(query, key, value, attn_bias, (*HALVES, torch.float32))
      batch, heads, length, _ = query.shape
      sums = new_like(
          query, [batch, heads, 32 * ceil_div(length, 32) if compute_log_sumexp else 0], torch.float32
      )
      output = new_with_heads_inside(query, [batch, heads, length, value.shape[3]])
      return output, sums, new_like(query, [], torch.int64), new_like(query, [], torch.int64)
    examples:
      - aten._scaled_dot_product_efficient_attention(q := f32[b, h, 40, 64].cuda(), q, q, None, True)[1].shape
          -> (b, h, 64)
      - aten._scaled_dot_product_efficient_attention(q := f64[b, h, s, 64].cuda(), q, q, None, True)
          -> dtype-mismatch
