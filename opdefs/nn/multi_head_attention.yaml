# The whole attention layer: projections, heads, masks and the output projection.
uses:
  nn/attention_parts: [attended_rows, extended_heads, merged_mask, projected_heads]
  nn/windows: [counts_as_zero]

helpers: |
  def require_projections(query, key, value, packed, separate, bias):
      """Either one packed weight or three separate ones bring the operands to the query's width."""
      width = query.shape[-1]
      require(key.shape[:-1] == value.shape[:-1],
              f"the key {key} and the value {value} must have the same length and batch")
      if separate is None:
          require_argument(packed is not None,
                           "in_proj_weight is needed unless use_separate_proj_weight is set")
          require_shape(packed, [3 * width, width], "in_proj_weight")
          require(key.shape[-1] == width and value.shape[-1] == width,
                  f"{key} and {value} must be {width} wide, like the query")
      else:
          for letter, weight, operand in zip("qkv", separate, (query, key, value)):
              require_argument(weight is not None, f"use_separate_proj_weight needs {letter}_proj_weight")
              require_shape(weight, [width, operand.shape[-1]], f"{letter}_proj_weight")
      if bias is not None:
          require_shape(bias, [3 * width], "in_proj_bias")
      require_same_dtype(query, key, value, bias, *(separate or [packed]))

  def attended_length(query, key, num_heads, static, appended):
      """How many positions there are to attend to, with ready-made keys and values or learned extra ones."""
      batch, width = math.prod(query.shape[1:-1]), query.shape[-1]
      require_same_dtype(query, *static)
      lengths = []
      for letter, given in zip("kv", static):
          if given is None:
              require(key.shape[1:-1] == query.shape[1:-1],
                      f"the query {query} and the key {key} must have the same batch")
          else:
              require_rank(given, 3, f"static_{letter}")
              require_shape(
                  given, [batch * num_heads, given.shape[1], width // num_heads], f"static_{letter}"
              )
          lengths.append(key.shape[0] if given is None else given.shape[1])
      require(lengths[0] == lengths[1], f"there are {lengths[0]} keys, but {lengths[1]} values")
      if all(row is None for row in appended):
          return lengths[0], 0
      require_argument(all(row is not None for row in appended), "bias_k and bias_v must be given together")
      require_argument(all(given is None for given in static),
                       "bias_k and bias_v cannot extend static_k or static_v")
      for row in appended:
          require(promote_types(query.dtype, row.dtype) == query.dtype,
                  f"{row} is too precise for {query}", "dtype-mismatch")
          require(row.shape == (1, 1, width)[-row.ndim:],
                  f"bias_k and bias_v must have the shape [1, 1, {width}], not {row}")
      return lengths[0], 1

  def projected_output(query, weight, bias):
      """The heads' results are projected as one matrix, with a row for each position of each sequence."""
      require_rank(weight, 2, "the output weight")
      rows = F.linear(new_like(query, [math.prod(query.shape[:-1]), query.shape[-1]]), weight, bias)
      return new_like(rows, [*query.shape[:-1], rows.shape[1]])

  def require_mask_dtypes(query, masks, need_weights):
      """Boolean masks take the query's dtype, and then all are added up."""
      for mask in masks:
          require_dtype(mask, BOOL + FLOATS, "a mask")
      dtypes = [query.dtype if mask.dtype == torch.bool else mask.dtype for mask in masks] or [query.dtype]
      total = promote_types(dtypes[0], dtypes[-1])
      require(total == query.dtype or (total == torch.float32 and not need_weights),
              f"a mask must be boolean or have the dtype of the query {query}, not {total}", "dtype-mismatch")

ops:
  - schema: functional::multi_head_attention_forward(Tensor query, Tensor key,
      Tensor value, int embed_dim_to_check, int num_heads, Tensor? in_proj_weight, Tensor? in_proj_bias,
      Tensor? bias_k, Tensor? bias_v, bool add_zero_attn, float dropout_p, Tensor out_proj_weight,
      Tensor? out_proj_bias, bool training=True, Tensor? key_padding_mask=None, bool need_weights=True,
      Tensor? attn_mask=None, bool use_separate_proj_weight=False, Tensor? q_proj_weight=None,
      Tensor? k_proj_weight=None, Tensor? v_proj_weight=None, Tensor? static_k=None, Tensor? static_v=None,
      bool average_attn_weights=True, bool is_causal=False) -> (Tensor, Tensor?)
    python: [F.multi_head_attention_forward]
    composite: |
      given = (q_proj_weight, k_proj_weight, v_proj_weight)
      heads = projected_heads([query, key, value], num_heads, in_proj_weight, given, in_proj_bias)
      heads[1:] = map(extended_heads, heads[1:], (static_k, static_v), (bias_k, bias_v), [add_zero_attn] * 2)
      is_hinted = is_causal and key_padding_mask is None and not need_weights
      mask = merged_mask(*heads[:2], None if is_hinted else attn_mask, key_padding_mask)
      rows, weights = attended_rows(*heads, mask, dropout_p if training else 0.0, need_weights)
      weights = weights.mean(1) if need_weights and average_attn_weights else weights
      return F.linear(rows.view(-1, query.shape[-1]), out_proj_weight, out_proj_bias), weights
    raises: [RuntimeError, AssertionError]
    untraceable: |
      needs_plain(in_proj_weight is None or in_proj_weight.shape)
      if not need_weights and not (training and dropout_p > 0):  # it looks for a fused kernel
          asks(query.shape[0] > 0, key.shape[0] > 0)
      asks(same_sizes(key.shape[:-1], value.shape[:-1]),
           attn_mask is None or same_sizes(attn_mask.shape[-2:], (query.shape[0], key.shape[0])))
    meta: |
      require_rank(query, (2, 3), "the query")
      require_rank(key, query.ndim, "the key")
      require_dtype(query, FLOATS, "the query")
      targets, *batch, width = query.shape
      require(width == embed_dim_to_check,
              f"the layer is {embed_dim_to_check} wide, but the query is {query}", raises="AssertionError")
      require(num_heads > 0 and width % num_heads == 0,
              f"a width of {width} does not split into {num_heads} heads",
              raises="AssertionError RuntimeError")
      require_argument(attn_mask is not None or not is_causal,
                       "is_causal is only a hint about attn_mask, which is missing")
      require_probability(dropout_p if training else 0, "dropout_p")
      separate = [q_proj_weight, k_proj_weight, v_proj_weight] if use_separate_proj_weight else None
      require_projections(query, key, value, in_proj_weight, separate, in_proj_bias)
      sources, learned = attended_length(query, key, num_heads, [static_k, static_v], [bias_k, bias_v])

      if attn_mask is not None:
          require_rank(attn_mask, (2, 3), "attn_mask")
      if key_padding_mask is not None:
          require_shape(key_padding_mask, [*batch, sources], "key_padding_mask")
      elif is_causal and not need_weights and (batch or attn_mask.ndim == 2):
          attn_mask = None  # the hint is trusted, and the mask not looked at
      if attn_mask is not None:
          require_shape(
              attn_mask, [math.prod(batch) * num_heads, targets, sources][-attn_mask.ndim :], "attn_mask"
          )
      require_mask_dtypes(
          query, [mask for mask in (attn_mask, key_padding_mask) if mask is not None], need_weights
      )

      result = projected_output(query, out_proj_weight, out_proj_bias)
      heads = [] if average_attn_weights else [num_heads]
      weights = new_like(query, [*batch, *heads, targets, sources + learned + int(add_zero_attn)])
      return result, weights if need_weights else None
    examples:
      - F.multi_head_attention_forward(f32[t, b, 8], k := f32[s, b, 8], k, 8, 2, f32[24, 8], f32[24],
          None, None, False, 0.0, f32[8, 8], f32[8], key_padding_mask=bool[b, s], attn_mask=f32[t, s])
          -> (f32[t, b, 8], f32[b, t, s])
      - F.multi_head_attention_forward(q := f32[t, 8], q, q, 8, 2, f32[24, 8], None,
          f32[1, 1, 8], f32[1, 1, 8], True, 0.0, f32[8, 8], None, average_attn_weights=False)
          -> (f32[t, 8], f32[2, t, t + 2])
      - F.multi_head_attention_forward(q := f32[t, b, 8], q, q, 8, 3, f32[24, 8], None, None, None, False,
          0.0, f32[8, 8], None) -> shape-mismatch
      - F.multi_head_attention_forward(q := f32[5, 3, 8], q, q, 8, 2, f32[24, 8], None, None, None, False,
          0.0, f32[8, 8], None, key_padding_mask=bool[5, 3]) -> shape-mismatch

  - schema: aten::_native_multi_head_attention(Tensor query, Tensor key, Tensor value,
      int embed_dim, int num_head, Tensor qkv_weight, Tensor qkv_bias, Tensor proj_weight, Tensor proj_bias,
      Tensor? mask=None, bool need_weights=True, bool average_attn_weights=True, int? mask_type=None)
      -> (Tensor, Tensor)
    python: [torch._native_multi_head_attention]
    no_derivative: true
    flops: rows_through(query, [qkv_weight, proj_weight]) + attention_flops(query, value, key.shape[1])
    meta: |
      require_rank(query, 3, "the query")
      require_dtype(query, FLOATS, "the query")
      batch, length, width = query.shape
      require(width == embed_dim, f"the layer is {embed_dim} wide, but the query is {query}")
      require(num_head > 0 and width % num_head == 0,
              f"a width of {width} does not split into {num_head} heads")
      require_shape(key, query.shape, "the key")
      require_projections(query, key, value, qkv_weight, None, qkv_bias)
      if counts_as_zero(query.numel()):
          return new_like(query), None
      if mask is not None:
          require_choice(mask_type, (0, 1, 2), "mask_type")
          shapes = [[length, length], [batch, length], [batch, num_head, length, length]]
          require_shape(mask, shapes[mask_type], "the mask")
      weights = new_like(query, [batch, *([] if average_attn_weights else [num_head]), length, length])
      return projected_output(query, proj_weight, proj_bias), weights if need_weights else None
    examples:
      - aten._native_multi_head_attention(q := f32[b, s, 8], q, q, 8, 2, f32[24, 8], f32[24], f32[8, 8],
          f32[8]) -> (f32[b, s, 8], f32[b, s, s]);
          stricter in dtype-mismatch because the kernel misreads a bias of another dtype
      - aten._native_multi_head_attention(q := f32[b, s, 8], q, q, 8, 2, f32[16, 8], f32[16], f32[8, 8],
          f32[8]) -> shape-mismatch
      - aten._native_multi_head_attention(q := f32[2, 2, 8], q, q, 8, 2, f32[24, 8], f32[24], f32[8, 8],
          f32[2, 8]) -> shape-mismatch
