# The kernels of FlashAttention 2, which `lib/_gpu_packages/flash_attn/` calls.
uses:
  nn/gpu_attention_kernels: [require_counters, require_flash_operands, require_flash_options, require_pages]

helpers: |
  def flash_output(q):
      """A q whose features are not next to each other is copied first."""
      return new_preserving(q) if layout_choice(q.stride(-1) == 1, q.shape, True) else new_like(q)

  def flash_results(q, sums, weights, return_softmax):
      require(q.shape[-1] % 8 == 0, f"the kernel needs heads of a multiple of 8 features, not {q}")
      batch, heads, *lengths = weights
      kept = [batch, heads, *[128 * ceil_div(length, 128) for length in lengths]] if return_softmax else [0]
      random_state = new_like(q, [2], torch.int64)
      return flash_output(q), new_like(q, sums, torch.float32), new_like(q, kept), random_state

ops:
  - schema: flash_attn::_flash_attn_forward(Tensor q, Tensor k, Tensor v, float dropout_p,
      float softmax_scale, bool causal, SymInt window_size_left, SymInt window_size_right, float softcap,
      Tensor? alibi_slopes, bool return_softmax) -> (Tensor, Tensor, Tensor, Tensor)
    saves: q, k, v, result[:2], result[3]
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(q, v, k.shape[1])
    backward_flops: attention_backward_flops(q, v, k.shape[1])
    meta: |
      require_flash_operands(q, k, v, 4, 4)
      batch, length, heads, _ = q.shape
      require(k.shape[0] == batch, f"q {q} and k {k} must have the same batch")
      require_flash_options(q, batch, alibi_slopes, dropout_p, softcap)
      return flash_results(q, [batch, heads, length], [batch, heads, length, k.shape[1]], return_softmax)
    examples:
      - torch.ops.flash_attn._flash_attn_forward(f16[b, s, 8, 64], k := f16[b, t, 2, 64], k, 0.0, 1.0, True,
          -1, -1, 0.0, f32[8], False) -> (f16[b, s, 8, 64], f32[b, 8, s], f16[0], i64[2])
      - torch.ops.flash_attn._flash_attn_forward(q := f16[b, 130, 8, 64], q, q, 0.1, 1.0, True, -1, -1, 0.0,
          None, True)[2] -> f16[b, 8, 256, 256]
      - torch.ops.flash_attn._flash_attn_forward(q := f32[b, s, 8, 64], q, q, 0.0, 1.0, True, -1, -1, 0.0,
          None, False) -> dtype-mismatch

  - schema: flash_attn::_flash_attn_varlen_forward(Tensor q, Tensor k, Tensor v, Tensor cu_seqlens_q,
      Tensor cu_seqlens_k, SymInt max_seqlen_q, SymInt max_seqlen_k, float dropout_p, float softmax_scale,
      bool causal, SymInt window_size_left=-1, SymInt window_size_right=-1, float softcap=0.0,
      Tensor? alibi_slopes=None, bool return_softmax=False, Tensor? block_table=None, Tensor? leftpad_k=None,
      Tensor? seqused_k=None, bool zero_tensors=False, SymInt num_splits=0)
      -> (Tensor, Tensor, Tensor, Tensor)
    keeps_tensors: [max_seqlen_q, max_seqlen_k]
    saves: q, k, v, result[:2], result[3], cu_seqlens_q, cu_seqlens_k
    no_gradient: result[1:]
    once_differentiable: true
    flops: attention_flops(q, v, k.shape[0] if is_tensor(max_seqlen_k) else max_seqlen_k)
    backward_flops: attention_backward_flops(q, v, k.shape[0] if is_tensor(max_seqlen_k) else max_seqlen_k)
    meta: |
      require_flash_operands(q, k, v, 3, 3 if block_table is None else 4)
      batch, (tokens, heads, _) = cu_seqlens_q.numel() - 1, q.shape
      require_counters(cu_seqlens_q, batch + 1, "cu_seqlens_q")
      require_counters(cu_seqlens_k, batch + 1, "cu_seqlens_k")
      require_counters(leftpad_k, batch, "leftpad_k")
      require_counters(seqused_k, batch, "seqused_k")
      require_flash_options(q, batch, alibi_slopes, dropout_p, softcap)
      if block_table is not None:
          require_pages(block_table, batch, k)
      longest = [int(n) if is_tensor(n) and return_softmax else n for n in (max_seqlen_q, max_seqlen_k)]
      return flash_results(q, [heads, tokens], [batch, heads, *longest], return_softmax)
    examples:
      - torch.ops.flash_attn._flash_attn_varlen_forward(bf16[n, 8, 64], k := bf16[m, 4, 64], k,
          c := i32[b + 1], c, 9, 9, 0.0, 1.0, True)[:2] -> (bf16[n, 8, 64], f32[8, n])
      - torch.ops.flash_attn._flash_attn_varlen_forward(f16[n, 8, 64], k := f16[m, p, 8, 64], k, c := i32[3],
          c, 9, 9, 0.0, 1.0, True, block_table=i32[2, 4])[0] -> f16[n, 8, 64] if p % 256 == 0
      - torch.ops.flash_attn._flash_attn_varlen_forward(q := f16[n, 8, 64], q, q, c := i64[3], c, 9, 9, 0.0,
          1.0, True) -> dtype-mismatch

  # The two halves of `flash_attn_with_kvcache`, which is no op in the package.
  - schema: flash_attn::append_to_cache(Tensor q, Tensor(a!) k_cache, Tensor(b!) v_cache, Tensor k, Tensor v,
      Tensor? cache_seqlens, Tensor? block_table=None, Tensor? rotary_cos=None, Tensor? rotary_sin=None) -> ()
    meta: |
      require_argument(cache_seqlens is not None, "k and v can only be appended at given cache_seqlens")
      require_rank(k, 4, "k")
      require_same_dtype(q, k, v, rotary_cos, rotary_sin)
      for name, new in (("k", k), ("v", v)):
          require_shape(new, [q.shape[0], k.shape[1], *k_cache.shape[2:]], name)
      room = k_cache.shape[1] * (1 if block_table is None else block_table.shape[1])
      require(q.shape[1] <= room, f"q {q} is longer than the cache, which holds {room} tokens")
      _, used = value_range(cache_seqlens) or (0, 0)
      require(used + k.shape[1] <= room, f"{k.shape[1]} tokens after {used} do not fit in a cache of {room}")
      if rotary_cos is not None:
          require_argument(rotary_sin is not None, "rotary_cos needs rotary_sin")
          require_rank(rotary_cos, 2, "rotary_cos")
          require_shape(rotary_sin, rotary_cos.shape, "rotary_sin")
          positions, pairs = rotary_cos.shape
          require(positions >= room, f"rotary_cos {rotary_cos} is shorter than the cache of {room} tokens")
          require(pairs % 8 == 0 and 2 * pairs <= q.shape[3],
                  f"rotary_cos {rotary_cos} must turn a multiple of 16 features, at most {q.shape[3]}")
    examples:
      - torch.ops.flash_attn.append_to_cache(q := f16[b, s, 8, 64], c := f16[b, 99, 8, 64], c, q, q, i32[b])
          -> None if s <= 99
      - torch.ops.flash_attn.append_to_cache(q := f16[b, 1, 8, 64], c := f16[b, 99, 2, 64], c, q, q, i32[b])
          -> shape-mismatch

  - schema: flash_attn::attend_to_cache(Tensor q, Tensor k_cache, Tensor v_cache, Tensor? cache_seqlens=None,
      Tensor? cache_batch_idx=None, Tensor? cache_leftpad=None, Tensor? block_table=None,
      Tensor? alibi_slopes=None) -> (Tensor, Tensor)
    no_gradient: result
    flops: attention_flops(q, v_cache,
      k_cache.shape[1] * (1 if block_table is None else block_table.shape[1]))
    meta: |
      require_flash_operands(q, k_cache, v_cache, 4, 4)
      batch, length, heads, width = q.shape
      require_flash_options(q, batch, alibi_slopes)
      for cache in (k_cache, v_cache):
          message = f"the features of the cache {cache} must be next to each other in memory"
          require_of_layout(cache.stride(3) == 1, message, "invalid-argument")
      require_counters(cache_seqlens, batch, "cache_seqlens")
      require_counters(cache_batch_idx, batch, "cache_batch_idx")
      require_counters(cache_leftpad, batch, "cache_leftpad")
      if block_table is not None:
          require_argument(cache_batch_idx is None and cache_leftpad is None,
                           "a paged cache takes neither cache_batch_idx nor cache_leftpad")
          require_pages(block_table, batch, k_cache)
      elif cache_batch_idx is None:
          require(batch <= k_cache.shape[0], f"the cache {k_cache} has fewer sequences than q {q}")
      padded = [batch, length, heads, 8 * ceil_div(width, 8)]
      out = flash_output(q) if layout_choice(width % 8 == 0) else new_like(q, padded)[..., :width]
      return out, new_like(q, [batch, heads, length], torch.float32)
    examples:
      - torch.ops.flash_attn.attend_to_cache(f16[b, 1, 8, 64], c := f16[16, t, 2, 64], c, i32[b])
          -> (f16[b, 1, 8, 64], f32[b, 8, 1]) if b <= 16
      - torch.ops.flash_attn.attend_to_cache(q := f16[2, 3, 4, 20], q, q)[0].stride() -> (288, 96, 24, 1)
