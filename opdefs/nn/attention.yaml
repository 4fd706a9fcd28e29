# Scaled dot-product attention, and the kernels that it chooses between.
uses:
  nn/attention_parts: [attention_by_products, attention_in_parts]
  nn/windows: [require_gradient]

helpers: |
  def require_attention_operands(query, key, value, attn_mask=None):
      for what, tensor in (("the query", query), ("the key", key), ("the value", value)):
          require_min_rank(tensor, 2, what)
      require_same_dtype(query, key, value)
      require_dtype(query, FLOATS, "the query")
      require(query.shape[-1] == key.shape[-1],
              f"the query {query} and the key {key} must have the same last size")
      require(key.shape[-2] == value.shape[-2], f"the key {key} and the value {value} must be equally long")
      if attn_mask is not None:
          require_dtype(attn_mask, BOOL + additive_mask_dtypes(query), "the mask")

  def additive_mask_dtypes(query):
      return (torch.float32,) if query.dtype == torch.float32 else (torch.float32, query.dtype)

  def require_head_groups(query, tensor):
      heads, groups = query.shape[-3], tensor.shape[-3]
      require(groups > 0 and heads % groups == 0,
              f"the {heads} heads of {query} cannot share the {groups} of {tensor} evenly")

  def attention_batch(query, tensor, enable_gqa):
      """The leading sizes of a key or value, once its heads are repeated for the query's."""
      if not enable_gqa:
          return tensor.shape[:-2]
      require(min(query.ndim, tensor.ndim) >= 3,
              f"enable_gqa needs a dimension of heads in {query} and {tensor}")
      require_head_groups(query, tensor)
      return (*tensor.shape[:-3], query.shape[-3])

  def attention_shapes(query, key, value, attn_mask, enable_gqa):
      """The shapes of the result and of the attention weights."""
      batch = broadcast_shapes(query.shape[:-2], attention_batch(query, key, enable_gqa))
      weights = [*batch, query.shape[-2], key.shape[-2]]
      if attn_mask is not None:
          require_expandable(attn_mask, weights)
      batch = broadcast_shapes(batch, attention_batch(query, value, enable_gqa))
      return [*batch, query.shape[-2], value.shape[-1]], weights

  def considers_fused_attention(query, key, value, dropout_p, enable_gqa):
      """The first half of the condition under which a fused kernel runs in place of two matmuls."""
      if any(tensor.ndim != 4 for tensor in (query, key, value)):
          return False
      if query.is_cpu and not known(dropout_p == 0):
          return False
      alike = (key.shape[:2] == value.shape[:2]) & (query.shape[0] == key.shape[0])
      return alike if enable_gqa else alike & (query.shape[1] == key.shape[1])

  def fits_fused_attention(query, key, value, attn_mask):
      if query.is_cpu and attn_mask is not None and attn_mask.ndim not in (2, 4):
          return False
      return (query.shape[3] == value.shape[3]) & all(tensor.stride(3) == 1 for tensor in (query, key, value))

  def require_fused_attention(query, key, value):
      for tensor in (query, key, value):
          require_rank(tensor, 4, "each of query, key and value")
      require_attention_operands(query, key, value)
      require(key.shape[:2] == value.shape[:2],
              f"the key {key} and the value {value} must have the same batch and heads")
      require(query.shape[0] == key.shape[0], f"the query {query} and the key {key} must have the same batch")
      require_head_groups(query, key)
      require(query.shape[2] > 0 and key.shape[2] > 0,
              f"neither the query {query} nor the key {key} may have a length of 0")

  def new_with_heads_inside(like, shape, dtype=None):
      """A new [batch, heads, length, ...] tensor that lies in memory as [batch, length, heads, ...]."""
      return new_like(like, [shape[0], shape[2], shape[1], *shape[3:]], dtype).transpose(1, 2)

ops:
  - schema: aten::scaled_dot_product_attention(Tensor query, Tensor key, Tensor value, Tensor? attn_mask=None,
      float dropout_p=0.0, bool is_causal=False, *, float? scale=None, bool enable_gqa=False) -> Tensor
    python: [F.scaled_dot_product_attention]
    composite: |
      return attention_in_parts(query, key, value, attn_mask, dropout_p, enable_gqa)
    untraceable: |
      if query.ndim == key.ndim == value.ndim == 4 and dropout_p == 0:  # it looks for a fused kernel
          asks(query.shape[0] == key.shape[0], query.shape[0] == value.shape[0])
          if fits_fused_attention(query, key, value, attn_mask) is not False:
              asks(query.shape[2] > 0, key.shape[2] > 0)
    meta: |
      require_attention_operands(query, key, value, attn_mask)
      require_probability(dropout_p, "dropout_p")
      # With nothing to attend to, or nothing that attends, the batch is the query's and is not broadcast.
      idle = (value.numel() == 0) | (query.shape[-2] == 0)
      unbroadcast = [*query.shape[:-1], value.shape[-1]]
      if known(idle):
          return new_like(query, unbroadcast)
      shape, _ = attention_shapes(query, key, value, attn_mask, enable_gqa)
      require(not idle or shape == unbroadcast, f"an empty {query} or {value} does not broadcast")
      fused = considers_fused_attention(query, key, value, dropout_p, enable_gqa)
      if attn_mask is not None and attn_mask.ndim < 2:
          require(not fused, f"for these operands the mask must be at least 2-d, not {attn_mask}",
                  raises="IndexError")
      if fused is not False:
          fused &= fits_fused_attention(query, key, value, attn_mask)
      if attn_mask is not None and is_causal:
          require_argument(fused, "attn_mask and is_causal cannot be combined for these operands")
      # Only a fused kernel keeps the order in which the query lies in memory.
      if fused is not False and not known(contiguity(query)) and layout_choice(fused, shape, True):
          return make_tensor(shape, query.dtype, query.device, preserved_strides(query))
      return new_like(query, shape)
    examples:
      - F.scaled_dot_product_attention(f32[b, h, s, 64], f32[b, h, t, 64], f32[b, h, t, 32], bool[s, t])
          -> f32[b, h, s, 32]
      - F.scaled_dot_product_attention(f32[b, 8, s, d], f32[b, 2, t, d], f32[b, 2, t, d], enable_gqa=True)
          -> f32[b, 8, s, d]
      - F.scaled_dot_product_attention(f32[b, s, d], f32[t, d], f32[u, d], is_causal=True)
          -> f32[b, s, d] if t == u;
          stricter in shape-mismatch because PyTorch ignores the keys when there are no values
      - F.scaled_dot_product_attention(q := f32[2, 5, 3, 8].transpose(1, 2), q, q).stride() -> (120, 8, 24, 1)
      - F.scaled_dot_product_attention(q := f32[2, 5, 3, 8].transpose(1, 2), q, q, dropout_p=0.1).stride()
          -> (120, 40, 8, 1)
      - F.scaled_dot_product_attention(f32[b, 8, s, d], f32[b, 2, t, d], f32[b, 2, t, d]) -> shape-mismatch
      - F.scaled_dot_product_attention(q := f32[b, 4, d], q, q, bool[4, 5]) -> shape-mismatch
      - F.scaled_dot_product_attention(q := f32[b, h, 4, d], q, q, bool[4]) -> shape-mismatch
      - F.scaled_dot_product_attention(f32[1, s, d], f32[3, 0, d], f32[3, 0, e]) -> f32[1, s, e]
      - F.scaled_dot_product_attention(q := f32[b, 4, d], q, q, i64[4, 4]) -> dtype-mismatch

  - schema: aten::_scaled_dot_product_attention_math(Tensor query, Tensor key, Tensor value,
      Tensor? attn_mask=None, float dropout_p=0.0, bool is_causal=False, Tensor? dropout_mask=None,
      *, float? scale=None, bool enable_gqa=False) -> (Tensor, Tensor)
    python: [torch._scaled_dot_product_attention_math]
    composite: |
      return attention_by_products(query, key, value, attn_mask, dropout_p, enable_gqa)
    meta: |
      require_argument(attn_mask is None or not is_causal, "attn_mask and is_causal cannot be combined")
      # It computes halves in float32, and its scaling makes floats of an integer query or key.
      widened = lambda tensor: tensor.float() if tensor is not None and tensor.dtype in HALVES else tensor
      require_attention_operands(*map(widened, (query * 1.0, key * 1.0, value, attn_mask)))
      return [new_like(query, shape) for shape in attention_shapes(query, key, value, attn_mask, enable_gqa)]
    examples:
      - aten._scaled_dot_product_attention_math(f32[b, s, d], f32[b, t, d], f32[b, t, e])
          -> (f32[b, s, e], f32[b, s, t])
      - aten._scaled_dot_product_attention_math(q := f32[s, d], q, q, f32[s, s], is_causal=True)
          -> invalid-argument

  - schema: aten::_scaled_dot_product_flash_attention_for_cpu(Tensor query, Tensor key,
      Tensor value, float dropout_p=0.0, bool is_causal=False, *, Tensor? attn_mask=None, float? scale=None)
      -> (Tensor output, Tensor logsumexp)
    python: [torch._scaled_dot_product_flash_attention_for_cpu]
    saves: query, key, value, attn_mask, result
    no_gradient: result[1]
    refuses_gradient: attn_mask
    once_differentiable: true
    flops: attention_flops(query, value, key.shape[-2])
    backward_flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      require_fused_attention(query, key, value)
      require(query.shape[3] == value.shape[3],
              f"the query {query} and the value {value} must have the same last size")
      require_argument(dropout_p == 0, f"this kernel has no dropout, but dropout_p is {dropout_p}")
      if attn_mask is not None:
          require_rank(attn_mask, (2, 4), "the mask")
          require_dtype(attn_mask, additive_mask_dtypes(query), "the mask")
          require_expandable(attn_mask, [*query.shape[:3], key.shape[2]])
      sums = new_with_heads_inside(query, query.shape[:3], promote_types(query.dtype, torch.float32))
      return new_preserving(query), sums
    examples:
      - aten._scaled_dot_product_flash_attention_for_cpu(f16[b, h, s, d], k := f16[b, h, t, d], k)
          -> (f16[b, h, s, d], f32[b, h, s])
      - aten._scaled_dot_product_flash_attention_for_cpu(q := f32[b, s, d], q, q) -> shape-mismatch

  - schema: aten::_scaled_dot_product_flash_attention_for_cpu_backward(Tensor grad_out,
      Tensor query, Tensor key, Tensor value, Tensor out, Tensor logsumexp, float dropout_p, bool is_causal,
      *, Tensor? attn_mask=None, float? scale=None) -> (Tensor grad_query, Tensor grad_key, Tensor grad_value)
    no_derivative: true
    flops: attention_backward_flops(query, value, key.shape[-2])
    meta: |
      result, sums = aten._scaled_dot_product_flash_attention_for_cpu(query, key, value, attn_mask=attn_mask)
      require_gradient(grad_out, result)
      require_shape(out, result.shape, "out")
      require_shape(logsumexp, sums.shape, "logsumexp")
      require_dtype(logsumexp, (sums.dtype,), "logsumexp")
      require_same_dtype(query, out)
      return [new_with_heads_inside(tensor, tensor.shape) for tensor in (query, key, value)]
    examples:
      - aten._scaled_dot_product_flash_attention_for_cpu_backward(
          q := f32[b, h, s, d], q, k := f32[b, h, t, d], k, q, f32[b, h, s], 0.0, False)
          -> (f32[b, h, s, d], f32[b, h, t, d], f32[b, h, t, d]);
          stricter in shape-mismatch because the forward op refuses a length of 0
