# The GPU's attention kernels that take [batch, length, heads, features], or sequences that lie end to end.
uses:
  nn/gpu_attention: [require_gpu_attention]
  nn/flex_attention: [new_in_order_of]

helpers: |
  def require_flash_operands(q, k, v, rank, key_rank):
      require_rank(q, rank, "q")
      require_rank(k, key_rank, "k")
      require_shape(v, k.shape, "v, like k,")
      require_dtype(q, HALVES, "q")
      require_same_dtype(q, k, v)
      (heads, width), groups = q.shape[-2:], k.shape[-2]
      require(k.shape[-1] == width, f"q {q} and k {k} must have the same last size")
      require(width <= 256, f"a head can have at most 256 features, but those of q {q} have {width}")
      require(groups > 0 and heads % groups == 0,
              f"the {heads} heads of q {q} cannot share the {groups} of k {k} evenly")

  def require_flash_options(q, batch, alibi_slopes, dropout_p=0.0, softcap=0.0):
      require(batch > 0, f"the batch of q {q} must not be empty")
      require_argument(0 <= dropout_p < 1, f"dropout_p must be at least 0 and below 1, not {dropout_p}")
      require_argument(softcap <= 0 or dropout_p == 0, "softcap and dropout cannot be combined")
      if alibi_slopes is not None:
          require_dtype(alibi_slopes, (torch.float32,), "alibi_slopes")
          require_shape(alibi_slopes, [batch, q.shape[-2]][alibi_slopes.ndim == 1:], "alibi_slopes")

  def require_counters(tensor, length, what):
      if tensor is not None:
          require_dtype(tensor, (torch.int32,), what)
          require_shape(tensor, [length], what)

  def require_pages(block_table, batch, cache):
      require_dtype(block_table, (torch.int32,), "block_table")
      require_rank(block_table, 2, "block_table")
      require(block_table.shape[0] == batch, f"block_table {block_table} must have {batch} rows")
      require(cache.shape[1] % 256 == 0, f"the pages of {cache} must hold a multiple of 256 tokens")

ops:
  - schema: aten::_flash_attention_forward(Tensor query, Tensor key, Tensor value, Tensor? cum_seq_q,
      Tensor? cum_seq_k, SymInt max_q, SymInt max_k, float dropout_p, bool is_causal, bool return_debug_mask,
      *, float? scale=None, SymInt? window_size_left=None, SymInt? window_size_right=None,
      Tensor? seqused_k=None, Tensor? alibi_slopes=None, Tensor? block_table=None, int? num_splits=None)
      -> (Tensor output, Tensor softmax_logsumexp, Tensor rng_state, Tensor unused, Tensor debug_attn_mask)
    saves: query, key, value, cum_seq_q, cum_seq_k, result[:2]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[1] if cum_seq_k is None else max_k)
    backward_flops: attention_backward_flops(query, value, key.shape[1] if cum_seq_k is None else max_k)
    meta: |
      require(not query.is_cpu, f"this kernel does not run on the CPU, where {query} is", "device-mismatch")
      is_packed = cum_seq_q is not None
      rank = 3 if is_packed else 4
      require_flash_operands(query, key, value, rank, rank if block_table is None else 4)
      require(query.shape[-1] % 8 == 0, f"the kernel needs heads of a multiple of 8 features, not {query}")
      batch = cum_seq_q.numel() - 1 if is_packed else query.shape[0]
      require_flash_options(query, batch, alibi_slopes, dropout_p)
      require_counters(cum_seq_q, batch + 1, "cum_seq_q")
      require_counters(cum_seq_k, batch + 1, "cum_seq_k")
      require_counters(seqused_k, batch, "seqused_k")
      if block_table is not None:
          require_pages(block_table, batch, key)
      elif not is_packed:
          require(key.shape[0] == batch, f"the query {query} and the key {key} must have the same batch")
      if return_debug_mask:
          unsupported("the shape of the debug mask depends on the GPU")
      sums = new_like(query, [*query.shape[:-3], query.shape[-2], query.shape[-3]], torch.float32)
      random_state = new_like(query, [2], torch.uint64), new_like(query, [], torch.uint64)
      return new_preserving(query), sums, *random_state, new_like(query, [0])
    examples:
      - aten._flash_attention_forward(f16[b, s, 8, 64].cuda(), k := f16[b, t, 2, 64].cuda(), k, None, None, s,
          t, 0.0, True, False)[1].shape -> (b, 8, s)
      - aten._flash_attention_forward(q := bf16[n, 8, 64].cuda(), q, q, c := i32[b + 1].cuda(), c, 9, 9, 0.0,
          True, False)[1].shape -> (8, n)
      - aten._flash_attention_forward(q := f32[b, s, 8, 64].cuda(), q, q, None, None, s, s, 0.0, True,
          False) -> dtype-mismatch

  - schema: aten::_efficient_attention_forward(Tensor query, Tensor key, Tensor value, Tensor? bias,
      Tensor? cu_seqlens_q, Tensor? cu_seqlens_k, SymInt? max_seqlen_q, SymInt? max_seqlen_k, float dropout_p,
      int custom_mask_type, bool compute_log_sumexp=False, *, float? scale=None, Tensor? seqlen_k=None,
      int? window_size=None)
      -> (Tensor output, Tensor logsumexp, Tensor philox_seed, Tensor philox_offset,
      SymInt max_seqlen_batch_q, SymInt max_seqlen_batch_k)
    saves: query, key, value, bias, result[:2]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(query, value, max_seqlen_k or key.shape[1])
    backward_flops: attention_backward_flops(query, value, max_seqlen_k or key.shape[1])
    meta: |
      operands = [tensor.transpose(1, 2) for tensor in (query, key, value)]
      require_gpu_attention(*operands, bias, (*HALVES, torch.float32))
      batch, longest, heads, _ = query.shape
      require(key.shape[2] == heads, f"the query {query} and the key {key} must have the same heads")
      if cu_seqlens_q is not None:
          require(batch == 1, f"with cu_seqlens_q, the batch of the query {query} must be 1")
          require_argument(max_seqlen_q is not None, "cu_seqlens_q needs max_seqlen_q")
          batch, longest = cu_seqlens_q.numel() - 1, max_seqlen_q
          require_counters(cu_seqlens_q, batch + 1, "cu_seqlens_q")
          require_counters(cu_seqlens_k, batch + 1, "cu_seqlens_k")
      padded = 32 * ceil_div(longest, 32) if compute_log_sumexp else 0
      output = new_like(query, [*query.shape[:3], value.shape[3]])
      random_state = [new_like(query, [], torch.int64) for _ in range(2)]
      lengths = longest, key.shape[1] if max_seqlen_k is None else max_seqlen_k
      return output, new_like(query, [batch, heads, padded], torch.float32), *random_state, *lengths
    examples:
      - aten._efficient_attention_forward(f32[b, s, h, 64].cuda(), f32[b, t, h, 64].cuda(),
          f32[b, t, h, 32].cuda(), None, None, None, None, None, 0.0, 0).output.shape -> (b, s, h, 32)
      - aten._efficient_attention_forward(q := f16[1, n, h, 64].cuda(), q, q, None, c := i32[b + 1].cuda(), c,
          40, 40, 0.0, 0, True).logsumexp.shape -> (b, h, 64)

  # Like those of `gpu_attention`, this one takes [batch, heads, length, features].
  - schema: aten::_scaled_dot_product_cudnn_attention(Tensor query, Tensor key, Tensor value,
      Tensor? attn_bias, bool compute_log_sumexp, float dropout_p=0.0, bool is_causal=False,
      bool return_debug_mask=False, *, float? scale=None)
      -> (Tensor output, Tensor logsumexp, Tensor cum_seq_q, Tensor cum_seq_k, SymInt max_q, SymInt max_k,
      Tensor philox_seed, Tensor philox_offset, Tensor debug_attn_mask)
    python: [torch._scaled_dot_product_cudnn_attention]
    saves: query, key, value, attn_bias, result[:2]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[-2])
    backward_flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      require_gpu_attention(query, key, value, attn_bias, HALVES)
      output = new_in_order_of(query, [*query.shape[:3], value.shape[3]])
      sums = new_like(query, [*query.shape[:3], 1], torch.float32)
      random_state = [new_like(query, [], torch.int64) for _ in range(2)]
      return output, sums, None, None, query.shape[2], key.shape[2], *random_state, None
    examples:
      - aten._scaled_dot_product_cudnn_attention(f16[b, h, s, 64].cuda(), f16[b, h, t, 64].cuda(),
          f16[b, h, t, 32].cuda(), None, True).output.shape -> (b, h, s, 32)
