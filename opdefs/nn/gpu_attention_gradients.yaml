# The backward kernels of attention on a GPU, as graphs of a training step call them.
uses:
  nn/attention: [new_with_heads_inside]
  nn/windows: [require_gradient]

helpers: |
  def require_attention_gradient(grad, query, value, out):
      require(not query.is_cpu, f"this kernel does not run on the CPU, where {query} is", "device-mismatch")
      require_shape(out, [*query.shape[:-1], value.shape[-1]], "out")
      require_gradient(grad, out)

  def bias_gradient(bias):
      """Its rows are padded to a multiple of 16."""
      *leading, width = bias.shape
      return new_like(bias, [*leading, 16 * ceil_div(width, 16)]).narrow(-1, 0, width)

ops:
  - schema:
      - aten::_scaled_dot_product_flash_attention_backward(Tensor grad_out, Tensor query, Tensor key,
          Tensor value, Tensor out, Tensor logsumexp, Tensor? cum_seq_q, Tensor? cum_seq_k, SymInt max_q,
          SymInt max_k, float dropout_p, bool is_causal, Tensor philox_seed, Tensor philox_offset, *,
          float? scale=None) -> (Tensor grad_query, Tensor grad_key, Tensor grad_value)
      - aten::_scaled_dot_product_cudnn_attention_backward(Tensor grad_out, Tensor query, Tensor key,
          Tensor value, Tensor out, Tensor logsumexp, Tensor philox_seed, Tensor philox_offset,
          Tensor? attn_bias, Tensor? cum_seq_q, Tensor? cum_seq_k, SymInt max_q, SymInt max_k,
          float dropout_p, bool is_causal, *, float? scale=None) -> (Tensor, Tensor, Tensor)
      - aten::_flash_attention_backward(Tensor grad_out, Tensor query, Tensor key, Tensor value, Tensor out,
          Tensor logsumexp, Tensor? cum_seq_q, Tensor? cum_seq_k, SymInt max_q, SymInt max_k, float dropout_p,
          bool is_causal, Tensor rng_state, Tensor unused, *, float? scale=None,
          SymInt? window_size_left=None, SymInt? window_size_right=None) -> (Tensor, Tensor, Tensor)
    mixed_devices: true
    no_derivative: true
    flops: attention_backward_flops(query, value, max_k)
    meta: |
      require_attention_gradient(grad_out, query, value, out)
      return [new_preserving(tensor) for tensor in (query, key, value)]
    examples:
      - aten._scaled_dot_product_flash_attention_backward(q := f16[b, h, s, 64].cuda(), q,
          k := f16[b, h, t, 64].cuda(), k, q, f32[b, h, s].cuda(), None, None, s, t, 0.0, False, i64[2],
          i64[()])[1].shape -> (b, h, t, 64)
      - aten._flash_attention_backward(f16[b, s, h, 32].cuda(), q := f16[b, s, h, 64].cuda(), q, q, q,
          f32[b, h, s].cuda(), None, None, s, s, 0.0, False, i64[2], i64[()]) -> shape-mismatch

  - schema: aten::_scaled_dot_product_efficient_attention_backward(Tensor grad_out_, Tensor query, Tensor key,
      Tensor value, Tensor? attn_bias, Tensor out, Tensor logsumexp, Tensor philox_seed, Tensor philox_offset,
      float dropout_p, bool[4] grad_input_mask, bool is_causal=False, *, float? scale=None)
      -> (Tensor, Tensor, Tensor, Tensor)
    mixed_devices: true
    no_derivative: true
    flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      require_attention_gradient(grad_out_, query, value, out)
      gradients = [new_with_heads_inside(tensor, tensor.shape) for tensor in (query, key, value)]
      return *gradients, bias_gradient(attn_bias) if attn_bias is not None and grad_input_mask[3] else None
    examples:
      - aten._scaled_dot_product_efficient_attention_backward(q := f32[2, 3, 5, 8].cuda(), q, q, q,
          f32[2, 3, 5, 5].cuda(), q, f32[2, 3, 32].cuda(), i64[()], i64[()], 0.0, [True] * 4)[3].stride()
          -> (240, 80, 16, 1)

  - schema: aten::_efficient_attention_backward(Tensor grad_out_, Tensor query, Tensor key, Tensor value,
      Tensor? bias, Tensor out, Tensor? cu_seqlens_q, Tensor? cu_seqlens_k, SymInt max_seqlen_q,
      SymInt max_seqlen_k, Tensor logsumexp, float dropout_p, Tensor philox_seed, Tensor philox_offset,
      int custom_mask_type, bool bias_requires_grad, *, float? scale=None, int? num_splits_key=None,
      int? window_size=None, bool shared_storage_dqdkdv=False) -> (Tensor, Tensor, Tensor, Tensor)
    mixed_devices: true
    no_derivative: true
    flops: attention_backward_flops(query, value, max_seqlen_k)
    meta: |
      require_attention_gradient(grad_out_, query, value, out)
      gradients = [new_preserving(tensor) for tensor in (query, key, value)]
      if shared_storage_dqdkdv:
          gradients = torch.stack(gradients, -3).contiguous().unbind(-3)
      return *gradients, new_like(query, [], default_dtype()) if bias is None else bias_gradient(bias)
    examples:
      - aten._efficient_attention_backward(q := f32[b, s, h, 8].cuda(), q, k := f32[b, t, h, 8].cuda(), k,
          None, q, None, None, s, t, f32[b, h, 32].cuda(), 0.0, i64[()], i64[()], 0, False)[2].shape
          -> (b, t, h, 8)
